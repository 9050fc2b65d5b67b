//! Any rule at all, where byte shuffles cannot serve: the processor has none, or neighbours are not adjacent bits.

use super::{Gates, Row, Scratch, TRIPLES, minterms};
use crate::circuit::Table;
use crate::kernel::vector::Vector;

/// Goes through the 64 ways that a cell's upper and middle rows can be. For each, the rule is a function
/// of the three cells below.
#[derive(Clone)]
pub struct Minterms([[u8; TRIPLES]; TRIPLES]);

impl Minterms {
    pub fn new(table: &Table) -> Self {
        Self(table.by_rows())
    }

    #[inline(always)]
    fn finish<V: Vector>(&self, above: &[V; TRIPLES], middle: &[V; TRIPLES], below: &[V; TRIPLES]) -> V {
        let zero = V::zero(above[0].simd());
        // A function of three cells is a union of minterms. These are all the unions of four, and of the other four.
        let mut low = [zero; 16];
        let mut high = [zero; 16];
        for set in 1..16usize {
            let first = set.trailing_zeros() as usize;
            low[set] = low[set & (set - 1)] | below[first];
            high[set] = high[set & (set - 1)] | below[first + 4];
        }
        let mut next = zero;
        for (functions, &above) in self.0.iter().zip(above) {
            let mut given_above = zero;
            for (&function, &middle) in functions.iter().zip(middle) {
                given_above =
                    given_above | (middle & (low[usize::from(function % 16)] | high[usize::from(function / 16)]));
            }
            next = next | (above & given_above);
        }
        next
    }
}

impl Gates for Minterms {
    const SPARSE_PAIRS: usize = 11;
    const SLOWDOWN: u64 = 16;

    #[inline(always)]
    fn row<V: Vector>(&self, west: V, centre: V, east: V) -> Row<V> {
        [west, centre, east]
    }

    // It is so long that it can be a call, and be compiled once.
    #[inline(never)]
    fn next<V: Vector>(&self, [a, b, c, d]: [Row<V>; 4], _: &mut Scratch<V>) -> [V; 2] {
        V::vectorize(
            a[0].simd(),
            #[inline(always)]
            || {
                let [a, b, c, d] = [minterms(a), minterms(b), minterms(c), minterms(d)];
                [self.finish(&a, &b, &c), self.finish(&b, &c, &d)]
            },
        )
    }
}
