//! The one way to notice that a state has come round again.

use foldhash::HashMap;

use crate::error::Result;
use crate::memory;

/// A remembered fingerprint, with the slack of a hash table that is growing.
pub const BYTES_PER_MARK: u64 = 64;

/// Remembers when states were seen, by their fingerprints, in bounded memory.
///
/// It is Brent's method with more than one mark. Each round marks its first looks and watches for
/// them, and lasts twice as long as the one before. So a cycle is noticed at its first return while
/// there is room to mark every look, and within a few laps however long it is.
///
/// A match only raises a suspicion. The caller proves it by comparing cells.
pub struct Recurrence<Time> {
    marks: HashMap<u64, Time>,
    marks_per_round: u64,
    /// The looks that this round has had, and that it lasts.
    looks: u64,
    round: u64,
}

impl<Time: Clone> Recurrence<Time> {
    pub fn new(marks_per_round: u64) -> Self {
        Self { marks: HashMap::default(), marks_per_round, looks: 0, round: marks_per_round }
    }

    /// One that marks every look, and so finds the very first state that recurs.
    pub fn unbounded() -> Self {
        Self::new(u64::MAX)
    }

    /// Looks at the state of `now`, and gives the time at which it seems to have been seen before.
    pub fn look(&mut self, fingerprint: u64, now: &Time) -> Result<Option<Time>> {
        let earlier = self.marks.get(&fingerprint).cloned();
        if self.looks == self.round {
            self.marks.clear();
            self.looks = 0;
            self.round = self.round.saturating_mul(2);
        }
        if self.looks < self.marks_per_round {
            memory::reserve_entry(&mut self.marks)?;
            self.marks.insert(fingerprint, now.clone());
        }
        self.looks += 1;
        Ok(earlier)
    }

    /// Whether the next look will be marked in a round after the first.
    pub fn is_marking_again(&self) -> bool {
        self.round > self.marks_per_round && self.looks < self.marks_per_round
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The two times of the first match, in states that take `lead_in` steps to reach a cycle.
    fn first_match(mut recurrence: Recurrence<u64>, lead_in: u64, period: u64) -> (u64, u64) {
        let state = |time: u64| if time < lead_in { time } else { lead_in + (time - lead_in) % period };
        (0..).find_map(|now| Some((recurrence.look(state(now), &now).unwrap()?, now))).unwrap()
    }

    #[test]
    fn with_room_for_every_mark_the_first_repeat_is_found() {
        assert_eq!(first_match(Recurrence::unbounded(), 1000, 77), (1000, 1077));
        assert_eq!(first_match(Recurrence::new(16), 3, 5), (3, 8));
    }

    #[test]
    fn with_few_marks_a_long_cycle_is_found_within_a_few_laps() {
        for (lead_in, period) in [(0, 5000), (5000, 1), (3000, 4001)] {
            let (then, now) = first_match(Recurrence::new(4), lead_in, period);
            assert_eq!((now - then) % period, 0);
            assert!(now <= 3 * (lead_in + period));
        }
    }
}
