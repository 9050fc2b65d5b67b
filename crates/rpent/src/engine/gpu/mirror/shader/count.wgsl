// Adds up the live cells of each board. A board's threads take its words in turn, so they read adjacent ones.

struct Tally {
    first_word: u32,
    board_words: u32,
    boards: u32,
    board_threads: u32,
    first_group: u32,
}

var<immediate> tally: Tally;
@group(0) @binding(0) var<storage, read> words: array<u32>;
@group(0) @binding(1) var<storage, read_write> populations: array<atomic<u32>>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) in_group: u32) {
    let thread = (tally.first_group + group.x) * THREADS + in_group;
    let board = thread / tally.board_threads;
    if board < tally.boards {
        let start = tally.first_word + board * tally.board_words;
        var live = 0u;
        for (var word = thread % tally.board_threads; word < tally.board_words; word += tally.board_threads) {
            live += countOneBits(words[start + word]);
        }
        atomicAdd(&populations[board], live);
    }
    sign_receipt(in_group);
}
