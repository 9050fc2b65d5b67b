//! The ways to advance a pattern. They share the kernel, and exchange patches or trees.
//!
//! Whatever holds cells is read through [`Cells`]. A *flat* engine, dense or tiles, keeps every cell
//! at its place and goes through every generation; it is stepped through [`Flat`]. The tiles come in two kinds, for bits
//! and for bytes. HashLife keeps a tree, and jumps. The GPU engine borrows a dense board, and steps a copy on the device.
//! [`obstacle`] says which engine can run what.

pub mod byte_tiles;
mod cells;
pub mod dense;
mod flat;
pub mod gpu;
pub mod hashlife;
pub mod tiles;

pub use cells::{Cells, cells_of};
pub use flat::{Flat, FlatBits, Stepped, advance};

pub use crate::kernel::Work;
use crate::options::Engine;
use crate::rule::{Dynamics, StateTransition};
use crate::topology::Topology;

/// How much an engine may do before it reports back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    /// The work that it may do, and the more that each generation earns it.
    pub work: f64,
    pub work_per_generation: f64,
    /// The most generations, if there is a limit besides the end of the run.
    pub generations: Option<u64>,
}

impl Budget {
    pub fn of(work: f64) -> Self {
        Self { work, work_per_generation: 0.0, generations: None }
    }

    pub fn work_for(self, generations: f64) -> Work {
        debug_assert!(generations.is_finite(), "the limit on digits keeps a count in range");
        (self.work + generations * self.work_per_generation) as Work
    }
}

/// Why `engine` cannot run a rule on a grid, or `None` if it can. Size and speed are not its concern.
pub fn obstacle(engine: Engine, dynamics: &Dynamics, topology: &Topology) -> Option<&'static str> {
    let unless = |can_run: bool, obstacle| (!can_run).then_some(obstacle);
    let has_states = matches!(dynamics, Dynamics::States(_));
    let is_long_range = matches!(dynamics, Dynamics::States(StateTransition::LongRange { .. }));
    match engine {
        _ if is_long_range && topology.edges().is_none() => {
            Some("Larger than Life runs only with dead edges, or edges that wrap without a shift or a twist")
        }
        Engine::Dense if has_states => Some("the dense engine runs only two-state rules of range 1"),
        Engine::Gpu if has_states => Some("the gpu engine runs only two-state rules of range 1"),
        Engine::Tiles if has_states => None,
        Engine::Dense => unless(
            topology.size().is_some() && topology.edges().is_some(),
            "the dense engine runs only finite boards with dead edges, or edges that wrap without a shift or a twist",
        ),
        Engine::Gpu if !cfg!(feature = "gpu") => Some(gpu::NOT_BUILT_IN),
        Engine::Gpu if topology.is_infinite() => Some(
            "the gpu engine runs only finite boards; give this pattern dead or wrapping edges, or a grid as in \
             B3/S23:T512,512",
        ),
        Engine::Gpu => unless(
            can_run(Engine::Dense, dynamics, topology),
            "the gpu engine runs only finite boards with dead edges, or edges that wrap without a shift or a twist",
        ),
        Engine::Tiles => unless(!dynamics.fills_empty_space(), "the tiles engine cannot run a board under B0"),
        Engine::HashLife => unless(
            topology.is_infinite() && !dynamics.fills_empty_space(),
            "the hashlife engine runs only the infinite plane",
        ),
        Engine::Auto => unless(
            Engine::ALL.iter().any(|&other| other != Engine::Auto && can_run(other, dynamics, topology)),
            "a board under B0 must have dead edges, or edges that wrap without a shift or a twist",
        ),
    }
}

pub fn can_run(engine: Engine, dynamics: &Dynamics, topology: &Topology) -> bool {
    obstacle(engine, dynamics, topology).is_none()
}
