//! `rpent identify`

use std::io::{self, IsTerminal};

use clap::Args;
use rpent::Identity;

use crate::args::{Input, parse_u64};
use crate::failure::{Outcome, say};
use crate::session::Session;

#[derive(Args)]
pub struct Identify {
    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// The generations to look ahead, up to 2^30 [default: 100000, or fewer if they would take long]
    #[arg(long, value_name = "N", value_parser = parse_u64)]
    limit: Option<u64>,

    #[command(flatten)]
    input: Input,
}

impl Identify {
    pub fn execute(self) -> Outcome {
        let session = Session::start(&self.input.limits);
        let pattern = session.advanced(&self.input)?.to_pattern()?;
        let limits = &self.input.limits;
        if limits.forces_engine() && !(limits.forces_tiles() && pattern.grid().is_none()) {
            say("warning: the search picks its own engine, so --engine applies only to -g");
        }
        let identity = pattern.identify_with(self.limit, session.options, &mut session.search_control(self.limit))?;
        session.print(if self.json { identity.to_json() } else { identity.describe(pattern.rule()) })?;
        if matches!(identity, Identity::Unknown { .. }) && self.limit.is_none() && io::stderr().is_terminal() {
            say("note: --limit N looks further");
        }
        Ok(())
    }
}
