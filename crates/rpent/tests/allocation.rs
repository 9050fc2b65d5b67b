//! What the library takes from the heap. The counter is the whole process's, so these run one after the other.

use std::alloc::System;

use rpent::{Edges, Engine, Options, Pattern, Universe, grid};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, Stats, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn main() {
    the_in_place_step_never_touches_the_heap();
    a_dense_board_on_many_threads_keeps_to_the_memory_limit();
}

fn the_in_place_step_never_touches_the_heap() {
    let mut rows: Vec<Vec<i32>> = (0..300).map(|y| (0..1100).map(|x| (x * y / 7) % 2).collect()).collect();
    let mut flat: Vec<u8> = rows.iter().flatten().map(|&cell| cell as u8).collect();
    let before = flat.clone();

    let heap = Region::new(ALLOCATOR);
    for edges in [Edges::Dead, Edges::Wrap] {
        grid::step_in_place(&mut rows, edges).unwrap();
        grid::step_flat_in_place(&mut flat, 1100, edges).unwrap();
    }
    assert_eq!(heap.change(), Stats::default());
    assert_ne!(flat, before);

    // The counter does see an allocation when there is one.
    std::hint::black_box(grid::step(&rows, Edges::Dead).unwrap());
    assert!(heap.change().allocations > 0);
}

fn a_dense_board_on_many_threads_keeps_to_the_memory_limit() {
    const LIMIT: usize = 20 << 20;
    // The pool's own queues.
    const UNCOUNTED: usize = 1 << 20;
    let start = Pattern::builtin("acorn").unwrap().with_rule(&"B3/S23:T10000,10000".parse().unwrap()).unwrap();
    let heap = Region::new(ALLOCATOR);
    let options = Options::new().engine(Engine::Dense).threads(64).max_memory(LIMIT);
    let mut universe = Universe::with_options(&start, options).unwrap();
    universe.advance(64).unwrap();
    let held = heap.change().bytes_allocated - heap.change().bytes_deallocated;
    assert!((LIMIT / 2..LIMIT + UNCOUNTED).contains(&held), "it holds {held} bytes");
}
