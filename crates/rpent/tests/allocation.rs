//! The in-place step uses O(1) extra space: it never touches the heap.

use std::alloc::System;

use rpent::{Edges, grid};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, Stats, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn main() {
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
