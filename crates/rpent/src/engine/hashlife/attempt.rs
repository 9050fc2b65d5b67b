//! One attempt at a step, on as many threads as it is given.

use std::sync::Mutex;

use super::base::BaseCase;
use super::context::Context;
use super::coordinator::{Coordinator, Stop};
use super::scheduler::Breadth;
use super::search::{Plan, Search};
use super::streams::Tally;
use crate::control::Control;
use crate::engine::Work;
use crate::quadtree::{Id, Tree};
use crate::workers::{Workers, locked};

pub struct Attempt {
    /// The centre of the root after the step.
    pub centre: Result<Id, Stop>,
    /// If a collection keeps these nodes, a retry loses nothing.
    pub keep: Vec<Id>,
    pub work: Work,
    pub tally: Tally,
    pub breadth: Breadth,
}

/// There is a base case for each thread, and the first is the caller's.
pub fn run(
    tree: &Tree,
    bases: &mut [BaseCase],
    plan: Plan,
    most_work: Work,
    workers: &mut Workers,
    control: &mut Control,
) -> Attempt {
    let coordinator = Coordinator::new(bases.len(), most_work);
    let (own, others) = bases.split_first_mut().expect("there is a thread");
    let left = Mutex::new((Vec::new(), Tally::default(), Breadth::default()));
    let close = |context: Context| {
        let (keep, tally, breadth) = &mut *locked(&left);
        *tally += context.tally;
        breadth.nodes += context.breadth.nodes;
        breadth.batches += context.breadth.batches;
        keep.extend(context.close());
    };
    let help = |number: usize, base: &mut BaseCase| {
        let mut search = Search::new(Context::new(&tree.store, base, &coordinator, 1 + number, None), plan);
        search.help();
        close(search.context);
    };
    let centre = workers.lead(others, help, || {
        let mut search = Search::new(Context::new(&tree.store, own, &coordinator, 0, Some(control)), plan);
        let centre = search.lead(tree.root, tree.level);
        close(search.context);
        centre
    });
    let (keep, tally, breadth) = std::mem::take(&mut *locked(&left));
    Attempt { centre: centre.map_err(|_| coordinator.reason()), keep, work: coordinator.work(), tally, breadth }
}
