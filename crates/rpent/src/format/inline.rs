//! Tells a pattern given as an argument from the name of a file.

use super::input::Text;
use super::line;
use super::recognise::{Kind, recognise};

/// Whether `text` could only be meant as a pattern, and not as a file's name.
pub fn is_inline(text: &str) -> bool {
    let text = text.trim();
    let has_board = || {
        let Ok(text) = Text::open(text.as_bytes()) else { return false };
        recognise(&text.head(), true).is_ok_and(|found| matches!(found.kind, Kind::Array { .. } | Kind::Pnm))
    };
    text.contains(['\n', '\r', '`'])
        || text.starts_with(['[', '{', '>'])
        || text.ends_with('!')
        || line::value_of("x", text).is_some()
        || line::may_be_runs(text)
        || line::apgcode(text).is_some()
        || line::rle_within(text).is_some()
        || has_board()
}
