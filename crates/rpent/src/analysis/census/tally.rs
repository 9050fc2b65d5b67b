//! The counts of a census, and how two of them add up.

use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The longest-lived and the unsettled soups that are kept.
pub const KEPT: usize = 10;

/// Counts whose sum does not depend on the order of adding.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// For each apgcode, its count and the first soup that had it.
    pub objects: BTreeMap<String, (u64, u64)>,
    /// Lifespans and soups, the longest first.
    pub longest: Vec<(Reverse<u64>, u64)>,
    pub unsettled: u64,
    pub unsettled_soups: Vec<u64>,
}

fn keep_least<T: Ord>(kept: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    kept.extend(more);
    kept.sort_unstable();
    kept.truncate(KEPT);
}

impl Tally {
    pub fn add_objects(&mut self, code: &str, count: u64, soup: u64) {
        match self.objects.get_mut(code) {
            Some(entry) => *entry = (entry.0.saturating_add(count), entry.1.min(soup)),
            None => _ = self.objects.insert(code.to_owned(), (count, soup)),
        }
    }

    /// Whether a soup that lived at most this long could be among the `longest`.
    pub fn could_keep(longest: &[(Reverse<u64>, u64)], lifespan: u64) -> bool {
        longest.get(KEPT - 1).is_none_or(|&(Reverse(shortest), _)| lifespan >= shortest)
    }

    pub fn add_lifespan(&mut self, lifespan: u64, soup: u64) {
        keep_least(&mut self.longest, [(Reverse(lifespan), soup)]);
    }

    pub fn add_unsettled(&mut self, soup: u64) {
        self.unsettled += 1;
        keep_least(&mut self.unsettled_soups, [soup]);
    }

    pub fn add(&mut self, other: &Self) {
        other.objects.iter().for_each(|(code, &(count, soup))| self.add_objects(code, count, soup));
        keep_least(&mut self.longest, other.longest.iter().copied());
        self.unsettled = self.unsettled.saturating_add(other.unsettled);
        keep_least(&mut self.unsettled_soups, other.unsettled_soups.iter().copied());
    }
}
