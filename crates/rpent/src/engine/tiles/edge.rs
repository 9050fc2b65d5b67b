//! Tiles at the edge of a bounded grid, whose cells have neighbours elsewhere.

use super::field::{Field, Place, locate, square};
use super::visit::{CELLS, EdgeVisit, HALO, Rows, SIDE};
use crate::geometry::bit_range;
use crate::kernel::{Kernel, window};
use crate::topology::Surface;

/// A position just outside the grid: its column and row in a tile's window, and the cell that
/// stands there.
type Ghost = (usize, usize, (i64, i64));

impl Field {
    /// The ghosts that the cells of `tile` have as neighbours.
    fn ghosts(&self, tile: usize) -> Vec<Ghost> {
        if self.topology.surface == Surface::Plane {
            return Vec::new();
        }
        let square = square(self.places[tile]);
        let around = self.topology.crop(square).grown(1);
        let (columns, rows) = (around.columns(), around.rows());
        let across = [rows.start, rows.end - 1].into_iter().flat_map(|y| columns.clone().map(move |x| (x, y)));
        let down = [columns.start, columns.end - 1].into_iter().flat_map(|x| rows.clone().map(move |y| (x, y)));
        let in_window = |at: i64, corner: i64| (at - corner + HALO as i64) as usize;
        across
            .chain(down)
            .filter(|&(x, y)| !self.topology.contains(x, y))
            .filter_map(|(x, y)| Some((in_window(x, square.x), in_window(y, square.y), self.topology.resolve(x, y)?)))
            .collect()
    }

    /// Steps an edge tile by one generation into the other plane, and gives the cells that differ
    /// from what was there.
    pub fn visit_edge(&mut self, tile: usize, kernel: &Kernel, odd: bool) -> Rows {
        let mut extra = [0; window::SIDE];
        let mut last = None;
        for (column, row, (x, y)) in self.ghosts(tile) {
            let (place, source_row, bit) = locate(x, y);
            let (_, source) =
                *last.insert(last.filter(|&(known, _)| known == place).unwrap_or_else(|| (place, self.number(place))));
            extra[row] |= (self.current[source].0[source_row] >> bit & 1) << column;
        }
        let mut next = Rows::EMPTY;
        kernel.run(EdgeVisit { links: &self.links[tile], current: &self.current, extra: &extra, odd, next: &mut next });

        let square = square(self.places[tile]);
        let on_grid = self.topology.crop(square).moved(HALO as i64 - square.x, -square.y);
        let mut changed = Rows::EMPTY;
        for y in on_grid.rows().map(|y| y as usize) {
            let row = next.0[y] & CELLS & bit_range(on_grid.columns());
            changed.0[y] = row ^ std::mem::replace(&mut self.previous[tile].0[y], row);
        }
        changed
    }

    /// The tiles across the edge that have one of these cells as a neighbour. On every grid, being
    /// neighbours is mutual.
    pub fn across_edge(&self, tile: usize, changed: &Rows) -> Vec<Place> {
        let beside_change = |&(column, row, _): &Ghost| {
            let rows = (row - 1).saturating_sub(HALO)..(row + 2 - HALO).min(SIDE);
            changed.0[rows].iter().any(|cells| cells >> (column - 1) & 7 != 0)
        };
        let mut places: Vec<Place> =
            self.ghosts(tile).into_iter().filter(beside_change).map(|(_, _, (x, y))| locate(x, y).0).collect();
        places.dedup();
        places
    }
}
