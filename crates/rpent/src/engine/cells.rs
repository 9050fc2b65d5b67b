//! Reading cells, whichever engine has them.

use num_bigint::BigUint;

use crate::error::Result;
use crate::geometry::{Bounds, Patch, Rect, Sink};
use crate::quadtree::{Builder, LeafCount, Tree};

/// Live cells that can be read. What is not given follows from [`scan`](Self::scan).
pub trait Cells {
    /// A cell on the grid. Only a tree is asked for one that is more than 2^61 from the origin.
    fn get(&self, x: i64, y: i64) -> bool;

    /// Gives `sink` patches that hold every live cell in `rect`. It fails only if `sink` does, or a
    /// tree has no memory for its walk.
    fn scan(&self, rect: Rect, sink: Sink) -> Result<()>;

    fn population(&self) -> BigUint;

    /// Equal cells in the same engine have equal fingerprints.
    fn fingerprint(&self) -> u64;

    fn bounds(&self) -> Option<Bounds> {
        let mut bounds = None;
        for_each_patch(self, |patch| bounds = patch.bounds().into_iter().chain(bounds).reduce(Rect::union));
        bounds.map(Bounds::from)
    }

    /// The leaves that the cells occupy. A flat engine gives a rough count, which is by default that of its patches.
    fn leaf_count(&self) -> LeafCount {
        let mut patches = 0;
        for_each_patch(self, |_| patches += 1);
        LeafCount::unshared(patches)
    }

    /// The cells, gathered for a tree. This second copy is not held to the memory limit, so that a
    /// run which that limit has stopped can still be saved.
    fn gather(&self) -> Result<Builder> {
        let mut builder = Builder::new(usize::MAX);
        self.scan(Rect::ALL, &mut |patch| builder.add_patch(patch))?;
        Ok(builder)
    }

    /// The cells as a tree without garbage.
    fn to_tree(&self) -> Result<Tree> {
        self.gather()?.finish()
    }
}

fn for_each_patch(cells: &(impl Cells + ?Sized), mut each: impl FnMut(Patch)) {
    let scanned = cells.scan(Rect::ALL, &mut |patch| {
        each(patch);
        Ok(())
    });
    scanned.expect("a flat engine's scan fails only if its sink does");
}

impl Cells for Tree {
    fn get(&self, x: i64, y: i64) -> bool {
        Tree::get(self, x, y)
    }

    fn scan(&self, rect: Rect, sink: Sink) -> Result<()> {
        Tree::scan(self, rect, sink)
    }

    fn population(&self) -> BigUint {
        Tree::population(self)
    }

    fn fingerprint(&self) -> u64 {
        Tree::fingerprint(self)
    }

    fn bounds(&self) -> Option<Bounds> {
        Tree::bounds(self)
    }

    fn leaf_count(&self) -> LeafCount {
        Tree::leaf_count(self)
    }

    fn to_tree(&self) -> Result<Tree> {
        self.compact(usize::MAX)
    }
}
