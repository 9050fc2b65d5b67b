//! The bottom of HashLife's recursion, where a node's cells are stepped directly.

mod bits;
mod halfway;
mod local;
mod wide;
mod windows;

use crate::error::Result;
use crate::kernel::{AnyKernel, memo};
use crate::quadtree::{LEAF_LEVEL, Leaf, STATE_LEVEL};
use crate::rule::StateTransition;
use bits::BitBase;
use local::LocalBase;
use wide::WideBase;

/// Under a rule with states, the base cases get one part in this of the memory limit,
const MEMORY_TO_STATE_BASES: usize = 8;
/// and their caches no more than this.
const MOST_CACHE_BYTES: usize = 32 << 20;

/// How a rule's time fits the tree's space.
#[derive(Clone, Copy)]
pub struct Scale {
    /// The level whose nodes are stepped directly.
    pub base_level: u32,
    /// A node of level k determines its centre for 2^(k - `lag`) generations.
    pub lag: u32,
}

impl Scale {
    /// Light crosses a quarter of a node, from its edge to its centre's.
    const QUARTER: u32 = 2;

    pub fn of(kernel: &AnyKernel) -> Self {
        let AnyKernel::States(states) = kernel else { return Self { base_level: LEAF_LEVEL + 1, lag: Self::QUARTER } };
        let lag = Self::QUARTER + STATE_LEVEL + kernel.reach().next_power_of_two().ilog2();
        match states.transition {
            StateTransition::Local(_) => Self { base_level: LEAF_LEVEL + 1, lag },
            // A node's future must end on the parity that it starts from.
            StateTransition::LongRange { .. } => {
                Self { base_level: wide::LEAST_LEVEL.max(lag + u32::from(kernel.alternates())), lag }
            }
        }
    }
}

/// One thread's means of stepping nodes.
pub enum BaseCase {
    Bits(BitBase),
    Local(LocalBase),
    Wide(WideBase),
}

/// What the base cases may take, all together.
#[derive(Clone, Copy)]
pub struct BaseLimits {
    pub bytes: usize,
    pub most_threads: usize,
}

impl BaseLimits {
    pub fn within(kernel: &AnyKernel, limit: usize) -> Self {
        let share = limit / MEMORY_TO_STATE_BASES;
        let for_caches = |bytes| Self { bytes, most_threads: usize::MAX };
        let states = match kernel {
            AnyKernel::Bits(kernel) => return for_caches(memo::bytes_within(kernel, limit)),
            AnyKernel::States(states) => states,
        };
        match states.transition {
            StateTransition::Local(_) => for_caches(share.min(MOST_CACHE_BYTES)),
            StateTransition::LongRange { .. } => {
                let each = WideBase::bytes_for(states, Scale::of(kernel));
                Self { bytes: share.max(each), most_threads: (share / each).max(1) }
            }
        }
    }
}

impl BaseCase {
    pub fn new(kernel: &AnyKernel, cache_bytes: usize) -> Result<Self> {
        let states = match kernel {
            AnyKernel::Bits(kernel) => return Ok(Self::Bits(BitBase::new(kernel.clone(), cache_bytes))),
            AnyKernel::States(states) => states,
        };
        Ok(match &states.transition {
            StateTransition::Local(rule) => Self::Local(LocalBase::new(rule, cache_bytes)?),
            StateTransition::LongRange { .. } => Self::Wide(WideBase::new(states, Scale::of(kernel))?),
        })
    }

    /// Whether one node is so little work that a run can be stopped in good time.
    pub fn is_quick(kernel: &AnyKernel) -> bool {
        match kernel {
            AnyKernel::Bits(_) => true,
            AnyKernel::States(states) => WideBase::is_quick(states, Scale::of(kernel)),
        }
    }

    /// The results of the last batch, if they are leaves.
    pub fn centres(&self) -> &[Leaf] {
        match self {
            Self::Bits(base) => &base.centres,
            Self::Local(base) => &base.centres,
            Self::Wide(_) => &[],
        }
    }

    /// The memory of what it has learnt, if that grows.
    pub fn bytes(&self) -> usize {
        if let Self::Bits(base) = self { base.memo.bytes() } else { 0 }
    }

    /// Must be called when leaves get new ids.
    pub fn forget_leaves(&mut self) {
        if let Self::Bits(base) = self {
            base.forget_leaves();
        }
    }
}
