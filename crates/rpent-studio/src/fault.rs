//! What the user is told when a command cannot be obeyed.

use std::fmt;

use rpent::ErrorKind;
use serde::Serialize;

/// The result of anything in this crate that can fail.
pub type Result<T = ()> = std::result::Result<T, Fault>;

/// Why a command failed. The cells are as they were.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Fault {
    message: String,
    place: Option<Box<Place>>,
    is_interruption: bool,
}

/// Where a fault is in a text.
#[derive(Debug, Serialize)]
struct Place {
    line: u64,
    column: u64,
    /// The line's text on either side of the fault.
    before: String,
    after: String,
}

impl Fault {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), place: None, is_interruption: false }
    }

    /// Says which of several inputs it is in.
    pub(crate) fn in_input(self, input: &str) -> Self {
        Self { message: format!("{input}: {}", self.message), ..self }
    }

    /// Whether the user asked for the work to stop.
    pub fn is_interruption(&self) -> bool {
        self.is_interruption
    }
}

impl From<rpent::Error> for Fault {
    fn from(error: rpent::Error) -> Self {
        let place = error.place().map(|place| {
            let (before, after) = place.excerpt.split_at(place.excerpt.floor_char_boundary(place.offset));
            Box::new(Place { line: place.line, column: place.column, before: before.into(), after: after.into() })
        });
        Self { message: error.message().into(), place, is_interruption: error.kind() == ErrorKind::Cancelled }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "line {}, column {}: ", place.line, place.column)?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}
