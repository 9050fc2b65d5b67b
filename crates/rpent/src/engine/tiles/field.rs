//! Where the tiles are: making, linking and freeing them, and reading their cells.

use foldhash::HashMap;

use super::tile::{HALO, Phase, SIDE, TileCells, TilePosition, TileQuad};
use crate::error::{Error, Result};
use crate::geometry::{Patch, Rect, Sink};
use crate::hash::{hash_words, mix};
use crate::memory;
use crate::topology::Topology;

/// The number of a tile that is always empty, and stands for all that do not exist.
pub const NO_TILE: usize = 0;

/// To look a tile up by its position takes as long as going past this many in their list.
const TILES_PASSED_PER_LOOK_UP: usize = 8;
/// Besides its two buffers, a tile has two quads, a position, and entries in the table and in the lists of a step.
const OVERHEAD_BYTES: usize = 112;

#[derive(Clone, Copy, PartialEq)]
pub enum TileKind {
    Free,
    Inner,
    /// A window of its reaches past the edge of a bounded grid.
    Edge,
}

/// The tiles that exist, by number.
pub struct Field {
    pub topology: Topology,
    /// Where the `current` cells lie. The `previous` ones, of a step ago, are in the other phase.
    pub phase: Phase,
    pub current: Vec<TileCells>,
    pub previous: Vec<TileCells>,
    /// For a step from each phase.
    pub quads: [Vec<TileQuad>; 2],
    pub positions: Vec<TilePosition>,
    pub kinds: Vec<TileKind>,
    pub edge_tiles: usize,
    /// The tiles from which a cell could leave the reach of machine integers.
    pub outermost_tiles: usize,
    numbers: HashMap<TilePosition, u32>,
    free: Vec<u32>,
    most_tiles: usize,
}

/// The cells that a tile has in either phase.
fn extent(position: TilePosition) -> Rect {
    Phase::Aligned.square(position).union(Phase::Shifted.square(position))
}

fn is_outermost(position: TilePosition) -> bool {
    extent(position).grown(HALO as u64).checked().is_err()
}

/// Cuts a patch along the borders that the tiles have in a phase, as [`Patch::cut`] does.
pub fn cut(
    patch: Patch,
    phase: Phase,
    put: impl FnMut(TilePosition, usize, &mut dyn Iterator<Item = u64>) -> Result<()>,
) -> Result<()> {
    Patch { x: patch.x - phase.origin(), y: patch.y - phase.origin(), ..patch }.cut(SIDE as i64, put)
}

impl Field {
    pub const BYTES_PER_TILE: usize = 2 * size_of::<TileCells>() + OVERHEAD_BYTES;

    pub fn new(topology: Topology, limit: usize) -> Self {
        Self {
            topology,
            phase: Phase::Aligned,
            current: vec![TileCells::EMPTY],
            previous: vec![TileCells::EMPTY],
            quads: [vec![[0; 4]], vec![[0; 4]]],
            positions: vec![(0, 0)],
            kinds: vec![TileKind::Free],
            edge_tiles: 0,
            outermost_tiles: 0,
            numbers: HashMap::default(),
            free: Vec::new(),
            most_tiles: (limit / Self::BYTES_PER_TILE).min(u32::MAX as usize),
        }
    }

    /// Drops every tile, and keeps the memory.
    pub fn clear(&mut self) {
        self.phase = Phase::Aligned;
        self.current.truncate(1);
        self.previous.truncate(1);
        self.quads.iter_mut().for_each(|quads| quads.truncate(1));
        self.positions.truncate(1);
        self.kinds.truncate(1);
        self.edge_tiles = 0;
        self.outermost_tiles = 0;
        self.numbers.clear();
        self.free.clear();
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
        if existing != NO_TILE || !self.topology.meets(extent(position)) {
            return Ok(existing);
        }
        memory::reserve_entry(&mut self.numbers)?;
        let tile = match self.free.pop() {
            Some(tile) => tile as usize,
            None => self.append()?,
        };
        self.numbers.insert(position, tile as u32);
        self.positions[tile] = position;
        let is_inner = self.topology.holds(extent(position).grown(HALO as u64));
        self.kinds[tile] = if is_inner { TileKind::Inner } else { TileKind::Edge };
        self.edge_tiles += usize::from(!is_inner);
        self.outermost_tiles += usize::from(is_outermost(position));
        for phase in Phase::BOTH {
            self.quads[phase as usize][tile] =
                std::array::from_fn(|quarter| match phase.quarter_of(position, quarter) {
                    own if own == position => tile as u32,
                    other => self.number(other) as u32,
                });
        }
        self.tell_neighbours(tile, tile);
        Ok(tile)
    }

    /// Writes `number` in the place that `tile` has in other tiles' quads.
    fn tell_neighbours(&mut self, tile: usize, number: usize) {
        for phase in Phase::BOTH {
            for (quarter, neighbour) in self.quads[phase as usize][tile].into_iter().enumerate() {
                if neighbour as usize != tile {
                    self.quads[phase.other() as usize][neighbour as usize][3 - quarter] = number as u32;
                }
            }
        }
    }

    /// The memory of the tiles that could still be made.
    pub fn spare_bytes(&self) -> usize {
        self.most_tiles.saturating_sub(self.current.len()) * Self::BYTES_PER_TILE
    }

    fn append(&mut self) -> Result<usize> {
        let tile = self.current.len();
        let most = self.most_tiles;
        if tile >= most {
            return Err(Error::out_of_memory());
        }
        memory::reserve(&mut self.current, tile + 1, most)?;
        memory::reserve(&mut self.previous, tile + 1, most)?;
        self.quads.iter_mut().try_for_each(|quads| memory::reserve(quads, tile + 1, most))?;
        memory::reserve(&mut self.positions, tile + 1, most)?;
        self.current.push(TileCells::EMPTY);
        self.previous.push(TileCells::EMPTY);
        self.quads.iter_mut().for_each(|quads| quads.push([0; 4]));
        self.positions.push((0, 0));
        self.kinds.push(TileKind::Free);
        Ok(tile)
    }

    /// Frees the tiles that are empty in both buffers, unless they are `wanted`.
    pub fn sweep(&mut self, wanted: impl Fn(usize) -> bool) {
        // From the end, so that the lowest numbers are used again first.
        for tile in (1..self.current.len()).rev() {
            let is_blank = || self.current[tile].is_empty() && self.previous[tile].is_empty();
            if self.kinds[tile] == TileKind::Free || wanted(tile) || !is_blank() {
                continue;
            }
            self.tell_neighbours(tile, NO_TILE);
            self.edge_tiles -= usize::from(self.kinds[tile] == TileKind::Edge);
            self.outermost_tiles -= usize::from(is_outermost(self.positions[tile]));
            self.kinds[tile] = TileKind::Free;
            self.numbers.remove(&self.positions[tile]);
            self.free.push(tile as u32);
        }
    }

    pub fn get(&self, x: i64, y: i64) -> bool {
        let (position, row, bit) = self.phase.locate(x, y);
        self.current[self.number(position)].0[row] >> bit & 1 == 1
    }

    /// Adds a patch whose live cells are on the grid.
    pub fn add_patch(&mut self, patch: Patch) -> Result<()> {
        cut(patch, self.phase, |position, first, rows| {
            let tile = self.obtain(position)?;
            self.current[tile].0[first..].iter_mut().zip(rows).for_each(|(row, bits)| *row |= bits as u32);
            Ok(())
        })
    }

    /// The square and the cells of each tile that has a live one.
    pub fn occupied(&self) -> impl Iterator<Item = (Rect, &TileCells)> {
        let tiles = self.positions.iter().zip(&self.current).filter(|(_, cells)| !cells.is_empty());
        tiles.map(|(&position, cells)| (self.phase.square(position), cells))
    }

    pub fn scan(&self, rect: Rect, sink: Sink) -> Result<()> {
        let give = |(square, cells): (Rect, &TileCells)| {
            sink(Patch { x: square.x, y: square.y, rows: &cells.0.map(u64::from) })
        };
        let ((left, top), ..) = self.phase.locate(rect.x, rect.y);
        let ((right, bottom), ..) = self.phase.locate(rect.columns().end, rect.rows().end);
        if (right - left + 1).saturating_mul(bottom - top + 1) < (self.len() / TILES_PASSED_PER_LOOK_UP) as i64 {
            let positions = (top..=bottom).flat_map(|row| (left..=right).map(move |column| (column, row)));
            let tiles = positions.map(|position| (self.phase.square(position), &self.current[self.number(position)]));
            tiles.filter(|(_, cells)| !cells.is_empty()).try_for_each(give)
        } else {
            self.occupied().filter(|(square, _)| square.overlaps(rect)).try_for_each(give)
        }
    }

    /// It must not depend on the phase. So each tile is hashed in the four pieces that the borders of
    /// the other phase cut it into.
    pub fn fingerprint(&self) -> u64 {
        let cut = if self.phase == Phase::Aligned { HALO } else { SIDE - HALO };
        let mut sum = 0u64;
        for (square, cells) in self.occupied() {
            for (x, columns) in [(0, cells.0.map(|row| row % (1 << cut))), (cut, cells.0.map(|row| row >> cut))] {
                let pairs: [u64; SIDE / 2] = bytemuck::cast(columns);
                for (y, piece) in [(0, &pairs[..cut / 2]), (cut, &pairs[cut / 2..])] {
                    if piece.iter().any(|&pair| pair != 0) {
                        let place = mix((square.x + x as i64) as u64, (square.y + y as i64) as u64);
                        sum = sum.wrapping_add(mix(hash_words(piece), place));
                    }
                }
            }
        }
        sum
    }
}
