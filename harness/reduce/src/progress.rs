//! What a search tells its caller while it runs.

/// What an adaptation or a reduction is doing.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// It builds the unchanged project and runs its tests.
    Preparing,
    /// It has something that the user should know. The result's `warnings` repeat it.
    Warning(&'a str),
    /// It tries candidates.
    #[non_exhaustive]
    Searching {
        /// The candidates judged so far.
        evaluations: usize,
        /// The statements removed so far.
        removed: usize,
    },
    /// It tries edits to an input.
    #[non_exhaustive]
    Shrinking {
        /// The candidates judged so far.
        evaluations: usize,
        /// The size of the best of them.
        bytes: usize,
    },
    /// It runs a test after some of the earlier ones.
    #[non_exhaustive]
    Isolating {
        /// The runs so far.
        evaluations: usize,
    },
    /// It gives the result the project's own build and a fresh process.
    Confirming,
}

/// Warnings are shown at once, and kept for the result.
pub(crate) struct Warnings<'a> {
    progress: &'a dyn Fn(Progress),
    pub given: Vec<String>,
}

impl<'a> Warnings<'a> {
    pub fn new(progress: &'a dyn Fn(Progress)) -> Self {
        Self {
            progress,
            given: Vec::new(),
        }
    }

    pub fn give(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        (self.progress)(Progress::Warning(&warning));
        self.given.push(warning);
    }
}
