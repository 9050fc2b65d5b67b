//! Reads the lines of a macrocell file.

use super::BOARD_TAG;
use super::nodes::{Nodes, Square};
use crate::error::{Error, Result};
use crate::format::draft::Draft;
use crate::format::input::{Piece, Text};
use crate::format::line::RULE_FILE_TAG;
use crate::geometry::Rect;
use crate::limits;
use crate::number::natural;
use crate::pattern::Frame;
use crate::quadtree::{Grain, Leaf, Trees};

pub fn read(text: &mut Text, draft: &mut Draft) -> Result<Trees> {
    let mut nodes = None;
    let mut is_in_rule_file = false;
    while let Some(piece) = text.next()? {
        let line = piece.text.trim();
        let of_rule_file = match piece.starts_line {
            true => piece.text.trim_start().strip_prefix(RULE_FILE_TAG),
            false => is_in_rule_file.then_some(piece.text),
        };
        is_in_rule_file = of_rule_file.map_or(Ok(false), |text| draft.embedded.takes(&Piece { text, ..piece }))?;
        let placed = |error: Error| if error.place().is_some() { error } else { error.at(piece.place_of(line)) };
        match line.as_bytes() {
            _ if !piece.starts_line || is_in_rule_file => {}
            [b'[', b'M' | b'm', b'2', b']', ..] | [b'#', b'F', b'R', b'A', b'M', b'E', ..] => {}
            [b'#', b'R', ..] => {
                draft.declare_rule(&line[2..], piece.place_of(line))?;
                if nodes.as_ref().is_some_and(|nodes: &Nodes| nodes.grain() != draft.grain()) {
                    return Err(piece.error(line, "this rule must be named above the nodes"));
                }
            }
            [b'#', b'G', ..] => {
                draft.setting.generation = natural(&line[2..].trim().replace(',', "")).map_err(placed)?
            }
            [b'#' | b'!', ..] => match former_board(line) {
                Some(frame) => draft.setting.frame = Some(frame),
                None => draft.tagged_comment(&piece),
            },
            _ if !piece.ends_line => return Err(piece.error(line, "this line is too long to be a node")),
            bytes => {
                let nodes = nodes.get_or_insert_with(|| Nodes::new(draft.grain(), draft.memory_limit));
                match bytes {
                    [b'.' | b'*' | b'$', ..] => read_picture(line, &piece).and_then(|bits| nodes.add_picture(&bits)),
                    _ => read_node(line, &piece, nodes, draft),
                }
                .map_err(placed)?
            }
        }
    }
    draft.embedded.close();
    let nodes = nodes.unwrap_or_else(|| Nodes::new(Grain::Bits, draft.memory_limit));
    if !nodes.has_one_root() {
        draft.warn("the last node is not the only one of the top level: the file may be cut short");
    }
    nodes.finish()
}

/// Reads `#BOARD 0 0 5 3`.
fn former_board(line: &str) -> Option<Frame> {
    let numbers: Vec<&str> = line.strip_prefix(BOARD_TAG)?.split_whitespace().collect();
    let [x, y, width, height] = numbers[..] else { return None };
    let rect = Rect::new(x.parse().ok()?, y.parse().ok()?, width.parse().ok()?, height.parse().ok()?);
    Some(Frame { bounds: rect.checked().ok()?.into(), of_board: true })
}

fn read_picture(line: &str, piece: &Piece) -> Result<Leaf> {
    let mut bits = Leaf::EMPTY;
    let mut x = 0;
    let mut y = 0;
    for (at, c) in line.char_indices() {
        match c {
            '.' | '*' if x < 8 && y < 8 => {
                bits.0[y] |= u32::from(c == '*') << x;
                x += 1;
            }
            '$' if y < 8 => {
                x = 0;
                y += 1;
            }
            '.' | '*' | '$' => return Err(piece.error(&line[at..], "a leaf is at most 8 cells wide and 8 tall")),
            _ => return Err(piece.error(&line[at..], format!("a leaf is made of '.', '*' and '$', not '{c}'"))),
        }
    }
    Ok(bits)
}

fn read_node(line: &str, piece: &Piece, nodes: &mut Nodes, draft: &mut Draft) -> Result<()> {
    const SHAPE: &str = "a node is five whole numbers: its level and its four quarters";
    let mut words = line.split_ascii_whitespace();
    let mut numbers = [(0u64, ""); 5];
    for number in &mut numbers {
        let word = words.next().ok_or_else(|| piece.error(line, SHAPE))?;
        *number = (word.parse().map_err(|_| piece.error(word, SHAPE))?, word);
    }
    if let Some(extra) = words.next() {
        return Err(piece.error(extra, SHAPE));
    }
    let [(level, _), quarters @ ..] = numbers;
    let most = limits::PATTERN_LEVELS;
    let level = match u32::try_from(level) {
        Ok(0) => return Err(Error::invalid("a node's level is at least 1")),
        Ok(level) if level <= most => level,
        _ => return Err(Error::too_large(format!("a node's level is at most {most}"))),
    };

    let mut squares = [Square::State(0); 4];
    for (square, (number, word)) in squares.iter_mut().zip(quarters) {
        *square = match nodes.get(number) {
            _ if level == 1 => Square::State(draft.state(number, || piece.place_of(word))?),
            None => return Err(piece.error(word, format!("node {number} is not defined before this line"))),
            Some((found, _)) if number != 0 && found != level - 1 => {
                let fault = format!("node {number} has level {found}, but this line needs level {}", level - 1);
                return Err(piece.error(word, fault));
            }
            Some((_, square)) => square,
        };
    }
    nodes.add_node(level, squares)
}
