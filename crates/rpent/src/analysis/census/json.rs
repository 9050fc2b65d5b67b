//! A census as users store it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Census;
use super::tally::KEPT;
use crate::error::{Error, Result, printable};

const FORMAT_VERSION: u32 = 1;

impl Census {
    /// One JSON object, as `rpent census --json` prints it.
    pub fn to_json(&self) -> String {
        let objects = || self.tally.objects.iter();
        let stored = CensusFile {
            soups: self.soups(),
            unsettled: self.unsettled(),
            census: objects().map(|(code, &(count, _))| (code.clone(), count)).collect(),
            version: FORMAT_VERSION,
            seed: self.seed.to_string(),
            rule: self.rule.to_string(),
            symmetry: self.symmetry.to_string(),
            ranges: self.ranges.iter().map(|range| [range.start, range.end].map(|index| index.to_string())).collect(),
            samples: objects().map(|(code, (_, sample))| (code.clone(), sample.to_string())).collect(),
            longest: self
                .longest_lived()
                .iter()
                .map(|(index, lifespan)| Lifespan { index: index.to_string(), lifespan: lifespan.to_string() })
                .collect(),
            unsettled_soups: self.unsettled_soups().iter().map(u64::to_string).collect(),
        };
        serde_json::json!(stored).to_string()
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(text: &str) -> Result<Self> {
        let malformed =
            |fault: &dyn std::fmt::Display| Error::invalid(format!("this is not a census saved as JSON: {fault}"));
        let stored: CensusFile =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| malformed(&error))?;
        if stored.version > FORMAT_VERSION {
            return Err(Error::unsupported(format!(
                "this census has format version {}, which needs a newer rpent",
                stored.version
            )));
        }
        let number = |text: &str| text.parse::<u64>().map_err(|error| malformed(&error));
        let mut census = Self::new(number(&stored.seed)?, &stored.rule.parse()?, stored.symmetry.parse()?)?;
        for [start, end] in &stored.ranges {
            let soups = number(start)?..number(end)?;
            if soups.start > soups.end {
                return Err(malformed(&format!("its range of soups from {start} to {end} runs backwards")));
            }
            census.ranges.refuse_overlap(&soups)?;
            census.ranges.add(soups);
        }
        let Self { ranges, tally, .. } = &mut census;
        if ranges.count() != stored.soups {
            return Err(malformed(&"its ranges do not add up to its number of soups"));
        }
        let Some(settled) = stored.soups.checked_sub(stored.unsettled) else {
            return Err(malformed(&format!("{} of its {} soups are unsettled", stored.unsettled, stored.soups)));
        };
        let counted_soup = |text: &str| match number(text)? {
            index if ranges.contains(index) => Ok(index),
            index => Err(malformed(&format!("it names soup {index}, which is not in its ranges"))),
        };
        for (code, &count) in &stored.census {
            let sample = stored.samples.get(code).ok_or_else(|| malformed(&"an object has no sample soup"))?;
            if count == 0 || settled == 0 {
                return Err(malformed(&"it lists an object that no soup left"));
            }
            tally.add_objects(&printable(code), count, counted_soup(sample)?);
        }
        if stored.longest.len() as u64 > settled
            || stored.unsettled_soups.len() as u64 != stored.unsettled.min(KEPT as u64)
        {
            return Err(malformed(&"the soups that it lists do not agree with its number of unsettled ones"));
        }
        for Lifespan { index, lifespan } in &stored.longest {
            tally.add_lifespan(number(lifespan)?, counted_soup(index)?);
        }
        for index in &stored.unsettled_soups {
            tally.add_unsettled(counted_soup(index)?);
        }
        tally.unsettled = stored.unsettled;
        Ok(census)
    }
}

/// Numbers that can pass 2^53 are strings.
#[derive(Serialize, Deserialize)]
struct CensusFile {
    soups: u64,
    unsettled: u64,
    census: BTreeMap<String, u64>,
    version: u32,
    seed: String,
    rule: String,
    symmetry: String,
    ranges: Vec<[String; 2]>,
    samples: BTreeMap<String, String>,
    longest: Vec<Lifespan>,
    unsettled_soups: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Lifespan {
    index: String,
    lifespan: String,
}
