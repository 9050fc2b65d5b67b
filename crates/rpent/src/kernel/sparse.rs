//! Steps only those rows of windows that are near a live cell, for rules whose gates are dear.
//!
//! Rows are kept in *pairs*. Two neighbouring pairs are all that the gates need to step the two rows in their middle:
//!
//! ```text
//!     pair k       row 0
//!                  row 1  \
//!     pair k + 1   row 2  /  become pair k of the next generation
//!                  row 3
//! ```
//!
//! So each generation moves a window's rows up by one and leaves it a pair shorter, as its edges are spoilt. Where
//! both pairs are empty, pair k is already right. The others are listed, from all the windows together, and each
//! gets a lane of a vector.

use super::blocks::{load_bands, store_bands};
use super::gates::{Gates, Scratch};
use super::vector::Vector;
use super::window::{Run, SIDE, Window};

/// The pairs in a window.
const PAIRS: usize = SIDE / 2;
/// The windows that are stepped together. Their pairs can be numbered in a byte.
pub const GROUP: usize = (1 << u8::BITS) / PAIRS;
/// Lanes that have nothing to do get this pair. No window's last pair is stepped, or read after the first generation.
const SPARE: u8 = u8::MAX;
const MOST_LANES: usize = 16;
const MOST_GENERATIONS: usize = 8;

const IN_EACH_BYTE: u64 = 0x0101_0101_0101_0101;
/// For each byte, the places of its ones, a byte each from the lowest.
const PLACES_OF_ONES: [u64; 256] = {
    let mut table = [0; 256];
    let mut byte = 1;
    while byte < table.len() {
        table[byte] = table[byte & (byte - 1)] << u8::BITS | byte.trailing_zeros() as u64;
        byte += 1;
    }
    table
};

/// The pairs that one generation must step, in order.
struct List {
    pairs: [u8; GROUP * PAIRS + MOST_LANES],
    len: usize,
}

impl List {
    /// Lists them in these windows, for a generation that leaves so many pairs in each.
    #[inline(always)]
    fn fill<V: Vector>(&mut self, simd: V::Simd, windows: &[Window], pairs_left: usize) {
        let mut len = 0u8;
        for (first, window) in (0..).step_by(PAIRS).zip(windows) {
            let mut occupied = 0;
            for (i, rows) in window.0.chunks_exact(V::LANES).enumerate() {
                occupied |= V::load(simd, rows).occupied_pairs() << (i * V::LANES / 2);
            }
            let wanted = ((occupied | occupied >> 1) & ((1 << pairs_left) - 1)) as u16;
            // How many there are is too random to branch on, so eight are written, and the rest written over.
            for (first, byte) in [first, first + PAIRS as u64 / 2].into_iter().zip(wanted.to_le_bytes()) {
                let pairs = PLACES_OF_ONES[usize::from(byte)] + first * IN_EACH_BYTE;
                self.pairs[len.into()..][..size_of::<u64>()].copy_from_slice(&pairs.to_le_bytes());
                len += byte.count_ones() as u8;
            }
        }
        self.len = len.into();
        self.pairs[self.len..][..MOST_LANES].fill(SPARE);
    }
}

/// Advances up to a [`GROUP`] of windows and counts the pairs that it stepped, or leaves them if they are too full.
#[inline(always)]
pub fn advance<V: Vector, G: Gates>(simd: V::Simd, gates: &[G; 2], windows: &mut [Window], run: Run) -> Option<usize> {
    debug_assert!(run.generations <= run.margin.min(MOST_GENERATIONS));
    let mut list = List { pairs: [0; _], len: 0 };
    list.fill::<V>(simd, windows, PAIRS - 1);
    if list.len > windows.len() * G::SPARSE_PAIRS {
        return None;
    }
    // The spare pair reads one past the last window.
    let mut copies = [Window::EMPTY; GROUP + 1];
    copies[..windows.len()].copy_from_slice(windows);
    let scratch = &mut Scratch::new(simd);
    let mut stepped = 0;
    for generation in 0..run.generations {
        if generation > 0 {
            list.fill::<V>(simd, &copies[..windows.len()], PAIRS - 1 - generation);
        }
        stepped += list.len;
        let gates = &gates[usize::from(run.odd) ^ (generation % 2)].clone();
        let rows: &mut [u32] = bytemuck::cast_slice_mut(&mut copies);
        // The list is in order, so no pair is written before all that read it have been stepped.
        for pairs in list.pairs[..list.len.next_multiple_of(V::LANES)].chunks_exact(V::LANES) {
            let top = |lane: usize| 2 * usize::from(pairs[lane]);
            let [a, b, c, d]: [V; 4] = load_bands(simd, |lane| rows[top(lane)..].first_chunk().expect("there is room"));
            let four = [gates.row_of(a), gates.row_of(b), gates.row_of(c), gates.row_of(d)];
            let [upper, lower] = gates.next(four, scratch);
            store_bands([upper, lower, upper, lower], |lane, band| rows[top(lane)..][..2].copy_from_slice(&band[..2]));
        }
    }
    for (window, copy) in windows.iter_mut().zip(&copies) {
        move_down(copy, run.generations, window);
    }
    Some(stepped)
}

/// Puts back the rows that some generations have moved up. Copies of fixed lengths make no call to `memcpy`.
#[inline(always)]
fn move_down(from: &Window, generations: usize, to: &mut Window) {
    const UPPER: usize = SIDE - MOST_GENERATIONS;
    to.0[generations..][..UPPER].copy_from_slice(&from.0[..UPPER]);
    to.0[UPPER..].copy_from_slice(&from.0[UPPER - generations..][..MOST_GENERATIONS]);
}
