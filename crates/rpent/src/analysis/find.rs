//! Finds the isolated copies of one pattern in another, in every orientation and phase.

use std::fmt;

use foldhash::HashMap;
use num_bigint::{BigInt, BigUint};

use super::identify::Identity;
use super::unroll;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Orientation};
use crate::memory;
use crate::options::{Engine, Options};
use crate::pattern::{Pattern, Setting};
use crate::quadtree::{Operation, Tree};
use crate::universe::Universe;

/// With the digits of its four numbers, and room to sort.
const BYTES_PER_MATCH: usize = 2 * size_of::<Match>();
const MATCHES_PER_POLL: usize = 1 << 14;

/// One copy of the pattern that was looked for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Match {
    /// The box of its live cells.
    pub bounds: Bounds,
    /// The generations by which the pattern is advanced to look like this copy.
    pub phase: u64,
    /// How it is then turned. Of several ways that give the same cells, this is the one with the earliest phase.
    pub orientation: Orientation,
}

/// Every copy that [`Pattern::find`] found. They may be far too many to list.
pub struct Matches {
    /// Each form as a match at (0, 0), with a live cell at the corner of each of its copies.
    forms: Vec<(Match, Tree)>,
    warnings: Vec<String>,
    memory_limit: usize,
}

impl Matches {
    /// How many there are.
    pub fn count(&self) -> BigUint {
        self.forms.iter().map(|(_, corners)| corners.population()).sum()
    }

    /// Each in turn, and only as they are asked for. The order is fixed, but is not reading order.
    pub fn iter(&self) -> impl Iterator<Item = Match> + '_ {
        self.forms.iter().flat_map(|(form, corners)| {
            corners.cells().map(|(x, y)| Match { bounds: Bounds { x, y, ..form.bounds.clone() }, ..*form })
        })
    }

    /// At most `limit` of them, in reading order. The list must fit in the memory limit of the search.
    pub fn list(&self, limit: usize, control: &mut Control) -> Result<Vec<Match>> {
        let len = usize::try_from(self.count()).map_or(limit, |count| count.min(limit));
        if len > self.memory_limit / BYTES_PER_MATCH {
            return Err(Error::out_of_memory());
        }
        let mut matches = memory::allocate(len)?;
        for found in self.iter().take(len) {
            matches.push(found);
            if matches.len().is_multiple_of(MATCHES_PER_POLL) {
                control.poll()?;
            }
        }
        matches.sort_by(|a, b| (&a.bounds.y, &a.bounds.x).cmp(&(&b.bounds.y, &b.bounds.x)));
        control.poll()?;
        Ok(matches)
    }

    /// Where the search could not look.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Debug for Matches {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Matches").field("count", &self.count()).finish_non_exhaustive()
    }
}

impl Pattern {
    /// Every copy of `needle` that no other live cell touches, in each orientation that this pattern's rule has.
    /// An oscillator, a spaceship, a gun or a puffer under that rule is found in each phase of its period.
    ///
    /// ```
    /// use rpent::{Pattern, Universe};
    ///
    /// let mut universe = Universe::from_pattern(&Pattern::builtin("gosper-gun")?);
    /// universe.advance(30_000_000_000)?;
    /// let gliders = universe.to_pattern()?.find(&Pattern::builtin("glider")?)?;
    /// assert_eq!(gliders.count(), 1_000_000_000u32.into());
    /// # Ok::<(), rpent::Error>(())
    /// ```
    pub fn find(&self, needle: &Self) -> Result<Matches> {
        self.find_with(needle, 1, Options::new(), &mut Control::new())
    }

    /// [`find`](Self::find) under a [`Control`]. The cells within `margin` of a copy's live cells must be dead. So with
    /// 0 it may be part of something larger, and with 2 nothing affects it in the next generation.
    pub fn find_with(&self, needle: &Self, margin: u32, options: Options, control: &mut Control) -> Result<Matches> {
        let limit = options.max_memory;
        self.rule().require_binary("finding a pattern")?;
        let mut forms = Vec::new();
        let (phases, mut warnings) = self.phases_of(needle, options, control)?;
        let mut seen: HashMap<u64, Vec<Tree>> = HashMap::default();
        let mut universe = Universe::with_options(&phases.first, options.engine(Engine::Auto))?;
        let symmetries = self.setting.transition()?.symmetries();
        for phase in (0..phases.period).step_by(phases.interval) {
            let cells = universe.to_pattern()?.placed_at_with(0, 0, options, control)?.cells.live;
            let bounds = cells.bounds().unwrap_or_default();
            for &orientation in &symmetries {
                let live = cells.turned_in(&bounds, orientation, limit, control)?;
                let alike = seen.entry(live.fingerprint()).or_default();
                if !alike.iter().any(|earlier| earlier.same_cells(&live)) {
                    let form = Match { bounds: live.bounds().unwrap_or_default(), phase, orientation };
                    forms.push((form, self.corners_of(&live, margin, limit, control)?));
                    alike.push(live);
                }
            }
            control.aside(|control| universe.advance_with(phases.interval, control))?;
        }
        forms.retain(|(_, corners)| !corners.is_empty());
        warnings.extend(unroll::warning(self));
        Ok(Matches { forms, warnings, memory_limit: limit })
    }

    /// A pattern with a live cell at each (x, y) by which `live` can be moved onto live cells of this one, while `dead`
    /// is moved onto dead ones. It does not turn them, or look across the edges of a grid.
    pub fn places_of(&self, live: &Self, dead: &Self, options: Options, control: &mut Control) -> Result<Self> {
        let places = self.cells.live.places_of(&live.cells.live, &dead.cells.live, options.max_memory, control)?;
        Ok(Self::new(places, self.bare().setting))
    }

    fn corners_of(&self, live: &Tree, margin: u32, limit: usize, control: &mut Control) -> Result<Tree> {
        let dead = spread(live, margin, limit, control)?.combined(live, Operation::Difference, limit, control)?;
        let size = live.bounds().unwrap_or_default();
        match unroll::with_margin(self, &(size.width.max(size.height) + margin), limit, control)? {
            Some((cells, grid)) => cells.places_of(live, &dead, limit, control)?.cropped(&grid, limit, control),
            None => self.cells.live.places_of(live, &dead, limit, control),
        }
    }

    /// The needle under this pattern's rule, and a warning if it may have phases that are not known.
    fn phases_of(&self, needle: &Self, options: Options, control: &mut Control) -> Result<(Phases, Vec<String>)> {
        let setting = Setting { generation: self.generation().clone(), ..self.bare().setting };
        let first = Self::new(needle.cells.live.clone(), setting);
        let interval = if first.setting.transition()?.alternates() { 2 } else { 1 };
        // Such a board's cells mean something else on the plane.
        let can_run = !self.setting.transition()?.fills_empty_space();
        let identity = if can_run { control.aside(|control| first.identify_briefly(options, control))? } else { None };
        let (period, is_known) = match identity {
            Some(Identity::Oscillator(object) | Identity::Spaceship(object)) => (object.period, true),
            Some(Identity::Gun(source) | Identity::Puffer(source)) => (source.period, true),
            None | Some(Identity::Unknown { .. }) => (1, false),
            Some(_) => (1, true),
        };
        let warning = "no period was found for the pattern to look for, so only the phase given was looked for";
        Ok((Phases { first, period, interval }, Vec::from_iter((!is_known).then(|| warning.into()))))
    }
}

struct Phases {
    first: Pattern,
    period: u64,
    /// Under a background that blinks, only every other phase can be there.
    interval: usize,
}

/// Every cell within `margin` of a live one.
fn spread(cells: &Tree, margin: u32, limit: usize, control: &mut Control) -> Result<Tree> {
    let back = -BigInt::from(margin);
    let side = 2 * u64::from(margin) + 1;
    let mut spread = cells.translated(&back, &back, limit, control)?;
    for [across, down] in [[1, 0], [0, 1]] {
        let mut covered = 1;
        while covered < side {
            let distance = covered.min(side - covered);
            let moved = spread.translated(&(across * distance).into(), &(down * distance).into(), limit, control)?;
            spread = spread.combined(&moved, Operation::Union, limit, control)?;
            covered += distance;
        }
    }
    Ok(spread)
}
