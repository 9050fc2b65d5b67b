//! What a series of soups is made from.

use std::fmt;
use std::str::FromStr;

use arrayvec::ArrayString;

use crate::error::{Error, ErrorKind, Result, quoted};
use crate::number::parse_count;

/// The most characters in a text. It is held in place, so that a [`Soup`](super::Soup) can be copied.
const LONGEST_TEXT: usize = 64;
/// A fresh text is this and then letters, so that the index after it stands out. They hold nearly 64 bits.
const FRESH_PREFIX: &str = "r_";
const FRESH_LETTERS: usize = 11;
const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// What a series of soups is made from: a 64-bit number, or a text as on Catagolue.
///
/// ```
/// use rpent::Seed;
///
/// assert_eq!("1e3".parse::<Seed>()?, Seed::from(1000));
/// assert_eq!("k_abc".parse::<Seed>()?.number(), None);
/// # Ok::<(), rpent::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Seed(pub(super) Kind);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Kind {
    Number(u64),
    Text(ArrayString<LONGEST_TEXT>),
}

impl Seed {
    /// `None` if it is a text.
    pub fn number(&self) -> Option<u64> {
        match self.0 {
            Kind::Number(number) => Some(number),
            Kind::Text(_) => None,
        }
    }

    /// A seed, or `SEED:INDEX`, which is how a census of several seeds names a soup.
    #[doc(hidden)]
    pub fn parse_with_index(text: &str) -> Result<(Self, Option<u64>)> {
        match text.rsplit_once(':').and_then(|(seed, index)| Some((seed, index.parse().ok()?))) {
            Some((seed, index)) => Ok((seed.parse()?, Some(index))),
            None => Ok((text.parse()?, None)),
        }
    }

    pub(super) fn fresh_text(mut random: u64) -> Self {
        let mut text = ArrayString::new();
        text.push_str(FRESH_PREFIX);
        for _ in 0..FRESH_LETTERS {
            text.push(LETTERS[(random % LETTERS.len() as u64) as usize].into());
            random /= LETTERS.len() as u64;
        }
        Self(Kind::Text(text))
    }

    /// Whether both are texts, and this one starts with the other.
    pub(crate) fn starts_with(&self, other: &Self) -> bool {
        matches!((&self.0, &other.0), (Kind::Text(text), Kind::Text(start)) if text.starts_with(start.as_str()))
    }

    /// Each text seed that this one is with digits after it, and the number that they spell. The two share soups.
    pub(crate) fn stems(&self) -> Vec<(Self, u64)> {
        let Kind::Text(text) = &self.0 else { return Vec::new() };
        let first_digit = text.trim_end_matches(|c: char| c.is_ascii_digit()).len();
        let stem = |at: usize| Some((Self(Kind::Text(text[..at].try_into().ok()?)), text[at..].parse().ok()?));
        // No index is written with a zero in front.
        (first_digit..text.len()).filter(|&at| !text[at..].starts_with('0')).filter_map(stem).collect()
    }
}

impl From<u64> for Seed {
    fn from(number: u64) -> Self {
        Self(Kind::Number(number))
    }
}

impl FromStr for Seed {
    type Err = Error;

    /// A number is written as for [`parse_count`](crate::parse_count). Anything else with a letter in it is a text.
    fn from_str(text: &str) -> Result<Self> {
        let refuse = |rule: &str| Err(Error::invalid(format!("{} is not a seed: {rule}", quoted(text))));
        match parse_count(text).map(u64::try_from) {
            Ok(Ok(number)) => Ok(number.into()),
            Err(error) if error.kind() == ErrorKind::Invalid && text.contains(char::is_alphabetic) => {
                match ArrayString::from(text) {
                    _ if !text.bytes().all(|byte| byte.is_ascii_graphic()) => refuse("a text is ASCII, with no spaces"),
                    _ if text.contains('/') => {
                        refuse("of a Catagolue link, give only the name, and its symmetry apart")
                    }
                    _ if text.starts_with('-') || text.contains(':') => {
                        refuse("a text has no ':', and no '-' at its start")
                    }
                    _ if is_number_with_an_index(text) => {
                        refuse("with a soup's index after it, it would be read as a number")
                    }
                    Ok(text) => Ok(Self(Kind::Text(text))),
                    Err(_) => refuse(&format!("a text has at most {LONGEST_TEXT} characters")),
                }
            }
            _ => refuse("it is a whole number below 2^64, or a text with a letter in it, such as k_abc"),
        }
    }
}

/// As `1e` is. The index is large enough to make any mantissa whole.
fn is_number_with_an_index(text: &str) -> bool {
    parse_count(&format!("{text}{LONGEST_TEXT}")).map_or_else(|error| error.kind() == ErrorKind::TooLarge, |_| true)
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::Number(number) => number.fmt(f),
            Kind::Text(text) => text.fmt(f),
        }
    }
}
