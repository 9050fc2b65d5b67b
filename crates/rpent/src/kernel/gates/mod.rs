//! Each kind of circuit, run on a whole vector of cells at once.
//!
//! Rows are stepped in pairs, which share the work on their two middle rows.

mod corrected;
mod counting;
mod life;
mod lookup;
mod minterms;

pub use corrected::Corrected;
pub use counting::{Hexagonal, Moore, MooreByLane, VonNeumann};
pub use life::{Life, TernaryLife};
pub use lookup::Lookup;
pub use minterms::Minterms;

use super::vector::{Vector, gate};

/// What a circuit keeps about one row of cells. It serves three rows of output.
pub type Row<V> = [V; 3];

/// The ways that three cells can be.
const TRIPLES: usize = 8;

/// Memory that gates keep from row to row. The first vector is all zeros and the last all ones, and
/// the two between are free.
pub struct Scratch<V>([V; 4]);

impl<V: Vector> Scratch<V> {
    #[inline(always)]
    pub fn new(simd: V::Simd) -> Self {
        let zero = V::zero(simd);
        Self([zero, zero, zero, !zero])
    }
}

/// One rule's gates. Implementations must be `#[inline(always)]`.
pub trait Gates: Clone + Send + Sync + 'static {
    /// Whether neighbouring cells must be neighbouring bits, so that `west` and `east` are `centre`, shifted.
    const NEEDS_ADJACENT_BITS: bool = false;
    /// Whether tiles and HashLife can use them. If not, the code for windows is left out, which shortens the build.
    const STEPS_WINDOWS: bool = true;
    /// Picking out this many of a window's fifteen pairs of rows, and stepping them, takes as long as stepping all.
    /// Cheap gates never gain by it.
    const SPARSE_PAIRS: usize = 0;

    /// Roughly how many times slower these gates are than the circuit's cost says.
    const SLOWDOWN: u64 = 1;

    /// Takes a row's cells, each with its neighbour on either side.
    fn row<V: Vector>(&self, west: V, centre: V, east: V) -> Row<V>;

    /// The same for a row whose neighbouring cells are neighbouring bits.
    #[inline(always)]
    fn row_of<V: Vector>(&self, cells: V) -> Row<V> {
        self.row(cells << 1, cells, cells >> 1)
    }

    /// The next state of the middle two of four rows.
    fn next<V: Vector>(&self, rows: [Row<V>; 4], scratch: &mut Scratch<V>) -> [V; 2];
}

/// A full adder: the sum and the carry.
#[inline(always)]
fn add<V: Vector>(a: V, b: V, c: V) -> (V, V) {
    (gate!(|a, b, c| a ^ b ^ c), gate!(|a, b, c| (a & b) | ((a ^ b) & c)))
}

/// A row as the two bits of the sum of each three cells, and the cells themselves.
#[inline(always)]
fn summed<V: Vector>(west: V, centre: V, east: V) -> Row<V> {
    let (ones, twos) = add(west, centre, east);
    [ones, twos, centre]
}

/// For each way that three cells can be, where they are so. The west one counts 1, and the east one 4.
#[inline(always)]
fn minterms<V: Vector>([west, centre, east]: Row<V>) -> [V; TRIPLES] {
    let [a, b, c, d] = [!(west | centre), west & !centre, centre & !west, west & centre];
    [a & !east, b & !east, c & !east, d & !east, a & east, b & east, c & east, d & east]
}
