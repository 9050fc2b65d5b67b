//! Notices that a run has fallen into a cycle, so that whole laps of it can be skipped.

use super::holder::Holder;
use crate::error::Result;
use crate::geometry::Rect;
use crate::options::Engine;
use crate::quadtree::Trees;
use crate::recurrence::Recurrence;
use crate::topology::Topology;

/// The generations between two looks at the cells. A shorter call could not skip what they find.
const LOOK_EVERY: u64 = 256;
/// On the GPU a look takes a download, which for a large board costs about a thousand generations.
const LOOK_EVERY_ON_GPU: u64 = 1 << 14;
/// A board of more cells than this is large.
const SMALL_BOARD_ON_GPU: u64 = 1 << 19;
/// A shorter run is not worth a look. Nor is a shorter call cut to look on time, since the tiles are
/// fastest when every call has the same length.
const LONG_RUN: u64 = 1 << 12;
/// The arrivals at an edge that are remembered at once.
const MARKED_ARRIVALS: u64 = 1 << 16;
/// An oscillator may reach this many cells beyond where it has been seen.
const SLACK: u64 = 16;
/// A look reads every tile, asleep or not. So where HashLife can skip the laps instead, only cells of this many
/// leaves get one.
const FEW_LEAVES: u64 = 32;

/// The generations between two looks at a board that is on the GPU.
pub fn look_every_on_gpu(topology: &Topology) -> u64 {
    let is_large = topology.size().is_some_and(|(width, height)| width.saturating_mul(height) > SMALL_BOARD_ON_GPU);
    if is_large { LOOK_EVERY_ON_GPU } else { LOOK_EVERY }
}

/// What is known of a universe's cycle. It holds from one call to the next, until a cell is edited.
pub struct CycleFinder {
    /// The generations stepped. It may wrap, since a suspicion is only acted on once it is proved.
    now: u64,
    stage: Stage,
    /// Looks every `LOOK_EVERY` generations, which meet a cycle only after as many laps as it takes to
    /// line up with them. So each round after the first starts by marking `LOOK_EVERY` generations in a
    /// row: one of those is then met on the first lap, whatever the period. The GPU's rarer looks
    /// may take more laps.
    looks: Recurrence<u64>,
    until_look: u64,
    /// On a vast grid the cells are in HashLife between edges, and miss the regular looks. But a
    /// pattern that goes round comes back to the edges in the same few states.
    arrivals: Recurrence<u64>,
    /// `None` on a bounded grid.
    territory: Option<Territory>,
    may_stay_in_hashlife: bool,
    look_every_on_gpu: u64,
}

/// Where cells on the plane have been. Most spread or travel, so they cannot repeat and are not worth a look.
struct Territory {
    seen: Option<Rect>,
    /// At the last survey, the cells were somewhere new.
    is_spreading: bool,
    /// The generations until the next, and those of the wait after that. Each wait is twice the last.
    until_survey: u64,
    wait: u64,
}

impl Territory {
    const NEW: Self = Self { seen: None, is_spreading: true, until_survey: LOOK_EVERY, wait: LOOK_EVERY };

    fn survey(&mut self, holder: &Holder) {
        self.until_survey = self.wait;
        self.wait = self.wait.saturating_mul(2);
        let bounds = holder.cells().bounds().and_then(|bounds| bounds.to_rect().ok());
        let known = self.seen.map(|seen| seen.grown(SLACK));
        self.is_spreading = bounds.is_some_and(|bounds| known.is_none_or(|known| !known.contains(bounds)));
        self.seen = self.seen.into_iter().chain(bounds).reduce(Rect::union);
    }
}

enum Stage {
    Searching,
    /// These cells are expected again in `until_due` generations.
    Suspecting {
        cells: Trees,
        period: u64,
        until_due: u64,
    },
    Proved {
        period: u64,
    },
}

/// The cells after a step or a move, and what else the finder needs to know then.
pub struct Moment<'a> {
    pub holder: &'a Holder,
    /// The generation is odd, under a rule for which that matters.
    pub odd: bool,
    /// The cells have just come to an edge, or near one.
    pub has_arrived: bool,
    /// The generations that the caller asked for. No longer cycle is worth proving.
    pub call_length: u64,
}

impl CycleFinder {
    pub fn new(topology: &Topology, engine: Engine) -> Self {
        Self {
            now: 0,
            stage: Stage::Searching,
            looks: Recurrence::new(LOOK_EVERY),
            until_look: LONG_RUN,
            arrivals: Recurrence::new(MARKED_ARRIVALS),
            territory: topology.is_infinite().then_some(Territory::NEW),
            may_stay_in_hashlife: topology.is_infinite() && engine == Engine::Auto,
            look_every_on_gpu: look_every_on_gpu(topology),
        }
    }

    fn look_every(&self, holder: &Holder) -> u64 {
        if holder.engine() == Engine::Gpu { self.look_every_on_gpu } else { LOOK_EVERY }
    }

    /// A multiple of the period, once that is certain.
    pub fn period(&self) -> Option<u64> {
        match self.stage {
            Stage::Proved { period } => Some(period),
            Stage::Searching | Stage::Suspecting { .. } => None,
        }
    }

    /// The generations after which the next step must stop so that the cells can be seen, if it must.
    pub fn next_stop(&mut self, holder: &Holder, remaining: u64) -> Option<u64> {
        match self.stage {
            Stage::Suspecting { until_due, .. } => Some(until_due),
            Stage::Searching if holder.is_flat() && remaining >= LONG_RUN && self.is_worth_a_look(holder) => {
                self.until_look = self.until_look.clamp(1, self.look_every(holder));
                Some(self.until_look)
            }
            Stage::Searching | Stage::Proved { .. } => None,
        }
    }

    fn is_worth_a_look(&self, holder: &Holder) -> bool {
        let is_spreading = self.territory.as_ref().is_some_and(|territory| territory.is_spreading);
        let is_left_to_hashlife = self.may_stay_in_hashlife && holder.cells().leaf_count().placed > FEW_LEAVES;
        !is_spreading && !is_left_to_hashlife
    }

    /// Counts generations that were stepped, which must not go past the [next stop](Self::next_stop).
    pub fn pass(&mut self, generations: u64) {
        self.now = self.now.wrapping_add(generations);
        self.until_look = self.until_look.saturating_sub(generations);
        if let Some(territory) = &mut self.territory {
            territory.until_survey = territory.until_survey.saturating_sub(generations);
        }
        if let Stage::Suspecting { until_due, .. } = &mut self.stage {
            *until_due -= generations;
        }
    }

    /// Looks at the cells, if it is time to.
    pub fn observe(&mut self, moment: Moment) -> Result<()> {
        match &self.stage {
            Stage::Searching if moment.holder.is_flat() => self.search(moment),
            Stage::Suspecting { cells, period, until_due: 0 } => {
                let expected = cells.clone();
                let period = *period;
                self.stage = Stage::Searching;
                if expected.same_cells(&moment.holder.snapshot()?) {
                    self.stage = Stage::Proved { period };
                }
                Ok(())
            }
            Stage::Searching | Stage::Suspecting { .. } | Stage::Proved { .. } => Ok(()),
        }
    }

    fn search(&mut self, moment: Moment) -> Result<()> {
        if let Some(territory) = self.territory.as_mut().filter(|territory| territory.until_survey == 0) {
            territory.survey(moment.holder);
        }
        let is_look_due =
            self.until_look == 0 && moment.call_length >= LOOK_EVERY && self.is_worth_a_look(moment.holder);
        if !is_look_due && !moment.has_arrived {
            return Ok(());
        }
        let fingerprint = moment.holder.fingerprint(moment.odd);
        let mut earlier = None;
        if moment.has_arrived {
            earlier = self.arrivals.look(fingerprint, &self.now)?;
        }
        if is_look_due {
            earlier = self.looks.look(fingerprint, &self.now)?.or(earlier);
            self.until_look = if self.looks.is_marking_again() { 1 } else { self.look_every(moment.holder) };
        }
        let period = earlier.map(|then| self.now.wrapping_sub(then));
        if let Some(period) = period.filter(|period| (1..=moment.call_length).contains(period)) {
            self.stage = Stage::Suspecting { cells: moment.holder.snapshot()?, period, until_due: period };
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::Options;
    use crate::pattern::Pattern;
    use crate::universe::Universe;

    #[test]
    fn the_automatic_engine_looks_at_few_cells_on_the_plane_but_not_at_many() {
        let is_looked_at = |blocks: i64, engine: Engine| {
            let cells = (0..blocks).flat_map(|i| [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| (x + 100 * i, y)));
            let pattern = Pattern::from_cells(cells).unwrap();
            let mut universe = Universe::with_options(&pattern, Options::new().engine(engine)).unwrap();
            (0..3).for_each(|_| universe.advance(LOOK_EVERY).unwrap());
            assert!(universe.holder.is_flat());
            universe.cycles.unwrap().is_worth_a_look(&universe.holder)
        };
        assert!(is_looked_at(2, Engine::Auto));
        assert!(!is_looked_at(100, Engine::Auto));
        assert!(is_looked_at(100, Engine::Tiles));
    }
}
