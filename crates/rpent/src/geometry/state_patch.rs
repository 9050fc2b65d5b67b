//! The patches of bytes in which states pass between engines and formats.

use super::rect::Rect;
use crate::error::Result;

/// A rectangle of states, row after row.
#[derive(Clone, Copy)]
pub struct StatePatch<'a> {
    pub rect: Rect,
    pub states: &'a [u8],
}

/// Receives patches, none of which overlap.
pub type StateSink<'a> = &'a mut dyn FnMut(StatePatch) -> Result<()>;

impl<'a> StatePatch<'a> {
    /// What it has of each row of `rect`, after the place of its first cell.
    pub fn rows_in(self, rect: Rect) -> impl Iterator<Item = (i64, i64, &'a [u8])> + Clone {
        let left = rect.x.max(self.rect.x);
        let width = (rect.columns().end.min(self.rect.columns().end) - left).max(0) as usize;
        let rows = rect.y.max(self.rect.y)..rect.rows().end.min(self.rect.rows().end);
        rows.filter(move |_| width > 0).map(move |y| {
            let start = (y - self.rect.y) as usize * self.rect.width as usize + (left - self.rect.x) as usize;
            (left, y, &self.states[start..start + width])
        })
    }

    /// Copies what it has of `rect` into the `states` of that.
    pub fn copy_to(self, rect: Rect, states: &mut [u8]) {
        for (x, y, row) in self.rows_in(rect) {
            let start = (y - rect.y) as usize * rect.width as usize + (x - rect.x) as usize;
            states[start..][..row.len()].copy_from_slice(row);
        }
    }
}

/// A bit for each of up to 64 states, which is set unless that is 0.
#[inline]
pub fn live_bits(states: &[u8]) -> u64 {
    const LOW_SEVEN: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    /// Multiplying by it brings the top bit of each byte into the top byte.
    const GATHER: u64 = 0x0002_0408_1020_4081;
    let (eights, rest) = states.as_chunks::<8>();
    let last = rest.iter().rev().fold(0, |bits, &state| bits << 1 | u64::from(state != 0));
    eights.iter().rev().map(|&eight| u64::from_le_bytes(eight)).fold(last, |bits, word| {
        let top_bits = (((word & LOW_SEVEN) + LOW_SEVEN) | word) & !LOW_SEVEN;
        bits << 8 | top_bits.wrapping_mul(GATHER) >> 56
    })
}
