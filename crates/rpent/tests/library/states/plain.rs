//! The plain stepper for states, one cell at a time. It knows a rule only as a function, and nothing of the library.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

#[allow(dead_code)]
#[path = "../../../src/reference.rs"]
mod two_states;

pub use two_states::{Cell, Grid, lives};

/// The cells that are not in state 0.
pub type States = BTreeMap<Cell, u8>;

/// What a cell can see.
pub struct Sight<'a> {
    state_at: &'a dyn Fn(Cell) -> u8,
    /// Its x + y is odd, counted from the corner of any grid.
    pub is_odd: bool,
}

impl Sight<'_> {
    pub fn at(&self, dx: i64, dy: i64) -> u8 {
        (self.state_at)((dx, dy))
    }

    pub fn square(&self, is_alive: impl Fn(u8) -> bool) -> [[bool; 3]; 3] {
        [-1, 0, 1].map(|dy| [-1, 0, 1].map(|dx| is_alive(self.at(dx, dy))))
    }
}

#[derive(Clone)]
pub struct Law {
    pub reach: i64,
    pub next: Rc<dyn Fn(&Sight) -> u8>,
}

impl Law {
    pub fn new(reach: i64, next: impl Fn(&Sight) -> u8 + 'static) -> Self {
        Self { reach, next: Rc::new(next) }
    }

    fn next_amid(&self, state: u8) -> u8 {
        (self.next)(&Sight { state_at: &|_| state, is_odd: false })
    }
}

#[derive(Clone)]
pub struct World {
    law: Law,
    grid: Grid,
    corner: Cell,
    /// The state of empty space, which is 1 only under B0. The cells are held as their states XOR this.
    background: u8,
    pub cells: States,
}

impl World {
    /// `grid` is as it is written after a rule's colon. Cells that are off it are dropped.
    pub fn new(law: &Law, grid: &str, cells: &States) -> Self {
        let sides = grid.split(|c: char| !c.is_ascii_digit()).filter_map(|side| side.parse::<i64>().ok());
        let sides: Vec<i64> = sides.chain([0, 0]).collect();
        let grid = Grid::parse(if grid.is_empty() { "P0,0" } else { grid });
        let on_grid = cells.iter().filter(|&(&cell, _)| grid.seen_at(cell) == Some(cell));
        Self {
            law: law.clone(),
            grid,
            corner: (-(sides[0] / 2), -(sides[1] / 2)),
            background: u8::from(law.next_amid(0) == 1 && law.next_amid(1) == 1),
            cells: on_grid.map(|(&cell, &state)| (cell, state)).collect(),
        }
    }

    pub fn advance(&mut self, generations: u64) {
        let reach = self.law.reach;
        for _ in 0..generations {
            let held: HashMap<Cell, u8> = self.cells.clone().into_iter().collect();
            let background = self.law.next_amid(self.background);
            let widened: BTreeSet<Cell> =
                held.keys().flat_map(|&(x, y)| (x - reach..=x + reach).map(move |x| (x, y))).collect();
            let near = widened.into_iter().flat_map(|(x, y)| (y - reach..=y + reach).map(move |y| (x, y)));
            let near: BTreeSet<Cell> = near.filter_map(|cell| self.grid.seen_at(cell)).collect();
            let next = |(x, y): Cell| {
                let state_at = |(dx, dy): Cell| {
                    self.background ^ self.grid.seen_at((x + dx, y + dy)).and_then(|at| held.get(&at)).unwrap_or(&0)
                };
                let is_odd = (x - self.corner.0 + y - self.corner.1) % 2 != 0;
                background ^ (self.law.next)(&Sight { state_at: &state_at, is_odd })
            };
            self.cells = near.into_iter().map(|cell| (cell, next(cell))).filter(|&(_, state)| state != 0).collect();
            self.background = background;
        }
    }
}
