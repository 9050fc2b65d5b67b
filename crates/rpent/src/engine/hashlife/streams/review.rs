//! Whether streams are on. Where they do not help they cost up to three times plain HashLife.
//!
//! They come on when samples say that most of the work is on squares that could be moved. That cannot be seen while
//! they are on, so they have a *lease*, and then must earn another. They go sooner if their own work is not repaid.

use std::ops::AddAssign;

use crate::engine::Work;

/// The least work between two reviews. Later ones wait for one part in this of all the work so far.
const LEAST_WAIT: Work = 1_000_000;
const WORK_PER_WAIT: Work = 8;
/// While streams are off, this many squares are surveyed between two reviews.
const SAMPLES: Work = 48;
/// They come on if this share could have been moved.
const SHARE_TO_TRY: f64 = 0.45;
/// A lease lasts until the work so far has grown this many times, and then to the end of the jump.
const LEASE: Work = 2;

/// They are dropped if they have taken more than this share of the work since they came on,
const MOST_OVERHEAD: f64 = 0.7;
/// unless each square that was moved had this many new pieces, all of which would have had to be solved.
const PIECES_PER_MOVE: u64 = 3;
/// They are then not tried again until the work so far has grown this many times.
const BACKOFF: Work = 3;

/// What the threads have seen.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// The squares that were sampled, and those of them that could have been moved.
    pub samples: u64,
    pub samples_of_streams: u64,
    /// The work of surveying, moving, cutting and uniting.
    pub overhead: Work,
    /// The squares that were found to hold only streams, and those that were moved.
    pub pieces: u64,
    pub moves: u64,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.samples += other.samples;
        self.samples_of_streams += other.samples_of_streams;
        self.overhead += other.overhead;
        self.pieces += other.pieces;
        self.moves += other.moves;
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Mode {
    Off,
    /// Off, but a square is surveyed after each stretch of this much work.
    Sampling(Work),
    On,
}

pub struct Reviewer {
    pub mode: Mode,
    /// All the work so far, what that was when the mode began, and what it will be at the next review.
    work: Work,
    since: Work,
    next_review: Work,
    /// Since the mode began.
    tally: Tally,
}

impl Reviewer {
    pub fn new() -> Self {
        let mode = Mode::Sampling(LEAST_WAIT / SAMPLES);
        Self { mode, work: 0, since: 0, next_review: LEAST_WAIT, tally: Tally::default() }
    }

    /// One that never changes its mind.
    pub fn fixed(mode: Mode) -> Self {
        Self { mode, since: Work::MAX, next_review: Work::MAX, ..Self::new() }
    }

    pub fn work_until_review(&self) -> Work {
        self.next_review - self.work
    }

    /// Counts an attempt at a jump, and reviews the mode if it is time to.
    pub fn count(&mut self, work: Work, tally: Tally, has_jumped: bool) {
        self.work += work;
        self.tally += tally;
        if self.mode == Mode::On && has_jumped && self.work / LEASE >= self.since {
            // The samples must be quick, since they are probably in the way.
            self.sample_for(LEAST_WAIT.max(self.wait() / WORK_PER_WAIT));
        } else if self.work >= self.next_review {
            self.review();
        }
    }

    fn review(&mut self) {
        let Tally { samples, samples_of_streams, overhead, pieces, moves } = self.tally;
        let is_dear = overhead as f64 > MOST_OVERHEAD * (self.work - self.since) as f64;
        match self.mode {
            Mode::On if is_dear && pieces < PIECES_PER_MOVE * moves => self.drop_streams(),
            Mode::On => self.next_review = self.work + self.wait(),
            Mode::Sampling(_) if samples_of_streams as f64 > SHARE_TO_TRY * samples as f64 => {
                self.begin(Mode::On, self.wait())
            }
            Mode::Sampling(_) | Mode::Off => self.sample_for(self.wait()),
        }
    }

    pub fn drop_streams(&mut self) {
        self.begin(Mode::Off, LEAST_WAIT.max((BACKOFF - 1) * self.work));
    }

    fn wait(&self) -> Work {
        LEAST_WAIT.max(self.work / WORK_PER_WAIT)
    }

    fn sample_for(&mut self, wait: Work) {
        self.begin(Mode::Sampling(wait / SAMPLES), wait);
    }

    fn begin(&mut self, mode: Mode, wait: Work) {
        *self =
            Self { mode, work: self.work, since: self.work, next_review: self.work + wait, tally: Tally::default() };
    }
}
