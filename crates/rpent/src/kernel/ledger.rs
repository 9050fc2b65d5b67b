//! Whether a memo saves more work than it costs. One that does not is given a rest.

use super::Work;

/// The work of looking a window up, and the more of remembering one that was not found.
const LOOK_UP_WORK: Work = 24;
const REMEMBER_WORK: Work = 40;
/// A large memo is out of the cache and takes fresh pages, so it must promise to save this many times its upkeep.
const GAIN_TO_GROW: f64 = 1.5;
/// An account is settled after this many misses, which take a few milliseconds.
const MISSES_PER_ACCOUNT: Work = 1 << 14;
/// A pattern may settle down, so a rest ends. Rests double up to this many times the account before them.
const LONGEST_REST: Work = 16;

/// What came of looking some windows up.
#[derive(Clone, Copy, Default)]
pub struct Account {
    pub looked_up: Work,
    /// Those that had to be stepped, and the work of that.
    pub misses: Work,
    pub stepping: Work,
    /// The misses that a larger memo would have found.
    pub forgotten: Work,
}

impl Account {
    fn upkeep(self) -> Work {
        LOOK_UP_WORK * self.looked_up + REMEMBER_WORK * self.misses
    }

    pub fn work(self) -> Work {
        self.upkeep() + self.stepping
    }
}

#[derive(Default)]
pub struct Ledger {
    open: Account,
    pub should_grow: bool,
    /// The length of the last rest, in accounts. It is 0 if the memo has paid since.
    rest: Work,
    /// The windows that are left of it.
    windows_to_pass: Work,
}

impl Ledger {
    /// Whether these windows should pass the memo by.
    #[inline]
    pub fn passes(&mut self, windows: usize) -> bool {
        let is_resting = self.windows_to_pass > 0;
        self.windows_to_pass = self.windows_to_pass.saturating_sub(windows as Work);
        is_resting
    }

    #[inline]
    pub fn enter(&mut self, account: Account) {
        self.open.looked_up += account.looked_up;
        self.open.misses += account.misses;
        self.open.stepping += account.stepping;
        self.open.forgotten += account.forgotten;
        if self.open.misses >= MISSES_PER_ACCOUNT {
            self.settle();
        }
    }

    #[cold]
    fn settle(&mut self) {
        let account = std::mem::take(&mut self.open);
        let if_larger = Account { misses: account.misses - account.forgotten, ..account };
        let work_per_miss = account.stepping as f64 / account.misses as f64;
        let gain = |of: Account| (of.looked_up - of.misses) as f64 * work_per_miss / of.upkeep() as f64;
        self.should_grow = gain(if_larger) >= GAIN_TO_GROW;
        let has_paid = self.should_grow || gain(account) >= 1.0;
        self.rest = if has_paid { 0 } else { (2 * self.rest).clamp(1, LONGEST_REST) };
        self.windows_to_pass = self.rest * account.looked_up;
    }
}
