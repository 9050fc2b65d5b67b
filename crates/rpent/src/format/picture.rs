//! Plaintext, and any other picture typed in dots and marks.

use std::io::Write;

use super::draft::Draft;
use super::rows::{RowBuilder, Spelling, write_labels, write_rows};
use super::text::Text;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Rect};
use crate::pattern::Pattern;
use crate::quadtree::Tree;

fn is_live(c: char) -> bool {
    matches!(c, 'O' | 'o' | '*' | '#' | 'X' | 'x' | '@' | '█' | '■' | '●' | '•')
}

fn is_dead(c: char) -> bool {
    matches!(c, '.' | '_' | '-' | '·' | '□' | '○')
}

/// A line that starts with `#` is a row if it is drawn as one.
pub fn is_comment(line: &str) -> bool {
    let is_drawn = |c: char| c == ' ' || c == '\t' || is_dead(c) || is_live(c);
    line.starts_with('!') || line.starts_with("#O ") || (line.starts_with('#') && !line.chars().all(is_drawn))
}

/// Whether a line is mostly cells. One with a slip in it is then an error, and not a title.
pub fn is_row(line: &str) -> bool {
    let marks = || line.chars().filter(|c| !c.is_whitespace());
    2 * marks().filter(|&c| is_live(c) || is_dead(c)).count() > marks().count()
}

/// How a picture uses blanks, as its first rows show.
struct Layout {
    /// Dead cells are drawn, so blanks only set cells apart. Otherwise a blank is a dead cell.
    has_dots: bool,
    /// Every two marks have a blank between them.
    spaced: bool,
    indent: usize,
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn layout(text: &Text, draft: &mut Draft) -> Result<Layout> {
    let (mut preview, mut layout) = (text.preview(), Layout { has_dots: false, spaced: true, indent: usize::MAX });
    let (mut first_mark, mut second_mark, mut has_gaps, mut columns) = (None, None, false, [false; 2]);
    while let Some(piece) = preview.next()? {
        let line = piece.text.trim();
        if !piece.starts_line() || line.is_empty() || is_comment(line) {
            continue;
        }
        layout.has_dots |= line.contains(is_dead);
        layout.spaced &= line.split_whitespace().all(|cell| cell.chars().nth(1).is_none());
        layout.indent = layout.indent.min(indent(piece.text));
        has_gaps |= line.contains(' ');
        for (column, (at, mark)) in piece.text.char_indices().enumerate().filter(|(_, (_, c))| is_live(*c)) {
            columns[column % 2] = true;
            if second_mark.is_none() && !first_mark.get_or_insert(mark).eq_ignore_ascii_case(&mark) {
                second_mark = Some(piece.place(at));
            }
        }
    }
    if let Some(place) = second_mark.filter(|_| !layout.has_dots) {
        return Err(
            Error::invalid("this picture has two marks, and either could mean dead; draw dead cells as '.'").at(place)
        );
    }
    if !layout.has_dots && has_gaps && columns != [true; 2] {
        draft.warn(
            "every second column is blank, and was read as dead cells; draw dead cells as '.' if it is only spacing",
        );
    }
    Ok(layout)
}

pub fn read(text: &mut Text, draft: &mut Draft) -> Result<Tree> {
    let layout = layout(text, draft)?;
    let mut rows = RowBuilder::new(draft.memory_limit);
    let (mut width, mut height) = (0, 0);
    let (mut started, mut in_comment) = (false, false);
    while let Some(piece) = text.next()? {
        let mut line = if piece.ends_line { piece.text.trim_end() } else { piece.text };
        if piece.starts_line() {
            in_comment = is_comment(line.trim_start());
            if in_comment {
                draft.labelled_comment(&line.trim_start()[1..]);
            }
            // After a `!` comment an empty line is a row, as in Golly; before anything, it is not.
            started |= line.trim_start().starts_with('!') || !(in_comment || line.is_empty());
            if layout.has_dots && !in_comment && !line.is_empty() && indent(line) != layout.indent {
                return Err(
                    piece.error(line, "this row is indented unlike another, so its blanks may or may not be cells")
                );
            }
            line = line.get(layout.indent.min(indent(line))..).unwrap_or(line);
        }
        if in_comment || !started {
            continue;
        }
        for (at, c) in line.char_indices() {
            match c {
                ' ' | '\t' if layout.has_dots && layout.spaced => {}
                ' ' if !layout.has_dots => rows.push(false)?,
                ' ' | '\t' => {
                    return Err(piece.error(&line[at..], "this blank may or may not be a cell; draw dead cells as '.'"));
                }
                _ if is_live(c) || is_dead(c) => rows.push(is_live(c))?,
                _ => {
                    return Err(piece.error(
                        &line[at..],
                        format!("'{c}' is not a cell; draw dead cells as '.' and live ones as 'O'"),
                    ));
                }
            }
        }
        if piece.ends_line {
            if rows.x > 0 {
                (width, height) = (rows.x.max(width), rows.y as u64 + 1);
            }
            rows.end_row()?;
        }
    }
    draft.set_frame(Rect::new(0, 0, width, height));
    rows.finish()
}

pub fn write(pattern: &Pattern, region: &Bounds, out: &mut dyn Write) -> Result<()> {
    write_labels(pattern, "!", out)?;
    // An empty file is an error to read, so an empty pattern is one dead cell.
    let region = Bounds {
        width: region.width.clone().max(1u8.into()),
        height: region.height.clone().max(1u8.into()),
        ..region.clone()
    };
    write_rows(&pattern.tree, &region, &Spelling { dead: b'.', alive: b'O', comma: false, between: b"\n" }, out)?;
    Ok(writeln!(out)?)
}
