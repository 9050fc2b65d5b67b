//! Tiles at the edge of a bounded grid, whose cells have neighbours elsewhere.

use fearless_simd::Fallback;

use super::field::{Field, NO_TILE};
use super::tile::{HALO, Phase, SIDE, TileCells, TilePosition, gather};
use crate::geometry::{Point, Rect, bit_range};
use crate::kernel::Kernel;
use crate::kernel::window::{Run, Window};
use crate::topology::Surface;

/// A spot just outside the grid, where a cell from across the edge is seen.
struct Ghost {
    /// Where it is in a tile's window.
    column: usize,
    row: usize,
    cell: Point,
}

impl Field {
    /// Calls `each` with the ghosts that the cells of a tile's `square` have as neighbours.
    fn for_each_ghost(&self, square: Rect, mut each: impl FnMut(Ghost)) {
        if self.topology.surface == Surface::Plane || !self.topology.meets(square) {
            return;
        }
        let around = self.topology.crop(square).grown(1);
        let columns = around.columns();
        let rows = around.rows();
        let across = [rows.start, rows.end - 1].into_iter().flat_map(|y| columns.clone().map(move |x| (x, y)));
        let down = [columns.start, columns.end - 1].into_iter().flat_map(|x| rows.clone().map(move |y| (x, y)));
        let in_window = |at: i64, corner: i64| (at - corner + HALO as i64) as usize;
        across.chain(down).filter(|&(x, y)| !self.topology.contains(x, y)).for_each(|(x, y)| {
            if let Some(cell) = self.topology.resolve(x, y) {
                each(Ghost { column: in_window(x, square.x), row: in_window(y, square.y), cell });
            }
        });
    }

    /// Steps an edge tile by one generation into the other buffer, and gives the cells that differ
    /// from what was there.
    pub fn visit_edge(&mut self, tile: usize, kernel: &Kernel, odd: bool) -> TileCells {
        let square = self.phase.other().square(self.positions[tile]);
        if !self.topology.meets(square) {
            return TileCells::EMPTY;
        }
        let mut window = Window::EMPTY;
        gather(Fallback::new(), &self.current, self.quads[self.phase as usize][tile], self.phase, &mut window);
        // Ghosts come in runs from one tile, which is then looked up once.
        let mut last_position = None;
        let mut source = NO_TILE;
        self.for_each_ghost(square, |Ghost { column, row, cell: (x, y) }| {
            let (position, source_row, bit) = self.phase.locate(x, y);
            if last_position.replace(position) != Some(position) {
                source = self.number(position);
            }
            window.0[row] |= (self.current[source].0[source_row] >> bit & 1) << column;
        });
        kernel.stepper.advance_windows(std::slice::from_mut(&mut window), Run { generations: 1, odd, margin: HALO });

        let next = TileCells::middle_of(Fallback::new(), &window);
        let on_grid = self.topology.crop(square).moved(-square.x, -square.y);
        let mut changed = TileCells::EMPTY;
        for y in on_grid.rows().map(|y| y as usize) {
            let row = next.0[y] & bit_range(on_grid.columns()) as u32;
            changed.0[y] = row ^ std::mem::replace(&mut self.previous[tile].0[y], row);
        }
        changed
    }

    /// Adds the tiles across the edge whose next step reads one of these cells, which a tile has in this
    /// phase. On every grid, being neighbours is mutual.
    pub fn across_edge(&self, tile: usize, changed: &TileCells, phase: Phase, positions: &mut Vec<TilePosition>) {
        self.for_each_ghost(phase.square(self.positions[tile]), |Ghost { column, row, cell: (x, y) }| {
            let rows = (row - 1).saturating_sub(HALO)..(row + 2 - HALO).min(SIDE);
            if changed.0[rows].iter().any(|cells| cells << HALO >> (column - 1) & 0b111 != 0) {
                let (position, ..) = phase.other().locate(x, y);
                if positions.last() != Some(&position) {
                    positions.push(position);
                }
            }
        });
    }
}
