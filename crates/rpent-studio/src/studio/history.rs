//! Replacing the cells, so that it can be undone.

use rpent::{Pattern, Universe};

use super::Studio;
use crate::fault::{Fault, Result};
use crate::labels::labelled;
use crate::timeline::Timeline;
use crate::undo::{Action, Moment};

impl Studio {
    pub(super) fn moment(&self, action: Action) -> Result<Moment> {
        Ok(Moment {
            action,
            pattern: self.pattern()?,
            start: self.timeline.start().cloned(),
            end: self.timeline.end.clone(),
            selection: self.selection.clone(),
            edition: self.edition,
            draft: self.draft,
        })
    }

    pub(super) fn remember(&mut self, moment: Moment) {
        match moment.action {
            Action::Edit(_) => self.draft = self.draft.or(Some(self.revision)),
            Action::Open | Action::Clear => self.draft = None,
            Action::Run => {}
        }
        self.past.push(moment);
        self.future.clear();
    }

    /// Takes other cells, whose timeline starts at `start` or else with them. If it fails, nothing has changed.
    pub(super) fn install(&mut self, pattern: &Pattern, start: Option<Pattern>) -> Result {
        self.universe = Universe::with_options(pattern, self.options)?;
        self.blank = labelled(pattern.clone().cleared(), pattern.name(), pattern.author(), pattern.comments());
        self.floating = None;
        self.gesture = None;
        self.start_edition(start);
        Ok(())
    }

    pub(super) fn start_edition(&mut self, start: Option<Pattern>) {
        self.timeline = Timeline::new(start, self.universe.generation().clone());
        self.player.stop();
        self.forget_measures();
        self.edition = self.revision;
    }

    /// Replaces the cells with what `make` makes of them, and passes on its warnings.
    pub(super) fn change(&mut self, action: Action, make: impl FnOnce(Pattern) -> Result<Pattern>) -> Result {
        let before = self.moment(action)?;
        let after = make(before.pattern.clone())?;
        self.install(&after, None)?;
        self.remember(before);
        self.notices.extend_from_slice(after.warnings());
        Ok(())
    }

    /// The cells that it would be worst to lose: those of the edit that a run has gone back past, or else the present.
    pub fn pattern_to_rescue(&self) -> Result<Pattern> {
        let left_behind = self.past.last().filter(|last| last.action == Action::Run && last.edition != self.edition);
        left_behind.map_or_else(|| self.pattern(), |moment| Ok(moment.pattern.clone()))
    }

    pub(super) fn undo(&mut self) -> Result {
        let moment = self.past.pop().ok_or_else(|| Fault::new("there is nothing to undo"))?;
        match self.return_to(&moment) {
            Ok(present) => self.future.push(present),
            Err(fault) => {
                self.past.push(moment);
                return Err(fault);
            }
        }
        Ok(())
    }

    /// It is an undo with the past and the future exchanged.
    pub(super) fn redo(&mut self) -> Result {
        if self.future.last().is_none() {
            return Err(Fault::new("there is nothing to redo"));
        }
        std::mem::swap(&mut self.past, &mut self.future);
        let result = self.undo();
        std::mem::swap(&mut self.past, &mut self.future);
        result
    }

    /// Gives the moment that was left.
    fn return_to(&mut self, moment: &Moment) -> Result<Moment> {
        let present = self.moment(moment.action)?;
        self.install(&moment.pattern, moment.start.clone())?;
        self.selection.clone_from(&moment.selection);
        self.timeline.end.clone_from(&moment.end);
        self.edition = moment.edition;
        self.draft = moment.draft;
        if moment.action == Action::Open {
            self.is_following = false;
            self.fit();
        }
        Ok(present)
    }
}
