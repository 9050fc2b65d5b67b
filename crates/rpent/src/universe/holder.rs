//! The cells of a universe, in whichever engine has them.

use crate::engine::byte_tiles::ByteTiles;
use crate::engine::gpu::Gpu;
use crate::engine::hashlife::HashLife;
use crate::engine::{Cells, Flat, FlatBits, cells_of};
use crate::error::Result;
use crate::options::Engine;
use crate::quadtree::{Tree, Trees};

pub enum Holder {
    /// No engine has been needed, so the cells are still shared with the pattern that they came from.
    Loaded(Trees),
    Flat(Box<dyn FlatBits>),
    Bytes(Box<ByteTiles>),
    Gpu(Box<Gpu>),
    HashLife(Box<HashLife>),
}

impl Holder {
    pub fn empty() -> Self {
        Self::Loaded(Tree::empty(usize::MAX).into())
    }

    pub fn engine(&self) -> Engine {
        match self {
            Self::Loaded(_) => Engine::Auto,
            Self::Flat(flat) => flat.engine(),
            Self::Bytes(tiles) => tiles.engine(),
            Self::Gpu(_) => Engine::Gpu,
            Self::HashLife(_) => Engine::HashLife,
        }
    }

    pub fn cells(&self) -> &dyn Cells {
        match self {
            Self::Loaded(trees) => cells_of(trees.finest()),
            Self::Flat(flat) => flat.as_ref(),
            Self::Bytes(tiles) => tiles.as_ref(),
            Self::Gpu(gpu) => gpu.as_ref(),
            Self::HashLife(hashlife) => cells_of(&hashlife.tree),
        }
    }

    /// The engine, if it is a flat one on the CPU.
    pub fn flat_mut(&mut self) -> Option<&mut dyn Flat> {
        match self {
            Self::Flat(flat) => Some(flat.as_mut()),
            Self::Bytes(tiles) => Some(tiles.as_mut()),
            Self::Loaded(_) | Self::Gpu(_) | Self::HashLife(_) => None,
        }
    }

    /// It holds states only if it is HashLife's, under a rule that has them.
    pub fn tree(&self) -> Option<&Tree> {
        match self {
            Self::Loaded(trees) => Some(&trees.live),
            Self::Flat(_) | Self::Bytes(_) | Self::Gpu(_) => None,
            Self::HashLife(hashlife) => Some(&hashlife.tree),
        }
    }

    pub fn is_flat(&self) -> bool {
        self.tree().is_none()
    }

    /// The cells' fingerprint. Its lowest bit is `odd`, so that states of different parities never match.
    pub fn fingerprint(&self, odd: bool) -> u64 {
        self.cells().fingerprint() << 1 | u64::from(odd)
    }

    /// The cells as trees that no engine will change.
    pub fn snapshot(&self) -> Result<Trees> {
        match self {
            Self::Loaded(trees) => Ok(trees.clone()),
            Self::Flat(_) | Self::Bytes(_) | Self::Gpu(_) | Self::HashLife(_) => self.cells().to_trees(),
        }
    }
}
