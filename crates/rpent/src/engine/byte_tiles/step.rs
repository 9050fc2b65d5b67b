//! One generation: plan the visits, step them on any thread, and write them all back.

use std::ops::Range;

use super::field::Field;
use super::{ByteTiles, Visitor};
use crate::engine::{Stepped, Work};
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect};
use crate::kernel::backend::vectorize;
use crate::kernel::states::{CHUNK, StateKernel, StateWindow};
use crate::memory;
use crate::quadtree::LEAF_SIDE;
use crate::topology::{Edges, Topology};
use crate::workers::Workers;

/// The work of planning a visit, and of moving a chunk into a window and back.
const VISIT_WORK: Work = 120;
const MOVE_WORK: Work = 3;
/// A call returns after about this much work, even within a generation, so that it can be stopped.
const WORK_PER_CALL: Work = 10_000_000;
/// A thread is worth waking for this much.
const WORK_PER_THREAD: Work = 60_000;
const NO_VISIT: u32 = u32::MAX;

/// Cells of one tile that may change.
#[derive(Clone, Copy)]
struct Visit {
    tile: usize,
    rect: Rect,
}

impl Visit {
    fn output_len(&self) -> usize {
        let (stride, rows) = StateWindow::output_size(self.rect);
        stride * rows
    }
}

/// The generation that is under way.
#[derive(Default)]
pub struct Plan {
    visits: Vec<Visit>,
    /// While planning, each tile's visit.
    visit_of: Vec<u32>,
    /// Their next cells, one after another.
    output: Vec<u8>,
    /// The visits that have been stepped, and their output.
    done: usize,
    written: usize,
}

impl Plan {
    /// Must be called if the cells or the tiles' numbers change.
    pub fn abandon(&mut self) {
        self.visits.clear();
        self.visit_of.clear();
    }

    /// Adds cells to those that will be stepped. On a plain torus they may go past its edges.
    #[inline]
    fn wake(&mut self, rect: Rect, field: &mut Field) -> Result<()> {
        let [columns, rows] = field.segments(rect);
        for down in rows {
            for across in columns.clone() {
                let rect = Rect::new(across.start, down.start, across.len as u64, down.len as u64);
                let tile = field.obtain(rect.x, rect.y)?;
                if tile >= self.visit_of.len() {
                    self.visit_of.resize(field.len(), NO_VISIT);
                }
                if let Some(visit) = self.visits.get_mut(self.visit_of[tile] as usize) {
                    visit.rect = visit.rect.union(rect);
                } else {
                    self.visit_of[tile] = self.visits.len() as u32;
                    self.visits.push(Visit { tile, rect });
                }
            }
        }
        Ok(())
    }
}

/// The places in `rect` that are one step outside a grid with shifted or twisted edges, and the cell seen at each.
fn ghosts(topology: &Topology, rect: Rect) -> impl Iterator<Item = (Point, Point)> {
    let on_grid = topology.crop(rect);
    let within = |range: Range<i64>, limits: Range<i64>| range.start.max(limits.start)..range.end.min(limits.end);
    let columns = within(on_grid.grown(1).columns(), rect.columns());
    let rows = within(on_grid.grown(1).rows(), rect.rows());
    let ends = |range: &Range<i64>| [range.start, range.end - 1];
    let across = ends(&rows).into_iter().flat_map({
        let columns = columns.clone();
        move |y| columns.clone().map(move |x| (x, y))
    });
    let down = ends(&columns).into_iter().flat_map(move |x| rows.clone().map(move |y| (x, y)));
    let outside = across.chain(down).filter(|&(x, y)| !topology.contains(x, y));
    outside.filter_map(|(x, y)| Some(((x, y), topology.resolve(x, y)?)))
}

fn has_ghosts(topology: &Topology, rect: Rect) -> bool {
    topology.edges().is_none() && !topology.holds(rect)
}

impl ByteTiles {
    /// The work of stepping these cells, if no cache misses.
    fn work_for(kernel: &StateKernel, width: usize, height: usize) -> Work {
        let chunks = (width + 2 * kernel.reach()).div_ceil(CHUNK) * (height + 2 * kernel.reach());
        VISIT_WORK + MOVE_WORK * chunks as Work + kernel.work_for(width, height)
    }

    /// That of as many cells as the policy calls a leaf, in a tile that is all awake.
    pub fn work_per_leaf(kernel: &StateKernel) -> f64 {
        let side = kernel.best_side();
        Self::work_for(kernel, side, side) as f64 / (side / LEAF_SIDE).pow(2) as f64
    }

    fn work_of(&self, visit: &Visit) -> Work {
        Self::work_for(&self.kernel, visit.rect.width as usize, visit.rect.height as usize)
    }

    pub(super) fn take_step(&mut self, generations: u64, odd: bool, workers: &mut Workers) -> Result<Stepped> {
        if self.plan.visits.is_empty() {
            self.make_plan().inspect_err(|_| self.sweep())?;
        }
        if self.plan.visits.is_empty() {
            return Ok(Stepped { generations, work: VISIT_WORK, nominal_work: VISIT_WORK });
        }
        let mut end = self.plan.done;
        let mut nominal_work = 0;
        while end < self.plan.visits.len() && nominal_work < WORK_PER_CALL {
            nominal_work += self.work_of(&self.plan.visits[end]);
            end += 1;
        }
        let threads = workers.threads().min((nominal_work / WORK_PER_THREAD) as usize).min(end - self.plan.done);
        let work = nominal_work + self.visit(end, odd, threads.max(1), workers)?;
        let is_finished = end == self.plan.visits.len();
        if is_finished {
            self.commit();
        }
        Ok(Stepped { generations: is_finished.into(), work, nominal_work })
    }

    fn make_plan(&mut self) -> Result<()> {
        if self.field.len() >= self.next_sweep {
            self.sweep();
        }
        if self.kernel.transition.alternates() {
            // What was still under one step need not be under the other.
            self.changed = self.live_boxes().collect();
        }
        let Self { field, plan, changed, .. } = self;
        let topology = field.topology.clone();
        for rect in changed.iter() {
            let near = rect.grown(self.kernel.reach() as u64);
            // The window of a cell there goes as far again, and is rounded up.
            near.grown(self.kernel.reach() as u64 + 1).checked().map_err(|error| error.during("the tile engine"))?;
            let wraps = topology.edges() == Some(Edges::Wrap);
            plan.wake(if wraps { near } else { topology.crop(near) }, field)?;
            if has_ghosts(&topology, near) {
                // On every grid, being neighbours is mutual.
                ghosts(&topology, near).try_for_each(|(_, (x, y))| plan.wake(Rect::new(x, y, 1, 1), field))?;
            }
        }
        plan.visits.iter().for_each(|visit| plan.visit_of[visit.tile] = NO_VISIT);
        self.cut_long_visits();

        let plan = &mut self.plan;
        let len = plan.visits.iter().map(Visit::output_len).sum();
        if len > plan.output.len() {
            memory::reserve(&mut plan.output, len, usize::MAX)?;
            plan.output.resize(len, 0);
        }
        plan.done = 0;
        plan.written = 0;
        self.changed.try_reserve(plan.visits.len()).map_err(|_| Error::out_of_memory())
    }

    /// Under a rule with very many weights, even one tile may be too much for a call.
    fn cut_long_visits(&mut self) {
        if Self::work_for(&self.kernel, self.field.side, self.field.side) <= WORK_PER_CALL {
            return;
        }
        for visit in std::mem::take(&mut self.plan.visits) {
            let rect = visit.rect;
            let bands = self.work_of(&visit).div_ceil(WORK_PER_CALL);
            let height = rect.height.div_ceil(bands).next_multiple_of(2) as i64;
            let band = |top: i64| Rect::between(rect.columns(), top..rect.rows().end.min(top + height));
            self.plan.visits.extend(rect.rows().step_by(height as usize).map(|top| Visit { rect: band(top), ..visit }));
        }
    }

    /// Steps the visits up to `end`, and gives the work of cache misses.
    fn visit(&mut self, end: usize, odd: bool, threads: usize, workers: &mut Workers) -> Result<Work> {
        while self.visitors.len() < threads.min(self.most_visitors) {
            self.visitors.push(Visitor { stepper: self.kernel.stepper(self.field.side, self.cache_bytes)?, work: 0 });
        }
        let Self { field, kernel, plan, visitors, .. } = self;
        let mut output = &mut plan.output[plan.written..];
        let jobs = plan.visits[plan.done..end].iter().map(|visit| {
            plan.written += visit.output_len();
            (visit.rect, output.split_off_mut(..visit.output_len()).expect("there is room for every visit"))
        });
        let threads = threads.min(visitors.len());
        workers.run(&mut visitors[..threads], jobs, |Visitor { stepper, work }, (rect, output)| {
            let window = &mut stepper.window;
            let seen = window.frame(rect);
            vectorize!(kernel.backend, _simd => field.gather(seen, window));
            if has_ghosts(&field.topology, seen) {
                for ((x, y), cell) in ghosts(&field.topology, seen) {
                    window.cells[(y - seen.y) as usize * window.stride + (x - seen.x) as usize] =
                        field.state(cell.0, cell.1);
                }
            }
            *work += stepper.step(odd, output);
        });
        plan.done = end;
        Ok(visitors.iter_mut().map(|visitor| std::mem::take(&mut visitor.work)).sum())
    }

    fn commit(&mut self) {
        let Self { field, plan, changed, .. } = self;
        changed.clear();
        let mut output = &plan.output[..];
        vectorize!(self.kernel.backend, simd => for visit in &plan.visits {
            changed.extend(field.commit(simd, visit.tile, visit.rect, output));
            output = &output[visit.output_len()..];
        });
        plan.visits.clear();
    }
}
