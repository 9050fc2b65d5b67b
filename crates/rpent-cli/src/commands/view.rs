//! `rpent view`

use std::io::{self, IsTerminal};
use std::path::Path;

use clap::Args;

use crate::args::Input;
use crate::failure::{BAD_INPUT, Failure, Outcome};
use crate::session::Session;
use crate::viewer;

#[derive(Args)]
pub struct View {
    #[command(flatten)]
    input: Input,
}

impl View {
    pub fn execute(self) -> Outcome {
        if !io::stdout().is_terminal() {
            return Err(Failure::new(BAD_INPUT, "view needs a terminal; `rpent render` draws to a file"));
        }
        let session = Session::start(&self.input.limits);
        let is_demo = self.input.source.is_none() && io::stdin().is_terminal();
        let source = if is_demo { Some(Path::new("gosper-gun")) } else { self.input.source.as_deref() };
        let universe = session.advance(&session.load_as(source, "input", &self.input.space)?, &self.input)?;
        viewer::run(
            universe.to_pattern()?,
            session.reader(&self.input.space),
            session.options,
            is_demo,
            &session.watchdog.cancel,
        )
    }
}
