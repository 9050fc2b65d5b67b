//! The generation, written in a strip below a picture.

use num_bigint::BigUint;

use super::palette::{DEAD, LIVE};

/// Each digit's rows, with the leftmost dot as the highest of five bits.
const DIGITS: [[u8; DIGIT_ROWS]; 10] = [
    [0x0e, 0x11, 0x11, 0x11, 0x11, 0x11, 0x0e],
    [0x04, 0x0c, 0x04, 0x04, 0x04, 0x04, 0x0e],
    [0x0e, 0x11, 0x01, 0x02, 0x04, 0x08, 0x1f],
    [0x1e, 0x01, 0x01, 0x0e, 0x01, 0x01, 0x1e],
    [0x02, 0x06, 0x0a, 0x12, 0x1f, 0x02, 0x02],
    [0x1f, 0x10, 0x1e, 0x01, 0x01, 0x11, 0x0e],
    [0x06, 0x08, 0x10, 0x1e, 0x11, 0x11, 0x0e],
    [0x1f, 0x01, 0x02, 0x04, 0x08, 0x08, 0x08],
    [0x0e, 0x11, 0x11, 0x0e, 0x11, 0x11, 0x0e],
    [0x0e, 0x11, 0x11, 0x0f, 0x01, 0x02, 0x0c],
];
const DIGIT_ROWS: usize = 7;
const DIGIT_COLUMNS: usize = 5;
/// With the gap between two.
const PITCH: usize = DIGIT_COLUMNS + 1;
/// The pixels in a dot's side, where there is room.
const LARGE_DOT: usize = 2;
pub const PADDING: usize = 4;
pub const STRIP_HEIGHT: usize = DIGIT_ROWS * LARGE_DOT + 2 * PADDING;

/// A counter with room for some number of digits.
#[derive(Clone, Copy, Debug)]
pub struct Counter {
    digits: usize,
}

impl Counter {
    pub fn up_to(generation: &BigUint) -> Self {
        Self { digits: generation.to_string().len() }
    }

    pub fn least_width(self) -> usize {
        self.width_at(1)
    }

    fn width_at(self, dot: usize) -> usize {
        self.digits * PITCH * dot + 2 * PADDING
    }

    /// The colour numbers of a strip that is at least the least width.
    pub fn strip(self, generation: &BigUint, width: usize) -> Vec<u8> {
        let dot = if self.width_at(LARGE_DOT) <= width { LARGE_DOT } else { 1 };
        let mut pixels = vec![DEAD; width * STRIP_HEIGHT];
        for (place, digit) in generation.to_radix_be(10).into_iter().enumerate() {
            for y in 0..DIGIT_ROWS * dot {
                let dots = DIGITS[usize::from(digit)][y / dot];
                let row = &mut pixels[(PADDING + y) * width + PADDING + place * PITCH * dot..][..DIGIT_COLUMNS * dot];
                for (x, pixel) in row.iter_mut().rev().enumerate() {
                    *pixel = if dots >> (x / dot) & 1 == 1 { LIVE } else { DEAD };
                }
            }
        }
        pixels
    }
}
