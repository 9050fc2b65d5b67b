//! Where two patterns differ.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use serde_json::{Value, json};

use crate::analysis::panels::{Panels, drawn};
use crate::analysis::shift::shift_between;
use crate::control::Control;
use crate::engine::cells_of;
use crate::error::Result;
use crate::geometry::{Bounds, Rect};
use crate::number::counted;
use crate::options::Options;
use crate::pattern::{Marker, Pattern};
use crate::quadtree::Operation;

/// The most cells that are listed in words, and as data.
pub const MOST_TOLD: usize = 20;
pub const MOST_LISTED: usize = 10_000;
/// The largest rectangle that is drawn.
const MOST_COLUMNS: u64 = 24;
const MOST_ROWS: u64 = 40;

/// How the cells of two patterns differ. It prints as a report.
#[derive(Clone, Debug)]
pub struct Difference {
    pub(super) first: Pattern,
    /// It is placed as the first is, if both have a board or a grid of one size.
    pub(super) second: Pattern,
    /// The cells that only the first has, and only the second.
    pub(super) only: [Pattern; 2],
    /// How many are among both of those, since they are live in different states.
    in_other_states: BigUint,
    /// How far the first must move to be the second, if that is all.
    pub(super) shift: Option<[BigInt; 2]>,
}

impl Pattern {
    /// Compares the cells, at their absolute positions. Boards and grids of one size are laid corner on corner, so
    /// a board is the same as its own RLE file.
    ///
    /// ```
    /// use rpent::{Control, Options, Pattern};
    ///
    /// let [before, after]: [Pattern; 2] = ["3o!".parse()?, "2o!".parse()?];
    /// let difference = before.diff(&after, Options::new(), &mut Control::new())?;
    /// assert_eq!(difference.only_a().cells()?, [(2, 0)]);
    /// # Ok::<(), rpent::Error>(())
    /// ```
    pub fn diff(&self, other: &Self, options: Options, control: &mut Control) -> Result<Difference> {
        let limit = options.max_memory;
        let mut second = other.clone();
        if let (Some(ours), Some(theirs)) = (self.grid(), other.grid())
            && ours != theirs
            && (ours.width, ours.height) == (theirs.width, theirs.height)
        {
            let dx = ours.x - theirs.x;
            let dy = ours.y - theirs.y;
            let moved = |&Marker { cell: (x, y), value }: &Marker| Marker { cell: (x + dx, y + dy), value };
            second.cells = other.cells.translated(&dx.into(), &dy.into(), limit, control)?;
            second.markers = Vec::from_iter(other.markers.iter().map(moved)).into();
        }
        let mut unmatched = |ours: &Self, theirs: &Self| -> Result<Self> {
            let cells = ours.cells.combined(&theirs.cells, Operation::Unmatched, limit, control)?;
            let owner = if cells.states.is_some() { ours } else { self };
            Ok(Self::new(cells, owner.bare().setting))
        };
        let only = [unmatched(self, &second)?, unmatched(&second, self)?];
        let in_other_states = match self.cells.states.is_some() || second.cells.states.is_some() {
            true => {
                only[0].cells.live.combined(&only[1].cells.live, Operation::Intersection, limit, control)?.population()
            }
            false => BigUint::ZERO,
        };
        let shift = shift_between(self, &second, options, control)?.filter(|shift| *shift != [BigInt::ZERO; 2]);
        Ok(Difference { first: self.clone(), second, only, in_other_states, shift })
    }
}

/// `1 cell` or `2 cells`.
pub fn cells_in_words(count: &BigUint) -> String {
    counted(count.clone(), "cell")
}

/// `1 row of 2 cells`.
pub fn size_in_words(board: Rect) -> String {
    let rows = if board.height == 1 { "row" } else { "rows" };
    format!("{} {rows} of {}", board.height, cells_in_words(&board.width.into()))
}

/// The rectangle, if it is small enough to draw as text.
pub fn drawable(bounds: &Bounds) -> Option<Rect> {
    bounds.to_rect().ok().filter(|rect| rect.width <= MOST_COLUMNS && rect.height <= MOST_ROWS)
}

impl Difference {
    /// Whether they have the same cells. Two boards must also have one size, and under B0 the backgrounds must agree.
    /// The rules, the generations and the comments may differ.
    pub fn is_same(&self) -> bool {
        self.only.iter().all(|cells| cells.cells.live.is_empty()) && self.other_space().is_none()
    }

    /// The live cells that only the first pattern has, or has in another state.
    pub fn only_a(&self) -> &Pattern {
        &self.only[0]
    }

    /// The live cells that only the second pattern has, or has in another state.
    pub fn only_b(&self) -> &Pattern {
        &self.only[1]
    }

    /// The two boards, if their sizes differ.
    pub(super) fn other_sizes(&self) -> Option<[Rect; 2]> {
        let board = |pattern: &Pattern| pattern.grid().filter(|_| pattern.is_board());
        Some([board(&self.first)?, board(&self.second)?]).filter(|[first, second]| first != second)
    }

    /// A difference that is not one of live cells.
    pub(super) fn other_space(&self) -> Option<String> {
        if self.first.setting.is_inverted() != self.second.setting.is_inverted() {
            return Some("The background is alive in one, and dead in the other.".into());
        }
        let [first, second] = self.other_sizes()?.map(size_in_words);
        Some(format!("The boards differ in size: {first} against {second}."))
    }

    /// At most `limit` of each side's own cells, in reading order, with whether the first has them.
    pub(super) fn cells(&self, limit: usize) -> Vec<(BigInt, BigInt, bool)> {
        let sides = self.only.iter().zip([true, false]);
        let mut cells: Vec<_> = sides
            .flat_map(|(only, is_first)| only.cells.live.cells().take(limit).map(move |(x, y)| (x, y, is_first)))
            .collect();
        cells.sort_by(|a, b| (&a.1, &a.0).cmp(&(&b.1, &b.0)));
        cells
    }

    pub(super) fn count(&self) -> BigUint {
        self.only.iter().map(Pattern::population).sum::<BigUint>() - &self.in_other_states
    }

    /// The box of the cells that differ.
    fn bounds(&self) -> Option<Bounds> {
        self.only.iter().filter_map(Pattern::bounds).reduce(|a, b| a.union(&b))
    }

    /// Both patterns whole, with any board of theirs.
    pub(super) fn extent(&self) -> Option<Bounds> {
        let boxes = [&self.first, &self.second].into_iter().filter_map(Pattern::bounds);
        boxes.chain(self.first.grid().map(Bounds::from)).reduce(|a, b| a.union(&b))
    }

    /// One JSON object, as `rpent diff --json` prints it.
    pub fn to_json(&self) -> String {
        let listed = self.cells(MOST_LISTED);
        let side = |is_first: bool, only: &Pattern| {
            let cells = listed.iter().filter(|cell| cell.2 == is_first);
            let cells: Value = cells.map(|(x, y, _)| json!([x.to_string(), y.to_string()])).collect();
            json!({"count": only.population().to_string(), "cells": cells})
        };
        let bounds = self.bounds().map(|Bounds { x, y, width, height }| {
            json!({"x": x.to_string(), "y": y.to_string(), "width": width.to_string(), "height": height.to_string()})
        });
        let shift = self.shift.as_ref().map(|shift| shift.each_ref().map(BigInt::to_string));
        let only_a = side(true, self.only_a());
        let only_b = side(false, self.only_b());
        json!({
            "same": self.is_same(),
            "only_a": only_a,
            "only_b": only_b,
            "bounds": bounds,
            "shift": shift,
            "mismatch": self.other_space(),
        })
        .to_string()
    }

    fn write_cells(&self, f: &mut fmt::Formatter<'_>, bounds: &Bounds) -> fmt::Result {
        let [only_a, only_b] = self.only.each_ref().map(Pattern::population);
        let Bounds { x, y, width, height } = bounds;
        write!(f, "They differ in {}, within {width} x {height} at ({x}, {y}): ", cells_in_words(&self.count()))?;
        writeln!(f, "{only_a} only in A, and {only_b} only in B.")?;
        if self.in_other_states != BigUint::ZERO {
            let both = cells_in_words(&self.in_other_states);
            writeln!(f, "A cell whose state differs is counted on both sides; that is so for {both}.")?;
        }
        if let Some([dx, dy]) = &self.shift {
            writeln!(f, "B is A moved by ({dx}, {dy}).")?;
        }
        if let Some(rect) = self.extent().as_ref().and_then(drawable).or_else(|| drawable(bounds)) {
            let mut panels = Panels::new(["A", "B", "only in"], rect.width);
            for y in rect.rows() {
                panels.add_row(rect.columns().map(|x| {
                    let [a, b] =
                        [&self.first, &self.second].map(|pattern| cells_of(pattern.cells.finest()).state(x, y));
                    let only_in = match (a, b) {
                        _ if a == b => '.',
                        (_, 0) => 'A',
                        (0, _) => 'B',
                        _ => '*',
                    };
                    [drawn_state(a), drawn_state(b), only_in]
                }));
            }
            return write!(f, "\nFrom {}:\n{panels}", self.first.place(rect.x, rect.y));
        }
        for (x, y, is_first) in self.cells(MOST_LISTED).into_iter().take(MOST_TOLD) {
            writeln!(f, "{}: only in {}", self.first.place(x, y), if is_first { 'A' } else { 'B' })?;
        }
        write_rest(f, &self.count())
    }
}

/// States from 2 are digits and then letters, as far as those go.
fn drawn_state(state: u8) -> char {
    const DIGITS_AND_LETTERS: u32 = 36;
    if state < 2 { drawn(state == 1) } else { char::from_digit(state.into(), DIGITS_AND_LETTERS).unwrap_or('#') }
}

/// Says how many of `count` cells were not told.
pub fn write_rest(f: &mut fmt::Formatter<'_>, count: &BigUint) -> fmt::Result {
    if *count > MOST_TOLD.into() { writeln!(f, "and {} more", count - MOST_TOLD) } else { Ok(()) }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.other_space().map_or(Ok(()), |line| writeln!(f, "{line}"))?;
        match self.bounds() {
            Some(bounds) => self.write_cells(f, &bounds)?,
            None => writeln!(f, "The live cells are the same.")?,
        }
        let rules = [&self.first, &self.second].map(|pattern| pattern.bare().rule().to_string());
        if rules[0] != rules[1] {
            writeln!(f, "The rules differ: {} against {}.", rules[0], rules[1])?;
        }
        Ok(())
    }
}
