//! Writes the shaders. One is made for each rule and kind of tiling, but sizes come with each dispatch.

mod diagram;
mod rule;

use bytemuck::{Pod, Zeroable};

pub use rule::RuleSource;

use super::parts::Part;
use super::tiling::{Exchange, MOST_THREADS, Tiling, WORD_CELLS};

const RECEIPT: &str = include_str!("receipt.wgsl");
/// A shader's words are narrower than the host's.
const WORDS_PER_HOST_WORD: u32 = u64::BITS / WORD_CELLS;
/// The words that a thread of the counting shader adds up.
const WORDS_PER_COUNTER: u32 = 64;

/// What a dispatch of the stepping shader is told, as `step.wgsl` has it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Job {
    width: u32,
    height: u32,
    stride: u32,
    tiles: u32,
    threads_across: u32,
    threads_down: u32,
    tiles_across: u32,
    tiles_down: u32,
    first_group: u32,
    generations: u32,
    starts_odd: u32,
}

impl Job {
    pub fn new(tiling: &Tiling, first_group: u32, generations: u32, starts_odd: bool) -> Self {
        debug_assert!(generations <= tiling.most_generations());
        Self {
            width: tiling.shape.width as u32,
            height: tiling.shape.height as u32,
            stride: WORDS_PER_HOST_WORD * tiling.shape.words_per_row() as u32,
            tiles: tiling.tiles,
            threads_across: tiling.across.threads,
            threads_down: tiling.down.threads,
            tiles_across: tiling.across.tiles,
            tiles_down: tiling.down.tiles,
            first_group,
            generations,
            starts_odd: starts_odd.into(),
        }
    }
}

/// What a dispatch of the counting shader is told, as `count.wgsl` has it. Its words have 32 bits.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Tally {
    first_word: u32,
    board_words: u32,
    boards: u32,
    board_threads: u32,
    pub first_group: u32,
}

impl Tally {
    pub fn new(part: &Part) -> Self {
        let boards = part.boards.len() as u32;
        let first_word = WORDS_PER_HOST_WORD * part.offset as u32;
        let board_words = WORDS_PER_HOST_WORD * part.words.len() as u32 / boards;
        Self { first_word, board_words, boards, board_threads: board_words.div_ceil(WORDS_PER_COUNTER), first_group: 0 }
    }

    pub fn groups(self) -> u32 {
        (self.boards * self.board_threads).div_ceil(MOST_THREADS)
    }
}

pub fn counting() -> String {
    format!("const THREADS = {MOST_THREADS}u;\n{RECEIPT}{}", include_str!("count.wgsl"))
}

pub fn stepping(tiling: &Tiling, rule: &RuleSource) -> String {
    let exchange = match tiling.exchange {
        Exchange::None => include_str!("exchange_none.wgsl"),
        Exchange::Shuffles => include_str!("exchange_shuffles.wgsl"),
        Exchange::Memory => include_str!("exchange_memory.wgsl"),
    };
    let unrolled = unrolled(tiling.rows, rule.alternates);
    [&constants(tiling), RECEIPT, exchange, &rule.text, &unrolled, include_str!("step.wgsl")].concat()
}

fn constants(tiling: &Tiling) -> String {
    let counts = [
        ("THREADS", tiling.threads),
        ("ROWS", tiling.rows),
        ("LAST_ROWS", tiling.last_rows),
        ("MARGIN_ROWS", tiling.margin_rows),
    ];
    let flags = [
        ("WRAPS_X", tiling.shape.wrap_x),
        ("WRAPS_Y", tiling.shape.wrap_y),
        ("SPANS_WIDTH", tiling.across.spans_board()),
        ("SPANS_HEIGHT", tiling.down.spans_board()),
        ("IS_ONE_THREAD_WIDE", tiling.across.threads == 1),
        ("IS_ONE_THREAD_TALL", tiling.down.threads == 1),
        ("IS_RAGGED", !tiling.shape.width.is_multiple_of(WORD_CELLS as usize)),
        // Shuffles need no memory, but only a barrier is sure to bring threads together again after a branch.
        ("HAS_BARRIERS", tiling.down.threads > 1 || tiling.exchange != Exchange::None),
    ];
    let counts = counts.map(|(name, count)| format!("const {name} = {count}u;\n"));
    let flags = flags.map(|(name, flag)| format!("const {name} = {flag};\n"));
    counts.concat() + &flags.concat()
}

/// The loops over a thread's rows, written out.
fn unrolled(rows: u32, alternates: bool) -> String {
    let own_rows = |verb: &str| (1..=rows).map(|i| format!("{verb}_row({i}u); ")).collect::<String>();
    let pairs = |odd: bool| (1..=rows).step_by(2).map(|i| format!("step_pair({i}u, {odd}); ")).collect::<String>();
    let step = match alternates {
        true => format!("if odd {{ {} }} else {{ {} }}", pairs(true), pairs(false)),
        false => pairs(false),
    };
    [
        format!("fn load_rows() {{ {} }}\n", own_rows("load")),
        format!("fn mask_rows() {{ {} }}\n", own_rows("mask")),
        format!("fn show_rows() {{ show_row(0u); {} show_row(ROWS + 1u); }}\n", own_rows("show")),
        format!("fn step_rows(odd: bool) {{ {step} }}\n"),
        format!("fn store_rows() {{ {} }}\n", own_rows("store")),
    ]
    .concat()
}
