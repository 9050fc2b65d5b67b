//! The yardsticks that the benchmarks measure against.

use std::hint::black_box;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

/// Independent chains of gates, enough to keep every vector unit busy.
const CHAINS: usize = 12;
const ROUNDS: usize = 1 << 20;

/// Issues logic instructions as fast as the core will take them, and returns the cells that they
/// would update at nine for each vector. They are ternary on AVX-512; elsewhere they have two
/// inputs, and no circuit can reach this ceiling.
pub fn nine_gate_ceiling() -> u64 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = Level::new().as_avx512() {
        use std::arch::x86_64::{_mm512_set1_epi64, _mm512_ternarylogic_epi64};
        fearless_simd::kernel!(
            fn gates(avx512: Avx512) {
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
            }
        );
        gates(avx512);
        return (2 * ROUNDS * CHAINS) as u64 * 512 / 9;
    }
    #[inline(always)]
    fn gates<S: Simd>(simd: S) -> u64 {
        let [mut chains, inputs] = black_box([[S::u64s::splat(simd, 1); CHAINS]; 2]);
        for _ in 0..ROUNDS {
            for chain in &mut chains {
                *chain = (*chain ^ inputs[0]) & inputs[1];
            }
        }
        black_box(chains);
        (2 * ROUNDS * CHAINS * S::u64s::LEN) as u64 * 64 / 9
    }
    dispatch!(Level::new(), simd => gates(simd))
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
