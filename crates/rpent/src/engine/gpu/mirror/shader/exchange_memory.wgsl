// Threads read the words beside their own from workgroup memory.

var<workgroup> shown: array<array<u32, THREADS>, ROWS + 2u>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    find_place(group.x, thread);
    run();
}

fn show_row(i: u32) {
    shown[i][own_thread] = rows[i];
}

fn words_beside(i: u32) -> vec2<u32> {
    return vec2(shown[i][west.thread], shown[i][east.thread]);
}
