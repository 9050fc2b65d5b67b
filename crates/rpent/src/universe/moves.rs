//! Handing the cells from one engine to another.

use std::any::Any;

use super::Universe;
use super::holder::Holder;
use crate::control::Control;
use crate::engine::byte_tiles::ByteTiles;
use crate::engine::dense::Dense;
use crate::engine::gpu::{Gpu, Need};
use crate::engine::hashlife::HashLife;
use crate::engine::tiles::Tiles;
use crate::engine::{Cells, FlatBits, cells_of};
use crate::error::Result;
use crate::geometry::Rect;
use crate::kernel::AnyKernel;
use crate::options::Engine;
use crate::quadtree::{StateTree, Tree};

const PATCHES_PER_POLL: u64 = 4096;
/// HashLife's memo is kept for its next trial if it takes at most one part in this of the memory limit.
const MEMORY_TO_IDLE_HASHLIFE: usize = 8;

impl Universe {
    /// Hands the cells to another engine. If that fails, they stay where they are.
    pub(super) fn move_to(&mut self, engine: Engine, control: &mut Control) -> Result<()> {
        debug_assert_ne!(engine, self.holder.engine());
        let next = match engine {
            Engine::Dense => Holder::Flat(self.take_board(control)?),
            Engine::Gpu => Holder::Gpu(Box::new(Gpu::new(*self.take_board(control)?, Need::of(self.options.engine)))),
            Engine::Tiles => self.copy_to_tiles(control)?,
            Engine::HashLife => Holder::HashLife(self.copy_to_hashlife()?),
            Engine::Auto => unreachable!("the policy names the engine that it wants"),
        };
        match std::mem::replace(&mut self.holder, next) {
            Holder::HashLife(hashlife) => {
                let is_small = hashlife.bytes() <= self.options.max_memory / MEMORY_TO_IDLE_HASHLIFE;
                self.idle_hashlife = is_small.then_some(hashlife);
            }
            Holder::Flat(flat) if engine == Engine::HashLife => self.idle_tiles = flat.into_idle(),
            Holder::Flat(_) | Holder::Bytes(_) | Holder::Gpu(_) | Holder::Loaded(_) => {}
        }
        Ok(())
    }

    /// HashLife with the cells, and with the memo that it had before, if that was kept.
    fn copy_to_hashlife(&mut self) -> Result<Box<HashLife>> {
        let limit = self.options.max_memory;
        let has_states = self.kernel.has_states();
        let start = |tree| HashLife::new(tree, self.kernel.clone(), limit).map(Box::new);
        if let Holder::Loaded(trees) = &self.holder {
            return start(if has_states { trees.as_states(limit)?.0.try_clone()? } else { trees.live.try_clone()? });
        }
        let mut hashlife = match self.idle_hashlife.take() {
            Some(idle) => idle,
            None => start(if has_states { StateTree::empty(limit).0 } else { Tree::empty(limit) })?,
        };
        hashlife.load(self.holder.cells().gather()?)?;
        Ok(hashlife)
    }

    /// A dense board that holds the cells. If they are on one already it is taken, and leaves the universe empty.
    fn take_board(&mut self, control: &mut Control) -> Result<Box<Dense>> {
        if !matches!(self.holder.engine(), Engine::Dense | Engine::Gpu) {
            let board = Dense::new(self.setting.topology(), self.kernel.bits().clone(), self.options.max_memory)?;
            return filled(Box::new(board), self.holder.cells(), control);
        }
        Ok(match std::mem::replace(&mut self.holder, Holder::empty()) {
            Holder::Gpu(gpu) => Box::new(gpu.into_board()),
            Holder::Flat(flat) => (flat as Box<dyn Any>).downcast().expect("it is the dense engine"),
            Holder::Loaded(_) | Holder::Bytes(_) | Holder::HashLife(_) => unreachable!("it is not a board"),
        })
    }

    /// Tiles that hold the cells, with the memo of any that held them before.
    pub(super) fn copy_to_tiles(&mut self, control: &mut Control) -> Result<Holder> {
        let limit = self.options.max_memory;
        let topology = self.setting.topology().clone();
        if let Some(tree) = self.holder.tree() {
            Tiles::check_room_for(cells_of(tree), limit)?;
        }
        match self.kernel.clone() {
            AnyKernel::Bits(kernel) => {
                let tiles = self.idle_tiles.take().unwrap_or_else(|| Box::new(Tiles::new(topology, kernel, limit)));
                filled(tiles, self.holder.cells(), control).map(Holder::Flat)
            }
            AnyKernel::States(kernel) => {
                let mut tiles = Box::new(ByteTiles::new(topology, kernel, limit)?);
                let mut poll = polling_seldom(control);
                self.holder.cells().scan_states(Rect::ALL, &mut |patch| poll().and_then(|()| tiles.write(patch)))?;
                Ok(Holder::Bytes(tiles))
            }
        }
    }
}

fn filled<F: FlatBits + ?Sized>(mut flat: Box<F>, cells: &dyn Cells, control: &mut Control) -> Result<Box<F>> {
    let mut poll = polling_seldom(control);
    cells.scan(Rect::ALL, &mut |patch| poll().and_then(|()| flat.add_patch(patch)))?;
    Ok(flat)
}

/// To be called for each patch.
fn polling_seldom(control: &mut Control) -> impl FnMut() -> Result<()> {
    let mut patches = 0u64;
    move || {
        patches += 1;
        if patches.is_multiple_of(PATCHES_PER_POLL) { control.poll() } else { Ok(()) }
    }
}
