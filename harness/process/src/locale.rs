//! Programs that spell file names as the locale says, as a JVM does.

use std::ffi::{CStr, OsStr};
use std::process::Command;
use std::sync::LazyLock;

/// Whether the environment names the C locale, or none, or one that is not installed.
static IS_ASCII: LazyLock<bool> = LazyLock::new(|| {
    // SAFETY: the name is a C string, and the code set is read before its locale is freed.
    unsafe {
        let locale = libc::newlocale(libc::LC_ALL_MASK, c"".as_ptr(), std::ptr::null_mut());
        if locale.is_null() {
            return true;
        }
        let is_ascii =
            CStr::from_ptr(libc::nl_langinfo_l(libc::CODESET, locale)) == c"ANSI_X3.4-1968";
        libc::freelocale(locale);
        is_ascii
    }
});

/// A command that can open a path with accents, also in a container or a batch job with no locale.
pub fn command_with_locale(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.envs(IS_ASCII.then_some(("LC_ALL", "C.UTF-8")));
    command
}
