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

/// The samples before the first search for growth. It must have been regular for one part in this of them all.
const FIRST_GROWTH_SEARCH: usize = 128;
const REGULAR_PART: usize = 8;
/// The samples, spread over that part, at which a lag is tested.
const PROBES: usize = 32;
/// A multiple of the periods of nearly all that guns and puffers make: up to 8, and 15, 30 and 96.
const PRODUCT_PERIODS: u64 = 3360;
/// A proof of growth is dear, so after one the samples must grow by one part in this.
const GROWTH_BACKOFF: usize = 2;

/// The recent changes in population repeat every `lag` samples.
#[derive(Clone, Copy)]
struct Repeat {
    lag: u64,
    /// The change over one lag.
    growth: i64,
}

/// Populations at equal intervals.
pub struct Trend {
    pub samples: Vec<u64>,
    /// The fewest repeated changes that count.
    evidence: usize,
    next_look: usize,
    next_growth_look: usize,
    /// The repeats reported so far, none of which can have led to a proof.
    reported: u64,
}

impl Trend {
    pub fn new(evidence: usize) -> Self {
        Self { samples: Vec::new(), evidence, next_look: 0, next_growth_look: FIRST_GROWTH_SEARCH, reported: 0 }
    }

    pub fn clear(&mut self) {
        self.samples.clear();
        self.next_look = 0;
        self.next_growth_look = FIRST_GROWTH_SEARCH;
        self.reported = 0;
    }

    /// Adds a sample, and gives the lag at which the population repeats, if it now seems to. The series is searched
    /// only as it grows by a fraction, so the cost of a sample is constant on average.
    pub fn push(&mut self, population: u64, may_report: bool) -> Option<u64> {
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
        repeat.filter(|repeat| repeat.growth == 0).map(|repeat| repeat.lag)
    }

    /// The generations in which the population grows by the same amount again and again, if it now seems to. Samples
    /// are `interval` generations apart.
    pub fn growth_period(&mut self, interval: u64) -> Option<u64> {
        let len = self.samples.len();
        if len < self.next_growth_look {
            return None;
        }
        let lag = self.regular_lag((PRODUCT_PERIODS / interval) as usize);
        let lag = lag.filter(|lag| self.samples[len - 1] > self.samples[len - 1 - lag]);
        self.next_growth_look = len + len / if lag.is_some() { GROWTH_BACKOFF } else { SEARCH_BACKOFF };
        lag.map(|lag| lag as u64 * interval)
    }

    /// The least lag over which the population has lately changed as it did a lag before.
    ///
    /// That change is one product's population, which has periods of its own. So that a long lag need not be a
    /// multiple of those too, it is compared with the change that was `product_periods` samples before.
    fn regular_lag(&self, product_periods: usize) -> Option<usize> {
        let len = self.samples.len();
        let regular = len / REGULAR_PART;
        // An odd step does not fall in with the common periods.
        let probes = (len - regular..len).rev().step_by((regular / PROBES) | 1);
        let before = |lag: usize| lag.min(product_periods);
        let change = |at: usize, lag: usize| self.samples[at].wrapping_sub(self.samples[at - lag]);
        let mut lags = (1..).take_while(|&lag| lag + before(lag) + regular <= len);
        lags.find(|&lag| probes.clone().all(|at| change(at, lag) == change(at - before(lag), lag)))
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
