//! Trees whose cells have states. They are the same trees, in a store of another [`Grain`].

mod convert;
mod sample;
mod squares;

use std::ops::AddAssign;

use bytemuck::TransparentWrapper;
use num_bigint::{BigInt, BigUint};

pub use convert::Trees;
pub use squares::{build_square, for_each_leaf};

use super::grain::{Grain, STATE_LEVEL, STATES_SIDE};
use super::{LEAF_LEVEL, LeafCount, Operation, Store, Tree};
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Bounds, Orientation, Rect, StatePatch, StateSink, live_bits};

const SIDE: i64 = STATES_SIDE as i64;
/// The level of as many cells as a leaf of bits has.
const LEVEL_OF_BIT_LEAF: u32 = LEAF_LEVEL + STATE_LEVEL;

/// Its methods take and give cells. Those of the tree inside it count in units.
#[derive(Clone, TransparentWrapper)]
#[repr(transparent)]
pub struct StateTree(pub Tree);

fn in_units(bounds: &Bounds) -> Bounds {
    let y = ((&bounds.y - 1) << STATE_LEVEL) + 1;
    Bounds {
        x: &bounds.x << STATE_LEVEL,
        y,
        width: &bounds.width << STATE_LEVEL,
        height: &bounds.height << STATE_LEVEL,
    }
}

impl StateTree {
    pub fn empty(limit: usize) -> Self {
        Self(Tree { store: Store::of(Grain::States, limit).into(), ..Tree::empty(limit) })
    }

    /// A tree that is known to hold states.
    pub fn of(tree: &Tree) -> &Self {
        assert_eq!(tree.store.grain, Grain::States);
        Self::wrap_ref(tree)
    }

    pub fn state(&self, x: i64, y: i64) -> u8 {
        let within = |at: i64| at.rem_euclid(SIDE) as usize;
        self.0.leaf_at(x, y).states()[within(y.wrapping_sub(1))][within(x)]
    }

    /// Replaces the states of a rectangle. If it fails, the cells are as they were.
    pub fn write(tree: &mut Tree, patch: StatePatch) -> Result<()> {
        let rect = patch.rect;
        let starts = |first: i64, end: i64| (first.div_euclid(SIDE) * SIDE..end).step_by(STATES_SIDE);
        let tops = starts(rect.y - 1, rect.rows().end - 1).map(|top| top + 1);
        let mut corners = tops.flat_map(|y| starts(rect.x, rect.columns().end).map(move |x| (x, y)));
        tree.all_or_nothing(|tree| {
            corners.try_for_each(|(left, top)| {
                tree.change_leaf(left, top, |leaf| {
                    for (x, y, states) in patch.rows_in(Rect::new(left, top, SIDE as u64, SIDE as u64)) {
                        let row = &mut leaf.states_mut()[(y - top) as usize];
                        row[(x - left) as usize..][..states.len()].copy_from_slice(states);
                    }
                })
            })
        })
    }

    /// Scans the leaves that touch `rect`.
    pub fn scan(&self, rect: Rect, sink: StateSink) -> Result<()> {
        self.0.bands(&rect.into(), &mut |y, leaves| {
            leaves.iter().try_for_each(|&(x, leaf)| {
                let square = Rect::new(rect.x + x, rect.y + y, SIDE as u64, SIDE as u64);
                sink(StatePatch { rect: square, states: leaf.cells().states().as_flattened() })
            })
        })
    }

    pub fn population(&self) -> BigUint {
        self.0.count(|leaf| live_bits(leaf.states().as_flattened()).count_ones())
    }

    /// The cells in each state up to the highest. State 0 is given none.
    pub fn counts(&self) -> Vec<BigUint> {
        let mut counts = if self.0.has_small_counts() { self.counts_in::<u128>() } else { self.counts_in::<BigUint>() };
        while counts.pop_if(|count| *count == BigUint::ZERO).is_some() {}
        counts
    }

    fn counts_in<T>(&self) -> Vec<BigUint>
    where
        T: Clone + Default + From<u8> + Into<BigUint> + for<'a> AddAssign<&'a T>,
    {
        let (placed, _) = self.0.placed_at(LEAF_LEVEL, T::from(1));
        let mut counts = vec![T::default(); 1 << u8::BITS];
        for (&id, times) in &placed {
            let leaf = self.0.store.leaf(id);
            let live = leaf.states().as_flattened().iter().filter(|&&state| state != 0);
            live.for_each(|&state| counts[usize::from(state)] += times);
        }
        counts.into_iter().map(T::into).collect()
    }

    /// In squares as large as a leaf of bits, so that the policy can weigh both alike.
    pub fn leaf_count(&self) -> LeafCount {
        let (placed, distinct) = self.0.placed_at(LEVEL_OF_BIT_LEAF, 1.0f64);
        let placed = placed.values().fold(0, |all: u64, &times| all.saturating_add(times as u64));
        LeafCount { placed, distinct }
    }

    pub fn bounds(&self) -> Option<Bounds> {
        let Bounds { x, y, width, height } = self.0.bounds()?;
        let y: BigInt = ((y - 1) >> STATE_LEVEL) + 1;
        Some(Bounds { x: x >> STATE_LEVEL, y, width: width >> STATE_LEVEL, height: height >> STATE_LEVEL })
    }

    pub fn translated(&self, dx: &BigInt, dy: &BigInt, limit: usize, control: &mut Control) -> Result<Self> {
        self.0.translated(&(dx << STATE_LEVEL), &(dy << STATE_LEVEL), limit, control).map(Self)
    }

    pub fn cropped(&self, region: &Bounds, limit: usize, control: &mut Control) -> Result<Self> {
        self.0.cropped(&in_units(region), limit, control).map(Self)
    }

    pub fn turned_in(&self, frame: &Bounds, turn: Orientation, limit: usize, control: &mut Control) -> Result<Self> {
        self.0.turned_in(&in_units(frame), turn, limit, control).map(Self)
    }

    pub fn combined(&self, other: &Self, operation: Operation, limit: usize, control: &mut Control) -> Result<Self> {
        self.0.combined(&other.0, operation, limit, control).map(Self)
    }
}
