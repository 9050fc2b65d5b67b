//! The formats by name and by extension.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::error::{Error, Result, quoted};

/// A way to write cells as text.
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
}

/// Each format's name, then the other names and extensions that it has.
const NAMES: [(Format, &[&str]); 8] = [
    (Format::Rle, &["rle"]),
    (Format::Plaintext, &["plaintext", "cells"]),
    (Format::Life105, &["life105", "lif", "life"]),
    (Format::Life106, &["life106"]),
    (Format::Macrocell, &["macrocell", "mc"]),
    (Format::Apgcode, &["apgcode", "apg"]),
    (Format::Json, &["json"]),
    (Format::Csv, &["csv"]),
];

impl Format {
    /// The format that a path's extension names, looking past a final `.gz`; or else this one.
    #[must_use]
    pub fn for_path(self, path: impl AsRef<Path>) -> Self {
        let name = path.as_ref().file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let named = name
            .strip_suffix(".gz")
            .unwrap_or(&name)
            .rsplit_once('.')
            .and_then(|(_, extension)| extension.parse().ok());
        // Both versions of the Life format share their extensions.
        named.filter(|&named| (named, self) != (Self::Life105, Self::Life106)).unwrap_or(self)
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
