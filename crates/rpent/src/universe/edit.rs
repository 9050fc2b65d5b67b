//! Changing one cell, or a whole rectangle of them, all or nothing.

use super::Universe;
use super::holder::Holder;
use crate::control::Control;
use crate::engine::FlatBits;
use crate::error::Result;
use crate::geometry::{Patch, Rect};
use crate::grid::{self, Cell};
use crate::memory;
use crate::quadtree::LEAF_SIDE;

/// The rows of a patch of changes, which can hold those of a leaf.
pub(super) const BAND: usize = LEAF_SIDE;
/// The columns compared between two polls, which is a whole number of patches.
const STRETCH: usize = 1 << 14;

/// The cells to change in 64 columns of a band.
pub(super) struct Change {
    pub x: i64,
    pub y: i64,
    pub rows: [u64; BAND],
}

impl Universe {
    /// Makes a cell alive or dead. It must be on the grid, and within 2^61 of the origin.
    pub fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<()> {
        if self.kernel.has_states() {
            return self.set_state(x, y, alive.into());
        }
        Rect::new(x, y, 1, 1).checked()?;
        self.check_on_grid(x, y)?;
        self.start(&mut Control::new())?;
        self.is_edited = true;
        match &mut self.holder {
            Holder::Loaded(_) | Holder::Bytes(_) => unreachable!("the cells have an engine for bits"),
            Holder::Flat(flat) => flat.set(x, y, alive),
            Holder::Gpu(gpu) => gpu.edit().set(x, y, alive),
            Holder::HashLife(hashlife) => hashlife.edit(|tree| tree.set(x, y, alive)),
        }
    }

    /// Replaces the cells of `rect` with these, which are 0 and 1, row after row. If it fails or is
    /// stopped, no cell has changed.
    ///
    /// ```
    /// use rpent::{Control, Rect, Rule, Universe};
    ///
    /// let mut universe = Universe::new(&Rule::life());
    /// universe.copy_from(Rect::new(-1, 5, 3, 2), &[0u8, 1, 0, 1, 1, 1], &mut Control::new())?;
    /// assert!(universe.get(0, 5) && !universe.get(1, 5));
    /// # Ok::<(), rpent::Error>(())
    /// ```
    pub fn copy_from<T: Cell>(&mut self, rect: Rect, cells: &[T], control: &mut Control) -> Result<()> {
        if !self.prepare_to_replace(rect, cells.len(), control)? {
            return Ok(());
        }
        if self.kernel.has_states() {
            let width = rect.width as usize;
            cells.chunks(width).enumerate().try_for_each(|(y, row)| grid::check_row(row, y, width))?;
            let mut states = memory::allocate(cells.len())?;
            states.extend(cells.iter().map(|cell| cell.low_byte()));
            return self.copy_states_from(rect, &states, control);
        }
        let changes = self.changes(rect, cells, control)?;
        self.toggle(&changes)
    }

    /// Checks that `rect` is on the grid and has this many `cells`, and gives the cells an engine. Returns false if
    /// there are none to replace.
    pub(super) fn prepare_to_replace(&mut self, rect: Rect, cells: usize, control: &mut Control) -> Result<bool> {
        super::sized_for(rect, cells)?;
        if cells == 0 {
            return Ok(false);
        }
        for (x, y) in [(rect.x, rect.y), (rect.columns().end - 1, rect.rows().end - 1)] {
            self.check_on_grid(x, y)?;
        }
        self.start(control).map(|()| true)
    }

    /// Makes all of the changes or none, in the engine that has the cells.
    pub(super) fn toggle(&mut self, changes: &[Change]) -> Result<()> {
        let mut patches = memory::allocate(changes.len())?;
        patches.extend(changes.iter().map(|change| Patch { x: change.x, y: change.y, rows: &change.rows }));
        self.is_edited |= !patches.is_empty();
        match &mut self.holder {
            Holder::Loaded(_) | Holder::Bytes(_) => unreachable!("the cells have an engine for bits"),
            Holder::Flat(flat) => flat.toggle(&patches),
            Holder::Gpu(gpu) => gpu.edit().toggle(&patches),
            Holder::HashLife(hashlife) => hashlife.edit(|tree| tree.toggle(&patches)),
        }
    }

    fn check_on_grid(&self, x: i64, y: i64) -> Result<()> {
        match self.topology().contains(x, y) {
            true => Ok(()),
            false => Err(self.topology().outside(x, y)),
        }
    }

    /// Where `cells` differ from those in `rect`.
    fn changes<T: Cell>(&self, rect: Rect, cells: &[T], control: &mut Control) -> Result<Vec<Change>> {
        let width = rect.width as usize;
        let mut changes = Vec::new();
        for (top, band) in (0..).step_by(BAND).zip(cells.chunks(BAND.saturating_mul(width))) {
            (top..).zip(band.chunks(width)).try_for_each(|(y, row)| grid::check_row(row, y, width))?;
            for left in (0..width).step_by(STRETCH) {
                control.poll()?;
                let columns = left..width.min(left + STRETCH);
                let x = rect.x + left as i64;
                let y = rect.y + top as i64;
                let part = Rect::new(x, y, columns.len() as u64, (band.len() / width) as u64);
                let mut words = vec![[0; BAND]; columns.len().div_ceil(64)];
                for (down, row) in band.chunks(width).enumerate() {
                    for (rows, cells) in words.iter_mut().zip(row[columns.clone()].chunks(64)) {
                        rows[down] = grid::packed(cells);
                    }
                }
                self.holder.cells().scan(part, &mut |patch| {
                    for (live_x, live_y) in patch.cells_in(part) {
                        let across = (live_x - x) as usize;
                        words[across / 64][(live_y - y) as usize] ^= 1 << (across % 64);
                    }
                    Ok(())
                })?;
                let needed = changes.len() + words.len();
                memory::reserve(&mut changes, needed, usize::MAX)?;
                let all = (x..).step_by(64).zip(words).map(|(x, rows)| Change { x, y, rows });
                changes.extend(all.filter(|change| change.rows != [0; BAND]));
            }
        }
        Ok(changes)
    }
}
