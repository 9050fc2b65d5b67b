//! Proves that a pattern has settled into objects that never meet again, and finds when it did.

use std::ops::ControlFlow;

use super::boxes::{BoxTree, are_all_apart};
use super::cycle::Placed;
use super::lab::Lab;
use super::motion::REACH;
use super::partition::Partition;
use super::runner::Runner;
use super::shape;
use crate::control::Control;
use crate::engine::Work;
use crate::error::Result;
use crate::geometry::Point;

/// More clusters than this that do not repeat alone are taken as a sign of chaos.
const MOST_APERIODIC: usize = 256;
/// Two cycles with more pairs of cells than this are judged by their boxes.
const MOST_PAIRS_OF_CELLS: usize = 1024;
/// The work of comparing two boxes, and of checking that a cell is alive.
const BOX_WORK: Work = 2;
const CELL_WORK: Work = 10;
const CYCLES_PER_POLL: usize = 1 << 12;

impl Lab {
    /// All of `cells` as cycles, if each repeats within `longest` generations. Cycles that keep
    /// their distance are out of each other's reach.
    pub fn take_apart(&mut self, cells: &[Point], longest: u64, control: &mut Control) -> Result<Option<Vec<Placed>>> {
        let mut groups = shape::clusters(cells, control)?;
        let mut radius = REACH;
        loop {
            let cycles = groups.iter().map(|group| self.cycle(group, longest, control)).collect::<Result<Vec<_>>>()?;
            let aperiodic: Vec<usize> = (0..groups.len()).filter(|&i| cycles[i].is_none()).collect();
            let mut partition = Partition::new(groups.len());
            if aperiodic.is_empty() {
                let cycles: Vec<Placed> = cycles.into_iter().flatten().collect();
                if !unite_companions(&cycles, &mut partition, control)? {
                    return Ok(Some(cycles));
                }
            } else {
                // What does not repeat alone may be part of something larger that does.
                let bounds: Vec<_> = groups.iter().map(|group| shape::bounds(group)).collect();
                let mut united = false;
                while !united {
                    radius *= 2;
                    if radius > longest || aperiodic.len() > MOST_APERIODIC {
                        return Ok(None);
                    }
                    for &i in &aperiodic {
                        self.runner.spend(BOX_WORK * groups.len() as u64, control)?;
                        for j in (0..groups.len()).filter(|&j| bounds[i].grown(radius).overlaps(bounds[j])) {
                            united |= partition.unite(i, j);
                        }
                    }
                }
            }
            groups = partition.groups(groups).into_iter().map(|members| members.concat()).collect();
            groups.iter_mut().for_each(|group| shape::sort(group));
        }
    }

    /// The cycles that `cells` are made of, if that is all that will ever happen.
    pub fn prove_settled(
        &mut self,
        cells: &[Point],
        longest: u64,
        control: &mut Control,
    ) -> Result<Option<Vec<Placed>>> {
        let Some(cycles) = self.take_apart(cells, longest, control)? else { return Ok(None) };
        let boxes: Vec<_> = cycles.iter().map(|placed| (placed.envelope(), placed.cycle.velocity)).collect();
        Ok(are_all_apart(&boxes, control)?.then_some(cycles))
    }
}

/// Whether two cycles whose envelopes are within reach keep their distance, and may interact.
fn are_companions(a: &Placed, b: &Placed) -> bool {
    let velocity = a.cycle.velocity;
    let other = b.cycle.velocity;
    // Ash is crowded, and its small objects are often nearer by their boxes than by their cells.
    if velocity.is_zero() && other.is_zero() && a.cycle.cells_in_all() * b.cycle.cells_in_all() <= MOST_PAIRS_OF_CELLS {
        let near = |(x, y): Point| {
            (0..other.period as i64)
                .any(|time| b.cells_at(time).any(|cell| cell.0.abs_diff(x).max(cell.1.abs_diff(y)) <= REACH))
        };
        return (0..velocity.period as i64).any(|time| a.cells_at(time).any(near));
    }
    velocity.relative_to(other).is_zero()
}

/// Unites the cycles that move together within reach of each other, and says whether there were any.
pub fn unite_companions(cycles: &[Placed], partition: &mut Partition, control: &mut Control) -> Result<bool> {
    let envelopes = BoxTree::new(cycles.iter().map(Placed::envelope).zip(0..).collect());
    let mut united = false;
    for (i, cycle) in cycles.iter().enumerate() {
        if (i + 1).is_multiple_of(CYCLES_PER_POLL) {
            control.poll()?;
        }
        let reach = cycle.envelope().grown(REACH);
        _ = envelopes.search(&mut |envelope| reach.overlaps(envelope), &mut |_, j| {
            united |= j > i && are_companions(cycle, &cycles[j]) && partition.unite(i, j);
            ControlFlow::Continue(())
        });
    }
    Ok(united)
}

/// A pattern that is known to have settled.
pub struct Settled {
    pub cycles: Vec<Placed>,
    /// When `cycles` were in their first phase.
    pub time: u64,
}

impl Settled {
    pub fn population_at(&self, time: u64) -> u64 {
        self.cycles.iter().map(|placed| placed.phase_at(time as i64 - self.time as i64).len() as u64).sum()
    }

    /// A time before which the pattern had not settled, from its population every `interval`.
    pub fn not_before(&self, populations: &[u64], interval: u64) -> u64 {
        let differs = |&i: &usize| populations[i] != self.population_at(i as u64 * interval);
        (0..populations.len()).rev().find(differs).map_or(0, |i| i as u64 * interval + 1)
    }

    /// The first generation from which the pattern is nothing but the cycles, run backwards. It is run again from
    /// the `cells` that it had at the time `then`, which must be of the runner's parity.
    pub fn lifespan(
        &self,
        (then, cells): (u64, &[Point]),
        not_before: u64,
        runner: &mut Runner,
        control: &mut Control,
    ) -> Result<u64> {
        runner.load(cells, control)?;
        runner.advance(not_before - then, control)?;
        let mut lifespan = not_before;
        for time in not_before..self.time {
            let population = runner.tiles.live_cells();
            let expected = self.cycles.iter().flat_map(|placed| placed.cells_at(time as i64 - self.time as i64));
            if population != self.population_at(time) || !runner.tiles.has_all(expected) {
                lifespan = time + 1;
            }
            runner.spend(CELL_WORK * population, control)?;
            runner.advance(1, control)?;
        }
        Ok(lifespan)
    }
}
