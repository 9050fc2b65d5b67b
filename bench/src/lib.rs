//! The yardsticks that the benchmarks measure against.

use std::hint::black_box;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

/// Independent chains of gates, enough to keep every vector unit busy.
const CHAINS: usize = 12;
const ROUNDS: usize = 1 << 20;
const GATES: usize = 2 * ROUNDS * CHAINS;
/// The gates that Life takes for a vector of cells: with two inputs, and with AVX-512's three.
const BINARY_GATES: f64 = 17.0;
#[cfg(target_arch = "x86_64")]
const TERNARY_GATES: f64 = 7.5;

/// Issues logic instructions as fast as the core will take them, and returns the cells of Life that they
/// would update. It uses the widest vectors, but AVX2's in place of AVX-512's if `bits` is below 512.
pub fn ceiling(bits: u32) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if bits >= 512 && is_x86_feature_detected!("avx512f") {
        #[allow(unsafe_code)]
        // The processor has just been asked for the one feature that this needs.
        return unsafe { ternary_gates() };
    }
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = Level::new().as_avx2() {
        return avx2.vectorize(
            #[inline(always)]
            || binary_gates(avx2),
        );
    }
    let _ = bits; // unused on other processors
    dispatch!(Level::new(), simd => binary_gates(simd))
}

#[inline(always)]
fn binary_gates<S: Simd>(simd: S) -> u64 {
    let [mut chains, inputs] = black_box([[S::u64s::splat(simd, 1); CHAINS]; 2]);
    for _ in 0..ROUNDS {
        for chain in &mut chains {
            *chain = (*chain ^ inputs[0]) & inputs[1];
        }
    }
    black_box(chains);
    ((GATES * S::u64s::LEN * 64) as f64 / BINARY_GATES) as u64
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f")]
fn ternary_gates() -> u64 {
    use std::arch::x86_64::{_mm512_set1_epi64, _mm512_ternarylogic_epi64};
    let [mut chains, inputs] = black_box([[_mm512_set1_epi64(1); CHAINS]; 2]);
    for _ in 0..ROUNDS {
        for chain in &mut chains {
            *chain = _mm512_ternarylogic_epi64::<0x69>(*chain, inputs[0], inputs[1]);
        }
        for chain in &mut chains {
            *chain = _mm512_ternarylogic_epi64::<0xe8>(*chain, inputs[2], inputs[3]);
        }
    }
    black_box(chains);
    ((GATES * 512) as f64 / TERNARY_GATES) as u64
}

/// The usual in-place step with dead edges, a cell at a time.
pub fn step_cell_by_cell(cells: &mut [u8], width: usize) {
    let height = cells.len() / width;
    for y in 0..height {
        for x in 0..width {
            let mut total = 0;
            for row in y.saturating_sub(1)..height.min(y + 2) {
                for column in x.saturating_sub(1)..width.min(x + 2) {
                    total += cells[row * width + column] & 1;
                }
            }
            let cell = &mut cells[y * width + x];
            *cell |= u8::from(total == 3 || (total == 4 && *cell == 1)) << 1;
        }
    }
    cells.iter_mut().for_each(|cell| *cell >>= 1);
}
