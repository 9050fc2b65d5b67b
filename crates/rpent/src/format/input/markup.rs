//! Takes off what a forum, a chat or a mail puts round a pattern: code fences, backticks and `>`.

use crate::format::line;

/// The tags that open and close a block of code, besides Markdown's fences.
const TAGS: [(&str, &str); 3] = [("[code]", "[/code]"), ("<pre>", "</pre>"), ("<code>", "</code>")];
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
    /// What will close the block of code, if one is open.
    closer: Option<&'static str>,
    is_ignored: bool,
}

impl Markup {
    pub fn ignore(&mut self) {
        self.is_ignored |= !self.section.is_code && self.section.quote_depth == 0;
    }

    /// A piece of a line without its markup, as a slice of it, and the section that it is in.
    #[inline]
    pub fn strip<'a>(&mut self, piece: &'a str, starts_line: bool, ends_line: bool) -> (&'a str, Section) {
        if starts_line {
            self.section.quote_depth = 0;
        }
        // Nearly every line of a large file takes this way out.
        let is_plain = memchr::memchr3(b'`', b']', b'>', piece.as_bytes()).is_none()
            && !matches!(
                piece.trim_ascii_start().as_bytes(),
                [b'C' | b'c' | b'~', ..] | [b'.', b'.', b'.', b' ' | b':', ..]
            );
        if is_plain || self.is_ignored {
            return (piece, self.section);
        }
        let mut text = piece;
        if starts_line {
            text = self.unquoted(text);
            if text.starts_with(line::RULE_FILE_TAG) {
                return (text, self.section);
            }
            text = after_prompt(self.after_fences(text));
        }
        let section = self.section;
        if ends_line {
            text = self.before_fences(text);
        }
        (without_backticks(text), section)
    }

    /// Goes into a block that `closer` will end, or else out of one.
    fn pass_fence(&mut self, closer: Option<&'static str>) {
        self.section.number = self.section.number.wrapping_add(1);
        self.section.is_code = closer.is_some();
        self.closer = closer;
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
            let after = |tag: &str| line::after_prefix(text.trim_start(), tag);
            let fence = FENCES.into_iter().find_map(|fence| Some((fence, after(fence)?)));
            // A longer line of tildes is a rule under a title.
            text = if let Some((fence, rest)) = fence.filter(|(_, rest)| !rest.starts_with('~')) {
                self.pass_fence(self.closer.is_none().then_some(fence));
                let rest = rest.trim_start_matches('`');
                if names_a_language(rest.trim()) { &rest[..0] } else { rest }
            } else if let Some((closer, rest)) =
                TAGS.into_iter().find_map(|(opener, closer)| Some((closer, after(opener)?)))
            {
                self.pass_fence(Some(closer));
                rest
            } else if let Some(rest) = TAGS.into_iter().find_map(|(_, closer)| after(closer)) {
                self.pass_fence(None);
                rest
            } else if let Some(rest) = after(SELECT_ALL) {
                rest
            } else {
                return text;
            };
        }
    }

    fn before_fences<'a>(&mut self, mut text: &'a str) -> &'a str {
        let closers = TAGS.map(|(_, closer)| closer).into_iter().chain([FENCES[0]]);
        while let Some((closer, rest)) =
            closers.clone().find_map(|tag| Some((tag, line::before_suffix(text.trim_end(), tag)?)))
        {
            // A comment may only be speaking of the tag, so it never ends the pattern.
            if line::is_comment(rest.trim()) {
                return if self.closer == Some(closer) { rest } else { text };
            }
            self.pass_fence(None);
            text = rest;
        }
        text
    }
}

/// Takes off the `...` with which Python's prompt goes on, in front of a row in brackets.
fn after_prompt(text: &str) -> &str {
    let rest = ["... ", "...: "].into_iter().find_map(|prompt| text.trim_start().strip_prefix(prompt));
    rest.filter(|rest| rest.trim_start().starts_with(['[', ']', '(', ')'])).unwrap_or(text)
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
