//! The formats by name and by extension.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::error::{Error, Result, quoted};
use crate::limits;

/// A way to write cells in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding, with Golly's position and generation.
    #[default]
    Rle,
    /// A picture in `.` and `O`.
    Plaintext,
    /// Life 1.05: pictures at given positions.
    Life105,
    /// Life 1.06: a list of coordinates.
    Life106,
    /// Golly's quadtree, which holds a pattern of any size.
    Macrocell,
    /// The name of a still life, oscillator or spaceship, such as `xq4_153`.
    Apgcode,
    /// A board as an array of rows.
    Json,
    /// A board as lines of 0 and 1.
    Csv,
    /// A board as a picture in black and white, where black is alive.
    Pbm,
    /// A board as a picture in greys, where black is dead and white is alive. It is not text.
    Pgm,
    /// A board as NumPy saves an array. It is not text.
    Npy,
}

/// Each format's name, then the other names and extensions that it has.
const NAMES: [(Format, &[&str]); 11] = [
    (Format::Rle, &["rle"]),
    (Format::Plaintext, &["plaintext", "cells"]),
    (Format::Life105, &["life105", "lif", "life"]),
    (Format::Life106, &["life106"]),
    (Format::Macrocell, &["macrocell", "mc"]),
    (Format::Apgcode, &["apgcode", "apg"]),
    (Format::Json, &["json"]),
    (Format::Csv, &["csv"]),
    (Format::Pbm, &["pbm"]),
    (Format::Pgm, &["pgm"]),
    (Format::Npy, &["npy"]),
];

impl Format {
    /// The format that a path's extension names, looking past a final `.gz`; or else this one.
    #[must_use]
    pub fn for_path(self, path: impl AsRef<Path>) -> Self {
        // Both versions of the Life format share their extensions.
        Self::of_path(path.as_ref()).filter(|&named| (named, self) != (Self::Life105, Self::Life106)).unwrap_or(self)
    }

    pub(crate) fn of_path(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        let (_, extension) = name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.')?;
        extension.parse().ok()
    }

    /// Whether it holds a board, and not a pattern.
    pub fn is_board(self) -> bool {
        matches!(self, Self::Json | Self::Csv | Self::Pbm | Self::Pgm | Self::Npy)
    }

    /// Whether it is written as text.
    pub fn is_text(self) -> bool {
        !matches!(self, Self::Pgm | Self::Npy)
    }

    /// Whether it can hold more than two states.
    pub(crate) fn has_states(self) -> bool {
        matches!(self, Self::Rle | Self::Macrocell | Self::Json | Self::Csv | Self::Npy)
    }

    /// The most that is read or written.
    pub(crate) fn most_bytes(self) -> u64 {
        if self.is_board() || self == Self::Plaintext { limits::SPELLED_BYTES } else { limits::TEXT_BYTES }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES.iter().find(|(format, _)| format == self).map_or("", |(_, names)| names[0]))
    }
}

/// Reads a name as it is displayed, or an extension such as `mc`.
impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.to_ascii_lowercase().replace([' ', '.', '-'], "");
        NAMES.iter().find(|(_, names)| names.contains(&&*name)).map(|(format, _)| *format).ok_or_else(|| {
            Error::invalid(format!(
                "{} is not a format; there are {}",
                quoted(text),
                NAMES.map(|(_, names)| names[0]).join(", ")
            ))
        })
    }
}
