// For boards that are one word wide: a word is its own neighbour.

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    find_place(group.x, thread);
    run();
}

fn show_row(i: u32) {}

fn words_beside(i: u32) -> vec2<u32> {
    return vec2(rows[i]);
}
