//! Handing the cells from one engine to another.

use std::any::Any;

use super::Universe;
use super::state::State;
use crate::control::Control;
use crate::engine::dense::Dense;
use crate::engine::gpu::{Gpu, Need};
use crate::engine::hashlife::HashLife;
use crate::engine::tiles::Tiles;
use crate::engine::{Cells, Flat};
use crate::error::Result;
use crate::geometry::Rect;
use crate::options::Engine;
use crate::quadtree::Tree;

const PATCHES_PER_POLL: u64 = 4096;
/// HashLife's memo is kept for its next trial if it takes at most one part in this of the memory limit.
const MEMORY_TO_IDLE_HASHLIFE: usize = 8;

impl Universe {
    /// Hands the cells to another engine. If that fails, they stay where they are.
    pub(super) fn move_to(&mut self, engine: Engine, control: &mut Control) -> Result<()> {
        debug_assert_ne!(engine, self.state.engine());
        let kernel = self.kernel.clone();
        let limit = self.options.max_memory;
        let next = match engine {
            Engine::Dense => State::Flat(self.take_board(control)?),
            Engine::Gpu => State::Gpu(Box::new(Gpu::new(*self.take_board(control)?, Need::of(self.options.engine)))),
            Engine::Tiles => State::Flat(self.copy_to_tiles(control)?),
            Engine::HashLife => State::HashLife(match &self.state {
                State::Loaded(tree) => HashLife::new(tree.try_clone()?, kernel, limit),
                State::Flat(_) | State::Gpu(_) | State::HashLife(_) => {
                    let idle = self.idle_hashlife.take();
                    let mut hashlife = idle.unwrap_or_else(|| HashLife::new(Tree::empty(limit), kernel, limit));
                    hashlife.load(self.state.cells().gather()?)?;
                    hashlife
                }
            }),
            Engine::Auto => unreachable!("the policy names the engine that it wants"),
        };
        match std::mem::replace(&mut self.state, next) {
            State::HashLife(hashlife) => {
                self.idle_hashlife = (hashlife.bytes() <= limit / MEMORY_TO_IDLE_HASHLIFE).then_some(hashlife);
            }
            State::Flat(flat) if engine == Engine::HashLife => self.idle_tiles = flat.into_idle(),
            State::Flat(_) | State::Gpu(_) | State::Loaded(_) => {}
        }
        Ok(())
    }

    /// A dense board that holds the cells. If they are on one already it is taken, and leaves the universe empty.
    fn take_board(&mut self, control: &mut Control) -> Result<Box<Dense>> {
        if !matches!(self.state.engine(), Engine::Dense | Engine::Gpu) {
            let board = Dense::new(self.setting.topology(), self.kernel.clone(), self.options.max_memory)?;
            return filled(Box::new(board), self.state.cells(), control);
        }
        Ok(match std::mem::replace(&mut self.state, State::empty()) {
            State::Gpu(gpu) => Box::new(gpu.into_board()),
            State::Flat(flat) => (flat as Box<dyn Any>).downcast().expect("it is the dense engine"),
            State::Loaded(_) | State::HashLife(_) => unreachable!("a tree is not a board"),
        })
    }

    /// Tiles that hold the cells, with the memo of any that held them before.
    pub(super) fn copy_to_tiles(&mut self, control: &mut Control) -> Result<Box<dyn Flat>> {
        let limit = self.options.max_memory;
        if let Some(tree) = self.state.tree() {
            Tiles::check_room_for(tree, limit)?;
        }
        let idle = self.idle_tiles.take();
        let tiles =
            idle.unwrap_or_else(|| Box::new(Tiles::new(self.setting.topology().clone(), self.kernel.clone(), limit)));
        filled(tiles, self.state.cells(), control)
    }
}

fn filled<F: Flat + ?Sized>(mut flat: Box<F>, cells: &dyn Cells, control: &mut Control) -> Result<Box<F>> {
    let mut patches = 0u64;
    cells.scan(Rect::ALL, &mut |patch| {
        patches += 1;
        if patches.is_multiple_of(PATCHES_PER_POLL) {
            control.poll()?;
        }
        flat.add_patch(patch)
    })?;
    Ok(flat)
}
