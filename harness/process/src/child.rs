//! A child process whose whole tree ends with its handle.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus};
use std::time::{Duration, Instant};

use crate::registry::registry;
use crate::watchdog::MARK;
use crate::{Usage, procfs};

/// A running process in a group of its own, so that Ctrl-C does not reach it.
///
/// It and its descendants are killed when this is dropped, and when this process ends in any way.
/// It is not tied to the thread that started it.
#[derive(Debug)]
pub struct Child {
    /// The child's input, if the command piped it.
    pub stdin: Option<ChildStdin>,
    /// The child's output, if the command piped it.
    pub stdout: Option<ChildStdout>,
    /// The child's error output, if the command piped it.
    pub stderr: Option<ChildStderr>,
    pid: i32,
    serial: u64,
    started: Instant,
    /// Becomes readable when the child exits. Older kernels have none.
    pidfd: Option<OwnedFd>,
    ended: Option<(ExitStatus, Usage)>,
}

/// Kills a [`Child`]'s group from another thread, say to break a blocked read.
#[derive(Debug, Clone, Copy)]
pub struct Killer(u64);

impl Killer {
    /// Does nothing if the child has already ended.
    pub fn kill(self) {
        let registry = registry();
        if let Some(pid) = registry.pid(self.0) {
            kill(-pid);
        }
    }
}

impl Child {
    /// Starts `command`, with the standard streams that it was given.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let serial = registry().reserve()?;
        let started = Instant::now();
        command.process_group(0).env(&*MARK, serial.to_string());
        let child = command.spawn()?;
        let pid = child.id() as i32;
        registry().started(serial, pid);
        Ok(Self {
            stdin: child.stdin,
            stdout: child.stdout,
            stderr: child.stderr,
            pid,
            serial,
            started,
            pidfd: pidfd(pid),
            ended: None,
        })
    }

    /// The process id.
    pub fn id(&self) -> u32 {
        self.pid as u32
    }

    /// A handle for other threads.
    pub fn killer(&self) -> Killer {
        Killer(self.serial)
    }

    /// What the child has used since it started.
    pub fn usage(&self) -> Usage {
        self.ended
            .map_or_else(|| procfs::usage(self.pid), |(_, usage)| usage)
    }

    /// The memory that the child has resident now.
    pub fn resident_bytes(&self) -> u64 {
        procfs::resident_bytes(self.pid)
    }

    /// The memory that its descendants have resident now, added up.
    pub fn descendants_resident_bytes(&self) -> u64 {
        self.descendants()
            .into_iter()
            .map(procfs::resident_bytes)
            .sum()
    }

    fn descendants(&self) -> Vec<i32> {
        let mark = format!("{}={}", *MARK, self.serial);
        procfs::descendants(self.pid, self.started.elapsed(), &mark)
    }

    /// Waits up to `timeout` for the child to exit. If it does, what it left running is killed.
    pub fn wait_timeout(&mut self, timeout: Duration) -> Option<ExitStatus> {
        let started = Instant::now();
        while !self.has_exited() {
            self.wait_for_event([], timeout.checked_sub(started.elapsed())?);
        }
        Some(self.kill())
    }

    /// Kills the child and its descendants, and waits for it. A child that had already exited
    /// keeps its own status.
    pub fn kill(&mut self) -> ExitStatus {
        if let Some((status, _)) = self.ended {
            return status;
        }
        let descendants = self.kill_tree();
        registry().ending(self.serial);
        let (status, usage) = reap(self.pid);
        let usage = usage + descendants;
        registry().ended(usage);
        self.ended = Some((status, usage));
        status
    }

    /// Returns what the descendants had used, which nobody will now wait for.
    fn kill_tree(&self) -> Usage {
        let mut found = self.descendants();
        let usage = found.iter().map(|&pid| procfs::usage(pid)).sum();
        kill(-self.pid);
        kill(self.pid);
        // A descendant outside the group may fork while it is being looked for.
        for _ in 0..100 {
            if found.is_empty() {
                break;
            }
            found.into_iter().for_each(kill);
            std::thread::sleep(Duration::from_millis(1));
            found = self.descendants();
        }
        usage
    }

    /// Leaves the child a zombie, so that the id of its group cannot pass to a stranger.
    pub(crate) fn has_exited(&self) -> bool {
        let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        // SAFETY: all zeros is a valid siginfo_t, and the pointer is to a live one.
        self.ended.is_some()
            || unsafe {
                let mut info: libc::siginfo_t = std::mem::zeroed();
                libc::waitid(libc::P_PID, self.id(), &mut info, flags) != 0 || info.si_pid() != 0
            }
    }

    /// Sleeps until the child exits or a pipe can be read, for `timeout` at most, and says which
    /// pipes can. It may wake early.
    pub(crate) fn wait_for_event<const N: usize>(
        &self,
        pipes: [Option<RawFd>; N],
        timeout: Duration,
    ) -> [bool; N] {
        let pidfd = self.pidfd.as_ref().map(AsRawFd::as_raw_fd);
        let longest_millis = if pidfd.is_some() { 1000 } else { 1 };
        let millis = timeout.as_micros().div_ceil(1000).min(longest_millis) as i32;
        let entry = |fd: Option<RawFd>| libc::pollfd {
            fd: fd.unwrap_or(-1),
            events: libc::POLLIN,
            revents: 0,
        };
        let mut entries: Vec<_> = pipes.into_iter().chain([pidfd]).map(entry).collect();
        // SAFETY: the pointer and the length describe `entries`.
        unsafe { libc::poll(entries.as_mut_ptr(), entries.len() as libc::nfds_t, millis) };
        std::array::from_fn(|i| entries[i].revents != 0)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
    }
}

fn kill(target: i32) {
    // SAFETY: kill takes no pointers.
    unsafe { libc::kill(target, libc::SIGKILL) };
}

fn reap(pid: i32) -> (ExitStatus, Usage) {
    let mut status = libc::SIGKILL;
    // SAFETY: all zeros is a valid rusage, and both pointers are to live values.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        while libc::wait4(pid, &mut status, 0, &mut usage) < 0
            && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
        {}
        usage
    };
    (ExitStatus::from_raw(status), Usage::from_rusage(&usage))
}

#[cfg(target_os = "linux")]
fn pidfd(pid: i32) -> Option<OwnedFd> {
    use std::os::fd::FromRawFd;
    // SAFETY: pidfd_open takes no pointers, and a descriptor that it returns is ours alone.
    unsafe {
        let fd = libc::syscall(libc::SYS_pidfd_open, pid, 0);
        (fd >= 0).then(|| OwnedFd::from_raw_fd(fd as RawFd))
    }
}

#[cfg(not(target_os = "linux"))]
fn pidfd(_: i32) -> Option<OwnedFd> {
    None
}
