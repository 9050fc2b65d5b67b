//! The squares of bytes that exist, and copying rectangles out of them and into them.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x32;
use foldhash::HashMap;

use crate::error::{Error, Result};
use crate::geometry::{Point, Rect, StatePatch, bit_range};
use crate::kernel::states::{CHUNK, StateWindow};
use crate::memory;
use crate::topology::{Edges, Topology};

/// The tile that stands for all that do not exist. It stays empty.
pub const NO_TILE: usize = 0;
const WORD: usize = size_of::<u64>();

pub struct Field {
    pub topology: Topology,
    pub side: usize,
    /// Tile after tile, and a spare chunk. Cells off the grid are 0.
    words: Vec<u64>,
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
    /// A tile, its next generation, and what names them.
    pub fn bytes_per_tile(side: usize) -> usize {
        2 * side * side + 256
    }

    pub fn new(topology: Topology, side: usize, limit: usize) -> Result<Self> {
        let most_tiles = limit / Self::bytes_per_tile(side);
        let words = memory::zeroed((side * side + CHUNK) / WORD)?;
        Ok(Self { topology, side, words, positions: vec![(0, 0)], numbers: HashMap::default(), most_tiles })
    }

    /// The tiles, with the one that stands for none.
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    fn words_per_tile(&self) -> usize {
        self.side * self.side / WORD
    }

    #[inline(always)]
    pub fn position_of(&self, x: i64, y: i64) -> Point {
        (x >> self.side.trailing_zeros(), y >> self.side.trailing_zeros())
    }

    /// The place of a cell among the bytes, given its tile.
    #[inline(always)]
    fn place(&self, tile: usize, x: i64, y: i64) -> usize {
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
        let len = self.words.len() + self.words_per_tile();
        let most = self.most_tiles.saturating_mul(self.words_per_tile()).saturating_add(CHUNK);
        memory::reserve(&mut self.words, len, most)?;
        memory::reserve(&mut self.positions, tile + 1, self.most_tiles)?;
        memory::reserve_entry(&mut self.numbers)?;
        self.words.resize(len, 0);
        self.positions.push(position);
        self.numbers.insert(position, tile);
        Ok(tile)
    }

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.words)
    }

    pub fn state(&self, x: i64, y: i64) -> u8 {
        self.bytes()[self.place(self.tile_at(x, y), x, y)]
    }

    /// The square and the states of each tile that has a live cell and meets `rect`.
    pub fn occupied(&self, rect: Rect) -> impl Iterator<Item = (StatePatch<'_>, &[u64])> {
        let side = self.side as i64;
        let tiles = self.positions.iter().zip(self.words.chunks_exact(self.words_per_tile()));
        tiles.filter_map(move |(&(column, row), words)| {
            let square = Rect::new(column * side, row * side, side as u64, side as u64);
            let patch = StatePatch { rect: square, states: bytemuck::cast_slice(words) };
            (square.overlaps(rect) && !is_empty(words)).then_some((patch, words))
        })
    }

    /// Frees the tiles that are empty.
    pub fn sweep(&mut self) {
        let len = self.words_per_tile();
        let mut kept = 1;
        self.numbers.clear();
        for tile in 1..self.len() {
            if !is_empty(&self.words[tile * len..][..len]) {
                self.words.copy_within(tile * len..(tile + 1) * len, kept * len);
                self.positions[kept] = self.positions[tile];
                self.numbers.insert(self.positions[kept], kept);
                kept += 1;
            }
        }
        self.positions.truncate(kept);
        self.words.truncate(kept * len);
        self.words.resize(kept * len + CHUNK / WORD, 0);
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

    /// Copies the cells of `rect` into a window.
    #[inline(always)]
    pub fn gather(&self, rect: Rect, window: &mut StateWindow) {
        let [columns, rows] = self.segments(rect);
        for down in rows {
            // Each chunk runs on past its segment, and the next segment writes over that.
            for across in columns.clone() {
                let first = self.place(self.tile_at(across.start, down.start), across.start, down.start);
                let target = down.offset * window.stride + across.offset;
                for x in (0..across.len).step_by(CHUNK) {
                    let from = &self.bytes()[first + x..];
                    let to = &mut window.cells[target + x..];
                    for y in 0..down.len {
                        to[y * window.stride..][..CHUNK].copy_from_slice(&from[y * self.side..][..CHUNK]);
                    }
                }
            }
        }
    }

    /// Writes a stepper's output over `rect`, which is in one `tile`, and gives the box of the cells that changed.
    #[inline(always)]
    pub fn commit<S: Simd>(&mut self, simd: S, tile: usize, rect: Rect, output: &[u8]) -> Option<Rect> {
        const LANES: [u8; CHUNK] = {
            let mut lanes = [0; CHUNK];
            let mut lane = 0;
            while lane < CHUNK {
                lanes[lane] = lane as u8;
                lane += 1;
            }
            lanes
        };
        let (stride, _) = StateWindow::output_size(rect);
        let first = self.place(tile, rect.x, rect.y);
        let cells = &mut bytemuck::cast_slice_mut::<_, u8>(&mut self.words)[first..];
        let mut columns = i64::MAX..0;
        let mut rows = i64::MAX..0;
        for x in (0..rect.width as usize).step_by(CHUNK) {
            let is_inside = u8x32::from_slice(simd, &LANES).simd_lt((rect.width as usize - x).min(CHUNK) as u8);
            let mut changed = 0;
            for y in 0..rect.height as usize {
                let chunk = &mut cells[y * self.side + x..][..CHUNK];
                let old = u8x32::from_slice(simd, chunk);
                let new = is_inside.select(u8x32::from_slice(simd, &output[y * stride + x..][..CHUNK]), old);
                chunk.copy_from_slice(new.as_slice());
                let differences = !new.simd_eq(old).to_bitmask() & bit_range(0..CHUNK as i64);
                changed |= differences;
                rows.start = rows.start.min(if differences == 0 { i64::MAX } else { y as i64 });
                rows.end = rows.end.max(if differences == 0 { 0 } else { y as i64 + 1 });
            }
            if changed != 0 {
                columns.start = columns.start.min(x as i64 + i64::from(changed.trailing_zeros()));
                columns.end = x as i64 + i64::from(changed.ilog2()) + 1;
            }
        }
        (!rows.is_empty()).then(|| Rect::between(columns, rows).moved(rect.x, rect.y))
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
                bytemuck::cast_slice_mut(&mut self.words)[first..][..states.len()].copy_from_slice(states);
            }
        }
        Ok(())
    }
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
