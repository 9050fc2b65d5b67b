//! Answers the policy's questions about a real universe.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::cycle;
use super::holder::Holder;
use super::policy::Facts;
use crate::engine;
use crate::engine::byte_tiles::ByteTiles;
use crate::engine::dense::Dense;
use crate::engine::dense::bands::Shape;
use crate::engine::gpu::{self, GpuCost, Load};
use crate::engine::hashlife::HashLife;
use crate::engine::tiles::Tiles;
use crate::kernel::{AnyKernel, memo};
use crate::options::Engine;
use crate::quadtree::{LEAF_SIDE, LeafCount, STATES_SIDE};
use crate::topology::Topology;

/// Any larger count is as good as endless, and leaves room to multiply.
const ENDLESS: f64 = 1e100;
/// A tree of more levels may hold cells that machine integers cannot name.
const MOST_LEVELS_FOR_TILES: u32 = 60;

pub fn as_f64(number: &BigUint) -> f64 {
    number.to_f64().map_or(ENDLESS, |number| number.min(ENDLESS))
}

pub struct UniverseFacts<'a> {
    pub holder: &'a Holder,
    pub topology: &'a Topology,
    pub kernel: &'a AnyKernel,
    pub max_memory: u64,
    pub threads: usize,
    pub generation: &'a BigUint,
    pub remaining: &'a BigUint,
}

impl Facts for UniverseFacts<'_> {
    fn engine(&self) -> Engine {
        self.holder.engine()
    }

    fn remaining(&self) -> f64 {
        as_f64(self.remaining)
    }

    fn remainder(&self, divisor: u64) -> u64 {
        (self.remaining % divisor).to_u64().expect("it is less than the divisor")
    }

    fn generation(&self) -> f64 {
        as_f64(self.generation)
    }

    fn population(&self) -> f64 {
        as_f64(&self.holder.cells().population())
    }

    fn leaves(&self) -> LeafCount {
        self.holder.cells().leaf_count()
    }

    fn can_run(&self, engine: Engine) -> bool {
        let dynamics = self.kernel.dynamics();
        if engine != Engine::HashLife {
            return engine::can_run(engine, &dynamics, self.topology);
        }
        // Away from its edges, any grid is the plane to HashLife. The policy keeps it away from them.
        engine::can_run(engine, &dynamics, &Topology::INFINITE) && HashLife::can_step(self.kernel)
    }

    fn narrowest_side(&self) -> Option<u64> {
        let axes = [&self.topology.columns, &self.topology.rows];
        axes.into_iter().flatten().map(|axis| axis.end.abs_diff(axis.start)).min()
    }

    fn clearance(&self) -> u64 {
        let Some(bounds) = self.holder.cells().bounds() else { return u64::MAX };
        let axes = [(&self.topology.columns, bounds.columns()), (&self.topology.rows, bounds.rows())];
        let gaps = axes.into_iter().filter_map(|(grid, used)| {
            let grid = grid.as_ref()?;
            let gap = (used.start - grid.start).min(grid.end - used.end);
            Some(gap.to_u64().expect("the cells are on the grid"))
        });
        gaps.min().map_or(u64::MAX, |gap| gap.saturating_sub(1) / self.kernel.reach())
    }

    fn has_memo(&self) -> bool {
        matches!(self.kernel, AnyKernel::Bits(kernel) if memo::is_worthwhile(kernel))
    }

    fn leaf_weight(&self) -> u64 {
        if self.kernel.has_states() { (LEAF_SIDE / STATES_SIDE).pow(2) as u64 } else { 1 }
    }

    fn dense_fits(&self) -> bool {
        Dense::bytes_for(self.topology) <= self.max_memory
    }

    fn dense_rate(&self) -> f64 {
        Dense::work_for(self.topology, self.kernel.bits()) as f64
    }

    fn gpu_cost(&self) -> Option<GpuCost> {
        if !self.can_run(Engine::Gpu) {
            return None;
        }
        let (width, height) = self.topology.sides();
        let shape = Shape::new(width as usize, height as usize, false);
        GpuCost::of(Load::new(shape, 1, self.kernel.bits()), self.max_memory)
    }

    fn generations_to_download(&self) -> f64 {
        cycle::look_every_on_gpu(self.topology) as f64
    }

    fn look_for_gpu(&self) {
        gpu::look_for_hardware();
    }

    fn threads(&self) -> usize {
        self.threads
    }

    fn tiles_fit(&self, leaves: u64) -> bool {
        let is_in_reach = self.holder.tree().is_none_or(|tree| tree.level <= MOST_LEVELS_FOR_TILES);
        let bytes = match self.kernel {
            AnyKernel::Bits(_) => leaves.saturating_mul(Tiles::PER_LEAF * Tiles::BYTES_PER_TILE as u64),
            AnyKernel::States(_) => ByteTiles::bytes_for(leaves),
        };
        is_in_reach && bytes <= self.max_memory
    }

    fn tiles_rate(&self, leaves: u64) -> f64 {
        let kernel = match self.kernel {
            AnyKernel::Bits(kernel) => kernel,
            AnyKernel::States(kernel) => return leaves as f64 * ByteTiles::work_per_leaf(kernel),
        };
        // On a bounded grid, some tile is likely to be at an edge.
        let stride = if self.topology.is_infinite() { Tiles::LONGEST_STRIDE } else { 1 };
        leaves as f64 * (Tiles::PER_LEAF * Tiles::work_for(kernel, stride)) as f64 / f64::from(stride)
    }

    fn share_awake(&self) -> f64 {
        let Holder::Loaded(trees) = self.holder else { unreachable!("it is asked only of cells that have no engine") };
        match self.kernel {
            AnyKernel::Bits(kernel) => Tiles::share_awake(&trees.live, kernel),
            AnyKernel::States(kernel) => ByteTiles::share_awake(trees, kernel).unwrap_or(1.0),
        }
    }
}
