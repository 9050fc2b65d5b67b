//! Where cells have lately been.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::palette::{DEAD, FAINTEST, NEWEST_TRAIL, OLDEST_TRAIL};
use super::view::Spots;
use crate::error::Result;
use crate::memory;

const FRAMES_PER_SHADE: u8 = 3;

#[derive(Default)]
pub struct Trails {
    /// For each spot of the last frame, the frames for which its trail will still show.
    frames_left: Vec<u8>,
    columns: usize,
    first: [BigInt; 2],
}

impl Trails {
    /// How long a trail lasts.
    pub const FRAMES: u8 = (NEWEST_TRAIL - OLDEST_TRAIL + 1) * FRAMES_PER_SHADE;

    /// Takes the next frame, and colours its dead spots that were lately alive.
    pub fn draw(&mut self, spots: &mut Spots) -> Result<()> {
        let mut frames_left: Vec<u8> = memory::zeroed(spots.colours.len())?;
        // A trail stays where it is while the camera moves.
        let [dx, dy] = [0, 1].map(|axis| (&spots.first[axis] - &self.first[axis]).to_isize().unwrap_or(isize::MAX));
        let before = |x: usize, y: usize| {
            let x = x.checked_add_signed(dx).filter(|&x| x < self.columns)?;
            self.frames_left.get(y.checked_add_signed(dy)?.checked_mul(self.columns)?.checked_add(x)?).copied()
        };
        let rows = spots.colours.chunks_mut(spots.columns).zip(frames_left.chunks_mut(spots.columns));
        for (y, (colours, frames_left)) in rows.enumerate() {
            for (x, (colour, left)) in colours.iter_mut().zip(frames_left).enumerate() {
                if *colour >= FAINTEST {
                    *left = Self::FRAMES;
                } else if let (DEAD, Some(was @ 1..)) = (*colour, before(x, y)) {
                    *left = was - 1;
                    *colour = OLDEST_TRAIL + *left / FRAMES_PER_SHADE;
                }
            }
        }
        *self = Self { frames_left, columns: spots.columns, first: spots.first.clone() };
        Ok(())
    }
}
