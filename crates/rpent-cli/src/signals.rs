//! Ctrl-C, SIGTERM and SIGHUP. The first asks the work to stop, and a second ends the process.

use std::time::{Duration, Instant};

use rpent::CancelHandle;

use crate::failure::INTERRUPTED;

/// `timeout` and a closing terminal each send their signal twice in a row, and mean it once.
const ECHO: Duration = Duration::from_millis(100);

/// A handle that a signal cancels.
pub fn listen() -> CancelHandle {
    let cancel = CancelHandle::new();
    let handle = cancel.clone();
    let mut first = None;
    // This prints nothing, since a full pipe could keep it from seeing the second signal.
    let on_signal = move || {
        handle.cancel();
        if first.get_or_insert_with(Instant::now).elapsed() > ECHO {
            std::process::exit(INTERRUPTED.into());
        }
    };
    // Without a handler a signal simply ends the process, and no file is harmed by that.
    keeping_ignored(|| _ = ctrlc::set_handler(on_signal));
    cancel
}

/// `nohup` and a shell's `&` start a process with a signal ignored, and so it must stay.
#[cfg(unix)]
#[allow(unsafe_code)]
fn keeping_ignored(set_handlers: impl FnOnce()) {
    let is_ignored = |&signal: &libc::c_int| {
        // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
        }
    };
    let ignored: Vec<libc::c_int> =
        [libc::SIGINT, libc::SIGTERM, libc::SIGHUP].into_iter().filter(is_ignored).collect();
    set_handlers();
    for signal in ignored {
        // SAFETY: ignoring a signal runs no code.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
}

#[cfg(not(unix))]
fn keeping_ignored(set_handlers: impl FnOnce()) {
    set_handlers();
}
