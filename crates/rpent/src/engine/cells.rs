//! Reading cells, whichever engine has them.

use num_bigint::{BigInt, BigUint};

use crate::error::Result;
use crate::geometry::{Bounds, Patch, Rect, Sink, StatePatch, StateSink, live_bits};
use crate::quadtree::{Builder, Grain, LeafCount, StateTree, Tree, Trees};

/// The most rows of a patch of live cells that is made from states.
const BAND: usize = 32;

/// Cells that can be read. Any state but 0 is alive. What is not given follows from [`scan`](Self::scan), as it does
/// for two states.
pub trait Cells {
    /// A cell on the grid. Only a tree is asked for one that is more than 2^61 from the origin.
    fn get(&self, x: i64, y: i64) -> bool;

    /// Gives `sink` patches that hold every live cell in `rect`. It fails only if `sink` does, or a
    /// tree has no memory for its walk.
    fn scan(&self, rect: Rect, sink: Sink) -> Result<()>;

    fn population(&self) -> BigUint;

    fn state(&self, x: i64, y: i64) -> u8 {
        self.get(x, y).into()
    }

    /// As [`scan`](Self::scan), with states.
    fn scan_states(&self, rect: Rect, sink: StateSink) -> Result<()> {
        let mut states = Vec::new();
        self.scan(rect, &mut |patch| {
            let Some(rect) = patch.bounds() else { return Ok(()) };
            states.clear();
            states.resize((rect.width * rect.height) as usize, 0);
            for (row, word) in states.chunks_mut(rect.width as usize).zip(&patch.rows[(rect.y - patch.y) as usize..]) {
                let word = word >> (rect.x - patch.x);
                row.iter_mut().enumerate().for_each(|(x, state)| *state = (word >> x & 1) as u8);
            }
            sink(StatePatch { rect, states: &states })
        })
    }

    /// The cells in each state, at least up to the highest. State 0 is given none.
    fn counts(&self) -> Vec<BigUint> {
        vec![BigUint::ZERO, self.population()]
    }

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

    /// The cells as trees without garbage.
    fn to_trees(&self) -> Result<Trees> {
        self.gather()?.finish_as_trees()
    }
}

/// [`Cells::scan`] for cells that are held as states.
pub fn scan_live_cells(cells: &impl Cells, rect: Rect, sink: Sink) -> Result<()> {
    cells.scan_states(rect, &mut |patch| {
        let tops = patch.rect.rows().step_by(BAND);
        tops.flat_map(|y| patch.rect.columns().step_by(64).map(move |x| (x, y))).try_for_each(|(x, y)| {
            let mut rows = [0; BAND];
            let states = patch.rows_in(Rect::new(x, y, 64, BAND as u64));
            let height = rows.iter_mut().zip(states).map(|(row, (.., states))| *row = live_bits(states)).count();
            if rows == [0; BAND] { Ok(()) } else { sink(Patch { x, y, rows: &rows[..height] }) }
        })
    })
}

/// [`Cells::gather`] for cells that are held as states.
pub fn gather_states(cells: &impl Cells) -> Result<Builder> {
    let mut builder = Builder::of(Grain::States, &BigInt::ZERO, &BigInt::ZERO, usize::MAX);
    cells.scan_states(Rect::ALL, &mut |patch| {
        patch.rows_in(patch.rect).try_for_each(|(x, y, states)| builder.add_states(x, y, states))
    })?;
    Ok(builder)
}

/// The cells of a tree of either grain.
pub fn cells_of(tree: &Tree) -> &dyn Cells {
    match tree.store.grain {
        Grain::Bits => tree,
        Grain::States => StateTree::of(tree),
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

    fn to_trees(&self) -> Result<Trees> {
        self.compact(usize::MAX).map(Trees::from)
    }
}

impl Cells for StateTree {
    fn get(&self, x: i64, y: i64) -> bool {
        self.state(x, y) != 0
    }

    fn scan(&self, rect: Rect, sink: Sink) -> Result<()> {
        scan_live_cells(self, rect, sink)
    }

    fn population(&self) -> BigUint {
        StateTree::population(self)
    }

    fn state(&self, x: i64, y: i64) -> u8 {
        StateTree::state(self, x, y)
    }

    fn scan_states(&self, rect: Rect, sink: StateSink) -> Result<()> {
        StateTree::scan(self, rect, sink)
    }

    fn counts(&self) -> Vec<BigUint> {
        StateTree::counts(self)
    }

    fn fingerprint(&self) -> u64 {
        self.0.fingerprint()
    }

    fn bounds(&self) -> Option<Bounds> {
        StateTree::bounds(self)
    }

    fn leaf_count(&self) -> LeafCount {
        StateTree::leaf_count(self)
    }

    fn gather(&self) -> Result<Builder> {
        gather_states(self)
    }

    fn to_trees(&self) -> Result<Trees> {
        Trees::of_states(StateTree(self.0.compact(usize::MAX)?))
    }
}
