//! Pictures of patterns: PNG, SVG and GIF.

mod film;
mod svg;
mod view;

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use num_bigint::{BigInt, BigUint};

use crate::control::Control;
use crate::error::{Error, Result};
use crate::geometry::Bounds;
use crate::options::Options;
use crate::pattern::Pattern;
use film::Film;
use view::{Rgb, Spots, View, Wishes};

/// How to draw a pattern. With no settings, the pattern is framed and scaled to suit it.
///
/// A pattern with more cells than pixels is drawn as density.
///
/// ```
/// use rpent::{Control, Pattern, Picture};
///
/// let mut gif = Vec::new();
/// Picture::new().cell(12).write_gif(&Pattern::builtin("glider")?, &mut gif, &mut Control::new())?;
/// assert!(gif.starts_with(b"GIF89a"));
/// # Ok::<(), rpent::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Picture {
    wishes: Wishes,
    region: Option<Bounds>,
    live: Rgb,
    dead: Rgb,
    frames: Option<u64>,
    step: BigUint,
    delay: Option<Duration>,
    options: Options,
}

impl Default for Picture {
    fn default() -> Self {
        Self::new()
    }
}

impl Picture {
    /// Dark cells on white, with everything else chosen to suit the pattern.
    pub fn new() -> Self {
        let (live, dead) = ([0x16, 0x32, 0x4f], [0xff; 3]);
        Self {
            wishes: Wishes::default(),
            region: None,
            live,
            dead,
            frames: None,
            step: 1u8.into(),
            delay: None,
            options: Options::new(),
        }
    }

    /// The width and height in pixels, each at most 8,192.
    #[must_use]
    pub fn size(mut self, width: u32, height: u32) -> Self {
        self.wishes.size = Some((width, height));
        self
    }

    /// The pixels in a cell's side.
    #[must_use]
    pub fn cell(mut self, pixels: u32) -> Self {
        self.wishes.cell = Some(pixels);
        self
    }

    /// Whether to draw lines between cells. By default they are drawn when cells are large.
    #[must_use]
    pub fn grid_lines(mut self, drawn: bool) -> Self {
        self.wishes.grid_lines = Some(drawn);
        self
    }

    /// The cells to show. A spaceship is then not followed.
    #[must_use]
    pub fn region(self, region: Bounds) -> Self {
        Self { region: Some(region), ..self }
    }

    /// The colour of live cells, as red, green and blue.
    #[must_use]
    pub fn live_color(self, live: [u8; 3]) -> Self {
        Self { live, ..self }
    }

    /// The colour of dead cells, as red, green and blue.
    #[must_use]
    pub fn dead_color(self, dead: [u8; 3]) -> Self {
        Self { dead, ..self }
    }

    /// The frames of a GIF. By default an oscillator or a spaceship gets exactly one period, and a
    /// spaceship is followed.
    #[must_use]
    pub fn frames(self, frames: u64) -> Self {
        Self { frames: Some(frames), ..self }
    }

    /// The generations between two frames.
    #[must_use]
    pub fn step(self, generations: impl Into<BigUint>) -> Self {
        Self { step: generations.into(), ..self }
    }

    /// The time between two frames. A GIF counts in hundredths of a second, from two.
    #[must_use]
    pub fn delay(self, delay: Duration) -> Self {
        Self { delay: Some(delay), ..self }
    }

    /// How a GIF's generations are computed.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// The user's region, a grid that is not vast, or else `live` with a margin.
    fn view(&self, pattern: &Pattern, live: impl FnOnce() -> Result<Option<Bounds>>) -> Result<View> {
        let grid = pattern.grid().filter(|grid| pattern.is_board() || grid.width.max(grid.height) <= 8192);
        let region = match self.region.clone().or(grid.map(Bounds::from)) {
            Some(region) => region,
            None => {
                let live = live()?.unwrap_or_default();
                let margin = live.width.clone().max(live.height.clone()) / 50u8 + 2u8;
                let corner = BigInt::from(margin.clone());
                Bounds::new(live.x - &corner, live.y - corner, live.width + 2u8 * &margin, live.height + 2u8 * margin)
            }
        };
        View::fit(&region, self.wishes)
    }

    fn still(&self, pattern: &Pattern) -> Result<(View, Spots)> {
        let mut view = self.view(pattern, || Ok(pattern.bounds()))?;
        let spots = view.spots(pattern, &(Default::default(), 1))?;
        Ok((view, spots))
    }

    /// Draws the pattern as a PNG.
    pub fn write_png(&self, pattern: &Pattern, mut out: impl Write) -> Result<()> {
        let (view, spots) = self.still(pattern)?;
        let pixels = view.paint(spots)?;
        let mut encoder = png::Encoder::new(&mut out, view.width as u32, view.height as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(view::palette(self.live, self.dead).concat());
        encoder.set_filter(png::Filter::NoFilter);
        let written = encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&pixels).and_then(|()| writer.finish()));
        written.map_err(|error| match error {
            png::EncodingError::IoError(error) => error,
            other => io::Error::other(other),
        })?;
        Ok(out.flush()?)
    }

    /// Draws the pattern as an SVG, with its name and comments as text.
    pub fn write_svg(&self, pattern: &Pattern, out: impl Write) -> Result<()> {
        let (view, spots) = self.still(pattern)?;
        let mut out = BufWriter::new(out);
        svg::write(pattern, &view, &spots, &view::palette(self.live, self.dead), &mut out)?;
        Ok(out.flush()?)
    }

    /// Runs the pattern and draws it as a looping GIF, framed to hold the whole run. Frames are
    /// written as they are made.
    pub fn write_gif(&self, pattern: &Pattern, out: impl Write, control: &mut Control) -> Result<()> {
        let film = Film::plan(pattern, self.frames, &self.step, self.region.is_none(), self.options, control)?;
        let mut view = self.view(pattern, || film.bounds(pattern, self.options, control))?;
        // A short loop is slowed down, so that it does not flicker.
        let hundredths =
            self.delay.map_or((80 / film.frames).clamp(6, 40).into(), |delay| (delay.as_millis() + 5) / 10);
        let (width, height, delay) =
            (view.width as u16, view.height as u16, hundredths.clamp(2, u16::MAX.into()) as u16);
        let palette = view::palette(self.live, self.dead).concat();
        let mut encoder = gif::Encoder::new(BufWriter::new(out), width, height, &palette).map_err(gif_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_error)?;
        film.run(pattern, self.options, control, |universe, camera| {
            let spots = view.spots(&universe.to_pattern()?, camera)?;
            let frame = gif::Frame { width, height, delay, buffer: view.paint(spots)?.into(), ..gif::Frame::default() };
            encoder.write_frame(&frame).map_err(gif_error)
        })?;
        Ok(encoder.into_inner().map_err(gif_error)?.flush()?)
    }
}

fn gif_error(error: gif::EncodingError) -> Error {
    match error {
        gif::EncodingError::Io(error) => error.into(),
        other => io::Error::other(other).into(),
    }
}
