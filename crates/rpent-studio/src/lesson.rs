//! Learn mode: a small board with the reason for each cell's fate. It is apart from the studio's own pattern.

use rpent::{Control, Edges, Explanation, Options, Pattern, Reader, Rect};
use serde::{Deserialize, Serialize};

use crate::fault::{Fault, Result};

const LONGEST_SIDE: u64 = 24;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum EdgeChoice {
    Dead,
    Wrap,
    Infinite,
}

#[derive(Deserialize)]
pub struct Lesson {
    /// In any format.
    board: String,
    edges: EdgeChoice,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LessonCell {
    is_alive: bool,
    will_live: bool,
    /// The row and column of each that is on the board shown.
    neighbours: Vec<[i64; 2]>,
    live_neighbours: u32,
    conway_rule: Option<u8>,
    reason: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Marking {
    is_right: bool,
    report: String,
}

impl Lesson {
    /// The pattern with its edges, and the rectangle that it was given in.
    fn read(&self, options: Options) -> Result<(Pattern, Rect)> {
        let given = Reader::new().options(options).read(self.board.as_bytes())?;
        if !given.rule().is_life() {
            return Err(Fault::new(format!("learn mode teaches Conway's rule, and this is in {}", given.rule())));
        }
        let pattern = match self.edges {
            EdgeChoice::Dead => given.clone().with_edges(Edges::Dead)?,
            EdgeChoice::Wrap => given.clone().with_edges(Edges::Wrap)?,
            EdgeChoice::Infinite => given.clone().without_edges()?,
        };
        let area = match pattern.grid().or(given.grid()) {
            Some(grid) => grid,
            None => pattern.bounds().unwrap_or_default().to_rect()?,
        };
        Ok((pattern, area))
    }

    /// Without edges, the board grows to hold every cell that could be born.
    pub fn rows(&self, options: Options) -> Result<Vec<Vec<LessonCell>>> {
        let (pattern, mut area) = self.read(options)?;
        if let Some(live) = pattern.bounds().filter(|_| self.edges == EdgeChoice::Infinite) {
            area = with_room_round(live.to_rect()?, area);
        }
        let Rect { width, height, .. } = area;
        if !is_small(area) || width.min(height) == 0 {
            let sizes = format!("from 1 to {LONGEST_SIDE} cells a side, and this needs {width}×{height}");
            return Err(Fault::new(format!("learn mode shows boards of {sizes}")));
        }
        let cell = |x, y| Ok(LessonCell::new(pattern.explain_cell(area.x + x, area.y + y)?, area));
        (0..height as i64).map(|y| (0..width as i64).map(|x| cell(x, y)).collect()).collect()
    }

    /// What `rpent check` says of an answer for the next generation.
    pub fn check(&self, answer: &[u8], options: Options, control: &mut Control) -> Result<Marking> {
        let (pattern, _) = self.read(options).map_err(|fault| fault.in_input("the board"))?;
        let answer = Reader::new().options(options).allow_markers().read_with(answer, control)?;
        let verdict = pattern.check(&answer, 1u8, options, control)?;
        let warnings = answer.warnings().iter().map(|warning| format!("warning: {warning}\n"));
        Ok(Marking { is_right: verdict.is_right(), report: warnings.chain([verdict.to_string()]).collect() })
    }
}

fn is_small(area: Rect) -> bool {
    area.width.max(area.height) <= LONGEST_SIDE
}

/// An area with a margin round the live cells. It includes the old one unless that would make it too large.
fn with_room_round(live: Rect, old: Rect) -> Rect {
    let needed = Rect::new(live.x - 1, live.y - 1, live.width + 2, live.height + 2);
    let left = needed.x.min(old.x);
    let top = needed.y.min(old.y);
    let right = (needed.x + needed.width as i64).max(old.x + old.width as i64);
    let bottom = (needed.y + needed.height as i64).max(old.y + old.height as i64);
    let both = Rect::new(left, top, right.abs_diff(left), bottom.abs_diff(top));
    if is_small(both) { both } else { needed }
}

impl LessonCell {
    fn new(cell: Explanation, area: Rect) -> Self {
        let places = cell.neighbours.iter().map(|&(x, y)| [y - area.y, x - area.x]);
        let is_shown =
            |[row, column]: &[i64; 2]| (0..area.height as i64).contains(row) && (0..area.width as i64).contains(column);
        Self {
            is_alive: cell.is_alive,
            will_live: cell.will_live,
            neighbours: places.filter(is_shown).collect(),
            live_neighbours: cell.live_neighbours,
            conway_rule: cell.conway_rule,
            reason: cell.reason,
        }
    }
}
