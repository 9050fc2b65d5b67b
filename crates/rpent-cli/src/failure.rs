//! What the user is told when something goes wrong, and the exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use rpent::{BigUint, Error, ErrorKind};

pub const BAD_INPUT: u8 = 1;
pub const BAD_USAGE: u8 = 2;
pub const LIMIT_REACHED: u8 = 3;
pub const DIFFERENT: u8 = 4;
pub const INTERRUPTED: u8 = 130;

pub type Outcome<T = ()> = Result<T, Failure>;

pub struct Failure {
    pub status: u8,
    /// Empty for a failure that needs no words.
    pub message: String,
}

/// Writes a line to standard error. If even that fails, there is nobody left to tell.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub fn warn_all(warnings: &[String]) {
    warnings.iter().for_each(|warning| say(format_args!("warning: {warning}")));
}

/// `text` with nothing that a terminal or an XML parser would act on.
pub fn printable(text: impl Display) -> String {
    let is_active = |c: char| {
        c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.to_string().replace(is_active, "\u{fffd}")
}

/// Whether the user stopped the work, by a signal or a time limit.
pub fn was_asked_for(stop: &Error) -> bool {
    matches!(stop.kind(), ErrorKind::Cancelled | ErrorKind::TimedOut)
}

impl Failure {
    pub fn new(status: u8, message: impl Display) -> Self {
        Self { status, message: format!("error: {message}") }
    }

    /// The end of a comparison, whose report has said all that there is to say.
    pub fn unless_same(is_same: bool) -> Outcome {
        if is_same { Ok(()) } else { Err(Self { status: DIFFERENT, message: String::new() }) }
    }

    /// An error in the text of `source`, with the line quoted and the place marked.
    pub fn in_source(error: Error, source: &str) -> Self {
        let Some(place) = error.place() else { return error.into() };
        let title = format!("{}, line {}, column {}: {}", printable(source), place.line, place.column, error.message());
        let end = place.excerpt.ceil_char_boundary(place.offset + 1);
        let snippet = Snippet::source(&place.excerpt)
            .line_start(place.line as usize)
            .annotation(AnnotationKind::Primary.span(place.offset..end));
        let message = match place.excerpt.is_empty() {
            true => format!("error: {title}"),
            false => Renderer::plain().render(&[Level::ERROR.primary_title(title).element(snippet)]),
        };
        Self { message, ..error.into() }
    }

    /// A run that went no further than `generation`.
    pub fn at_generation(error: Error, generation: &BigUint) -> Self {
        Self::from(error).stopped_at(generation)
    }

    /// Adds how far the run came, if it was stopped.
    pub fn stopped_at(mut self, generation: &BigUint) -> Self {
        if self.is_stop() {
            self.message = self.message.replacen("error: ", &format!("error: stopped at generation {generation}: "), 1);
        }
        self
    }

    pub fn is_stop(&self) -> bool {
        matches!(self.status, LIMIT_REACHED | INTERRUPTED)
    }

    pub fn report(self) -> ExitCode {
        if !self.message.is_empty() {
            say(&self.message);
        }
        self.status.into()
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::Cancelled => Self::new(INTERRUPTED, error),
            ErrorKind::TimedOut | ErrorKind::GpuFailed => Self::new(LIMIT_REACHED, error),
            ErrorKind::OutOfMemory => Self::new(LIMIT_REACHED, format!("{error} (--max-memory)")),
            // The reader has gone, as `head` does when it has enough.
            _ if error.io_kind() == Some(io::ErrorKind::BrokenPipe) => {
                Self { status: BAD_INPUT, message: String::new() }
            }
            _ => Self::new(BAD_INPUT, error),
        }
    }
}

impl From<rpent_studio::Fault> for Failure {
    fn from(fault: rpent_studio::Fault) -> Self {
        Self::new(BAD_INPUT, fault)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Error::from(error).into()
    }
}
