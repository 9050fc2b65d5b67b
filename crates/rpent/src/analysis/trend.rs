//! Watches a population for the regularity that makes a proof worth attempting.

/// The times that a steady population is reported as soon as it is seen.
const EAGER_REPORTS: u64 = 2;
/// The samples before the first search for a longer repeat.
const FIRST_SEARCH: usize = 64;
/// Each later search waits for the samples to grow by one part in this.
const SEARCH_BACKOFF: usize = 8;
/// A ship's population may repeat this many times in its period, as a glider's does.
const REPEATS_PER_PERIOD: u64 = 4;
/// This covers the common oscillators, up to the queen bee shuttle.
const COMMON_PERIOD: u64 = 32;
/// After this many failed proofs, longer periods are tried.
const FAILURES_TO_LENGTHEN: u64 = 4;

/// The recent changes in population repeat every `lag` samples.
#[derive(Clone, Copy)]
pub struct Repeat {
    pub lag: u64,
    /// The change over one lag.
    pub growth: i64,
}

/// Populations at equal intervals.
pub struct Trend {
    pub samples: Vec<u64>,
    /// The fewest repeated changes that count.
    evidence: usize,
    next_look: usize,
    /// The repeats reported so far, none of which can have led to a proof.
    pub reported: u64,
}

impl Trend {
    pub fn new(evidence: usize) -> Self {
        Self { samples: Vec::new(), evidence, next_look: 0, reported: 0 }
    }

    pub fn clear(&mut self) {
        self.samples.clear();
        self.next_look = 0;
        self.reported = 0;
    }

    /// Adds a sample. The series is searched only as it grows by a fraction, so the cost of a
    /// sample is constant on average.
    pub fn push(&mut self, population: u64, may_report: bool) -> Option<Repeat> {
        self.samples.push(population);
        let len = self.samples.len();
        if !may_report || len <= self.evidence {
            return None;
        }
        // Most patterns end with a steady population, so the first few times that is seen at once.
        let steady = self.reported < EAGER_REPORTS
            && self.samples.iter().rev().take(self.evidence + 1).all(|&earlier| earlier == population);
        let is_search_due = len >= self.next_look && (self.reported > 0 || len >= FIRST_SEARCH);
        if !steady && !is_search_due {
            return None;
        }
        self.next_look = len + len / SEARCH_BACKOFF + 1;
        let repeat = if steady { Some(Repeat { lag: 1, growth: 0 }) } else { self.longest_repeat() };
        self.reported += u64::from(repeat.is_some());
        repeat
    }

    /// Of the lags whose changes have come three times, the one that reaches furthest back.
    fn longest_repeat(&self) -> Option<Repeat> {
        let changes: Vec<i64> =
            self.samples.windows(2).rev().map(|pair| pair[1].wrapping_sub(pair[0]) as i64).collect();
        // The Z algorithm: `matches[lag]` changes agree with those `lag` further back.
        let mut matches = vec![0; changes.len() / 3 + 1];
        let mut start = 0;
        let mut end = 0;
        for lag in 1..matches.len() {
            let known = if lag < end { matches[lag - start].min(end - lag) } else { 0 };
            matches[lag] =
                known + changes[known..].iter().zip(&changes[lag + known..]).take_while(|(a, b)| a == b).count();
            if lag + matches[lag] > end {
                start = lag;
                end = lag + matches[lag];
            }
        }
        let convincing = (1..matches.len()).rev().filter(|&lag| matches[lag] >= (2 * lag).max(self.evidence));
        let lag = convincing.max_by_key(|&lag| lag + matches[lag])?;
        Some(Repeat { lag: lag as u64, growth: changes[..lag].iter().sum() })
    }

    /// The longest period to look for in the objects behind a repeat of this many generations. An
    /// object's population may repeat sooner than it does, so this grows as proofs fail.
    pub fn longest_period(&self, generations: u64) -> u64 {
        (REPEATS_PER_PERIOD * generations).max(COMMON_PERIOD) * (1 + self.reported / FAILURES_TO_LENGTHEN)
    }
}
