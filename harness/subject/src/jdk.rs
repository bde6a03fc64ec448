//! The installed JDK.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use reprise_process::command_with_locale;

use crate::Error;

/// The home folder of the `java` on the PATH.
pub(crate) fn home() -> Result<PathBuf, Error> {
    static HOME: OnceLock<Option<PathBuf>> = OnceLock::new();
    let ask = || {
        let mut java = command_with_locale("java");
        java.args(["-XshowSettings:properties", "-version"]);
        let output = reprise_process::run(&mut java, Some(Duration::from_secs(60))).ok()?;
        let settings = output.stderr_text();
        let mut lines = settings.lines().map(str::trim);
        lines.find_map(|line| line.strip_prefix("java.home = ").map(PathBuf::from))
    };
    HOME.get_or_init(ask).clone().ok_or(Error::NoJdk)
}
