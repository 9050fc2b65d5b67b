//! A batch on the GPU. As for a universe, the host keeps the truth, and has it again when a call ends.

use num_bigint::BigUint;

use super::{BitBatch, SHORT_RUN};
use crate::control::Control;
use crate::engine::dense::Dense;
use crate::engine::gpu::{self, GpuCost, Load, Mirror, Need};
use crate::engine::{self, Work};
use crate::error::{Error, Result};
use crate::options::Engine;

/// A longer run than this goes board by board, to skip cycles.
const SHORT_RUN_ON_GPU: u64 = 1 << 20;
/// After this many nanoseconds on the GPU, it is known whether the processor would be quicker.
const WORK_TO_JUDGE: Work = 200_000_000;

/// So many `steps`, each of `every` generations.
#[derive(Clone, Copy)]
struct Run {
    every: u64,
    steps: usize,
}

impl Run {
    fn generations(self) -> f64 {
        self.every as f64 * self.steps as f64
    }

    /// What the rest will take, if the generations that are `done` took this `work`.
    fn work_left(self, done: u64, work: Work) -> f64 {
        let rate = work as f64 / done as f64;
        rate * (self.generations() - done as f64)
    }
}

/// What a batch has on the GPU, and has learnt of it.
#[derive(Default)]
pub struct GpuSide {
    /// It has the same cells as the host.
    mirror: Option<Mirror>,
    /// The nanoseconds that the GPU would have saved in calls that were each too short to repay the upload.
    missed_saving: f64,
    /// It has failed, or proved slower than the processor.
    is_ruled_out: bool,
}

impl BitBatch {
    /// Advances the boards `steps` times by `every` generations on the GPU, and fills a row of `populations` after
    /// each, if there are any. It returns false, with the boards as they were, if the job is the processor's.
    pub(super) fn run_on_gpu(
        &mut self,
        every: &BigUint,
        steps: usize,
        populations: &mut [u64],
        control: &mut Control,
    ) -> Result<bool> {
        let is_forced = self.options.engine == Engine::Gpu;
        let obstacle = engine::obstacle(Engine::Gpu, &self.setting.dynamics(), self.setting.topology())
            .or(self.mixed.as_ref().map(|_| "the gpu engine runs only batches whose boards have one rule"));
        if let Some(obstacle) = obstacle.filter(|_| is_forced) {
            return Err(Error::unsupported(obstacle));
        }
        if steps == 0 || *every == BigUint::ZERO || self.words.is_empty() {
            return Ok(false);
        }
        // Whatever steps the boards from here on leaves an old mirror behind.
        let mirror = self.gpu.mirror.take();
        if obstacle.is_some() {
            return Ok(false);
        }
        let Ok(every @ ..=SHORT_RUN_ON_GPU) = u64::try_from(every) else { return Ok(false) };
        let run = Run { every, steps };
        if is_forced {
            return self.run_mirror(mirror, run, f64::INFINITY, populations, control);
        }
        let Some(time_to_beat) = self.time_to_beat(run, mirror.is_some()) else { return Ok(false) };
        let has_run = match self.run_mirror(mirror, run, time_to_beat, populations, control) {
            Err(error) if !error.is_interruption() => false,
            result => result?,
        };
        self.gpu.is_ruled_out = !has_run;
        Ok(has_run)
    }

    /// It gives up, and returns false, once the rest of the run looks like taking longer than `time_to_beat`.
    fn run_mirror(
        &mut self,
        mirror: Option<Mirror>,
        run: Run,
        time_to_beat: f64,
        populations: &mut [u64],
        control: &mut Control,
    ) -> Result<bool> {
        let boards = self.boards();
        let mut mirror = mirror.map_or_else(|| self.upload(control), Ok)?;
        let mut rows = populations.chunks_mut(boards);
        let total = run.every.saturating_mul(run.steps as u64).saturating_mul(boards as u64);
        control.record(|progress| progress.set(0, total, Engine::Gpu));
        let mut done = 0;
        let mut work = 0;
        for step in 1..=run.steps as u64 {
            while done < step * run.every {
                if work >= WORK_TO_JUDGE && run.work_left(done, work) > time_to_beat {
                    return Ok(false);
                }
                let report = |passed| gpu::report(passed * boards as u64, control);
                let reached = mirror.advance(step * run.every - done, false, report)?;
                control.poll()?;
                done += reached.generations;
                work += reached.work;
            }
            if let Some(row) = rows.next() {
                mirror.count(row)?;
            }
        }
        mirror.download(&mut self.words)?;
        self.gpu = GpuSide { mirror: Some(mirror), ..GpuSide::default() };
        Ok(true)
    }

    fn upload(&self, control: &mut Control) -> Result<Mirror> {
        let need = Need::of(self.options.engine);
        let mut mirror = Mirror::new(self.shape, self.boards(), &self.kernel, need, self.options.max_memory)?;
        mirror.upload(&self.words, control)?;
        Ok(mirror)
    }

    /// The processor's time for `run`, if the automatic engine should try the GPU. A driver is started only for a job
    /// that would repay it if the device were a good one.
    fn time_to_beat(&mut self, run: Run, is_uploaded: bool) -> Option<f64> {
        if self.options.engine != Engine::Auto || self.gpu.is_ruled_out {
            return None;
        }
        let dense_rate = (Dense::work_for(self.setting.topology(), &self.kernel) * self.boards() as u64) as f64;
        let hoped = self.gpu_cost().filter(|&cost| self.saving(cost, dense_rate, run) > 0.0)?;
        let rate = dense_rate * self.share_stepped_by_processor(run.every);
        let repays = |cost: GpuCost| {
            let saving = self.saving(cost, rate, run);
            saving > 0.0 && (is_uploaded || saving + self.gpu.missed_saving > cost.entry)
        };
        if !repays(hoped) {
            self.gpu.missed_saving += self.saving(hoped, rate, run).max(0.0);
            return None;
        }
        gpu::look_for_hardware();
        let time = GpuCost::on_threads(rate * run.generations(), self.workers.threads());
        self.gpu_cost().is_some_and(repays).then_some(time)
    }

    fn gpu_cost(&self) -> Option<GpuCost> {
        GpuCost::of(Load::new(self.shape, self.boards(), &self.kernel), self.options.max_memory as u64)
    }

    /// What the GPU would save over a processor that has this `rate`, once the boards were on it.
    fn saving(&self, cost: GpuCost, rate: f64, run: Run) -> f64 {
        let counting = run.steps as f64 * GpuCost::of_transfer((self.boards() * size_of::<u32>()) as u64);
        run.generations() * cost.saving(rate, self.workers.threads(), run.generations()) - counting
    }

    /// The processor skips the cycles of a long run, and the empty parts of large boards. The GPU skips nothing.
    fn share_stepped_by_processor(&self, generations: u64) -> f64 {
        let share_of_run = (SHORT_RUN as f64 / generations as f64).min(1.0);
        if self.fits_a_lane() {
            return share_of_run;
        }
        let occupied = self.words.iter().filter(|&&word| word != 0).count();
        share_of_run * occupied as f64 / self.words.len() as f64
    }
}
