//! Apgcodes: a prefix for the kind of object, then its cells in extended Wechsler form.

use super::draft::Draft;
use super::input::Text;
use super::line;
use crate::error::{Error, Result};
use crate::geometry::ones;
use crate::quadtree::{Builder, Tree};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
/// The rows that one digit covers.
const STRIP: i64 = 5;
/// The empty columns that `y0` stands for, and `yz`.
const SHORTEST_Y_GAP: i64 = 4;
const LONGEST_Y_GAP: i64 = SHORTEST_Y_GAP + DIGITS.len() as i64 - 1;

/// Reads the cells, and leaves in the draft the prefix that claims what they are.
pub fn read(text: &mut Text, draft: &mut Draft) -> Result<Tree> {
    let mut builder = Builder::new(draft.memory_limit);
    while let Some(piece) = text.next()? {
        let line = piece.text.trim();
        if line.starts_with(['#', '!']) {
            draft.tagged_comment(&piece);
            continue;
        }
        let Some(found) = line::apgcode(line).filter(|_| draft.apgcode_prefix.is_none()) else {
            draft.left_out.note(piece.line, line, true);
            continue;
        };
        if !piece.ends_line {
            return Err(Error::too_large("an apgcode may have at most a million characters"));
        }
        let Some((prefix, cells)) = found.code.split_once('_').filter(|_| found.code.starts_with('x')) else {
            return Err(piece.error(found.code, "an apgcode that starts with 'ov', 'yl' or 'zz' holds no cells"));
        };
        if let Some(rule) = found.rule {
            draft.declare_rule(rule, piece.place_of(rule))?;
        }
        let live = decode(cells).map_err(|(at, fault)| piece.error(&cells[at..], fault))?;
        live.into_iter().try_for_each(|(x, y)| builder.add_word(x, y, 1))?;
        draft.apgcode_prefix = Some(prefix.to_owned());
    }
    builder.finish()
}

/// The live cells, or the offset of a fault and its cause.
pub fn decode(code: &str) -> std::result::Result<Vec<(i64, i64)>, (usize, &'static str)> {
    let value = |(at, c): (usize, char)| match DIGITS.iter().position(|&digit| char::from(digit) == c) {
        Some(value) => Ok(value as i64),
        None if c == '_' => Err((at, "this apgcode has more than two states")),
        None => Err((at, "an apgcode is made of digits and lower-case letters")),
    };
    if code.is_empty() {
        return Err((0, "this apgcode has no cells after its prefix"));
    }
    let mut cells = Vec::new();
    let mut x = 0;
    let mut top = 0;
    let mut chars = code.char_indices();
    while let Some((at, c)) = chars.next() {
        match c {
            'w' => x += 2,
            'x' => x += 3,
            'y' => {
                x += SHORTEST_Y_GAP + value(chars.next().ok_or((at, "'y' must be followed by the length of a gap"))?)?
            }
            'z' => {
                x = 0;
                top += STRIP;
            }
            _ => {
                cells.extend(ones(value((at, c))? as u64).map(|row| (x, top + i64::from(row))));
                x += 1;
            }
        }
    }
    Ok(cells)
}

/// The extended Wechsler form of cells, from the corner of their bounding box.
pub fn encode(cells: &[(i64, i64)]) -> String {
    let left = cells.iter().map(|cell| cell.0).min().unwrap_or(0);
    let top = cells.iter().map(|cell| cell.1).min().unwrap_or(0);
    let mut placed: Vec<_> = cells.iter().map(|&(x, y)| ((y - top) / STRIP, x - left, (y - top) % STRIP)).collect();
    placed.sort_unstable();
    let mut code = String::new();
    let mut strip = 0;
    let mut x = 0;
    for column in placed.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (column_strip, column_x, _) = column[0];
        while strip < column_strip {
            code.push('z');
            strip += 1;
            x = 0;
        }
        while x < column_x {
            let gap = (column_x - x).min(LONGEST_Y_GAP);
            match gap {
                1..=3 => code.push(['0', 'w', 'x'][gap as usize - 1]),
                _ => code.extend(['y', char::from(DIGITS[(gap - SHORTEST_Y_GAP) as usize])]),
            }
            x += gap;
        }
        code.push(char::from(DIGITS[column.iter().map(|(_, _, row)| 1 << row).sum::<usize>()]));
        x += 1;
    }
    if code.is_empty() { "0".into() } else { code }
}
