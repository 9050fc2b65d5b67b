//! `rpent render`

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use rpent::{BigUint, Bounds, Picture};

use crate::args::{Input, parse_duration, parse_region, parse_sides, parse_u64};
use crate::failure::{BAD_USAGE, Failure, Outcome};
use crate::output::{self, Output};
use crate::session::Session;

#[derive(Args)]
pub struct Render {
    /// The picture to write: FILE.png, FILE.svg or FILE.gif
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// The frames of a GIF [default: one period of an oscillator, a spaceship or a gun, else 120, or until it settles]
    #[arg(long, value_name = "K", value_parser = parse_u64)]
    frames: Option<u64>,

    /// The generations between frames [default: 1]
    #[arg(long, value_name = "S", value_parser = rpent::parse_count)]
    step: Option<BigUint>,

    /// The time between frames, such as 80ms (a bare number is in milliseconds)
    #[arg(long, value_name = "TIME", value_parser = parse_delay)]
    delay: Option<Duration>,

    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", value_parser = parse_sides)]
    size: Option<(u32, u32)>,

    /// The pixels in a cell's side
    #[arg(long, value_name = "PIXELS")]
    cell: Option<u32>,

    /// The cells to show [default: all that the run reaches, but for spaceships that have escaped]
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_region, allow_hyphen_values = true)]
    region: Option<Bounds>,

    /// Frame every live cell, however far its spaceships have flown
    #[arg(long, conflicts_with = "region")]
    whole: bool,

    /// Give the cells of a GIF trails that fade
    #[arg(long)]
    trails: bool,

    /// Write the generation below the cells
    #[arg(long)]
    counter: bool,

    /// The colour of live cells in every state, as in CSS: teal, '#ffcc00' [default: the rule's colours]
    #[arg(long, value_name = "COLOR")]
    live: Option<csscolorparser::Color>,

    /// The colour of dead cells
    #[arg(long, value_name = "COLOR")]
    dead: Option<csscolorparser::Color>,

    /// Leave out the lines between large cells
    #[arg(long)]
    no_grid: bool,

    #[command(flatten)]
    input: Input,
}

fn parse_delay(text: &str) -> Result<Duration, String> {
    text.parse().map(Duration::from_millis).or_else(|_| parse_duration(text))
}

/// Applies a setting that the user may have given.
fn with<T>(picture: Picture, value: Option<T>, set: impl FnOnce(Picture, T) -> Picture) -> Picture {
    match value {
        Some(value) => set(picture, value),
        None => picture,
    }
}

impl Render {
    pub fn execute(self) -> Outcome {
        let kind = output::extension(&self.output);
        if !["png", "svg", "gif"].contains(&&*kind) {
            return Err(Failure::new(BAD_USAGE, "-o must end in .png, .svg or .gif"));
        }
        let is_film = self.frames.is_some_and(|frames| frames != 1) || self.step.is_some() || self.delay.is_some();
        if kind != "gif" && (is_film || self.trails) {
            return Err(Failure::new(
                BAD_USAGE,
                "--frames, --step, --delay and --trails are for a .gif; -g picks the generation of a still picture",
            ));
        }
        let output = Output::check(Some(&self.output))?;
        let session = Session::start(&self.input.limits);
        let rgb = |color: csscolorparser::Color| std::array::from_fn(|i| color.to_rgba8()[i]);
        let mut picture =
            Picture::new().options(session.options).whole(self.whole).trails(self.trails).counter(self.counter);
        picture = with(picture, self.frames, Picture::frames);
        picture = with(picture, self.step, Picture::step);
        picture = with(picture, self.delay, Picture::delay);
        picture = with(picture, self.size, |picture, (width, height)| picture.size(width, height));
        picture = with(picture, self.cell, Picture::cell);
        picture = with(picture, self.region, Picture::region);
        picture = with(picture, self.live.map(rgb), Picture::live_color);
        picture = with(picture, self.dead.map(rgb), Picture::dead_color);
        picture = with(picture, self.no_grid.then_some(false), Picture::grid_lines);
        picture.check()?;

        let mut pattern = session.load(&self.input)?;
        if self.input.generations.is_some() {
            pattern = session.advance(&pattern, &self.input)?.to_pattern()?;
        }
        output.write(&session, |out| match &*kind {
            "png" => picture.write_png_with(&pattern, out, &mut session.quiet_control()),
            "svg" => picture.write_svg_with(&pattern, out, &mut session.quiet_control()),
            _ => picture.write_gif(&pattern, out, &mut session.control("generations to the next frame")),
        })
    }
}
