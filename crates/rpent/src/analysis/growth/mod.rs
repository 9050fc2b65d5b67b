//! Proves that a pattern is made of guns and puffers, and of ash that they leave alone.
//!
//! 1. The pattern is compared with itself a period later. A *frame* is a shift under which parts of the two agree.
//! 2. All that agrees in one frame is a *core*: the machine, with its whole stream or trail. Run alone for a period,
//!    it must come back with a *product*, which is the oldest part of that trail.
//! 3. A core then does so for ever, provided that nothing is hit. Geometry gives a time after which everything is
//!    clear of everything else for good, and running the whole pattern shows that nothing is hit before then.

mod clearance;
mod cores;
mod frames;

use num_integer::Integer;

use super::cycle::Placed;
use super::lab::Lab;
use super::shape;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::Point;
use clearance::Clearance;
pub use cores::Core;
use cores::LONGEST_PRODUCT_PERIOD;
use frames::{Cluster, Frame};

/// A core's period may be up to this many times the population's, since a turn or a mirror keeps a population.
const MOST_POPULATION_PERIODS: u64 = 8;
/// The most generations to run in one part of the proof, unless that is fewer than this many periods.
const LONGEST_RUN: u64 = 1 << 16;
const LEAST_PERIODS: u64 = 4;

/// A pattern that grows for ever.
pub struct Growth {
    /// No two have the same velocity.
    pub cores: Vec<Core>,
    /// Everything that is neither in a core nor made by one.
    pub ash: Vec<Placed>,
}

impl Growth {
    /// The least period that all the cores share.
    fn lap(&self) -> u64 {
        self.cores.iter().fold(1, |lap, core| lap.lcm(&core.velocity.period))
    }

    /// The cells after a whole number of laps, if nothing is hit.
    fn cells_at(&self, time: u64) -> Vec<Point> {
        let mut cells: Vec<Point> = self.ash.iter().flat_map(|placed| placed.cells_at(time as i64)).collect();
        self.cores.iter().for_each(|core| core.add_cells_at(time, &mut cells));
        shape::sort(&mut cells);
        cells
    }
}

/// The pattern that a proof is about.
struct Subject<'a> {
    cells: &'a [Point],
    clusters: Vec<Cluster>,
    longest_run: u64,
}

impl Lab {
    /// `population_period` is the period of the population's growth, which only suggests those of the cores.
    pub fn prove_growth(
        &mut self,
        cells: &[Point],
        population_period: u64,
        control: &mut Control,
    ) -> Result<Option<Growth>> {
        let step = population_period * if self.kernel.transition.can_be_period(population_period) { 1 } else { 2 };
        let longest_run = LONGEST_RUN.max(LEAST_PERIODS * step);
        let subject = Subject { cells, clusters: self.clusters(cells, control)?, longest_run };
        let mut later = cells.to_vec();
        for period in (1..=MOST_POPULATION_PERIODS).map(|multiple| multiple * step) {
            if 2 * period > longest_run {
                break;
            }
            self.runner.load(&later, control)?;
            self.runner.advance(step, control)?;
            later = self.runner.cells(control)?;
            let frames = frames::find(&subject.clusters, &later, period, control)?;
            if let Some((growth, frames)) = self.prove_frames(&subject, frames, control)? {
                return self.shorten_periods(&subject, growth, frames, control).map(Some);
            }
        }
        Ok(None)
    }

    /// Gives each core its least period. Each has the frame at the same place in `frames`.
    fn shorten_periods(
        &mut self,
        subject: &Subject,
        mut growth: Growth,
        mut frames: Vec<Frame>,
        control: &mut Control,
    ) -> Result<Growth> {
        for i in 0..frames.len() {
            for shorter in self.shorter_frames(subject.cells, &subject.clusters, &frames[i], control)? {
                let mut trial = frames.clone();
                trial[i] = shorter;
                let proved = self.prove_frames(subject, trial, control)?;
                if let Some(proved) = proved.filter(|(_, kept)| kept.len() == frames.len()) {
                    (growth, frames) = proved;
                    break;
                }
            }
        }
        Ok(growth)
    }

    /// The proof, with those of the frames that have a core.
    fn prove_frames(
        &mut self,
        subject: &Subject,
        frames: Vec<Frame>,
        control: &mut Control,
    ) -> Result<Option<(Growth, Vec<Frame>)>> {
        let mut is_taken = vec![false; subject.clusters.len()];
        let mut cores = Vec::new();
        let mut kept = Vec::new();
        for frame in frames {
            if let Some(core) = self.take_core(&subject.clusters, &frame, &mut is_taken, control)? {
                cores.push(core);
                kept.push(frame);
            }
        }
        if cores.is_empty() {
            return Ok(None);
        }
        let rest = frames::cells_of(&subject.clusters, |i| !is_taken[i]);
        let Some(ash) = self.take_apart(&rest, LONGEST_PRODUCT_PERIOD, control)? else { return Ok(None) };
        let growth = Growth { cores, ash };
        let Some(clearance) = Clearance::of(&growth.cores, &growth.ash, subject.longest_run, control)? else {
            return Ok(None);
        };
        Ok(self.runs_as_predicted(subject.cells, &growth, clearance, control)?.then_some((growth, kept)))
    }

    /// Whether the pattern is still its cores, their products and its ash once every meeting has had its chance.
    fn runs_as_predicted(
        &mut self,
        cells: &[Point],
        growth: &Growth,
        clearance: Clearance,
        control: &mut Control,
    ) -> Result<bool> {
        let lap = growth.lap();
        // Things that keep their distance must be seen together in every phase.
        let laps = (clearance.time + clearance.phases).div_ceil(lap) + 1;
        self.runner.load(cells, control)?;
        for number in 1..=laps {
            self.runner.advance(lap, control)?;
            // The early looks only end a lost cause, which in an explosive rule would be costly to run on.
            let should_look = number.is_power_of_two() || self.runner.time >= clearance.time;
            if should_look && growth.cells_at(self.runner.time) != self.runner.cells(control)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
