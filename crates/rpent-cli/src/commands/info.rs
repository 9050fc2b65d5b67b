//! `rpent info`

use clap::Args;
use serde_json::json;

use crate::args::Input;
use crate::failure::Outcome;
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
        let bounds = universe
            .bounds()
            .map(|b| [b.x().to_string(), b.y().to_string(), b.width().to_string(), b.height().to_string()]);
        let board = pattern.grid().filter(|_| pattern.is_board());

        if self.json {
            let bounds = bounds.map(|[x, y, width, height]| json!({"x": x, "y": y, "width": width, "height": height}));
            return session
                .print(json!({"rule": rule, "generation": generation, "population": population, "bounds": bounds}));
        }
        let lines = [
            ("name", pattern.name().map(String::from)),
            ("author", pattern.author().map(String::from)),
            ("rule", Some(rule)),
            ("board", board.map(|board| format!("{} x {}", board.width, board.height))),
            ("generation", Some(generation)),
            ("population", Some(population)),
            (
                "bounds",
                Some(bounds.map_or("none".into(), |[x, y, width, height]| format!("{width} x {height} at ({x}, {y})"))),
            ),
        ];
        session.print(
            lines
                .into_iter()
                .filter_map(|(label, value)| Some(format!("{label:12}{}", value?)))
                .collect::<Vec<_>>()
                .join("\n"),
        )
    }
}
