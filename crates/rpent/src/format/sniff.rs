//! Tells a file's format from its first lines.

use super::text::Text;
use super::{apgcode, csv, picture, rle};
use crate::error::{Error, Place, Result};
use crate::format_name::Format;

/// What a file is. MCell is read but not written, so it is not a [`Format`].
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Known(Format),
    Mcell,
}

/// The lines of prose that may come before a header.
const LINES_BEFORE_HEADER: usize = 200;
/// The lines of prose that may come before cells that have no header.
const TITLES: usize = 3;

const NOT_A_PATTERN: &str = "this is not a pattern or a board in any known format";

/// Finds the format, and tells `text` which lines to leave out.
pub fn sniff(text: &mut Text, warnings: &mut Vec<String>) -> Result<Kind> {
    refuse_other_files(text.head())?;
    let mut titles = Vec::new();
    let (mut first_line, mut has_position, mut has_comments) = (0, false, false);
    let mut first_title = None;
    let mut found = None;
    let mut preview = text.preview();
    while let Some(piece) = preview.next()? {
        let line = piece.text.trim();
        if line.is_empty() || !piece.starts_line() {
            continue;
        }
        if first_line == 0 && (line.starts_with("```") || line.eq_ignore_ascii_case("[code]")) {
            (first_line, first_title) = (piece.line + 1, None);
            titles.clear();
        } else if let Some(kind) = by_header(line) {
            found = Some(kind);
            break;
        } else if picture::is_comment(line) {
            has_position |= line.starts_with("#P ");
            has_comments = true;
        } else if let Some(format) = by_cells(line).filter(|_| titles.len() <= TITLES) {
            found =
                Some(Kind::Known(if format == Format::Plaintext && has_position { Format::Life105 } else { format }));
            if let Some(place) = first_title
                .take()
                .filter(|title: &Place| format == Format::Csv && title.excerpt.starts_with([',', ';']))
            {
                return Err(Error::invalid(
                    "the first column has no name, so it seems to be an index; save the table without it",
                )
                .at(place));
            }
            if format != Format::Json {
                warnings
                    .extend(titles.iter().map(|line| format!("line {line} holds no cells, and was taken as a title")));
            }
            break;
        } else if let Some(start) = rle::start_within(line) {
            return Err(piece.error(start, "RLE starts in the middle of this line; remove the text in front of it"));
        } else if titles.len() < LINES_BEFORE_HEADER {
            first_title.get_or_insert_with(|| piece.place_of(line));
            titles.push(piece.line);
        } else {
            break;
        }
    }
    drop(preview);
    (text.first_line, text.titles) = (first_line.max(1), titles);
    match (found, first_title) {
        (Some(kind), _) => Ok(kind),
        (None, Some(place)) => Err(Error::invalid(NOT_A_PATTERN).at(place)),
        (None, None) if has_comments => Err(Error::invalid("the input has comments, but no cells")),
        (None, None) => Err(Error::invalid("the input is empty")),
    }
}

fn refuse_other_files(head: &[u8]) -> Result<()> {
    const SIGNATURES: [(&[u8], &str); 9] = [
        (b"\x89PNG", "a PNG picture"),
        (b"GIF8", "a GIF picture"),
        (b"\xff\xd8\xff", "a JPEG picture"),
        (b"PK\x03\x04", "a zip archive or a spreadsheet"),
        (b"%PDF", "a PDF document"),
        (b"{\\rtf", "a rich text document"),
        (b"\x93NUMPY", "a binary NumPy file"),
        (b"<!doctype", "a web page"),
        (b"<html", "a web page"),
    ];
    let head = head.trim_ascii_start();
    match SIGNATURES
        .iter()
        .find(|(start, _)| head.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start)))
    {
        Some((_, what)) => Err(Error::invalid(format!("this is {what}, not a pattern saved as text"))),
        None => Ok(()),
    }
}

fn by_header(line: &str) -> Option<Kind> {
    let starts = |prefix: &str| line.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    Some(match line {
        _ if starts("[M2]") => Kind::Known(Format::Macrocell),
        _ if starts("#Life 1.06") => Kind::Known(Format::Life106),
        _ if starts("#Life 1.0") => Kind::Known(Format::Life105),
        _ if starts("#MCell") => Kind::Mcell,
        _ if rle::is_header(line) => Kind::Known(Format::Rle),
        _ => return None,
    })
}

/// The format that this would be the first line of cells in, or `None` for a title.
fn by_cells(line: &str) -> Option<Format> {
    // `[quote]` is forum markup, but `[true]` and `[0, 1]` are attempts at a board.
    let is_markup =
        line.strip_prefix('[').is_some_and(|rest| rest.starts_with(|c: char| c.is_alphabetic() && !"tfn".contains(c)));
    Some(match line {
        _ if line.starts_with(['[', '{']) && !is_markup => Format::Json,
        _ if apgcode::is_code(line) => Format::Apgcode,
        _ if rle::is_data(line) => Format::Rle,
        _ if csv::is_row(line) => Format::Csv,
        _ if picture::is_row(line) => Format::Plaintext,
        _ => return None,
    })
}
