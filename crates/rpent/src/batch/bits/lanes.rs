//! Advancing small boards with one in each lane of a vector.

use std::borrow::Cow;
use std::ops::Range;

use super::BitBatch;
use super::mixed::Mixed;
use crate::control::Control;
use crate::engine::dense::Dense;
use crate::engine::dense::bands::Bands;
use crate::error::Result;
use crate::kernel::Kernel;
use crate::options::Engine;

/// The work of each thread between two polls.
const ROUND: u64 = 10_000_000;
/// Less than one part in this of a round is done sooner than another thread starts.
const ROUND_TO_THREADED_WORK: usize = 8;
/// Copying a board in and out takes about as long as this many generations.
const COPYING_IN_GENERATIONS: u64 = 8;

impl BitBatch {
    /// The stored boards, in groups that each fill at most one vector.
    pub(super) fn lane_groups(&self) -> Vec<Range<usize>> {
        let lanes = self.kernel.stepper.lanes();
        let cut = |run: Range<usize>| run.clone().step_by(lanes).map(move |start| start..run.end.min(start + lanes));
        match &self.mixed {
            Some(mixed) => mixed.runs().flat_map(cut).collect(),
            None => cut(0..self.boards()).collect(),
        }
    }

    pub(super) fn advance_in_lanes(&mut self, generations: u64, control: &mut Control) -> Result<()> {
        let groups = self.lane_groups();
        let Self { shape, ref kernel, ref mixed, .. } = *self;
        let row_len = shape.words_per_row();
        let len = self.board_len();
        let lanes = kernel.stepper.lanes();
        // A job is one board for each lane, and at most a round's worth of generations.
        let generation_work = Dense::work_for(self.setting.topology(), kernel) * lanes as u64;
        let stretch = (ROUND / generation_work).clamp(1, generations.max(1));
        let jobs_per_round = (ROUND / (generation_work * (stretch + COPYING_IN_GENERATIONS))).max(1) as usize;
        let is_small = groups.len() * ROUND_TO_THREADED_WORK < jobs_per_round;
        let threads = if is_small { 1 } else { self.workers.threads() };
        let mut workspaces: Vec<Bands> = (0..threads).map(|_| Bands::default()).collect();
        workspaces.iter_mut().try_for_each(|bands| bands.reserve(shape, lanes, kernel))?;
        let total = self.boards() as u64 * generations;
        let mut advanced = 0;
        for round in groups.chunks(jobs_per_round * threads) {
            let slots = round[0].start..round[round.len() - 1].end;
            for done in (0..generations).step_by(stretch as usize) {
                control.record(|progress| progress.set(advanced, total, Engine::Dense));
                control.poll()?;
                let stretch = stretch.min(generations - done);
                advanced += slots.len() as u64 * stretch;
                let mut rest = &mut self.words[slots.start * len..];
                let jobs =
                    round.iter().map(|group| (group, rest.split_off_mut(..group.len() * len).expect("it is stored")));
                self.workers.run(&mut workspaces, jobs, |bands, (group, boards)| {
                    let kernel = &kernel_for(mixed, group.clone(), kernel);
                    bands.arrange(shape, group.len(), kernel, stretch);
                    let row = |board: usize, y: usize| board * len + y * row_len;
                    bands.load(kernel, |board, y, line| copy_row(line, &boards[row(board, y)..]));
                    bands.advance(kernel, stretch, false);
                    bands.store(kernel, |board, y, line| copy_row(&mut boards[row(board, y)..][..row_len], line));
                });
            }
        }
        Ok(())
    }
}

/// The kernel for a group of stored boards.
pub fn kernel_for<'a>(mixed: &'a Option<Mixed>, group: Range<usize>, kernel: &'a Kernel) -> Cow<'a, Kernel> {
    mixed.as_ref().map_or(Cow::Borrowed(kernel), |mixed| mixed.kernel_for(group, kernel))
}

/// Fills `to` from the start of `from`. Most rows are a word or two, for which a call to `memcpy` costs
/// more than stepping them.
#[inline(always)]
pub fn copy_row(to: &mut [u64], from: &[u64]) {
    match to.len() {
        1 => to[0] = from[0],
        2 => to.copy_from_slice(&from[..2]),
        len => to.copy_from_slice(&from[..len]),
    }
}
