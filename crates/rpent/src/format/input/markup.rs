//! Takes off what a forum, a chat or a mail puts round a pattern: code fences, backticks and `>`.

use crate::format::line;

/// The tags round a block of code, besides Markdown's fences.
const OPENERS: [&str; 3] = ["[code]", "<pre>", "<code>"];
const CLOSERS: [&str; 3] = ["[/code]", "</pre>", "</code>"];
/// The button above a block of code on a phpBB forum, which is often copied with it.
const SELECT_ALL: &str = "Code: Select all";
const FENCES: [&str; 2] = ["```", "~~~"];

/// The part of a paste that a line is in. No pattern runs across a fence.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Section {
    /// The fences above it.
    pub number: u32,
    pub is_code: bool,
    /// The `>` marks in front of it.
    pub quote_depth: u8,
}

#[derive(Default)]
pub struct Markup {
    section: Section,
}

impl Markup {
    /// A piece of a line without its markup, as a slice of it, and the section that it is in.
    #[inline]
    pub fn strip<'a>(&mut self, piece: &'a str, starts_line: bool, ends_line: bool) -> (&'a str, Section) {
        if starts_line {
            self.section.quote_depth = 0;
        }
        // Nearly every line of a large file takes this way out.
        let is_plain = memchr::memchr3(b'`', b']', b'>', piece.as_bytes()).is_none()
            && !matches!(piece.trim_ascii_start().as_bytes(), [b'C' | b'c' | b'~', ..]);
        if is_plain {
            return (piece, self.section);
        }
        let mut text = piece;
        if starts_line {
            text = self.unquoted(text);
            text = self.after_fences(text);
        }
        let section = self.section;
        if ends_line {
            text = self.before_fences(text);
        }
        (without_backticks(text), section)
    }

    fn pass_fence(&mut self, opens: bool) {
        self.section.number = self.section.number.wrapping_add(1);
        self.section.is_code = opens;
    }

    fn unquoted<'a>(&mut self, mut text: &'a str) -> &'a str {
        while let Some(rest) = text.trim_start().strip_prefix('>') {
            text = rest.strip_prefix(' ').unwrap_or(rest);
            self.section.quote_depth = self.section.quote_depth.saturating_add(1);
        }
        text
    }

    fn after_fences<'a>(&mut self, mut text: &'a str) -> &'a str {
        loop {
            let start = text.trim_start();
            let after_any = |tags: &[&str]| tags.iter().find_map(|tag| line::after_prefix(start, tag));
            text = if let Some(rest) = after_any(&FENCES) {
                self.pass_fence(!self.section.is_code);
                let rest = rest.trim_start_matches(['`', '~']);
                if names_a_language(rest.trim()) { &rest[..0] } else { rest }
            } else if let Some(rest) = after_any(&OPENERS) {
                self.pass_fence(true);
                rest
            } else if let Some(rest) = after_any(&CLOSERS) {
                self.pass_fence(false);
                rest
            } else if let Some(rest) = after_any(&[SELECT_ALL]) {
                rest
            } else {
                return text;
            };
        }
    }

    fn before_fences<'a>(&mut self, mut text: &'a str) -> &'a str {
        let was_code = self.section.is_code;
        while let Some(rest) = CLOSERS.iter().chain(&FENCES).find_map(|tag| line::before_suffix(text.trim_end(), tag)) {
            // Outside a block of code, a comment may speak of fences.
            if !was_code && line::is_comment(rest.trim()) {
                break;
            }
            self.pass_fence(false);
            text = rest;
        }
        text
    }
}

/// Whether this is the word after a fence, as in ```` ```python ````, and not a first row of cells.
fn names_a_language(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "+#-".contains(c))
        && line::picture_width(word).is_none()
        && !line::is_runs(word)
}

/// A line that is all in backticks, or the one pattern that a sentence has in them.
fn without_backticks(text: &str) -> &str {
    if !text.contains('`') || line::is_comment(text.trim()) {
        return text;
    }
    let inside = text.trim().trim_matches('`');
    if !inside.contains('`') {
        return inside;
    }
    let mut patterns = text.split('`').filter(|part| line::starts_a_pattern(part.trim()));
    match (patterns.next(), patterns.next()) {
        (Some(only), None) => only,
        _ => text,
    }
}
