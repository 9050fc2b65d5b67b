//! The state that a link holds, and that a browser keeps between visits.
//!
//! It is a [message](crate::message) whose body is the pattern's file, and then perhaps that of its timeline's start.
//! Users keep links, so every later release must read each version of it.

use std::str::FromStr;

use rpent::{BigInt, BigUint, Bounds, Control, Edges, Format, Options, Pattern, Reader, Rule};
use serde::{Deserialize, Serialize};

use crate::camera::Camera;
use crate::capped_buffer::CappedBuffer;
use crate::fault::{Fault, Result};
use crate::labels::labelled;
use crate::message::{self, MOST_MESSAGE_BYTES};
use crate::pace::Pace;

const VERSION: u32 = 1;
const WHAT: &str = "the saved state";
/// This leaves room in a message for the rest.
const MOST_PATTERN_BYTES: usize = MOST_MESSAGE_BYTES / 2;
/// A larger start is left out, and the timeline then starts at the saved generation.
const MOST_START_BYTES: usize = 1 << 20;
/// Enough for the furthest cell. Longer numbers would be slow to read.
const MOST_DIGITS: usize = 400;

pub struct Saved {
    pub pattern: Pattern,
    pub start: Option<Pattern>,
    pub camera: Camera,
    pub selection: Option<Bounds>,
    pub pace: Pace,
    pub is_playing: bool,
    pub is_following: bool,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Head {
    version: u32,
    pattern: Part,
    start: Option<Part>,
    middle: [String; 2],
    scale: f64,
    screen: [u32; 2],
    /// Its corner and its size.
    selection: Option<[String; 4]>,
    pace: Pace,
    is_playing: bool,
    is_following: bool,
}

#[derive(Serialize, Deserialize)]
struct Part {
    bytes: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<Board>,
}

/// What a board's file lacks.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Board {
    rule: String,
    rule_file: Option<String>,
    wraps: bool,
    generation: String,
    name: Option<String>,
    author: Option<String>,
    comments: Vec<String>,
}

impl Saved {
    pub fn to_bytes(&self, control: &mut Control) -> Result<Vec<u8>> {
        let camera = &self.camera;
        let (pattern, mut body) = Part::write(&self.pattern, MOST_PATTERN_BYTES, control)?;
        let written = match self.start.as_ref().map(|start| Part::write(start, MOST_START_BYTES, control)) {
            Some(Err(fault)) if fault.is_interruption() => return Err(fault),
            // A start that is too large is left out.
            written => written.and_then(Result::ok),
        };
        let (start, start_file) = written.unzip();
        body.extend(start_file.unwrap_or_default());
        let spelled = |area: &Bounds| {
            [area.x().to_string(), area.y().to_string(), area.width().to_string(), area.height().to_string()]
        };
        let head = Head {
            version: VERSION,
            pattern,
            start,
            middle: [camera.x.to_string(), camera.y.to_string()],
            scale: camera.scale,
            screen: [camera.width, camera.height],
            selection: self.selection.as_ref().map(spelled),
            pace: self.pace,
            is_playing: self.is_playing,
            is_following: self.is_following,
        };
        Ok(message::join(&head, &body))
    }

    /// The view is put on `camera`'s screen, and shrinks if that is smaller than its own was.
    pub fn read(bytes: &[u8], mut camera: Camera, options: Options, control: &mut Control) -> Result<Self> {
        let (Versioned { version }, _) = message::split(bytes, WHAT)?;
        if version > VERSION {
            return Err(Fault::new("this was saved by a newer rpent"));
        }
        let (head, mut body) = message::split::<Head>(bytes, WHAT)?;
        let pattern = head.pattern.read(&mut body, options, control)?;
        let start = head.start.map(|part| part.read(&mut body, options, control)).transpose()?;
        camera.x = number(&head.middle[0])?;
        camera.y = number(&head.middle[1])?;
        let ratio = |now: u32, then: u32| f64::from(now) / f64::from(then.max(1));
        let shrinking = ratio(camera.width, head.screen[0]).min(ratio(camera.height, head.screen[1])).min(1.0);
        camera.set_scale(head.scale + shrinking.log2());
        Ok(Self {
            start: start.filter(|start| start.generation() < pattern.generation()),
            pattern,
            camera,
            selection: head.selection.as_ref().map(rectangle).transpose()?,
            pace: head.pace,
            is_playing: head.is_playing,
            is_following: head.is_following,
        })
    }
}

fn number<T: FromStr>(digits: &str) -> Result<T> {
    let number = Some(digits).filter(|digits| digits.len() <= MOST_DIGITS).and_then(|digits| digits.parse().ok());
    number.ok_or_else(|| Fault::new(format!("{WHAT} is damaged: a number is malformed")))
}

fn rectangle([x, y, width, height]: &[String; 4]) -> Result<Bounds> {
    let corner = number::<BigInt>;
    let side = number::<BigUint>;
    Ok(Bounds::new(corner(x)?, corner(y)?, side(width)?, side(height)?))
}

impl Part {
    fn write(pattern: &Pattern, limit: usize, control: &mut Control) -> Result<(Self, Vec<u8>)> {
        let mut file = CappedBuffer::up_to(limit);
        // A board whose edges are twisted is kept as the grid that evolves like it.
        let board = pattern.edges().filter(|_| pattern.is_board()).map(|edges| Board::of(pattern, edges));
        pattern.write_with(if board.is_some() { Format::Npy } else { Format::Macrocell }, &mut file, control)?;
        Ok((Self { bytes: file.bytes.len(), board }, file.bytes))
    }

    /// Takes its file from the front of `body`.
    fn read(self, body: &mut &[u8], options: Options, control: &mut Control) -> Result<Pattern> {
        let file = body.split_off(..self.bytes).ok_or_else(|| Fault::new(format!("{WHAT} is cut short")))?;
        let reader = Reader::new().options(options).keep_states();
        let Some(board) = self.board else { return Ok(reader.read_with(file, control)?) };
        let rule = board.rule_file.as_deref().map_or_else(|| board.rule.parse(), Rule::from_rule_file)?;
        board.with_cells(reader.rule(&rule).read_with(file, control)?)
    }
}

impl Board {
    fn of(pattern: &Pattern, edges: Edges) -> Self {
        Self {
            rule: pattern.rule().to_string(),
            rule_file: pattern.rule().rule_file().map(String::from),
            wraps: edges == Edges::Wrap,
            generation: pattern.generation().to_string(),
            name: pattern.name().map(String::from),
            author: pattern.author().map(String::from),
            comments: pattern.comments().to_vec(),
        }
    }

    fn with_cells(&self, cells: Pattern) -> Result<Pattern> {
        let board = cells.with_edges(if self.wraps { Edges::Wrap } else { Edges::Dead })?;
        let board = board.with_generation(number::<BigUint>(&self.generation)?)?;
        Ok(labelled(board, self.name.as_deref(), self.author.as_deref(), &self.comments))
    }
}
