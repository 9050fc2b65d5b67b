//! Copies rows into a workspace and out of it, a cache line of each column at a time.

use super::{Band, Bands, LINE_WORDS, Layout, panel};
use crate::geometry::bit_range;
use crate::kernel::Kernel;
use crate::kernel::backend::vectorize;

type Line = [u64; LINE_WORDS];

/// The words of a group that make up to one cache line in each column.
#[derive(Clone, Copy)]
struct Layer {
    /// From the start of a column in the first group.
    offset: usize,
    len: usize,
    /// The first row, as the bands count theirs.
    row: usize,
}

fn layers(layout: Layout) -> impl Iterator<Item = Layer> {
    let Layout { lanes, rows, .. } = layout;
    let rows_per_line = LINE_WORDS / lanes;
    (0..layout.groups).flat_map(move |group| {
        (0..rows).step_by(rows_per_line).map(move |row| Layer {
            offset: group * layout.group_len() + (row + 1) * lanes,
            len: rows_per_line.min(rows - row) * lanes,
            row: group * rows + row,
        })
    })
}

impl Layer {
    /// Calls `each` with the number of each of its words that has cells, and with their board and row.
    #[inline(always)]
    fn for_each_row(self, bands: &[Band], lanes: usize, mut each: impl FnMut(usize, usize, usize)) {
        let mut first = 0;
        let mut row = self.row;
        while first < self.len {
            for (lane, band) in bands.iter().enumerate().filter(|(_, band)| row < band.rows.len()) {
                each(first + lane, band.board, band.rows.start + row);
            }
            first += lanes;
            row += 1;
        }
    }
}

/// Copies a layer of one column. A whole one needs no call to `memcpy`.
#[inline(always)]
fn copy(to: &mut [u64], from: &[u64], len: usize) {
    match len {
        LINE_WORDS => to[..LINE_WORDS].copy_from_slice(&from[..LINE_WORDS]),
        _ => to[..len].copy_from_slice(&from[..len]),
    }
}

impl Bands {
    /// Takes the cells from `read`, which is given a board and a row and fills in its words.
    pub fn load(&mut self, kernel: &Kernel, mut read: impl FnMut(usize, usize, &mut [u64])) {
        let Self { layout, ref bands, ref panels, ref slots, ref mut passing, .. } = *self;
        let words: &mut [u64] = bytemuck::cast_slice_mut(&mut self.lines);
        let columns = layout.columns();
        if columns == 1 {
            return self.for_each_narrow_row(|board, y, word| read(board, y, std::slice::from_mut(word)));
        }
        let mut lines = [[0; LINE_WORDS]; panel::WIDEST];
        vectorize!(kernel.backend, _simd => for layer in layers(layout) {
            layer.for_each_row(bands, layout.lanes, |i, board, y| {
                read(board, y, &mut passing[i * columns..][..columns]);
            });
            for panel in panels {
                let lines: &mut [Line] = &mut lines[..panel.columns.len()];
                let rows: [&[u64]; LINE_WORDS] =
                    std::array::from_fn(|i| &passing[i * columns + panel.columns.start..][..lines.len()]);
                for (column, line) in lines.iter_mut().enumerate() {
                    *line = std::array::from_fn(|i| rows[i][column]);
                }
                panel::transpose(lines);
                for (line, slot) in lines.iter().zip(&slots[panel.columns.clone()]) {
                    copy(&mut words[slot + layer.offset..], line, layer.len);
                }
            }
        });
    }

    /// Gives every row to `write`.
    pub fn store(&mut self, kernel: &Kernel, mut write: impl FnMut(usize, usize, &[u64])) {
        let Self { layout, ref bands, ref panels, ref slots, ref mut passing, .. } = *self;
        let words: &[u64] = bytemuck::cast_slice(&self.lines);
        let columns = layout.columns();
        let mask = bit_range(0..layout.last_cells().into());
        if columns == 1 {
            return self.for_each_narrow_row(|board, y, word| write(board, y, &[*word & mask]));
        }
        let mut lines = [[0; LINE_WORDS]; panel::WIDEST];
        vectorize!(kernel.backend, _simd => for layer in layers(layout) {
            for panel in panels {
                let lines: &mut [Line] = &mut lines[..panel.columns.len()];
                for (line, slot) in lines.iter_mut().zip(&slots[panel.columns.clone()]) {
                    copy(line, &words[slot + layer.offset..], layer.len);
                }
                panel::transpose(lines);
                for i in 0..LINE_WORDS {
                    let row = &mut passing[i * columns + panel.columns.start..][..lines.len()];
                    row.iter_mut().zip(&*lines).for_each(|(word, line)| *word = line[i]);
                }
            }
            layer.for_each_row(bands, layout.lanes, |i, board, y| {
                let row = &mut passing[i * columns..][..columns];
                row[columns - 1] &= mask;
                write(board, y, row);
            });
        });
    }

    /// Calls `each` with the board, the number and the word of each row. Rows of one word, as in most batches,
    /// have nothing to deal out.
    #[inline(always)]
    fn for_each_narrow_row(&mut self, mut each: impl FnMut(usize, usize, &mut u64)) {
        let layout = self.layout;
        let column = &mut bytemuck::cast_slice_mut::<_, u64>(&mut self.lines)[self.slots[0]..];
        for (lane, band) in self.bands.iter().enumerate() {
            for group in 0..layout.groups {
                let words = &mut column[group * layout.group_len() + layout.lanes + lane..];
                let first = band.rows.start + group * layout.rows;
                for y in first..band.rows.end.min(first + layout.rows) {
                    each(band.board, y, &mut words[(y - first) * layout.lanes]);
                }
            }
        }
    }

    /// Copies out rows from the `first`, with their cells still dealt out. They suit any workspace of one board
    /// that is as wide, and was arranged for as many generations.
    pub fn read_raw_rows(&self, first: usize, rows: &mut [u64]) {
        let words: &[u64] = bytemuck::cast_slice(&self.lines);
        for (y, row) in (first..).zip(rows.chunks_exact_mut(self.layout.columns())) {
            let offset = self.offset_of_row(y);
            row.iter_mut().zip(&self.slots).for_each(|(word, slot)| *word = words[slot + offset]);
        }
    }

    /// The reverse of [`read_raw_rows`](Self::read_raw_rows).
    pub fn write_raw_rows(&mut self, first: usize, rows: &[u64]) {
        for (y, row) in (first..).zip(rows.chunks_exact(self.layout.columns())) {
            let offset = self.offset_of_row(y);
            let words: &mut [u64] = bytemuck::cast_slice_mut(&mut self.lines);
            row.iter().zip(&self.slots).for_each(|(&word, slot)| words[slot + offset] = word);
        }
    }

    fn offset_of_row(&self, y: usize) -> usize {
        let lane = self.bands.partition_point(|band| band.rows.end <= y);
        self.layout.offset(lane, y - self.bands[lane].rows.start)
    }
}
