//! Any rule at all, by looking each cell up in the rule's [`Table`].
//!
//! A byte shuffle makes one lookup for each byte of a vector. A byte of two rows holds four 2×2
//! blocks, so sixteen rounds of lookups step them.

use super::{Gates, Row, Scratch};
use crate::circuit::{Side, Table};
use crate::kernel::vector::Vector;

/// For the four cells of an outer row, the bit that the first three pick, and the bit that the last three do.
const BIT_OF_FIRST_THREE: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];
const BIT_OF_LAST_THREE: [u8; 16] = [1, 1, 2, 2, 4, 4, 8, 8, 16, 16, 32, 32, 64, 64, 128, 128];

const LOW_NIBBLES: u32 = 0x0f0f_0f0f;
/// The first and the third block of each byte.
const EVEN_BLOCKS: u32 = 0x3333_3333;

/// A rule's table, read 64 bytes at a time if the processor has a shuffle that is so `WIDE`, and otherwise 16.
#[derive(Clone)]
pub struct Lookup<const WIDE: bool>(Table);

impl<const WIDE: bool> Lookup<WIDE> {
    pub fn new(table: &Table) -> Self {
        Self(table.clone())
    }
}

impl<const WIDE: bool> Gates for Lookup<WIDE> {
    const NEEDS_ADJACENT_BITS: bool = true;
    const SPARSE_PAIRS: usize = 11;

    #[inline(always)]
    fn row<V: Vector>(&self, west: V, centre: V, east: V) -> Row<V> {
        [west, centre, east]
    }

    #[inline(always)]
    fn next<V: Vector>(&self, rows: [Row<V>; 4], _: &mut Scratch<V>) -> [V; 2] {
        let [_, [_, upper, _], [_, lower, _], _] = rows;
        // A nibble for each block.
        let even = (upper & EVEN_BLOCKS) | (lower & EVEN_BLOCKS) << 2;
        let odd = (upper & !EVEN_BLOCKS) >> 2 | (lower & !EVEN_BLOCKS);
        let mut next = [V::zero(upper.simd()); 2];
        step_block::<V, WIDE, 0>(self, &rows, even, &mut next);
        step_block::<V, WIDE, 2>(self, &rows, odd, &mut next);
        step_block::<V, WIDE, 4>(self, &rows, even >> 4, &mut next);
        step_block::<V, WIDE, 6>(self, &rows, odd >> 4, &mut next);
        next
    }
}

/// Steps the block that starts at bit `X` of each byte, and whose cells are the low nibble of `block`.
/// They enter `next` from the top, so after four blocks each is at its place.
#[inline(always)]
fn step_block<V: Vector, const WIDE: bool, const X: u32>(
    table: &Lookup<WIDE>,
    rows: &[Row<V>; 4],
    block: V,
    next: &mut [V; 2],
) {
    let [above, [upper_west, _, upper_east], [lower_west, _, lower_east], below] = *rows;
    let index = block & LOW_NIBBLES;
    let outer = [outer_cells::<V, X>(above), outer_cells::<V, X>(below)];
    let first = (Side::First, BIT_OF_FIRST_THREE, [upper_west << (7 - X), lower_west << (7 - X)]);
    let second = (Side::Second, BIT_OF_LAST_THREE, [upper_east << (6 - X), lower_east << (6 - X)]);
    step_column(table, index, outer, first, next);
    step_column(table, index, outer, second, next);
}

/// The four cells of a row that are above or below a block, or at its corners.
#[inline(always)]
fn outer_cells<V: Vector, const X: u32>([west, _, east]: Row<V>) -> V {
    // The last block's corner is in the next byte, from which `east` has brought it.
    let cells = if X < 6 { west >> X } else { east >> 4 };
    cells & LOW_NIBBLES
}

/// Steps one column of a block. The two cells `beside` it are in the top bit of each byte.
#[inline(always)]
fn step_column<V: Vector, const WIDE: bool>(
    Lookup(table): &Lookup<WIDE>,
    index: V,
    outer: [V; 2],
    (column, bits, beside): (Side, [u8; 16], [V; 2]),
    next: &mut [V; 2],
) {
    let upper = look_up_byte::<V, WIDE>(table.of(Side::First, column), index, beside);
    let lower = look_up_byte::<V, WIDE>(table.of(Side::Second, column), index, beside);
    let upper_bit = outer[0].look_up(&bits);
    let lower_bit = outer[1].look_up(&bits);
    next[0] = next[0].push_equality(upper & upper_bit, upper_bit);
    next[1] = next[1].push_equality(lower & lower_bit, lower_bit);
}

#[inline(always)]
fn look_up_byte<V: Vector, const WIDE: bool>(tables: &[[u8; 16]; 4], index: V, beside: [V; 2]) -> V {
    if WIDE { index.look_up_in_four_at_once(tables, beside) } else { index.look_up_in_four(tables, beside) }
}
