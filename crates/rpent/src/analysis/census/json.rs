//! A census as users store it.
//!
//! Version 2 only adds to version 1. A census is written in the lowest version that holds it, so that older
//! releases go on reading what they can.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Census;
use super::ranges::Ranges;
use super::tally::{KEPT, Seen, SoupId};
use crate::analysis::grower::Grower;
use crate::analysis::soup::{Seed, Soup};
use crate::analysis::speed::speed_in_a_period;
use crate::error::{Error, Result, printable, quoted};

const FIRST_VERSION: u32 = 1;
const LATEST_VERSION: u32 = 2;

/// Numbers that can pass 2^53 are strings. A soup is its index, or `SEED:INDEX` if it is of one of the other seeds.
#[derive(Serialize, Deserialize)]
struct StoredCensus {
    soups: u64,
    unsettled: u64,
    census: BTreeMap<String, u64>,
    version: u32,
    seed: String,
    rule: String,
    symmetry: String,
    ranges: StoredRanges,
    samples: BTreeMap<String, String>,
    longest: Vec<StoredLifespan>,
    unsettled_soups: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    growing: Vec<StoredGrower>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    other_seeds: BTreeMap<String, StoredRanges>,
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<[u64; 2]>,
    /// A string, which comes back as exactly the same number.
    #[serde(skip_serializing_if = "Option::is_none")]
    density: Option<String>,
}

type StoredRanges = Vec<[String; 2]>;

#[derive(Serialize, Deserialize)]
struct StoredLifespan {
    index: String,
    lifespan: String,
}

/// Its fields are those that `identify` gives.
#[derive(Serialize, Deserialize, PartialEq)]
struct StoredGrower {
    kind: String,
    period: String,
    rake: bool,
    displacement: [String; 2],
    speed: Option<String>,
    count: u64,
    sample: String,
}

impl StoredGrower {
    fn new(grower: Grower, count: u64, sample: String) -> Self {
        let Grower { period, displacement, is_rake } = grower;
        let moves = displacement != (0, 0);
        Self {
            kind: if moves { "puffer" } else { "gun" }.into(),
            period: period.to_string(),
            rake: is_rake,
            displacement: [displacement.0.to_string(), displacement.1.to_string()],
            speed: moves.then(|| speed_in_a_period(displacement, period)),
            count,
            sample,
        }
    }

    fn grower(&self) -> Result<Grower> {
        let period = number(&self.period)?;
        let displacement = (number(&self.displacement[0])?, number(&self.displacement[1])?);
        let grower = Grower { period, displacement, is_rake: self.rake };
        let (far, near) = displacement;
        let is_possible = period > 0 && (0..=far).contains(&near) && far.unsigned_abs() <= period;
        match is_possible && Self::new(grower, self.count, self.sample.clone()) == *self {
            true => Ok(grower),
            false => Err(malformed("the kind, period and speed of a gun or a puffer do not agree")),
        }
    }
}

fn malformed(fault: impl Display) -> Error {
    Error::invalid(format!("this is not a census saved as JSON: {fault}"))
}

fn number<T: std::str::FromStr<Err: Display>>(text: &str) -> Result<T> {
    text.parse().map_err(|error| malformed(format_args!("{error}, in {}", quoted(text))))
}

fn stored_ranges(ranges: &Ranges) -> StoredRanges {
    ranges.iter().map(|range| [range.start, range.end].map(|index| index.to_string())).collect()
}

impl StoredCensus {
    fn recipe(&self) -> Result<Soup> {
        let soup = Soup::from_seed(self.seed.parse()?).symmetry(self.symmetry.parse()?);
        let soup = self.size.map_or(soup, |[width, height]| soup.size(width, height));
        self.density.as_deref().map_or(Ok(soup), |density| Ok(soup.density(number(density)?)))
    }

    fn soups_of_seeds(&self) -> Result<Vec<(Seed, Range<u64>)>> {
        let mut all = Vec::new();
        for (seed, ranges) in self.other_seeds.iter().chain([(&self.seed, &self.ranges)]) {
            let seed = seed.parse()?;
            for [start, end] in ranges {
                let soups = number(start)?..number(end)?;
                if soups.start > soups.end {
                    return Err(malformed(format_args!("its range of soups from {start} to {end} runs backwards")));
                }
                all.push((seed, soups));
            }
        }
        Ok(all)
    }
}

impl Census {
    /// One JSON object, as `rpent census --json` prints it.
    pub fn to_json(&self) -> String {
        let Self { recipe, tally, .. } = self;
        let mut seeds = self.coverage.iter();
        let (seed, ranges) = seeds.next().expect("there is a seed");
        let stored_soup = |soup: SoupId| match soup.seed == seed {
            true => soup.index.to_string(),
            false => format!("{}:{}", soup.seed, soup.index),
        };
        let lifespans = tally.longest.iter();
        let growers = tally.growers.iter();
        let mut stored = StoredCensus {
            soups: self.soups(),
            unsettled: self.unsettled(),
            census: tally.objects.iter().map(|(code, seen)| (code.clone(), seen.count)).collect(),
            version: LATEST_VERSION,
            seed: seed.to_string(),
            rule: self.rule.to_string(),
            symmetry: recipe.symmetry.to_string(),
            ranges: stored_ranges(ranges),
            samples: tally.objects.iter().map(|(code, seen)| (code.clone(), stored_soup(seen.first))).collect(),
            longest: lifespans
                .map(|&(time, soup)| StoredLifespan { index: stored_soup(soup), lifespan: time.0.to_string() })
                .collect(),
            unsettled_soups: tally.unsettled_soups.iter().copied().map(stored_soup).collect(),
            growing: growers
                .map(|(&kind, seen)| StoredGrower::new(kind, seen.count, stored_soup(seen.first)))
                .collect(),
            other_seeds: seeds.map(|(seed, ranges)| (seed.to_string(), stored_ranges(ranges))).collect(),
            size: (!recipe.is_usual()).then_some([recipe.width, recipe.height]),
            density: (!recipe.is_usual()).then(|| recipe.density.to_string()),
        };
        let has_version_1_soups = seed.number().is_some() && recipe.is_usual() && !recipe.symmetry.reflects();
        if has_version_1_soups && stored.growing.is_empty() && stored.other_seeds.is_empty() {
            stored.version = FIRST_VERSION;
        }
        serde_json::json!(stored).to_string()
    }

    /// Reads what [`to_json`](Self::to_json) wrote, in this release or an earlier one.
    pub fn from_json(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let text = text.trim_start_matches('\u{feff}');
        let Versioned { version } = serde_json::from_str(text).map_err(malformed)?;
        if version > LATEST_VERSION {
            let message = format!("this census has format version {version}, which needs a newer rpent");
            return Err(Error::unsupported(message));
        }
        let stored: StoredCensus = serde_json::from_str(text).map_err(malformed)?;
        let recipe = stored.recipe()?;
        let mut census = Self::of(recipe, &stored.rule.parse()?)?;
        for (seed, soups) in stored.soups_of_seeds()? {
            recipe.seed(seed).check()?;
            census.coverage.refuse_overlap(seed, &soups)?;
            census.coverage.add(seed, soups);
        }
        if census.soups() != stored.soups {
            return Err(malformed("its ranges do not add up to its number of soups"));
        }
        census.read_counts(&stored, recipe.seed)?;
        Ok(census)
    }

    /// A soup that is stored without a seed has this one.
    fn read_counts(&mut self, stored: &StoredCensus, seed: Seed) -> Result<()> {
        let Self { coverage, tally, .. } = self;
        let Some(settled) = stored.soups.checked_sub(stored.unsettled) else {
            return Err(malformed(format_args!("{} of its {} soups are unsettled", stored.unsettled, stored.soups)));
        };
        let counted_soup = |text: &str| {
            let soup = match text.rsplit_once(':') {
                Some((seed, index)) => SoupId { seed: seed.parse()?, index: number(index)? },
                None => SoupId { seed, index: number(text)? },
            };
            let fault = || malformed(format_args!("it names soup {text}, which is not in its ranges"));
            coverage.contains(soup).then_some(soup).ok_or_else(fault)
        };
        let seen = |count: u64, sample: &str| match count > 0 && settled > 0 {
            true => Ok(Seen { count, first: counted_soup(sample)? }),
            false => Err(malformed("it lists an object that no soup left")),
        };
        for (code, &count) in &stored.census {
            let sample = stored.samples.get(code).ok_or_else(|| malformed("an object has no sample soup"))?;
            tally.add_objects(&printable(code), &seen(count, sample)?);
        }
        for growing in &stored.growing {
            tally.add_growers(growing.grower()?, &seen(growing.count, &growing.sample)?);
        }
        if stored.longest.len() as u64 > settled
            || stored.unsettled_soups.len() as u64 != stored.unsettled.min(KEPT as u64)
        {
            return Err(malformed("the soups that it lists do not agree with its number of unsettled ones"));
        }
        for StoredLifespan { index, lifespan } in &stored.longest {
            tally.add_lifespan(number(lifespan)?, counted_soup(index)?);
        }
        let unsettled = stored.unsettled_soups.iter().map(|soup| counted_soup(soup)).collect::<Result<Vec<_>>>()?;
        tally.add_unsettled(stored.unsettled, &unsettled);
        Ok(())
    }
}
