//! Rules that are nearly Life: its gates, and then the rule's [`Corrections`].

use super::{Gates, Row, Scratch, minterms};
use crate::circuit::Corrections;
use crate::kernel::vector::Vector;

#[derive(Clone)]
pub struct Corrected<L> {
    pub life: L,
    pub corrections: Corrections,
}

impl<L: Gates> Corrected<L> {
    #[inline(always)]
    fn row_of_life<V: Vector>(&self, [west, centre, east]: Row<V>) -> Row<V> {
        self.life.row(west, centre, east)
    }
}

impl<L: Gates> Gates for Corrected<L> {
    const NEEDS_ADJACENT_BITS: bool = L::NEEDS_ADJACENT_BITS;
    const SPARSE_PAIRS: usize = 8;

    #[inline(always)]
    fn row<V: Vector>(&self, west: V, centre: V, east: V) -> Row<V> {
        [west, centre, east]
    }

    #[inline(always)]
    fn next<V: Vector>(&self, [a, b, c, d]: [Row<V>; 4], scratch: &mut Scratch<V>) -> [V; 2] {
        let sums = [self.row_of_life(a), self.row_of_life(b), self.row_of_life(c), self.row_of_life(d)];
        let mut next = self.life.next(sums, scratch);
        let rows = [minterms(a), minterms(b), minterms(c), minterms(d)];
        for &[top, middle, bottom] in self.corrections.squares() {
            for y in 0..next.len() {
                let upright = rows[y][top as usize] & rows[y + 2][bottom as usize];
                let upside_down = rows[y][bottom as usize] & rows[y + 2][top as usize];
                next[y] = next[y] ^ (rows[y + 1][middle as usize] & (upright | upside_down));
            }
        }
        next
    }
}
