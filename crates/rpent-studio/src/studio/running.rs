//! Playing, stepping and jumping, in slices that leave the host free to answer.

use std::time::Duration;

use rpent::{BigUint, ErrorKind, Universe};

use super::Studio;
use crate::fault::{Fault, Result};
use crate::host::{self, Host};
use crate::pace::Pace;
use crate::undo::Action;

/// A slice ends with the first step of the engine's that ends after this.
const SLICE: Duration = Duration::from_millis(12);
/// If none does, it is broken off after this, or some multiple of it.
const PATIENCE: Duration = Duration::from_millis(50);

pub struct Player {
    pub pace: Pace,
    pub is_playing: bool,
    /// The generation that is being worked towards.
    pub goal: Option<BigUint>,
    /// Play waits until the last step has been shown. So no step is missed, and nothing runs for a hidden page.
    pub is_unseen: bool,
    /// When the next step of play may start.
    due: Duration,
    /// The slices that have been broken off on the way to the goal.
    broken_off: u32,
}

impl Player {
    pub fn new() -> Self {
        Self { pace: Pace::GENTLE, is_playing: false, goal: None, is_unseen: false, due: Duration::ZERO, broken_off: 0 }
    }

    pub fn stop(&mut self) {
        self.is_playing = false;
        self.goal = None;
    }

    pub fn set_speed(&mut self, speed: u32) {
        self.pace.set_speed(speed);
        self.due = Duration::ZERO;
        // A step that proved too long should not have to be finished.
        if self.is_playing {
            self.goal = None;
        }
    }

    /// An engine keeps most of what it did in a slice that is broken off, but starts again on growing a table or on
    /// moving the cells. So these lengths go 1, 2, 1, 4, 1, 2, 1, 8: most are short, and some are long enough.
    fn patience(&self) -> Duration {
        PATIENCE * (1 << (self.broken_off + 1).trailing_zeros())
    }
}

impl Studio {
    /// Does a slice of any step that is due. It gives the time until it should be called again, or `None` if that is
    /// only after the next command or frame.
    pub fn work(&mut self, host: &dyn Host) -> Option<Duration> {
        if let Err(fault) = self.play_on(host).and_then(|()| self.run_slice(host)) {
            self.player.stop();
            self.tell(format!("stopped at generation {}: {fault}", self.universe.generation()));
        }
        match &self.player {
            Player { goal: Some(_), .. } => Some(Duration::ZERO),
            Player { is_playing: true, is_unseen: false, due, .. } => Some(due.saturating_sub(host.now())),
            _ => None,
        }
    }

    pub(super) fn play(&mut self) {
        self.player.stop();
        self.player.is_playing = true;
        self.player.due = Duration::ZERO;
    }

    /// Sets the goal of play's next step, if it is time for one.
    fn play_on(&mut self, host: &dyn Host) -> Result {
        let now = host.now();
        let player = &mut self.player;
        if !player.is_playing || player.goal.is_some() || player.is_unseen || now < player.due {
            return Ok(());
        }
        // Steps keep to the beat, unless they have fallen a whole one behind.
        let interval = player.pace.interval();
        player.due = if now < player.due + interval { player.due + interval } else { now + interval };
        let generation = self.universe.generation();
        let goal = generation + player.pace.step(generation);
        self.set_goal(goal)
    }

    /// Steps that are asked for faster than they are taken add up.
    fn last_asked_for(&self) -> &BigUint {
        self.player.goal.as_ref().filter(|_| !self.player.is_playing).unwrap_or(self.universe.generation())
    }

    pub(super) fn step_forward(&mut self, host: &dyn Host) -> Result {
        let from = self.last_asked_for();
        self.go_to(from + self.player.pace.step(from), host)
    }

    pub(super) fn step_back(&mut self, host: &dyn Host) -> Result {
        let from = self.last_asked_for();
        let goal = from - self.player.pace.step(from).min(from.clone());
        // A long step stops at the last edit, rather than pass it.
        let start = self.first_generation();
        let goal = if start < from { goal.max(start.clone()) } else { goal };
        self.go_to(goal, host)
    }

    pub(super) fn first_generation(&self) -> &BigUint {
        self.timeline.start().map_or(self.universe.generation(), |start| start.generation())
    }

    pub(super) fn go_to(&mut self, generation: BigUint, host: &dyn Host) -> Result {
        self.player.stop();
        if generation < *self.first_generation() {
            self.go_behind_edit(&generation)?;
        }
        if generation != *self.universe.generation() {
            self.set_goal(generation)?;
        }
        self.run_slice(host).inspect_err(|_| self.player.stop())
    }

    /// Goes to the timeline that there was before an edit.
    fn go_behind_edit(&mut self, generation: &BigUint) -> Result {
        let first = self.first_generation().clone();
        let start = self.past.start_before(generation).cloned();
        let start = start.ok_or_else(|| Fault::new(format!("history goes back no further than generation {first}")))?;
        self.change(Action::Run, |_| Ok(start))?;
        self.draft = None;
        self.tell(format!("this is before your edit at generation {first}; undo brings that back"));
        Ok(())
    }

    fn set_goal(&mut self, goal: BigUint) -> Result {
        if self.timeline.start().is_none() {
            // The universe is about to lose the only copy.
            self.timeline.record(self.pattern()?, Duration::ZERO);
        }
        if self.past.last().is_none_or(|last| last.action != Action::Run) || self.future.last().is_some() {
            let mut moment = self.moment(Action::Run)?;
            moment.start.take_if(|start| start.generation() == moment.pattern.generation());
            self.remember(moment);
        }
        let now = self.universe.generation();
        let checkpoint = self.timeline.before(&goal).expect("the goal is not before the start");
        if goal < *now || checkpoint.generation() > now {
            self.universe = Universe::with_options(checkpoint, self.options)?;
            self.forget_measures();
        }
        self.gesture.take_if(|gesture| gesture.is_stroke());
        self.floating.take_if(|floating| floating.is_lifted());
        self.player.goal = Some(goal);
        self.player.broken_off = 0;
        Ok(())
    }

    fn run_slice(&mut self, host: &dyn Host) -> Result {
        let Some(goal) = &self.player.goal else { return Ok(()) };
        let remaining = goal - self.universe.generation();
        let before = self.universe.generation().clone();
        let started = host.now();
        let patience = self.player.patience();
        let mut done = BigUint::ZERO;
        let mut control = host::control_until(host, move |progress, taken| {
            let has_just_stepped = progress.done != done;
            done.clone_from(&progress.done);
            let limit = if has_just_stepped { SLICE } else { patience };
            taken >= limit
        });
        let advanced = self.universe.advance_with(remaining, &mut control);
        let taken = host.now().saturating_sub(started);
        if *self.universe.generation() != before {
            self.forget_measures();
        }
        match advanced {
            Ok(()) => {
                self.player.goal = None;
                self.player.is_unseen = true;
            }
            Err(error) if error.kind() == ErrorKind::Cancelled => {
                self.player.broken_off += u32::from(taken >= patience)
            }
            Err(error) => return Err(error.into()),
        }
        if self.timeline.reach(self.universe.generation(), taken) {
            let started = host.now();
            let checkpoint = self.pattern()?;
            self.timeline.record(checkpoint, host.now().saturating_sub(started));
        }
        Ok(())
    }
}
