//! Gathers dispatches into submissions that each take a few hundredths of a second, on any device.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::channel::Channel;
use crate::error::Result;

/// Long enough that the device is seldom idle, and short enough for Ctrl-C and for a desktop that shares it.
const TARGET: Duration = Duration::from_millis(30);
/// The cell updates of a first submission, which even a software adapter does in about that time.
const FIRST_ALLOWANCE: f64 = 1e7;
/// A submission is at most this many times larger than the last, whose time may have been luck.
const MOST_GROWTH: f64 = 4.0;
/// The dispatches of a small board take longer to record than to run.
const MOST_DISPATCHES: u32 = 1024;
/// A device that is shared may keep every submission waiting. One then gets this many times that wait in extra work,
/// since making it smaller would not make it quicker.
const EXTRA_TO_LATENCY: u32 = 2;
/// The wait may be for another thread that does the same. Without a bound, each would outgrow the other for ever.
const MOST_EXTRA: Duration = Duration::from_millis(100);

/// The cell updates that a submission may have. It is learnt by timing them.
pub struct Pace {
    allowance: f64,
    /// The time of an empty submission.
    latency: Duration,
}

impl Pace {
    pub fn new() -> Self {
        Self { allowance: FIRST_ALLOWANCE, latency: Duration::ZERO }
    }

    fn target(&self) -> Duration {
        self.latency + TARGET + MOST_EXTRA.min(EXTRA_TO_LATENCY * self.latency)
    }

    fn learn(&mut self, cells: f64, time: Duration, time_empty: impl FnOnce() -> Result<Duration>) -> Result<()> {
        // Others come and go, so an old wait is no excuse for a long submission.
        if time > TARGET {
            self.latency = time_empty()?;
        }
        let fitting = cells * self.target().div_duration_f64(time).min(MOST_GROWTH);
        // One that was cut short and was quick says nothing against a longer one.
        self.allowance = if time > self.target() { fitting } else { fitting.max(self.allowance) };
        Ok(())
    }
}

/// Commands that have not yet been sent.
pub struct Submission<'a> {
    channel: &'a mut Channel,
    pace: &'a mut Pace,
    /// Dispatches share one for as long as they can, since each costs the host more than a small dispatch does.
    compute: Option<wgpu::ComputePass<'static>>,
    commands: wgpu::CommandEncoder,
    size: Size,
}

#[derive(Default)]
struct Size {
    dispatches: u32,
    groups: u32,
    cells: f64,
}

impl<'a> Submission<'a> {
    pub fn new(channel: &'a mut Channel, pace: &'a mut Pace) -> Self {
        Self { commands: channel.device.encoder(), channel, pace, compute: None, size: Size::default() }
    }

    /// For copying and clearing.
    pub fn commands(&mut self) -> &mut wgpu::CommandEncoder {
        self.compute = None;
        &mut self.commands
    }

    pub fn dispatch(&mut self, shader: &wgpu::ComputePipeline, buffers: &wgpu::BindGroup, job: &[u8], groups: u32) {
        let begin = || self.commands.begin_compute_pass(&Default::default()).forget_lifetime();
        let compute = self.compute.get_or_insert_with(begin);
        compute.set_pipeline(shader);
        compute.set_bind_group(0, buffers, &[]);
        compute.set_immediates(0, job);
        compute.dispatch_workgroups(groups, 1, 1);
        self.size.dispatches += 1;
        self.size.groups += groups;
    }

    /// Makes room for the first of `groups` and as many more as fit, each of which does this many cell updates.
    pub fn admit(&mut self, groups: &Range<u32>, group_cells: f64) -> u32 {
        let fitting = ((self.pace.allowance - self.size.cells) / group_cells).ceil() as u32;
        let admitted = fitting.clamp(1, self.channel.device.most_groups).min(groups.len() as u32);
        self.size.cells += f64::from(admitted) * group_cells;
        admitted
    }

    pub fn is_full(&self) -> bool {
        self.size.cells >= self.pace.allowance || self.size.dispatches >= MOST_DISPATCHES
    }

    /// Runs the commands and waits for them, which leaves it empty.
    pub fn send(&mut self) -> Result<()> {
        self.compute = None;
        let commands = std::mem::replace(&mut self.commands, self.channel.device.encoder());
        let Size { groups, cells, .. } = std::mem::take(&mut self.size);
        let time = timed(|| self.channel.run(commands, groups))?;
        if cells > 0.0 {
            self.pace.learn(cells, time, || timed(|| self.channel.round_trip()))?;
        }
        Ok(())
    }
}

fn timed(work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let start = Instant::now();
    work().map(|()| start.elapsed())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Dice;

    #[test]
    fn submissions_come_to_be_short_and_mostly_work_on_any_device() {
        for (cells_per_second, latency) in [(1e7, 1e-4), (1e9, 1e-4), (3e13, 1e-4), (3e13, 0.035), (1e9, 0.05)] {
            let mut pace = Pace::new();
            let time_of = |cells: f64| Duration::from_secs_f64(latency + cells / cells_per_second);
            for _ in 0..20 {
                pace.learn(pace.allowance, time_of(pace.allowance), || Ok(time_of(0.0))).unwrap();
            }
            // The end of a run does not set it back.
            pace.learn(1.0, time_of(1.0), || Ok(time_of(0.0))).unwrap();
            let seconds = time_of(pace.allowance).as_secs_f64();
            let share = seconds / (0.030 + 3.0 * latency);
            assert!((0.9..1.1).contains(&share), "{share} at {cells_per_second}");
            assert!(seconds > 3.0 * latency, "{seconds} at {cells_per_second}");
            assert!(seconds < 0.035 + 3.0 * latency, "{seconds} at {cells_per_second}");
        }
    }

    #[test]
    fn submissions_stay_short_when_threads_wait_for_each_other() {
        let time_of = |pace: &Pace| Duration::from_secs_f64(pace.allowance / 1e12);
        let mut dice = Dice::new(1);
        for threads in [2, 3, 8] {
            // Each has had the device to itself until now.
            let mut paces: Vec<Pace> = (0..threads).map(|_| Pace { allowance: 3e10, ..Pace::new() }).collect();
            for thread in (0..threads).cycle().take(100 * threads) {
                // Times vary a little from one submission to the next.
                let queue = paces.iter().map(time_of).sum::<Duration>().mul_f64(1.0 + dice.below(10) as f64 / 100.0);
                let pace = &mut paces[thread];
                let others = queue - time_of(pace);
                pace.learn(pace.allowance, queue, || Ok(others)).unwrap();
                assert!(time_of(pace) < Duration::from_millis(150), "{:?} on {threads} threads", time_of(pace));
            }
        }
    }
}
