// Threads read the words beside their own from each other's registers.

var<private> west_lane: u32;
var<private> east_lane: u32;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
    @builtin(subgroup_invocation_id) lane: u32,
    @builtin(subgroup_size) lanes: u32,
) {
    find_place(group.x, thread);
    west_lane = (lane + west.thread - thread) % lanes;
    east_lane = (lane + east.thread - thread) % lanes;
    // No standard says which threads make a subgroup, or how many.
    workgroupBarrier();
    let found = vec2(subgroupShuffle(thread, west_lane), subgroupShuffle(thread, east_lane));
    if any(found != vec2(west.thread, east.thread)) {
        atomicStore(&receipt.has_missed, 1u);
    }
    run();
}

fn show_row(i: u32) {}

fn words_beside(i: u32) -> vec2<u32> {
    return vec2(subgroupShuffle(rows[i], west_lane), subgroupShuffle(rows[i], east_lane));
}
