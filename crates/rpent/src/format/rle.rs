//! RLE: comments, a header, and runs of cells.

use std::io::Write;

use num_bigint::BigInt;
use num_traits::Zero;

use super::draft::{Draft, without_tag};
use super::embedded;
use super::input::{Piece, Text};
use super::line::{self, Script, value_of};
use super::rows::write_comment;
use super::runs::{self, Decoder, FIRST_PREFIX};
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::geometry::Bounds;
use crate::number::{integer, natural};
use crate::pattern::{Frame, Pattern};
use crate::quadtree::{Builder, Trees};
use crate::rule::Rule;

/// Real headers have three. Finding where a value ends takes a pass over the line for each.
const MOST_FIELDS: usize = 64;
/// LifeViewer's commands that change which cells are alive.
const EDITING_COMMANDS: [&str; 3] = ["PASTE", "RANDOMIZE", "KILLGLIDERS"];

#[derive(Default)]
struct RleHeader {
    size: Option<(u64, u64)>,
    position: Option<(BigInt, BigInt)>,
}

/// `x` is also a tag, so only the `=` makes a header.
fn is_header(line: &str) -> bool {
    line.starts_with(['x', 'X']) && value_of("x", line).is_some()
}

pub fn read(text: &mut Text, draft: &mut Draft) -> Result<Trees> {
    let mut header = RleHeader::default();
    let mut decoder: Option<Decoder> = None;
    let mut script = Script::default();
    let mut at_top = true;
    let mut in_comment = false;
    let mut last_count = None;
    while let Some(piece) = text.next()? {
        let mut line = piece.text.trim();
        if line.starts_with('@') && draft.embedded.takes(&piece)? {
            break;
        }
        if piece.starts_line {
            in_comment = true;
            if line.starts_with('#') || (piece.is_comment && line.starts_with('!')) {
                at_top &= line.starts_with("#CXRLE");
                read_comment(&piece, at_top, decoder.is_some(), &mut header, draft)
                    .map_err(|error| error.at(piece.place_of(line)))?;
            } else if piece.is_comment || script.takes(line) {
                draft.comment(line);
            } else {
                in_comment = false;
            }
            if !in_comment && is_header(line) {
                if header.size.is_some() || decoder.is_some() {
                    return Err(piece.error(line, "a second header comes before the first pattern's closing '!'"));
                }
                at_top = false;
                line = read_header(line, &piece, &mut header, draft)?;
            } else if !in_comment && decoder.is_none() && value_of("rule", line).is_some() {
                // A mail program has wrapped the header.
                line = read_fields(line, &piece, draft)?;
            }
        }
        if in_comment || line.is_empty() {
            continue;
        }
        let decoder =
            decoder.get_or_insert_with(|| Decoder::new(builder_for(&header, draft), draft.grain(), FIRST_PREFIX));
        let rest = decoder.feed(line, &piece, draft)?;
        if decoder.closed {
            // The next piece will take this one's place.
            let rest = rest.to_owned();
            read_trailer(piece.line, &rest, text, draft)?;
            break;
        }
        if line.as_bytes().last().is_some_and(u8::is_ascii_digit) {
            last_count = Some(piece.place_of(&line[line.len() - 1..]));
        }
    }
    let decoder = decoder.unwrap_or_else(|| Decoder::new(builder_for(&header, draft), draft.grain(), FIRST_PREFIX));
    check_rows(&header, &decoder, draft);
    check_script(draft);
    decoder.finish().map_err(|error| match last_count {
        Some(place) if error.kind() == ErrorKind::Invalid => error.at(place),
        _ => error,
    })
}

/// Keeps the comments and scripts after the `!`, from the `rest` of its line on, until a rule file or another
/// pattern starts.
fn read_trailer(number: u64, rest: &str, text: &mut Text, draft: &mut Draft) -> Result<()> {
    let mut script = Script::default();
    let mut goes_on = |number: u64, line: &str, draft: &mut Draft| {
        let is_pattern = line::starts_a_pattern(line);
        if line.starts_with('#') && !is_pattern {
            draft.left_out.note_comment(number, line);
            draft.comment(without_tag(&line[1..]));
        } else if !is_pattern && script.takes(line) {
            draft.comment(line);
        } else {
            draft.left_out.note(number, line, false);
        }
        !is_pattern && !draft.left_out.is_full()
    };
    let mut is_open = goes_on(number, rest.trim(), draft);
    while is_open && let Some(piece) = text.next()? {
        is_open = !draft.embedded.takes(&piece)? && goes_on(piece.line, piece.text.trim(), draft);
    }
    Ok(())
}

/// Warns if the rows are not those that the header promised.
fn check_rows(header: &RleHeader, decoder: &Decoder, draft: &mut Draft) {
    let Some((width, height)) = header.size else { return };
    let (column, row) = decoder.position();
    let rows = row + u64::from(column > 0);
    if !decoder.closed && rows < height {
        draft.warn(format!("there is no closing '!', and only {rows} of {height} rows: the file may be cut short"));
    } else if !decoder.closed && width > 0 && (column > width || rows > height) {
        draft.warn(
            "there is no closing '!', and the cells go past the header's size: other text may have been read as cells",
        );
    } else if height > 1 && row == 0 && column > width {
        draft.warn("the header has several rows, but the cells are one longer row: the '$' signs may have been lost");
    }
}

/// Warns if LifeViewer would show other cells than these.
fn check_script(draft: &mut Draft) {
    let comments = draft.labels.comments.join(" ");
    let scripts = comments.split("[[").skip(1).filter_map(|rest| rest.split("]]").next());
    if let Some(command) = scripts.flat_map(str::split_whitespace).find(|word| EDITING_COMMANDS.contains(word)) {
        draft.warn(format!("a LifeViewer script adds or removes cells with {command}, which is not run"));
    }
}

fn read_comment(piece: &Piece, at_top: bool, in_data: bool, header: &mut RleHeader, draft: &mut Draft) -> Result<()> {
    let line = piece.text.trim();
    // Without a blank after it, the tag may be the start of a word.
    let is_rule = |text: &&str| text.starts_with(' ') || text.parse::<Rule>().is_ok() || line::is_spelled_as_rule(text);
    let is_offset =
        |rest: &str| rest.split_whitespace().count() == 2 && rest.split_whitespace().all(|n| integer(n).is_ok());
    if let Some(fields) = line.strip_prefix("#CXRLE") {
        if !at_top {
            draft.warn("#CXRLE counts only at the very top, so its position and generation are ignored, as in Golly");
            return Ok(());
        }
        let fields = fields.split_whitespace().collect::<Vec<_>>().join(" ");
        let fields =
            [" =", "= ", " ,", ", "].iter().fold(fields, |fields, spaced| fields.replace(spaced, spaced.trim()));
        for field in fields.split(' ') {
            if let Some(position) = value_of("Pos", field) {
                let (x, y) =
                    position.split_once(',').ok_or_else(|| Error::invalid("Pos takes two numbers, as in Pos=-1,-1"))?;
                header.position = Some((integer(x)?, integer(y)?));
            } else if let Some(generation) = value_of("Gen", field) {
                draft.setting.generation = natural(&generation.replace(',', ""))?;
            }
        }
    } else if (line.starts_with("#P") || line.starts_with("#R")) && is_offset(&line[2..]) {
        draft.warn("a #P or #R offset in an RLE file is ignored, as in Golly");
    } else if let Some(rule) = line.strip_prefix("#r").filter(|_| !in_data).filter(is_rule) {
        draft.declare_rule(rule, piece.place_of(line))?;
    } else {
        draft.tagged_comment(piece);
    }
    Ok(())
}

/// Reads `x = 3, y = 3, rule = B3/S23`, and returns the cells that may follow on the same line.
fn read_header<'a>(line: &'a str, piece: &Piece, header: &mut RleHeader, draft: &mut Draft) -> Result<&'a str> {
    let size = |name: &str, text: &'a str| {
        let value = value_of(name, text).filter(|value| value.starts_with(|c: char| c.is_ascii_digit()));
        let value = value
            .ok_or_else(|| piece.error(text, format!("expected '{name} = ' and a number, as in 'x = 3, y = 3'")))?;
        let (digits, rest) = value.split_at(value.find(|c: char| !c.is_ascii_digit()).unwrap_or(value.len()));
        Ok::<_, Error>((digits.parse().unwrap_or(u64::MAX), skip_separators(rest)))
    };
    let (width, rest) = size("x", line)?;
    let (height, rest) = size("y", rest)?;
    header.size = Some((width, height));
    read_fields(rest, piece, draft)
}

fn skip_separators(text: &str) -> &str {
    text.trim_start_matches([',', ';', ' ', '\t'])
}

/// Reads the fields after the sizes, and returns what follows them.
fn read_fields<'a>(mut rest: &'a str, piece: &Piece, draft: &mut Draft) -> Result<&'a str> {
    if rest.matches('=').count() > MOST_FIELDS {
        return Err(piece.error(rest, format!("a header may have at most {MOST_FIELDS} fields")));
    }
    while let Some((name, value)) =
        rest.split_once('=').filter(|(name, _)| name.trim().chars().all(char::is_alphabetic))
    {
        // A rule may hold blanks and commas, so a value runs up to the next field or the cells.
        let word_before = |at: usize| value[..at].trim_end().rfind([' ', '\t', ',', ';']);
        let next_field =
            value.match_indices('=').find_map(|(at, _)| word_before(at).filter(|&at| !value[..at].trim().is_empty()));
        let cells =
            value.find(['$', '!']).and_then(|at| word_before(at + 1)).filter(|&at| !value[..at].trim().is_empty());
        let (value, after) = value.split_at(next_field.into_iter().chain(cells).min().unwrap_or(value.len()));
        let value = value.trim().trim_end_matches([',', ';']).trim_matches('"');
        if !name.trim().eq_ignore_ascii_case("rule") {
            draft.warn(format!("the header's field {} is ignored", quoted(name.trim())));
        } else if !value.is_empty() {
            draft.declare_rule(value, piece.place_of(value))?;
        }
        rest = skip_separators(after);
    }
    Ok(rest)
}

/// A builder at the corner where Golly puts the pattern.
fn builder_for(header: &RleHeader, draft: &mut Draft) -> Builder {
    let topology = &draft.setting.rule.topology;
    let (grid_width, grid_height) = topology.sides();
    let fits = |size: u64, side: u64| size > 0 && (side == 0 || size <= side);
    let (x, y) = match (&header.position, header.size) {
        (Some(position), _) => position.clone(),
        (None, Some((width, height))) if !topology.is_infinite() => {
            match fits(width, grid_width) && fits(height, grid_height) {
                true => (-BigInt::from(width / 2), -BigInt::from(height / 2)),
                false => (topology.corner().0.into(), topology.corner().1.into()),
            }
        }
        _ => Default::default(),
    };
    let size = header.size.filter(|&(width, height)| width > 0 && height > 0);
    draft.setting.frame =
        size.map(|(width, height)| Frame { bounds: Bounds::new(x.clone(), y.clone(), width, height), of_board: false });
    Builder::at(&x, &y, draft.memory_limit)
}

/// Writes `#N`, `#O` and `#C` lines.
pub fn write_tagged_labels(pattern: &Pattern, out: &mut dyn Write) -> Result<()> {
    for (tag, text) in [("#N ", pattern.name()), ("#O ", pattern.author())] {
        text.into_iter().try_for_each(|text| write_comment(tag, "#C ", text, out))?;
    }
    pattern.comments().iter().try_for_each(|comment| write_comment("#C ", "#C ", comment, out))
}

pub fn write(pattern: &Pattern, bounds: &Bounds, out: &mut dyn Write) -> Result<()> {
    let generation = pattern.generation();
    // Without a position, a pattern on a bounded grid would be centred when it is read.
    if !(bounds.x.is_zero() && bounds.y.is_zero() && generation.is_zero() && pattern.rule().topology.is_infinite()) {
        write!(out, "#CXRLE Pos={},{}", bounds.x, bounds.y)?;
        if generation.is_zero() { writeln!(out) } else { writeln!(out, " Gen={generation}") }?;
    }
    write_tagged_labels(pattern, out)?;
    writeln!(out, "x = {}, y = {}, rule = {}", bounds.width, bounds.height, pattern.rule())?;
    runs::encode(pattern, bounds, out)?;
    embedded::write(pattern.rule(), "", out)
}
