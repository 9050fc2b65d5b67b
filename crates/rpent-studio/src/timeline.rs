//! The generations since the last edit. Any of them can be computed again from the checkpoint before it.

use std::time::Duration;

use rpent::{BigUint, Pattern};

const MOST_BYTES: usize = 128 << 20;
const MOST_CHECKPOINTS: usize = 1024;
/// To go back takes about this long, unless checkpoints would then cost too much.
const REPLAY: Duration = Duration::from_millis(20);
/// At least this many times as long is spent on stepping as on checkpoints.
const STEPPING_TO_COPYING: u32 = 16;

#[derive(Default)]
pub struct Timeline {
    /// In order of generation. There are none until the cells have been stepped.
    checkpoints: Vec<Pattern>,
    /// The latest generation reached.
    pub end: BigUint,
    /// The time spent on new generations since the last checkpoint, and on making that.
    stepping: Duration,
    copying: Duration,
}

impl Timeline {
    pub fn new(start: Option<Pattern>, end: BigUint) -> Self {
        Self { checkpoints: start.into_iter().collect(), end, ..Self::default() }
    }

    pub fn start(&self) -> Option<&Pattern> {
        self.checkpoints.first()
    }

    /// The latest checkpoint that is not after `generation`.
    pub fn before(&self, generation: &BigUint) -> Option<&Pattern> {
        self.checkpoints.iter().rev().find(|checkpoint| checkpoint.generation() <= generation)
    }

    /// Takes note of stepping as far as `generation`, and says whether that deserves a checkpoint.
    pub fn reach(&mut self, generation: &BigUint, taken: Duration) -> bool {
        if *generation <= self.end {
            return false;
        }
        self.end.clone_from(generation);
        self.stepping += taken;
        self.stepping > REPLAY.max(STEPPING_TO_COPYING * self.copying)
    }

    /// Adds the latest generation, which took this long to copy.
    pub fn record(&mut self, pattern: Pattern, copying: Duration) {
        self.stepping = Duration::ZERO;
        self.copying = copying;
        self.checkpoints.push(pattern);
        self.thin_to(MOST_BYTES);
    }

    /// Drops every other checkpoint until they fit. The start always stays.
    fn thin_to(&mut self, bytes: usize) {
        let is_too_much = |all: &[Pattern]| {
            all.len() > MOST_CHECKPOINTS || all[1..].iter().map(Pattern::memory).sum::<usize>() > bytes
        };
        while is_too_much(&self.checkpoints) {
            self.checkpoints = std::mem::take(&mut self.checkpoints).into_iter().step_by(2).collect();
        }
    }
}

#[test]
fn thinning_keeps_the_start_and_an_even_spread() {
    let at = |generation: u32| Pattern::builtin("block").unwrap().with_generation(generation).unwrap();
    let mut timeline = Timeline::default();
    (0..=40).for_each(|generation| timeline.record(at(generation), Duration::ZERO));
    timeline.thin_to(5 * at(0).memory());
    let found = [7u32, 20, 39].map(|generation| timeline.before(&generation.into()).unwrap().generation().to_string());
    assert_eq!(found, ["0", "16", "32"]);
    timeline.thin_to(0);
    assert_eq!(timeline.checkpoints.len(), 1);
}
