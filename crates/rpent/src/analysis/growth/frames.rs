//! Finds the shifts under which parts of a pattern look the same some time later.

use std::cmp::Reverse;

use foldhash::HashMap;
use num_integer::Integer;

use crate::analysis::cycle::Placed;
use crate::analysis::lab::Lab;
use crate::analysis::motion::Velocity;
use crate::analysis::shape;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::Point;

/// A cluster that repeats alone within this time is a plain object.
const LONGEST_PLAIN_PERIOD: u64 = 32;
/// A soup with every symmetry may send a puffer in each of eight directions, and ships beside them.
const MOST_FRAMES: usize = 16;
/// The clusters on which one shift is compared with another.
const MOST_WITNESSES: usize = 256;
/// A shorter period is tried if one active cell in this many is back. The others may be oscillators that stand by.
const LEAST_PART_BACK: usize = 16;

/// Cells that no others can affect in the next generation.
pub struct Cluster {
    pub cells: Vec<Point>,
    /// `None` if it is *active*: it does not soon repeat alone.
    pub plain: Option<Placed>,
}

impl Cluster {
    pub fn is_active(&self) -> bool {
        self.plain.is_none()
    }

    fn is_in(&self, later: &[Point], shift: Point) -> bool {
        shape::moved(&self.cells, shift).all(|cell| shape::contains(later, cell))
    }
}

/// A way to move with part of a pattern.
#[derive(Clone)]
pub struct Frame {
    pub velocity: Velocity,
    /// For each cluster, whether the same cells are at its shifted place a period later.
    pub agrees: Vec<bool>,
}

impl Frame {
    fn new(clusters: &[Cluster], later: &[Point], velocity: Velocity) -> Self {
        Self { velocity, agrees: clusters.iter().map(|cluster| cluster.is_in(later, velocity.shift)).collect() }
    }
}

/// The cells of the clusters whose numbers are chosen.
pub fn cells_of(clusters: &[Cluster], is_chosen: impl Fn(usize) -> bool) -> Vec<Point> {
    let chosen = (0..clusters.len()).filter(|&i| is_chosen(i));
    let mut cells: Vec<Point> = chosen.flat_map(|i| clusters[i].cells.iter().copied()).collect();
    shape::sort(&mut cells);
    cells
}

fn population<'a>(clusters: impl Iterator<Item = &'a Cluster>) -> usize {
    clusters.map(|cluster| cluster.cells.len()).sum()
}

/// The cells as they lie from the first of them.
fn outline(cells: &[Point]) -> Vec<Point> {
    shape::moved(cells, (-cells[0].0, -cells[0].1)).collect()
}

/// Frames in which the active clusters agree with the cells that there are a `period` later. There are none unless
/// most of those clusters agree in one or another.
pub fn find(clusters: &[Cluster], later: &[Point], period: u64, control: &mut Control) -> Result<Vec<Frame>> {
    let mut active: Vec<&Cluster> = clusters.iter().filter(|cluster| cluster.is_active()).collect();
    active.sort_by_key(|cluster| Reverse(cluster.cells.len()));
    let mut places: HashMap<Vec<Point>, Vec<Point>> = HashMap::default();
    for cluster in shape::clusters(later, control)? {
        places.entry(outline(&cluster)).or_default().push(cluster[0]);
    }
    let witnesses = || active.iter().copied().step_by(active.len().div_ceil(MOST_WITNESSES));
    let mut frames: Vec<Frame> = Vec::new();
    let mut unexplained = 0;
    for &cluster in &active {
        if frames.iter().any(|frame| cluster.is_in(later, frame.velocity.shift)) {
            continue;
        }
        let (x, y) = cluster.cells[0];
        let copies = places.get(&outline(&cluster.cells)).filter(|_| frames.len() < MOST_FRAMES).into_iter().flatten();
        let shifts = copies.map(|&(later_x, later_y)| (later_x - x, later_y - y));
        let best = shifts
            .filter(|(dx, dy)| dx.unsigned_abs().max(dy.unsigned_abs()) <= period)
            .max_by_key(|&shift| population(witnesses().filter(|witness| witness.is_in(later, shift))));
        match best {
            Some(shift) => {
                control.poll()?;
                frames.push(Frame::new(clusters, later, Velocity { shift, period }));
            }
            None => unexplained += cluster.cells.len(),
        }
    }
    Ok(if 2 * unexplained < population(active.into_iter()) { frames } else { Vec::new() })
}

impl Lab {
    pub(super) fn clusters(&mut self, cells: &[Point], control: &mut Control) -> Result<Vec<Cluster>> {
        let clusters = shape::clusters(cells, control)?.into_iter();
        clusters.map(|cells| Ok(Cluster { plain: self.cycle(&cells, LONGEST_PLAIN_PERIOD, control)?, cells })).collect()
    }

    /// Frames with the speed of `frame` and a part of its period, in which some of its active clusters still agree.
    /// The shortest comes first.
    pub(super) fn shorter_frames(
        &mut self,
        cells: &[Point],
        clusters: &[Cluster],
        frame: &Frame,
        control: &mut Control,
    ) -> Result<Vec<Frame>> {
        let Velocity { shift: (dx, dy), period } = frame.velocity;
        let agreeing = clusters.iter().zip(&frame.agrees).filter(|&(cluster, &agrees)| agrees && cluster.is_active());
        let active: Vec<&Cluster> = agreeing.map(|(cluster, _)| cluster).collect();
        let most_parts = dx.gcd(&dy).gcd(&(period as i64));
        let mut frames = Vec::new();
        self.runner.load(cells, control)?;
        for parts in (2..=most_parts).rev().filter(|parts| most_parts % parts == 0) {
            let velocity = Velocity { shift: (dx / parts, dy / parts), period: period / parts as u64 };
            if !self.kernel.transition.can_be_period(velocity.period) {
                continue;
            }
            self.runner.advance(velocity.period - self.runner.time, control)?;
            let is_back = |cluster: &&Cluster| self.runner.tiles.has_all(shape::moved(&cluster.cells, velocity.shift));
            if LEAST_PART_BACK * population(active.iter().copied().filter(is_back)) > population(active.iter().copied())
            {
                frames.push(Frame::new(clusters, &self.runner.cells(control)?, velocity));
            }
        }
        Ok(frames)
    }
}
