//! From a cell's state and its sum to its next state.

use fearless_simd::prelude::*;
use fearless_simd::u8x32;

use super::running::{Sum, Values, are};
use crate::kernel::states::window::{CHUNK, GROUP, array_at_mut};
use crate::rule::{Outcomes, Sums};

/// With more runs of sums than this, it is quicker to search them for each cell.
const FEW_RUNS: usize = 24;

/// Sums that follow one another. Both numbers wrap.
#[derive(Clone, Copy)]
pub struct SumRun {
    pub first: u32,
    /// How far the last is from that.
    pub span: u32,
}

impl SumRun {
    /// All ones if it has the sum.
    #[inline(always)]
    fn mask_for<T: Sum>(self, sum: T) -> u8 {
        mask(sum.wrapping_sub(&T::wrapped(self.first)) <= T::wrapped(self.span))
    }
}

#[derive(Clone, Copy)]
pub struct Ageing {
    /// 256 wraps to 0, as the state after the last then does.
    states: u8,
    /// All ones if it is the sums outside the runs that give life.
    inversion: u8,
}

impl Ageing {
    /// A cell goes on to the next state, unless it is empty and is not born, or is alive and survives.
    #[inline(always)]
    pub fn next<S: Simd>(self, states: u8x32<S>, in_birth: u8x32<S>, in_survival: u8x32<S>) -> u8x32<S> {
        let held = are(states, 0) & (in_birth ^ !self.inversion) | are(states, 1) & (in_survival ^ self.inversion);
        let aged = states + 1 + held;
        aged & !are(aged, self.states)
    }
}

/// A step from an even or from an odd generation.
pub struct Fates {
    pub values: Values,
    birth: Vec<SumRun>,
    survival: Vec<SumRun>,
    ageing: Ageing,
}

/// The same with one run of each kind, which is little enough to keep in registers.
#[derive(Clone, Copy)]
pub struct SimpleFates {
    pub birth: SumRun,
    pub survival: SumRun,
    pub ageing: Ageing,
}

impl Fates {
    /// The sums will be too large by `bias`, and by `extra` times the cell's own value.
    pub fn new(outcomes: &Outcomes, states: u16, bias: i64, extra: i64) -> Self {
        let runs = |sums: &Sums, state: usize| {
            let shift = bias + extra * i64::from(outcomes.values[state]);
            let run = |first: i64, last: i64| SumRun { first: (first + shift) as u32, span: (last - first) as u32 };
            sums.iter().map(|sums| run(*sums.start(), *sums.end())).collect()
        };
        Self {
            values: Values::new(&outcomes.values),
            birth: runs(&outcomes.birth, 0),
            survival: runs(&outcomes.survival, 1),
            ageing: Ageing { states: states as u8, inversion: mask(outcomes.is_inverted) },
        }
    }

    pub fn as_simple(&self) -> Option<SimpleFates> {
        let (&[birth], &[survival]) = (&self.birth[..], &self.survival[..]) else { return None };
        Some(SimpleFates { birth, survival, ageing: self.ageing })
    }

    #[inline(always)]
    pub fn next<S: Simd, T: Sum>(&self, simd: S, states: &[u8; GROUP], sums: &[T; GROUP], next: &mut [u8; GROUP]) {
        let in_birth = are_in(sums, &self.birth);
        let in_survival = are_in(sums, &self.survival);
        for place in (0..GROUP).step_by(CHUNK) {
            let states = u8x32::from_slice(simd, &states[place..][..CHUNK]);
            let in_birth = u8x32::from_slice(simd, &in_birth[place..][..CHUNK]);
            let in_survival = u8x32::from_slice(simd, &in_survival[place..][..CHUNK]);
            *array_at_mut::<_, CHUNK>(next, place) = self.ageing.next(states, in_birth, in_survival).into();
        }
    }
}

#[inline(always)]
fn mask(is_set: bool) -> u8 {
    u8::from(is_set).wrapping_neg()
}

/// All ones for each sum that is in one of the runs.
#[inline(always)]
fn are_in<T: Sum>(sums: &[T; GROUP], runs: &[SumRun]) -> [u8; GROUP] {
    if runs.len() > FEW_RUNS {
        return search(*sums, runs);
    }
    let mut found = [0; GROUP];
    for run in runs {
        found.iter_mut().zip(sums).for_each(|(found, &sum)| *found |= run.mask_for(sum));
    }
    found
}

#[inline(never)]
fn search<T: Sum>(sums: [T; GROUP], runs: &[SumRun]) -> [u8; GROUP] {
    sums.map(|sum| {
        let later = runs.partition_point(|run| run.first <= sum.as_());
        runs[..later].last().map_or(0, |run| run.mask_for(sum))
    })
}
