//! What the policy is told, what it may ask, and what it answers.

use crate::engine::gpu::GpuCost;
use crate::engine::{Budget, Work};
use crate::options::Engine;
use crate::quadtree::LeafCount;

/// What has just happened.
#[derive(Clone, Copy, Debug)]
pub enum Event {
    /// The user wants the cells advanced, or in an engine so that they can be edited.
    Called,
    /// A flat engine has done a slice of work, and ended it at this rate.
    Stepped {
        work: Work,
        rate: f64,
    },
    /// HashLife has finished a jump.
    Jumped {
        generations: f64,
        work: Work,
    },
    /// HashLife has given up a jump.
    OverBudget {
        work: Work,
    },
    /// The tiles ended a rehearsal at this rate, unless it failed.
    Rehearsed {
        rate: Option<f64>,
    },
    /// The cells are in the engine that was asked for.
    Moved,
    /// A [`Decision::Try`] failed, and the cells are where they were.
    CouldNotMove,
    OutOfMemory,
    /// A cell is about to go where machine integers cannot follow.
    OutOfReach,
    /// The GPU could not take or keep the board, which is as it was at the last checkpoint.
    GpuFailed,
}

/// What the run loop does next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    Step(Budget),
    /// Change engine. The run cannot go on unless that works.
    Move(Engine),
    /// Change engine if that works.
    Try(Engine),
    /// Let the tiles do this much work on a copy of the cells.
    Rehearse(Work),
    /// No generations remain.
    Rest,
    /// The failure just reported ends the run.
    GiveUp,
}

/// What the policy may ask about a universe. Some answers take a pass over the cells, so it asks late.
pub trait Facts {
    /// The engine that has the cells, or [`Engine::Auto`] if none has yet.
    fn engine(&self) -> Engine;
    /// The generations left in this call.
    fn remaining(&self) -> f64;
    /// What is left of those when they are divided by `divisor`.
    fn remainder(&self, divisor: u64) -> u64;
    fn generation(&self) -> f64;
    fn population(&self) -> f64;
    fn leaves(&self) -> LeafCount;
    /// Whether the rule and the grid allow an engine.
    fn can_run(&self, engine: Engine) -> bool;
    /// The grid's shortest finite side, or `None` on the plane.
    fn narrowest_side(&self) -> Option<u64>;
    /// The empty cells between the pattern and the nearest edge, over the rule's range. Nothing crosses them in fewer
    /// generations, so for as many the grid is as good as the plane.
    fn clearance(&self) -> u64;
    /// Whether the rule is so dear that the tiles remember their windows.
    fn has_memo(&self) -> bool;
    /// How many of the tree's own leaves make one of those that are counted. Each takes as long to move or to settle.
    fn leaf_weight(&self) -> u64;
    fn dense_fits(&self) -> bool;
    fn dense_rate(&self) -> f64;
    /// What the board would cost on a real GPU, unless it is known that none can have it.
    fn gpu_cost(&self) -> Option<GpuCost>;
    /// However long a call is, the cells are fetched from the GPU about this often.
    fn generations_to_download(&self) -> f64;
    /// Starts the driver, after which the GPU's cost is no longer a hope.
    fn look_for_gpu(&self);
    fn threads(&self) -> usize;
    /// Whether the tiles have room for the cells of this many leaves.
    fn tiles_fit(&self, leaves: u64) -> bool;
    /// Their rate on those cells, if all were awake.
    fn tiles_rate(&self, leaves: u64) -> f64;
    /// The share that would be awake, going by a sample of a tree's leaves.
    fn share_awake(&self) -> f64;
}
