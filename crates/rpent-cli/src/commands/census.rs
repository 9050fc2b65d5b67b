//! `rpent census`

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Args;
use encoding_rs_io::DecodeReaderBytes;
use rpent::{Reader, Rule, Symmetry};

use crate::args::{Limits, parse_u64};
use crate::failure::{BAD_INPUT, BAD_USAGE, Failure, Outcome, printable, say};
use crate::output;
use crate::session::{Session, seed_or_fresh};

const LARGEST_FILE: u64 = 256 << 20;

#[derive(Args)]
pub struct Census {
    /// The number of 16x16 soups to run
    #[arg(long, value_name = "N", value_parser = parse_u64, required_unless_present = "merge")]
    soups: Option<u64>,

    /// The index of the first soup
    #[arg(long, value_name = "I", value_parser = parse_u64, default_value = "0")]
    start: u64,

    /// C1 (none), C2, C4, D2, D4 or D8
    #[arg(long, default_value = "C1")]
    symmetry: Symmetry,

    /// A 64-bit number [default: a fresh one, shown on standard error]
    #[arg(long, value_parser = parse_u64)]
    seed: Option<u64>,

    /// The rule
    #[arg(long, default_value = "B3/S23")]
    rule: String,

    /// Add up censuses that were saved with --json
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["soups", "start", "symmetry", "seed", "rule"])]
    merge: Vec<PathBuf>,

    /// Print one JSON object, which --merge reads
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    limits: Limits,
}

impl Census {
    pub fn execute(self) -> Outcome {
        let report = |census: &rpent::Census| if self.json { census.to_json() } else { table(census) };
        if self.limits.forces_engine() && !self.limits.forces_tiles() {
            say("warning: a census always runs on the tiles, so --engine is ignored");
        }
        if let [first, others @ ..] = &self.merge[..] {
            let mut census = read(first)?;
            for path in others {
                census.merge(&read(path)?).map_err(|error| in_file(path, error))?;
            }
            return output::print(report(&census));
        }
        let end = self
            .start
            .checked_add(self.soups.unwrap_or(0))
            .ok_or_else(|| Failure::new(BAD_USAGE, "soups are numbered below 2^64"))?;
        let session = Session::start(&self.limits);
        let rule = Reader::new().find_rule(&self.rule)?;
        let mut census = rpent::Census::new(seed_or_fresh(self.seed)?, &rule, self.symmetry)?;
        let counted = census.count_with(self.start..end, session.options, &mut session.control("soups"));
        session.print(report(&census))?;
        counted.map_err(|error| {
            let next = self.start + census.soups();
            let message = format!(
                "error: stopped after {} soups: {error}; --start {next} --soups {} counts the rest",
                census.soups(),
                end - next
            );
            Failure { message, ..error.into() }
        })
    }
}

fn in_file(path: &Path, error: impl std::fmt::Display) -> Failure {
    Failure::new(BAD_INPUT, format!("{}: {error}", printable(path.display())))
}

fn read(path: &Path) -> Outcome<rpent::Census> {
    let mut text = String::new();
    File::open(path)
        .and_then(|file| DecodeReaderBytes::new(file).take(LARGEST_FILE + 1).read_to_string(&mut text))
        .map_err(|error| in_file(path, error))?;
    if text.len() as u64 > LARGEST_FILE {
        return Err(in_file(path, format_args!("a census file may have at most {} MiB", LARGEST_FILE >> 20)));
    }
    rpent::Census::from_json(&text).map_err(|error| in_file(path, error))
}

fn table(census: &rpent::Census) -> String {
    let objects = census.objects();
    let total: u128 = objects.iter().map(|object| u128::from(object.count)).sum();
    let seed = census.seed();
    let rule = census.rule();
    let symmetry = census.symmetry();
    let mut lines = vec![
        format!("{} soups of seed {seed} ({rule}, {symmetry}) left {total} objects", census.soups()),
        format!("\n{:>10} {:>8} {:>10}  object", "count", "share", "first soup"),
    ];
    lines.extend(objects.iter().map(|object| {
        let name = rpent::common_name(object.apgcode).filter(|_| rule.is_life());
        let what = name.map_or(object.apgcode.to_owned(), |name| format!("{name} ({})", object.apgcode));
        format!(
            "{:>10} {:>7.3}% {:>10}  {what}",
            object.count,
            100.0 * object.count as f64 / total as f64,
            object.sample
        )
    }));
    lines.push(format!("\n{:>10} {:>10}", "lifespan", "soup"));
    lines.extend(census.longest_lived().iter().map(|(index, lifespan)| format!("{lifespan:>10} {index:>10}")));
    if census.unsettled() > 0 {
        let first: Vec<String> = census.unsettled_soups().iter().map(u64::to_string).collect();
        lines.push(format!("\nunsettled at their limit: {} (first: {})", census.unsettled(), first.join(", ")));
    }
    let symmetry = if symmetry == Symmetry::C1 { String::new() } else { format!(" --symmetry {symmetry}") };
    let rule = if *rule == Rule::life() { String::new() } else { format!(" --rule {rule}") };
    lines.push(format!("\nTo make a soup again: rpent soup --seed {seed}{symmetry}{rule} --index SOUP"));
    lines.join("\n")
}
