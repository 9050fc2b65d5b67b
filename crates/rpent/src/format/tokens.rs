//! The tokens of an array, as JSON, Python, Java, C and NumPy write one.

#[derive(Clone, Copy, PartialEq)]
pub enum Token {
    /// `[`, `{` or `(`, and the bracket that closes it.
    Open(u8),
    Close(u8),
    Comma,
    Word,
}

/// Skips blanks and comments, which may go on from one piece of text to the next.
#[derive(Default)]
pub struct Tokenizer {
    in_line_comment: bool,
    in_block_comment: bool,
}

impl Tokenizer {
    pub fn start_line(&mut self) {
        self.in_line_comment = false;
    }

    pub fn is_in_comment(&self) -> bool {
        self.in_line_comment || self.in_block_comment
    }

    /// Takes the next token off the front of `text`, and gives it with its own text.
    #[inline]
    pub fn next<'a>(&mut self, text: &mut &'a str) -> Option<(Token, &'a str)> {
        while !self.in_line_comment {
            if self.in_block_comment {
                *text = text.split_once("*/")?.1;
                self.in_block_comment = false;
            }
            *text = text.trim_ascii_start();
            let (token, len) = match text.as_bytes() {
                [] => break,
                [b',', ..] => (Token::Comma, 1),
                [b'[', ..] => (Token::Open(b']'), 1),
                [b'{', ..] => (Token::Open(b'}'), 1),
                [b'(', ..] => (Token::Open(b')'), 1),
                [closer @ (b']' | b'}' | b')'), ..] => (Token::Close(*closer), 1),
                // A tag such as `#1` or `#DIV/0!` is a word.
                [b'#'] | [b'#', b' ' | b'\t' | b'#' | b'a'..=b'z', ..] | [b'/', b'/', ..] => {
                    self.in_line_comment = true;
                    continue;
                }
                [b'/', b'*', ..] => {
                    self.in_block_comment = true;
                    *text = &text[2..];
                    continue;
                }
                word => (Token::Word, word_len(word)),
            };
            let (found, rest) = text.split_at(len);
            *text = rest;
            return Some((token, found));
        }
        None
    }
}

#[inline]
fn word_len(text: &[u8]) -> usize {
    let mut len = 1;
    loop {
        len += match text[len..] {
            // The brackets of a type, as in `int[]`, belong to its name.
            [b'[', b']', ..] if text[0].is_ascii_alphabetic() && !b"=:".contains(&text[len - 1]) => 2,
            [] | [b',' | b'[' | b']' | b'{' | b'}' | b'(' | b')' | b' ' | b'\t', ..] => return len,
            _ => 1,
        }
    }
}

/// The tokens of one line, taken alone.
pub fn of_line(mut line: &str) -> impl Iterator<Item = (Token, &str)> {
    let mut tokenizer = Tokenizer::default();
    std::iter::from_fn(move || tokenizer.next(&mut line))
}

/// Whether a word could make a row, as `vec!`, `listOf`, `new` and `int[]` do.
pub fn is_constructor(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic())
        && !word.ends_with([':', '.'])
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "_.:!<>[]".contains(c))
}
