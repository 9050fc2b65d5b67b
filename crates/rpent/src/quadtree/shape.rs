//! A fingerprint of cells that does not depend on where they lie.
//!
//! It is the sum of X^x Y^y over the live cells, modulo 2^64, with x and y counted from the corner of their box. The
//! sum for a square comes from those of its quarters, so it takes one look at each distinct node.

use std::num::Wrapping;

use foldhash::HashMap;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Axis, Id, Tree};
use crate::geometry::{Patch, ones};

type Sum = Wrapping<u64>;

/// Any odd numbers do, if they are 3 or 5 modulo 8: then their powers take longest to come round.
const X: Sum = Wrapping(0x9e37_79b9_7f4a_7c15);
const Y: Sum = Wrapping(0xd1b5_4a32_d192_ed03);

/// X^x for each bit of a row.
const COLUMNS: [Sum; u64::BITS as usize] = {
    let mut powers = [Wrapping(0); u64::BITS as usize];
    let mut x = 0;
    while x < powers.len() {
        powers[x] = Wrapping(X.0.wrapping_pow(x as u32));
        x += 1;
    }
    powers
};

#[derive(Default)]
pub struct ShapeFingerprint {
    pub hash: u64,
    /// The distinct nodes, or the patches, that were read for it.
    pub pieces: u64,
}

/// `base` to the power of 1, 2, 4 and so on, without end.
fn squares(base: Sum) -> impl Iterator<Item = Sum> {
    std::iter::successors(Some(base), |&power| Some(power * power))
}

/// Only the last 64 bits of an exponent count, since an odd number to the power of 2^64 is 1.
fn power(base: Sum, exponent: u64) -> Sum {
    let bits = 0..u64::BITS - exponent.leading_zeros();
    squares(base).zip(bits).map(|(power, bit)| if exponent >> bit & 1 == 1 { power } else { Wrapping(1) }).product()
}

fn sum_of_rows(rows: impl DoubleEndedIterator<Item = u64>) -> Sum {
    rows.rfold(Wrapping(0), |below, row| below * Y + ones(row).map(|x| COLUMNS[x as usize]).sum::<Sum>())
}

struct Summer<'a> {
    tree: &'a Tree,
    /// X and Y to the power of the side, for each level.
    sides: Vec<(Sum, Sum)>,
    memo: HashMap<Id, Sum>,
}

impl Summer<'_> {
    fn of_square(&mut self, id: Id, level: u32) -> Sum {
        if id == Id::EMPTY {
            return Wrapping(0);
        }
        if let Some(&known) = self.memo.get(&id) {
            return known;
        }
        let sum = if id.is_leaf() {
            sum_of_rows(self.tree.store.leaf(id).0.into_iter().map(u64::from))
        } else {
            let [nw, ne, sw, se] = self.tree.store.children(id).map(|child| self.of_square(child, level - 1));
            let (east, south) = self.sides[level as usize - 1];
            nw + ne * east + (sw + se * east) * south
        };
        // Without room for the memo the answer is slower, but the same.
        if self.memo.try_reserve(1).is_ok() {
            self.memo.insert(id, sum);
        }
        sum
    }
}

impl ShapeFingerprint {
    pub fn of_tree(tree: &Tree) -> Self {
        if tree.is_empty() {
            return Self::default();
        }
        let sides = squares(X).zip(squares(Y)).take(tree.level as usize).collect();
        let mut summer = Summer { tree, sides, memo: HashMap::default() };
        let mut sum = summer.of_square(tree.root, tree.level);
        for (base, axis) in [(X, Axis::X), (Y, Axis::Y)] {
            let corner = axis.offset() - tree.half() - tree.outermost(axis, false);
            sum *= power(base, (corner & BigInt::from(u64::MAX)).to_u64().expect("it has been cut to fit"));
        }
        Self { hash: sum.0, pieces: summer.memo.len() as u64 }
    }

    /// Adds cells whose place is given from the corner of the whole pattern's box.
    pub fn add_patch(&mut self, patch: Patch) {
        let sum = sum_of_rows(patch.rows.iter().copied()) * power(X, patch.x as u64) * power(Y, patch.y as u64);
        self.hash = self.hash.wrapping_add(sum.0);
        self.pieces += 1;
    }
}
