//! Splits what repeats into the smallest objects that would do so alone, and names them.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::lab::{Cycle, Lab, Placed};
use super::motion::Velocity;
use super::shape::{self, Partition, Point};
use crate::control::Control;
use crate::error::Result;
use crate::format::apgcode;
use crate::geometry::Rect;
use crate::rule::table::cell;

/// Finds the canonical apgcode as an object's phases go by.
#[derive(Default)]
pub struct Namer {
    best: Option<String>,
}

impl Namer {
    /// Whether a phase is small enough to have a code. The limits are apgsearch's.
    pub fn wants(lab: &Lab, time: u64, bounds: Rect) -> bool {
        // Under B0 a code is read as of an even generation.
        lab.can_be_period(time + u64::from(lab.starts_odd))
            && (bounds.width + 2).saturating_mul(bounds.height + 2) <= 40_000
    }

    pub fn offer(&mut self, lab: &Lab, phase: &[Point]) {
        let codes = lab
            .symmetries
            .iter()
            .map(|turn| apgcode::encode(&phase.iter().map(|&cell| turn.apply(cell)).collect::<Vec<_>>()));
        self.best = codes
            .filter(|code| code.len() <= 1280)
            .chain(self.best.take())
            .min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    }

    pub fn finish(self, velocity: Velocity, population: usize) -> String {
        let prefix = match velocity.period {
            period if !velocity.is_zero() => format!("q{period}"),
            1 => format!("s{population}"),
            period => format!("p{period}"),
        };
        self.best.map_or_else(|| format!("ov_{prefix}"), |cells| format!("x{prefix}_{cells}"))
    }
}

impl Lab {
    /// The apgcodes of the objects in a cycle.
    pub fn objects<'a>(&mut self, cycle: &'a Cycle, control: &mut Control) -> Result<&'a [String]> {
        if let Some(codes) = cycle.objects.get() {
            return Ok(codes);
        }
        let mut codes = Vec::new();
        for part in self.parts(cycle, control)? {
            let alone = self.cycle(&part, cycle.velocity.period, control)?;
            let alone = alone.as_ref().map_or(cycle, |placed| &placed.cycle);
            let mut namer = Namer::default();
            for (_, phase) in
                (0..).zip(&alone.phases).filter(|(time, phase)| Namer::wants(self, *time, shape::bounds(phase)))
            {
                namer.offer(self, phase);
            }
            codes.push(namer.finish(alone.velocity, part.len()));
        }
        Ok(cycle.objects.get_or_init(|| codes))
    }

    /// How many of each object there are.
    pub fn count_objects(&mut self, all: &[Placed], control: &mut Control) -> Result<BTreeMap<String, u64>> {
        let mut counts = BTreeMap::new();
        for placed in all {
            for code in self.objects(&placed.cycle, control)? {
                *counts.entry(code.clone()).or_default() += 1;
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
                self.plane.spend(300 * owners.len() as u64, control)?;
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
        let table = &self.kernel.tables[(time + u64::from(self.starts_odd)) as usize % 2];
        let mut candidates: Vec<Point> =
            owners.keys().flat_map(|&(x, y)| cell::offsets().map(move |(dx, dy)| (x + dx, y + dy))).collect();
        shape::sort(&mut candidates);
        candidates.dedup();
        let mut next = HashMap::default();
        for (x, y) in candidates {
            let neighbour = |(dx, dy)| Some((parts.find(*owners.get(&(x + dx, y + dy))?), cell::at(dx, dy)));
            let near: Vec<(usize, usize)> = cell::offsets().filter_map(neighbour).collect();
            let alone = |part: usize| table.next(near.iter().filter(|near| near.0 == part).map(|near| near.1).sum());
            let mut makers: Vec<usize> = near.iter().map(|near| near.0).filter(|&part| alone(part)).collect();
            makers.sort_unstable();
            makers.dedup();
            let lives = table.next(near.iter().map(|near| near.1).sum());
            if makers.len() != usize::from(lives) {
                near.iter().for_each(|other| *united |= parts.unite(near[0].0, other.0));
            }
            if lives {
                next.insert((x, y), makers.first().copied().unwrap_or(near[0].0));
            }
        }
        next
    }
}
