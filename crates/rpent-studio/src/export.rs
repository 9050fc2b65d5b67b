//! Files for the user to keep.

use rpent::{BigUint, Bounds, Control, Format, Options, Pattern, Picture};
use serde::Deserialize;

use crate::capped_buffer::CappedBuffer;
use crate::fault::Result;

/// A file is made in memory, which a browser has little of.
const MOST_FILE_BYTES: usize = 256 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Export {
    /// A format's name, or `png`, `svg` or `gif`.
    format: String,
    /// A picture shows what the screen does, and not the whole pattern.
    #[serde(default)]
    pub is_of_view: bool,
    frames: Option<u64>,
    #[serde(default)]
    has_trails: bool,
}

/// What a picture shows.
pub struct Scene {
    pub region: Option<Bounds>,
    /// The generations between a GIF's frames.
    pub step: BigUint,
    pub options: Options,
}

impl Export {
    /// The file, and warnings about what it does not keep.
    pub fn write(&self, pattern: &Pattern, scene: Scene, control: &mut Control) -> Result<(Vec<u8>, Vec<String>)> {
        let mut file = CappedBuffer::up_to(MOST_FILE_BYTES);
        let mut warnings = Vec::new();
        let mut picture = Picture::new().options(scene.options).step(scene.step).trails(self.has_trails);
        if let Some(region) = scene.region {
            picture = picture.region(region);
        }
        if let Some(frames) = self.frames {
            picture = picture.frames(frames);
        }
        match self.format.as_str() {
            "png" => picture.write_png_with(pattern, &mut file, control)?,
            "svg" => picture.write_svg_with(pattern, &mut file, control)?,
            "gif" => picture.write_gif(pattern, &mut file, control)?,
            name => warnings = pattern.write_with(name.parse::<Format>()?, &mut file, control)?,
        }
        Ok((file.bytes, warnings))
    }
}
