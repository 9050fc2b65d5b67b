//! One step: plan the visits, and make them on any thread.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::ByteTiles;
use super::field::Field;
use crate::engine::{Stepped, Work};
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect};
use crate::kernel::backend::vectorize;
use crate::kernel::states::{CHUNK, StateKernel, StateWindow};
use crate::quadtree::LEAF_SIDE;
use crate::topology::{Edges, Topology};
use crate::workers::Workers;

/// The work of planning a visit, and of moving a chunk into a window and back.
const VISIT_WORK: Work = 120;
const MOVE_WORK: Work = 3;
/// A call returns after about this much work, even within a step, so that it can be stopped.
const WORK_PER_CALL: Work = 10_000_000;
/// A thread is worth waking for this much.
const WORK_PER_THREAD: Work = 60_000;
const NO_VISIT: u32 = u32::MAX;

/// Cells of one tile that may change.
#[derive(Clone, Copy)]
struct Visit {
    tile: usize,
    rect: Rect,
    is_made: bool,
    /// Those that did.
    changed: Option<Rect>,
}

/// The step that is under way.
#[derive(Default)]
pub struct Plan {
    generations: usize,
    visits: Vec<Visit>,
    /// While planning, each tile's visit. It is cleared if that fails.
    pub visit_of: Vec<u32>,
    /// The first visit that has not been made.
    done: usize,
}

impl Plan {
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
                    self.visits.push(Visit { tile, rect, is_made: false, changed: None });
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

fn fill(window: &mut StateWindow, field: &Field, kernel: &StateKernel) {
    vectorize!(kernel.backend, simd => field.gather(simd, window));
    let StateWindow { rect, stride, .. } = *window;
    if has_ghosts(&field.topology, rect) {
        for ((x, y), cell) in ghosts(&field.topology, rect) {
            window.cells_mut()[(y - rect.y) as usize * stride + (x - rect.x) as usize] = field.state(cell.0, cell.1);
        }
    }
}

impl ByteTiles {
    /// The work of a visit, if no cache misses.
    fn work_for(kernel: &StateKernel, width: usize, height: usize, generations: usize) -> Work {
        let margins = 2 * generations * kernel.reach();
        let chunks = (width + margins).div_ceil(CHUNK) * (height + margins);
        VISIT_WORK + MOVE_WORK * chunks as Work + kernel.work_for(width, height, generations)
    }

    /// That of a generation, for as many cells as the policy calls a leaf, in a tile that is all awake.
    pub fn work_per_leaf(kernel: &StateKernel) -> f64 {
        let side = kernel.best_side();
        let stride = kernel.best_stride();
        Self::work_for(kernel, side, side, stride) as f64 / (stride * (side / LEAF_SIDE).pow(2)) as f64
    }

    fn work_left_in(&self, visit: &Visit) -> Work {
        if visit.is_made {
            return 0;
        }
        Self::work_for(&self.kernel, visit.rect.width as usize, visit.rect.height as usize, self.plan.generations)
    }

    pub(super) fn take_step(&mut self, generations: u64, odd: bool, workers: &mut Workers) -> Result<Stepped> {
        if self.plan.visits.is_empty() || generations < self.plan.generations as u64 {
            self.make_plan(generations).inspect_err(|_| self.sweep())?;
        }
        let stride = self.plan.generations as u64;
        if self.plan.visits.is_empty() {
            self.last_stride = Some(self.plan.generations);
            return Ok(Stepped {
                generations: generations / stride * stride,
                work: VISIT_WORK,
                nominal_work: VISIT_WORK,
            });
        }
        let mut end = self.plan.done;
        let mut nominal_work = 0;
        while end < self.plan.visits.len() && nominal_work < WORK_PER_CALL {
            nominal_work += self.work_left_in(&self.plan.visits[end]);
            end += 1;
        }
        let threads = workers.threads().min((nominal_work / WORK_PER_THREAD) as usize).min(end - self.plan.done);
        let work_of_misses = self.visit(end, odd, threads.max(1), workers)?;
        let left = &self.plan.visits[self.plan.done..end];
        nominal_work -= left.iter().map(|visit| self.work_left_in(visit)).sum::<Work>();
        let work = nominal_work + work_of_misses;
        self.plan.done += left.iter().take_while(|visit| visit.is_made).count();
        let is_finished = self.plan.done == self.plan.visits.len();
        if is_finished {
            self.changed.clear();
            self.end_plan();
            self.field.flip();
            self.last_stride = Some(self.plan.generations);
        }
        Ok(Stepped { generations: if is_finished { stride } else { 0 }, work, nominal_work })
    }

    /// Ends the plan, whether or not it is finished. What its visits have written will be written over.
    pub(super) fn end_plan(&mut self) {
        self.changed.extend(self.plan.visits.drain(..).filter_map(|visit| visit.changed));
    }

    fn make_plan(&mut self, generations: u64) -> Result<()> {
        self.end_plan();
        if self.field.len() >= self.next_sweep {
            self.sweep();
        }
        // Only one row of cells can be seen across an edge that is shifted or twisted.
        let longest = if self.field.topology.edges().is_none() { 1 } else { self.kernel.best_stride() };
        let stride = generations.min(longest as u64) as usize;
        // What came back after one step comes back after several of those, if they are all alike.
        let repeats = |last: usize| {
            stride.is_multiple_of(last) && (last.is_multiple_of(2) || !self.kernel.transition.alternates())
        };
        if !self.last_stride.is_none_or(repeats) {
            self.wake_all();
        }
        self.plan.generations = stride;
        let margin = (stride * self.kernel.reach()) as u64;
        let Self { field, plan, changed, .. } = self;
        let topology = field.topology.clone();
        for rect in changed.iter() {
            let near = rect.grown(margin);
            // The window of a cell there goes as far again, and is rounded up.
            near.grown(margin + 1).checked().map_err(|error| error.during("the tile engine"))?;
            let wraps = topology.edges() == Some(Edges::Wrap);
            plan.wake(if wraps { near } else { topology.crop(near) }, field)?;
            if has_ghosts(&topology, near) {
                // On every grid, being neighbours is mutual.
                ghosts(&topology, near).try_for_each(|(_, (x, y))| plan.wake(Rect::new(x, y, 1, 1), field))?;
            }
        }
        plan.visits.iter().for_each(|visit| plan.visit_of[visit.tile] = NO_VISIT);
        plan.visits.sort_unstable_by_key(|visit| visit.tile);
        plan.done = 0;
        self.cut_long_visits();
        self.changed.try_reserve(self.plan.visits.len()).map_err(|_| Error::out_of_memory())
    }

    /// Under a rule with very many weights or a vast table, even one tile may be too much for a call.
    fn cut_long_visits(&mut self) {
        let generations = self.plan.generations;
        let most_work = |width: usize, height: usize| {
            let of_misses = (width * height) as Work * self.kernel.most_work_of_a_miss();
            Self::work_for(&self.kernel, width, height, generations) + of_misses
        };
        if most_work(self.field.side, self.field.side) <= WORK_PER_CALL {
            return;
        }
        for visit in std::mem::take(&mut self.plan.visits) {
            let rect = visit.rect;
            let bands = most_work(rect.width as usize, rect.height as usize).div_ceil(WORK_PER_CALL);
            let height = rect.height.div_ceil(bands).next_multiple_of(2) as i64;
            let band = |top: i64| Rect::between(rect.columns(), top..rect.rows().end.min(top + height));
            self.plan.visits.extend(rect.rows().step_by(height as usize).map(|top| Visit { rect: band(top), ..visit }));
        }
    }

    /// Makes the visits up to `end`, and gives the work of cache misses. It leaves the rest once that is a call's worth.
    fn visit(&mut self, end: usize, odd: bool, threads: usize, workers: &mut Workers) -> Result<Work> {
        while self.visitors.len() < threads.min(self.most_visitors) {
            let stepper = self.kernel.stepper(Self::window_side(&self.kernel), self.cache_bytes)?;
            self.visitors.push(stepper);
        }
        let mut older = std::mem::take(&mut self.field.older);
        let Self { field, kernel, plan, visitors, .. } = self;
        let generations = plan.generations;
        let has_dead_edges = field.topology.edges() == Some(Edges::Dead);
        // The visits are in order, so each takes its own rows from the front of what is left.
        let mut rest: &mut [u8] = bytemuck::cast_slice_mut(&mut older);
        let mut taken = 0;
        let jobs = plan.visits[plan.done..end].iter_mut().filter(|visit| !visit.is_made).map(|visit| {
            let gap = field.place(visit.tile, 0, visit.rect.y) - taken;
            let len = gap + visit.rect.height as usize * field.side;
            taken += len;
            (visit, &mut rest.split_off_mut(..len).expect("its tile is in the field")[gap..])
        });
        let threads = threads.min(visitors.len());
        let work = AtomicU64::new(0);
        workers.run(&mut visitors[..threads], jobs, |stepper, (visit, older)| {
            if work.load(Ordering::Relaxed) >= WORK_PER_CALL {
                return;
            }
            stepper.window.open(visit.rect, generations);
            fill(&mut stepper.window, field, kernel);
            let seen = stepper.window.rect;
            let grid = (has_dead_edges && !field.topology.holds(seen)).then(|| field.topology.crop(seen));
            if let missed @ 1.. = stepper.advance(generations, odd, grid) {
                work.fetch_add(missed, Ordering::Relaxed);
            }
            visit.is_made = true;
            visit.changed =
                vectorize!(kernel.backend, simd => field.scatter(simd, visit.tile, visit.rect, &stepper.window, older));
        });
        field.older = older;
        Ok(work.into_inner())
    }
}
