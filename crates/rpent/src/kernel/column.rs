//! Steps a column of vectors, for the dense engine.

use super::gates::{Gates, Row, Scratch};
use super::vector::Vector;

/// Writes the next generation of the middle of three columns, but for its first and last rows.
/// There must be an even number of rows.
#[inline(always)]
pub fn step<V: Vector>(simd: V::Simd, gates: &impl Gates, [west, middle, east]: [&[u32]; 3], output: &mut [u32]) {
    #[inline(always)]
    fn row<V: Vector>(simd: V::Simd, gates: &impl Gates, [west, middle, east]: [&[u32]; 3], y: usize) -> Row<V> {
        let row = y * V::LANES..(y + 1) * V::LANES;
        let west = V::load(simd, &west[row.clone()]);
        let middle = V::load(simd, &middle[row.clone()]);
        gates.row(west, middle, V::load(simd, &east[row]))
    }
    // The compiler knows that no store changes a copy.
    let gates = &gates.clone();
    let scratch = &mut Scratch::new(simd);
    let pair = 2 * V::LANES;
    debug_assert!(middle.len().is_multiple_of(pair));
    let mut above: Row<V> = row(simd, gates, [west, middle, east], 0);
    let mut upper = row(simd, gates, [west, middle, east], 1);
    let pairs = |column| <[u32]>::chunks_exact(column, pair);
    let inputs = pairs(&west[pair..]).zip(pairs(&middle[pair..])).zip(pairs(&east[pair..]));
    for (((west, middle), east), output) in inputs.zip(output[V::LANES..].chunks_exact_mut(pair)) {
        let lower = row(simd, gates, [west, middle, east], 0);
        let below = row(simd, gates, [west, middle, east], 1);
        let [first, second] = gates.next([above, upper, lower, below], scratch);
        output[..V::LANES].copy_from_slice(first.rows());
        output[V::LANES..].copy_from_slice(second.rows());
        above = lower;
        upper = below;
    }
}
