//! The stated limits. `docs/limits.md` lists them for users.

/// Digits in a generation count or a position.
pub const DIGITS: usize = 301;

/// Levels in a quadtree. Walks recurse once a level, so this also bounds the stack.
pub const TREE_LEVELS: u32 = 1200;

/// Levels in a pattern that is stored. A run needs a few more.
pub const PATTERN_LEVELS: u32 = TREE_LEVELS - 4;

/// How far from the origin a cell may lie where coordinates are machine integers.
pub const COORDINATE: i64 = 1 << 61;

/// The side of a bounded grid, as in Golly.
pub const GRID_SIDE: u64 = 2_000_000_000;

/// Bytes of text read or written, without gzip.
pub const TEXT_BYTES: u64 = 2 << 30;

/// Bytes of comments kept from an input, and bytes before its first cell.
pub const COMMENT_BYTES: usize = 4 << 20;

/// Lines that an input's format is told by, besides comments. Its cells must start within them.
pub const HEAD_LINES: usize = 1 << 16;

/// Cells in a single run of live cells.
pub const LIVE_RUN: u64 = 100_000_000;

/// Lines in an input. Endless short lines reach this long before they reach the limit on bytes.
pub const INPUT_LINES: u64 = 1 << 27;

/// Bytes read or written in a format that spells out every dead cell, and so is slow to read.
pub const SPELLED_BYTES: u64 = 600 << 20;

/// Generations that are searched for a repeat. Products of two periods must fit in a machine integer.
pub const SEARCHED_GENERATIONS: u64 = 1 << 30;

/// Bytes in a census file.
#[cfg(feature = "files")]
pub const CENSUS_BYTES: u64 = 256 << 20;

/// The range of a Larger than Life rule, as in Golly.
pub const RANGE: i64 = 500;

/// Bytes in a rule file.
pub const RULE_BYTES: usize = 64 << 20;

/// Rows in a rule table once its variables and symmetries are written out, and the bits that they take.
pub const TABLE_ROWS: usize = 1 << 22;
pub const TABLE_BITS: usize = 1 << 30;

/// The side of a picture in pixels.
#[cfg(feature = "render")]
pub const PICTURE_SIDE: u32 = 8192;

/// Frames in a GIF.
#[cfg(feature = "render")]
pub const FRAMES: u64 = 100_000;
