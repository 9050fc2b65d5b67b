//! How boards are shared among a GPU's threads.
//!
//! A thread keeps a few dozen rows of one 32-bit word in its registers. A *tile* is a rectangle of threads, and a
//! workgroup has as many tiles as fit.
//!
//! ```text
//!     a tile of a large board            a tile that spans a small one
//!
//!     . . . . . . . . . . .                  +---+---+
//!     . +---+---+---+---+ .                  |   |   |     Threads at opposite sides are neighbours, so
//!     . |   |   |   |   | .                  +---+---+     there is no margin, and nothing is spoilt.
//!     . +---+---+---+---+ .                  |   |   |
//!     . . . . . . . . . . .                  +---+---+
//! ```
//!
//! As in the dense engine, a margin spoils from the outside in and is thrown away. It is a word wide, and a row deep
//! for each generation. The two directions are decided apart, so a tile may span a board's width and not its height.

use crate::engine::dense::bands::Shape;

pub const WORD_CELLS: u32 = u32::BITS;
/// The largest workgroup that every device has.
pub const MOST_THREADS: u32 = 256;
/// The threads of the widest tile: a warp, which reads a row in one go.
pub const WIDEST: u32 = 32;
/// To the west and to the east of a tile, as `step.wgsl` has it.
const MARGIN_WORDS: u32 = 1;
/// With no margin to spoil, this many generations make loading and storing a small share of a dispatch.
const GENERATIONS_WITHOUT_MARGINS: u32 = 128;
/// Besides its own rows, a thread has workgroup memory for its first and last, and for the two that it gets back.
const OTHER_ROWS_IN_MEMORY: u32 = 4;

/// How a thread gets the words to its west and east. Rows above and below always go through workgroup memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exchange {
    /// The board is one word wide.
    None,
    Shuffles,
    Memory,
}

/// What a device offers a workgroup.
#[derive(Clone, Copy)]
pub struct Room {
    /// The threads that can shuffle among themselves, if any can. It divides [`WIDEST`].
    pub lanes: Option<u32>,
    pub workgroup_bytes: u32,
}

/// One direction of a tiling.
#[derive(Clone, Copy)]
pub struct Axis {
    /// In a tile.
    pub threads: u32,
    /// In a board.
    pub tiles: u32,
}

impl Axis {
    pub fn spans_board(self) -> bool {
        self.tiles == 1
    }
}

#[derive(Clone, Copy)]
pub struct Tiling {
    pub shape: Shape,
    pub exchange: Exchange,
    pub across: Axis,
    pub down: Axis,
    /// A thread's rows: an even number, since they are stepped in pairs.
    pub rows: u32,
    /// Those of a tile's lowest threads, which are fewer where they end with the board.
    pub last_rows: u32,
    pub margin_rows: u32,
    /// In all the boards.
    pub tiles: u32,
    /// In a workgroup.
    pub threads: u32,
}

impl Tiling {
    /// For boards that fit one buffer, and threads of at most `most_rows`.
    pub fn new(shape: Shape, boards: u32, most_rows: u32, room: Room) -> Self {
        let words = (shape.width as u32).div_ceil(WORD_CELLS);
        let across = match room.lanes.unwrap_or(WIDEST) {
            _ if words <= WIDEST => Axis { threads: words, tiles: 1 },
            threads => Axis { threads, tiles: words.div_ceil(threads - 2 * MARGIN_WORDS) },
        };
        let exchange = match room.lanes {
            _ if words == 1 => Exchange::None,
            Some(lanes) if lanes.is_multiple_of(across.threads) => Exchange::Shuffles,
            Some(_) | None => Exchange::Memory,
        };
        let rows_in_memory = room.workgroup_bytes / (MOST_THREADS * size_of::<u32>() as u32) - OTHER_ROWS_IN_MEMORY;
        let most_rows = if exchange == Exchange::Memory { most_rows.min(rows_in_memory / 2 * 2) } else { most_rows };
        let margin_rows = most_rows / 2;
        debug_assert!(most_rows <= u32::BITS, "a thread has a word with a bit for each row");
        debug_assert!(margin_rows <= WORD_CELLS, "the margin at the sides lasts as long");

        let height = shape.height as u32;
        let tallest = MOST_THREADS / across.threads;
        let down = match height.div_ceil(most_rows) {
            threads if threads <= tallest => Axis { threads, tiles: 1 },
            _ => Axis { threads: tallest, tiles: height.div_ceil(tallest * most_rows - 2 * margin_rows) },
        };
        let rows = height.div_ceil(down.threads).next_multiple_of(2).min(most_rows);
        let last_rows = rows.min(height - (down.threads - 1) * rows);

        let tiles = boards * across.tiles * down.tiles;
        let tile_threads = across.threads * down.threads;
        let threads = (tiles.min(MOST_THREADS / tile_threads) * tile_threads).next_multiple_of(WIDEST);
        Self { shape, exchange, across, down, rows, last_rows, margin_rows, tiles, threads }
    }

    pub fn groups(&self) -> u32 {
        self.tiles.div_ceil(self.threads / (self.across.threads * self.down.threads))
    }

    /// The cells that a workgroup steps, margins and all.
    pub fn group_cells(&self) -> u32 {
        self.threads * self.rows * WORD_CELLS
    }

    /// The most in one dispatch.
    pub fn most_generations(&self) -> u32 {
        let has_margins = !self.across.spans_board() || !self.down.spans_board();
        if has_margins { self.margin_rows } else { GENERATIONS_WITHOUT_MARGINS }
    }
}
