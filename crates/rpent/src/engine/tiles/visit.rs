//! Visits to tiles: gather their windows, step them, and wake the tiles that read what changed.

use fearless_simd::prelude::*;

use super::field::NO_TILE;
use super::tile::{HALO, Phase, Quad, Quarters, TileCells, gather};
use super::tile_set::TileSet;
use crate::kernel::backend::vectorize;
use crate::kernel::window::{Run, Window};
use crate::kernel::{Kernel, Memo};

/// The windows that are stepped together. They fill the widest vectors, and stay in the first-level cache.
const BATCH: usize = 32;

/// One thread's share of a step.
pub struct Visits<'a> {
    pub tiles: &'a [u32],
    pub quads: &'a [Quad],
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
    memo: Memo,
    /// The tiles to visit in the next step.
    pub woken: TileSet,
    pub missing: Vec<Missing>,
    /// The windows of the last share that the memo did not know.
    pub stepped: usize,
}

impl Visitor {
    pub fn new(memo_bytes: usize) -> Self {
        let windows = vec![Window::EMPTY; BATCH];
        Self { windows, memo: Memo::new(memo_bytes), woken: TileSet::default(), missing: Vec::new(), stepped: 0 }
    }

    pub fn visit(&mut self, kernel: &Kernel, visits: Visits) {
        self.woken.make_room(visits.current.len());
        self.stepped = 0;
        vectorize!(kernel.backend, simd => match visits.from {
            Phase::Aligned => self.visit_from(simd, kernel, visits, Phase::Aligned),
            Phase::Shifted => self.visit_from(simd, kernel, visits, Phase::Shifted),
        });
    }

    /// It is compiled for each phase, so that its shifts and rows are constants.
    #[inline(always)]
    fn visit_from<S: Simd>(&mut self, simd: S, kernel: &Kernel, visits: Visits, from: Phase) {
        let Visits { tiles, quads, current, next, first, generations, odd, .. } = visits;
        let run = Run { generations: generations as usize, odd, margin: HALO };
        // The compiler keeps a local in registers.
        let mut woken = std::mem::take(&mut self.woken);
        for batch in tiles.chunks(BATCH) {
            let windows = &mut self.windows[..batch.len()];
            for (&tile, window) in batch.iter().zip(&mut *windows) {
                gather(simd, current, quads[tile as usize], from, window);
            }
            self.stepped += self.memo.advance(kernel, windows, run);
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
    pub fn wake(&mut self, tile: u32, quad: &Quad, quarters: Quarters) {
        wake(&mut self.woken, &mut self.missing, tile, quad, quarters);
    }
}

#[inline(always)]
fn wake(woken: &mut TileSet, missing: &mut Vec<Missing>, tile: u32, quad: &Quad, quarters: Quarters) {
    #[cold]
    fn note_missing(missing: &mut Vec<Missing>, beside: u32, quad: &Quad, quarters: Quarters) {
        let absent = (0..4).filter(|&quarter| quarters[quarter] && quad[quarter] as usize == NO_TILE);
        missing.extend(absent.map(|quarter| Missing { beside, quarter }));
    }
    // Which quarters changed is too random to branch on.
    for quarter in 0..4 {
        woken.insert_if(quad[quarter] as usize, quarters[quarter]);
    }
    if woken.contains(NO_TILE) {
        woken.remove(NO_TILE);
        note_missing(missing, tile, quad, quarters);
    }
}
