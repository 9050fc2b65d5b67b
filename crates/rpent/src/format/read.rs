//! Reads any format, by handing the input to the reader that it calls for.

use std::io::Read;

use super::draft::Draft;
use super::input::Text;
use super::input::container::{self, Archive};
use super::line::Header;
use super::recognise::{Found, Kind, recognise, recognise_answer};
use super::{apgcode, csv, json, lif, macrocell, mcell, npy, picture, pnm, rle};
use crate::control::Control;
use crate::error::{Error, Result, quoted};
use crate::format_name::Format;
use crate::pattern::Pattern;
use crate::quadtree::Tree;
use crate::rule::Rule;

/// Enough of a file to tell a binary format by, with the comments that a picture's header may have.
const SIGNATURE_BYTES: u64 = 4096;

const OTHER_FILES: [(&[u8], &str); 9] = [
    (b"\x89PNG", "a PNG picture"),
    (b"GIF8", "a GIF picture"),
    (b"\xff\xd8\xff", "a JPEG picture"),
    (container::ZIP_MAGIC, "a zip archive within another"),
    (b"PK\x05\x06", "an empty zip archive"),
    (b"%PDF", "a PDF document"),
    (b"{\\rtf", "a rich text document"),
    (b"<!doctype", "a web page"),
    (b"<html", "a web page"),
];

/// Reads any format. For an apgcode it also gives the prefix, which only running it can check.
pub fn read(
    input: &mut dyn Read,
    rule: Option<Rule>,
    allows_markers: bool,
    memory_limit: usize,
    control: &mut Control,
) -> Result<(Pattern, Option<String>)> {
    let mut draft = Draft::new(rule, memory_limit);
    draft.markers = allows_markers.then(Vec::new);
    let (start, input) = container::peek(input, container::ZIP_MAGIC.len() as u64)?;
    let tree = if start == container::ZIP_MAGIC {
        let mut archive = Archive::open(control.polling(input), memory_limit)?;
        archive.warning.iter().for_each(|warning| draft.warn(warning));
        let within = format!("{} in the zip archive", quoted(&archive.name));
        archive.pattern().and_then(|file| read_file(file, &mut draft, control)).map_err(|error| error.during(within))?
    } else {
        read_file(input, &mut draft, control)?
    };
    let prefix = draft.apgcode_prefix.take();
    Ok((draft.finish(tree)?, prefix))
}

fn read_file(input: impl Read, draft: &mut Draft, control: &mut Control) -> Result<Tree> {
    let (start, mut input) = container::peek(control.polling(container::gunzipped(input)?), SIGNATURE_BYTES)?;
    if start.starts_with(npy::MAGIC) {
        return npy::read(&mut input, draft);
    }
    if pnm::is_binary(&start) {
        return pnm::read(&mut input, draft);
    }
    let start = start.trim_ascii_start();
    let has_signature =
        |signature: &[u8]| start.get(..signature.len()).is_some_and(|it| it.eq_ignore_ascii_case(signature));
    match OTHER_FILES.iter().find(|(signature, _)| has_signature(signature)) {
        Some((_, what)) => Err(Error::invalid(format!("this is {what}, not a pattern or a board"))),
        None => read_text(Text::open(input)?, draft),
    }
}

fn read_text(mut text: Text, draft: &mut Draft) -> Result<Tree> {
    let head = text.head();
    let recognise = if draft.markers.is_some() { recognise_answer } else { recognise };
    let Found { kind, span, sizes, warnings } = recognise(&head, text.is_all_in_head)?;
    warnings.iter().for_each(|warning| draft.warn(warning));

    // Where nothing but the look of a line makes it cells, any line beside them might have been some.
    let has_titles = matches!(kind, Kind::Runs | Kind::Apgcode | Kind::Table | Kind::Picture(_));
    let section = span.section;
    let above = head.iter().take_while(|piece| piece.line < span.first);
    for piece in above.filter(|piece| span.comments.binary_search(&piece.line).is_err()) {
        if !sizes.as_ref().is_some_and(|sizes| sizes.are_on(piece.line)) {
            draft.left_out.note(piece.line, piece.text, has_titles && piece.section.number == section);
        }
    }
    drop(head);

    draft.first_line = span.first;
    draft.setting.format = format_of(&kind);
    text.select(span, draft.setting.format.most_bytes());
    let tree = match kind {
        Kind::Headed(Header::Rle) | Kind::Runs => rle::read(&mut text, draft),
        Kind::Headed(Header::Macrocell) => macrocell::read(&mut text, draft),
        Kind::Headed(Header::Life105 | Header::Life106) => lif::read(&mut text, draft),
        Kind::Headed(Header::Mcell) => mcell::read(&mut text, draft),
        Kind::Pnm => pnm::read_text(&mut text, draft),
        Kind::Apgcode => apgcode::read(&mut text, draft),
        Kind::Array { offset, bare_rows } => json::read(&mut text, offset, bare_rows, draft),
        Kind::Table => csv::read(&mut text, draft),
        Kind::Picture(layout) => picture::read(&mut text, &layout, draft),
    }?;
    if let Some(sizes) = sizes {
        let (width, height) = draft.size();
        sizes.check(width, height)?;
        draft.set_board(width, height)?;
    }
    // An empty board has more likely been found by mistake than one with cells.
    let has_titles = has_titles || (draft.setting.board.is_some() && draft.size() == (0, 0));
    while let Some(piece) = text.next_of_any()? {
        draft.left_out.note(piece.line, piece.text, has_titles && piece.section.number == section);
    }
    Ok(tree)
}

/// The format that a pattern is written back in.
fn format_of(kind: &Kind) -> Format {
    match kind {
        Kind::Headed(Header::Rle | Header::Mcell) | Kind::Runs => Format::Rle,
        Kind::Headed(Header::Macrocell) => Format::Macrocell,
        Kind::Headed(Header::Life105) => Format::Life105,
        Kind::Headed(Header::Life106) => Format::Life106,
        Kind::Pnm => Format::Pgm,
        Kind::Apgcode => Format::Apgcode,
        Kind::Array { .. } => Format::Json,
        Kind::Table => Format::Csv,
        Kind::Picture(_) => Format::Plaintext,
    }
}
