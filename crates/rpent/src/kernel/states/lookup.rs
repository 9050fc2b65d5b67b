//! Any rule on the 3×3 square, by remembering what it does to small squares.
//!
//! The machines that such rules are made for have few distinct squares, however many states they have. So the rule's
//! own function is seldom called, and need not be fast.
//!
//! | Square | Gives | For |
//! |---|---|---|
//! | 8×8 | Its middle 4×4, two generations on | HashLife |
//! | 4×4 | Its middle 2×2, a generation on | The tiles, and a miss of the above |
//! | 3×3 | Its centre, a generation on | A miss of the above |

use std::sync::Arc;

use super::window::Frame;
use crate::error::Result;
use crate::geometry::AROUND;
use crate::hash::{GOLDEN, mix};
use crate::kernel::Work;
use crate::memory::{self, Zeroable};
use crate::rule::{Local, Square, place};

/// The work of looking for a square of each side.
const EIGHT_WORK: Work = 12;
const FOUR_WORK: Work = 4;
const THREE_WORK: Work = 5;
/// An 8×8 square that is not found is stepped as nine 4×4 squares, and then four.
const FOURS_PER_EIGHT: Work = 9 + 4;
/// That of the rule's function, and of each block of a table's rows.
const RULE_WORK: Work = 20;
const TABLE_BLOCK_WORK: Work = 4;
/// More blocks than this are not in the processor's cache, and take this much more each.
const NEAR_BLOCKS: Work = 512;
const FAR_BLOCK_WORK: Work = 100;

/// The most entries for each side. More would fall out of the processor's cache, and find few more.
const MOST_EIGHTS: usize = 1 << 15;
const MOST_FOURS: usize = 1 << 16;
const MOST_THREES: usize = 1 << 14;

/// Rows of cells, each with its first cell in the low byte.
pub type Four = [u32; 4];
type Two = [u16; 2];
/// Its quarters, in reading order.
pub type Eight = [Four; 4];

#[inline(always)]
fn hash_four(four: Four) -> u64 {
    let [upper, lower] = bytemuck::cast(four);
    mix(upper, lower)
}

/// Squares that overlap share the work of hashing their quarters.
#[inline(always)]
fn hash_eight([nw, ne, sw, se]: Eight) -> u64 {
    mix(hash_four(nw) ^ hash_four(ne).rotate_left(17), hash_four(sw) ^ hash_four(se).rotate_left(17))
}

#[inline(always)]
pub fn rows_of(eight: Eight) -> [u64; 8] {
    std::array::from_fn(|y| u64::from(eight[y / 4 * 2][y % 4]) | u64::from(eight[y / 4 * 2 + 1][y % 4]) << u32::BITS)
}

#[inline(always)]
pub fn quarters_of(rows: [u64; 8]) -> Eight {
    std::array::from_fn(|quarter| std::array::from_fn(|y| (rows[quarter / 2 * 4 + y] >> (quarter % 2 * 32)) as u32))
}

/// A key can be in only one entry, where it replaces any other. Zeros give zeros, so an unused entry is true.
struct Cache<K, V> {
    entries: Vec<(K, V)>,
    shift: u32,
}

impl<K: Zeroable, V: Zeroable> Cache<K, V> {
    fn new(most: usize, bytes: usize) -> Result<Self> {
        let bits = (bytes / size_of::<(K, V)>()).clamp(2, most).ilog2();
        Ok(Self { entries: memory::untouched(1 << bits, 1 << bits)?, shift: u64::BITS - bits })
    }

    #[inline(always)]
    fn place(&self, hash: u64) -> usize {
        (hash.wrapping_mul(GOLDEN) >> self.shift) as usize
    }
}

pub struct Lookup {
    rule: Arc<Local>,
    rule_work: Work,
    /// All ones at the cells that the rule can see, so that the others do not tell squares apart.
    seen_of_four: Four,
    seen_of_three: Square,
    eights: Cache<Eight, Four>,
    fours: Cache<Four, Two>,
    threes: Cache<Square, u8>,
    /// What misses have cost since this was last taken.
    work: Work,
}

impl Lookup {
    pub fn new(rule: &Arc<Local>, bytes: usize) -> Result<Self> {
        let sees = |step| step == (0, 0) || rule.neighbours().has(step);
        let mut seen_of_four = [0; 4];
        for (x, y) in AROUND.into_iter().filter(|&step| sees(step)) {
            let pair = u32::from(u16::MAX) << (8 * (x + 1));
            seen_of_four[(y + 1) as usize..][..2].iter_mut().for_each(|row| *row |= pair);
        }
        Ok(Self {
            rule: Arc::clone(rule),
            rule_work: Self::rule_work(rule),
            seen_of_four,
            seen_of_three: AROUND.map(|step| if sees(step) { u8::MAX } else { 0 }),
            eights: Cache::new(MOST_EIGHTS, bytes / 2)?,
            fours: Cache::new(MOST_FOURS, bytes / 3)?,
            threes: Cache::new(MOST_THREES, bytes / 6)?,
            work: 0,
        })
    }

    pub fn work_for(width: usize, height: usize) -> Work {
        FOUR_WORK * (width.div_ceil(2) * height.div_ceil(2)) as Work
    }

    /// The work of one call of the rule's function.
    pub fn rule_work(rule: &Local) -> Work {
        let blocks = if let Local::Table(table) = rule { table.blocks() as Work } else { 0 };
        RULE_WORK + TABLE_BLOCK_WORK * blocks + FAR_BLOCK_WORK * blocks.saturating_sub(NEAR_BLOCKS)
    }

    pub fn take_work(&mut self) -> Work {
        std::mem::take(&mut self.work)
    }

    pub fn step(&mut self, frame: Frame) {
        let Frame { cells, next, stride, width, height, .. } = frame;
        for y in (0..height).step_by(2) {
            let rows: [&[u8]; 4] = std::array::from_fn(|down| &cells[(y + down) * stride..][..width + 2]);
            let (upper, lower) = next[y * stride..].split_at_mut(stride);
            let outputs = upper[..width].as_chunks_mut().0.iter_mut().zip(lower.as_chunks_mut().0);
            for (x, (upper, lower)) in (0..).step_by(2).zip(outputs) {
                let four = rows.map(|row| u32::from_le_bytes(*row[x..].first_chunk().expect("there is a margin")));
                [*upper, *lower] = self.step_four(four).map(u16::to_le_bytes);
            }
        }
    }

    /// The squares are looked for together, so that their misses in the processor's cache overlap.
    #[inline(always)]
    pub fn step_eights<const COUNT: usize>(&mut self, eight_at: impl Fn(usize) -> Eight) -> [Four; COUNT] {
        self.work += COUNT as Work * EIGHT_WORK;
        let mut places = [0; COUNT];
        for (number, place) in places.iter_mut().enumerate() {
            *place = self.eights.place(hash_eight(eight_at(number)));
            memory::prefetch(&self.eights.entries, *place);
        }
        let mut middles = [[0; 4]; COUNT];
        for (number, (middle, place)) in middles.iter_mut().zip(places).enumerate() {
            let eight = eight_at(number);
            let (key, known) = &self.eights.entries[place];
            let pairs = key.as_flattened().iter().zip(eight.as_flattened());
            let differences = pairs.fold(0, |differences, (a, b)| differences | a ^ b);
            *middle = if differences == 0 { *known } else { self.learn_eight(eight, place) };
        }
        middles
    }

    /// The same middle after only one generation.
    pub fn step_eight_once(&mut self, eight: Eight) -> Four {
        self.work += 4 * FOUR_WORK;
        let inner = rows_of(eight).map(|row| row >> u8::BITS);
        self.step_rows(&inner[1..]).map(|row| row as u32)
    }

    #[inline(never)]
    fn learn_eight(&mut self, eight: Eight, place: usize) -> Four {
        self.work += FOURS_PER_EIGHT * FOUR_WORK;
        let six: [u64; 6] = self.step_rows(&rows_of(eight));
        let middle = self.step_rows(&six).map(|row| row as u32);
        self.eights.entries[place] = (eight, middle);
        middle
    }

    /// Steps a square, which loses a cell on each side.
    #[inline(always)]
    fn step_rows<const SIDE: usize>(&mut self, rows: &[u64]) -> [u64; SIDE] {
        let mut next = [0; SIDE];
        for y in (0..SIDE).step_by(2) {
            for shift in (0..SIDE * 8).step_by(16) {
                let [upper, lower] = self.step_four(std::array::from_fn(|down| (rows[y + down] >> shift) as u32));
                next[y] |= u64::from(upper) << shift;
                next[y + 1] |= u64::from(lower) << shift;
            }
        }
        next
    }

    #[inline(always)]
    fn step_four(&mut self, four: Four) -> Two {
        let four: Four = std::array::from_fn(|y| four[y] & self.seen_of_four[y]);
        let place = self.fours.place(hash_four(four));
        let (key, middle) = self.fours.entries[place];
        if key == four { middle } else { self.learn_four(four, place) }
    }

    #[inline(never)]
    fn learn_four(&mut self, four: Four, place: usize) -> Two {
        let cells = four.map(u32::to_le_bytes);
        let mut next = |x: usize, y: usize| self.step_three(std::array::from_fn(|i| cells[y + i / 3][x + i % 3]));
        let middle = [0, 1].map(|y| u16::from_le_bytes([next(0, y), next(1, y)]));
        self.fours.entries[place] = (four, middle);
        middle
    }

    #[inline(always)]
    fn step_three(&mut self, square: Square) -> u8 {
        self.work += THREE_WORK;
        // A tree is as quick as a cache.
        if let Local::Tree(tree) = &*self.rule {
            return tree.next(&square);
        }
        let square: Square = std::array::from_fn(|i| square[i] & self.seen_of_three[i]);
        let first = u64::from_le_bytes(*square.first_chunk().expect("it has nine cells"));
        let place = self.threes.place(mix(first, square[place::SE].into()));
        let entry = &mut self.threes.entries[place];
        if entry.0 != square {
            self.work += self.rule_work;
            *entry = (square, self.rule.next(&square));
        }
        entry.1
    }
}
