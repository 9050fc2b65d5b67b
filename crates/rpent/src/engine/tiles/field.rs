//! Where the tiles are: making, linking and freeing them, and reading their cells.

use foldhash::HashMap;

use super::visit::{HALO, ITSELF, Links, SIDE, TileCells, opposite};
use crate::error::{Error, Result};
use crate::geometry::{AROUND, Patch, Rect, Sink};
use crate::hash::{hash_words, mix};
use crate::memory;
use crate::topology::Topology;

/// A tile's column and row.
pub type TilePosition = (i64, i64);

/// The number of a tile that is always empty, and stands for all that do not exist.
pub const NO_TILE: usize = 0;

/// Tile (0, 0) starts this far left of and above the origin, so a small pattern starts inside it.
const OFFSET: i64 = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum TileKind {
    Free,
    Inner,
    /// Its window reaches past the edge of a bounded grid.
    Edge,
}

/// What decides whether a tile is visited. Arrays are indexed by the parity of the step.
#[derive(Clone, Copy, Default)]
pub struct Activity {
    /// The `changed` of the visit before that step, or 0 if there was none.
    pub changed: [u16; 2],
    /// The `touched` of the latest visit in such a step.
    pub touched: [u16; 2],
}

/// The tiles that exist, by number.
pub struct Field {
    pub topology: Topology,
    /// The cells now, and a step ago.
    pub current: Vec<TileCells>,
    pub previous: Vec<TileCells>,
    pub links: Vec<Links>,
    pub positions: Vec<TilePosition>,
    pub kinds: Vec<TileKind>,
    pub activity: Vec<Activity>,
    pub edge_tiles: usize,
    /// The tiles from which a cell could leave the reach of machine integers.
    pub outermost_tiles: usize,
    numbers: HashMap<TilePosition, u32>,
    free: Vec<u32>,
    most_tiles: usize,
}

/// The tile that holds a cell, the row in it, and the bit in that.
pub fn locate(x: i64, y: i64) -> (TilePosition, usize, usize) {
    let side = SIDE as i64;
    let (x, y) = (x + OFFSET, y + OFFSET);
    let position = (x.div_euclid(side), y.div_euclid(side));
    (position, y.rem_euclid(side) as usize, x.rem_euclid(side) as usize + HALO)
}

pub fn square((column, row): TilePosition) -> Rect {
    Rect::new(column * SIDE as i64 - OFFSET, row * SIDE as i64 - OFFSET, SIDE as u64, SIDE as u64)
}

fn is_outermost(position: TilePosition) -> bool {
    square(position).grown(HALO as u64).checked().is_err()
}

/// Cuts a patch along the tiles' borders, as [`Patch::cut`] does.
pub fn cut(
    patch: Patch,
    put: impl FnMut(TilePosition, usize, &mut dyn Iterator<Item = u64>) -> Result<()>,
) -> Result<()> {
    Patch { x: patch.x + OFFSET, y: patch.y + OFFSET, ..patch }.cut(SIDE as i64, put)
}

impl Field {
    /// Two buffers, links, position, entry in the table and in the lists of a step.
    pub const BYTES_PER_TILE: usize = 2 * size_of::<TileCells>() + 128;

    pub fn new(topology: Topology, limit: usize) -> Self {
        Self {
            topology,
            current: vec![TileCells::EMPTY],
            previous: vec![TileCells::EMPTY],
            links: vec![[0; 9]],
            positions: vec![(0, 0)],
            kinds: vec![TileKind::Free],
            activity: vec![Activity::default()],
            edge_tiles: 0,
            outermost_tiles: 0,
            numbers: HashMap::default(),
            free: Vec::new(),
            most_tiles: (limit / Self::BYTES_PER_TILE).min(u32::MAX as usize),
        }
    }

    /// Drops every tile, and keeps the memory.
    pub fn clear(&mut self) {
        self.current.truncate(1);
        self.previous.truncate(1);
        self.links.truncate(1);
        self.positions.truncate(1);
        self.kinds.truncate(1);
        self.activity.truncate(1);
        self.edge_tiles = 0;
        self.outermost_tiles = 0;
        self.numbers.clear();
        self.free.clear();
    }

    /// Leaves only the cells as they are now.
    pub fn forget_the_past(&mut self) {
        self.previous.fill(TileCells::EMPTY);
        self.activity.fill(Activity::default());
    }

    /// The tiles in use.
    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn number(&self, position: TilePosition) -> usize {
        self.numbers.get(&position).map_or(NO_TILE, |&tile| tile as usize)
    }

    /// The tile at `position`, which is made if need be; or [`NO_TILE`] if the grid has no cell there.
    pub fn obtain(&mut self, position: TilePosition) -> Result<usize> {
        let existing = self.number(position);
        let square = square(position);
        if existing != NO_TILE || !self.topology.meets(square) {
            return Ok(existing);
        }
        memory::reserve_entry(&mut self.numbers)?;
        let tile = match self.free.pop() {
            Some(tile) => tile as usize,
            None => self.append()?,
        };
        self.numbers.insert(position, tile as u32);
        self.positions[tile] = position;
        self.kinds[tile] =
            if self.topology.holds(square.grown(HALO as u64)) { TileKind::Inner } else { TileKind::Edge };
        self.edge_tiles += usize::from(self.kinds[tile] == TileKind::Edge);
        self.outermost_tiles += usize::from(is_outermost(position));
        for (link, (dx, dy)) in AROUND.into_iter().enumerate() {
            let neighbour = if link == ITSELF { tile } else { self.number((position.0 + dx, position.1 + dy)) };
            self.links[tile][link] = neighbour as u32;
            self.links[neighbour][opposite(link)] = tile as u32;
        }
        Ok(tile)
    }

    fn append(&mut self) -> Result<usize> {
        let tile = self.current.len();
        let most = self.most_tiles;
        if tile >= most {
            return Err(Error::out_of_memory());
        }
        memory::reserve(&mut self.current, tile + 1, most)?;
        memory::reserve(&mut self.previous, tile + 1, most)?;
        memory::reserve(&mut self.links, tile + 1, most)?;
        memory::reserve(&mut self.positions, tile + 1, most)?;
        self.current.push(TileCells::EMPTY);
        self.previous.push(TileCells::EMPTY);
        self.links.push([0; 9]);
        self.positions.push((0, 0));
        self.kinds.push(TileKind::Free);
        self.activity.push(Activity::default());
        Ok(tile)
    }

    /// Frees the tiles that are empty in both buffers and between them, unless they are `wanted`.
    pub fn sweep(&mut self, wanted: impl Fn(usize) -> bool) {
        let is_empty = |rows: &TileCells| rows.0.iter().fold(0, |used, row| used | row) == 0;
        // From the end, so that the lowest numbers are used again first.
        for tile in (1..self.current.len()).rev() {
            let is_blank = |tile: usize| is_empty(&self.current[tile]) && is_empty(&self.previous[tile]);
            if self.kinds[tile] == TileKind::Free || wanted(tile) || !is_blank(tile) {
                continue;
            }
            // A touch may stand for cells that come and go within each step. With nothing in sight to
            // make them, it is only left over from a ship that has passed.
            let is_alone = || self.links[tile].iter().all(|&near| is_blank(near as usize) && !wanted(near as usize));
            if self.activity[tile].touched != [0; 2] && !is_alone() {
                continue;
            }
            for (link, neighbour) in self.links[tile].into_iter().enumerate() {
                self.links[neighbour as usize][opposite(link)] = NO_TILE as u32;
            }
            self.edge_tiles -= usize::from(self.kinds[tile] == TileKind::Edge);
            self.outermost_tiles -= usize::from(is_outermost(self.positions[tile]));
            self.kinds[tile] = TileKind::Free;
            self.activity[tile] = Activity::default();
            self.numbers.remove(&self.positions[tile]);
            self.free.push(tile as u32);
        }
    }

    pub fn get(&self, x: i64, y: i64) -> bool {
        let (position, row, bit) = locate(x, y);
        self.current[self.number(position)].0[row] >> bit & 1 == 1
    }

    /// Adds a patch whose live cells are on the grid.
    pub fn add_patch(&mut self, patch: Patch) -> Result<()> {
        cut(patch, |position, first, rows| {
            let tile = self.obtain(position)?;
            self.current[tile].0[first..].iter_mut().zip(rows).for_each(|(row, bits)| *row |= bits << HALO);
            Ok(())
        })
    }

    fn patch(&self, tile: usize) -> Patch<'_> {
        let square = square(self.positions[tile]);
        Patch { x: square.x - HALO as i64, y: square.y, rows: &self.current[tile].0 }
    }

    /// The tiles that have a live cell.
    pub fn patches(&self) -> impl Iterator<Item = Patch<'_>> {
        (1..self.current.len())
            .map(|tile| self.patch(tile))
            .filter(|patch| patch.rows.iter().fold(0, |used, row| used | row) != 0)
    }

    pub fn scan(&self, rect: Rect, sink: Sink) -> Result<()> {
        let ((left, top), ..) = locate(rect.x, rect.y);
        let ((right, bottom), ..) = locate(rect.columns().end, rect.rows().end);
        if (right - left + 1).saturating_mul(bottom - top + 1) < self.len() as i64 {
            let tiles = (top..=bottom).flat_map(|row| (left..=right).map(move |column| self.number((column, row))));
            tiles.filter(|&tile| tile != NO_TILE).try_for_each(|tile| sink(self.patch(tile)))
        } else {
            self.patches()
                .filter(|patch| Rect::new(patch.x, patch.y, 64, SIDE as u64).overlaps(rect))
                .try_for_each(sink)
        }
    }

    pub fn fingerprint(&self) -> u64 {
        let hash = |patch: Patch| mix(hash_words(patch.rows), mix(patch.x as u64, patch.y as u64));
        self.patches().map(hash).fold(0, u64::wrapping_add)
    }
}
