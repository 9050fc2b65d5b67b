//! From bytes to a pattern and back, with one file for each format.

pub mod apgcode;
mod csv;
mod draft;
mod json;
mod lif;
mod macrocell;
mod mcell;
mod picture;
mod rle;
mod rows;
mod runs;
mod sniff;
mod text;
mod write;

use std::io::Read;

pub use write::Plan;

use crate::control::Control;
use crate::error::Result;
use crate::format_name::Format;
use crate::limits;
use crate::pattern::Pattern;
use crate::rule::Rule;
use draft::Draft;
use sniff::Kind;
use text::Text;

/// The most text that is read or written in a format.
fn most_bytes(format: Format) -> u64 {
    match format {
        Format::Json | Format::Csv | Format::Plaintext => limits::SPELLED_BYTES,
        _ => limits::TEXT_BYTES,
    }
}

/// Reads any format. For an apgcode it also gives the prefix, which only running it can check.
pub fn read(
    input: &mut dyn Read,
    rule: Option<Rule>,
    memory_limit: usize,
    control: &mut Control,
) -> Result<(Pattern, Option<String>)> {
    let mut text = Text::open(input, control)?;
    let mut draft = Draft::new(rule, memory_limit);
    let kind = sniff::sniff(&mut text, &mut draft.warnings)?;
    if let Kind::Known(format) = kind {
        draft.setting.format = format;
        text.most_bytes = most_bytes(format);
    }
    let (text, mut prefix) = (&mut text, None);
    let tree = match kind {
        Kind::Known(Format::Rle) => rle::read(text, &mut draft),
        Kind::Known(Format::Plaintext) => picture::read(text, &mut draft),
        Kind::Known(Format::Life105 | Format::Life106) => lif::read(text, &mut draft),
        Kind::Known(Format::Macrocell) => macrocell::read(text, &mut draft),
        Kind::Known(Format::Json) => json::read(text, &mut draft),
        Kind::Known(Format::Csv) => csv::read(text, &mut draft),
        Kind::Known(Format::Apgcode) => apgcode::read(text, &mut draft).map(|(tree, claim)| {
            prefix = Some(claim);
            tree
        }),
        Kind::Mcell => mcell::read(text, &mut draft),
    }?;
    Ok((draft.finish(tree)?, prefix))
}

/// Whether `text` could only be meant as a pattern, and not as a file's name.
#[cfg(feature = "files")]
pub fn is_inline(text: &str) -> bool {
    let text = text.trim();
    text.contains('\n')
        || text.starts_with(['[', '{'])
        || text.ends_with('!')
        || rle::is_header(text)
        || rle::is_data(text)
        || apgcode::is_code(text)
}
