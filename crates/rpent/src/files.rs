//! Loading by path or name, and saving whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::control::Control;
use crate::error::{Error, Result, did_you_mean, quoted};
use crate::format;
use crate::format_name::Format;
use crate::io::Reader;
use crate::pattern::Pattern;

impl Reader {
    /// Reads the file at `source` or, where there is none, takes `source` as a built-in name or as
    /// the text of a pattern.
    pub fn load(&self, source: impl AsRef<Path>) -> Result<Pattern> {
        self.load_with(source, &mut Control::new())
    }

    /// [`load`](Self::load) under a [`Control`].
    pub fn load_with(&self, source: impl AsRef<Path>, control: &mut Control) -> Result<Pattern> {
        let path = source.as_ref();
        let text = path.to_string_lossy();
        let reading = |error: Error| error.during(format!("cannot read {}", quoted(&text)));
        let missing = match File::open(path) {
            Ok(file) if !path.is_dir() => {
                return self
                    .read_with(file, control)
                    .map_err(|error| if error.io_kind().is_some() { reading(error) } else { error });
            }
            Ok(_) => io::ErrorKind::IsADirectory.into(),
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return Err(reading(error.into())),
            Err(error) => error,
        };
        if format::is_inline(&text) {
            return self.read_with(text.as_bytes(), control);
        }
        self.builtin(&text).map_err(|_| match missing.kind() {
            io::ErrorKind::NotFound => {
                let message = format!("there is no file or built-in pattern {}{}", quoted(&text), suggest(path));
                io::Error::new(io::ErrorKind::NotFound, message).into()
            }
            _ => reading(missing.into()),
        })
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A hint at the file or the built-in name that was meant.
fn suggest(path: &Path) -> String {
    let entries = fs::read_dir(folder_of(path)).into_iter().flatten().flatten().take(10_000);
    let names: Vec<String> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    let builtins = Pattern::builtins().map(|(name, _)| name);
    did_you_mean(
        &path.file_name().unwrap_or_default().to_string_lossy(),
        builtins.chain(names.iter().map(String::as_str)),
    )
}

impl Pattern {
    /// Reads the file at `source` or, where there is none, takes `source` as a built-in name or as
    /// the text of a pattern.
    pub fn load(source: impl AsRef<Path>) -> Result<Self> {
        Reader::new().load(source)
    }

    /// Saves in the format that the extension names, or else in the pattern's own. See
    /// [`save_as`](Self::save_as).
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<String>> {
        self.save_as(&path, self.format().for_path(&path))
    }

    /// Saves whole or not at all, with gzip if the path ends in `.gz`. Returns warnings about what
    /// the format does not keep.
    pub fn save_as(&self, path: impl AsRef<Path>, format: Format) -> Result<Vec<String>> {
        let plan = self.plan(format)?;
        write_file(path, |out| plan.write(out))?;
        Ok(plan.warnings)
    }
}

/// Writes a file whole or not at all, with gzip if the path ends in `.gz`.
///
/// The contents go to a temporary file, which then takes the old one's place and permissions. A
/// device or a pipe is written directly.
pub fn write_file(path: impl AsRef<Path>, contents: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let path = path.as_ref();
    let fill = |file: &File| -> Result<()> {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
            let mut out = BufWriter::with_capacity(1 << 16, GzEncoder::new(file, Compression::default()));
            contents(&mut out)?;
            out.into_inner().map_err(io::Error::from)?.finish()?;
        } else {
            let mut out = BufWriter::with_capacity(1 << 16, file);
            contents(&mut out)?;
            out.flush()?;
        }
        Ok(())
    };
    replace(path, fill).map_err(|error| match error.io_kind() {
        Some(_) => error.during(format!("cannot write {}", quoted(&path.to_string_lossy()))),
        None => error,
    })
}

fn replace(path: &Path, fill: impl FnOnce(&File) -> Result<()>) -> Result<()> {
    // Opening the old file shows that it may be written, which a rename would not ask.
    let permissions = match OpenOptions::new().write(true).open(path) {
        Ok(old) if !old.metadata()?.is_file() => return fill(&old),
        Ok(old) => Some(old.metadata()?.permissions()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error.into()),
    };
    let target = past_links(path);
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    // The temporary name would only confuse a message.
    let temporary = tempfile::Builder::new().prefix(".rpent-").make_in(folder_of(&target), create);
    let temporary = temporary.map_err(|error| io::Error::from(error.kind()))?;
    if let Some(permissions) = permissions {
        temporary.as_file().set_permissions(permissions)?;
    }
    fill(temporary.as_file())?;
    temporary.as_file().sync_all()?;
    temporary.persist(target).map_err(|error| error.error)?;
    Ok(())
}

/// Where a symbolic link leads, so that the link itself stays.
fn past_links(path: &Path) -> PathBuf {
    let follow = |path: &PathBuf| fs::read_link(path).ok().map(|link| folder_of(path).join(link));
    std::iter::successors(Some(path.to_owned()), follow).take(40).last().unwrap_or_default()
}
