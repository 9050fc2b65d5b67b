//! The one error type.

use std::fmt;

/// The characters of the user's text that a message quotes.
const QUOTED_CHARS: usize = 60;
/// The characters of a mistyped word that are compared, which bounds the time for a hint.
const COMPARED_CHARS: usize = 200;
/// A hint needs about two letters in three to be right.
const LEAST_LIKENESS: f64 = 0.65;

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, rule, board or argument is malformed.
    Invalid,
    /// The request is well formed, but cannot be done this way.
    Unsupported,
    /// The input or the result is past a stated limit.
    TooLarge,
    /// The memory limit was reached, or the system refused an allocation.
    OutOfMemory,
    /// The time limit was reached.
    TimedOut,
    /// A [`CancelHandle`](crate::CancelHandle) stopped the work.
    Cancelled,
    /// Reading or writing failed.
    Io,
    /// The GPU has too little memory, or was lost. The cells are at a known generation.
    GpuFailed,
}

/// Where in a text an [`Error`] was found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The line, counted from 1.
    pub line: u64,
    /// The character within the line, counted from 1.
    pub column: u64,
    /// The text around the fault, without control characters. It may be empty.
    pub excerpt: String,
    /// The fault's byte offset in `excerpt`.
    pub offset: usize,
}

/// What went wrong, and where.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    place: Option<Place>,
    cell: Option<(usize, usize)>,
    io: Option<std::io::ErrorKind>,
    os_code: Option<i32>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl AsRef<str>) -> Self {
        // Messages quote the user's text, and end up on terminals.
        let message = printable(message.as_ref());
        Self(Box::new(Details { kind, message, place: None, cell: None, io: None, os_code: None }))
    }

    pub(crate) fn invalid(message: impl AsRef<str>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn unsupported(message: impl AsRef<str>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    pub(crate) fn too_large(message: impl AsRef<str>) -> Self {
        Self::new(ErrorKind::TooLarge, message)
    }

    pub(crate) fn out_of_memory() -> Self {
        Self::new(ErrorKind::OutOfMemory, "the memory limit was reached")
    }

    #[cfg(feature = "gpu")]
    pub(crate) fn gpu_failed(message: impl AsRef<str>) -> Self {
        Self::new(ErrorKind::GpuFailed, message)
    }

    pub(crate) fn at_cell(row: usize, column: usize, fault: impl fmt::Display) -> Self {
        let mut error = Self::invalid(format!("row {row}, column {column}: {fault}"));
        error.0.cell = Some((row, column));
        error
    }

    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    /// Puts what was being done in front of the message.
    pub(crate) fn during(mut self, doing: impl AsRef<str>) -> Self {
        self.0.message = format!("{}: {}", printable(doing.as_ref()), self.0.message);
        self
    }

    /// For a fault in a file that the input refers to. Its place goes into the message, since it is not the input's.
    pub(crate) fn in_other_file(mut self, path: &str) -> Self {
        match self.0.place.take() {
            Some(place) => self.during(format!("'{path}', line {}", place.line)),
            None => self.during(format!("'{path}'")),
        }
    }

    /// Says the same in other words.
    #[cfg(feature = "files")]
    pub(crate) fn reworded(mut self, message: impl AsRef<str>) -> Self {
        self.0.message = printable(message.as_ref());
        self
    }

    /// The caller stopped the work, so no other engine should take it up.
    pub(crate) fn is_interruption(&self) -> bool {
        matches!(self.kind(), ErrorKind::Cancelled | ErrorKind::TimedOut)
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause in words, without the [`place`](Self::place).
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The line and column, for a fault in a text.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// The row and column, counted from 0, for a fault in an array of cells.
    pub fn cell(&self) -> Option<(usize, usize)> {
        self.0.cell
    }

    /// The operating system's reason, when reading or writing failed.
    pub fn io_kind(&self) -> Option<std::io::ErrorKind> {
        self.0.io
    }

    /// The operating system's number for that reason, such as `errno`, if it gave one.
    #[doc(hidden)]
    pub fn raw_os_error(&self) -> Option<i32> {
        self.0.os_code
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = self.place() {
            write!(f, "line {}, column {}: ", place.line, place.column)?;
        }
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        // One of ours may have travelled through a `Read` or `Write`.
        error.downcast().unwrap_or_else(|error| {
            let mut wrapped = Self::new(ErrorKind::Io, error.to_string());
            wrapped.0.io = Some(error.kind());
            wrapped.0.os_code = error.raw_os_error();
            wrapped
        })
    }
}

/// `text` on one line, with nothing that a terminal or an XML parser would act on.
pub(crate) fn printable(text: &str) -> String {
    let keep = |c| match c {
        '\t' | '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        c if c.is_control() => '\u{fffd}',
        c => c,
    };
    text.chars().map(keep).collect()
}

/// `text` in quotes, cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(QUOTED_CHARS) {
        Some((end, _)) => format!("'{}…'", &text[..end]),
        None => format!("'{text}'"),
    }
}

/// A hint that names the candidate closest to a mistyped word, or nothing if none is close.
pub(crate) fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let word: String = word.chars().take(COMPARED_CHARS).flat_map(char::to_lowercase).collect();
    let likeness = |candidate: &str| strsim::normalized_damerau_levenshtein(&word, &candidate.to_lowercase());
    candidates
        .into_iter()
        .map(|candidate| (likeness(candidate), candidate))
        .filter(|(score, _)| *score >= LEAST_LIKENESS)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or_else(String::new, |(_, best)| format!("; did you mean '{best}'?"))
}
