//! The soups that a census has counted, as ranges of their indexes.

use std::collections::BTreeMap;
use std::ops::Range;

/// The end of each range by its start. No two touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ranges(BTreeMap<u64, u64>);

impl Ranges {
    pub fn iter(&self) -> impl Iterator<Item = Range<u64>> + '_ {
        self.0.iter().map(|(&start, &end)| start..end)
    }

    pub fn count(&self) -> u64 {
        self.iter().map(|range| range.end - range.start).sum()
    }

    /// The last range that starts before `index`.
    fn last_before(&self, index: u64) -> Option<Range<u64>> {
        self.0.range(..index).next_back().map(|(&start, &end)| start..end)
    }

    pub fn contains(&self, index: u64) -> bool {
        self.0.range(..=index).next_back().is_some_and(|(_, &end)| index < end)
    }

    /// One of `soups` that is here, if any is.
    pub fn one_of(&self, soups: &Range<u64>) -> Option<u64> {
        let counted = self.last_before(soups.end).filter(|counted| !soups.is_empty() && counted.end > soups.start)?;
        Some(counted.start.max(soups.start))
    }

    /// The parts of `soups` that are not here.
    #[cfg(feature = "files")]
    pub fn missing(&self, soups: Range<u64>) -> Vec<Range<u64>> {
        let mut next = self.last_before(soups.start).map_or(soups.start, |before| before.end.max(soups.start));
        let mut gaps = Vec::new();
        for (&start, &end) in self.0.range(soups.start..).take_while(|&(&start, _)| start < soups.end) {
            gaps.push(next..start);
            next = end;
        }
        gaps.push(next..soups.end);
        gaps.retain(|gap| !gap.is_empty());
        gaps
    }

    /// Adds soups that do not overlap those here.
    pub fn add(&mut self, soups: Range<u64>) {
        if soups.is_empty() {
            return;
        }
        let end = self.0.remove(&soups.end).unwrap_or(soups.end);
        let touching = self.last_before(soups.start).filter(|before| before.end == soups.start);
        self.0.insert(touching.map_or(soups.start, |before| before.start), end);
    }
}
