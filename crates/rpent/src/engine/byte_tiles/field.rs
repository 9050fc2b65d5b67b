//! The squares of bytes that exist, and copying rectangles out of them and into them.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x32;
use foldhash::HashMap;

use crate::error::{Error, Result};
use crate::geometry::{Point, Rect, StatePatch, bit_range};
use crate::kernel::states::{CHUNK, StateWindow, array_at, array_at_mut};
use crate::memory::{self, CacheLine, Zeroable};
use crate::topology::{Edges, Topology};

/// The tile that stands for all that do not exist. It stays empty.
const NO_TILE: usize = 0;
/// Besides its two buffers, a tile has a position, and entries in the table and in the lists of a step.
const OVERHEAD_BYTES: usize = 256;

pub struct Field {
    pub topology: Topology,
    pub side: usize,
    /// Tile after tile, and a spare line. Cells off the grid are 0.
    present: Vec<CacheLine>,
    /// The same a step ago, which the next are written over. So only what has changed since then need be written.
    pub older: Vec<CacheLine>,
    /// The column and row of each among tiles.
    positions: Vec<Point>,
    numbers: HashMap<Point, usize>,
    most_tiles: usize,
}

/// Part of a range that lies in one tile.
#[derive(Clone, Copy)]
pub struct Segment {
    /// How far into the range it starts, and where that is on the grid.
    pub offset: usize,
    pub start: i64,
    pub len: usize,
}

impl Field {
    pub fn bytes_per_tile(side: usize) -> usize {
        2 * side * side + OVERHEAD_BYTES
    }

    pub fn new(topology: Topology, side: usize, limit: usize) -> Result<Self> {
        let most_tiles = limit / Self::bytes_per_tile(side);
        let present = memory::zeroed_lines(side * side + CHUNK)?;
        let older = memory::zeroed(present.len())?;
        Ok(Self { topology, side, present, older, positions: vec![(0, 0)], numbers: HashMap::default(), most_tiles })
    }

    /// The tiles, with the one that stands for none.
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    fn lines_per_tile(&self) -> usize {
        self.side * self.side / size_of::<CacheLine>()
    }

    #[inline(always)]
    pub fn position_of(&self, x: i64, y: i64) -> Point {
        (x >> self.side.trailing_zeros(), y >> self.side.trailing_zeros())
    }

    /// The place of a cell among the bytes, given its tile.
    #[inline(always)]
    pub fn place(&self, tile: usize, x: i64, y: i64) -> usize {
        let within = |at: i64| at as usize & (self.side - 1);
        (tile * self.side + within(y)) * self.side + within(x)
    }

    #[inline(always)]
    fn tile_at(&self, x: i64, y: i64) -> usize {
        self.numbers.get(&self.position_of(x, y)).copied().unwrap_or(NO_TILE)
    }

    /// The tile that holds a cell, which is made if need be.
    #[inline]
    pub fn obtain(&mut self, x: i64, y: i64) -> Result<usize> {
        match self.tile_at(x, y) {
            NO_TILE => self.add(self.position_of(x, y)),
            tile => Ok(tile),
        }
    }

    #[cold]
    fn add(&mut self, position: Point) -> Result<usize> {
        let tile = self.len();
        if tile >= self.most_tiles {
            return Err(Error::out_of_memory());
        }
        let len = self.present.len() + self.lines_per_tile();
        let most = self.most_tiles.saturating_mul(self.lines_per_tile()).saturating_add(1);
        memory::reserve(&mut self.present, len, most)?;
        memory::reserve(&mut self.older, len, most)?;
        memory::reserve(&mut self.positions, tile + 1, self.most_tiles)?;
        memory::reserve_entry(&mut self.numbers)?;
        self.present.resize(len, CacheLine::zeroed());
        self.older.resize(len, CacheLine::zeroed());
        self.positions.push(position);
        self.numbers.insert(position, tile);
        Ok(tile)
    }

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.present)
    }

    pub fn state(&self, x: i64, y: i64) -> u8 {
        self.bytes()[self.place(self.tile_at(x, y), x, y)]
    }

    /// The square and the states of each tile that has a live cell and meets `rect`.
    pub fn occupied(&self, rect: Rect) -> impl Iterator<Item = (StatePatch<'_>, &[u64])> {
        let side = self.side as i64;
        let tiles = self.positions.iter().zip(self.present.chunks_exact(self.lines_per_tile()));
        tiles.filter_map(move |(&(column, row), lines)| {
            let words = bytemuck::cast_slice(lines);
            let square = Rect::new(column * side, row * side, side as u64, side as u64);
            let patch = StatePatch { rect: square, states: bytemuck::cast_slice(words) };
            (square.overlaps(rect) && !is_empty(words)).then_some((patch, words))
        })
    }

    /// Frees the tiles that are empty.
    pub fn sweep(&mut self) {
        let len = self.lines_per_tile();
        let mut kept = 1;
        self.numbers.clear();
        for tile in 1..self.len() {
            if !is_empty(bytemuck::cast_slice(&self.present[tile * len..][..len])) {
                for lines in [&mut self.present, &mut self.older] {
                    lines.copy_within(tile * len..(tile + 1) * len, kept * len);
                }
                self.positions[kept] = self.positions[tile];
                self.numbers.insert(self.positions[kept], kept);
                kept += 1;
            }
        }
        self.positions.truncate(kept);
        for lines in [&mut self.present, &mut self.older] {
            lines.truncate(kept * len);
            lines.resize(kept * len + 1, CacheLine::zeroed());
        }
    }

    /// Takes what was written over the older cells as the present ones.
    pub fn flip(&mut self) {
        std::mem::swap(&mut self.present, &mut self.older);
    }

    /// Cuts a rectangle's columns and its rows at the sides of tiles. On a plain torus they wrap.
    #[inline(always)]
    pub fn segments(&self, rect: Rect) -> [Segments; 2] {
        let wraps = self.topology.edges() == Some(Edges::Wrap);
        let along = |range: Range<i64>, axis: &Option<Range<i64>>| Segments {
            rest: range,
            offset: 0,
            round: axis.clone().filter(|_| wraps),
            side: self.side as i64,
        };
        [along(rect.columns(), &self.topology.columns), along(rect.rows(), &self.topology.rows)]
    }

    /// Fills a window.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, window: &mut StateWindow) {
        let [columns, rows] = self.segments(window.rect);
        let stride = window.stride;
        let cells = window.cells_mut();
        for down in rows {
            for across in columns.clone() {
                let first = self.place(self.tile_at(across.start, down.start), across.start, down.start);
                for x in (0..across.len).step_by(CHUNK) {
                    let from = &self.bytes()[first + x..];
                    let to = &mut cells[down.offset * stride + across.offset + x..];
                    // A chunk may run on into the next segment, which then writes over it, but not into the next row.
                    let room = stride - across.offset - x;
                    if room >= CHUNK {
                        for y in 0..down.len {
                            *array_at_mut::<_, CHUNK>(to, y * stride) = *array_at(from, y * self.side);
                        }
                        continue;
                    }
                    let is_in_row = lanes(simd).simd_lt(room as u8);
                    for y in 0..down.len {
                        let to = array_at_mut::<_, CHUNK>(to, y * stride);
                        let states = u8x32::from_slice(simd, array_at::<_, CHUNK>(from, y * self.side));
                        *to = is_in_row.select(states, u8x32::from_slice(simd, to)).into();
                    }
                }
            }
        }
    }

    /// Writes the next states of `rect`, which is in one `tile`, over its `older` rows. Gives the box of those that
    /// differ from the present ones.
    #[inline(always)]
    pub fn scatter<S: Simd>(
        &self,
        simd: S,
        tile: usize,
        rect: Rect,
        window: &StateWindow,
        older: &mut [u8],
    ) -> Option<Rect> {
        let side = self.side;
        let present = &self.bytes()[self.place(tile, 0, rect.y)..][..older.len()];
        let left = rect.x as usize & (side - 1);
        let right = left + rect.width as usize;
        let chunks = left / CHUNK * CHUNK..right.next_multiple_of(CHUNK);
        let lanes = lanes(simd);
        let mut columns: Option<Range<i64>> = None;
        for x in chunks.clone().step_by(CHUNK) {
            let is_inside = lanes.simd_ge(left.saturating_sub(x) as u8) & lanes.simd_lt((right - x).min(CHUNK) as u8);
            let next = &window.cells_from_before(left - chunks.start)[x - chunks.start..];
            let mut differences = u8x32::splat(simd, 0);
            for y in 0..rect.height as usize {
                let old = u8x32::from_slice(simd, array_at::<_, CHUNK>(present, y * side + x));
                let new = u8x32::from_slice(simd, array_at::<_, CHUNK>(next, y * window.stride));
                let new = is_inside.select(new, old);
                *array_at_mut::<_, CHUNK>(older, y * side + x) = new.into();
                differences |= new ^ old;
            }
            let changed = !differences.simd_eq(0).to_bitmask() & bit_range(0..CHUNK as i64);
            if changed != 0 {
                let start = columns.map_or(x as i64 + i64::from(changed.trailing_zeros()), |columns| columns.start);
                columns = Some(start..x as i64 + i64::from(changed.ilog2()) + 1);
            }
        }
        let columns = columns?;
        let mut rows = 0..rect.height as usize;
        while are_alike(present, older, rows.start * side, &chunks) {
            rows.start += 1;
        }
        while are_alike(present, older, (rows.end - 1) * side, &chunks) {
            rows.end -= 1;
        }
        Some(Rect::between(columns, rows.start as i64..rows.end as i64).moved(rect.x - left as i64, rect.y))
    }

    /// Takes the states of `rect`, which is on the grid, from a patch. If it fails, the cells are as they were.
    pub fn write(&mut self, patch: StatePatch, rect: Rect) -> Result<()> {
        let [columns, rows] = self.segments(rect);
        let parts = rows.flat_map(|down| columns.clone().map(move |across| (across, down)));
        let parts = parts.map(|(across, down)| Rect::new(across.start, down.start, across.len as u64, down.len as u64));
        for part in parts.clone().filter(|&part| patch.rows_in(part).any(|(.., row)| row.iter().any(|&it| it != 0))) {
            self.obtain(part.x, part.y)?;
        }
        for part in parts {
            let tile = self.tile_at(part.x, part.y);
            for (x, y, states) in patch.rows_in(part).filter(|_| tile != NO_TILE) {
                let first = self.place(tile, x, y);
                bytemuck::cast_slice_mut(&mut self.present)[first..][..states.len()].copy_from_slice(states);
            }
        }
        Ok(())
    }
}

/// Each lane's number.
#[inline(always)]
fn lanes<S: Simd>(simd: S) -> u8x32<S> {
    u8x32::from_fn(simd, |lane| lane as u8)
}

#[inline(always)]
fn are_alike(a: &[u8], b: &[u8], row_start: usize, chunks: &Range<usize>) -> bool {
    let mut places = (row_start + chunks.start..row_start + chunks.end).step_by(CHUNK);
    places.all(|place| array_at::<_, CHUNK>(a, place) == array_at(b, place))
}

fn is_empty(words: &[u64]) -> bool {
    words.chunks(CHUNK).all(|words| words.iter().fold(0, |used, word| used | word) == 0)
}

#[derive(Clone)]
pub struct Segments {
    rest: Range<i64>,
    offset: usize,
    /// The grid, if it wraps along this axis.
    round: Option<Range<i64>>,
    side: i64,
}

impl Iterator for Segments {
    type Item = Segment;

    #[inline(always)]
    fn next(&mut self) -> Option<Segment> {
        if self.rest.is_empty() {
            return None;
        }
        let mut start = self.rest.start;
        let mut len = self.rest.end - start;
        if let Some(round) = &self.round {
            if !round.contains(&start) {
                start = round.start + (start - round.start).rem_euclid(round.end - round.start);
            }
            len = len.min(round.end - start);
        }
        len = len.min(self.side - (start & (self.side - 1)));
        let segment = Segment { offset: self.offset, start, len: len as usize };
        self.rest.start += len;
        self.offset += segment.len;
        Some(segment)
    }
}
