//! What every reader gathers on its way to a pattern.

use std::sync::Arc;

use super::input::Piece;
use super::left_out::LeftOut;
use crate::error::{Error, Result, printable};
use crate::geometry::Rect;
use crate::limits;
use crate::pattern::{Frame, Labels, Marker, Pattern, Setting};
use crate::quadtree::Tree;
use crate::rule::Rule;
use crate::topology::{Surface, Topology};

#[derive(Default)]
pub struct Draft {
    pub setting: Setting,
    pub labels: Labels,
    pub warnings: Vec<String>,
    /// The user's rule, which replaces the file's.
    pub forced_rule: Option<Rule>,
    pub memory_limit: usize,
    pub left_out: LeftOut,
    /// The line where the pattern starts, below any comments.
    pub first_line: u64,
    /// What an apgcode says that it is.
    pub apgcode_prefix: Option<String>,
    /// A board's cells that are neither 0 nor 1, if the user allows them.
    pub markers: Option<Vec<Marker>>,
    /// The file has named its rule.
    has_rule: bool,
    /// The file's rule, or the user's, has states that only mark cells.
    has_markings: bool,
    comment_bytes: usize,
}

/// What follows the `#` of a comment, less a tag such as the `C` of `#C`.
pub fn without_tag(text: &str) -> &str {
    let rest = text.strip_prefix(['C', 'c', 'D', 'N', 'O']);
    rest.filter(|rest| rest.is_empty() || rest.starts_with([' ', '\t'])).unwrap_or(text)
}

impl Draft {
    pub fn new(forced_rule: Option<Rule>, memory_limit: usize) -> Self {
        let setting = Setting { rule: forced_rule.clone().unwrap_or_default(), ..Setting::default() };
        let has_markings = setting.rule.has_markings;
        Self { setting, forced_rule, memory_limit, has_markings, ..Self::default() }
    }

    /// Adds a warning, unless it has been given.
    pub fn warn(&mut self, warning: impl AsRef<str>) {
        if !self.warnings.iter().any(|given| given == warning.as_ref()) {
            self.warnings.push(printable(warning.as_ref()));
        }
    }

    /// Takes the rule that the file names.
    pub fn declare_rule(&mut self, text: &str) -> Result<()> {
        self.has_rule = true;
        self.has_markings |= Rule::names_markings(text);
        if self.forced_rule.is_none() {
            self.setting.rule = text.parse()?;
        }
        Ok(())
    }

    /// Whether a cell in this state is alive.
    pub fn is_alive(&mut self, state: u64) -> Result<bool> {
        match state {
            0 | 1 => Ok(state == 1),
            6 if self.has_markings => {
                Err(Error::unsupported("state 6 kills its live neighbours, which no two-state rule can do"))
            }
            2..=25 if self.has_markings => {
                self.warn("the pattern runs as its live cells; the markings of its History or Super rule are dropped");
                Ok(state % 2 == 1)
            }
            _ => Err(Error::invalid(format!("a cell has state {state}, but the rule has only 0 and 1"))),
        }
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

    pub fn finish(mut self, tree: Tree) -> Result<Pattern> {
        if self.comment_bytes > limits::COMMENT_BYTES {
            self.warn(format!("comments past the first {} MiB are dropped", limits::COMMENT_BYTES >> 20));
        }
        let assumed = (!self.has_rule && self.forced_rule.is_none()).then_some(&self.setting.rule);
        let left_out = self.left_out.warnings(self.first_line, assumed);
        self.warnings.extend(left_out.iter().map(|warning| printable(warning)));
        self.setting.labels = Arc::new(self.labels);
        let mut pattern = Pattern::clipped(tree, self.setting)?;
        pattern.warnings.splice(0..0, self.warnings);
        pattern.markers = Arc::new(self.markers.unwrap_or_default());
        Ok(pattern)
    }
}
