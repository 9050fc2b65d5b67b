//! Visits to tiles: gather their windows, step them, and wake the tiles that read what changed.

use fearless_simd::prelude::*;

use super::field::NO_TILE;
use super::tile::{Phase, Quarters, SIDE, TileCells, TileQuad, gather};
use super::tile_set::TileSet;
use crate::engine::Work;
use crate::kernel::Kernel;
use crate::kernel::backend::vectorize;
use crate::kernel::memo::Memo;
use crate::kernel::window::Window;

/// The work of a visit without its stepping: gathering, comparing and waking.
pub const VISIT_WORK: Work = 16;
/// The windows that are stepped together. They fill the widest vectors, and stay in the first-level cache.
const BATCH: usize = 32;

/// One thread's share of a step.
pub struct Visits<'a> {
    pub tiles: &'a [u32],
    pub quads: &'a [TileQuad],
    pub current: &'a [TileCells],
    /// The part of the other buffer that starts at tile `first`. It holds the cells of a step ago, and
    /// receives those of a step ahead.
    pub next: &'a mut [TileCells],
    pub first: usize,
    pub from: Phase,
    pub generations: u32,
    pub odd: bool,
}

/// A tile that must be visited, and does not exist: a quarter of the quad of one that does.
pub struct Missing {
    pub beside: u32,
    pub quarter: usize,
}

/// What makes the visits of one share, and what they found.
pub struct Visitor {
    windows: Vec<Window>,
    pub memo: Memo<SIDE>,
    /// The tiles to visit in the next step.
    pub woken: TileSet,
    pub missing: Vec<Missing>,
    /// The work of its last share.
    pub work: Work,
}

impl Visitor {
    pub fn new(memo_bytes: usize) -> Self {
        let windows = vec![Window::EMPTY; BATCH];
        Self { windows, memo: Memo::new(memo_bytes), woken: TileSet::default(), missing: Vec::new(), work: 0 }
    }

    pub fn visit(&mut self, kernel: &Kernel, visits: Visits) {
        self.woken.make_room(visits.current.len());
        self.woken.announce(visits.tiles.iter().map(|&tile| visits.quads[tile as usize]));
        self.work = VISIT_WORK * visits.tiles.len() as Work;
        vectorize!(kernel.backend, simd => match visits.from {
            Phase::Aligned => self.visit_from(simd, kernel, visits, Phase::Aligned),
            Phase::Shifted => self.visit_from(simd, kernel, visits, Phase::Shifted),
        });
    }

    /// It is compiled for each phase, so that its shifts and rows are constants.
    #[inline(always)]
    fn visit_from<S: Simd>(&mut self, simd: S, kernel: &Kernel, visits: Visits, from: Phase) {
        let Visits { tiles, quads, current, next, first, generations, odd, .. } = visits;
        // The compiler keeps a local in registers.
        let mut woken = std::mem::take(&mut self.woken);
        for batch in tiles.chunks(BATCH) {
            let windows = &mut self.windows[..batch.len()];
            for (&tile, window) in batch.iter().zip(&mut *windows) {
                gather(simd, current, quads[tile as usize], from, window);
            }
            self.work += self.memo.advance(kernel, windows, generations as usize, odd);
            for (&tile, window) in batch.iter().zip(&*windows) {
                let new = TileCells::middle_of(simd, window);
                let old = &mut next[tile as usize - first];
                let changed = new.differences(simd, old, from);
                *old = new;
                wake(&mut woken, &mut self.missing, tile, &quads[tile as usize], changed);
            }
        }
        self.woken = woken;
    }

    /// Wakes these quarters of a tile's quad. There must be room for them in `woken`.
    pub fn wake(&mut self, tile: u32, quad: &TileQuad, quarters: Quarters) {
        self.woken.announce(std::iter::once(*quad));
        wake(&mut self.woken, &mut self.missing, tile, quad, quarters);
    }
}

#[inline(always)]
fn wake(woken: &mut TileSet, missing: &mut Vec<Missing>, tile: u32, quad: &TileQuad, quarters: Quarters) {
    #[cold]
    fn note_missing(missing: &mut Vec<Missing>, beside: u32, quad: &TileQuad, quarters: Quarters) {
        let absent = (0..4).filter(|&quarter| quarters[quarter] != 0 && quad[quarter] as usize == NO_TILE);
        missing.extend(absent.map(|quarter| Missing { beside, quarter }));
    }
    // Which quarters changed is too random to branch on.
    for quarter in 0..4 {
        woken.insert_if(quad[quarter] as usize, quarters[quarter] != 0);
    }
    if woken.contains(NO_TILE) {
        woken.remove(NO_TILE);
        note_missing(missing, tile, quad, quarters);
    }
}
