//! What agrees in one frame, and what it makes when it is run alone.

use foldhash::{HashMap, HashSet};

use super::frames::{self, Cluster, Frame};
use crate::analysis::cycle::Placed;
use crate::analysis::lab::Lab;
use crate::analysis::motion::{REACH, Velocity};
use crate::analysis::shape;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Point, Rect, ones};

/// The longest period of a product, or of ash. A Cordership's is 96.
pub const LONGEST_PRODUCT_PERIOD: u64 = 512;
/// The generations between two looks at the box round a core.
const ENVELOPE_INTERVAL: u64 = 12;

/// A gun or a puffer, with its stream or trail so far.
pub struct Core {
    pub velocity: Velocity,
    /// What one period makes, as it stands at the end of the first.
    pub product: Vec<Placed>,
    cells: Vec<Point>,
    /// A box that holds it, and the product that it is making, if the box moves at the velocity.
    pub(super) envelope: Rect,
}

impl Core {
    /// Whether it moves, and makes nothing but spaceships.
    pub fn is_rake(&self) -> bool {
        !self.velocity.is_zero() && self.product.iter().all(|placed| !placed.cycle.velocity.is_zero())
    }

    /// Adds its cells after a whole number of periods, with those of all that it has made by then.
    pub(super) fn add_cells_at(&self, time: u64, cells: &mut Vec<Point>) {
        let Velocity { shift: (dx, dy), period } = self.velocity;
        let laps = (time / period) as i64;
        cells.extend(shape::moved(&self.cells, (laps * dx, laps * dy)));
        for lap in 0..laps {
            let age = (laps - lap - 1) * period as i64;
            let made = self.product.iter().flat_map(|placed| placed.cells_at(age));
            cells.extend(made.map(|(x, y)| (x + lap * dx, y + lap * dy)));
        }
    }
}

impl Lab {
    /// The core in a frame, if there is one. Its clusters are then marked as taken.
    pub(super) fn take_core(
        &mut self,
        clusters: &[Cluster],
        frame: &Frame,
        is_taken: &mut [bool],
        control: &mut Control,
    ) -> Result<Option<Core>> {
        let velocity = frame.velocity;
        let mut is_member: Vec<bool> =
            frame.agrees.iter().zip(&*is_taken).map(|(&agrees, &is_taken)| agrees && !is_taken).collect();
        drop_coincidences(clusters, velocity, &mut is_member);
        let mut cells = frames::cells_of(clusters, |i| is_member[i]);
        let envelope = self.run_lap(&cells, velocity, control)?;
        let (dx, dy) = velocity.shift;
        let (back, made): (Vec<_>, Vec<_>) =
            self.runner.cells(control)?.into_iter().partition(|&(x, y)| shape::contains(&cells, (x - dx, y - dy)));
        if back.len() < cells.len() || made.is_empty() {
            return Ok(None);
        }
        let Some(product) = self.take_apart(&made, LONGEST_PRODUCT_PERIOD, control)? else { return Ok(None) };
        if velocity.is_zero() {
            let history = self.history(&cells, velocity.period, control)?;
            drop_bystanders(clusters, history, &mut is_member);
            cells = frames::cells_of(clusters, |i| is_member[i]);
        }
        is_taken.iter_mut().zip(is_member).for_each(|(is_taken, is_member)| *is_taken |= is_member);
        Ok(Some(Core { velocity, product, cells, envelope }))
    }

    /// Runs cells for a period, and gives a box that holds them if it moves at the velocity.
    fn run_lap(&mut self, cells: &[Point], velocity: Velocity, control: &mut Control) -> Result<Rect> {
        let mut envelope = shape::bounds(cells);
        self.runner.load(cells, control)?;
        while self.runner.time < velocity.period {
            self.runner.advance(ENVELOPE_INTERVAL.min(velocity.period - self.runner.time), control)?;
            if let Some(now) = self.runner.tiles.extent() {
                envelope = envelope.union(velocity.rewind(now, self.runner.time));
            }
        }
        // Between two looks, the cells and the box may each have moved at the speed of light.
        Ok(envelope.grown(2 * ENVELOPE_INTERVAL))
    }

    /// Every cell that is alive at some time in these generations.
    fn history(&mut self, cells: &[Point], generations: u64, control: &mut Control) -> Result<HashSet<Point>> {
        let mut squares = HashMap::default();
        self.runner.load(cells, control)?;
        for _ in 0..generations {
            for (square, rows) in self.runner.tiles.occupied() {
                let seen = squares.entry((square.x, square.y)).or_insert(*rows);
                seen.iter_mut().zip(rows).for_each(|(seen, row)| *seen |= row);
            }
            self.runner.advance(1, control)?;
        }
        let mut history = HashSet::default();
        for ((left, top), rows) in squares {
            for (y, row) in (top..).zip(rows) {
                history.extend(ones(row.into()).map(|x| (left + i64::from(x), y)));
            }
        }
        Ok(history)
    }
}

/// Drops each member that agrees only because an object from outside comes to its place, as ash often does. Those
/// whose places it takes in its turn go too.
fn drop_coincidences(clusters: &[Cluster], velocity: Velocity, is_member: &mut [bool]) {
    let (members, mut outsiders): (Vec<usize>, Vec<usize>) = (0..clusters.len()).partition(|&i| is_member[i]);
    let owners: HashMap<Point, usize> =
        members.into_iter().flat_map(|i| clusters[i].cells.iter().map(move |&cell| (cell, i))).collect();
    let (dx, dy) = velocity.shift;
    while let Some(outsider) = outsiders.pop() {
        for (x, y) in clusters[outsider].plain.iter().flat_map(|placed| placed.cells_at(velocity.period as i64)) {
            if let Some(&owner) = owners.get(&(x - dx, y - dy))
                && std::mem::take(&mut is_member[owner])
            {
                outsiders.push(owner);
            }
        }
    }
}

/// Ash agrees in a gun's frame as well as the gun does. This drops the ash that nothing in the `history` comes near.
fn drop_bystanders(clusters: &[Cluster], mut history: HashSet<Point>, is_member: &mut [bool]) {
    let mut ash = Vec::new();
    for (i, cluster) in clusters.iter().enumerate().filter(|&(i, _)| is_member[i]) {
        if let Some(placed) = cluster.plain.as_ref().filter(|placed| placed.cycle.velocity.is_zero()) {
            let phases = 0..placed.cycle.velocity.period as i64;
            ash.push((i, phases.flat_map(|time| placed.cells_at(time)).collect::<Vec<_>>()));
        }
    }
    ash.iter().flat_map(|(_, cells)| cells).for_each(|cell| _ = history.remove(cell));
    let is_approached = |&(x, y): &Point| {
        let near = Rect::new(x, y, 1, 1).grown(REACH);
        near.rows().any(|y| near.columns().any(|x| history.contains(&(x, y))))
    };
    for (i, cells) in ash {
        is_member[i] = cells.iter().any(is_approached);
    }
}
