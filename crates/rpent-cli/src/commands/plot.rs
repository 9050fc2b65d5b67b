//! `rpent plot`

use std::path::PathBuf;

use clap::Args;
use num_traits::{FromPrimitive, ToPrimitive};
use rpent::{BigUint, Universe};

use crate::args::Input;
use crate::chart::Chart;
use crate::failure::{BAD_USAGE, Failure, Outcome, printable};
use crate::output;
use crate::session::Session;

#[derive(Args)]
pub struct Plot {
    /// Space the samples, and draw both axes, logarithmically
    #[arg(long)]
    log: bool,

    /// The most steps between the first and last sample [default: 2000, or 200 with --log]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    points: Option<u32>,

    /// The file to write: FILE.svg or FILE.csv [default: a chart in the terminal]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    input: Input,
}

/// Equal steps, and a shorter last one if need be. Engines are fastest when the step stays the same.
fn evenly(span: &BigUint, points: u32) -> Vec<BigUint> {
    let step = (span + points - 1u8) / points;
    (0..=points).map(|i| (&step * i).min(span.clone())).collect()
}

/// Equal ratios, rounded to four binary digits so that HashLife takes each in a few steps.
fn logarithmically(span: &BigUint, points: u32) -> Vec<BigUint> {
    let end = span.to_f64().unwrap_or(f64::MAX);
    let between =
        (0..points).filter_map(|i| BigUint::from_f64(end.powf(f64::from(i) / f64::from(points)))).map(|time| {
            let dropped = time.bits().saturating_sub(4);
            (time >> dropped << dropped).min(span.clone())
        });
    [BigUint::ZERO].into_iter().chain(between).chain([span.clone()]).collect()
}

impl Plot {
    pub fn execute(self) -> Outcome {
        let Some(span) = self.input.generations.clone().filter(|span| *span != BigUint::ZERO) else {
            return Err(Failure::new(BAD_USAGE, "plot needs -g, the generations to chart"));
        };
        let kind = self.output.as_deref().map(output::extension);
        if kind.as_ref().is_some_and(|kind| kind != "svg" && kind != "csv") {
            return Err(Failure::new(BAD_USAGE, "-o must end in .svg or .csv"));
        }
        let session = Session::start(&self.input.limits);
        let pattern = session.load(&self.input)?;
        let mut times = if self.log {
            logarithmically(&span, self.points.unwrap_or(200))
        } else {
            evenly(&span, self.points.unwrap_or(2000))
        };
        times.dedup();

        let mut universe = Universe::with_options(&pattern, session.options)?;
        let mut control = session.control("generations to the next sample");
        let mut samples = Vec::new();
        for time in times {
            let advanced = universe.advance_with(pattern.generation() + time - universe.generation(), &mut control);
            advanced.map_err(|error| Failure::at_generation(error, universe.generation()))?;
            samples.push((universe.generation().clone(), universe.population()));
        }
        drop(control);

        let file_name = self.input.source.as_ref().filter(|path| path.exists()).and_then(|path| path.file_name());
        let title = pattern
            .name()
            .map(String::from)
            .or(file_name.map(|name| printable(name.display())))
            .unwrap_or("pattern".into());
        // Equal steps can hide an oscillation, so the chart says how long they are.
        let step = &samples[1].0 - &samples[0].0;
        let title = if self.log || step == 1u8.into() { title } else { format!("{title} (every {step} generations)") };
        let chart = || Chart::new(&title, &samples, self.log);
        output::write(self.output.as_deref(), &session.cancel, |out| match kind.as_deref() {
            Some("csv") => {
                writeln!(out, "generation,population")?;
                Ok(samples
                    .iter()
                    .try_for_each(|(generation, population)| writeln!(out, "{generation},{population}"))?)
            }
            Some(_) => Ok(out.write_all(chart().svg()?.as_bytes())?),
            None => Ok(out.write_all(chart().text().as_bytes())?),
        })
    }
}
