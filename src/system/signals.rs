//! The signals that ask the program to stop.

use std::ffi::c_int;

use signal_hook::consts::{SIGINT, SIGTERM};

/// Ctrl-C, `kill` and the loss of the terminal, but for any that the program was started with orders to ignore, as
/// under `nohup`.
pub(crate) fn stop_signals() -> impl Iterator<Item = c_int> {
    #[cfg(unix)]
    return [SIGINT, SIGTERM, libc::SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
    #[cfg(not(unix))]
    return [SIGINT, SIGTERM].into_iter();
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe call reads a signal's disposition")]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: All zeros are a valid `sigaction`. With no new action, the call changes nothing, and only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
