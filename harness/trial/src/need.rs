//! What a technique needs of the machine.

/// A program that some of a technique's work cannot do without.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Need {
    /// What it is called.
    pub name: &'static str,
    /// A command that succeeds if it is there.
    pub probe: &'static [&'static str],
    /// The Debian packages that bring it.
    pub packages: &'static str,
    /// What it is for, if the technique can work without it.
    pub only_for: Option<&'static str>,
}

#[allow(missing_docs, reason = "each has its name")]
impl Need {
    pub const JDK: Self = Self::new(
        "JDK 17 or later",
        &["javac", "--release", "17", "-version"],
        "default-jdk-headless",
    );
    pub const MAVEN: Self = Self::new("Maven", &["mvn", "--version"], "maven");
    pub const PYTEST: Self = Self::new(
        "pytest",
        &["python3", "-m", "pytest", "--version"],
        "python3-pytest",
    );
    pub const GCOV: Self = Self::new("gcov", &["gcov", "--version"], "gcc");
}

impl Need {
    /// One that the technique always has.
    pub const fn new(
        name: &'static str,
        probe: &'static [&'static str],
        packages: &'static str,
    ) -> Self {
        Self {
            name,
            probe,
            packages,
            only_for: None,
        }
    }

    /// The same, but only for `purpose`, such as "Java projects".
    pub const fn only_for(mut self, purpose: &'static str) -> Self {
        self.only_for = Some(purpose);
        self
    }
}
