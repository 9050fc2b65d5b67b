//! `rpent plot`

use std::path::PathBuf;

use clap::Args;
use num_traits::{FromPrimitive, ToPrimitive};
use rpent::{BigUint, Pattern, Universe};

use crate::args::Input;
use crate::chart::{Chart, Series};
use crate::failure::{BAD_INPUT, BAD_USAGE, Failure, Outcome, printable};
use crate::output::{self, Output};
use crate::session::Session;

#[derive(Args)]
#[command(mut_arg("generations", |span| span.help("The generations to chart: 1000, 1,000, 1e18, 10^18 or 2^64")))]
pub struct Plot {
    /// Space the samples, and draw both axes, logarithmically
    #[arg(long)]
    log: bool,

    /// The most steps between the first and last sample [default: 2000, or 200 with --log]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    points: Option<u32>,

    /// Count only the cells in this state, such as WireWorld's heads (1)
    #[arg(long, value_name = "STATE", value_parser = clap::value_parser!(u8).range(1..))]
    state: Option<u8>,

    /// The file to write: FILE.png, FILE.svg or FILE.csv [default: a chart in the terminal]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    input: Input,
}

/// The generations to sample, counted from the start. They are made as they are needed, since there may be millions.
type Times<'a> = Box<dyn Iterator<Item = BigUint> + 'a>;

const USUAL_POINTS: u32 = 2000;
const USUAL_LOG_POINTS: u32 = 200;
/// The binary digits that a logarithmic time is rounded to, so that HashLife takes each in a few steps.
const LOG_DIGITS: u64 = 4;
/// The characters of a name, and the digits of a step, that a title has room for.
const TITLE_NAME_LEN: usize = 24;
const TITLE_STEP_LEN: usize = 9;

/// Equal steps, and a shorter last one if need be. Engines are fastest when the step stays the same.
fn evenly<'a>(span: &'a BigUint, step: &'a BigUint) -> Times<'a> {
    let next = move |time: &BigUint| (time < span).then(|| (time + step).min(span.clone()));
    Box::new(std::iter::successors(Some(BigUint::ZERO), next))
}

/// Equal ratios, as nearly as the rounding allows.
fn logarithmically(span: &BigUint, points: u32) -> Times<'static> {
    // With this many, every rounded time is already among them.
    let points = u64::from(points).min(span.bits() << LOG_DIGITS);
    let end = span.to_f64().unwrap_or(f64::MAX);
    let between = (0..points).filter_map(|i| BigUint::from_f64(end.powf(i as f64 / points as f64))).map(|time| {
        let dropped = time.bits().saturating_sub(LOG_DIGITS);
        (time >> dropped << dropped).min(span.clone())
    });
    let mut times: Vec<BigUint> = [BigUint::ZERO].into_iter().chain(between).chain([span.clone()]).collect();
    times.dedup();
    Box::new(times.into_iter())
}

impl Plot {
    pub fn execute(self) -> Outcome {
        let Some(span) = self.input.generations.clone().filter(|span| *span != BigUint::ZERO) else {
            return Err(Failure::new(BAD_USAGE, "plot needs -g, the generations to chart"));
        };
        let kind = self.output.as_deref().map(output::extension);
        if kind.as_ref().is_some_and(|kind| !["png", "svg", "csv"].contains(&&**kind)) {
            return Err(Failure::new(BAD_USAGE, "-o must end in .png, .svg or .csv"));
        }
        let output = Output::check(self.output.as_deref())?;
        let session = Session::start(&self.input.limits);
        let pattern = session.load(&self.input)?;
        if let Some(state) = self.state.filter(|&state| u16::from(state) >= pattern.rule().states()) {
            return Err(Failure::new(BAD_INPUT, format!("{} has no state {state}", pattern.rule())));
        }
        // A last generation with too many digits is refused now, and not at the last sample.
        pattern.clone().with_generation(pattern.generation() + &span)?;
        let points = self.points.unwrap_or(if self.log { USUAL_LOG_POINTS } else { USUAL_POINTS });
        let step = (&span + points - 1u8) / points;
        let mut times = if self.log { logarithmically(&span, points) } else { evenly(&span, &step) };

        let mut universe = Universe::with_options(&pattern, session.options)?;
        let mut sample = |take: &mut dyn FnMut(&BigUint, BigUint) -> rpent::Result<()>| {
            let mut control = session.control("generations to the next sample");
            times.try_for_each(|time| {
                universe.advance_with(pattern.generation() + time - universe.generation(), &mut control)?;
                take(universe.generation(), self.population(&universe))
            })
        };
        if kind.as_deref() == Some("csv") {
            let written = output.write(&session, |out| {
                writeln!(out, "generation,population")?;
                sample(&mut |generation, population| Ok(writeln!(out, "{generation},{population}")?))
            });
            return written.map_err(|failure| failure.stopped_at(universe.generation()));
        }
        let mut series = Series::new(self.log, (&span / &step).to_u32().unwrap_or(points));
        let sampled = sample(&mut |generation, population| {
            series.push(generation, &population);
            Ok(())
        });
        sampled.map_err(|error| Failure::at_generation(error, universe.generation()))?;
        let chart = Chart::new(&self.title(&pattern, &step), series);
        output.write(&session, |out| match kind.as_deref() {
            Some("png") => Ok(chart.write_png(out)?),
            Some(_) => Ok(out.write_all(chart.svg()?.as_bytes())?),
            None => Ok(out.write_all(chart.text().as_bytes())?),
        })
    }

    fn population(&self, universe: &Universe) -> BigUint {
        match self.state {
            Some(state) => universe.state_counts().swap_remove(state.into()),
            None => universe.population(),
        }
    }

    fn title(&self, pattern: &Pattern, step: &BigUint) -> String {
        let file_name = self.input.source.as_ref().filter(|path| path.exists()).and_then(|path| path.file_name());
        let name = pattern.name().map(String::from).or(file_name.map(|name| printable(name.display())));
        let mut name = name.unwrap_or("pattern".into());
        if let Some((end, _)) = name.char_indices().nth(TITLE_NAME_LEN) {
            name.replace_range(end.., "…");
        }
        if let Some(state) = self.state {
            name = format!("{name}, state {state}");
        }
        if self.log || *step == 1u8.into() {
            return name;
        }
        // Equal steps can hide an oscillation, so the chart says how long they are.
        match step.to_string() {
            digits if digits.len() <= TITLE_STEP_LEN => format!("{name} (every {digits} generations)"),
            _ => format!("{name} (every {:.2e} generations)", step.to_f64().unwrap_or(f64::MAX)),
        }
    }
}
