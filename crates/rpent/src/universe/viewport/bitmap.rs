//! A bit for each spot of a viewport.

use crate::error::Result;
use crate::geometry::{Patch, halved};
use crate::memory;

/// Rows of bits. Each has a spare word at both ends, for what a patch has past the picture's sides.
pub struct Bitmap {
    words: Vec<u64>,
    row_len: usize,
    columns: i64,
    rows: i64,
}

impl Bitmap {
    pub fn new(columns: usize, rows: usize) -> Result<Self> {
        let row_len = columns.div_ceil(64) + 2;
        Ok(Self { words: memory::zeroed(row_len * rows)?, row_len, columns: columns as i64, rows: rows as i64 })
    }

    /// Sets the bits of a patch. Each 2^`zoom` of its rows fall on one.
    #[inline]
    pub fn add(&mut self, patch: Patch, zoom: u32) {
        if !(-63..self.columns).contains(&patch.x) {
            return;
        }
        let word = (patch.x + 64) as usize / 64;
        let shift = (patch.x & 63) as u32;
        let first = (-patch.y).clamp(0, patch.rows.len() as i64);
        let end = ((self.rows << zoom) - patch.y).clamp(first, patch.rows.len() as i64);
        let mut at = ((patch.y + first).max(0) >> zoom) as usize * self.row_len + word;
        let mut put = |bits: u64| {
            let pair = &mut self.words[at..at + 2];
            pair[0] |= bits << shift;
            pair[1] |= bits >> 1 >> (63 - shift);
            at += self.row_len;
        };
        let rows = &patch.rows[first as usize..end as usize];
        if zoom == 0 {
            return rows.iter().copied().for_each(put);
        }
        let last_of_spot = (1 << zoom) - 1;
        let mut used = 0;
        for (y, bits) in (patch.y + first..).zip(rows) {
            used |= bits;
            if y & last_of_spot == last_of_spot || y + 1 == patch.y + end {
                put(std::mem::take(&mut used));
            }
        }
    }

    pub fn row(&self, y: usize) -> &[u64] {
        &self.words[y * self.row_len + 1..(y + 1) * self.row_len - 1]
    }

    /// Leaves a bit for each 2^`zoom` columns at the start of each row, which is set if any of those was.
    #[inline(always)]
    pub fn narrow(&mut self, zoom: u32) {
        let mut narrow = vec![0; self.row_len];
        for row in self.words.chunks_mut(self.row_len).map(|row| &mut row[1..]) {
            if row.iter().fold(0, |used, word| used | word) == 0 {
                continue;
            }
            let mut len = row.len() - 1;
            for _ in 0..zoom {
                len = len.div_ceil(2);
                for (word, &[west, east]) in narrow[..len].iter_mut().zip(row.as_chunks().0) {
                    *word = halved(west) | halved(east) << 32;
                }
                row[..len].copy_from_slice(&narrow[..len]);
            }
        }
    }
}
