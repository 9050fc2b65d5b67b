//! A circuit compiled for an instruction set, behind calls that know of neither.

use std::sync::Arc;

use fearless_simd::u32x4;

use super::backend::Backend;
use super::gates::{Corrected, Gates, Hexagonal, Life, Lookup, Moore, MooreByLane, VonNeumann};
use super::vector::Vector;
use super::window::{self, Run, Window};
use super::{column, sparse};
use crate::circuit::{Circuit, Table};

/// All that an engine asks of a rule. Each call does hundreds of instructions' work, so none is inlined, and
/// an engine is compiled once whatever the rules are.
pub trait Stepper: Send + Sync {
    /// The 64-bit words in a vector.
    fn lanes(&self) -> usize;

    /// Whether a column's neighbours must be the column itself, shifted by a cell.
    fn needs_adjacent_bits(&self) -> bool;

    /// Roughly how many times longer it takes than its work says, which is the same on every processor.
    fn slowdown(&self) -> u64;

    /// Steps the middle of three columns of vectors from an even or an `odd` generation. A cell's
    /// neighbours are the same bit of the same lane in the eight vectors round it. There must be an even
    /// number of rows, and the first and last are not written.
    fn step_column(&self, columns: [&[u64]; 3], output: &mut [u64], odd: bool);

    /// Steps windows under a rule that leaves empty space empty. It gives its effort, in generations of a full window.
    fn advance_windows(&self, windows: &mut [Window], run: Run) -> usize;
}

pub fn new(circuit: Circuit, backend: Backend) -> Arc<dyn Stepper> {
    match backend {
        #[cfg(target_arch = "x86_64")]
        Backend::Avx512(simd) => match (circuit, fearless_simd::Level::new().as_avx512()) {
            // Skylake has no shuffle of 64 bytes.
            (Circuit::Table(tables), Some(later)) => {
                compile::<fearless_simd::u32x16<_>, _>(later, tables.each_ref().map(Lookup::<true>::new))
            }
            (circuit, _) => with_ternary_gates::<super::avx512::Whole>(simd, circuit),
        },
        #[cfg(target_arch = "x86_64")]
        Backend::Avx2(simd) => with_gates::<fearless_simd::u32x8<_>, _, _>(simd, circuit, Life, Lookup::<false>::new),
        #[cfg(target_arch = "x86_64")]
        Backend::Sse2(simd) => match (circuit, fearless_simd::Level::new().as_sse4_2()) {
            // SSE2 itself has no byte shuffle.
            (Circuit::Table(tables), Some(later)) => {
                compile::<u32x4<_>, _>(later, tables.each_ref().map(Lookup::<false>::new))
            }
            (circuit, _) => with_gates::<u32x4<_>, _, _>(simd, circuit, Life, super::gates::Minterms::new),
        },
        #[cfg(target_arch = "aarch64")]
        Backend::Neon(simd) => with_gates::<u32x4<_>, _, _>(simd, circuit, Life, Lookup::<true>::new),
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        Backend::Simd128(simd) => with_gates::<u32x4<_>, _, _>(simd, circuit, Life, Lookup::<false>::new),
        #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
        Backend::Portable(simd) => with_gates::<u32x4<_>, _, _>(simd, circuit, Life, super::gates::Minterms::new),
    }
}

#[cfg(target_arch = "x86_64")]
pub(super) fn with_ternary_gates<V: Vector>(simd: V::Simd, circuit: Circuit) -> Arc<dyn Stepper> {
    with_gates::<V, _, _>(simd, circuit, super::gates::TernaryLife, Lookup::<false>::new)
}

/// Instruction sets differ in their gates for `life`, and in those for `any_rule`.
fn with_gates<V: Vector, L: Gates, A: Gates>(
    simd: V::Simd,
    circuit: Circuit,
    life: L,
    any_rule: fn(&Table) -> A,
) -> Arc<dyn Stepper> {
    match circuit {
        Circuit::Life => compile::<V, _>(simd, [life.clone(), life]),
        Circuit::VonNeumann(polynomials) => compile::<V, _>(simd, polynomials.map(VonNeumann)),
        Circuit::Hexagonal(polynomials) => compile::<V, _>(simd, polynomials.map(Hexagonal)),
        Circuit::Moore(polynomials) => compile::<V, _>(simd, polynomials.map(Moore)),
        Circuit::MooreByLane(polynomials) => {
            let gates = MooreByLane::new(&polynomials);
            compile::<V, _>(simd, [gates.clone(), gates])
        }
        Circuit::NearlyLife(corrections) => {
            let gates = Corrected { life, corrections };
            compile::<V, _>(simd, [gates.clone(), gates])
        }
        Circuit::Table(tables) => compile::<V, _>(simd, tables.each_ref().map(any_rule)),
    }
}

pub(super) fn compile<V: Vector, G: Gates>(simd: V::Simd, gates: [G; 2]) -> Arc<dyn Stepper> {
    Arc::new(Compiled::<V, G> { simd, gates })
}

struct Compiled<V: Vector, G> {
    simd: V::Simd,
    /// For a step from an even and from an odd generation.
    gates: [G; 2],
}

impl<V: Vector, G: Gates> Stepper for Compiled<V, G> {
    fn lanes(&self) -> usize {
        V::LANES / 2
    }

    fn needs_adjacent_bits(&self) -> bool {
        G::NEEDS_ADJACENT_BITS
    }

    fn slowdown(&self) -> u64 {
        G::SLOWDOWN
    }

    fn step_column(&self, columns: [&[u64]; 3], output: &mut [u64], odd: bool) {
        let columns = columns.map(bytemuck::cast_slice);
        let output = bytemuck::cast_slice_mut(output);
        V::vectorize(
            self.simd,
            #[inline(always)]
            || column::step::<V>(self.simd, &self.gates[usize::from(odd)], columns, output),
        );
    }

    fn advance_windows(&self, windows: &mut [Window], run: Run) -> usize {
        if !G::STEPS_WINDOWS {
            unreachable!("only a batch has a rule in each lane");
        }
        let simd = self.simd;
        let gates = &self.gates;
        V::vectorize(
            simd,
            #[inline(always)]
            || {
                let mut effort = 0;
                for group in windows.chunks_mut(if G::SPARSE_PAIRS == 0 { usize::MAX } else { sparse::GROUP }) {
                    if G::SPARSE_PAIRS > 0
                        && let Some(pairs) = sparse::advance::<V, G>(simd, gates, group, run)
                    {
                        effort += pairs.div_ceil(G::SPARSE_PAIRS);
                    } else {
                        window::advance::<V>(simd, gates, group, run);
                        effort += group.len() * run.generations;
                    }
                }
                effort
            },
        )
    }
}
