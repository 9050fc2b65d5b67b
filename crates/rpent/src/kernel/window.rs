//! Steps a 64×64 square of cells in registers, for the tiles and HashLife's leaves.

use fearless_simd::prelude::*;

use super::gates::{Gates, Row};
use super::vector::Words;

pub const SIDE: usize = 64;

/// The rows of a square, from the top. The narrowest vectors fill the array; wider ones use its start.
pub type Window<S> = [Words<S>; SIDE / 2];

/// Sees a window at each generation. `()` looks at nothing.
pub trait Watch<S: Simd> {
    #[inline(always)]
    fn see(&mut self, _bands: &Window<S>) {}
}

impl<S: Simd> Watch<S> for () {}

/// Advances `window`. Nothing is known of what lies outside, so each generation spoils one more
/// cell on every side.
///
/// `watch` sees each generation but the last, with row y in lane y / n of vector y % n, where n is
/// the number of vectors.
#[inline(always)]
pub fn advance<S: Simd>(
    gates: &mut impl Gates<S>,
    window: &mut Window<S>,
    generations: u32,
    odd: bool,
    watch: &mut impl Watch<S>,
) {
    let lanes = Words::<S>::LEN;
    let count = SIDE / lanes;
    // Give each lane a band of consecutive rows. The row above is then a whole other vector, and
    // only the first and last need their lanes moved.
    for _ in 0..lanes.ilog2() {
        let rows = *window;
        for i in 0..count / 2 {
            let (low, high) = rows[i].interleave(rows[i + count / 2]);
            window[2 * i] = low;
            window[2 * i + 1] = high;
        }
    }
    for generation in 0..generations {
        watch.see(window);
        gates.set_parity(odd ^ (generation % 2 == 1));
        let mut above = row(gates, window[count - 1].rotate_elements_right::<1>());
        let last = row(gates, window[0].rotate_elements_left::<1>());
        let mut middle = row(gates, window[0]);
        for i in 0..count {
            let below = if i + 1 < count { row(gates, window[i + 1]) } else { last };
            window[i] = gates.next(above, middle, below);
            above = middle;
            middle = below;
        }
    }
    for _ in 0..lanes.ilog2() {
        let bands = *window;
        for i in 0..count / 2 {
            let (even, odd) = bands[2 * i].deinterleave(bands[2 * i + 1]);
            window[i] = even;
            window[i + count / 2] = odd;
        }
    }
}

#[inline(always)]
fn row<S: Simd>(gates: &impl Gates<S>, cells: Words<S>) -> Row<S> {
    gates.row(cells << 1, cells, cells >> 1)
}
