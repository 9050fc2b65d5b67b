//! A verdict in words and as JSON.

use std::fmt;

use serde_json::{Value, json};

use super::diff::{MOST_TOLD, cells_in_words, drawable, size_in_words, write_rest};
use super::{Mistake, Verdict, WrongCell};
use crate::analysis::panels::{Panels, drawn};
use crate::geometry::Rect;

impl Verdict {
    /// One JSON object, as `rpent check --json` prints it.
    pub fn to_json(&self) -> String {
        let cell = |WrongCell { x, y, expected, found, reason }| {
            let [x, y] = [x, y].map(|at| at.to_string());
            json!({"x": x, "y": y, "expected": u8::from(expected), "found": found, "reason": reason})
        };
        let mistakes: Value = self.mistakes.iter().map(|mistake| mistake.name()).collect();
        let cells: Value = self.wrong_cells().into_iter().map(cell).collect();
        let count = self.wrong_count().to_string();
        let mismatch = self.difference.other_space();
        json!({"right": self.is_right(), "mistakes": mistakes, "count": count, "wrong": cells, "mismatch": mismatch})
            .to_string()
    }

    fn panels(&self, rect: Rect) -> Panels<4> {
        let last = self.last.as_ref().unwrap_or(self.expected());
        let title = if self.generations > 1u8.into() { "one before" } else { "before" };
        let mut panels = Panels::new([title, "expected", "answer", "wrong"], rect.width);
        for y in rect.rows() {
            panels.add_row(rect.columns().map(|x| {
                let [last, expected, answer] =
                    [last, self.expected(), self.answer()].map(|pattern| drawn(pattern.cells.live.get(x, y)));
                let answer = if self.marker_at(x, y).is_some() { '?' } else { answer };
                [last, expected, answer, if answer == expected { '.' } else { 'X' }]
            }));
        }
        panels
    }

    fn write_cause(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((first, others)) = self.mistakes.split_first() {
            writeln!(f, "\nOne mistake explains it all: {first}")?;
            others.iter().try_for_each(|other| writeln!(f, "\nSo would this one: {other}"))?;
            if self.mistakes.contains(&Mistake::MarkersLeftIn) && self.answer().markers.is_empty() {
                writeln!(f, "Here the marker would be 1 itself, as when the next state is kept in a second bit.")?;
            }
            Ok(())
        } else if !self.answer().markers.is_empty() {
            writeln!(f, "\nThe answer has values other than 0 and 1, and they are not the markers of a right step.")
        } else if let Some([dx, dy]) = &self.difference.shift {
            writeln!(f, "\nThe answer has the right shape, but is moved by ({dx}, {dy}).")
        } else if self.was_diagnosed {
            writeln!(
                f,
                "\nNo one classic mistake explains it all. Start with the first wrong cell, and print its count."
            )
        } else {
            writeln!(f, "\nThis is too large a run to try the classic mistakes on.")
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_right() {
            return writeln!(f, "Right.");
        }
        if let Some([expected, answer]) = self.difference.other_sizes().map(|boards| boards.map(size_in_words)) {
            return writeln!(f, "Wrong: the answer has {answer}, but should have {expected}.");
        }
        if let Some(line) = self.difference.other_space() {
            return writeln!(f, "Wrong. {line}");
        }
        let count = self.wrong_count();
        writeln!(f, "Wrong in {}.\n", cells_in_words(&count))?;
        let extent = self.difference.extent().into_iter().chain(self.last.as_ref().and_then(|last| last.bounds()));
        if let Some(rect) = extent.reduce(|a, b| a.union(&b)).as_ref().and_then(drawable) {
            writeln!(f, "{}", self.panels(rect))?;
        }
        for WrongCell { x, y, expected, found, reason } in self.wrong_cells().into_iter().take(MOST_TOLD) {
            let why = reason.map_or(String::new(), |reason| format!(": {reason}"));
            writeln!(f, "{} should be {}, not {found}{why}", self.expected().place(x, y), u8::from(expected))?;
        }
        write_rest(f, &count)?;
        self.write_cause(f)
    }
}
