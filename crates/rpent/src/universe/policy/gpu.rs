//! Whether a board is better off on the GPU than on the processor.

use super::Facts;
use crate::engine::Work;
use crate::engine::gpu::GpuCost;
use crate::options::Engine;

/// A board may settle or fall into a cycle, so a call is trusted to go on only for this many generations, and for a few
/// times those that it has had. A driver is then seldom started for a command that would have been short.
const SURE_GENERATIONS: f64 = 256.0;
const GENERATIONS_AHEAD_TO_BEHIND: f64 = 3.0;
/// A shorter run shows the device's latency more than its rate.
const LEAST_WORK_FOR_A_RATE: Work = 10_000_000;

#[derive(Default)]
pub struct GpuRecord {
    /// The generations of the latest call, at whose end the cells must be on the host.
    call_length: f64,
    /// The generations that the processor has stepped since the cells were last on the GPU. As many may well follow,
    /// so short calls earn together what none would alone.
    stepped_elsewhere: f64,
    /// The best rate that the GPU has had on this board.
    rate: Option<f64>,
    has_failed: bool,
}

impl GpuRecord {
    pub fn begin_call(&mut self, generations: f64) {
        self.call_length = generations;
    }

    pub fn count(&mut self, engine: Engine, work: Work, rate: f64) {
        if engine == Engine::Gpu {
            self.stepped_elsewhere = 0.0;
            if work >= LEAST_WORK_FOR_A_RATE {
                self.rate = Some(self.rate.map_or(rate, |best| best.min(rate)));
            }
        } else if rate > 0.0 {
            self.stepped_elsewhere += work as f64 / rate;
        }
    }

    pub fn rule_out(&mut self) {
        self.has_failed = true;
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// The GPU, if it would be quicker than `engine` is at this `rate`. A driver is started only for a job that would
    /// repay it if the device were a good one.
    pub fn or_gpu(&self, engine: Engine, rate: f64, facts: &impl Facts) -> Engine {
        let pays = || facts.gpu_cost().is_some_and(|cost| self.repays(cost, rate, facts));
        if self.has_failed || !pays() {
            return engine;
        }
        facts.look_for_gpu();
        if pays() { Engine::Gpu } else { engine }
    }

    fn repays(&self, cost: GpuCost, rate: f64, facts: &impl Facts) -> bool {
        let cost = GpuCost { rate: self.rate.unwrap_or(cost.rate), ..cost };
        let saving = cost.saving(rate, facts.threads(), self.call_length.min(facts.generations_to_download()));
        if facts.engine() == Engine::Gpu {
            return saving > 0.0;
        }
        let trusted = SURE_GENERATIONS + GENERATIONS_AHEAD_TO_BEHIND * self.stepped_elsewhere;
        let generations = facts.remaining().min(trusted) + self.stepped_elsewhere;
        facts.remaining() > 0.0 && generations * saving > cost.entry
    }
}
