//! The classic mistakes, each made on purpose to see whether it gives the answer.

use std::collections::BTreeMap;
use std::fmt;

use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use crate::rule::{Counts, Neighbourhood, Transition};
use crate::topology::{Edges, Topology};

/// Mistakes are made a cell at a time, so they are looked for only up to this many cells times generations.
pub const MOST_UPDATES: u64 = 1 << 24;

/// A classic mistake in writing a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mistake {
    /// The board was given back as it came.
    Unchanged,
    /// The markers of an in-place step, such as -1 and 2, were not turned into 0 and 1.
    MarkersLeftIn,
    /// Cells were overwritten while their neighbours still needed them.
    UpdatedInPlace,
    /// A cell was counted among its own neighbours.
    CountedItself,
    /// Edges were joined that should not be.
    WrappedEdges,
    /// Only the top and the left were joined to the far side, as an index of -1 does in Python.
    NegativeIndex,
    /// Nothing past the edges was looked at, on a torus or the infinite plane.
    DeadEdges,
}

impl Mistake {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unchanged => "unchanged",
            Self::MarkersLeftIn => "markers_left_in",
            Self::UpdatedInPlace => "updated_in_place",
            Self::CountedItself => "counted_itself",
            Self::WrappedEdges => "wrapped_edges",
            Self::NegativeIndex => "negative_index",
            Self::DeadEdges => "dead_edges",
        }
    }
}

/// What went wrong, and then how to mend it.
impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unchanged => {
                "the board is unchanged.\n\
                 If the step builds a new board, return that one or copy it into the old one."
            }
            Self::MarkersLeftIn => {
                "markers were left in.\n\
                 Every cell was decided rightly, but a last pass must turn each marker into 0 or 1."
            }
            Self::UpdatedInPlace => {
                "updating in place, so that cells saw their neighbours' future.\n\
                 Every count must be of the cells as they were: write to a copy, or keep the old state in a marker."
            }
            Self::CountedItself => {
                "counting the cell itself among its neighbours.\n\
                 Skip the middle of the 3x3 square."
            }
            Self::WrappedEdges => {
                "wrapping the edges.\n\
                 Opposite edges do not meet here, so leave out any neighbour that is off the board."
            }
            Self::NegativeIndex => {
                "wrapping the edges at the top and the left.\n\
                 An index of -1 reads from the far side in Python, so check that each index is at least 0."
            }
            Self::DeadEdges => {
                "taking every cell past the edges to be dead.\n\
                 Here the edges wrap, or there are none. If they should be dead, check with dead edges (--edges dead)."
            }
        })
    }
}

/// A rectangle of cells, a byte each.
#[derive(Clone, PartialEq)]
struct Sheet {
    rect: Rect,
    cells: Vec<bool>,
}

impl Sheet {
    /// `None` if live cells lie outside `rect`.
    fn of(pattern: &Pattern, rect: Rect) -> Result<Option<Self>> {
        let mut sheet = Self { rect, cells: vec![false; (rect.width * rect.height) as usize] };
        let mut population = 0u64;
        pattern.cells.live.scan(rect, &mut |patch| {
            for cell in patch.cells_in(rect) {
                let index = sheet.index(cell).expect("it is in the rectangle");
                sheet.cells[index] = true;
                population += 1;
            }
            Ok(())
        })?;
        Ok((pattern.population() == population.into()).then_some(sheet))
    }

    fn index(&self, (x, y): Point) -> Option<usize> {
        let Rect { x: left, y: top, width, .. } = self.rect;
        let is_inside = self.rect.columns().contains(&x) && self.rect.rows().contains(&y);
        is_inside.then(|| ((y - top) * width as i64 + x - left) as usize)
    }

    fn wrapped(&self, (x, y): Point) -> Point {
        let Rect { x: left, y: top, width, height } = self.rect;
        (left + (x - left).rem_euclid(width as i64), top + (y - top).rem_euclid(height as i64))
    }
}

/// What a cell sees of a neighbour that has already been decided.
#[derive(Clone, Copy)]
enum Sight {
    Past,
    Future,
    /// Markers were written, but the count takes only a 1 to be alive.
    Survivors,
}

/// One way to get a step wrong.
#[derive(Clone, Copy)]
struct Method {
    mistake: Mistake,
    sight: Sight,
    is_by_columns: bool,
}

fn methods() -> impl Iterator<Item = Method> {
    let in_place = [Sight::Future, Sight::Survivors].into_iter().flat_map(|sight| {
        [false, true].map(|is_by_columns| Method { mistake: Mistake::UpdatedInPlace, sight, is_by_columns })
    });
    let others = [Mistake::CountedItself, Mistake::WrappedEdges, Mistake::DeadEdges, Mistake::NegativeIndex];
    in_place.chain(others.map(|mistake| Method { mistake, sight: Sight::Past, is_by_columns: false }))
}

/// Steps a sheet by one faulty method.
struct FaultyStepper<'a> {
    method: Method,
    transition: Transition,
    counts: Option<Counts>,
    topology: &'a Topology,
}

impl FaultyStepper<'_> {
    /// The cell that is read for a neighbour at this place.
    fn neighbour(&self, sheet: &Sheet, at: Point) -> Option<usize> {
        sheet.index(at).or_else(|| match self.method.mistake {
            Mistake::DeadEdges => None,
            Mistake::NegativeIndex if at.0 >= sheet.rect.columns().end || at.1 >= sheet.rect.rows().end => None,
            Mistake::NegativeIndex | Mistake::WrappedEdges => sheet.index(sheet.wrapped(at)),
            _ => sheet.index(self.topology.resolve(at.0, at.1)?),
        })
    }

    fn step(&self, old: &Sheet, control: &mut Control) -> Result<Sheet> {
        let mut new = old.clone();
        let Method { mistake, sight, is_by_columns } = self.method;
        let [lines, along] =
            if is_by_columns { [old.rect.columns(), old.rect.rows()] } else { [old.rect.rows(), old.rect.columns()] };
        for line in lines {
            control.poll()?;
            for cell in along.clone().map(|at| if is_by_columns { (line, at) } else { (at, line) }) {
                let is_alive = |index: usize| match sight {
                    Sight::Past => old.cells[index],
                    Sight::Future => new.cells[index],
                    Sight::Survivors => old.cells[index] && new.cells[index],
                };
                let square = Neighbourhood::around(cell, |at| self.neighbour(old, at).is_some_and(is_alive));
                new.cells[old.index(cell).expect("it is on the sheet")] = match self.counts {
                    Some(counts) if mistake == Mistake::CountedItself => {
                        counts.next(square.has_centre(), square.count())
                    }
                    _ => self.transition.next(square, false),
                };
            }
        }
        Ok(new)
    }
}

/// The mistakes that would each turn `before` into `answer`, in an array that covers `rect`.
pub fn that_explain(
    before: &Pattern,
    answer: &Pattern,
    rect: Rect,
    generations: u64,
    control: &mut Control,
) -> Result<Vec<Mistake>> {
    let mut mistakes = Vec::new();
    let (Some(start), Some(end)) = (Sheet::of(before, rect)?, Sheet::of(answer, rect)?) else { return Ok(mistakes) };
    let counts = before.rule().counts();
    for method in methods() {
        let is_possible = match method.mistake {
            Mistake::CountedItself => counts.is_some(),
            // The whole of a torus wraps, so to wrap half of it is no mistake of this kind. Nor is it the likely one
            // if the answer would be the same with every edge dead, or every edge wrapped.
            Mistake::NegativeIndex => {
                before.edges() != Some(Edges::Wrap)
                    && !mistakes.iter().any(|found| matches!(found, Mistake::DeadEdges | Mistake::WrappedEdges))
            }
            mistake => !mistakes.contains(&mistake),
        };
        let stepper = FaultyStepper {
            method,
            transition: before.rule().on_a_board()?,
            counts,
            topology: before.setting.topology(),
        };
        if is_possible && (0..generations).try_fold(start.clone(), |sheet, _| stepper.step(&sheet, control))? == end {
            mistakes.push(method.mistake);
        }
    }
    Ok(mistakes)
}

/// Whether an answer has one value for each thing that the step from `last` to `next` does to a cell, and each value
/// tells whether the cell lives.
pub fn is_marked_step([last, next]: [&Pattern; 2], answer: &Pattern, rect: Rect) -> Result<bool> {
    let Some(last) = Sheet::of(last, rect)? else { return Ok(false) };
    let Some(next) = Sheet::of(next, rect)? else { return Ok(false) };
    let Some(plain) = Sheet::of(answer, rect)? else { return Ok(false) };
    let mut values: Vec<i64> = plain.cells.iter().map(|&alive| alive.into()).collect();
    for marker in answer.markers.iter() {
        let Some(index) = plain.index(marker.cell) else { return Ok(false) };
        values[index] = marker.value;
    }
    // Nobody marks a cell that stays dead.
    let mut marks = BTreeMap::from([((false, false), 0)]);
    let mut meanings = BTreeMap::from([(0, false)]);
    Ok(last.cells.into_iter().zip(next.cells).zip(values).all(|((lived, lives), value)| {
        *marks.entry((lived, lives)).or_insert(value) == value && *meanings.entry(value).or_insert(lives) == lives
    }))
}
