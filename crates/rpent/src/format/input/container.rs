//! Takes a file out of gzip or a zip archive.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use flate2::bufread::GzDecoder;
use zip::ZipArchive;

use crate::error::{Error, Result, quoted};
use crate::format_name::Format;
use crate::limits;
use crate::rule::RuleFile;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
pub const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
const GZIP_BUFFER: usize = 1 << 16;
/// Tapes and `tar` pad a stream with zeros to a whole block, and no block is longer than this.
const MOST_PADDING: u64 = 1 << 20;
/// The files of an archive that a message lists.
const MOST_NAMED: usize = 5;

/// The first `len` bytes, and the whole input again.
pub fn peek<'a>(mut input: impl Read + 'a, len: u64) -> io::Result<(Vec<u8>, impl Read + 'a)> {
    let mut start = Vec::new();
    input.by_ref().take(len).read_to_end(&mut start)?;
    Ok((start.clone(), Cursor::new(start).chain(input)))
}

/// The input, with gzip undone if it has any.
pub fn gunzipped<'a>(input: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let (start, input) = peek(input, GZIP_MAGIC.len() as u64)?;
    if start != GZIP_MAGIC {
        return Ok(Box::new(input));
    }
    let members = Members(Some(GzDecoder::new(BufReader::with_capacity(GZIP_BUFFER, input))));
    Ok(Box::new(Unpacked { stream: members, container: "gzip stream" }))
}

/// The members of a gzip stream, one after another. flate2's own reader of them refuses padding.
struct Members<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Members<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(mut member) = self.0.take() {
            let read = member.read(buffer);
            if !matches!(read, Ok(0)) || buffer.is_empty() {
                self.0 = Some(member);
                return read;
            }
            let mut rest = member.into_inner();
            for _ in 0..MOST_PADDING {
                if rest.fill_buf()?.first() != Some(&0) {
                    break;
                }
                rest.consume(1);
            }
            if !rest.fill_buf()?.is_empty() {
                self.0 = Some(GzDecoder::new(rest));
            }
        }
        Ok(0)
    }
}

/// Tells a damaged container from a failing disk.
struct Unpacked<R> {
    stream: R,
    container: &'static str,
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput | io::ErrorKind::UnexpectedEof => {
                io::Error::other(damaged(self.container, error))
            }
            _ => error,
        })
    }
}

fn damaged(container: &str, fault: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the {container} is cut short or damaged ({fault})"))
}

/// A zip archive, and the one pattern in it.
pub struct Archive {
    zip: ZipArchive<Cursor<Vec<u8>>>,
    /// The pattern's file.
    pub name: String,
    pub warning: Option<String>,
}

impl Archive {
    /// The list of an archive's files is at its end, so all of it is read into memory.
    pub fn open(input: impl Read, memory_limit: usize) -> Result<Self> {
        let most = limits::TEXT_BYTES.min(memory_limit as u64);
        let mut bytes = Vec::new();
        if input.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
            return Err(Error::too_large("a zip archive must fit in the memory limit, and in 2 GiB"));
        }
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged("zip archive", error))?;
        if zip.index_for_name("[Content_Types].xml").or(zip.index_for_name("mimetype")).is_some() {
            return Err(Error::invalid("this zip archive is a spreadsheet or a document; save the board as CSV"));
        }
        let files: Vec<&str> = zip.file_names().filter(|name| is_visible_file(name) && !is_rule_file(name)).collect();
        let best = files.iter().map(|name| likelihood(name)).max();
        let (chosen, others): (Vec<&str>, Vec<&str>) = files.iter().partition(|name| Some(likelihood(name)) == best);
        let [name] = chosen[..] else {
            let found = if chosen.is_empty() { "no pattern".into() } else { listed(&chosen) };
            return Err(Error::invalid(format!("this zip archive holds {found}; it must hold just one pattern")));
        };
        let warning = (!others.is_empty())
            .then(|| format!("only {} was read from the zip archive, and not {}", quoted(name), listed(&others)));
        Ok(Self { name: name.to_owned(), warning, zip })
    }

    /// The first file with this name, in any folder.
    pub fn path_of(&self, file_name: &str) -> Option<String> {
        let is_it = |path: &&str| is_visible_file(path) && path.rsplit('/').next() == Some(file_name);
        self.zip.file_names().find(is_it).map(str::to_owned)
    }

    pub fn file(&mut self, path: &str) -> Result<impl Read + use<'_>> {
        let stream = self.zip.by_name(path);
        let stream = stream.map_err(|error| Error::unsupported(format!("it cannot be unpacked ({error})")))?;
        Ok(Unpacked { stream, container: "zip archive" })
    }
}

fn is_rule_file(name: &str) -> bool {
    RuleFile::KINDS.iter().any(|(extension, _)| name.ends_with(extension))
}

/// Leaves out folders, and the notes that macOS adds to an archive.
fn is_visible_file(name: &str) -> bool {
    let last = name.rsplit('/').next().unwrap_or(name);
    !last.is_empty() && !last.starts_with('.') && !name.starts_with("__MACOSX/")
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likelihood {
    Other,
    Text,
    Pattern,
}

/// How likely a file is to be the pattern, going by its name.
fn likelihood(name: &str) -> Likelihood {
    let name = name.to_ascii_lowercase();
    if Format::of_path(Path::new(&name)).is_some() || name.ends_with(".mcl") {
        Likelihood::Pattern
    } else if name.ends_with(".txt") && !name.contains("readme") {
        Likelihood::Text
    } else {
        Likelihood::Other
    }
}

fn listed(names: &[&str]) -> String {
    let shown: Vec<String> = names.iter().take(MOST_NAMED).map(|name| quoted(name)).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
