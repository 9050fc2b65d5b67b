//! Splits any pattern, settled or not, into the objects that are there now.
//!
//! ```text
//!     groups = the clusters of cells
//!     for wider and wider radii:
//!         for each group that does not repeat alone:
//!             if it repeats together with the groups within the radius, they become one group
//!     each group that repeats is split into its smallest objects; each other one is listed as it is
//! ```

use std::ops::ControlFlow;

use foldhash::HashSet;
use num_bigint::BigInt;

use super::boxes::BoxTree;
use super::cycle::{Part, Placed};
use super::lab::{self, Lab};
use super::names::common_name;
use super::partition::Partition;
use super::settle::unite_companions;
use super::{shape, unroll};
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Bounds, Point, Rect};
use crate::options::Options;
use crate::pattern::Pattern;

/// Every group is run this long. Those that are not back are run for longer, unless they are many, as in chaos.
const SHORT_PERIOD: u64 = 64;
const LONG_PERIOD: u64 = 4096;
const MOST_LONG_RUNS: usize = 64;
/// How far apart the parts of one object may be.
const RADII: [u64; 5] = [2, 4, 8, 16, 32];
/// An object that lies across the edge of a torus is seen whole if it is no larger than this.
const MARGIN_OF_TORUS: u32 = 128;

/// One of the [objects](Pattern::objects) in a pattern, or a cluster of cells that is not one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Component {
    /// The box of its live cells. On a torus it may reach past the right or the bottom edge.
    pub bounds: Bounds,
    /// Its live cells in reading order, counted from the top-left corner of that box.
    pub cells: Vec<(i64, i64)>,
    /// Its canonical apgcode, unless it was not seen to repeat.
    pub apgcode: Option<String>,
    /// What it is called, if it is well known and the rule is Conway's.
    pub name: Option<&'static str>,
    /// The generations until it looks the same, if it does.
    pub period: Option<u64>,
    /// How far it moves in one period, rightwards and downwards.
    pub displacement: (i64, i64),
}

/// What [`Pattern::objects`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Components {
    /// In the reading order of their corners. Each live cell is in exactly one.
    pub list: Vec<Component>,
    /// Where the search could not look.
    pub warnings: Vec<String>,
}

/// Cells in reading order, and their cycle if they repeat alone.
struct Group {
    cells: Vec<Point>,
    cycle: Option<Placed>,
}

impl Group {
    fn is_ship(&self) -> bool {
        self.cycle.as_ref().is_some_and(|placed| !placed.cycle.velocity.is_zero())
    }
}

/// Cells in reading order, and the object that they are, if any.
type Piece<'a> = (Vec<Point>, Option<&'a Part>);

impl Pattern {
    /// Splits the live cells into still lifes, oscillators and spaceships, each judged alone on the plane. Whatever is
    /// left, such as the moving parts of a gun, is listed in clusters without an apgcode.
    ///
    /// ```
    /// let pair: rpent::Pattern = "2o5b3o$2o!".parse()?;
    /// let names: Vec<_> = pair.objects()?.list.iter().map(|object| object.name).collect();
    /// assert_eq!(names, [Some("block"), Some("blinker")]);
    /// # Ok::<(), rpent::Error>(())
    /// ```
    pub fn objects(&self) -> Result<Components> {
        self.objects_with(Options::new(), &mut Control::new())
    }

    /// [`objects`](Self::objects) under a [`Control`].
    pub fn objects_with(&self, options: Options, control: &mut Control) -> Result<Components> {
        let mut plane = self.clone().without_edges()?;
        let mut torus = None;
        if let Some((cells, grid)) = unroll::with_margin(self, &MARGIN_OF_TORUS.into(), options.max_memory, control)? {
            plane = Self::new(cells, plane.setting);
            torus = Some(grid);
        }
        let corner = plane.bounds().unwrap_or_default();
        self.rule().require_binary("listing objects")?;
        let mut lab = Lab::for_pattern(&plane, options)?;
        let groups = lab.groups(&lab::list_cells(&plane, options, control)?, control)?;
        let mut pieces = Vec::new();
        for group in &groups {
            match &group.cycle {
                Some(placed) => {
                    let parts = lab.objects(&placed.cycle, control)?.iter();
                    pieces.extend(parts.map(|part| (shape::moved(&part.cells, placed.corner).collect(), Some(part))));
                }
                None => pieces.push((group.cells.clone(), None)),
            }
        }
        if let Some(grid) = torus {
            let from_corner = Bounds { x: &grid.x - &corner.x, y: &grid.y - &corner.y, ..grid };
            pieces = each_once(pieces, from_corner.to_rect()?);
        }
        pieces.sort_by_cached_key(|(cells, _)| (cells[0].1, shape::bounds(cells).x));
        let is_life = self.rule().is_life();
        let list = pieces.into_iter().map(|piece| describe(piece, [&corner.x, &corner.y], is_life)).collect();
        Ok(Components { list, warnings: unroll::warning(self).into_iter().collect() })
    }
}

fn describe((cells, object): Piece, [left, top]: [&BigInt; 2], is_life: bool) -> Component {
    let rect = shape::bounds(&cells);
    Component {
        bounds: Bounds::new(left + rect.x, top + rect.y, rect.width, rect.height),
        cells: shape::moved(&cells, (-rect.x, -rect.y)).collect(),
        apgcode: object.map(|object| object.apgcode.clone()),
        name: object.and_then(|object| common_name(&object.apgcode)).filter(|_| is_life),
        period: object.map(|object| object.velocity.period),
        displacement: object.map_or((0, 0), |object| object.velocity.shift),
    }
}

/// Of the pieces of a torus that was laid out, the whole copies that start on the `grid`; and then, without names,
/// whatever those leave of it.
fn each_once(pieces: Vec<Piece>, grid: Rect) -> Vec<Piece> {
    let on_grid = |(x, y): Point| {
        (grid.x + (x - grid.x).rem_euclid(grid.width as i64), grid.y + (y - grid.y).rem_euclid(grid.height as i64))
    };
    let mut listed = HashSet::default();
    let (mut kept, others): (Vec<_>, Vec<_>) = pieces.into_iter().partition(|(cells, _)| {
        let rect = shape::bounds(cells);
        let is_kept = on_grid((rect.x, rect.y)) == (rect.x, rect.y)
            && rect.width <= grid.width
            && rect.height <= grid.height
            && !cells.iter().any(|&cell| listed.contains(&on_grid(cell)));
        if is_kept {
            listed.extend(cells.iter().copied().map(on_grid));
        }
        is_kept
    });
    for (mut cells, _) in others {
        cells.retain(|&cell| on_grid(cell) == cell && !listed.contains(&cell));
        kept.extend((!cells.is_empty()).then_some((cells, None)));
    }
    kept
}

impl Lab {
    fn groups(&mut self, cells: &[Point], control: &mut Control) -> Result<Vec<Group>> {
        let mut groups = Vec::new();
        for cells in shape::clusters(cells, control)? {
            groups.push(Group { cycle: self.cycle(&cells, SHORT_PERIOD, control)?, cells });
        }
        for longest in [SHORT_PERIOD, LONG_PERIOD] {
            for radius in RADII {
                // A ship nearby is more often passing than part of the object.
                for with_ships in [false, true] {
                    let aperiodic = groups.iter().filter(|group| group.cycle.is_none()).count();
                    if aperiodic > 0 && (longest == SHORT_PERIOD || aperiodic <= MOST_LONG_RUNS) {
                        let sites = surroundings(&groups, radius, with_ships, control)?;
                        groups = self.merge_if_periodic(sites.groups(groups), longest, control)?;
                    }
                }
            }
        }
        // Groups that each repeat alone may still touch in another phase, and repeat differently together.
        let (periodic, mut others): (Vec<_>, Vec<_>) = groups.into_iter().partition(|group| group.cycle.is_some());
        let cycles: Vec<Placed> = periodic.iter().filter_map(|group| group.cycle.clone()).collect();
        let mut sites = Partition::new(cycles.len());
        unite_companions(&cycles, &mut sites, control)?;
        others.extend(self.merge_if_periodic(sites.groups(periodic), SHORT_PERIOD, control)?);
        Ok(others)
    }

    /// Makes one group of each site that repeats as a whole, and leaves the groups of the others as they are.
    fn merge_if_periodic(&mut self, sites: Vec<Vec<Group>>, longest: u64, control: &mut Control) -> Result<Vec<Group>> {
        let mut groups = Vec::new();
        for site in sites {
            if site.len() > 1 || site[0].cycle.is_none() {
                let mut cells: Vec<Point> = site.iter().flat_map(|group| group.cells.iter().copied()).collect();
                shape::sort(&mut cells);
                if let cycle @ Some(_) = self.cycle(&cells, longest, control)? {
                    groups.push(Group { cells, cycle });
                    continue;
                }
            }
            groups.extend(site);
        }
        Ok(groups)
    }
}

/// Unites each group that does not repeat with those whose boxes are within `radius` of its own.
fn surroundings(groups: &[Group], radius: u64, with_ships: bool, control: &mut Control) -> Result<Partition> {
    let candidates = groups.iter().zip(0..).filter(|(group, _)| with_ships || !group.is_ship());
    let boxes = BoxTree::new(candidates.map(|(group, number)| (shape::bounds(&group.cells), number)).collect());
    let mut sites = Partition::new(groups.len());
    for (number, group) in groups.iter().enumerate().filter(|(_, group)| group.cycle.is_none()) {
        control.poll()?;
        let reach = shape::bounds(&group.cells).grown(radius);
        _ = boxes.search(&mut |other| reach.overlaps(other), &mut |_, other| {
            sites.unite(number, other);
            ControlFlow::Continue(())
        });
    }
    Ok(sites)
}
