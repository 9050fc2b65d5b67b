//! Writing a file whole or not at all, and a stream in place.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::{NamedTempFile, TempPath};

use crate::error::{Error, Result, quoted};

const BUFFER: usize = 1 << 16;
/// As many symbolic links as Linux follows.
const MOST_LINKS: usize = 40;

/// Writes a file whole or not at all, with gzip if the path ends in `.gz`.
///
/// The contents go to a temporary file, which then takes the old one's place and permissions. A
/// [stream](is_stream) is written in place.
pub fn write_file(path: impl AsRef<Path>, contents: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let path = path.as_ref();
    let fill = |file: &File| -> Result<()> {
        if is_gzip(path) {
            let mut out = BufWriter::with_capacity(BUFFER, GzEncoder::new(file, Compression::default()));
            contents(&mut out)?;
            out.into_inner().map_err(io::Error::from)?.finish()?;
        } else {
            let mut out = BufWriter::with_capacity(BUFFER, file);
            contents(&mut out)?;
            out.flush()?;
        }
        Ok(())
    };
    let write = || {
        if is_stream(path) {
            return fill(&open_stream(path)?);
        }
        let replacement = Replacement::start(path)?;
        fill(&replacement.file)?;
        Ok(replacement.finish()?)
    };
    write().map_err(|error| writing(path, error))
}

/// Fails as [`write_file`] would for want of a folder or of permission, and changes nothing. Ask
/// this before long work.
#[doc(hidden)]
pub fn check_writable(path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    let checked = match is_stream(path) {
        // To open a pipe is to wait for its reader, and to close it again tells the reader to stop.
        true => fs::metadata(path).map(drop).map_err(Error::from),
        false => Replacement::start(path).map(drop),
    };
    checked.map_err(|error| writing(path, error))
}

/// Whether a path is a device, a pipe or an open descriptor such as `/dev/stdout`. What is written
/// to one cannot be taken back, and may have to wait for a reader.
#[doc(hidden)]
pub fn is_stream(path: impl AsRef<Path>) -> bool {
    let path = path.as_ref();
    descriptor(path).is_some() || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

pub(crate) fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

fn writing(path: &Path, error: Error) -> Error {
    match error.io_kind() {
        Some(_) => error.during(format!("cannot write {}", quoted(&path.to_string_lossy()))),
        None => error,
    }
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The path, and each that its symbolic links lead to in turn.
fn links_from(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |path: &PathBuf| fs::read_link(path).ok().map(|link| folder_of(path).join(link));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS)
}

/// The name of an open descriptor that the path leads through, such as `/proc/77/fd/1`.
fn descriptor(path: &Path) -> Option<PathBuf> {
    links_from(path).find_map(|link| {
        let folder = fs::canonicalize(folder_of(&link)).ok()?;
        let holds_descriptors =
            folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"));
        Some(folder.join(link.file_name()?)).filter(|_| holds_descriptors)
    })
}

fn open_stream(path: &Path) -> io::Result<File> {
    // Opened anew, these would have an offset of their own, and the shell's next line would overwrite them.
    #[cfg(unix)]
    if let (Some(named), Ok(own)) = (descriptor(path), fs::canonicalize("/dev/fd")) {
        use std::os::fd::AsFd;
        if named == own.join("1") {
            return Ok(io::stdout().as_fd().try_clone_to_owned()?.into());
        } else if named == own.join("2") {
            return Ok(io::stderr().as_fd().try_clone_to_owned()?.into());
        }
    }
    OpenOptions::new().append(true).open(path)
}

/// A file that takes the place of another once it is complete.
struct Replacement {
    file: File,
    /// Where the system allows, it has no name until then, so not even a kill leaves it behind.
    name: Option<TempPath>,
    /// Past any symbolic links, so that they stay.
    target: PathBuf,
}

impl Replacement {
    fn start(path: &Path) -> Result<Self> {
        let permissions = old_permissions(path)?;
        let target = links_from(path).last().unwrap_or_default();
        let folder = folder_of(&target);
        if let Err(error) = fs::metadata(folder) {
            return Err(
                Error::from(error).reworded(format!("there is no folder {}", quoted(&folder.to_string_lossy())))
            );
        }
        let (file, name) = match nameless::create(folder) {
            Some(file) => (file, None),
            None => {
                let create = |name: &Path| OpenOptions::new().write(true).create_new(true).open(name);
                let (file, name) = under_fresh_name(folder, create)?.into_parts();
                (file, Some(name))
            }
        };
        permissions.into_iter().try_for_each(|permissions| file.set_permissions(permissions))?;
        Ok(Self { file, name, target })
    }

    fn finish(self) -> io::Result<()> {
        self.file.sync_all()?;
        let name = match self.name {
            Some(name) => name,
            None => {
                under_fresh_name(folder_of(&self.target), |name| nameless::link(&self.file, name))?.into_temp_path()
            }
        };
        name.persist(self.target).map_err(|error| error.error)
    }
}

/// Opening the old file shows that it may be written, which a rename would not ask.
fn old_permissions(path: &Path) -> io::Result<Option<Permissions>> {
    let names_a_file = path.file_name().is_some() && !path.to_string_lossy().ends_with(std::path::is_separator);
    match OpenOptions::new().write(true).open(path) {
        Ok(old) => Ok(Some(old.metadata()?.permissions())),
        Err(error) if error.kind() == io::ErrorKind::NotFound && names_a_file => Ok(None),
        Err(error) => Err(error),
    }
}

/// Calls `make` with an unused name in the folder. Its own error is returned, since the temporary
/// name would only confuse a message.
fn under_fresh_name<T>(folder: &Path, mut make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<NamedTempFile<T>> {
    let mut code = None;
    let attempt = |name: &Path| make(name).inspect_err(|error| code = error.raw_os_error());
    let made = tempfile::Builder::new().prefix(".rpent-").make_in(folder, attempt);
    made.map_err(|error| code.map_or(error, io::Error::from_raw_os_error))
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    fn through_proc(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }

    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?);
        through_proc(&file).exists().then_some(file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, through_proc(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    pub fn create(_folder: &Path) -> Option<File> {
        None
    }

    pub fn link(_file: &File, _name: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
