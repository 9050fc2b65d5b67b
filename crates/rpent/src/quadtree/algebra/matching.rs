//! Finding every place where some cells are alive and others are dead.
//!
//! ```text
//!     places = everywhere
//!     for each cell that must be alive:  places &=  (tree moved back by that cell)
//!     for each cell that must be dead:   places &= !(tree moved back by that cell)
//! ```
//!
//! 1. The cells are taken a *piece* at a time, which is a leaf of them, so a small pattern takes one pass.
//! 2. A pass goes down the tree as a shift does, and only where there are still places.
//! 3. A leaf is given up as soon as it has no places, which is usually after a few cells.

use std::collections::BTreeMap;

use num_bigint::BigInt;

use super::Memo;
use super::shift::{Offset, QUADS_ROUND_ROOT};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geometry::{Point, ones};
use crate::quadtree::builder::{NodeAt, assemble};
use crate::quadtree::{Id, LEAF_LEVEL, LEAF_SIDE, Leaf, Quad, SharedStore, Store, Tree};

/// A piece in the map that collects them, and then in their list.
const BYTES_PER_PIECE: usize = 4 * size_of::<Piece>();

/// A leaf of the cells that must be alive, and one of those that must be dead.
type Piece = [Leaf; 2];

/// A cell of a piece.
struct Term {
    x: u32,
    y: usize,
    /// All ones if it must be dead.
    inversion: u32,
}

/// The places that are left in a square, or `None` for all of them.
type Places = Option<Id>;

impl Tree {
    /// A live cell at each (x, y) by which `live` can be moved onto live cells, while `dead` is moved onto dead ones.
    pub fn places_of(&self, live: &Self, dead: &Self, limit: usize, control: &mut Control) -> Result<Self> {
        let Some(bounds) = live.bounds() else {
            return Err(Error::invalid("the pattern to look for has no live cells"));
        };
        let bounds = dead.bounds().iter().fold(bounds, |live, dead| live.union(dead));
        // From the corner of a leaf, a small pattern is one piece.
        let to_corner = [-&bounds.x, 1 - &bounds.y];
        let mut aligned = |tree: &Self| tree.translated(&to_corner[0], &to_corner[1], limit, control);
        let pieces = cut_into_pieces([aligned(live)?, aligned(dead)?], limit)?;

        // The places are those of the first piece.
        let (anchor, _) = pieces[0];
        let level = self.level - 1;
        let mut store = SharedStore::new(limit);
        let mut places = [None; QUADS_ROUND_ROOT.len()];
        for ((x, y), piece) in &pieces {
            control.poll()?;
            let offset = Offset([x - anchor.0, y - anchor.1].map(BigInt::from));
            let [columns, rows] = offset.0.each_ref().map(|at| at >> level);
            let memo = Memo::new(limit, control);
            let mut pass = Pass { from: &self.store, to: &mut store, offset, terms: terms_of(piece), memo };
            for (places, [column, row]) in places.iter_mut().zip(QUADS_ROUND_ROOT) {
                *places = Some(pass.narrow(*places, self.quad_at(&(&columns + column), &(&rows + row)), level)?);
            }
        }
        let placed = |(position, id)| NodeAt { position, id };
        let nodes = QUADS_ROUND_ROOT.into_iter().zip(places.into_iter().flatten()).map(placed).collect();
        let (root, level) = assemble(nodes, Default::default(), level, &mut store)?;
        Self { store, root, level }.translated(&(-bounds.x - anchor.0), &(-bounds.y - anchor.1), limit, control)
    }
}

/// Each piece with its place in tree coordinates. Those with most live cells come first, since they leave fewest places.
fn cut_into_pieces(trees: [Tree; 2], limit: usize) -> Result<Vec<(Point, Piece)>> {
    let mut pieces = BTreeMap::new();
    for (which, tree) in trees.iter().enumerate() {
        if tree.leaf_count().placed > (limit / BYTES_PER_PIECE) as u64 {
            return Err(Error::too_large("the pattern to look for is too large for the memory allowed"));
        }
        let rect = tree.bounds().unwrap_or_default().to_rect()?;
        tree.bands(&rect.into(), &mut |top, leaves| {
            for &(left, leaf) in leaves {
                pieces.entry((rect.x + left, rect.y + top - 1)).or_insert([Leaf::EMPTY; 2])[which] = leaf.cells();
            }
            Ok(())
        })?;
    }
    let mut pieces: Vec<(Point, Piece)> = pieces.into_iter().collect();
    pieces.sort_by_cached_key(|(_, [live, _])| std::cmp::Reverse(live.population()));
    Ok(pieces)
}

/// The live cells come first, since most cells of most patterns are dead.
fn terms_of(piece: &Piece) -> Vec<Term> {
    let mut terms = Vec::new();
    for (leaf, inversion) in piece.iter().zip([0, u32::MAX]) {
        for (y, &row) in leaf.0.iter().enumerate() {
            terms.extend(ones(row.into()).map(|x| Term { x, y, inversion }));
        }
    }
    terms
}

struct Pass<'a, 'c> {
    from: &'a Store,
    to: &'a mut SharedStore,
    /// From a place to this piece, which is a whole number of leaves.
    offset: Offset,
    terms: Vec<Term>,
    memo: Memo<'a, 'c, (Places, Quad)>,
}

impl Pass<'_, '_> {
    /// Those of `places` at which the piece matches. `quad` holds all that the piece can cover from them.
    fn narrow(&mut self, places: Places, quad: Quad, level: u32) -> Result<Id> {
        if places == Some(Id::EMPTY) {
            return Ok(Id::EMPTY);
        }
        if quad == [Id::EMPTY; 4] {
            let matches_empty_space = self.terms[0].inversion != 0;
            return Ok(places.filter(|_| matches_empty_space).unwrap_or(Id::EMPTY));
        }
        if let Some(known) = self.memo.get(&(places, quad)) {
            return Ok(known);
        }
        let result = if level == LEAF_LEVEL {
            self.narrow_leaf(places, quad)?
        } else {
            let mut children = [Id::EMPTY; 4];
            for (quarter, inner) in self.offset.quads_within(self.from, quad, level).into_iter().enumerate() {
                children[quarter] = self.narrow(places.map(|id| self.to.children(id)[quarter]), inner, level - 1)?;
            }
            self.to.join(children)?
        };
        self.memo.remember((places, quad), result)
    }

    #[inline(never)]
    fn narrow_leaf(&mut self, places: Places, [nw, ne, sw, se]: Quad) -> Result<Id> {
        let column = |ids: [Id; 2]| ids.map(|id| self.from.leaf(id).0);
        let west = column([nw, sw]);
        let east = column([ne, se]);
        let mut places = places.map_or(Leaf([u32::MAX; LEAF_SIDE]), |id| self.to.leaf(id));
        for &Term { x, y, inversion } in &self.terms {
            let [west, east] = [&west, &east].map(|rows| &rows.as_flattened()[y..y + LEAF_SIDE]);
            for row in 0..LEAF_SIDE {
                places.0[row] &= (west[row] >> x | east[row].unbounded_shl(LEAF_SIDE as u32 - x)) ^ inversion;
            }
            if places.is_empty() {
                return Ok(Id::EMPTY);
            }
        }
        self.to.add_leaf(&places)
    }
}
