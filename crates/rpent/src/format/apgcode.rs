//! Apgcodes: a prefix for the kind of object, then its cells in extended Wechsler form.

use super::draft::Draft;
use super::text::Text;
use crate::error::{Error, Result};
use crate::geometry::ones;
use crate::number::is_digits;
use crate::quadtree::{Builder, Tree};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const STRIP: i64 = 5;

pub fn is_code(line: &str) -> bool {
    let Some((prefix, _)) = line.split_once('_').filter(|_| !line.contains(' ')) else { return false };
    let numbered = |start: &str| prefix.strip_prefix(start).is_some_and(is_digits);
    ["xs", "xp", "xq", "yl"].into_iter().any(numbered) || matches!(prefix, "ov" | "zz")
}

/// Reads the cells, and returns them with the prefix that claims what they are.
pub fn read(text: &mut Text, draft: &mut Draft) -> Result<(Tree, String)> {
    let mut found = None;
    while let Some(piece) = text.next()? {
        let line = piece.text.trim();
        if line.starts_with(['#', '!']) {
            draft.tagged_comment(&line[1..]);
        } else if !piece.ends_line {
            return Err(Error::too_large("an apgcode may have at most a million characters"));
        } else if found.is_some() && !line.is_empty() {
            draft.warn("the input goes on after its first apgcode; only that was read");
        } else if let Some((prefix, cells)) = line.split_once('_') {
            if !prefix.starts_with('x') {
                return Err(piece.error(line, "an apgcode that starts with 'ov', 'yl' or 'zz' holds no cells"));
            }
            let mut builder = Builder::new(draft.memory_limit);
            let live = decode(cells).map_err(|(at, fault)| piece.error(&cells[at..], fault))?;
            live.into_iter().try_for_each(|(x, y)| builder.add_word(x, y, 1))?;
            found = Some((builder.finish()?, prefix.to_owned()));
        }
    }
    found.ok_or_else(|| Error::invalid("there is no apgcode here"))
}

/// The live cells, or the offset of a fault and its cause.
fn decode(code: &str) -> std::result::Result<Vec<(i64, i64)>, (usize, &'static str)> {
    let value = |(at, c): (usize, char)| match DIGITS.iter().position(|&digit| char::from(digit) == c) {
        Some(value) => Ok(value as i64),
        None if c == '_' => Err((at, "this apgcode has more than two states")),
        None => Err((at, "an apgcode is made of digits and lower-case letters")),
    };
    if code.is_empty() {
        return Err((0, "this apgcode has no cells after its prefix"));
    }
    let (mut cells, mut x, mut top) = (Vec::new(), 0, 0);
    let mut chars = code.char_indices();
    while let Some((at, c)) = chars.next() {
        match c {
            'w' => x += 2,
            'x' => x += 3,
            'y' => x += 4 + value(chars.next().ok_or((at, "'y' must be followed by the length of a gap"))?)?,
            'z' => (x, top) = (0, top + STRIP),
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
    let (mut code, mut strip, mut x) = (String::new(), 0, 0);
    for column in placed.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        while strip < column[0].0 {
            code.push('z');
            (strip, x) = (strip + 1, 0);
        }
        while x < column[0].1 {
            let gap = (column[0].1 - x).min(39);
            match gap {
                1..=3 => code.push(['0', 'w', 'x'][gap as usize - 1]),
                _ => code.extend(['y', char::from(DIGITS[gap as usize - 4])]),
            }
            x += gap;
        }
        code.push(char::from(DIGITS[column.iter().map(|cell| 1 << cell.2).sum::<usize>()]));
        x += 1;
    }
    if code.is_empty() { "0".into() } else { code }
}
