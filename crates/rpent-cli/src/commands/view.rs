//! `rpent view`

use std::io::{self, IsTerminal};

use clap::Args;
use rpent_studio::{Opening, Studio};

use crate::args::StudioInput;
use crate::failure::{BAD_INPUT, Failure, Outcome};
use crate::session::Session;
use crate::viewer;

#[derive(Args)]
pub struct View {
    #[command(flatten)]
    given: StudioInput,
}

impl View {
    pub fn execute(self) -> Outcome {
        if !io::stdout().is_terminal() {
            return Err(Failure::new(BAD_INPUT, "view needs a terminal; `rpent render` draws to a file"));
        }
        let input = &self.given.input;
        let session = Session::start(&input.limits);
        let is_demo = input.source.is_none() && !self.given.blank && io::stdin().is_terminal();
        let pattern = session.studio_pattern(&self.given, is_demo.then_some("gosper-gun"))?;
        let studio = Studio::new(Opening::Pattern(Box::new(pattern)), session.reader(&input.space), session.options)?;
        viewer::run(studio, is_demo, &session.watchdog.cancel)
    }
}
