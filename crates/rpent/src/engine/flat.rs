//! What the flat engines have in common, and the one loop that steps them.

use std::any::Any;
use std::ops::ControlFlow;

use super::{Cells, Work};
use crate::error::Result;
use crate::geometry::Patch;
use crate::options::Engine;
use crate::workers::Workers;

/// What one step achieved.
#[derive(Clone, Copy, Debug)]
pub struct Stepped {
    pub generations: u64,
    pub work: Work,
    /// The work if every row were stepped and there were no memo, whose size follows the memory limit. A result
    /// may depend only on this.
    pub nominal_work: Work,
}

/// An engine that keeps every cell at its place.
pub trait Flat: Any + Cells + Send + Sync {
    fn engine(&self) -> Engine;

    /// Advances from an even or an `odd` generation, by as many of `generations` as suit it. If it fails, the cells
    /// are as they were. Only the tiles for bytes may take several steps over one generation.
    fn step(&mut self, generations: u64, odd: bool, workers: &mut Workers) -> Result<Stepped>;

    /// Whether cells are at an edge of the grid, for an engine that can tell.
    fn is_at_edge(&self) -> bool {
        false
    }
}

/// One whose cells are bits. Cells that it is given must be on its grid.
pub trait FlatBits: Flat {
    /// Takes live cells that it does not yet have, while it is being filled.
    fn add_patch(&mut self, patch: Patch) -> Result<()>;

    fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<()>;

    /// Toggles the cells that are live in these patches. If it fails, the cells are as they were.
    fn toggle(&mut self, patches: &[Patch]) -> Result<()>;

    /// An engine without cells that knows what this one has learnt of the rule, if that is anything.
    fn into_idle(self: Box<Self>) -> Option<Box<dyn FlatBits>> {
        None
    }
}

/// Steps `flat` through `generations`, unless `after_step` stops it sooner.
#[inline]
pub fn advance<F: Flat + ?Sized>(
    flat: &mut F,
    generations: u64,
    starts_odd: bool,
    workers: &mut Workers,
    mut after_step: impl FnMut(&F, Stepped) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut done = 0;
    while done < generations {
        let stepped = flat.step(generations - done, starts_odd ^ (done % 2 == 1), workers)?;
        debug_assert!(stepped.generations <= generations - done);
        done += stepped.generations;
        if after_step(flat, stepped)?.is_break() {
            break;
        }
    }
    Ok(())
}
