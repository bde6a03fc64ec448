//! The small process that ends our children if we are killed.
//!
//! `PR_SET_PDEATHSIG` would not do: it fires when the spawning *thread* ends, and does not reach
//! grandchildren.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::SystemTime;

/// The environment variable that marks the descendants of this process, and of no other.
pub(crate) static MARK: LazyLock<String> = LazyLock::new(|| {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    format!("REPRISE_OWNER_{}_{:x}", std::process::id(), now.as_nanos())
});

pub(crate) struct Watchdog(Child);

impl Watchdog {
    pub(crate) fn start() -> io::Result<Self> {
        Command::new("/bin/sh")
            .args(["-c", include_str!("watchdog.sh"), "watchdog", &MARK])
            .args(crate::scratch::FOLDER.get())
            // Without the marks of our own owner, it survives the end of our tree to do its job.
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .current_dir("/")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .map(Self)
    }

    /// Replaces the list of process groups to end.
    pub(crate) fn watch(&mut self, groups: impl Iterator<Item = i32>) {
        let line = groups.map(|id| format!("{id} ")).collect::<String>() + "\n";
        if let Some(input) = &mut self.0.stdin {
            // If somebody has killed the watchdog, children still end when they are dropped.
            let _ = input.write_all(line.as_bytes());
        }
    }
}
