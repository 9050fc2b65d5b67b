//! The part of a pattern that is worth a picture: all but the ships that have left it behind.

use num_bigint::BigUint;

use super::lab::{self, Lab};
use super::motion::{Velocity, clear_after};
use super::shape;
use crate::control::Control;
use crate::error::{ErrorKind, Result};
use crate::geometry::{Bounds, Rect};
use crate::options::Options;
use crate::pattern::Pattern;

/// A larger pattern would take longer to go through than to draw.
const MOST_CELLS: u32 = 100_000;
/// The longest period of a ship that is left out, and the most cells.
const SHIP_PERIOD: u64 = 16;
const SHIP_CELLS: usize = 256;
/// A ship that is leaving is still shown within a margin round the rest: at least this many cells, and at least one
/// part in this of the rest's longer side.
const LEAST_MARGIN: u64 = 16;
const MARGIN_PART: u64 = 8;

/// Finds that part in one generation of a pattern after another.
pub struct Focus {
    /// For even and odd generations, since a lab starts every run at one parity.
    labs: [Option<Lab>; 2],
    options: Options,
    /// An earlier generation had something other than ships.
    has_had_core: bool,
}

impl Focus {
    pub fn new(options: Options) -> Self {
        Self { labs: [None, None], options, has_had_core: false }
    }

    pub fn can_judge(population: &BigUint) -> bool {
        *population <= MOST_CELLS.into()
    }

    /// The box of the cells that matter, if any do.
    pub fn bounds(&mut self, pattern: &Pattern, control: &mut Control) -> Result<Option<Bounds>> {
        let Some(all) = pattern.bounds() else { return Ok(None) };
        let can_find_ships = pattern.setting.transition().is_ok_and(|transition| !transition.fills_empty_space());
        if !Self::can_judge(&pattern.population()) || !can_find_ships {
            return Ok(Some(all));
        }
        match self.without_leavers(pattern, control) {
            Ok(Some(rect)) => {
                self.has_had_core = true;
                Ok(Some(Bounds::new(all.x + rect.x, all.y + rect.y, rect.width, rect.height)))
            }
            Ok(None) => Ok((!self.has_had_core).then_some(all)),
            Err(error) if matches!(error.kind(), ErrorKind::TooLarge | ErrorKind::OutOfMemory) => Ok(Some(all)),
            Err(error) => Err(error),
        }
    }

    /// Counted from the corner of the pattern's box. `None` if there is nothing but ships.
    fn without_leavers(&mut self, pattern: &Pattern, control: &mut Control) -> Result<Option<Rect>> {
        let options = self.options;
        let lab = match &mut self.labs[usize::from(pattern.setting.is_odd())] {
            Some(lab) => lab,
            none => none.insert(Lab::for_pattern(pattern, options)?),
        };
        let mut core: Option<Rect> = None;
        let mut ships: Vec<(Rect, Velocity)> = Vec::new();
        for cluster in shape::clusters(&lab::list_cells(pattern, options, control)?, control)? {
            let rect = shape::bounds(&cluster);
            // Whatever is within the box so far cannot change it, so most clusters need not be run.
            if core.is_some_and(|core| core.contains(rect)) {
                continue;
            }
            let cycle = if cluster.len() <= SHIP_CELLS { lab.cycle(&cluster, SHIP_PERIOD, control)? } else { None };
            match cycle.map(|placed| placed.cycle.velocity).filter(|velocity| !velocity.is_zero()) {
                Some(velocity) => ships.push((rect, velocity)),
                None => core = Some(core.map_or(rect, |core| core.union(rect))),
            }
        }
        let Some(core) = core else { return Ok(None) };
        let shown = core.grown(LEAST_MARGIN.max(core.width.max(core.height) / MARGIN_PART));
        let has_left = |&(ship, velocity): &(Rect, Velocity)| {
            !shown.overlaps(ship) && clear_after(ship, core, &[velocity]) == Some(0)
        };
        Ok(Some(ships.iter().filter(|ship| !has_left(ship)).fold(core, |all, &(ship, _)| all.union(ship))))
    }
}
