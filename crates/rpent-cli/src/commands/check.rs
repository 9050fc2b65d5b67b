//! `rpent check`

use std::path::PathBuf;

use clap::Args;
use rpent::BigUint;

use crate::args::{Limits, Space, check_one_standard_input};
use crate::failure::{BAD_INPUT, Failure, Outcome};
use crate::session::Session;

#[derive(Args)]
pub struct Check {
    /// The board or pattern at the start: a file, `-` for standard input, a built-in name, or a paste
    #[arg(value_name = "BEFORE")]
    before: PathBuf,

    /// Your answer, given in the same way: the board that your program makes, and not the program
    #[arg(value_name = "AFTER")]
    after: PathBuf,

    /// The generations from BEFORE to AFTER
    #[arg(short, long, value_name = "N", value_parser = rpent::parse_count, allow_negative_numbers = true)]
    #[arg(default_value = "1")]
    generations: BigUint,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    space: Space,

    #[command(flatten)]
    limits: Limits,
}

impl Check {
    pub fn execute(self) -> Outcome {
        check_one_standard_input([&self.before, &self.after].map(|path| Some(path.as_path())))?;
        if ["None", "null", "undefined"].iter().any(|nothing| self.after.as_os_str() == *nothing)
            && !self.after.exists()
        {
            let fault = "AFTER is no board; a step that works in place returns nothing, so give the board itself";
            return Err(Failure::new(BAD_INPUT, fault));
        }
        let session = Session::start(&self.limits);
        let before = session.load_as(Some(&self.before), "BEFORE", &self.space)?;
        let answer = session.read(&session.reader(&self.space).allow_markers(), Some(&self.after), "AFTER")?;
        let verdict = before.check(&answer, self.generations, session.options, &mut session.control("generations"))?;
        session.print(if self.json { verdict.to_json() } else { verdict.to_string() }.trim_end())?;
        Failure::unless_same(verdict.is_right())
    }
}
