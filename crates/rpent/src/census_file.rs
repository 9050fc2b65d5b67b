//! A census in a file.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;
use flate2::read::MultiGzDecoder;

use crate::analysis::Census;
use crate::error::{Error, Result};
use crate::limits;
use crate::output_file::{is_gzip, is_stream, write_file};

impl Census {
    /// Reads a census that was saved as JSON, with gzip if the path ends in `.gz`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        read_text(path).and_then(|text| Self::from_json(&text)).map_err(|error| error.during(path.to_string_lossy()))
    }

    /// Writes it as JSON, whole or not at all. It refuses to replace a file that is not a census, or one that has
    /// soups which this one lacks.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        if Self::load_if_there(path)?.is_some_and(|old| !self.includes(&old)) {
            let fault = "it has soups that this census lacks, so it was left as it is; to keep both, merge them";
            return Err(Error::invalid(fault).during(path.to_string_lossy()));
        }
        write_file(path, |out| Ok(writeln!(out, "{}", self.to_json())?))
    }

    /// `None` where there is nothing to lose: no file, an empty one, or a stream.
    pub(crate) fn load_if_there(path: &Path) -> Result<Option<Self>> {
        let is_empty =
            fs::metadata(path).map_or_else(|error| error.kind() == io::ErrorKind::NotFound, |file| file.len() == 0);
        if is_empty || is_stream(path) { Ok(None) } else { Self::load(path).map(Some) }
    }
}

/// Keeps other searches off a census's file. It is on a hidden file beside that one, since each save makes a new file.
#[derive(Debug)]
pub struct CensusLock {
    path: PathBuf,
    _file: File,
}

impl CensusLock {
    /// `None` where no file can be locked, which leaves [`Census::save`] to guard the soups.
    pub fn take(census: &Path) -> Result<Option<Self>> {
        let census = fs::canonicalize(census).unwrap_or_else(|_| census.into());
        let path = census.with_file_name(format!(".{}.lock", census.file_name().unwrap_or_default().display()));
        let Ok(file) = File::options().append(true).create(true).open(&path) else { return Ok(None) };
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            let fault = "another search is running on it; give this one a file of its own, and merge them later";
            return Err(Error::invalid(fault));
        }
        Ok(Some(Self { path, _file: file }))
    }
}

impl Drop for CensusLock {
    fn drop(&mut self) {
        // One that is left, as after a kill, locks nothing.
        _ = fs::remove_file(&self.path);
    }
}

fn read_text(path: &Path) -> Result<String> {
    let file = File::open(path)?;
    let bytes: Box<dyn Read> = if is_gzip(path) { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    let mut text = String::new();
    DecodeReaderBytes::new(bytes).take(limits::CENSUS_BYTES + 1).read_to_string(&mut text)?;
    if text.len() as u64 > limits::CENSUS_BYTES {
        return Err(Error::too_large(format!("a census file may have at most {} MiB", limits::CENSUS_BYTES >> 20)));
    }
    Ok(text)
}
