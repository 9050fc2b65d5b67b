//! Spaceships that have left a soup, and are followed by arithmetic instead of being stepped.
//!
//! Nothing is assumed. Before each interval, a ship must be further from every live cell than light can
//! travel in that time, or it goes back on the plane.

use super::INTERVAL;
use crate::analysis::cycle::Placed;
use crate::analysis::lab::Lab;
use crate::analysis::motion::{REACH, clear_after};
use crate::analysis::runner::Runner;
use crate::control::Control;
use crate::engine::tiles::TileSummary;
use crate::error::Result;
use crate::geometry::{Point, Rect};

/// The most cells of a ship that is looked for. The largest of the common ones has 18.
const MOST_CELLS: u32 = 24;
/// Looking compares pairs of tiles, and following compares tiles with ships, so both are bounded.
const MOST_TILES_TO_LOOK: usize = 256;
const MOST_SHIPS: usize = 64;
/// A ship is taken off only with this many cells to spare, so that it does not go to and fro.
const SPARE_DISTANCE: u64 = 4;

struct Ship {
    placed: Placed,
    /// When it was in its first phase.
    since: u64,
}

impl Ship {
    /// A box round it, which keeps up with it if it moves at the ship's velocity.
    fn envelope_at(&self, time: u64) -> Rect {
        self.placed.cycle.velocity.carry(self.placed.envelope(), time - self.since)
    }

    /// Where a live cell would have to be to affect it in the next interval.
    fn danger_zone(&self, time: u64) -> Rect {
        self.envelope_at(time).union(self.envelope_at(time + INTERVAL)).grown(INTERVAL + REACH)
    }

    fn never_meets(&self, other: &Self, time: u64) -> bool {
        let relative = self.placed.cycle.velocity.relative_to(other.placed.cycle.velocity);
        let own = self.envelope_at(time);
        let others = other.envelope_at(time);
        !own.overlaps(others.grown(REACH)) && clear_after(own, others, &[relative]) == Some(0)
    }
}

/// The ships of one soup. No two of them will ever meet.
#[derive(Default)]
pub struct Ships(Vec<Ship>);

impl Ships {
    pub fn population_at(&self, time: u64) -> u64 {
        self.0.iter().map(|ship| ship.placed.phase_at((time - ship.since) as i64).len() as u64).sum()
    }

    pub fn cells_at(&self, time: u64) -> impl Iterator<Item = Point> + '_ {
        self.0.iter().flat_map(move |ship| ship.placed.cells_at((time - ship.since) as i64))
    }

    /// Puts the ships back on the plane if any is in danger from the soup's `tiles`, and says whether it did.
    /// They all go, since the wreck of one could reach another.
    pub fn return_if_in_danger(&mut self, tiles: &[TileSummary], runner: &mut Runner) -> Result<bool> {
        if self.0.is_empty() {
            return Ok(false);
        }
        let Some(bounds) = bounds(tiles) else { return Ok(false) };
        let is_reached = |zone: Rect| zone.overlaps(bounds) && tiles.iter().any(|tile| zone.overlaps(tile.square));
        if !self.0.iter().any(|ship| is_reached(ship.danger_zone(runner.time))) {
            return Ok(false);
        }
        for Ship { placed, since } in self.0.drain(..) {
            runner.toggle(&placed.cells_at((runner.time - since) as i64).collect::<Vec<_>>())?;
        }
        Ok(true)
    }

    /// Takes off the plane each ship that is alone among the soup's `tiles`, and that the lab has met before.
    pub fn take_off(
        &mut self,
        tiles: &[TileSummary],
        runner: &mut Runner,
        lab: &mut Lab,
        control: &mut Control,
    ) -> Result<()> {
        if tiles.len() > MOST_TILES_TO_LOOK {
            return Ok(());
        }
        let Some(bounds) = bounds(tiles) else { return Ok(()) };
        // A ship that is leaving is soon the outermost thing in some direction.
        let inside = Rect::new(bounds.x + 1, bounds.y + 1, bounds.width - 2, bounds.height - 2);
        let is_outermost = |tile: &TileSummary| !inside.contains(tile.square);
        for tile in tiles.iter().filter(|tile| tile.is_awake & (tile.population <= MOST_CELLS) & is_outermost(tile)) {
            let Some(island) = small_island(tile, tiles).filter(|_| self.0.len() < MOST_SHIPS) else { continue };
            // They are none if the ship has just been taken off for another of its tiles.
            let cells = runner.cells_of(tiles.iter().filter(|tile| tile.square.overlaps(island)), control)?;
            let Some(placed) = lab.known_cycle(&cells).filter(|placed| !placed.cycle.velocity.is_zero()) else {
                continue;
            };
            let ship = Ship { placed, since: runner.time };
            let zone = ship.danger_zone(runner.time).grown(SPARE_DISTANCE);
            let is_clear = tiles.iter().all(|other| other.square.overlaps(island) || !other.square.overlaps(zone));
            if is_clear && self.0.iter().all(|other| ship.never_meets(other, runner.time)) {
                runner.toggle(&cells)?;
                self.0.push(ship);
            }
        }
        Ok(())
    }
}

fn bounds(tiles: &[TileSummary]) -> Option<Rect> {
    tiles.iter().map(|tile| tile.square).reduce(Rect::union)
}

/// The box round a tile and those that touch it, if they hold few cells and no other tile touches that box.
fn small_island(tile: &TileSummary, tiles: &[TileSummary]) -> Option<Rect> {
    // Most tiles fail here, so this takes no branch.
    let touches = |other: &TileSummary| {
        let side = tile.square.width;
        (other.square.x.abs_diff(tile.square.x) <= side) & (other.square.y.abs_diff(tile.square.y) <= side)
    };
    if tiles.iter().map(|other| u32::from(touches(other)) * other.population).sum::<u32>() > MOST_CELLS {
        return None;
    }
    let island = tiles.iter().filter(|other| touches(other)).map(|other| other.square).reduce(Rect::union)?;
    let shore = island.grown(1);
    tiles.iter().all(|other| touches(other) || !other.square.overlaps(shore)).then_some(island)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::Kernel;
    use crate::reference::{CellSet, World};
    use crate::rule::Rule;

    const SOUTH_EAST_GLIDER: [Point; 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
    const BLOCK: [Point; 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];

    /// Holds the plane and its ships to the reference, and gives how many ships were off it in each interval.
    fn ships_off_the_plane(other: impl Iterator<Item = Point>) -> Vec<usize> {
        let control = &mut Control::new();
        let kernel = Kernel::new(Rule::life().against_background().unwrap(), u32::MAX);
        let mut expected = World::new("B3/S23", &other.chain(SOUTH_EAST_GLIDER).collect());
        let mut lab = Lab::new(kernel.clone(), false, usize::MAX);
        for glider in [SOUTH_EAST_GLIDER, SOUTH_EAST_GLIDER.map(|(x, y)| (2 - x, y))] {
            let mut cells = glider.to_vec();
            cells.sort_by_key(|&(x, y)| (y, x));
            lab.cycle(&cells, 4, control).unwrap().unwrap();
        }
        let mut runner = Runner::new(&kernel, false, usize::MAX);
        runner.load(&Vec::from_iter(expected.cells.iter().copied()), control).unwrap();
        let mut ships = Ships::default();
        let mut counts = Vec::new();
        for _ in 0..50 {
            runner.advance(INTERVAL, control).unwrap();
            expected.advance(INTERVAL);
            let cells: CellSet =
                runner.cells(control).unwrap().into_iter().chain(ships.cells_at(runner.time)).collect();
            assert_eq!(cells, expected.cells);
            assert_eq!(runner.tiles.live_cells() + ships.population_at(runner.time), cells.len() as u64);
            let mut tiles = Vec::new();
            runner.tiles.summarise(|tile| tiles.push(tile));
            if !ships.return_if_in_danger(&tiles, &mut runner).unwrap() {
                ships.take_off(&tiles, &mut runner, &mut lab, control).unwrap();
            }
            counts.push(ships.0.len());
        }
        counts.dedup();
        counts
    }

    #[test]
    fn ships_that_keep_pace_never_meet_only_if_they_are_apart() {
        let mut lab = Lab::new(Kernel::new(Rule::life().against_background().unwrap(), u32::MAX), false, usize::MAX);
        let [first, near, far] = [0, 4, 10].map(|dx| {
            let glider = SOUTH_EAST_GLIDER.map(|(x, y)| (x + dx, y));
            Ship { placed: lab.cycle(&glider, 4, &mut Control::new()).unwrap().unwrap(), since: 0 }
        });
        assert!(!first.never_meets(&near, 0));
        assert!(first.never_meets(&far, 0));
    }

    #[test]
    fn a_ship_that_leaves_stays_off_the_plane() {
        assert_eq!(ships_off_the_plane(BLOCK.into_iter().map(|(x, y)| (x - 100, y))), [1]);
    }

    #[test]
    fn a_ship_is_back_in_time_for_a_collision_wherever_that_is_in_a_tile() {
        for distance in 200..224 {
            let counts = ships_off_the_plane(BLOCK.into_iter().map(|(x, y)| (x + distance, y + distance)));
            assert_eq!(counts[..2], [1, 0], "{distance}");
        }
    }

    #[test]
    fn two_ships_that_will_meet_are_never_both_off_the_plane() {
        let counts = ships_off_the_plane(SOUTH_EAST_GLIDER.into_iter().map(|(x, y)| (400 - x, y)));
        assert_eq!(counts[..2], [1, 0]);
    }
}
