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
use view::{Rgb, Sizing, Spots, View};

const PNG_CHUNK: usize = 1 << 16;
const LZW_BUFFER: usize = 1 << 12;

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
    sizing: Sizing,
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
        let live = [0x16, 0x32, 0x4f];
        let dead = [0xff; 3];
        Self {
            sizing: Sizing::default(),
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
        self.sizing.size = Some((width, height));
        self
    }

    /// The pixels in a cell's side.
    #[must_use]
    pub fn cell(mut self, pixels: u32) -> Self {
        self.sizing.cell = Some(pixels);
        self
    }

    /// Whether to draw lines between cells. By default they are drawn when cells are large.
    #[must_use]
    pub fn grid_lines(mut self, drawn: bool) -> Self {
        self.sizing.grid_lines = Some(drawn);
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
        View::fit(&region, self.sizing)
    }

    /// Fails if a setting is out of range, whatever the pattern. Ask this before long work.
    pub fn check(&self) -> Result<()> {
        self.sizing.check()?;
        Film::check(self.frames.unwrap_or(1), &self.step)
    }

    fn still(&self, pattern: &Pattern, control: &mut Control) -> Result<(View, Spots)> {
        let mut view = self.view(pattern, || Ok(pattern.bounds()))?;
        let spots = view.spots(pattern, &(Default::default(), 1), control)?;
        Ok((view, spots))
    }

    /// Draws the pattern as a PNG.
    pub fn write_png(&self, pattern: &Pattern, out: impl Write) -> Result<()> {
        self.write_png_with(pattern, out, &mut Control::new())
    }

    /// [`write_png`](Self::write_png) under a [`Control`].
    pub fn write_png_with(&self, pattern: &Pattern, mut out: impl Write, control: &mut Control) -> Result<()> {
        let (view, spots) = self.still(pattern, control)?;
        let pixels = view.paint(spots, control)?;
        let mut encoder = png::Encoder::new(&mut out, view.width as u32, view.height as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(view::palette(self.live, self.dead).concat());
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header().map_err(png_error)?;
        let mut rows = writer.stream_writer_with_size(PNG_CHUNK).map_err(png_error)?;
        control.polling(&mut rows).write_all(&pixels)?;
        rows.finish().map_err(png_error)?;
        writer.finish().map_err(png_error)?;
        Ok(out.flush()?)
    }

    /// Draws the pattern as an SVG, with its name and comments as text.
    pub fn write_svg(&self, pattern: &Pattern, out: impl Write) -> Result<()> {
        self.write_svg_with(pattern, out, &mut Control::new())
    }

    /// [`write_svg`](Self::write_svg) under a [`Control`].
    pub fn write_svg_with(&self, pattern: &Pattern, out: impl Write, control: &mut Control) -> Result<()> {
        let (view, spots) = self.still(pattern, control)?;
        let mut out = BufWriter::new(out);
        svg::write(pattern, &view, &spots, &view::palette(self.live, self.dead), &mut out, control)?;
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
        let width = view.width as u16;
        let height = view.height as u16;
        let delay = hundredths.clamp(2, u16::MAX.into()) as u16;
        let palette = view::palette(self.live, self.dead).concat();
        let mut encoder = gif::Encoder::new(BufWriter::new(out), width, height, &palette).map_err(gif_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_error)?;
        film.run(pattern, self.options, control, |universe, camera, control| {
            let spots = view.spots(&universe.to_pattern()?, camera, control)?;
            let buffer = compressed(&view.paint(spots, control)?, control)?.into();
            let frame = gif::Frame { width, height, delay, buffer, ..gif::Frame::default() };
            encoder.write_lzw_pre_encoded_frame(&frame).map_err(gif_error)
        })?;
        Ok(encoder.into_inner().map_err(gif_error)?.flush()?)
    }
}

/// A GIF frame's data: the bits in a colour number, and then LZW. The `gif` crate would do this in
/// one call, which could not be stopped.
fn compressed(pixels: &[u8], control: &mut Control) -> Result<Vec<u8>> {
    let colour_bits = view::LIVE.ilog2() as u8 + 1;
    let mut data = vec![colour_bits];
    let mut lzw = weezl::encode::Encoder::new(weezl::BitOrder::Lsb, colour_bits);
    let mut buffer = [0; LZW_BUFFER];
    let mut taken = 0;
    loop {
        control.poll()?;
        let part = &pixels[taken..pixels.len().min(taken + view::PIXELS_PER_POLL)];
        if part.is_empty() {
            lzw.finish();
        }
        let step = lzw.encode_bytes(part, &mut buffer);
        taken += step.consumed_in;
        data.extend(&buffer[..step.consumed_out]);
        if matches!(step.status.map_err(io::Error::other)?, weezl::LzwStatus::Done) {
            return Ok(data);
        }
    }
}

fn png_error(error: png::EncodingError) -> Error {
    match error {
        png::EncodingError::IoError(error) => error.into(),
        other => io::Error::other(other).into(),
    }
}

fn gif_error(error: gif::EncodingError) -> Error {
    match error {
        gif::EncodingError::Io(error) => error.into(),
        other => io::Error::other(other).into(),
    }
}
