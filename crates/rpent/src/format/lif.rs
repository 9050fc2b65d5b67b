//! Life 1.05, which is pictures at given places, and Life 1.06, which is a list of cells.

use std::io::Write;

use super::draft::Draft;
use super::input::{Piece, Text};
use super::line;
use super::rows::{RowBuilder, write_labels};
use crate::error::{Error, Result};
use crate::geometry::{Rect, ones};
use crate::pattern::Pattern;
use crate::quadtree::Tree;
use crate::rule::Rule;

/// Reads either version, since files mix them.
pub fn read(text: &mut Text, draft: &mut Draft) -> Result<Tree> {
    let mut rows = RowBuilder::new(draft.memory_limit);
    let mut in_picture = false;
    let mut after_coordinates = false;
    while let Some(piece) = text.next()? {
        let line = piece.text.trim();
        if piece.starts_line {
            in_picture = line.starts_with(|c| !matches!(c, '#' | '!' | '-' | '+' | '0'..='9'));
            match line.split_at_checked(2).unwrap_or((line, "")) {
                ("#P", corner) => {
                    let (left, top) = if corner.is_empty() { (0, 0) } else { coordinates(corner, &piece)? };
                    rows.move_to(left, top);
                    after_coordinates = false;
                }
                ("#N", "") => draft.declare_rule("B3/S23", piece.place_of(line))?,
                // Alone, these start Xlife's lists of cells.
                ("#A" | "#R", "") => {}
                ("#I", include) if is_include(include) => {
                    let message = "Xlife's #B blocks and #I includes are not supported; save it as RLE or Life 1.05";
                    return Err(Error::unsupported(message).at(piece.place_of(line)));
                }
                ("#B", name) if name.starts_with(' ') && name.split_whitespace().count() == 1 => {
                    draft.warn("Xlife's #B blocks are not supported, so their cells were read where they stand");
                    draft.tagged_comment(&piece);
                }
                ("#R", rule) => draft.declare_rule(rule, piece.place_of(rule.trim()))?,
                ("#D" | "#C", comment) => draft.labelled_comment(comment),
                _ if line.to_ascii_lowercase().starts_with("#life") => {}
                _ if line.starts_with(['#', '!']) => draft.tagged_comment(&piece),
                _ if in_picture && after_coordinates => {
                    draft.warn("a picture follows the coordinates without a #P line, and was read as cells too")
                }
                _ if in_picture => {}
                _ => {
                    let (x, y) = coordinates(line, &piece)?;
                    rows.add_cell(x, y)?;
                    after_coordinates = true;
                }
            }
        }
        if in_picture {
            for (at, c) in line.char_indices() {
                match c {
                    '.' | '*' | 'O' | 'o' => rows.push(c != '.')?,
                    _ => {
                        return Err(piece.error(&line[at..], format!("'{c}' is not a cell; Life 1.05 has '.' and '*'")));
                    }
                }
            }
            if piece.ends_line {
                rows.end_row()?;
            }
        }
    }
    rows.finish()
}

/// Whether what follows `#I` is a block's or a file's name and its place, and not a comment.
fn is_include(text: &str) -> bool {
    let mut words = text.split_whitespace();
    let name = words.next().filter(|_| text.starts_with([' ', '\t']));
    name.is_some() && words.all(|word| word.parse::<i64>().is_ok())
}

fn coordinates(text: &str, piece: &Piece) -> Result<(i64, i64)> {
    let in_reach = |&(x, y): &(i64, i64)| Rect::new(x, y, 1, 1).checked().is_ok();
    let found = line::coordinates(text).filter(in_reach);
    found.ok_or_else(|| piece.error(text, "expected two whole numbers, x and y, each within 2^61 of 0"))
}

pub fn write_105(pattern: &Pattern, bounds: Rect, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "#Life 1.05")?;
    write_labels(pattern, "#D ", out)?;
    let rule = pattern.rule();
    let digits = |counts: u16| ones(counts.into()).map(|count| count.to_string()).collect::<String>();
    match rule.counts() {
        _ if *rule == Rule::life() => writeln!(out, "#N"),
        Some(counts) => writeln!(out, "#R {}/{}{}", digits(counts.survival), digits(counts.birth), rule.topology),
        None => writeln!(out, "#R {rule}"),
    }?;
    pattern.cells.live.scan(bounds, &mut |patch| {
        let Some(used) = patch.bounds() else { return Ok(()) };
        writeln!(out, "#P {} {}", used.x, used.y)?;
        for y in used.rows() {
            let cells = patch.rows[(y - patch.y) as usize] >> (used.x - patch.x);
            let row = (0..=cells.checked_ilog2().unwrap_or(0)).map(|i| if cells >> i & 1 == 1 { b'*' } else { b'.' });
            out.write_all(&row.chain([b'\n']).collect::<Vec<u8>>())?;
        }
        Ok(())
    })
}

/// The format has no comments, and LifeViewer would read their digits as cells.
pub fn write_106(pattern: &Pattern, bounds: Rect, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "#Life 1.06")?;
    pattern
        .cells
        .live
        .scan(bounds, &mut |patch| Ok(patch.cells_in(bounds).try_for_each(|(x, y)| writeln!(out, "{x} {y}"))?))
}
