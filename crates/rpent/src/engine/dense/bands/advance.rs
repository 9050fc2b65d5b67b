//! The dense engine's inner loop: every column of every group, a generation at a time.

use super::panel::{Panel, east_edge, west_edge};
use super::{Bands, COLUMNS_IN_USE, Halo, SPARE_COLUMNS};
use crate::geometry::bit_range;
use crate::kernel::backend::vectorize;
use crate::kernel::{Kernel, Stepper};

/// The columns that a panel needs besides its own.
struct EdgeColumns<'a> {
    west: &'a mut [u64],
    east: &'a mut [u64],
    /// A last column that is not full, with the cell beyond the board's edge put after its last.
    ragged: &'a mut [u64],
}

impl Bands {
    pub fn advance(&mut self, kernel: &Kernel, generations: u64, odd: bool) {
        let mut lines = std::mem::take(&mut self.lines);
        let len = self.layout.column_len();
        let group_len = self.layout.group_len();
        let (words, spare) =
            bytemuck::cast_slice_mut::<_, u64>(&mut lines).split_at_mut(self.layout.groups * group_len);
        let (west, spare) = spare.split_at_mut(len);
        let (east, spare) = spare.split_at_mut(len);
        let mut edges = EdgeColumns { west, east, ragged: &mut spare[..len] };
        vectorize!(kernel.backend, _simd => for generation in 0..generations {
            self.fill_halos(words);
            self.turn_over();
            for group in words.chunks_exact_mut(group_len) {
                for panel in &self.panels {
                    self.fill_edges(panel, group, &mut edges);
                    self.step_panel(panel, group, &edges, &*kernel.stepper, odd ^ (generation % 2 == 1));
                }
            }
        });
        self.lines = lines;
    }

    #[inline(always)]
    fn fill_halos(&self, words: &mut [u64]) {
        let lanes = self.layout.lanes;
        let last_row = self.layout.rows * lanes;
        let group_len = self.layout.group_len();
        for &slot in &self.slots[..self.layout.columns()] {
            let words = &mut words[slot..];
            self.halos.iter().for_each(|&Halo { to, from, mask }| words[to] = words[from] & mask);
            for group in 1..self.layout.groups {
                let (upper, lower) = words[(group - 1) * group_len + last_row..].split_at_mut(group_len - last_row);
                // Every vector is a whole number of pairs of words, which are copied without a call.
                let upper = upper[..2 * lanes].as_chunks_mut::<2>().0;
                let lower = lower[..2 * lanes].as_chunks_mut::<2>().0;
                for i in 0..lanes / 2 {
                    lower[i] = upper[i];
                    upper[lanes / 2 + i] = lower[lanes / 2 + i];
                }
            }
        }
    }

    #[inline(always)]
    fn is_ragged(&self, panel: &Panel) -> bool {
        panel.columns.end == self.layout.columns() && self.layout.last_cells() < 64
    }

    #[inline(always)]
    fn fill_edges(&self, panel: &Panel, group: &[u64], edges: &mut EdgeColumns) {
        let len = self.layout.column_len();
        let columns = self.layout.columns();
        let last_cells = self.layout.last_cells();
        let column = |column: usize| &group[self.old_slots[column]..][..len];
        let on_board = bit_range(0..last_cells.into());
        let across_edge = u64::from(self.layout.shape.wrap_x);
        let (before, before_bit, before_mask) = match panel.columns.start {
            0 => (column(columns - 1), last_cells - 1, across_edge),
            start => (column(start - 1), 63, 1),
        };
        let (after, after_mask) = match panel.columns.end {
            end if end == columns => (column(0), across_edge),
            end => (column(end), 1),
        };
        let first = column(panel.columns.start);
        let last = column(panel.columns.end - 1);
        let west = &mut edges.west[..len];
        let east = &mut edges.east[..len];
        let ragged = &mut edges.ragged[..len];
        match panel.columns.len() as u32 {
            // A narrow board with dead edges, as in most batches. As the next arm, with nothing on either side.
            _ if self.is_ragged(panel) && before_mask == 0 => {
                for i in 0..len {
                    let cells = first[i] & on_board;
                    west[i] = west_edge(cells, 0, 1);
                    ragged[i] = cells;
                    east[i] = east_edge(cells, 0, 1);
                }
            }
            _ if self.is_ragged(panel) => {
                for i in 0..len {
                    let cells = first[i] & on_board | (after[i] & after_mask) << last_cells;
                    west[i] = west_edge(cells, before[i] >> before_bit & before_mask, 1);
                    ragged[i] = cells;
                    east[i] = east_edge(cells, 0, 1);
                }
            }
            // As the next arm, but most of its shifts fall away.
            1 => {
                for i in 0..len {
                    west[i] = west_edge(first[i], before[i] >> before_bit & before_mask, 1);
                    east[i] = east_edge(first[i], after[i] & after_mask, 1);
                }
            }
            words => {
                for i in 0..len {
                    west[i] = west_edge(last[i], before[i] >> before_bit & before_mask, words);
                    east[i] = east_edge(first[i], after[i] & after_mask, words);
                }
            }
        }
    }

    #[inline(always)]
    fn step_panel(&self, panel: &Panel, group: &mut [u64], edges: &EdgeColumns, stepper: &dyn Stepper, odd: bool) {
        let len = self.layout.column_len();
        for column in panel.columns.clone() {
            let to = self.slots[column];
            let (before, rest) = group.split_at_mut(to);
            let (output, after) = rest.split_at_mut(len);
            let old = |column: usize| {
                let slot = self.old_slots[column];
                &(if slot < to { &before[slot..] } else { &after[slot - to - len..] })[..len]
            };
            let west = if column == panel.columns.start { &*edges.west } else { old(column - 1) };
            let middle = if self.is_ragged(panel) { &*edges.ragged } else { old(column) };
            let east = if column + 1 == panel.columns.end { &*edges.east } else { old(column + 1) };
            stepper.step_column([west, middle, east], output, odd);
        }
    }

    /// Gives each column its slot for the next generation: a spare one, or that of the column two to
    /// its west, which has been read for the last time by then.
    #[inline(always)]
    fn turn_over(&mut self) {
        let old = &mut self.old_slots;
        std::mem::swap(&mut self.slots, old);
        let columns = self.layout.columns();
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
