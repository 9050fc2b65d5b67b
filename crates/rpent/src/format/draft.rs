//! What every reader gathers on its way to a pattern.

use std::sync::Arc;

use super::embedded::Embedded;
use super::input::Piece;
use super::input::container::Archive;
use super::left_out::LeftOut;
use super::rule_choice::RuleChoice;
use crate::error::{Place, Result, printable};
use crate::geometry::Rect;
use crate::limits;
use crate::pattern::{Frame, Labels, Marker, Pattern, Setting};
use crate::quadtree::{Grain, Trees};
use crate::rule::Rule;
use crate::topology::{Surface, Topology};

/// Nobody reads more, and each new one is compared with all of them.
const MOST_WARNINGS: usize = 50;

#[derive(Default)]
pub struct Draft {
    pub setting: Setting,
    pub labels: Labels,
    pub warnings: Vec<String>,
    pub choice: RuleChoice,
    pub memory_limit: usize,
    pub left_out: LeftOut,
    /// The line where the pattern starts, below any comments.
    pub first_line: u64,
    /// What an apgcode says that it is.
    pub apgcode_prefix: Option<String>,
    /// A board's cells that are neither 0 nor 1, if the user allows them.
    pub markers: Option<Vec<Marker>>,
    pub embedded: Embedded,
    comment_bytes: usize,
}

/// What follows the `#` of a comment, less a tag such as the `C` of `#C`.
pub fn without_tag(text: &str) -> &str {
    let rest = text.strip_prefix(['C', 'c', 'D', 'N', 'O']);
    rest.filter(|rest| rest.is_empty() || rest.starts_with([' ', '\t'])).unwrap_or(text)
}

impl Draft {
    pub fn new(choice: RuleChoice, rule: Rule, memory_limit: usize) -> Self {
        Self { setting: Setting { rule, ..Setting::default() }, choice, memory_limit, ..Self::default() }
    }

    /// Adds a warning, unless it has been given, or too many others have.
    pub fn warn(&mut self, warning: impl AsRef<str>) {
        if self.warnings.len() == MOST_WARNINGS {
            self.warnings.push("further warnings are left out".into());
        }
        if self.warnings.len() < MOST_WARNINGS && !self.warnings.iter().any(|given| given == warning.as_ref()) {
            self.warnings.push(printable(warning.as_ref()));
        }
    }

    /// Takes the rule that the file names at this place.
    pub fn declare_rule(&mut self, text: &str, place: Place) -> Result<()> {
        self.choice.declare(text, place, &mut self.setting.rule)
    }

    /// What the cells are to be read as.
    pub fn grain(&self) -> Grain {
        self.choice.grain(&self.setting.rule)
    }

    /// The states up to this need not be given to [`state`](Self::state).
    pub fn highest_known_state(&self) -> u8 {
        self.choice.highest_known_state(&self.setting.rule)
    }

    /// The state to keep for a cell that the file has in this one.
    pub fn state(&mut self, state: u64, place: impl FnOnce() -> Place) -> Result<u8> {
        let kept = self.choice.state(state, &self.setting.rule, place)?;
        if state != u64::from(kept) {
            self.warn("the pattern runs as its live cells; the markings of its History or Super rule are dropped unless its states are kept (--keep-states)");
        }
        Ok(kept)
    }

    /// Takes the text of a comment line, less the blank that follows its tag.
    pub fn comment(&mut self, text: &str) {
        self.comment_bytes = self.comment_bytes.saturating_add(text.len() + size_of::<String>());
        if self.comment_bytes <= limits::COMMENT_BYTES {
            self.labels.comments.push(printable(text.strip_prefix(' ').unwrap_or(text).trim_end()));
        }
    }

    /// Takes a comment from a format that writes `Name:` and `Author:` in its comments.
    pub fn labelled_comment(&mut self, text: &str) {
        match text.trim().split_once(':') {
            Some(("Name", name)) if self.labels.name.is_none() => self.labels.name = Some(printable(name.trim())),
            Some(("Author", author)) if self.labels.author.is_none() => {
                self.labels.author = Some(printable(author.trim()))
            }
            _ => self.comment(text),
        }
    }

    /// Takes a line such as `!Name: Glider` or `# saved`.
    pub fn marked_comment(&mut self, piece: &Piece) {
        let line = piece.text.trim();
        self.left_out.note_comment(piece.line, line);
        self.labelled_comment(&line[1..]);
    }

    /// Takes a line such as `#N Glider`.
    pub fn tagged_comment(&mut self, piece: &Piece) {
        let line = piece.text.trim();
        self.left_out.note_comment(piece.line, line);
        let text = without_tag(&line[1..]);
        let label = || Some(printable(text.trim())).filter(|label| !label.is_empty());
        match &line[1..line.len() - text.len()] {
            "N" if self.labels.name.is_none() => self.labels.name = label(),
            "O" if self.labels.author.is_none() => self.labels.author = label(),
            _ => self.comment(text),
        }
    }

    /// The width and height of the board, or else of the frame.
    pub fn size(&self) -> (u64, u64) {
        let frame = self.setting.frame.as_ref().and_then(|frame| frame.bounds.to_rect().ok()).unwrap_or_default();
        self.setting.board.as_ref().map_or((frame.width, frame.height), Topology::sides)
    }

    pub fn set_frame(&mut self, frame: Rect) {
        self.setting.frame =
            (frame.width > 0 && frame.height > 0).then(|| Frame { bounds: frame.into(), of_board: false });
    }

    pub fn set_board(&mut self, width: u64, height: u64) -> Result<()> {
        self.setting.board = Some(Topology::board(Surface::Plane, width, height));
        self.setting.set_rule(&self.setting.rule.clone())
    }

    pub fn finish(mut self, cells: Trees, archive: Option<&mut Archive>) -> Result<Pattern> {
        let files = std::mem::take(&mut self.embedded).into_files();
        let warning = self.choice.settle(&files, archive, &mut self.setting.rule)?;
        if let Some(warning) = warning {
            self.warn(warning);
        }
        // A rule that is declared below the cells has not checked them.
        self.setting.rule.check_state(cells.highest_state().into())?;
        if self.comment_bytes > limits::COMMENT_BYTES {
            self.warn(format!("comments past the first {} MiB are dropped", limits::COMMENT_BYTES >> 20));
        }
        let assumed = (!self.choice.is_declared && !self.choice.is_forced).then_some(&self.setting.rule);
        let left_out = self.left_out.warnings(self.first_line, assumed);
        self.warnings.extend(left_out.iter().map(|warning| printable(warning)));
        self.setting.labels = Arc::new(self.labels);
        let mut pattern = Pattern::clipped(cells, self.setting)?;
        pattern.warnings.splice(0..0, self.warnings);
        pattern.markers = Arc::new(self.markers.unwrap_or_default());
        Ok(pattern)
    }
}
