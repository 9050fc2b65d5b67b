//! `rpent find`

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use rpent::{BigUint, Match};
use serde_json::Value;

use crate::args::{Input, check_one_standard_input, parse_u64};
use crate::failure::{Outcome, say, warn_all};
use crate::output::{Output, bounds_as_json, write_json_list};
use crate::session::Session;

#[derive(Args)]
pub struct Find {
    /// What to look for, given as any INPUT is
    #[arg(value_name = "NEEDLE")]
    needle: PathBuf,

    /// How far round a copy's live cells all others must be dead; with 0 it may be part of something larger
    #[arg(long, value_name = "CELLS", default_value = "1")]
    margin: u32,

    /// The most matches to list; all are counted
    #[arg(long, value_name = "N", value_parser = parse_u64, default_value = "1000000")]
    limit: u64,

    /// Print one JSON object, with numbers as decimal strings
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    input: Input,
}

impl Find {
    pub fn execute(self) -> Outcome {
        check_one_standard_input([Some(self.needle.as_path()), self.input.source.as_deref()])?;
        let session = Session::start(&self.input.limits);
        let loaded = session.load(&self.input)?;
        let needle = session.load_other(&self.needle, "NEEDLE", &loaded, &self.input.space)?;
        let pattern = session.advance(&loaded, &self.input)?.to_pattern()?;
        let matches = pattern.find_with(&needle, self.margin, session.options, &mut session.quiet_control())?;
        warn_all(matches.warnings());
        let count = matches.count();
        if self.limit > 0 && count > self.limit.into() {
            say(format_args!("warning: only {} of the {count} matches are listed (--limit)", self.limit));
        }
        let listed = matches.list(self.limit.try_into().unwrap_or(usize::MAX), &mut session.quiet_control())?;
        Output::Stdout.write(&session, |out| {
            if self.json {
                write_json_list(out, "matches", listed.iter().map(as_json), &count)
            } else {
                write_table(out, &listed, &count)
            }
        })
    }
}

fn as_json(found: &Match) -> Value {
    let mut fields = bounds_as_json(&found.bounds);
    fields["phase"] = found.phase.to_string().into();
    fields["orientation"] = found.orientation.to_string().into();
    fields
}

fn write_table(out: &mut dyn Write, listed: &[Match], count: &BigUint) -> rpent::Result<()> {
    writeln!(out, "{count} {}", if *count == 1u8.into() { "match" } else { "matches" })?;
    if !listed.is_empty() {
        writeln!(out, "\n{:>8} {:>8} {:>6}  orientation", "x", "y", "phase")?;
    }
    for Match { bounds, phase, orientation, .. } in listed {
        writeln!(out, "{:>8} {:>8} {phase:>6}  {orientation}", bounds.x(), bounds.y())?;
    }
    Ok(())
}
