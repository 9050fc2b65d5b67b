//! A census in words and tables.

use std::collections::BTreeMap;
use std::fmt;

use super::tally::{Seen, SoupId, commonest_first};
use super::{Census, Sighting};
use crate::analysis::lab::Lab;
use crate::analysis::names::common_name;
use crate::analysis::shape;
use crate::analysis::soup::{Soup, Symmetry};
use crate::analysis::speed::speed;
use crate::control::Control;
use crate::engine::Work;
use crate::format::apgcode;
use crate::kernel::Kernel;
use crate::number::counted;
use crate::options::Options;
use crate::rule::Rule;

/// A file may claim anything of its ships, so the work of running them is bounded, and so is each one's time.
const MOST_SPEED_WORK: Work = 2_000_000_000;
const LONGEST_SHIP_PERIOD: u64 = 1 << 16;
/// A rarer object's share would show as next to nothing.
const LONGEST_ODDS_AS_PERCENT: f64 = 100_000.0;
/// A rule looks explosive once this many soups have not settled, and they are at least one in this many.
const EXPLOSIVE_SOUPS: u64 = 3;
const EXPLOSIVE_PART: u64 = 4;

/// Words for the objects of one rule.
pub(super) struct Labels {
    lab: Lab,
    is_life: bool,
}

impl Labels {
    pub fn new(census: &Census) -> Self {
        let options = Options::new();
        let kernel = Kernel::new(census.transition, options.vector_bits);
        Self { lab: Lab::new(kernel, false, options.max_memory), is_life: census.rule.is_life() }
    }

    /// An apgcode has a ship's period but not its speed, so the ship is run.
    fn speed_of(&mut self, code: &str) -> Option<String> {
        let (period, cells) = code.strip_prefix("xq")?.split_once('_')?;
        let can_afford = self.lab.runner.total_work() < MOST_SPEED_WORK;
        let period = period.parse().ok().filter(|&period| can_afford && period <= LONGEST_SHIP_PERIOD)?;
        let mut cells = apgcode::decode(cells).ok()?;
        shape::sort(&mut cells);
        let velocity = self.lab.cycle(&cells, period, &mut Control::new()).ok()??.cycle.velocity;
        (!velocity.is_zero()).then(|| speed(velocity.shift, velocity.period))
    }

    /// `block (xs4_33)` or `glider (xq4_153), c/4 diagonal`.
    pub fn of(&mut self, code: &str) -> String {
        let name = common_name(code).filter(|_| self.is_life);
        let named = name.map_or(code.to_owned(), |name| format!("{name} ({code})"));
        match self.speed_of(code) {
            Some(speed) => format!("{named}, {speed}"),
            None => named,
        }
    }
}

/// A [`Census`] for people to read. It prints as `rpent census` does.
#[derive(Clone, Copy, Debug)]
pub struct CensusReport<'a> {
    pub(crate) census: &'a Census,
    is_rare_first: bool,
}

pub(crate) struct Table<'a> {
    #[cfg_attr(not(feature = "render"), expect(dead_code))]
    pub title: &'static str,
    /// Each column of figures, with its least width as text.
    pub columns: &'static [(&'static str, usize)],
    /// The heading of the words after them, if there are any.
    pub subject: &'static str,
    pub rows: Vec<Row<'a>>,
}

#[cfg_attr(not(feature = "render"), expect(dead_code))]
pub(crate) struct Row<'a> {
    pub figures: Vec<String>,
    pub words: String,
    /// What there is to draw.
    pub apgcode: Option<&'a str>,
    pub soup: Soup,
}

impl Census {
    /// Its tables, with the commonest objects first.
    pub fn report(&self) -> CensusReport<'_> {
        CensusReport { census: self, is_rare_first: false }
    }

    /// The speed of each kind of spaceship whose apgcode spells it out, such as `c/4 diagonal`.
    pub fn speeds(&self) -> BTreeMap<&str, String> {
        let mut labels = Labels::new(self);
        self.tally.objects.keys().filter_map(|code| Some((code.as_str(), labels.speed_of(code)?))).collect()
    }

    /// A note, if many of its soups have never settled.
    pub(super) fn explosion_note(&self) -> Option<String> {
        let unsettled = self.unsettled();
        let soups = self.soups();
        (unsettled >= EXPLOSIVE_SOUPS && unsettled >= soups / EXPLOSIVE_PART).then(|| {
            let rule = &self.rule;
            format!("{rule} looks explosive: {unsettled} of {soups} soups never settled, and such soups are slow")
        })
    }

    /// What a soup is called in a table: its name on Catagolue, or else its index, with its seed if there are several.
    pub(super) fn name_of(&self, SoupId { seed, index }: SoupId) -> String {
        match seed.number() {
            None => format!("{seed}{index}"),
            Some(_) if self.coverage.iter().nth(1).is_some() => format!("{seed}:{index}"),
            Some(_) => index.to_string(),
        }
    }
}

impl<'a> CensusReport<'a> {
    /// Puts the rarest objects first, or the commonest.
    #[must_use]
    pub fn rare_first(self, is_rare_first: bool) -> Self {
        Self { is_rare_first, ..self }
    }

    fn total(&self) -> u128 {
        self.census.tally.objects.values().map(|seen| u128::from(seen.count)).sum()
    }

    pub(crate) fn headline(&self) -> String {
        let Census { rule, recipe, .. } = self.census;
        let seeds = match &self.census.seeds()[..] {
            [seed] => format!("seed {seed}"),
            seeds => format!("{} seeds", seeds.len()),
        };
        let mut settings = format!("{rule}, {}", recipe.symmetry);
        if !recipe.is_usual() {
            settings += &format!(", {}x{}, density {}", recipe.width, recipe.height, recipe.density);
        }
        format!(
            "{} of {seeds} ({settings}) left {}",
            counted(self.census.soups(), "soup"),
            counted(self.total(), "object")
        )
    }

    /// Those that have any rows.
    pub(crate) fn tables(&self) -> Vec<Table<'a>> {
        let tables = [self.growers(), self.objects(), self.lifespans()];
        tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
    }

    fn growers(&self) -> Table<'a> {
        let census = self.census;
        let mut growers = commonest_first(&census.tally.growers);
        if self.is_rare_first {
            growers.sort_by_key(|(_, seen)| seen.count);
        }
        let rows = growers.into_iter().map(|(grower, &Seen { count, first })| Row {
            figures: vec![count.to_string(), census.name_of(first)],
            words: grower.to_string(),
            apgcode: None,
            soup: census.soup_of(first),
        });
        let columns = &[("count", 10), ("first soup", 19)];
        Table { title: "Guns and puffers", columns, subject: "grows for ever", rows: rows.collect() }
    }

    fn objects(&self) -> Table<'a> {
        let census = self.census;
        let mut objects = census.objects();
        if self.is_rare_first {
            // Among equally rare ones, ships come first, then oscillators, and each from the longest code.
            let rank = |code: &str| ["xq", "xp", "ov", ""].iter().position(|kind| code.starts_with(kind));
            objects.sort_by_key(|object| (object.count, rank(object.apgcode), std::cmp::Reverse(object.apgcode.len())));
        }
        let total = self.total() as f64;
        let mut labels = Labels::new(census);
        let rows = objects.into_iter().map(|Sighting { apgcode, count, sample, soup }| {
            let share = match total / count as f64 {
                odds if odds > LONGEST_ODDS_AS_PERCENT => format!("1 in {odds:.0}"),
                _ => format!("{:.3}%", 100.0 * count as f64 / total),
            };
            let first = census.name_of(SoupId { seed: soup.seed, index: sample });
            Row {
                figures: vec![count.to_string(), share, first],
                words: labels.of(apgcode),
                apgcode: Some(apgcode),
                soup,
            }
        });
        let columns = &[("count", 10), ("share", 8), ("first soup", 10)];
        Table { title: "Objects", columns, subject: "object", rows: rows.collect() }
    }

    fn lifespans(&self) -> Table<'a> {
        let census = self.census;
        let rows = census.tally.longest.iter().map(|&(lifespan, soup)| Row {
            figures: vec![lifespan.0.to_string(), census.name_of(soup)],
            words: String::new(),
            apgcode: None,
            soup: census.soup_of(soup),
        });
        Table {
            title: "Longest-lived soups",
            columns: &[("lifespan", 10), ("soup", 10)],
            subject: "",
            rows: rows.collect(),
        }
    }

    /// The paragraphs after the tables.
    pub(crate) fn notes(&self) -> Vec<String> {
        let census = self.census;
        let mut notes = Vec::new();
        if census.unsettled() > 0 {
            let first: Vec<String> = census.tally.unsettled_soups.iter().map(|&soup| census.name_of(soup)).collect();
            notes.push(format!(
                "not proved to settle or to grow in the time allowed: {} (first: {})",
                census.unsettled(),
                first.join(", ")
            ));
        }
        notes.extend(census.explosion_note());
        let flags = self.flags();
        notes.push(match census.seeds()[..] {
            [seed] if seed.number().is_some() => {
                format!("To make a soup again: rpent soup --seed {seed}{flags} --index SOUP")
            }
            _ => format!("To make a soup again: rpent soup{flags} --seed SOUP"),
        });
        notes
    }

    /// What `rpent soup` must be told, besides which soup.
    fn flags(&self) -> String {
        let Census { rule, recipe, .. } = self.census;
        let flags = [
            (recipe.symmetry != Symmetry::C1).then(|| format!(" --symmetry {}", recipe.symmetry)),
            (!recipe.is_usual())
                .then(|| format!(" --size {}x{} --density {}", recipe.width, recipe.height, recipe.density)),
            (*rule != Rule::life()).then(|| format!(" --rule {rule}")),
        ];
        flags.into_iter().flatten().collect()
    }
}

impl fmt::Display for Table<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |column: usize| {
            self.rows.iter().map(|row| row.figures[column].len()).fold(self.columns[column].1, usize::max)
        };
        let widths: Vec<usize> = (0..self.columns.len()).map(width).collect();
        let mut line = |figures: &[String], words: &str| {
            let figures: Vec<String> =
                figures.iter().zip(&widths).map(|(figure, &width)| format!("{figure:>width$}")).collect();
            write!(f, "\n{}", format!("{}  {words}", figures.join(" ")).trim_end())
        };
        let headings: Vec<String> = self.columns.iter().map(|&(heading, _)| heading.to_owned()).collect();
        line(&headings, self.subject)?;
        self.rows.iter().try_for_each(|row| line(&row.figures, &row.words))
    }
}

impl fmt::Display for CensusReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        self.tables().iter().try_for_each(|table| write!(f, "\n{table}"))?;
        self.notes().iter().try_for_each(|note| write!(f, "\n\n{note}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::grower::Grower;

    #[test]
    fn equally_common_guns_are_in_the_order_that_the_census_gives() {
        let mut census = Census::new(1, &Rule::life(), Symmetry::C1).unwrap();
        let first = SoupId { seed: 1.into(), index: 0 };
        for (period, count) in [(46, 1), (60, 2), (30, 1)] {
            census.tally.add_growers(Grower { period, displacement: (0, 0), is_rake: false }, &Seen { count, first });
        }
        let listed = |report: CensusReport| Vec::from_iter(report.growers().rows.into_iter().map(|row| row.words));
        let growing: Vec<String> = census.growing().iter().map(|sighting| sighting.grower.to_string()).collect();
        assert_eq!(growing, ["period-60 gun", "period-30 gun", "period-46 gun"]);
        assert_eq!(listed(census.report()), growing);
        assert_eq!(listed(census.report().rare_first(true)), ["period-30 gun", "period-46 gun", "period-60 gun"]);
    }
}
