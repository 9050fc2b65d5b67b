//! What a searcher would want to hear of at once.

use std::collections::BTreeMap;

use super::Census;
use super::report::Labels;
use crate::error::Result;

/// Before this many soups, an object that is new is not yet rare.
const COMMON_SOUPS: u64 = 1000;
/// Some rules have endless oscillators or ships of one period, so only this many of each period are rare.
const RARE_KINDS: usize = 10;

/// An apgcode's kind of object, and its population or period: `xp2` or `ov_q96`.
fn prefix(code: &str) -> &str {
    match code.split_once('_') {
        Some((prefix, _)) if prefix != "ov" => prefix,
        _ => code,
    }
}

/// `None` unless it is a still life.
fn still_population(prefix: &str) -> Option<u64> {
    prefix.strip_prefix("xs").or(prefix.strip_prefix("ov_s"))?.parse().ok()
}

impl Census {
    /// Adds a census of other soups, and gives a line for each thing in it that is worth telling.
    pub(crate) fn merge_with_news(&mut self, part: &Self) -> Result<Vec<String>> {
        let knows_the_common = self.soups() >= COMMON_SOUPS;
        let is_new = |code: &&str| knows_the_common && !self.tally.objects.contains_key(*code);
        let rare = self.rare_among(part.tally.objects.keys().map(String::as_str).filter(is_new).collect());
        let growers = part.tally.growers.iter().filter(|(grower, _)| !self.tally.growers.contains_key(grower));
        let mut finds: Vec<_> = growers.map(|(grower, seen)| (grower.to_string(), seen.first)).collect();
        if !rare.is_empty() {
            let mut labels = Labels::new(self);
            finds.extend(rare.into_iter().map(|code| (labels.of(code), part.tally.objects[code].first)));
        }
        let was_explosive = self.explosion_note().is_some();
        self.merge(part)?;
        let finds = finds.into_iter().map(|(what, soup)| format!("found in soup {}: {what}", self.name_of(soup)));
        let note = self.explosion_note().filter(|_| !was_explosive).map(|note| format!("note: {note}"));
        Ok(finds.chain(note).collect())
    }

    /// Of new objects, the still lifes larger than any before, and the others whose period has few kinds.
    fn rare_among<'a>(&self, mut new: Vec<&'a str>) -> Vec<&'a str> {
        if !new.is_empty() {
            let mut kinds: BTreeMap<&str, usize> = BTreeMap::new();
            self.tally.objects.keys().for_each(|code| *kinds.entry(prefix(code)).or_default() += 1);
            let largest = kinds.keys().filter_map(|prefix| still_population(prefix)).max();
            new.retain(|code| match still_population(prefix(code)) {
                None => kinds.get(prefix(code)).is_none_or(|&known| known < RARE_KINDS),
                population => population > largest,
            });
        }
        new
    }
}
