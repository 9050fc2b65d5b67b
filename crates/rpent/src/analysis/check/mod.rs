//! Compares two patterns, or an answer with the right one, and says what went wrong.

mod diagnosis;
mod diff;
mod mistakes;
mod report;

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

pub use diff::Difference;
pub use mistakes::Mistake;

use super::shift::{moved, shift_between};
use crate::control::Control;
use crate::error::Result;
use crate::format_name::Format;
use crate::geometry::Bounds;
use crate::options::Options;
use crate::pattern::Pattern;
use crate::universe::Universe;

/// What [`Pattern::check`] found. It prints as a report for whoever wrote the answer.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// The right answer against the one that was given.
    difference: Difference,
    /// The generation before the right answer, unless none was asked for.
    last: Option<Pattern>,
    generations: BigUint,
    mistakes: Vec<Mistake>,
    /// The boards were small enough for mistakes to be looked for.
    was_diagnosed: bool,
}

/// A cell that an answer has wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrongCell {
    /// Its column.
    pub x: BigInt,
    /// Its row.
    pub y: BigInt,
    /// Whether it should be alive.
    pub expected: bool,
    /// What the answer has: 0, 1 or a marker.
    pub found: i64,
    /// What decided it in the last generation, in words. There is none if no generation was asked for, under B0 on
    /// anything but a board, or beyond 2^61.
    pub reason: Option<String>,
}

impl Pattern {
    /// Checks that `answer` is this pattern so many generations later. To read one that may have markers left in it,
    /// see [`Reader::allow_markers`](crate::Reader::allow_markers).
    ///
    /// An answer of the size of the board or grid is laid on it. Any other whose format has no position is right if it
    /// is what rpent would write, or on the infinite plane if it has the right shape in a frame of its own.
    ///
    /// ```
    /// use rpent::{Control, Options, Pattern};
    ///
    /// let before: Pattern = "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]".parse()?;
    /// let answer: Pattern = "[[0,0,0],[0,0,1],[0,1,1],[0,1,1]]".parse()?;
    /// let verdict = before.check(&answer, 1u8, Options::new(), &mut Control::new())?;
    /// assert!(!verdict.is_right());
    /// println!("{verdict}");
    /// # Ok::<(), rpent::Error>(())
    /// ```
    pub fn check(
        &self,
        answer: &Self,
        generations: impl Into<BigUint>,
        options: Options,
        control: &mut Control,
    ) -> Result<Verdict> {
        self.rule().require_binary("checking an answer")?;
        let generations = generations.into();
        let mut universe = Universe::with_options(self, options)?;
        let mut last = None;
        if !generations.is_zero() {
            universe.advance_with(&generations - 1u8, control)?;
            last = Some(universe.to_pattern()?);
            universe.advance_with(1u8, control)?;
        }
        let expected = universe.to_pattern()?;
        let placed = self.place_answer(answer, &expected, options, control)?;
        let difference = expected.diff(&placed, options, control)?;
        let mut verdict = Verdict { difference, last, generations, mistakes: Vec::new(), was_diagnosed: true };
        if !verdict.is_right() && verdict.difference.other_space().is_none() {
            verdict.diagnose(self, control)?;
        }
        Ok(verdict)
    }

    /// The answer, moved to the right answer's place if its file cannot say where it is.
    fn place_answer(&self, answer: &Self, expected: &Self, options: Options, control: &mut Control) -> Result<Self> {
        let has_position = !answer.is_board() && !matches!(answer.format(), Format::Plaintext | Format::Apgcode);
        let size = |bounds: &Bounds| [bounds.width.clone(), bounds.height.clone()];
        let frame = answer.drawn_frame();
        let written = expected.board_bounds();
        let has_written_size = size(&frame) == size(&written);
        let onto_written = [written.x - &frame.x, written.y - &frame.y];
        let mut onto_cells = || shift_between(answer, expected, options, control);
        let shift = match expected.grid() {
            Some(_) if answer.grid().is_some() => None,
            Some(_) if has_written_size => Some(onto_written),
            Some(_) if has_position => None,
            // A picture without margins has been cut out of the grid. One with margins is counted from its corner.
            Some(_) if answer.bounds().as_ref() == Some(&frame) => onto_cells()?.or(Some(onto_written)),
            Some(_) => Some(onto_written),
            None if has_position || !answer.markers.is_empty() => None,
            // In the frame of the question, the place is part of the answer.
            None => onto_cells()?.filter(|shift| {
                (has_written_size && *shift == onto_written) || size(&frame) != size(&self.drawn_frame())
            }),
        };
        shift.map_or_else(|| Ok(answer.clone()), |shift| moved(answer, shift, options, control))
    }

    /// The board or grid, or else what the file drew, with every live cell.
    fn drawn_frame(&self) -> Bounds {
        let drawn = self.setting.frame.iter().map(|frame| frame.bounds.clone()).chain(self.bounds());
        self.grid().map(Bounds::from).or_else(|| drawn.reduce(|a, b| a.union(&b))).unwrap_or_default()
    }
}

impl Verdict {
    /// Whether the answer is right.
    pub fn is_right(&self) -> bool {
        self.difference.is_same() && self.answer().markers.is_empty()
    }

    /// The right answer.
    pub fn expected(&self) -> &Pattern {
        &self.difference.first
    }

    fn answer(&self) -> &Pattern {
        &self.difference.second
    }

    /// The classic mistakes that would each give exactly this answer. They are looked for while the cells of the board,
    /// times the generations, are at most 2^24.
    pub fn mistakes(&self) -> &[Mistake] {
        &self.mistakes
    }

    /// How many cells are wrong.
    pub fn wrong_count(&self) -> BigUint {
        // A marker is held as dead, so it is already counted where the cell should be alive.
        let on_dead_cells =
            self.answer().markers.iter().filter(|it| !self.expected().cells.live.get(it.cell.0, it.cell.1));
        self.difference.count() + on_dead_cells.count()
    }

    /// Up to 10,000 of the wrong cells, in reading order.
    pub fn wrong_cells(&self) -> Vec<WrongCell> {
        let markers = self.answer().markers.iter().take(diff::MOST_LISTED).map(|marker| {
            let (x, y) = marker.cell;
            (x.into(), y.into(), self.expected().cells.live.get(x, y))
        });
        let mut cells = self.difference.cells(diff::MOST_LISTED);
        cells.extend(markers);
        cells.sort_by(|a, b| (&a.1, &a.0).cmp(&(&b.1, &b.0)));
        cells.dedup();
        cells.truncate(diff::MOST_LISTED);
        let describe = |(x, y, expected): (BigInt, BigInt, bool)| {
            let rect = Bounds::new(x.clone(), y.clone(), 1u8, 1u8).to_rect().ok();
            let marker = rect.and_then(|rect| self.marker_at(rect.x, rect.y));
            let reason = rect.and_then(|rect| self.reason_at(rect.x, rect.y));
            WrongCell { x, y, expected, found: marker.unwrap_or((!expected).into()), reason }
        };
        cells.into_iter().map(describe).collect()
    }

    fn marker_at(&self, x: i64, y: i64) -> Option<i64> {
        let markers = &self.answer().markers;
        markers.binary_search_by_key(&(y, x), |marker| (marker.cell.1, marker.cell.0)).ok().map(|i| markers[i].value)
    }

    fn reason_at(&self, x: i64, y: i64) -> Option<String> {
        let last = self.last.as_ref().filter(|last| last.is_board() || !last.rule().has_b0())?;
        if !last.setting.topology().contains(x, y) {
            return Some("past the edge, where nothing lives".into());
        }
        last.explain_cell(x, y).ok().map(|cell| cell.reason)
    }

    fn diagnose(&mut self, before: &Pattern, control: &mut Control) -> Result<()> {
        let has_markers = !self.answer().markers.is_empty();
        let mut found = Vec::new();
        if !has_markers && before.cells.live.same_cells(&self.answer().cells.live) {
            found.push(Mistake::Unchanged);
        }
        let frame = before.drawn_frame();
        let area = &frame.width * &frame.height;
        let updates = area.clone().max(diagnosis::LEAST_AREA.into()) * self.generations.clone().max(1u8.into());
        self.was_diagnosed = updates <= diagnosis::MOST_UPDATES.into();
        if self.was_diagnosed
            && !area.is_zero()
            && let Ok(rect) = frame.to_rect()
            && let Some(generations) = self.generations.to_u64()
        {
            let last = self.last.as_ref().unwrap_or(before);
            if diagnosis::is_marked_step([last, self.expected()], self.answer(), rect)? {
                found.push(Mistake::MarkersLeftIn);
            }
            if !has_markers && (before.is_board() || !before.rule().has_b0()) {
                found.extend(diagnosis::mistakes(
                    [before, self.expected()],
                    self.answer(),
                    rect,
                    generations,
                    control,
                )?);
            }
        }
        self.mistakes = found;
        Ok(())
    }
}
