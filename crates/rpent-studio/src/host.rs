//! What the studio borrows from the program that drives it.

use std::time::Duration;

use rpent::{CancelHandle, Control, Progress};

/// How often long work asks whether it should stop. Quicker work never asks, so keys pressed in a hurry all count.
const BETWEEN_ASKING: Duration = Duration::from_millis(50);

/// A clock, and a way to hear from the user during long work.
pub trait Host {
    /// The time since any fixed moment.
    fn now(&self) -> Duration;

    /// Whether the user has asked to stop what is being done. It may take a millisecond to find out.
    fn is_interrupted(&self) -> bool;
}

/// A control that stops at the user's wish.
pub fn control(host: &dyn Host) -> Control<'_> {
    control_until(host, |_, _| false)
}

/// One that also stops when `is_over`, which is given the progress and the time taken.
pub fn control_until<'a>(host: &'a dyn Host, mut is_over: impl FnMut(&Progress, Duration) -> bool + 'a) -> Control<'a> {
    let cancel = CancelHandle::new();
    let started = host.now();
    let mut next_asking = BETWEEN_ASKING;
    Control::new().cancel_on(&cancel).on_progress(move |progress| {
        let taken = host.now().saturating_sub(started);
        let is_time_to_ask = taken >= next_asking;
        if is_time_to_ask {
            next_asking = taken + BETWEEN_ASKING;
        }
        if is_over(progress, taken) || (is_time_to_ask && host.is_interrupted()) {
            cancel.cancel();
        }
    })
}
