//! The run loop. It reports each event to the policy, and does as it is told.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::Universe;
use super::cycle::{CycleFinder, Moment};
use super::facts::{UniverseFacts, as_f64};
use super::holder::Holder;
use super::policy::{Decision, Event};
use super::slice::Slice;
use crate::control::Control;
use crate::engine::gpu::Reached;
use crate::engine::{Budget, Work};
use crate::error::{Error, ErrorKind, Result};
use crate::options::Engine;

/// The flat engines count generations in a machine integer, so they take a longer run in parts of this length.
const LONGEST_PART: u64 = 1 << 63;

/// The generations of one call to advance.
struct Call {
    total: BigUint,
    remaining: BigUint,
}

fn capped(generations: &BigUint) -> u64 {
    generations.to_u64().unwrap_or(LONGEST_PART)
}

impl Universe {
    /// Gives cells that are still as they were loaded to their first engine.
    pub(crate) fn start(&mut self, control: &mut Control) -> Result<()> {
        if matches!(self.holder, Holder::Loaded(_)) {
            self.check_engine()?;
            self.run(BigUint::ZERO, control)?;
        }
        Ok(())
    }

    pub(super) fn run(&mut self, generations: BigUint, control: &mut Control) -> Result<()> {
        let mut call = Call { total: generations.clone(), remaining: generations };
        if std::mem::take(&mut self.is_edited)
            && let Some(cycles) = &mut self.cycles
        {
            *cycles = CycleFinder::new(self.setting.topology(), self.options.engine);
        }
        let mut event = Event::Called;
        loop {
            self.skip_laps(&mut call);
            self.record_progress(&call, control);
            let outcome = match self.decide(event, &call) {
                Decision::Rest => return Ok(()),
                Decision::Step(budget) => self.step(budget, &mut call, control),
                Decision::Move(engine) => self.change_engine(engine, &call, control),
                Decision::Try(engine) => self.change_engine(engine, &call, control).or(Ok(Event::CouldNotMove)),
                Decision::Rehearse(work) => Ok(Event::Rehearsed { rate: self.rehearse(work, &call, control).ok() }),
                Decision::GiveUp => unreachable!("the policy gives up only on a failure"),
            };
            event = outcome.or_else(|error| self.recover(error, &call, control))?;
        }
    }

    fn decide(&mut self, event: Event, call: &Call) -> Decision {
        let facts = UniverseFacts {
            holder: &self.holder,
            topology: self.setting.topology(),
            kernel: &self.kernel,
            max_memory: self.options.max_memory as u64,
            threads: self.workers.threads(),
            generation: &self.setting.generation,
            remaining: &call.remaining,
        };
        self.policy.decide(event, &facts)
    }

    fn record_progress(&self, call: &Call, control: &mut Control) {
        control.record(|progress| {
            progress.done = &call.total - &call.remaining;
            progress.total.clone_from(&call.total);
            progress.engine = self.holder.engine();
            // Between the edges of a bounded grid, HashLife's jumps stop growing.
            progress.accelerates = progress.engine == Engine::HashLife && self.topology().is_infinite();
        });
    }

    /// Moves cells that have outgrown one engine to another, or else gives the error back.
    fn recover(&mut self, error: Error, call: &Call, control: &mut Control) -> Result<Event> {
        let event = match error.kind() {
            _ if error.is_interruption() => return Err(error),
            _ if self.holder.engine() == Engine::Gpu => Event::GpuFailed,
            ErrorKind::OutOfMemory => Event::OutOfMemory,
            ErrorKind::TooLarge => Event::OutOfReach,
            _ => return Err(error),
        };
        let Decision::Move(engine) = self.decide(event, call) else { return Err(error) };
        self.idle_hashlife = None;
        self.idle_tiles = None;
        self.change_engine(engine, call, control)
            .map_err(|second| if second.is_interruption() { second } else { error })
    }

    fn change_engine(&mut self, engine: Engine, call: &Call, control: &mut Control) -> Result<Event> {
        // On a grid, cells nearly always leave HashLife because they have come near an edge.
        let has_arrived = self.holder.engine() == Engine::HashLife;
        self.move_to(engine, control)?;
        if has_arrived {
            self.look_for_cycle(has_arrived, call);
        }
        Ok(Event::Moved)
    }

    fn step(&mut self, budget: Budget, call: &mut Call, control: &mut Control) -> Result<Event> {
        control.poll()?;
        let stop = self.cycles.as_mut().and_then(|cycles| cycles.next_stop(&self.holder, capped(&call.remaining)));
        let stop = stop.map(BigUint::from).filter(|stop| *stop < call.remaining);
        let goal = stop.as_ref().unwrap_or(&call.remaining);
        let odd = self.setting.is_odd();
        match &mut self.holder {
            Holder::Loaded(_) => unreachable!("the policy chooses an engine before the first step"),
            holder @ (Holder::Flat(_) | Holder::Bytes(_)) => {
                let flat = holder.flat_mut().expect("it is flat");
                let mut slice = Slice::default();
                let generations = budget.generations.map_or(capped(goal), |most| most.min(capped(goal)));
                let stepped = slice.run(flat, generations, odd, &mut self.workers, |slice| {
                    slice.has_arrived || slice.work >= budget.work_for(slice.generations as f64)
                });
                // The steps before a failure still count.
                self.work += slice.nominal_work;
                self.pass(slice.generations.into(), call);
                stepped?;
                self.look_for_cycle(slice.has_arrived, call);
                Ok(Event::Stepped { work: slice.work, rate: slice.rate })
            }
            Holder::Gpu(gpu) => {
                let Reached { generations, work } = gpu.run(capped(goal), odd, self.options.max_memory, control)?;
                self.pass(generations.into(), call);
                // A run that was stopped has come to a checkpoint all the same.
                if !call.remaining.is_zero() {
                    control.poll()?;
                }
                self.look_for_cycle(false, call);
                Ok(Event::Stepped { work, rate: work as f64 / generations.max(1) as f64 })
            }
            Holder::HashLife(hashlife) => {
                let jump = hashlife.jump(goal, odd, budget, &mut self.workers, control)?;
                self.work = self.work.saturating_add(jump.work);
                let Some(generations) = jump.generations else { return Ok(Event::OverBudget { work: jump.work }) };
                let event = Event::Jumped { generations: as_f64(&generations), work: jump.work };
                self.pass(generations, call);
                self.look_for_cycle(false, call);
                Ok(event)
            }
        }
    }

    /// Steps a copy of the cells on the tiles, and gives their rate. Only their memo is kept. The policy asks this
    /// of small patterns alone, so the copy adds little to HashLife's memory.
    fn rehearse(&mut self, work: Work, call: &Call, control: &mut Control) -> Result<f64> {
        let mut tiles = self.copy_to_tiles(control)?;
        let flat = tiles.flat_mut().expect("tiles are flat");
        let mut odd = self.setting.is_odd();
        let mut half = || -> Result<f64> {
            let mut slice = Slice::default();
            slice.run(flat, capped(&call.remaining), odd, &mut self.workers, |slice| slice.work >= work / 2)?;
            odd ^= slice.generations % 2 == 1;
            Ok(slice.work as f64 / slice.generations.max(1) as f64)
        };
        // The first half warms the memo.
        half()?;
        let rate = half()?;
        if let Holder::Flat(tiles) = tiles {
            self.idle_tiles = tiles.into_idle();
        }
        Ok(rate)
    }

    /// Counts generations that were stepped.
    fn pass(&mut self, generations: BigUint, call: &mut Call) {
        if let Some(cycles) = &mut self.cycles {
            cycles.pass(capped(&generations));
        }
        call.remaining -= &generations;
        self.setting.generation += generations;
    }

    fn look_for_cycle(&mut self, has_arrived: bool, call: &Call) {
        let odd = self.is_odd_and_alternates();
        let Some(cycles) = &mut self.cycles else { return };
        // Without the memory to look, the run is slower but the same.
        _ = cycles.observe(Moment { holder: &self.holder, odd, has_arrived, call_length: capped(&call.total) });
    }

    fn skip_laps(&mut self, call: &mut Call) {
        let Some(period) = self.cycles.as_ref().and_then(CycleFinder::period) else { return };
        if capped(&call.remaining) >= period {
            let skipped = &call.remaining / period * period;
            call.remaining -= &skipped;
            self.setting.generation += skipped;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Rect;
    use crate::options::Options;
    use crate::pattern::Pattern;
    use crate::reference::{CellSet, World};
    use crate::testing::Dice;

    #[test]
    fn a_rehearsal_measures_the_tiles_and_changes_nothing() {
        let rule = "B3/S2-i34q";
        let cells = Dice::new(19).soup(0..200, 0..200);
        let start = Pattern::from_cells(cells.iter().copied()).unwrap().with_rule(&rule.parse().unwrap()).unwrap();
        let mut universe = Universe::with_options(&start, Options::new().engine(Engine::HashLife)).unwrap();
        universe.advance(3u64).unwrap();

        let call = Call { total: 1000u32.into(), remaining: 1000u32.into() };
        let mut rehearse = || universe.rehearse(1_000_000, &call, &mut Control::new()).unwrap();
        let first = rehearse();
        // The second finds the same windows in the memo.
        assert!(rehearse() < first);
        assert_eq!(universe.holder.engine(), Engine::HashLife);

        universe.advance(4u64).unwrap();
        let mut expected = World::new(rule, &cells);
        expected.advance(7);
        assert_eq!(universe.cells(Rect::ALL).unwrap().collect::<CellSet>(), expected.cells);
    }
}
