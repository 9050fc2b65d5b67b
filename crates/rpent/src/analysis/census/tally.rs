//! The counts of a census, and how two of them add up.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::analysis::grower::Grower;
use crate::analysis::soup::Seed;

/// The longest-lived and the unsettled soups that are kept.
pub const KEPT: usize = 10;

/// One of the soups of a census.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SoupId {
    pub seed: Seed,
    pub index: u64,
}

/// How often something was seen, and the first soup that had it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seen {
    pub count: u64,
    pub first: SoupId,
}

impl Seen {
    pub fn once(first: SoupId) -> Self {
        Self { count: 1, first }
    }

    fn add(&mut self, more: &Self) {
        self.count = self.count.saturating_add(more.count);
        if more.first < self.first {
            self.first = more.first;
        }
    }
}

/// Counts whose sum does not depend on the order of adding.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// By apgcode.
    pub objects: BTreeMap<String, Seen>,
    pub growers: BTreeMap<Grower, Seen>,
    /// Lifespans and soups, the longest first.
    pub longest: Vec<(Reverse<u64>, SoupId)>,
    pub unsettled: u64,
    pub unsettled_soups: Vec<SoupId>,
    /// The same soups, as the released interface lends them out.
    pub unsettled_indexes: Vec<u64>,
}

fn keep_least<T: Ord>(kept: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    kept.extend(more);
    kept.sort_unstable();
    kept.truncate(KEPT);
}

/// Ties stay in the order of their keys.
pub fn commonest_first<K>(counts: &BTreeMap<K, Seen>) -> Vec<(&K, &Seen)> {
    let mut counts: Vec<_> = counts.iter().collect();
    counts.sort_by_key(|(_, seen)| Reverse(seen.count));
    counts
}

impl Tally {
    pub fn add_objects(&mut self, code: &str, seen: &Seen) {
        match self.objects.get_mut(code) {
            Some(known) => known.add(seen),
            None => _ = self.objects.insert(code.to_owned(), *seen),
        }
    }

    pub fn add_growers(&mut self, grower: Grower, seen: &Seen) {
        self.growers.entry(grower).and_modify(|known| known.add(seen)).or_insert(*seen);
    }

    /// A soup that lived less long cannot be among the longest-lived.
    pub fn least_kept_lifespan(&self) -> u64 {
        self.longest.get(KEPT - 1).map_or(0, |&(Reverse(lifespan), _)| lifespan)
    }

    pub fn add_lifespan(&mut self, lifespan: u64, soup: SoupId) {
        keep_least(&mut self.longest, [(Reverse(lifespan), soup)]);
    }

    /// Adds `count` soups, of which these are the first.
    pub fn add_unsettled(&mut self, count: u64, first: &[SoupId]) {
        self.unsettled = self.unsettled.saturating_add(count);
        keep_least(&mut self.unsettled_soups, first.iter().copied());
        self.unsettled_indexes = self.unsettled_soups.iter().map(|soup| soup.index).collect();
    }

    pub fn add(&mut self, other: &Self) {
        other.objects.iter().for_each(|(code, seen)| self.add_objects(code, seen));
        other.growers.iter().for_each(|(&grower, seen)| self.add_growers(grower, seen));
        keep_least(&mut self.longest, other.longest.iter().copied());
        self.add_unsettled(other.unsettled, &other.unsettled_soups);
    }
}
