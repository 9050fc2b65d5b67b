//! Advancing a mirror.

use std::ops::ControlFlow;
use std::time::Instant;

use super::shader::Job;
use super::submission::Submission;
use super::{Mirror, Placed, Resources, bytes};
use crate::engine::Work;
use crate::engine::gpu::cost::LEAST_RATE;
use crate::engine::gpu::{GpuCost, Reached};
use crate::error::Result;

/// A checkpoint waits for this many nanoseconds, and for long enough that its download is a small share of the time.
const LEAST_TO_CHECKPOINT: f64 = 1e9;
const CHECKPOINT_TO_DOWNLOAD: f64 = 30.0;
/// Loading and storing a tile take about as long as this many generations.
const COPYING_IN_GENERATIONS: u32 = 2;
/// A run shows the device's speed only if it lasts this many nanoseconds.
const LEAST_TO_TIME: f64 = 5e7;
/// Its generations must also take this long, or they had too few cells to keep the whole device busy.
const BUSY_RATE: f64 = 10.0 * LEAST_RATE;

/// One pass over all the parts.
struct Pass<'a> {
    parts: &'a [Placed],
    from: usize,
    generations: u32,
    starts_odd: bool,
}

impl Mirror {
    /// Advances from an even or an `odd` generation, and stops sooner if a checkpoint is due or `between` breaks.
    /// That is called every few hundredths of a second, with the generations finished since it last was.
    pub fn advance(
        &mut self,
        generations: u64,
        odd: bool,
        mut between: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Reached> {
        let start = Instant::now();
        let until_checkpoint = LEAST_TO_CHECKPOINT.max(CHECKPOINT_TO_DOWNLOAD * GpuCost::of_transfer(self.load.bytes));
        let mut front = self.front;
        let Resources { parts, channel, pace } = self.resources()?;
        let longest = parts.iter().map(Placed::most_generations).min().expect("there is a board");
        let mut submission = Submission::new(channel, pace);
        let mut done = 0;
        let mut reported = 0;
        while done < generations {
            let generations = (generations - done).min(longest.into()) as u32;
            let pass = Pass { parts, from: front, generations, starts_odd: odd ^ (done % 2 == 1) };
            let report = || {
                let passed = done - reported;
                reported = done;
                between(passed)
            };
            if pass.run(&mut submission, report)?.is_break() {
                break;
            }
            front = 1 - front;
            done += u64::from(generations);
            if start.elapsed().as_nanos() as f64 >= until_checkpoint {
                break;
            }
        }
        submission.send()?;
        if channel.has_missed() {
            return Err(self.device.fail("its subgroups changed during a run"));
        }
        self.front = front;
        _ = between(done - reported);

        let work = start.elapsed().as_nanos() as f64;
        if done > 0 && work >= LEAST_TO_TIME.max(done as f64 * BUSY_RATE) {
            self.device.note_speed(done as f64 * self.load.cells / work);
        }
        Ok(Reached { generations: done, work: work as Work })
    }

    /// Runs one workgroup of each part for no generations, and tells whether its threads found their neighbours.
    pub(super) fn try_shuffles(&mut self) -> Result<bool> {
        let Resources { parts, channel, pace } = self.resources()?;
        let mut submission = Submission::new(channel, pace);
        for placed in parts {
            let job = Job::new(&placed.tiling, 0, 0, false);
            submission.dispatch(&placed.shader, &placed.stepping[0], bytemuck::bytes_of(&job), 1);
        }
        // Some drivers compile only now, which is then not taken for the device's pace.
        submission.send()?;
        Ok(!channel.has_missed())
    }
}

impl Placed {
    fn most_generations(&self) -> u32 {
        self.tiling.most_generations().min(self.part.halo_rows().map_or(u32::MAX, |rows| rows as u32))
    }
}

impl Pass<'_> {
    /// Adds the pass to `submission`, which is sent whenever it is full. Then `report` may give the pass up.
    fn run(&self, submission: &mut Submission, mut report: impl FnMut() -> ControlFlow<()>) -> Result<ControlFlow<()>> {
        self.copy_halos(submission);
        for Placed { tiling, shader, stepping, .. } in self.parts {
            let group_cells = f64::from(tiling.group_cells() * (self.generations + COPYING_IN_GENERATIONS));
            let mut groups = 0..tiling.groups();
            while !groups.is_empty() {
                if submission.is_full() {
                    submission.send()?;
                    if report().is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                }
                let admitted = submission.admit(&groups, group_cells);
                let job = Job::new(tiling, groups.start, self.generations, self.starts_odd);
                submission.dispatch(shader, &stepping[self.from], bytemuck::bytes_of(&job), admitted);
                groups.start += admitted;
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn copy_halos(&self, submission: &mut Submission) {
        for Placed { part, buffers, .. } in self.parts {
            for halo in &part.halos {
                let neighbour = &self.parts[halo.part].buffers[self.from];
                let from = bytes(halo.from);
                let to = bytes(halo.to.start);
                let len = bytes(halo.to.len());
                submission.commands().copy_buffer_to_buffer(neighbour, from, &buffers[self.from], to, len);
            }
        }
    }
}
