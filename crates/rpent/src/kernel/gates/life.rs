//! B3/S23. These gates came from a random search, and have no meaning one by one.
//!
//! `a` and `b` are the sums of the two middle rows, and `u` that of the row above or below them.

use super::{Gates, Row, Scratch, summed};
use crate::kernel::vector::{Vector, gate, ternary};

/// Seventeen gates of two inputs for each row: five for its sum, half of the pair's four, and ten.
///
/// Half a gate can be saved by keeping `u0 ^ u1` from the adder, in place of `mix`. That carries a fourth vector
/// from row to row, and is no faster.
#[derive(Clone)]
pub struct Life;

impl Gates for Life {
    #[inline(always)]
    fn row<V: Vector>(&self, west: V, centre: V, east: V) -> Row<V> {
        summed(west, centre, east)
    }

    #[inline(always)]
    fn next<V: Vector>(&self, [above, upper, lower, below]: [Row<V>; 4], _: &mut Scratch<V>) -> [V; 2] {
        #[inline(always)]
        fn finish<V: Vector>([u0, u1, _]: Row<V>, alive: V, [a0, both, odd, low, mix]: [V; 5]) -> V {
            let some = (u0 ^ a0) | low;
            (alive | (u0 ^ low)) & !(some ^ u1 ^ odd) & ((some | mix) ^ both)
        }
        let [a0, a1, upper_cells] = upper;
        let [b0, b1, lower_cells] = lower;
        let odd = a1 ^ b1;
        let shared = [a0, a1 & b1, odd, a0 ^ b0, a0 ^ odd];
        [finish(above, upper_cells, shared), finish(below, lower_cells, shared)]
    }
}

/// Seven and a half gates of three inputs for each row: two for its sum, half of the pair's three, and four.
#[derive(Clone)]
pub struct TernaryLife;

impl Gates for TernaryLife {
    #[inline(always)]
    fn row<V: Vector>(&self, west: V, centre: V, east: V) -> Row<V> {
        // A ternary instruction overwrites an input. Taking the carry from the sum saves a copy.
        let sum = gate!(|west, centre, east| west ^ centre ^ east);
        [sum, gate!(|east, centre, sum| (east & centre) | ((east ^ centre) & !sum)), centre]
    }

    #[inline(always)]
    fn next<V: Vector>(&self, [above, upper, lower, below]: [Row<V>; 4], _: &mut Scratch<V>) -> [V; 2] {
        #[inline(always)]
        fn finish<V: Vector>([u0, u1, _]: Row<V>, alive: V, [a0, b0, p, q, r]: [V; 5]) -> V {
            let one = ternary::<V, 0x96>(u0, a0, b0);
            let s = ternary::<V, 0x3a>(r, one, q);
            let t = ternary::<V, 0x79>(u1, s, p);
            ternary::<V, 0x0e>(t, one, alive)
        }
        let [a0, a1, upper_cells] = upper;
        let [b0, b1, lower_cells] = lower;
        let p = ternary::<V, 0x17>(b0, a1, b1);
        let q = ternary::<V, 0x97>(b1, p, a1);
        let r = ternary::<V, 0x81>(b0, q, a0);
        let shared = [a0, b0, p, q, r];
        [finish(above, upper_cells, shared), finish(below, lower_cells, shared)]
    }
}
