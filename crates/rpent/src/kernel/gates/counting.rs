//! Rules that count their neighbours: an adder for each neighbourhood, and then the rule's polynomial.

use std::sync::Arc;

use super::{Gates, Row, Scratch, add, summed};
use crate::circuit::{Polynomial, TERMS};
use crate::kernel::vector::{Vector, gate};

/// The 32-cell rows in the widest vector.
const MOST_ROWS: usize = 16;

/// A polynomial's coefficients for one vector of cells.
trait Coefficients<V: Vector> {
    fn coefficient(&self, term: usize) -> V;

    /// The sum of two terms from the `first`, given the count's lowest bit. The next two follow Horner's rule.
    #[inline(always)]
    fn two(&self, first: usize, ones: V) -> V {
        plus_product(self.coefficient(first), ones, self.coefficient(first + 1))
    }

    #[inline(always)]
    fn four(&self, first: usize, ones: V, twos: V) -> V {
        plus_product(self.two(first, ones), twos, self.two(first + 2, ones))
    }

    #[inline(always)]
    fn eight(&self, ones: V, twos: V, fours: V) -> V {
        plus_product(self.four(0, ones, twos), fours, self.four(4, ones, twos))
    }
}

/// Those of one rule. There are only four functions of the centre. All are kept in memory, and a coefficient is the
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
}

impl<V: Vector> Coefficients<V> for Terms<'_, V> {
    #[inline(always)]
    fn coefficient(&self, term: usize) -> V {
        self.functions[usize::from(self.polynomial.coefficients[term] & 3)]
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

/// The four bits of the sum of an outer row's three cells and the six in the middle rows.
#[inline(always)]
fn count_nine<V: Vector>(outer: Row<V>, middle: [V; 3]) -> [V; 4] {
    let (twos, carry) = add(outer[1], middle[1], outer[0] & middle[0]);
    [outer[0] ^ middle[0], twos, middle[2] ^ carry, middle[2] & carry]
}

/// Counts all nine cells.
#[derive(Clone)]
pub struct Moore(pub Polynomial);

impl Moore {
    #[inline(always)]
    fn finish<V: Vector>(&self, scratch: &mut Scratch<V>, outer: Row<V>, middle: [V; 3], alive: V) -> V {
        let [ones, twos, fours, eights] = count_nine(outer, middle);
        let terms = Terms::new(&self.0, alive, scratch);
        let below_eight = terms.eight(ones, twos, fours);
        // Most rules treat eight neighbours as they do none.
        if self.0.coefficients[8] == 0 {
            return below_eight;
        }
        plus_product(below_eight, eights, terms.coefficient(8))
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

/// For each term, two vectors: its coefficient for a dead centre, and where that for a live one differs.
type LaneCoefficients = [[[u32; MOST_ROWS]; 2]; TERMS];

/// Counts all nine cells, under another rule in each 64-bit lane.
#[derive(Clone)]
pub struct MooreByLane(Arc<LaneCoefficients>);

impl MooreByLane {
    /// The polynomials go round until every lane has one, since a single board is spread over all of them.
    pub fn new(polynomials: &[Polynomial]) -> Self {
        let mut vectors = [[[0; MOST_ROWS]; 2]; TERMS];
        for (row, polynomial) in (0..MOST_ROWS).step_by(2).zip(polynomials.iter().cycle()) {
            for ([dead, differs], coefficient) in vectors.iter_mut().zip(polynomial.coefficients.map(u32::from)) {
                dead[row..row + 2].fill((coefficient & 1).wrapping_neg());
                differs[row..row + 2].fill(((coefficient ^ coefficient >> 1) & 1).wrapping_neg());
            }
        }
        Self(Arc::new(vectors))
    }

    #[inline(always)]
    fn finish<V: Vector>(&self, outer: Row<V>, middle: [V; 3], alive: V) -> V {
        let [ones, twos, fours, eights] = count_nine(outer, middle);
        let terms = LaneTerms { vectors: &self.0, alive };
        plus_product(terms.eight(ones, twos, fours), eights, terms.coefficient(8))
    }
}

struct LaneTerms<'a, V> {
    vectors: &'a LaneCoefficients,
    alive: V,
}

impl<V: Vector> Coefficients<V> for LaneTerms<'_, V> {
    #[inline(always)]
    fn coefficient(&self, term: usize) -> V {
        let [dead, differs] = &self.vectors[term];
        let simd = self.alive.simd();
        plus_product(V::load(simd, &dead[..V::LANES]), self.alive, V::load(simd, &differs[..V::LANES]))
    }
}

impl Gates for MooreByLane {
    const STEPS_WINDOWS: bool = false;

    #[inline(always)]
    fn row<V: Vector>(&self, west: V, centre: V, east: V) -> Row<V> {
        summed(west, centre, east)
    }

    #[inline(always)]
    fn next<V: Vector>(&self, [above, upper, lower, below]: [Row<V>; 4], _: &mut Scratch<V>) -> [V; 2] {
        let middle = add_pairs((upper[0], upper[1]), (lower[0], lower[1]));
        [self.finish(above, middle, upper[2]), self.finish(below, middle, lower[2])]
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
