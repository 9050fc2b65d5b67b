//! Splits what repeats into the smallest objects that would do so alone, and names them.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::cycle::{Cycle, Part, Placed};
use super::lab::Lab;
use super::motion::Velocity;
use super::partition::Partition;
use super::shape;
use crate::control::Control;
use crate::engine::Work;
use crate::error::Result;
use crate::format::apgcode;
use crate::geometry::{AROUND, Point, Rect};
use crate::rule::Neighbourhood;

/// The limits of an apgcode, which are apgsearch's: the cells in a phase's box with a border, and the characters.
const MOST_AREA: u64 = 40_000;
const LONGEST_CODE: usize = 1280;
const CELLS_PER_CHARACTER: u64 = 5;
/// The work of following one cell through a generation.
const FOLLOW_WORK: Work = 300;

/// What an apgcode says after its `x`: the kind of object, and its population or period.
pub fn kind_and_size(velocity: Velocity, population: usize) -> String {
    match velocity.period {
        period if !velocity.is_zero() => format!("q{period}"),
        1 => format!("s{population}"),
        period => format!("p{period}"),
    }
}

/// Finds the canonical apgcode as an object's phases go by.
#[derive(Default)]
pub struct Namer {
    best: Option<String>,
}

impl Namer {
    /// Whether a phase is small enough to have a code.
    pub fn wants(lab: &Lab, time: u64, bounds: Rect) -> bool {
        // Under B0 a code is read as of an even generation.
        lab.kernel.transition.can_be_period(time + u64::from(lab.starts_odd))
            && (bounds.width + 2).saturating_mul(bounds.height + 2) <= MOST_AREA
    }

    /// Whether a phase with this population could have a code as short as the best so far.
    pub fn could_improve(&self, population: u64) -> bool {
        self.best.as_ref().is_none_or(|best| population <= CELLS_PER_CHARACTER * best.len() as u64)
    }

    pub fn offer(&mut self, lab: &Lab, phase: &[Point]) {
        let codes = lab
            .symmetries
            .iter()
            .map(|turn| apgcode::encode(&phase.iter().map(|&cell| turn.apply(cell)).collect::<Vec<_>>()));
        self.best = codes
            .filter(|code| code.len() <= LONGEST_CODE)
            .chain(self.best.take())
            .min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    }

    pub fn finish(self, velocity: Velocity, population: usize) -> String {
        let prefix = kind_and_size(velocity, population);
        self.best.map_or_else(|| format!("ov_{prefix}"), |cells| format!("x{prefix}_{cells}"))
    }
}

impl Lab {
    /// The objects in a cycle.
    pub fn objects<'a>(&mut self, cycle: &'a Cycle, control: &mut Control) -> Result<&'a [Part]> {
        if let Some(objects) = cycle.objects.get() {
            return Ok(objects);
        }
        let mut objects = Vec::new();
        for part in self.parts(cycle, control)? {
            let alone = self.cycle(&part, cycle.velocity.period, control)?;
            let alone = alone.as_ref().map_or(cycle, |placed| &placed.cycle);
            let mut namer = Namer::default();
            for (time, phase) in (0..).zip(&alone.phases) {
                if Namer::wants(self, time, shape::bounds(phase)) {
                    namer.offer(self, phase);
                }
            }
            let apgcode = namer.finish(alone.velocity, part.len());
            objects.push(Part { cells: part, velocity: alone.velocity, apgcode });
        }
        Ok(cycle.objects.get_or_init(|| objects))
    }

    /// How many of each object there are.
    pub fn count_objects(&mut self, all: &[Placed], control: &mut Control) -> Result<BTreeMap<String, u64>> {
        let mut counts = BTreeMap::new();
        for placed in all {
            for object in self.objects(&placed.cycle, control)? {
                *counts.entry(object.apgcode.clone()).or_default() += 1;
            }
        }
        Ok(counts)
    }

    /// The first phase, in parts that each evolve alone just as they do together.
    ///
    /// Touching cells start as one part. Parts are then followed round the cycle, and united
    /// wherever together they decide a cell differently, until a whole lap unites none.
    fn parts(&mut self, cycle: &Cycle, control: &mut Control) -> Result<Vec<Vec<Point>>> {
        let first = &cycle.phases[0];
        let mut parts = shape::connect(first, 1, control)?;
        let mut united = true;
        while united && (0..first.len()).any(|i| parts.find(i) != 0) {
            united = false;
            let mut owners: HashMap<Point, usize> = first.iter().copied().zip(0..).collect();
            for time in 0..cycle.velocity.period {
                self.runner.spend(FOLLOW_WORK * owners.len() as u64, control)?;
                owners = self.follow(&owners, time, &mut parts, &mut united);
            }
            for (i, cell) in shape::moved(first, cycle.velocity.shift).enumerate() {
                united |= owners.get(&cell).is_some_and(|&owner| parts.unite(i, owner));
            }
        }
        Ok(parts.groups(first.iter().copied()))
    }

    /// The live cells one generation later, each with the part that it belongs to.
    fn follow(
        &self,
        owners: &HashMap<Point, usize>,
        time: u64,
        parts: &mut Partition,
        united: &mut bool,
    ) -> HashMap<Point, usize> {
        let odd = self.starts_odd ^ (time % 2 == 1);
        let gives_life = |cells: Neighbourhood| self.kernel.transition.next(cells, odd);
        let mut candidates: Vec<Point> =
            owners.keys().flat_map(|&(x, y)| AROUND.map(|(dx, dy)| (x + dx, y + dy))).collect();
        shape::sort(&mut candidates);
        candidates.dedup();
        let mut next = HashMap::default();
        for cell in candidates {
            let near = parts_near(cell, owners, parts);
            let (nearest, _) = near[0];
            let lives = gives_life(near.iter().map(|&(_, cells)| cells).collect());
            let mut makers = near.iter().filter(|&&(_, cells)| gives_life(cells)).map(|&(part, _)| part);
            // Parts are independent here if one alone makes a cell that lives, or none makes a cell that does not.
            if makers.clone().count() != usize::from(lives) {
                near.iter().for_each(|&(other, _)| *united |= parts.unite(nearest, other));
            }
            if lives {
                next.insert(cell, makers.next().unwrap_or(nearest));
            }
        }
        next
    }
}

/// Each part that has cells in the square round `(x, y)`, with those cells.
fn parts_near((x, y): Point, owners: &HashMap<Point, usize>, parts: &mut Partition) -> Vec<(usize, Neighbourhood)> {
    let mut near: Vec<(usize, Neighbourhood)> = Vec::new();
    for (dx, dy) in AROUND {
        let Some(&owner) = owners.get(&(x + dx, y + dy)) else { continue };
        let part = parts.find(owner);
        let cell = Neighbourhood::only((dx, dy));
        match near.iter_mut().find(|(known, _)| *known == part) {
            Some((_, cells)) => *cells = *cells | cell,
            None => near.push((part, cell)),
        }
    }
    near
}
