//! Writing results, to standard output or to a file.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use rpent::{CancelHandle, Pattern};

use crate::args::Destination;
use crate::failure::{BAD_USAGE, Failure, INTERRUPTED, Outcome, warn_all};

pub fn print(text: impl Display) -> Outcome {
    write(None, &CancelHandle::new(), |out| Ok(writeln!(out, "{text}")?))
}

/// Writes to `path`, whole or not at all, or else to standard output. A signal stops it.
pub fn write(
    path: Option<&Path>,
    cancel: &CancelHandle,
    contents: impl FnOnce(&mut dyn Write) -> rpent::Result<()>,
) -> Outcome {
    let contents = |out: &mut dyn Write| contents(&mut Interruptible { out, cancel });
    let written = match path.filter(|path| path.as_os_str() != "-") {
        Some(path) => rpent::write_file(path, contents),
        None => {
            let mut out = BufWriter::new(io::stdout().lock());
            contents(&mut out).and_then(|()| Ok(out.flush()?))
        }
    };
    written.map_err(|error| match error.io_kind() {
        Some(_) if cancel.is_cancelled() => Failure::new(INTERRUPTED, "interrupted while writing the result"),
        _ => error.into(),
    })
}

pub fn write_pattern(pattern: &Pattern, to: &Destination, cancel: &CancelHandle) -> Outcome {
    if to.format.is_none()
        && to
            .output
            .as_deref()
            .is_some_and(|path| ["png", "svg", "gif", "jpg", "xlsx", "npy"].contains(&&*extension(path)))
    {
        return Err(Failure::new(
            BAD_USAGE,
            "-o names a kind of file that is not a pattern format; `rpent render` draws pictures",
        ));
    }
    write(to.output.as_deref(), cancel, |out| {
        pattern.write(to.format_for(pattern.format()), out).map(|warnings| warn_all(&warnings))
    })
}

/// A path's extension in lower case, looking past a final `.gz`.
pub fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').map_or("", |(_, extension)| extension).to_owned()
}

struct Interruptible<'a> {
    out: &'a mut dyn Write,
    cancel: &'a CancelHandle,
}

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.cancel.is_cancelled() { Err(io::Error::other("interrupted")) } else { self.out.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
