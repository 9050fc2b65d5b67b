//! Reads any format, by handing the input to the reader that it calls for.

use std::io::Read;

use super::draft::Draft;
use super::embedded::starts_rule_file;
use super::input::Text;
use super::input::container::{self, Archive};
use super::line::Header;
use super::recognise::{Found, Kind, Numbers, recognise, recognise_with_numbers};
use super::rule_choice::{Forced, RuleChoice};
use super::rule_search::RuleSearch;
use super::{apgcode, csv, json, lif, macrocell, mcell, npy, picture, pnm, rle};
use crate::control::Control;
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::format_name::Format;
use crate::pattern::Pattern;
use crate::quadtree::Trees;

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

/// What the user has said about how to read.
#[derive(Clone, Debug, Default)]
pub struct ReadConfig {
    pub rule: Option<Forced>,
    pub search: RuleSearch,
    pub allows_markers: bool,
}

/// Reads any format. For an apgcode it also gives the prefix, which only running it can check.
pub fn read(
    input: &mut dyn Read,
    config: &ReadConfig,
    memory_limit: usize,
    control: &mut Control,
) -> Result<(Pattern, Option<String>)> {
    let (choice, rule) = RuleChoice::new(config.rule.as_ref(), &config.search)?;
    let mut draft = Draft::new(choice, rule, memory_limit);
    draft.markers = config.allows_markers.then(Vec::new);
    let (start, input) = container::peek(input, container::ZIP_MAGIC.len() as u64)?;
    if start != container::ZIP_MAGIC {
        let cells = read_file(input, &mut draft, control).map_err(|error| match draft.choice.not_found.take() {
            Some(not_found) if error.kind() == ErrorKind::Invalid => not_found,
            _ => error,
        })?;
        return finish(draft, cells, None);
    }
    let mut archive = Archive::open(control.polling(input), memory_limit)?;
    archive.warning.iter().for_each(|warning| draft.warn(warning));
    let name = archive.name.clone();
    let cells = archive.file(&name).and_then(|file| read_file(file, &mut draft, control));
    let read = cells.and_then(|cells| finish(draft, cells, Some(&mut archive)));
    read.map_err(|error| error.during(format!("{} in the zip archive", quoted(&name))))
}

fn finish(mut draft: Draft, cells: Trees, archive: Option<&mut Archive>) -> Result<(Pattern, Option<String>)> {
    let prefix = draft.apgcode_prefix.take();
    Ok((draft.finish(cells, archive)?, prefix))
}

fn read_file(input: impl Read, draft: &mut Draft, control: &mut Control) -> Result<Trees> {
    let (start, mut input) = container::peek(control.polling(container::gunzipped(input)?), SIGNATURE_BYTES)?;
    if start.starts_with(npy::MAGIC) {
        return npy::read(&mut input, draft);
    }
    if pnm::is_binary(&start) {
        return pnm::read(&mut input, draft).map(Trees::from);
    }
    let start = start.trim_ascii_start();
    let has_signature =
        |signature: &[u8]| start.get(..signature.len()).is_some_and(|it| it.eq_ignore_ascii_case(signature));
    match OTHER_FILES.iter().find(|(signature, _)| has_signature(signature)) {
        Some((_, what)) => Err(Error::invalid(format!("this is {what}, not a pattern or a board"))),
        None => read_text(Text::open(input)?, draft),
    }
}

fn read_text(mut text: Text, draft: &mut Draft) -> Result<Trees> {
    let head = text.head();
    let found = match draft.setting.rule.states() {
        2 if draft.markers.is_none() => recognise(&head, text.is_all_in_head),
        2 => recognise_with_numbers(&head, text.is_all_in_head, Numbers::Markers),
        states => recognise_with_numbers(&head, text.is_all_in_head, Numbers::States(states)),
    };
    let is_rows = found.as_ref().map_or(true, |found| matches!(found.kind, Kind::Table | Kind::Picture(_)));
    if let Some(heading) = head.iter().find(|piece| is_rows && starts_rule_file(piece)) {
        let fault = "this is a rule file; name it with --rule and --rules, or put it after RLE that has a header";
        return Err(heading.error(heading.text.trim(), fault));
    }
    let Found { kind, span, sizes, warnings } = found?;
    warnings.iter().for_each(|warning| draft.warn(warning));

    // Where nothing but the look of a line makes it cells, any line beside them might have been some.
    let has_titles = matches!(kind, Kind::Runs | Kind::Apgcode | Kind::Table | Kind::Picture(_));
    let section = span.section;
    let above = head.iter().take_while(|piece| piece.line < span.first);
    for piece in above.filter(|piece| span.comments.binary_search(&piece.line).is_err()) {
        if !draft.embedded.takes(piece)? && !sizes.as_ref().is_some_and(|sizes| sizes.are_on(piece.line)) {
            draft.left_out.note(piece.line, piece.text, has_titles && piece.section.number == section);
        }
    }
    drop(head);
    draft.embedded.close();

    draft.first_line = span.first;
    draft.setting.format = format_of(&kind);
    text.select(span, draft.setting.format.most_bytes());
    let cells = match kind {
        Kind::Headed(Header::Rle) | Kind::Runs => rle::read(&mut text, draft),
        Kind::Headed(Header::Macrocell) => macrocell::read(&mut text, draft),
        Kind::Headed(Header::Life105 | Header::Life106) => lif::read(&mut text, draft).map(Trees::from),
        Kind::Headed(Header::Mcell) => mcell::read(&mut text, draft),
        Kind::Pnm => pnm::read_text(&mut text, draft).map(Trees::from),
        Kind::Apgcode => apgcode::read(&mut text, draft).map(Trees::from),
        Kind::Array { offset, bare_rows } => json::read(&mut text, offset, bare_rows, draft),
        Kind::Table => csv::read(&mut text, draft),
        Kind::Picture(layout) => picture::read(&mut text, &layout, draft).map(Trees::from),
    }?;
    if let Some(sizes) = sizes {
        let (width, height) = draft.size();
        sizes.check(width, height)?;
        draft.set_board(width, height)?;
    }
    // An empty board has more likely been found by mistake than one with cells.
    let has_titles = has_titles || (draft.setting.board.is_some() && draft.size() == (0, 0));
    loop {
        // A rule file's free text may look like markup.
        if draft.embedded.is_open() {
            text.ignore_markup();
        }
        let Some(piece) = text.next_of_any()? else { return Ok(cells) };
        if !draft.embedded.takes(&piece)? {
            draft.left_out.note(piece.line, piece.text, has_titles && piece.section.number == section);
        }
    }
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
