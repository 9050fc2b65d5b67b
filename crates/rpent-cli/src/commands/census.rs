//! `rpent census`

use std::path::{Path, PathBuf};

use clap::Args;
use rpent::{Control, Reader, Seed, SoupSearch, SoupSearchPlan, Symmetry};

use crate::args::{Limits, SYMMETRY_HELP, parse_density, parse_sides, parse_u64};
use crate::failure::{BAD_INPUT, BAD_USAGE, Failure, Outcome, printable, say, was_asked_for};
use crate::output::{self, Output};
use crate::progress::say_above_meter;
use crate::session::{Session, random_number};

#[derive(Args)]
#[command(arg_required_else_help = true)]
pub struct Census {
    /// The number of soups to count [default: until it is stopped]
    #[arg(long, value_name = "N", value_parser = parse_u64)]
    soups: Option<u64>,

    /// The index of the first soup [default: 0, or without --soups the file's first]
    #[arg(long, value_name = "I", value_parser = parse_u64)]
    start: Option<u64>,

    /// A 64-bit number, or a Catagolue seed such as k_abc [default: a fresh one, shown on standard error]
    #[arg(long)]
    seed: Option<Seed>,

    #[arg(long, help = SYMMETRY_HELP)]
    symmetry: Option<Symmetry>,

    /// The size of a soup in cells [default: 16x16]
    #[arg(long, value_name = "WxH", value_parser = parse_sides)]
    size: Option<(u32, u32)>,

    /// The chance that a cell is alive: 0.3 or 30% [default: 0.5]
    #[arg(long, value_name = "P", value_parser = parse_density)]
    density: Option<f64>,

    /// The rule [default: B3/S23]
    #[arg(long)]
    rule: Option<String>,

    /// Keep the census in this file, as JSON, saving every few seconds. If the file is there, go on from it, with its
    /// settings
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Add up censuses that were saved with -o or --json, or show one
    #[arg(
        long,
        value_name = "FILE",
        num_args = 1..,
        conflicts_with_all = ["soups", "start", "seed", "symmetry", "size", "density", "rule"],
    )]
    merge: Vec<PathBuf>,

    /// Print one JSON object, which --merge reads
    #[arg(long)]
    json: bool,

    /// List the rarest objects first
    #[arg(long)]
    rare_first: bool,

    /// Also write the report as a web page, with a picture of each object
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[command(flatten)]
    limits: Limits,
}

impl Census {
    pub fn execute(self) -> Outcome {
        if self.limits.forces_engine() && !self.limits.forces_tiles() {
            say("warning: a census always runs on the tiles, so --engine is ignored");
        }
        if self.output.as_deref().is_some_and(is_page) {
            return Err(Failure::new(BAD_USAGE, "-o keeps the census as JSON; --html writes a page"));
        }
        let page = self.html.as_deref().map(|path| Output::check(Some(path))).transpose()?;
        match &self.merge[..] {
            [] => self.search(page),
            [first, others @ ..] => {
                let mut census = rpent::Census::load(first)?;
                for path in others {
                    let in_file = |error| Failure::new(BAD_INPUT, format!("{}: {error}", printable(path.display())));
                    census.merge(&rpent::Census::load(path)?).map_err(in_file)?;
                }
                self.output.iter().try_for_each(|path| census.save(path))?;
                self.refuse_page_over_census()?;
                self.report(&census, page, &Session::start(&self.limits))
            }
        }
    }

    fn search(&self, page: Option<Output>) -> Outcome {
        let end = self.soups.map_or(Some(u64::MAX), |soups| self.start.unwrap_or(0).checked_add(soups));
        let end = end.ok_or_else(|| Failure::new(BAD_USAGE, "soups are numbered below 2^64"))?;
        let session = Session::start(&self.limits);
        let mut search = SoupSearch::start(self.plan()?, random_number()?)?;
        self.refuse_page_over_census()?;
        let soups = self.start.unwrap_or(if self.soups.is_some() { 0 } else { search.first_index() })..end;
        self.introduce(&search);
        let mut control =
            if self.soups.is_some() { session.control("soups") } else { session.endless_control("soups") };
        let counted = search.run(soups.clone(), session.options, &mut control, say_above_meter);
        // This takes the progress bar away before the report is printed.
        drop(control);
        self.report(search.census(), page, &session)?;
        counted.map_err(|error| {
            // To stop it is the only way to end a search that has no count.
            let label = if self.soups.is_none() && was_asked_for(&error) { "" } else { "error: " };
            let stopped = format!("{label}stopped after {}: {error}", soups_in_words(search.census().soups()));
            let failure = Failure::from(error);
            let next = search.missing(soups.clone()).first().map_or(soups.end, |gap| gap.start);
            let advice = match (&self.output, self.soups) {
                (Some(_), _) if failure.is_stop() => "; the census is saved: run the same command to go on".to_owned(),
                (Some(_), _) => String::new(),
                (None, Some(_)) => format!("; --start {next} --soups {} counts the rest", soups.end - next),
                (None, None) => format!("; to go on, give --start {next}"),
            };
            Failure { message: stopped + &advice, ..failure }
        })
    }

    /// Ask this once the file of `-o` has been made, since one file can have many names.
    fn refuse_page_over_census(&self) -> Outcome {
        match self.html.as_ref().is_some_and(|path| path.is_file() && rpent::Census::load(path).is_ok()) {
            true => Err(Failure::new(BAD_USAGE, "--html would write its page over a census")),
            false => Ok(()),
        }
    }

    fn plan(&self) -> Outcome<SoupSearchPlan> {
        let mut plan = SoupSearchPlan::default();
        plan.seed = self.seed;
        plan.rule = self.rule.as_deref().map(|rule| Reader::new().find_rule(rule)).transpose()?;
        plan.symmetry = self.symmetry;
        plan.size = self.size.map(|(width, height)| (width.into(), height.into()));
        plan.density = self.density;
        plan.file.clone_from(&self.output);
        Ok(plan)
    }

    /// Says what the command line does not show.
    fn introduce(&self, search: &SoupSearch) {
        let census = search.census();
        let seed = search.seed();
        if self.seed.is_none() {
            say(format_args!("seed {seed}"));
        }
        if census.soups() > 0 {
            let addition =
                if census.seeds().contains(&seed) { String::new() } else { format!(", and adding seed {seed}") };
            say(format_args!("going on from {}{addition}", soups_in_words(census.soups())));
        }
        if self.soups.is_none() && self.output.is_none() {
            say("note: this runs until it is stopped; -o FILE would save it as it goes");
        }
    }

    fn report(&self, census: &rpent::Census, page: Option<Output>, session: &Session) -> Outcome {
        let report = census.report().rare_first(self.rare_first);
        // The page is also written after a stop, which must not then end it.
        let mut control =
            if session.watchdog.reason_to_stop().is_some() { Control::new() } else { session.quiet_control() };
        let written = page.map_or(Ok(()), |page| page.write(session, |out| report.write_html(out, &mut control)));
        session.print(if self.json { census.to_json() } else { report.to_string() }).and(written)
    }
}

fn soups_in_words(count: u64) -> String {
    format!("{count} soup{}", if count == 1 { "" } else { "s" })
}

fn is_page(path: &Path) -> bool {
    ["html", "htm"].contains(&&*output::extension(path))
}
