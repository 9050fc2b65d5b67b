//! The cells of a universe, in whichever engine has them.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::engine::dense::Dense;
use crate::engine::hashlife::HashLife;
use crate::engine::tiles::Tiles;
use crate::error::Result;
use crate::geometry::{Bounds, Rect, Sink};
use crate::options::Engine;
use crate::quadtree::{Builder, Tree};

#[expect(clippy::large_enum_variant, reason = "a universe has one, and boxing would only add a hop")]
pub enum State {
    /// Still shared with the pattern that it came from.
    Loaded(Arc<Tree>),
    Dense(Dense),
    Tiles(Tiles),
    HashLife(HashLife),
}

impl State {
    pub fn engine(&self) -> Engine {
        match self {
            Self::Loaded(_) => Engine::Auto,
            Self::Dense(_) => Engine::Dense,
            Self::Tiles(_) => Engine::Tiles,
            Self::HashLife(_) => Engine::HashLife,
        }
    }

    pub fn tree(&self) -> Option<&Tree> {
        match self {
            Self::Loaded(tree) => Some(tree),
            Self::HashLife(hashlife) => Some(&hashlife.tree),
            Self::Dense(_) | Self::Tiles(_) => None,
        }
    }

    /// A cell on the grid, within reach of machine integers.
    pub fn get(&self, x: i64, y: i64) -> bool {
        match self {
            Self::Dense(dense) => dense.get(x, y),
            Self::Tiles(tiles) => tiles.get(x, y),
            _ => self.tree().is_some_and(|tree| tree.get(x, y)),
        }
    }

    pub fn visit(&self, rect: Rect, sink: Sink) -> Result<()> {
        match self {
            Self::Dense(dense) => dense.visit(rect, sink),
            Self::Tiles(tiles) => tiles.visit(rect, sink),
            _ => self.tree().map_or(Ok(()), |tree| tree.visit(rect, sink)),
        }
    }

    pub fn population(&self) -> BigUint {
        match self {
            Self::Dense(dense) => dense.population().into(),
            Self::Tiles(tiles) => tiles.population().into(),
            _ => self.tree().map(Tree::population).unwrap_or_default(),
        }
    }

    pub fn bounds(&self) -> Option<Bounds> {
        if let Some(tree) = self.tree() {
            return tree.bounds();
        }
        let mut bounds = None;
        let visited = self.visit(Rect::ALL, &mut |patch| {
            bounds = patch.bounds().into_iter().chain(bounds).reduce(Rect::union);
            Ok(())
        });
        visited.ok().and(bounds).map(Bounds::from)
    }

    /// The number of patches or leaves that hold live cells.
    pub fn occupied(&self) -> u64 {
        match self {
            Self::Dense(dense) => {
                let mut patches = 0;
                let visited = dense.visit(Rect::ALL, &mut |_| {
                    patches += 1;
                    Ok(())
                });
                visited.map_or(u64::MAX, |()| patches)
            }
            Self::Tiles(tiles) => tiles.len() as u64,
            _ => self.tree().map_or(0, |tree| tree.leaf_count().placed),
        }
    }

    /// Equal cells in the same flat engine have equal fingerprints.
    pub fn fingerprint(&self) -> Option<u64> {
        match self {
            Self::Dense(dense) => Some(dense.fingerprint()),
            Self::Tiles(tiles) => Some(tiles.fingerprint()),
            _ => None,
        }
    }

    /// The cells, gathered for a tree. This second copy is not held to the memory limit, so that a
    /// run which that limit has stopped can still be saved.
    pub fn gather(&self) -> Result<Builder> {
        let mut builder = Builder::new(usize::MAX);
        self.visit(Rect::ALL, &mut |patch| builder.add_patch(patch))?;
        Ok(builder)
    }

    /// The cells as a tree without garbage.
    pub fn snapshot(&self) -> Result<Arc<Tree>> {
        Ok(match self {
            Self::Loaded(tree) => Arc::clone(tree),
            Self::HashLife(hashlife) => Arc::new(hashlife.tree.compact(usize::MAX)?),
            _ => Arc::new(self.gather()?.finish()?),
        })
    }
}
