//! The marks that pictures are drawn in, and which of them mean alive.

use crate::error::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Dead,
    Live,
    /// Dead beside a live mark, and alive beside a dead one.
    Either,
}

#[inline]
pub fn meaning(mark: char) -> Option<Meaning> {
    match mark {
        '.' | '_' | '-' | '–' | '—' | '·' | '∙' | '‧' | '・' => Some(Meaning::Dead),
        '▫' | '□' | '◻' | '☐' | '○' | '◦' | '░' => Some(Meaning::Dead),
        'O' | 'o' | '*' | '#' | 'X' | 'x' | '@' | '+' | '1' => Some(Meaning::Live),
        '█' | '▓' | '■' | '◼' | '▪' | '●' | '•' | '🟥'..='🟫' => Some(Meaning::Live),
        '0' | '▒' | '⬜' | '⬛' | '⚪' | '⚫' => Some(Meaning::Either),
        _ => None,
    }
}

/// The different marks in some rows. A capital is the same mark as its small letter.
pub struct Alphabet {
    marks: Vec<char>,
    has_both_cases: bool,
}

impl Alphabet {
    /// Anything that is not a mark is passed over.
    pub fn of<'a>(rows: impl IntoIterator<Item = &'a str>) -> Self {
        let mut alphabet = Self { marks: Vec::new(), has_both_cases: false };
        let mut seen_ascii = [false; 128];
        for mark in rows.into_iter().flat_map(str::chars) {
            let is_repeat = seen_ascii.get_mut(mark as usize).is_some_and(|seen| std::mem::replace(seen, true));
            if !is_repeat && !alphabet.has(mark) && meaning(mark).is_some() {
                alphabet.marks.push(mark);
            }
        }
        let was_seen = |letter: u8| seen_ascii[usize::from(letter)];
        alphabet.has_both_cases = b"ox".iter().any(|letter| was_seen(*letter) && was_seen(letter.to_ascii_uppercase()));
        alphabet
    }

    #[inline]
    pub fn has(&self, mark: char) -> bool {
        self.marks.iter().any(|known| known.eq_ignore_ascii_case(&mark))
    }

    pub fn len(&self) -> usize {
        self.marks.len()
    }

    fn with_meaning(&self, wanted: Meaning) -> Vec<char> {
        self.marks.iter().copied().filter(|&mark| meaning(mark) == Some(wanted)).collect()
    }

    pub fn has_live_mark(&self) -> bool {
        !self.with_meaning(Meaning::Live).is_empty()
    }

    /// Whether a mark is a dead cell in this alphabet.
    #[inline]
    pub fn is_dead(&self, mark: char) -> bool {
        match meaning(mark) {
            Some(Meaning::Either) => self.marks.iter().any(|&other| meaning(other) == Some(Meaning::Live)),
            other => other == Some(Meaning::Dead),
        }
    }

    /// Whether dead cells are drawn. If not, they are blanks.
    pub fn has_dead_mark(&self) -> bool {
        self.marks.iter().any(|&mark| self.is_dead(mark))
    }

    /// Refuses marks that have two readings, and gives a warning for those that leave some doubt.
    pub fn check(&self) -> Result<Option<String>> {
        let dead = self.with_meaning(Meaning::Dead);
        let live = self.with_meaning(Meaning::Live);
        let either = self.with_meaning(Meaning::Either);
        let two_readings = |a: char, b: char| {
            Err(Error::invalid(format!(
                "this picture has two marks, '{a}' and '{b}', and either could be alive or mean dead; \
                 draw dead cells as '.' and live ones as 'O'"
            )))
        };
        Ok(match (&dead[..], &live[..], &either[..]) {
            (_, _, &[a, b, ..]) | ([], &[a, b, ..], []) | ([_, ..], &[a, ..], &[b]) => return two_readings(a, b),
            (_, &[a @ ('O' | 'o')], &['0']) => return two_readings(a, '0'),
            (_, [a, b, ..], _) => Some(format!(
                "this picture has three marks or more, and its two live marks '{a}' and '{b}' were both read \
                 as alive; either could mean dead, or be a frame"
            )),
            ([a, b, ..], _, _) => Some(format!(
                "this picture's marks '{a}' and '{b}' were both read as dead cells; either could be a frame or \
                 a dividing line"
            )),
            ([], [mark], []) if self.has_both_cases => {
                Some(format!("the capital and the small '{mark}' were both read as alive; either could mean dead"))
            }
            (_, [mark], ['0']) => Some(format!("'0' was read as a dead cell, and '{mark}' as a live one")),
            (_, [], [mark @ ('0' | '⬜' | '⬛' | '⚪' | '⚫')]) => {
                Some(format!("'{mark}' was read as a live cell"))
            }
            _ => None,
        })
    }
}
