//! The kernel's rules for a worker that runs subject code, set with Landlock. They guard against
//! accidents, native code included, and are no security boundary.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, path_beneath_rules,
};

/// The last version that adds a right which matters here. Older kernels enforce what they can.
const RULES: ABI = ABI::V5;

/// Where the dynamic loader and the system's libraries are.
const LIBRARIES: [&str; 6] = [
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/nix/store",
    "/gnu/store",
];

/// What a worker reads of the system: settings, time zones, limits and random numbers.
const SETTINGS: [&str; 6] = [
    "/etc",
    "/usr",
    "/proc",
    "/sys",
    "/dev/random",
    "/dev/urandom",
];

/// What the kernel of this machine cannot keep subject code from, if anything.
pub fn unconfined() -> Option<&'static str> {
    let strict = || Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    if strict().handle_access(AccessFs::from_all(ABI::V1)).is_err() {
        Some("files, processes or the network")
    } else if strict().handle_access(AccessNet::from_all(RULES)).is_err() {
        Some("the network")
    } else {
        None
    }
}

/// What a worker may reach.
pub(crate) struct Confinement<'a> {
    /// The folder in which it may read and run anything.
    pub programs: &'a Path,
    /// Jars, and folders of classes.
    pub code: &'a [PathBuf],
    /// The only place where it may write.
    pub scratch: &'a Path,
    /// Whether it may read and run anything, and use the network.
    pub allow_io: bool,
}

impl Confinement<'_> {
    pub fn impose(&self, command: &mut Command) -> io::Result<()> {
        let mut rules = Some(self.rules().map_err(io::Error::other)?);
        let restrict = move || match rules.take().map(RulesetCreated::restrict_self) {
            Some(Ok(_)) => Ok(()),
            _ => Err(io::Error::last_os_error()),
        };
        // SAFETY: between fork and exec this makes only system calls, and allocates nothing.
        unsafe { command.pre_exec(restrict) };
        Ok(())
    }

    fn rules(&self) -> Result<RulesetCreated, RulesetError> {
        let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(RULES))?;
        if !self.allow_io {
            ruleset = ruleset.handle_access(AccessNet::from_all(RULES))?;
        }
        let mut runnable: Vec<PathBuf> = LIBRARIES.map(PathBuf::from).into();
        runnable.push(self.programs.to_owned());
        runnable.extend(
            std::env::var_os("LD_LIBRARY_PATH")
                .iter()
                .flat_map(std::env::split_paths),
        );
        runnable.extend(self.allow_io.then(|| "/".into()));
        // A jar's manifest may name its neighbours.
        let neighbours = self
            .code
            .iter()
            .filter(|path| path.is_file())
            .filter_map(|jar| jar.parent());
        let readable = self
            .code
            .iter()
            .map(PathBuf::as_path)
            .chain(neighbours)
            .chain(SETTINGS.map(Path::new));
        ruleset
            .create()?
            .add_rules(path_beneath_rules(runnable, AccessFs::from_read(RULES)))?
            .add_rules(path_beneath_rules(
                readable,
                AccessFs::ReadFile | AccessFs::ReadDir,
            ))?
            .add_rules(path_beneath_rules(
                [self.scratch, Path::new("/dev/null")],
                AccessFs::from_all(RULES),
            ))
    }
}
