//! `rpent run`

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use rpent::{BigUint, Format, Pattern, Universe};

use crate::args::{Destination, EdgeChoice, Input};
use crate::failure::{BAD_USAGE, Failure, LIMIT_REACHED, Outcome, printable, say};
use crate::output;
use crate::session::Session;

const MOST_EXPLAINED: u32 = 100;

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    destination: Destination,

    /// Show each cell's neighbour count and the rule that decided it (for a small board)
    #[arg(long)]
    explain: bool,

    /// Stop at the generation where the pattern has settled; -g is then how far to look
    #[arg(long)]
    until_settled: bool,

    #[command(flatten)]
    input: Input,
}

impl Run {
    pub fn execute(self) -> Outcome {
        let session = Session::start(&self.input.limits);
        let pattern = session.load(&self.input)?;
        let mut universe = Universe::with_options(&pattern, session.options)?;
        let generations = match self.until_settled {
            true => self.lifespan(&pattern, &session)?.into(),
            false => self.input.generations.clone().unwrap_or(1u8.into()),
        };
        let goal = pattern.generation() + &generations;
        drop(pattern);
        if self.explain {
            explain(&mut universe, &generations)?;
        }
        let advanced = universe.advance_with(&goal - universe.generation(), &mut session.control("generations"));
        if let Err(error) = advanced {
            let mut failure = Failure::at_generation(error, universe.generation());
            if let Some(path) =
                self.destination.output.as_ref().filter(|path| failure.is_stop() && path.as_os_str() != "-")
            {
                let saved = self.save_partial(universe, &goal, path);
                failure.message +=
                    &saved.unwrap_or_else(|error| format!("\nerror: the state could not be saved: {error}"));
            }
            return Err(failure);
        }
        let result = universe.to_pattern()?;
        drop(universe);
        output::write_pattern(&result, &self.destination, &session.cancel)
    }

    fn lifespan(&self, pattern: &Pattern, session: &Session) -> Outcome<u64> {
        let limit = self.input.generations.as_ref().map(|limit| u64::try_from(limit).unwrap_or(u64::MAX));
        let identity = pattern.identify_with(limit, session.options, &mut session.control("generations"))?;
        let summary = identity.describe(pattern.rule()).lines().next().unwrap_or_default().to_owned();
        match identity.lifespan() {
            Some(lifespan) => {
                say(summary);
                Ok(lifespan)
            }
            None if matches!(identity, rpent::Identity::Unknown { .. }) => {
                Err(Failure::new(LIMIT_REACHED, format!("{summary}; -g looks further")))
            }
            None => Err(Failure::new(LIMIT_REACHED, format!("it never settles: it is a {summary}"))),
        }
    }

    /// Saves a stopped run beside `output`, and says how to go on from there.
    fn save_partial(&self, universe: Universe, goal: &BigUint, output: &Path) -> rpent::Result<String> {
        let state = universe.to_pattern()?;
        drop(universe);
        let (format, extension) = match state.format() {
            _ if !state.is_board() => (Format::Macrocell, "mc"),
            Format::Csv => (Format::Csv, "csv"),
            _ => (Format::Json, "json"),
        };
        let partial = unused_path(output, extension);
        state.save_as(&partial, format)?;

        let (partial, output_text) = (partial.to_string_lossy(), output.to_string_lossy());
        let mut words = ["rpent", "run", &partial, "-g", &(goal - state.generation()).to_string(), "-o", &output_text]
            .map(String::from)
            .to_vec();
        let wanted = self.destination.format_for(state.format());
        if wanted != format.for_path(output) {
            words.extend(["--format".into(), wanted.to_string()]);
        }
        // A board's file has neither its rule nor its edges.
        let space = &self.input.space;
        if let Some(rule) = space.rule.clone().filter(|_| state.is_board()) {
            words.extend(["--rule".into(), rule]);
        }
        if let Some(edges) = space
            .edges
            .filter(|&edges| state.is_board() && edges != EdgeChoice::Infinite)
            .and_then(|edges| edges.to_possible_value())
        {
            words.extend(["--edges".into(), edges.get_name().into()]);
        }
        let command = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
        Ok(format!("\nThe state is saved in {}. To go on:\n  {}", printable(partial), printable(command)))
    }
}

/// `out.partial.mc` for `out.rle`, or `out.partial-2.mc` if that is taken, and so on.
fn unused_path(output: &Path, extension: &str) -> PathBuf {
    let plain =
        if output.extension().is_some_and(|last| last == "gz") { output.with_extension("") } else { output.to_owned() };
    let mut path = plain.with_extension(format!("partial.{extension}"));
    for number in 2.. {
        if path.symlink_metadata().is_err() {
            break;
        }
        path = plain.with_extension(format!("partial-{number}.{extension}"));
    }
    path
}

fn explain(universe: &mut Universe, generations: &BigUint) -> Outcome {
    let Some(generations) = u32::try_from(generations).ok().filter(|&count| count <= MOST_EXPLAINED) else {
        return Err(Failure::new(BAD_USAGE, format!("--explain shows at most {MOST_EXPLAINED} generations")));
    };
    for _ in 0..generations {
        let (now, explanation) = (universe.generation(), universe.to_pattern()?.explain()?);
        output::print(format_args!("Generation {now} to {}\n\n{explanation}", now + 1u8))?;
        universe.advance(1)?;
    }
    Ok(())
}
