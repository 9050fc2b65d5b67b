//! Whether a memo saves more work than it costs. One that does not is given a rest.

use super::Work;

/// The work of looking a window up, and the extra work of remembering one that was not found.
const LOOK_UP_WORK: Work = 24;
const REMEMBER_WORK: Work = 40;
/// A large memo is out of the cache and takes fresh pages, so it must promise to save this many times its upkeep.
const GAIN_TO_GROW: f64 = 1.5;
/// A memo is judged after this many misses, which take a few milliseconds.
const MISSES_PER_VERDICT: Work = 1 << 14;
/// A pattern may settle down, so a rest ends. Rests double up to this many times the look-ups that were judged.
const LONGEST_REST: Work = 16;

/// What came of looking some windows up.
#[derive(Clone, Copy, Default)]
pub struct LookUps {
    pub windows: Work,
    /// Those that had to be stepped, and the work of that.
    pub misses: Work,
    pub stepping: Work,
    /// The misses that the memo would find if it grew, as far as it may.
    pub forgotten: Work,
}

impl LookUps {
    fn upkeep(self) -> Work {
        LOOK_UP_WORK * self.windows + REMEMBER_WORK * self.misses
    }

    pub fn work(self) -> Work {
        self.upkeep() + self.stepping
    }
}

#[derive(Default)]
pub struct Payoff {
    since_verdict: LookUps,
    pub should_grow: bool,
    /// The length of the last rest, as a multiple of the look-ups before it. It is 0 if the memo has paid since.
    rest: Work,
    /// The windows that are left of it.
    windows_to_rest: Work,
}

impl Payoff {
    /// Whether the memo is resting. If so, these windows count towards the end of that.
    #[inline]
    pub fn rests_through(&mut self, windows: usize) -> bool {
        let is_resting = self.windows_to_rest > 0;
        self.windows_to_rest = self.windows_to_rest.saturating_sub(windows as Work);
        is_resting
    }

    #[inline]
    pub fn count(&mut self, look_ups: LookUps) {
        self.since_verdict.windows += look_ups.windows;
        self.since_verdict.misses += look_ups.misses;
        self.since_verdict.stepping += look_ups.stepping;
        self.since_verdict.forgotten += look_ups.forgotten;
        if self.since_verdict.misses >= MISSES_PER_VERDICT {
            self.judge();
        }
    }

    #[cold]
    fn judge(&mut self) {
        let look_ups = std::mem::take(&mut self.since_verdict);
        let if_larger = LookUps { misses: look_ups.misses - look_ups.forgotten, ..look_ups };
        let work_per_miss = look_ups.stepping as f64 / look_ups.misses as f64;
        let gain = |of: LookUps| (of.windows - of.misses) as f64 * work_per_miss / of.upkeep() as f64;
        self.should_grow = gain(if_larger) >= GAIN_TO_GROW;
        let has_paid = self.should_grow || gain(look_ups) >= 1.0;
        self.rest = if has_paid { 0 } else { (2 * self.rest).clamp(1, LONGEST_REST) };
        self.windows_to_rest = self.rest * look_ups.windows;
    }
}
