//! `rpent census`

use std::path::{Path, PathBuf};

use clap::Args;
use rpent::{Control, Reader, Search, SearchPlan, Seed, Symmetry};

use crate::args::{Limits, SYMMETRY_HELP, parse_density, parse_sides, parse_u64};
use crate::failure::{BAD_INPUT, BAD_USAGE, Failure, Outcome, printable, say};
use crate::output::{self, Output};
use crate::progress::say_above_meter;
use crate::session::{Session, random_number};

#[derive(Args)]
pub struct Census {
    /// The number of soups to count [default: until it is stopped]
    #[arg(long, value_name = "N", value_parser = parse_u64, required_unless_present_any = ["merge", "output", "seed"])]
    soups: Option<u64>,

    /// The index of the first soup
    #[arg(long, value_name = "I", value_parser = parse_u64, default_value = "0")]
    start: u64,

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
        let is_census =
            |path: &Path| Some(path) == self.output.as_deref() || (path.is_file() && rpent::Census::load(path).is_ok());
        if self.html.as_deref().is_some_and(is_census) {
            return Err(Failure::new(BAD_USAGE, "--html would write its page over a census"));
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
                self.report(&census, page, &Session::start(&self.limits))
            }
        }
    }

    fn search(&self, page: Option<Output>) -> Outcome {
        let end = self.soups.map_or(Some(u64::MAX), |soups| self.start.checked_add(soups));
        let soups = self.start..end.ok_or_else(|| Failure::new(BAD_USAGE, "soups are numbered below 2^64"))?;
        let session = Session::start(&self.limits);
        let mut search = Search::start(self.plan()?, random_number()?)?;
        self.introduce(&search);
        let mut control =
            if self.soups.is_some() { session.control("soups") } else { session.endless_control("soups") };
        let counted = search.run(soups.clone(), session.options, &mut control, say_above_meter);
        drop(control);
        self.report(search.census(), page, &session)?;
        counted.map_err(|error| {
            let stopped = format!("error: stopped after {} soups: {error}", search.census().soups());
            let failure = Failure::from(error);
            let next = search.missing(soups.clone()).first().map_or(soups.end, |gap| gap.start);
            let advice = match (&self.output, self.soups) {
                (Some(_), _) if failure.is_stop() => "; it is saved, and the same command goes on".to_owned(),
                (Some(_), _) => String::new(),
                (None, Some(_)) => format!("; --start {next} --soups {} counts the rest", soups.end - next),
                (None, None) => format!("; --start {next} goes on"),
            };
            Failure { message: stopped + &advice, ..failure }
        })
    }

    fn plan(&self) -> Outcome<SearchPlan> {
        let mut plan = SearchPlan::default();
        plan.seed = self.seed;
        plan.rule = self.rule.as_deref().map(|rule| Reader::new().find_rule(rule)).transpose()?;
        plan.symmetry = self.symmetry;
        plan.size = self.size.map(|(width, height)| (width.into(), height.into()));
        plan.density = self.density;
        plan.file.clone_from(&self.output);
        Ok(plan)
    }

    /// Says what the command line does not show.
    fn introduce(&self, search: &Search) {
        let census = search.census();
        let seed = search.seed();
        if self.seed.is_none() {
            say(format_args!("seed {seed}"));
        }
        match (census.soups(), census.seeds().len()) {
            (0, _) => {}
            (soups, 1) => say(format_args!("going on from {soups} soups")),
            (soups, seeds) => say(format_args!("going on from {soups} soups, with seed {seed} as one of {seeds}")),
        }
        if self.soups.is_none() && self.output.is_none() {
            say("note: this runs until it is stopped; -o FILE would save it as it goes");
        }
    }

    fn report(&self, census: &rpent::Census, page: Option<Output>, session: &Session) -> Outcome {
        let report = census.report().rare_first(self.rare_first);
        // The page is also written after a stop, so a stop must not end it.
        let written =
            page.map_or(Ok(()), |page| page.write(session, |out| report.write_html(out, &mut Control::new())));
        session.print(if self.json { census.to_json() } else { report.to_string() }).and(written)
    }
}

fn is_page(path: &Path) -> bool {
    ["html", "htm"].contains(&&*output::extension(path))
}
