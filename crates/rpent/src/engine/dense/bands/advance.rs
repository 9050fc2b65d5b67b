//! The dense engine's inner loop: every column of every band, a generation at a time.

use fearless_simd::prelude::*;

use super::{Bands, COLUMNS_IN_USE, Halo, SPARE_COLUMNS};
use crate::kernel::gates::{Gates, Row};
use crate::kernel::vector::{Words, load, store};
use crate::kernel::{Job, Kernel};

impl Bands {
    pub fn advance(&mut self, kernel: &Kernel, generations: u64, odd: bool) {
        let mut lines = std::mem::take(&mut self.lines);
        kernel.run(Advance { bands: self, words: bytemuck::cast_slice_mut(&mut lines), generations, odd });
        self.lines = lines;
    }

    #[inline(always)]
    fn fill_halos<S: Simd>(&self, simd: S, words: &mut [u64]) {
        // A small board that divides evenly has each halo in the next lane, and is worth the shortcut.
        let in_next_lane =
            self.boards == 1 && self.shape.height == self.lanes * self.rows && self.bands_per_board == self.lanes;
        let keep = |edge: usize| {
            Words::<S>::from_fn(simd, |lane| if lane != edge || self.shape.wrap_y { u64::MAX } else { 0 })
        };
        let keep_above = keep(0);
        let keep_below = keep(self.lanes - 1);
        for &slot in &self.slots[..self.columns] {
            let words = &mut words[slot..];
            if in_next_lane {
                store::<S>(load(simd, words, self.rows).rotate_elements_right::<1>() & keep_above, words, 0);
                store::<S>(load(simd, words, 1).rotate_elements_left::<1>() & keep_below, words, self.rows + 1);
            } else {
                self.halos.iter().for_each(|&Halo { to, from, mask }| words[to] = words[from] & mask);
            }
        }
    }

    /// Gives each column its slot for the next generation: a spare one, or that of the column two to
    /// its west, which has been read for the last time by then.
    #[inline(always)]
    fn turn_over(&mut self) {
        let old = &mut self.old_slots;
        std::mem::swap(&mut self.slots, old);
        let columns = self.columns;
        for (column, slot) in self.slots.iter_mut().enumerate() {
            *slot = old[match column {
                ..SPARE_COLUMNS => columns + column,
                // Here a slot is spare: it was the first column's, or one of the last two's.
                _ if column == columns => 0,
                _ if column > columns => column - SPARE_COLUMNS,
                _ => column - COLUMNS_IN_USE,
            }];
        }
    }
}

struct Advance<'a> {
    bands: &'a mut Bands,
    words: &'a mut [u64],
    generations: u64,
    odd: bool,
}

impl Job for Advance<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, mut gates: impl Gates<S>) {
        let Self { bands, words, generations, odd } = self;
        let len = bands.column_len();
        let group_len = bands.group_len();
        let last = bands.columns - 1;
        let last_cells = bands.last_cells();
        let groups = (bands.boards * bands.bands_per_board).div_ceil(bands.lanes);
        let wrap = bands.shape.wrap_x;
        let zeros = bands.zeros();
        for generation in 0..generations {
            gates.set_parity(odd ^ (generation % 2 == 1));
            bands.fill_halos(simd, words);
            bands.turn_over();
            let slots = &bands.old_slots[..=last];
            let destinations = &bands.slots[..=last];
            let past_edge = |column: usize| if wrap { slots[column] } else { zeros };
            for group in 0..groups {
                for (column, (&slot, &to)) in slots.iter().zip(destinations).enumerate() {
                    let west = if column == 0 { past_edge(last) } else { slots[column - 1] };
                    let east = if column == last { past_edge(0) } else { slots[column + 1] };

                    let (before, rest) = words[group * group_len..].split_at_mut(to);
                    let (output, after) = rest.split_at_mut(len);
                    let old =
                        |slot: usize| &(if slot < to { &before[slot..] } else { &after[slot - to - len..] })[..len];
                    let three = [old(west), old(slot), old(east)];
                    let cells =
                        [if column == 0 { last_cells } else { 64 }, if column == last { last_cells } else { 64 }];
                    match cells {
                        [64, 64] => step_column::<S, false>(simd, &mut gates, three, cells, output),
                        _ => step_column::<S, true>(simd, &mut gates, three, cells, output),
                    }
                }
            }
        }
    }
}

/// Writes the next generation of the middle of three columns. If they are `RAGGED`, `cells` says
/// how many the west one and the middle one hold.
#[inline(always)]
fn step_column<S: Simd, const RAGGED: bool>(
    simd: S,
    gates: &mut impl Gates<S>,
    three: [&[u64]; 3],
    cells: [u32; 2],
    output: &mut [u64],
) {
    #[inline(always)]
    fn row<S: Simd, const RAGGED: bool>(simd: S, gates: &impl Gates<S>, three: [&[u64]; 3], cells: [u32; 2]) -> Row<S> {
        let west = load(simd, three[0], 0);
        let middle = load(simd, three[1], 0);
        let east = load(simd, three[2], 0);
        if RAGGED {
            let middle = middle & (u64::MAX >> (64 - cells[1]));
            gates.row(middle << 1 | (west >> (cells[0] - 1)) & 1, middle, middle >> 1 | east << (cells[1] - 1))
        } else {
            gates.row(middle << 1 | west >> 63, middle, middle >> 1 | east << 63)
        }
    }
    let lanes = Words::<S>::LEN;
    let [west, middle, east] = three;
    let mut above = row::<S, RAGGED>(simd, gates, three, cells);
    let mut current = row::<S, RAGGED>(simd, gates, [&west[lanes..], &middle[lanes..], &east[lanes..]], cells);
    // Two rows at a time, so that the three rows' registers need not be passed along.
    let pairs = |column| <[u64]>::chunks_exact(column, 2 * lanes);
    let below = pairs(&west[2 * lanes..]).zip(pairs(&middle[2 * lanes..])).zip(pairs(&east[2 * lanes..]));
    for (((west, middle), east), output) in below.zip(output[lanes..].chunks_exact_mut(2 * lanes)) {
        let first = row::<S, RAGGED>(simd, gates, [west, middle, east], cells);
        store::<S>(gates.next(above, current, first), output, 0);
        let second = row::<S, RAGGED>(simd, gates, [&west[lanes..], &middle[lanes..], &east[lanes..]], cells);
        store::<S>(gates.next(current, first, second), output, 1);
        above = first;
        current = second;
    }
    if middle.len() / lanes % 2 == 1 {
        let end = middle.len() - lanes;
        let last = row::<S, RAGGED>(simd, gates, [&west[end..], &middle[end..], &east[end..]], cells);
        store::<S>(gates.next(above, current, last), &mut output[end - lanes..], 0);
    }
}
