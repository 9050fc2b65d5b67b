//! `rpent run`

use clap::Args;
use rpent::{BigUint, Pattern, Universe};

use crate::args::{Destination, Input};
use crate::checkpoint::Job;
use crate::failure::{BAD_USAGE, Failure, LIMIT_REACHED, Outcome, say, was_asked_for};
use crate::output::Output;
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

    /// Take the input to be of this generation, as when a stopped board goes on
    #[arg(long, value_name = "N", value_parser = rpent::parse_count)]
    from_generation: Option<BigUint>,

    #[command(flatten)]
    input: Input,
}

impl Run {
    pub fn execute(self) -> Outcome {
        if self.explain && !self.until_settled {
            explained_generations(&self.generations())?;
        }
        let output = self.destination.check()?;
        let session = Session::start(&self.input.limits);
        let mut pattern = session.load(&self.input)?;
        if let Some(generation) = self.from_generation.clone() {
            pattern = pattern.with_generation(generation)?;
        }
        let mut universe = Universe::with_options(&pattern, session.options)?;
        let format = self.destination.format_for(pattern.format());
        let generations =
            if self.until_settled { self.lifespan(&pattern, &session)?.into() } else { self.generations() };
        let goal = pattern.generation() + &generations;
        // What does not depend on the cells can be refused before the run.
        pattern.cleared().with_generation(goal.clone())?.check_format(format)?;

        let job = match &output {
            Output::File(path) => Some(Job {
                goal: &goal,
                source: self.input.source.as_deref(),
                output: path,
                format,
                space: &self.input.space,
                limits: None,
            }),
            Output::Stdout | Output::Stream(_) => None,
        };
        if self.explain {
            explain(&session, &mut universe, &generations)?;
        }
        let advanced = universe.advance_with(&goal - universe.generation(), &mut session.control("generations"));
        if let Err(error) = advanced {
            let limits = was_asked_for(&error).then_some(&self.input.limits);
            let failure = Failure::at_generation(error, universe.generation());
            return Err(match job {
                Some(job) if failure.is_stop() => Job { limits, ..job }.save(into_pattern(universe), failure),
                _ => failure,
            });
        }
        let result = into_pattern(universe)?;
        output.write_pattern(&session, &result, format).map_err(|failure| match job {
            // A conversion that is refused has done no work that could be lost.
            Some(job) if failure.is_stop() || generations != BigUint::ZERO => job.save(Ok(result), failure),
            _ => failure,
        })
    }

    fn generations(&self) -> BigUint {
        self.input.generations.clone().unwrap_or(1u8.into())
    }

    fn lifespan(&self, pattern: &Pattern, session: &Session) -> Outcome<u64> {
        let limit = self.input.generations.as_ref().map(|limit| u64::try_from(limit).unwrap_or(u64::MAX));
        let identity = pattern.identify_with(limit, session.options, &mut session.search_control(limit))?;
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
}

/// Frees the engine's memory before the cells are written.
fn into_pattern(universe: Universe) -> rpent::Result<Pattern> {
    universe.to_pattern()
}

fn explained_generations(generations: &BigUint) -> Outcome<u32> {
    let count = u32::try_from(generations).ok().filter(|&count| count <= MOST_EXPLAINED);
    count.ok_or_else(|| Failure::new(BAD_USAGE, format!("--explain shows at most {MOST_EXPLAINED} generations")))
}

fn explain(session: &Session, universe: &mut Universe, generations: &BigUint) -> Outcome {
    for _ in 0..explained_generations(generations)? {
        let now = universe.generation();
        let explanation = universe.to_pattern()?.explain()?;
        session.print(format_args!("Generation {now} to {}\n\n{explanation}", now + 1u8))?;
        universe.advance(1)?;
    }
    Ok(())
}
