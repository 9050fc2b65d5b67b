//! Tiles at the edge of a bounded grid, whose cells have neighbours elsewhere.

use super::field::{Field, NO_TILE, TilePosition, locate, square};
use super::visit::{CELLS, EdgeVisit, HALO, SIDE, TileCells};
use crate::geometry::{Point, bit_range};
use crate::kernel::{Kernel, window};
use crate::topology::Surface;

/// A spot just outside the grid, where a cell from across the edge is seen.
struct Ghost {
    /// Where it is in a tile's window.
    column: usize,
    row: usize,
    cell: Point,
}

impl Field {
    /// The ghosts that the cells of `tile` have as neighbours.
    fn ghosts(&self, tile: usize) -> Vec<Ghost> {
        if self.topology.surface == Surface::Plane {
            return Vec::new();
        }
        let square = square(self.positions[tile]);
        let around = self.topology.crop(square).grown(1);
        let (columns, rows) = (around.columns(), around.rows());
        let across = [rows.start, rows.end - 1].into_iter().flat_map(|y| columns.clone().map(move |x| (x, y)));
        let down = [columns.start, columns.end - 1].into_iter().flat_map(|x| rows.clone().map(move |y| (x, y)));
        let in_window = |at: i64, corner: i64| (at - corner + HALO as i64) as usize;
        across
            .chain(down)
            .filter(|&(x, y)| !self.topology.contains(x, y))
            .filter_map(|(x, y)| {
                let cell = self.topology.resolve(x, y)?;
                Some(Ghost { column: in_window(x, square.x), row: in_window(y, square.y), cell })
            })
            .collect()
    }

    /// Steps an edge tile by one generation into the other buffer, and gives the cells that differ
    /// from what was there.
    pub fn visit_edge(&mut self, tile: usize, kernel: &Kernel, odd: bool) -> TileCells {
        let mut extra = [0; window::SIDE];
        // Ghosts come in runs from one tile, which is then looked up once.
        let mut last_position = None;
        let mut source = NO_TILE;
        for Ghost { column, row, cell: (x, y) } in self.ghosts(tile) {
            let (position, source_row, bit) = locate(x, y);
            if last_position.replace(position) != Some(position) {
                source = self.number(position);
            }
            extra[row] |= (self.current[source].0[source_row] >> bit & 1) << column;
        }
        let mut next = TileCells::EMPTY;
        kernel.run(EdgeVisit { links: &self.links[tile], current: &self.current, extra: &extra, odd, next: &mut next });

        let square = square(self.positions[tile]);
        let on_grid = self.topology.crop(square).moved(HALO as i64 - square.x, -square.y);
        let mut changed = TileCells::EMPTY;
        for y in on_grid.rows().map(|y| y as usize) {
            let row = next.0[y] & CELLS & bit_range(on_grid.columns());
            changed.0[y] = row ^ std::mem::replace(&mut self.previous[tile].0[y], row);
        }
        changed
    }

    /// The tiles across the edge that have one of these cells as a neighbour. On every grid, being
    /// neighbours is mutual.
    pub fn across_edge(&self, tile: usize, changed: &TileCells) -> Vec<TilePosition> {
        let beside_change = |&Ghost { column, row, .. }: &Ghost| {
            let rows = (row - 1).saturating_sub(HALO)..(row + 2 - HALO).min(SIDE);
            changed.0[rows].iter().any(|cells| cells >> (column - 1) & 0b111 != 0)
        };
        let mut positions: Vec<TilePosition> = self
            .ghosts(tile)
            .into_iter()
            .filter(beside_change)
            .map(|Ghost { cell: (x, y), .. }| locate(x, y).0)
            .collect();
        positions.dedup();
        positions
    }
}
