//! The cells of a universe, in whichever engine has them.

use std::sync::Arc;

use crate::engine::gpu::Gpu;
use crate::engine::hashlife::HashLife;
use crate::engine::{Cells, Flat};
use crate::error::Result;
use crate::options::Engine;
use crate::quadtree::Tree;

pub enum State {
    /// No engine has been needed, so the cells are still shared with the pattern that they came from.
    Loaded(Arc<Tree>),
    Flat(Box<dyn Flat>),
    Gpu(Box<Gpu>),
    HashLife(HashLife),
}

impl State {
    pub fn empty() -> Self {
        Self::Loaded(Arc::new(Tree::empty(usize::MAX)))
    }

    pub fn engine(&self) -> Engine {
        match self {
            Self::Loaded(_) => Engine::Auto,
            Self::Flat(flat) => flat.engine(),
            Self::Gpu(_) => Engine::Gpu,
            Self::HashLife(_) => Engine::HashLife,
        }
    }

    pub fn cells(&self) -> &dyn Cells {
        match self {
            Self::Loaded(tree) => tree.as_ref(),
            Self::Flat(flat) => flat.as_ref(),
            Self::Gpu(gpu) => gpu.as_ref(),
            Self::HashLife(hashlife) => &hashlife.tree,
        }
    }

    pub fn tree(&self) -> Option<&Tree> {
        match self {
            Self::Loaded(tree) => Some(tree),
            Self::Flat(_) | Self::Gpu(_) => None,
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

    /// The cells as a tree that no engine will change.
    pub fn snapshot(&self) -> Result<Arc<Tree>> {
        match self {
            Self::Loaded(tree) => Ok(Arc::clone(tree)),
            Self::Flat(_) | Self::Gpu(_) | Self::HashLife(_) => self.cells().to_tree().map(Arc::new),
        }
    }
}
