//! The plain stepper, one cell at a time, that every engine is tested against.
//!
//! It imports nothing from the rest of the crate. It reads rules and grids for itself, and knows
//! B0 and the edges only from their definitions, so a fault there cannot hide by being shared.

use std::collections::BTreeSet;

pub type Cell = (i64, i64);
pub type CellSet = BTreeSet<Cell>;
/// A cell and its neighbours, as rows from the top.
pub type Square = [[bool; 3]; 3];

/// Whether the centre of `square` lives under a rule: one in B/S notation with plain counts, or
/// one of the few others that the tests use.
pub fn lives(rule: &str, square: Square) -> bool {
    let [[nw, n, ne], [w, centre, e], [sw, s, se]] = square;
    let count = |cells: &[bool]| cells.iter().filter(|&&alive| alive).count();
    let ring = [n, ne, e, se, s, sw, w, nw];
    let all = count(&ring);
    let sides = count(&[n, e, s, w]);
    let is_2a = all == 2 && (0..8).any(|i| ring[i] && ring[(i + 1) % 8]);
    let is_3i = all == 3 && [[nw, n, ne], [ne, e, se], [se, s, sw], [sw, w, nw]].contains(&[true; 3]);
    let is_2i = all == 2 && ((n && s) || (w && e));
    let has_diagonal = (nw && se) || (ne && sw);
    let is_2n = all == 2 && has_diagonal;
    let is_3q = all == 3 && has_diagonal && sides == 1;
    let is_4q = all == 4 && [[w, nw, n, se], [n, ne, e, sw], [e, se, s, nw], [s, sw, w, ne]].contains(&[true; 4]);
    match (rule, centre) {
        ("W110", _) => centre || (n && !nw) || n != ne,
        ("B2-a/S12", false) => all == 2 && !is_2a,
        ("B2-a/S12", true) => all == 1 || all == 2,
        ("B02-a3i/S1e2", false) => all == 0 || (all == 2 && !is_2a) || is_3i,
        ("B02-a3i/S1e2", true) => (all == 1 && sides == 1) || all == 2,
        ("B3/S2-i34q", false) => all == 3,
        ("B3/S2-i34q", true) => (all == 2 && !is_2i) || all == 3 || is_4q,
        ("B2n3/S23-q", false) => is_2n || all == 3,
        ("B2n3/S23-q", true) => all == 2 || (all == 3 && !is_3q),
        _ => {
            let (counts, neighbours) = match (rule.strip_suffix('H'), rule.strip_suffix('V')) {
                (Some(counts), _) => (counts, count(&[nw, n, w, e, s, se])),
                (_, Some(counts)) => (counts, sides),
                _ => (rule, all),
            };
            let (birth, survival) = counts[1..].split_once("/S").unwrap();
            let digits = if centre { survival } else { birth };
            digits.chars().any(|digit| digit.to_digit(10).unwrap() as usize == neighbours)
        }
    }
}

/// One direction of a grid. A size of 0 is infinite.
#[derive(Clone, Copy)]
struct Side {
    start: i64,
    size: i64,
    is_twisted: bool,
    shift: i64,
}

impl Side {
    /// Reads `30`, `30*` or `30*+1`.
    fn parse(text: &str) -> Self {
        let (size, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let is_twisted = size.ends_with('*');
        let size: i64 = size.trim_end_matches('*').parse().unwrap();
        Self { start: -(size / 2), size, is_twisted, shift: shift.parse().unwrap_or(0) }
    }

    fn is_before(self, at: i64) -> bool {
        self.size > 0 && at < self.start
    }

    fn is_after(self, at: i64) -> bool {
        self.size > 0 && at >= self.start + self.size
    }

    fn wrapped(self, at: i64) -> i64 {
        if self.size == 0 { at } else { self.start + (at - self.start).rem_euclid(self.size) }
    }

    fn mirrored(self, at: i64) -> i64 {
        self.start + self.size - 1 - (at - self.start)
    }

    fn nearest(self, at: i64) -> i64 {
        at.clamp(self.start, self.start + self.size - 1)
    }
}

/// A grid as it is written after a rule's colon.
#[derive(Clone, Copy)]
pub struct Grid {
    letter: char,
    across: Side,
    down: Side,
}

impl Grid {
    pub fn parse(text: &str) -> Self {
        let (across, down) = text[1..].split_once(',').unwrap_or((&text[1..], &text[1..]));
        Self { letter: text.chars().next().unwrap(), across: Side::parse(across), down: Side::parse(down) }
    }

    /// The cell that is seen at a position on the grid or next to it, if there is one.
    pub fn seen_at(&self, (x, y): Cell) -> Option<Cell> {
        let Self { letter, across, down } = *self;
        let off_side = across.is_before(x) || across.is_after(x);
        let off_end = down.is_before(y) || down.is_after(y);
        let (x, y) = match letter {
            _ if !off_side && !off_end => (x, y),
            'P' => return None,
            'T' if across.shift != 0 && down.is_before(y) => (x - across.shift, y),
            'T' if across.shift != 0 && down.is_after(y) => (x + across.shift, y),
            'T' if across.is_before(x) => (x, y - down.shift),
            'T' if across.is_after(x) => (x, y + down.shift),
            'K' if across.is_twisted && off_end => (across.mirrored(x) - across.shift, y),
            'K' if down.is_twisted && off_side => (x, down.mirrored(y) - down.shift),
            'T' | 'K' => (x, y),
            'C' | 'S' if off_side && off_end => (across.nearest(x), down.nearest(y)),
            'C' if off_end => (across.mirrored(x), y),
            'C' => (x, down.mirrored(y)),
            // The top joins the left side, and the bottom the right.
            'S' => (down.nearest(y), across.nearest(x)),
            _ => panic!("there is no grid {letter}"),
        };
        Some((across.wrapped(x), down.wrapped(y)))
    }
}

/// Cells in their true states.
#[derive(Clone)]
pub struct World {
    rule: String,
    grid: Grid,
    is_board: bool,
    /// The state of empty space, and of what lies past a plain edge.
    background: bool,
    /// The cells that are not in that state.
    pub cells: CellSet,
}

impl World {
    /// Generation 0 under a rule that may name a grid. Cells that are off it are dropped.
    pub fn new(rule: &str, cells: &CellSet) -> Self {
        let (rule, grid) = rule.split_once(':').unwrap_or((rule, "P0,0"));
        let grid = Grid::parse(grid);
        // Where empty space comes alive and stays so, Golly has it alive from the start.
        let background = lives(rule, [[false; 3]; 3]) && lives(rule, [[true; 3]; 3]);
        let cells = cells.iter().copied().filter(|&cell| grid.seen_at(cell) == Some(cell)).collect();
        Self { rule: rule.into(), grid, is_board: false, background, cells }
    }

    /// A board, whose top-left cell is (0, 0) and whose background is always dead.
    pub fn board(rule: &str, width: usize, height: usize, wraps: bool, cells: &CellSet) -> Self {
        let side = |size: usize| Side { start: 0, size: size as i64, is_twisted: false, shift: 0 };
        let grid = Grid { letter: if wraps { 'T' } else { 'P' }, across: side(width), down: side(height) };
        Self { rule: rule.into(), grid, is_board: true, background: false, cells: cells.clone() }
    }

    pub fn advance(&mut self, generations: u64) {
        for _ in 0..generations {
            let background = !self.is_board && lives(&self.rule, [[self.background; 3]; 3]);
            let stands_out = |&cell: &Cell| lives(&self.rule, self.square(cell)) != background;
            self.cells = self.candidates().into_iter().filter(stands_out).collect();
            self.background = background;
        }
    }

    fn square(&self, (x, y): Cell) -> Square {
        let is_alive = |at: Cell| self.background ^ self.grid.seen_at(at).is_some_and(|at| self.cells.contains(&at));
        [-1, 0, 1].map(|dy| [-1, 0, 1].map(|dx| is_alive((x + dx, y + dy))))
    }

    /// Every cell of a board or a small grid; elsewhere, those beside one that stands out.
    fn candidates(&self) -> CellSet {
        const SMALL_GRID: i64 = 1 << 16;
        let Grid { across, down, .. } = self.grid;
        if self.is_board || (1..=SMALL_GRID).contains(&(across.size * down.size)) {
            let column = |x| (0..down.size).map(move |y| (across.start + x, down.start + y));
            return (0..across.size).flat_map(column).collect();
        }
        let around = |&(x, y): &Cell| (-1..=1).flat_map(move |dy| (-1..=1).map(move |dx| (x + dx, y + dy)));
        self.cells.iter().flat_map(around).filter_map(|at| self.grid.seen_at(at)).collect()
    }
}
