//! A census in a file.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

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
