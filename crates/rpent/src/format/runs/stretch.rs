//! The cells of a row that have been read and not yet handed on, and the quick way to read more.
//!
//! In a soup nothing about the next byte can be predicted, so the only branch is the one that leaves.

use super::CAPITALS;
use crate::error::Result;
use crate::geometry::bit_range;
use crate::quadtree::{Builder, Grain};

/// The longest run that a stretch takes, and the cells that it holds as bits. It is all ones, so that one test bounds
/// two numbers.
pub const LONGEST_PLAIN: u64 = 63;
/// The cells that it holds as states.
const MOST_STATES: u64 = 1024;
/// Any run writes this many states, of which the next run writes over those that are too many.
const FILL_WIDTH: usize = LONGEST_PLAIN as usize + 1;

/// What a byte does to the count and the cells, as numbers, so that reading it takes no branch.
#[derive(Clone, Copy)]
struct Effect {
    count_factor: u8,
    digit: u8,
    /// All ones for a tag, which uses up the count.
    run_mask: u8,
    state: u8,
}

static BIT_EFFECTS: [Effect; 256] = effects(false);
static STATE_EFFECTS: [Effect; 256] = effects(true);

const fn effects(has_states: bool) -> [Effect; 256] {
    const NONE: Effect = Effect { count_factor: 0, digit: 0, run_mask: 0, state: 0 };
    const DEAD: Effect = Effect { run_mask: u8::MAX, ..NONE };
    let mut effects = [NONE; 256];
    effects[b'b' as usize] = DEAD;
    effects[b'o' as usize] = Effect { state: 1, ..DEAD };
    let mut digit = 0;
    while digit < 10 {
        effects[(b'0' + digit) as usize] = Effect { count_factor: 10, digit, ..NONE };
        digit += 1;
    }
    let mut state = 0;
    while has_states && state <= CAPITALS {
        let tag = if state == 0 { b'.' } else { b'A' + state - 1 };
        effects[tag as usize] = Effect { state, ..DEAD };
        state += 1;
    }
    effects
}

impl Effect {
    /// The cells that it adds after this count, and the count that it leaves. With neither, the byte is a leading zero
    /// or an unknown tag.
    #[inline(always)]
    fn after(self, count: u64) -> (u64, u64) {
        (count.max(1) & u64::from(self.run_mask), count * u64::from(self.count_factor) + u64::from(self.digit))
    }
}

pub struct Stretch {
    cells: Cells,
    pub len: u64,
}

enum Cells {
    Bits(u64),
    States(Box<[u8; MOST_STATES as usize + FILL_WIDTH]>),
}

impl Stretch {
    pub fn new(grain: Grain) -> Self {
        let cells = match grain {
            Grain::Bits => Cells::Bits(0),
            Grain::States => Cells::States(Box::new([0; _])),
        };
        Self { cells, len: 0 }
    }

    pub fn has_room_for(&self, run: u64) -> bool {
        let most = if matches!(self.cells, Cells::Bits(_)) { LONGEST_PLAIN } else { MOST_STATES };
        run <= LONGEST_PLAIN && self.len + run <= most
    }

    /// There must be room.
    pub fn push(&mut self, state: u8, run: u64) {
        match &mut self.cells {
            Cells::Bits(word) => *word |= if state == 0 { 0 } else { bit_range(0..run as i64) << self.len },
            Cells::States(states) => states[self.len as usize..][..FILL_WIDTH].fill(state),
        }
        self.len += run;
    }

    /// Reads counts and one-letter tags up to the `highest` state for as long as they fit, and returns how many bytes.
    #[inline]
    pub fn read(&mut self, bytes: &[u8], pending_count: &mut u64, highest: u8) -> usize {
        let mut len = self.len;
        let mut count = *pending_count;
        let mut taken = 0;
        match &mut self.cells {
            Cells::Bits(stored) => {
                let mut word = *stored;
                for &byte in bytes {
                    let effect = BIT_EFFECTS[usize::from(byte)];
                    let (run, next_count) = effect.after(count);
                    if ((len + run) | next_count > LONGEST_PLAIN) | (run | next_count == 0) {
                        break;
                    }
                    let live = u64::from(effect.state);
                    word |= ((live << run) - live) << len;
                    len += run;
                    count = next_count;
                    taken += 1;
                }
                *stored = word;
            }
            Cells::States(states) => {
                for &byte in bytes {
                    let effect = STATE_EFFECTS[usize::from(byte)];
                    let (run, next_count) = effect.after(count);
                    let is_plain = (1..=LONGEST_PLAIN).contains(&(run | next_count)) & (effect.state <= highest);
                    if !is_plain | (len + run > MOST_STATES) {
                        break;
                    }
                    states[len as usize..][..FILL_WIDTH].fill(effect.state);
                    len += run;
                    count = next_count;
                    taken += 1;
                }
            }
        }
        self.len = len;
        *pending_count = count;
        taken
    }

    /// Hands the cells on, from (`x`, `y`), and returns how many there were.
    pub fn empty_into(&mut self, builder: &mut Builder, x: i64, y: i64) -> Result<u64> {
        match &mut self.cells {
            Cells::Bits(word) => builder.add_word(x, y, std::mem::take(word))?,
            Cells::States(states) => builder.add_states(x, y, &states[..self.len as usize])?,
        }
        Ok(std::mem::take(&mut self.len))
    }
}
