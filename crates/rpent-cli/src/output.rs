//! Where a result goes: to standard output, a stream or a file.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rpent::{BigUint, Bounds, Format, Pattern};
use serde_json::{Value, json};

use crate::args::Destination;
use crate::failure::{BAD_USAGE, Failure, Outcome, warn_all};
use crate::session::{GRACE, Session};

/// What is written after a stop, as a census's counts are, gets this long to be taken.
const LAST_WORDS: Duration = Duration::from_secs(2);
const NOT_PATTERN_FILES: [&str; 5] = ["png", "svg", "gif", "jpg", "xlsx"];

/// A place that has been seen to take a file.
pub enum Output {
    Stdout,
    /// A device, a pipe or a descriptor, which is written in place.
    Stream(PathBuf),
    /// Written whole or not at all.
    File(PathBuf),
}

impl Output {
    pub fn check(path: Option<&Path>) -> Outcome<Self> {
        let Some(path) = path.filter(|path| path.as_os_str() != "-") else { return Ok(Self::Stdout) };
        rpent::check_writable(path)?;
        Ok(if rpent::is_stream(path) { Self::Stream(path.into()) } else { Self::File(path.into()) })
    }

    pub fn write(&self, session: &Session, contents: impl FnOnce(&mut dyn Write) -> rpent::Result<()>) -> Outcome {
        let watchdog = &session.watchdog;
        let grace = if watchdog.reason_to_stop().is_some() { LAST_WORDS } else { GRACE };
        Ok(match self {
            Self::Stdout => watchdog.watch("writing the result", grace, || to_stdout(contents)),
            Self::Stream(path) => watchdog.watch("writing the result", grace, || rpent::write_file(path, contents)),
            Self::File(path) => rpent::write_file(path, contents),
        }?)
    }

    pub fn write_pattern(&self, session: &Session, pattern: &Pattern, format: Format) -> Outcome {
        let mut warnings = Vec::new();
        self.write(session, |out| {
            warnings = pattern.write_with(format, out, &mut session.quiet_control())?;
            Ok(())
        })?;
        warn_all(&warnings);
        Ok(())
    }
}

pub fn to_stdout(contents: impl FnOnce(&mut dyn Write) -> rpent::Result<()>) -> rpent::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    contents(&mut out)?;
    Ok(out.flush()?)
}

pub fn bounds_as_json(bounds: &Bounds) -> Value {
    let [x, y] = [bounds.x(), bounds.y()].map(ToString::to_string);
    let [width, height] = [bounds.width(), bounds.height()].map(ToString::to_string);
    json!({"x": x, "y": y, "width": width, "height": height})
}

/// Writes an object with a list and a count. The items are written as they come, since there may be millions.
pub fn write_json_list(
    out: &mut dyn Write,
    name: &str,
    items: impl Iterator<Item = Value>,
    count: &BigUint,
) -> rpent::Result<()> {
    write!(out, r#"{{"{name}":["#)?;
    items.enumerate().try_for_each(|(i, item)| write!(out, "{}{item}", if i == 0 { "" } else { "," }))?;
    Ok(writeln!(out, r#"],"count":"{count}"}}"#)?)
}

/// Prints a line for a command that has no session, and so no signals of its own.
pub fn print(text: impl Display) -> Outcome {
    Ok(to_stdout(|out| Ok(writeln!(out, "{text}")?))?)
}

impl Session {
    pub fn print(&self, text: impl Display) -> Outcome {
        Output::Stdout.write(self, |out| Ok(writeln!(out, "{text}")?))
    }
}

impl Destination {
    /// Refuses what no pattern could be written to.
    pub fn check(&self) -> Outcome<Output> {
        let is_other_file = self.output.as_deref().is_some_and(|path| NOT_PATTERN_FILES.contains(&&*extension(path)));
        if is_other_file && self.format.is_none() {
            let message = "-o names a kind of file that is not a pattern format; `rpent render` draws pictures";
            return Err(Failure::new(BAD_USAGE, message));
        }
        if let Some(format) = self.format.filter(|format| !format.is_text() && self.is_terminal()) {
            return Err(Failure::new(BAD_USAGE, format!("{format} is not text, so it needs -o FILE or a pipe")));
        }
        Output::check(self.output.as_deref())
    }

    fn is_terminal(&self) -> bool {
        self.output.as_ref().is_none_or(|path| path.as_os_str() == "-") && io::stdout().is_terminal()
    }

    /// The format to write a pattern in, given its `own`.
    pub fn format_for(&self, own: Format) -> Format {
        let own = if !own.is_text() && self.is_terminal() { Format::Json } else { own };
        self.format.unwrap_or_else(|| self.output.as_ref().map_or(own, |path| own.for_path(path)))
    }
}

/// A path's extension in lower case, looking past a final `.gz`.
pub fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').map_or("", |(_, extension)| extension).to_owned()
}
