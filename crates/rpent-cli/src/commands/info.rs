//! `rpent info`

use clap::Args;
use rpent::{BigUint, Universe};
use serde_json::json;

use crate::args::Input;
use crate::failure::Outcome;
use crate::output::bounds_as_json;
use crate::session::Session;

#[derive(Args)]
pub struct Info {
    /// Print one JSON object, with numbers as decimal strings
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    input: Input,
}

impl Info {
    pub fn execute(self) -> Outcome {
        let session = Session::start(&self.input.limits);
        let pattern = session.load(&self.input)?;
        let universe = session.advance(&pattern, &self.input)?;
        let rule = universe.rule().to_string();
        let generation = universe.generation().to_string();
        let population = universe.population().to_string();
        let states = (universe.rule().states() > 2).then(|| counts_in_use(&universe));
        let bounds = universe.bounds();
        let board = pattern.grid().filter(|_| pattern.is_board());

        if self.json {
            let bounds = bounds.as_ref().map(bounds_as_json);
            let mut fields =
                json!({"rule": rule, "generation": generation, "population": population, "bounds": bounds});
            if let Some(states) = states {
                fields["states"] = states.into_iter().map(|(state, count)| (state.to_string(), count)).collect();
            }
            if !pattern.comments().is_empty() {
                fields["comments"] = pattern.comments().into();
            }
            return session.print(fields);
        }
        let bounds = bounds.map(|it| format!("{} x {} at ({}, {})", it.width(), it.height(), it.x(), it.y()));
        let in_words = |(state, count): (u8, String)| match universe.rule().state_name(state) {
            Some(name) => format!("{state} ({name}): {count}"),
            None => format!("{state}: {count}"),
        };
        let states = states.map(|states| states.into_iter().map(in_words).collect::<Vec<_>>().join(", "));
        let lines = [
            ("name", pattern.name().map(String::from)),
            ("author", pattern.author().map(String::from)),
            ("rule", Some(rule)),
            ("board", board.map(|board| format!("{} x {}", board.width, board.height))),
            ("generation", Some(generation)),
            ("population", Some(population)),
            ("states", states.filter(|states| !states.is_empty())),
            ("bounds", bounds.or(Some("none".into()))),
        ];
        let mut lines: Vec<_> =
            lines.into_iter().filter_map(|(label, value)| Some(format!("{label:12}{}", value?))).collect();
        let labels = ["comments"].into_iter().chain(std::iter::repeat(""));
        lines.extend(
            labels.zip(pattern.comments()).map(|(label, comment)| format!("{label:12}{comment}").trim_end().into()),
        );
        session.print(lines.join("\n"))
    }
}

/// Each live state that some cell has, and how many do.
fn counts_in_use(universe: &Universe) -> Vec<(u8, String)> {
    let counts = (0..=u8::MAX).zip(universe.state_counts()).filter(|(_, count)| *count != BigUint::ZERO);
    counts.map(|(state, count)| (state, count.to_string())).collect()
}
