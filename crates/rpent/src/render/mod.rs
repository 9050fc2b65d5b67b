//! Pictures of patterns: PNG, SVG and GIF.

mod camera;
mod census_page;
mod counter;
mod film;
mod gif;
mod palette;
mod svg;
mod trails;
mod view;

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use num_bigint::BigUint;

use self::gif::Animation;
use crate::analysis::Focus;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geometry::Bounds;
use crate::options::Options;
use crate::pattern::Pattern;
use camera::Camera;
use counter::Counter;
use film::Film;
use palette::{Palette, Rgb};
use trails::Trails;
use view::{Sizing, Spots, View};

const PNG_CHUNK: usize = 1 << 16;
/// A grid with a longer side is framed by its live cells, as the plane is.
const LONGEST_SHOWN_GRID: u64 = 8192;
/// The margin round the live cells is one part in this of their longer side, and this many cells more.
const MARGIN_PART: u8 = 50;
const LEAST_MARGIN: u8 = 2;

/// Unless a delay is given, a loop lasts this many hundredths of a second, so that a short one does not flicker.
/// Each frame's share is kept between the next two.
const LOOP_TIME: u64 = 80;
const LEAST_USUAL_DELAY: u64 = 6;
const MOST_USUAL_DELAY: u64 = 40;
/// Browsers slow a GIF down if it asks for less.
const LEAST_DELAY: u128 = 2;

/// How to draw a pattern. With no settings, the pattern is framed and scaled to suit it.
///
/// The frame leaves out spaceships that have escaped from the rest, unless it is to hold the [whole](Self::whole).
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
    is_whole: bool,
    has_trails: bool,
    has_counter: bool,
    live: Option<Rgb>,
    dead: Option<Rgb>,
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
    /// In the colours of the rule or else dark on white, with everything else chosen to suit the pattern.
    pub fn new() -> Self {
        Self {
            sizing: Sizing::default(),
            region: None,
            is_whole: false,
            has_trails: false,
            has_counter: false,
            live: None,
            dead: None,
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

    /// Whether the frame holds every live cell, however far its spaceships have flown.
    #[must_use]
    pub fn whole(self, is_whole: bool) -> Self {
        Self { is_whole, ..self }
    }

    /// Whether the cells of a GIF leave trails that fade.
    #[must_use]
    pub fn trails(self, has_trails: bool) -> Self {
        Self { has_trails, ..self }
    }

    /// Whether the generation is written in a strip below the cells.
    #[must_use]
    pub fn counter(self, has_counter: bool) -> Self {
        Self { has_counter, ..self }
    }

    /// The colour of live cells in every state, as red, green and blue.
    #[must_use]
    pub fn live_color(self, live: [u8; 3]) -> Self {
        Self { live: Some(live), ..self }
    }

    /// The colour of dead cells, as red, green and blue.
    #[must_use]
    pub fn dead_color(self, dead: [u8; 3]) -> Self {
        Self { dead: Some(dead), ..self }
    }

    /// The frames of a GIF. By default an oscillator or a spaceship gets exactly one period, and a
    /// spaceship is followed. So does a gun, once it has run until its stream crosses the frame.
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

    /// The user's region, a grid that is not vast, or else `live` with a margin. A counter goes up to `last`.
    fn view(&self, pattern: &Pattern, last: &BigUint, live: impl FnOnce() -> Result<Option<Bounds>>) -> Result<View> {
        let grid =
            pattern.grid().filter(|grid| pattern.is_board() || grid.width.max(grid.height) <= LONGEST_SHOWN_GRID);
        let region = match self.region.clone().or(grid.map(Bounds::from)) {
            Some(region) => region,
            None => {
                let live = live()?.unwrap_or_default();
                live.grown(&(live.width.clone().max(live.height.clone()) / MARGIN_PART + LEAST_MARGIN))
            }
        };
        let palette = Palette::new(pattern.rule(), self.live, self.dead);
        View::fit(&region, self.sizing, palette, self.has_counter.then(|| Counter::up_to(last)))
    }

    /// Fails if a setting is out of range, whatever the pattern. Ask this before long work.
    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        self.sizing.check()?;
        Film::check(self.frames.unwrap_or(1), &self.step)
    }

    fn focus(&self) -> Option<Focus> {
        (!self.is_whole).then(|| Focus::new(self.options))
    }

    fn still(&self, pattern: &Pattern, control: &mut Control) -> Result<(View, Spots)> {
        let mut view = self.view(pattern, pattern.generation(), || match self.focus() {
            Some(mut focus) => focus.bounds(pattern, control),
            None => Ok(pattern.bounds()),
        })?;
        let spots = view.spots(pattern, &Camera::unmoved(), control)?;
        Ok((view, spots))
    }

    /// Draws the pattern as a PNG.
    pub fn write_png(&self, pattern: &Pattern, out: impl Write) -> Result<()> {
        self.write_png_with(pattern, out, &mut Control::new())
    }

    /// [`write_png`](Self::write_png) under a [`Control`].
    pub fn write_png_with(&self, pattern: &Pattern, mut out: impl Write, control: &mut Control) -> Result<()> {
        let (view, spots) = self.still(pattern, control)?;
        let pixels = view.paint(spots, pattern.generation(), control)?;
        let mut encoder = png::Encoder::new(&mut out, view.width as u32, view.full_height() as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(view.palette.colours.concat());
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
        svg::write(pattern, &view, &spots, &mut out, control)?;
        Ok(out.flush()?)
    }

    /// Runs the pattern and draws it as a looping GIF, in one frame that suits the whole run. Frames are
    /// written as they are made.
    pub fn write_gif(&self, pattern: &Pattern, mut out: impl Write, control: &mut Control) -> Result<()> {
        self.animate(pattern, &mut out, control)
    }

    /// It is not generic, so that it is optimised as this crate is, and not as its caller is.
    fn animate(&self, pattern: &Pattern, out: &mut dyn Write, control: &mut Control) -> Result<()> {
        let mut film = Film::plan(pattern, self.frames, &self.step, self.region.is_none(), self.options, control)?;
        let mut view = self.view(pattern, &film.latest_generation(), || film.bounds(self.focus(), control))?;
        if !self.is_whole || self.region.is_some() {
            film.close_the_loop(&view.cells(), control)?;
        }
        let delay = self.delay_in_hundredths(film.frames);
        let mut animation = Animation::new(out, view.width, view.full_height(), &view.palette.colours, delay)?;
        let mut trails = self.has_trails.then(Trails::default);
        // The first frame of a loop has the trails that its last leaves.
        let lead_in = if self.has_trails { Trails::FRAMES.into() } else { 0 };
        film.run(lead_in, control, |shot, control| {
            let mut spots = view.spots(&shot.universe.to_pattern()?, &shot.camera, control)?;
            if let Some(trails) = &mut trails {
                trails.draw(&mut spots)?;
            }
            let Some(generation) = &shot.generation else { return Ok(()) };
            animation.add(view.paint(spots, generation, control)?, control)
        })?;
        animation.finish()
    }

    fn delay_in_hundredths(&self, frames: u64) -> u16 {
        let hundredths = match self.delay {
            Some(delay) => (delay.as_millis() + 5) / 10,
            None => (LOOP_TIME / frames).clamp(LEAST_USUAL_DELAY, MOST_USUAL_DELAY).into(),
        };
        hundredths.clamp(LEAST_DELAY, u16::MAX.into()) as u16
    }
}

fn png_error(error: png::EncodingError) -> Error {
    match error {
        png::EncodingError::IoError(error) => error.into(),
        other => io::Error::other(other).into(),
    }
}
