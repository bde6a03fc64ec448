//! A line to the parent that other code in this process cannot write to by accident.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd};

/// Takes over standard input and output, and returns them. From then on, whatever else reads the
/// input finds it empty, and whatever prints goes to the error output.
pub fn take_standard_streams() -> io::Result<(File, File)> {
    let input = io::stdin().as_fd().try_clone_to_owned()?;
    let output = io::stdout().as_fd().try_clone_to_owned()?;
    let null = File::open("/dev/null")?;
    for (from, to) in [
        (null.as_raw_fd(), libc::STDIN_FILENO),
        (libc::STDERR_FILENO, libc::STDOUT_FILENO),
    ] {
        // SAFETY: dup2 takes no pointers, and both standard descriptors stay open.
        if unsafe { libc::dup2(from, to) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok((input.into(), output.into()))
}
