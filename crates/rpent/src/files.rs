//! Loading by path or name, and saving.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::control::Control;
use crate::error::{Error, Result, did_you_mean, quoted};
use crate::format;
use crate::format_name::Format;
use crate::io::{Reader, builtin_named, named_patterns};
use crate::output_file::{folder_of, write_file};
use crate::pattern::Pattern;

/// The files of a folder that are weighed for a hint.
const MOST_LISTED: usize = 10_000;
const PICTURE_EXTENSIONS: [&str; 4] = ["png", "svg", "gif", "jpg"];

impl Reader {
    /// Looks for rule files in this folder: after the pattern itself, its zip archive and any folders that were given
    /// before, and before the pattern's own folder.
    #[must_use]
    pub fn rules(mut self, folder: impl AsRef<Path>) -> Self {
        self.config.search.folders.push(folder.as_ref().into());
        self
    }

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
                    .clone()
                    .rules(folder_of(path))
                    .read_with(file, control)
                    .map_err(|error| if error.io_kind().is_some() { reading(error) } else { error });
            }
            // Reading a folder brings the system's own error.
            Ok(mut folder) => folder.read(&mut [0]).err().unwrap_or(io::ErrorKind::IsADirectory.into()),
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return Err(reading(error.into())),
            Err(error) => error,
        };
        if format::is_inline(&text) {
            return self.read_with(text.as_bytes(), control);
        }
        if builtin_named(&text).is_some() {
            return self.builtin(&text);
        }
        Err(match missing.kind() {
            io::ErrorKind::NotFound => {
                let message = format!("there is no file or built-in pattern {}{}", quoted(&text), suggest(path));
                Error::from(missing).reworded(message)
            }
            _ => reading(missing.into()),
        })
    }
}

/// A hint at the file or the built-in name that was meant.
fn suggest(path: &Path) -> String {
    let entries = fs::read_dir(folder_of(path)).into_iter().flatten().flatten().take(MOST_LISTED);
    let names: Vec<String> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    let builtins = named_patterns().map(|(name, _)| name);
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
        self.save_with(path, format, &mut Control::new())
    }

    /// [`save_as`](Self::save_as) under a [`Control`]. If it is stopped, the old file stays.
    pub fn save_with(&self, path: impl AsRef<Path>, format: Format, control: &mut Control) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        write_file(&path, |out| self.write_with(format, out, control).map(|given| warnings = given))?;
        let extension = path.as_ref().extension().unwrap_or_default().to_ascii_lowercase();
        if PICTURE_EXTENSIONS.iter().any(|picture| extension == *picture) {
            warnings.push(format!("the file holds {format}, and is not a picture; to draw one, render the pattern"));
        }
        Ok(warnings)
    }
}
