//! `rpent diff`

use std::path::PathBuf;

use clap::Args;

use crate::args::{Limits, Space, check_one_standard_input};
use crate::failure::{Failure, Outcome};
use crate::session::Session;

#[derive(Args)]
pub struct Diff {
    /// A file, `-` for standard input, a built-in name, an apgcode, or a pasted pattern or board
    #[arg(value_name = "A")]
    first: PathBuf,

    /// Another
    #[arg(value_name = "B")]
    second: PathBuf,

    /// Print one JSON object, with numbers as decimal strings
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    space: Space,

    #[command(flatten)]
    limits: Limits,
}

impl Diff {
    pub fn execute(self) -> Outcome {
        check_one_standard_input([&self.first, &self.second].map(|path| Some(path.as_path())))?;
        let session = Session::start(&self.limits);
        let first = session.load_as(Some(&self.first), "A", &self.space)?;
        let second = session.load_as(Some(&self.second), "B", &self.space)?;
        let difference = first.diff(&second, session.options, &mut session.quiet_control())?;
        session.print(if self.json { difference.to_json() } else { difference.to_string() }.trim_end())?;
        Failure::unless_same(difference.is_same())
    }
}
