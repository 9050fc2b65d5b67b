//! Rules that count their neighbours: an adder for each neighbourhood, and then the rule's polynomial.

use super::{Gates, Row, Scratch, add, summed};
use crate::circuit::Polynomial;
use crate::kernel::vector::{Vector, gate};

/// A polynomial's coefficients for one vector of cells.
///
/// There are only four functions of the centre. All are kept in memory, and a coefficient is the
/// address of one, so it costs a load and no gate.
struct Terms<'a, V> {
    polynomial: &'a Polynomial,
    functions: &'a [V; 4],
}

impl<'a, V: Vector> Terms<'a, V> {
    #[inline(always)]
    fn new(polynomial: &'a Polynomial, alive: V, Scratch(functions): &'a mut Scratch<V>) -> Self {
        functions[1] = !alive;
        functions[2] = alive;
        Self { polynomial, functions }
    }

    #[inline(always)]
    fn coefficient(&self, term: usize) -> V {
        self.functions[usize::from(self.polynomial.coefficients[term] & 3)]
    }

    /// The sum of two terms from the `first`, given the count's lowest bit. The next two follow Horner's rule.
    #[inline(always)]
    fn two(&self, first: usize, ones: V) -> V {
        plus_product(self.coefficient(first), ones, self.coefficient(first + 1))
    }

    #[inline(always)]
    fn four(&self, first: usize, ones: V, twos: V) -> V {
        plus_product(self.two(first, ones), twos, self.two(first + 2, ones))
    }
}

#[inline(always)]
fn plus_product<V: Vector>(sum: V, a: V, b: V) -> V {
    gate!(|sum, a, b| sum ^ (a & b))
}

/// The three bits of the sum of two numbers of two bits.
#[inline(always)]
fn add_pairs<V: Vector>(a: (V, V), b: (V, V)) -> [V; 3] {
    let (twos, fours) = add(a.1, b.1, a.0 & b.0);
    [a.0 ^ b.0, twos, fours]
}

/// Counts all nine cells.
#[derive(Clone)]
pub struct Moore(pub Polynomial);

impl Moore {
    #[inline(always)]
    fn finish<V: Vector>(&self, scratch: &mut Scratch<V>, outer: Row<V>, middle: [V; 3], alive: V) -> V {
        let ones = outer[0] ^ middle[0];
        let (twos, carry) = add(outer[1], middle[1], outer[0] & middle[0]);
        let fours = middle[2] ^ carry;
        let terms = Terms::new(&self.0, alive, scratch);
        let below_eight = plus_product(terms.four(0, ones, twos), fours, terms.four(4, ones, twos));
        // Most rules treat eight neighbours as they do none.
        if self.0.coefficients[8] == 0 {
            return below_eight;
        }
        plus_product(below_eight, middle[2] & carry, terms.coefficient(8))
    }
}

impl Gates for Moore {
    #[inline(always)]
    fn row<V: Vector>(&self, west: V, centre: V, east: V) -> Row<V> {
        summed(west, centre, east)
    }

    #[inline(always)]
    fn next<V: Vector>(&self, [above, upper, lower, below]: [Row<V>; 4], scratch: &mut Scratch<V>) -> [V; 2] {
        let middle = add_pairs((upper[0], upper[1]), (lower[0], lower[1]));
        [self.finish(scratch, above, middle, upper[2]), self.finish(scratch, below, middle, lower[2])]
    }
}

/// Counts all neighbours but the north-east and the south-west.
#[derive(Clone)]
pub struct Hexagonal(pub Polynomial);

impl Hexagonal {
    #[inline(always)]
    fn finish<V: Vector>(
        &self,
        scratch: &mut Scratch<V>,
        above: Row<V>,
        [west, alive, east]: Row<V>,
        below: Row<V>,
    ) -> V {
        let [ones, twos, fours] = add_pairs(add(above[0], above[1], west), add(below[2], below[1], east));
        let terms = Terms::new(&self.0, alive, scratch);
        let from_four = plus_product(terms.two(4, ones), twos, terms.coefficient(6));
        plus_product(terms.four(0, ones, twos), fours, from_four)
    }
}

impl Gates for Hexagonal {
    #[inline(always)]
    fn row<V: Vector>(&self, west: V, centre: V, east: V) -> Row<V> {
        [west, centre, east]
    }

    #[inline(always)]
    fn next<V: Vector>(&self, [above, upper, lower, below]: [Row<V>; 4], scratch: &mut Scratch<V>) -> [V; 2] {
        [self.finish(scratch, above, upper, lower), self.finish(scratch, upper, lower, below)]
    }
}

/// Counts the four neighbours that share a side.
#[derive(Clone)]
pub struct VonNeumann(pub Polynomial);

impl VonNeumann {
    #[inline(always)]
    fn finish<V: Vector>(&self, scratch: &mut Scratch<V>, north: V, [west, alive, east]: Row<V>, south: V) -> V {
        let (sum, carry) = add(west, east, north);
        let second_carry = sum & south;
        let terms = Terms::new(&self.0, alive, scratch);
        plus_product(terms.four(0, sum ^ south, carry ^ second_carry), carry & second_carry, terms.coefficient(4))
    }
}

impl Gates for VonNeumann {
    #[inline(always)]
    fn row<V: Vector>(&self, west: V, centre: V, east: V) -> Row<V> {
        [west, centre, east]
    }

    #[inline(always)]
    fn next<V: Vector>(&self, [above, upper, lower, below]: [Row<V>; 4], scratch: &mut Scratch<V>) -> [V; 2] {
        [self.finish(scratch, above[1], upper, lower[1]), self.finish(scratch, upper[1], lower, below[1])]
    }
}
