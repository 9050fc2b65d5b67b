//! The squares that a file's lines have defined.

use num_bigint::BigInt;

use super::PICTURE_LEVEL;
use crate::error::{Error, Result};
use crate::geometry::Patch;
use crate::memory;
use crate::quadtree::{Builder, Grain, Id, LEAF_LEVEL, Leaf, STATES_SIDE, StateTree, Store, Tree, Trees};

/// A square of up to half a leaf's side. Each is a row of bits, or else one of 4×4 states.
type Small = [u16; 16];
const SMALL_STATES_SIDE: usize = STATES_SIDE / 2;

#[derive(Clone, Copy)]
pub enum Square {
    Small(u32),
    Stored(Id),
    /// One cell.
    State(u8),
}

pub struct Nodes {
    store: Store,
    /// By number in the file, with their levels. Number 0 is empty at any level.
    squares: Vec<(u32, Square)>,
    small: Vec<Small>,
}

impl Nodes {
    pub fn new(grain: Grain, limit: usize) -> Self {
        Self { store: Store::of(grain, limit), squares: vec![(0, Square::Stored(Id::EMPTY))], small: Vec::new() }
    }

    pub fn grain(&self) -> Grain {
        self.store.grain
    }

    /// A square and its level.
    pub fn get(&self, number: u64) -> Option<(u32, Square)> {
        self.squares.get(usize::try_from(number).ok()?).copied()
    }

    fn leaf_level(&self) -> u32 {
        LEAF_LEVEL - self.store.grain.cell_level()
    }

    fn push(&mut self, level: u32, square: Square) -> Result<()> {
        let count = self.squares.len();
        let most = self.store.limit / (size_of::<Small>() + size_of::<(u32, Square)>());
        if count >= most {
            return Err(Error::out_of_memory());
        }
        memory::reserve(&mut self.squares, count + 1, most)?;
        self.squares.push((level, square));
        Ok(())
    }

    /// Adds a square that lies in the corner of a leaf.
    #[inline]
    fn push_cells(&mut self, level: u32, cells: &Leaf) -> Result<()> {
        if level == self.leaf_level() {
            let id = self.store.add_leaf(cells)?;
            return self.push(level, Square::Stored(id));
        }
        let count = self.small.len();
        memory::reserve(&mut self.small, count + 1, self.store.limit / size_of::<Small>())?;
        self.small.push(match self.store.grain {
            Grain::Bits => std::array::from_fn(|y| cells.0[y] as u16),
            Grain::States => {
                std::array::from_fn(|i| cells.states()[i / SMALL_STATES_SIDE][i % SMALL_STATES_SIDE].into())
            }
        });
        self.push(level, Square::Small(count as u32))
    }

    /// Adds a picture, whose rows are those of a leaf of `bits`.
    pub fn add_picture(&mut self, bits: &Leaf) -> Result<()> {
        match self.store.grain {
            Grain::Bits => self.push_cells(PICTURE_LEVEL, bits),
            Grain::States => self.push_cells(PICTURE_LEVEL, &Leaf::states_from(|x, y| (bits.0[y] >> x & 1) as u8)),
        }
    }

    /// Its `quarters` are of the level below, or empty.
    pub fn add_node(&mut self, level: u32, quarters: [Square; 4]) -> Result<()> {
        if level > self.leaf_level() {
            let id =
                self.store.join(quarters.map(|square| if let Square::Stored(id) = square { id } else { Id::EMPTY }))?;
            return self.push(level, Square::Stored(id));
        }
        let half = 1 << (level - 1);
        let mut cells = Leaf::EMPTY;
        for (quarter, square) in quarters.into_iter().enumerate() {
            self.paint(square, half, quarter % 2 * half, quarter / 2 * half, &mut cells);
        }
        self.push_cells(level, &cells)
    }

    /// Puts a square that is smaller than a leaf into one.
    #[inline]
    fn paint(&self, square: Square, side: usize, x: usize, y: usize, cells: &mut Leaf) {
        match (square, self.store.grain) {
            (Square::Stored(_), _) => {}
            (Square::State(state), Grain::Bits) => cells.0[y] |= u32::from(state) << x,
            (Square::State(state), Grain::States) => cells.states_mut()[y][x] = state,
            (Square::Small(index), Grain::Bits) => {
                let rows = &self.small[index as usize][..side];
                cells.0[y..].iter_mut().zip(rows).for_each(|(row, &part)| *row |= u32::from(part) << x);
            }
            (Square::Small(index), Grain::States) => {
                let parts = self.small[index as usize].chunks(SMALL_STATES_SIDE).take(side);
                for (row, part) in cells.states_mut()[y..].iter_mut().zip(parts) {
                    row[x..x + side].iter_mut().zip(part).for_each(|(cell, &state)| *cell = state as u8);
                }
            }
        }
    }

    /// In a whole file, the last node is the only one of its level.
    pub fn has_one_root(&self) -> bool {
        let (level, _) = self.squares[self.squares.len() - 1];
        self.squares.iter().filter(|square| square.0 >= level).count() == 1
    }

    /// The cells of the last node.
    pub fn finish(self) -> Result<Trees> {
        let grain = self.store.grain;
        let (level, root) = self.squares[self.squares.len() - 1];
        let mut cells = Leaf::EMPTY;
        match root {
            Square::Stored(root) if level > self.leaf_level() => {
                let mut tree = Tree { store: self.store.into(), root, level: level + grain.cell_level() };
                tree.trim()?;
                return if grain == Grain::Bits { Ok(tree.into()) } else { Trees::of_states(StateTree(tree)) };
            }
            Square::Stored(leaf) if level > 0 => cells = self.store.leaf(leaf),
            small => self.paint(small, 1 << level, 0, 0, &mut cells),
        }
        let half = (1 << level) / 2;
        let mut builder = Builder::of(grain, &BigInt::from(-half), &BigInt::from(1 - half), self.store.limit);
        match grain {
            Grain::Bits => builder.add_patch(Patch { x: 0, y: 0, rows: &cells.0.map(u64::from) })?,
            Grain::States => (0..).zip(cells.states()).try_for_each(|(y, row)| builder.add_states(0, y, row))?,
        }
        builder.finish_as_trees()
    }
}
