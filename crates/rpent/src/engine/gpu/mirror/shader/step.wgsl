// Advances tiles of cells by many generations, without leaving the registers. `tiling.rs` has the diagram.
//
// `mod.rs` puts these in front of this: the constants; the receipt; an exchange, which has the entry point and
// `words_beside`; and the rule's `next`. It also writes out `load_rows`, `step_rows` and their like as a
// call for each row, because an array stays in registers only if every index is a constant.

const WORD_CELLS = 32u;
const ALL = 0xffffffffu;

struct Job {
    width: u32,
    height: u32,
    // The words from one row to the next.
    stride: u32,
    tiles: u32,
    // The threads of a tile, and the tiles of a board.
    threads_across: u32,
    threads_down: u32,
    tiles_across: u32,
    tiles_down: u32,
    first_group: u32,
    generations: u32,
    starts_odd: u32,
}

var<immediate> job: Job;
@group(0) @binding(0) var<storage, read> before: array<u32>;
@group(0) @binding(1) var<storage, read_write> after: array<u32>;

// A word of cells, the same with each cell's neighbour in its place, and the two bits of the sum of the three.
struct Row {
    west: u32,
    centre: u32,
    east: u32,
    ones: u32,
    twos: u32,
}

// The thread that has the cells on one side of this thread's.
struct Neighbour {
    thread: u32,
    // 0 across a dead edge.
    mask: u32,
    // To the west and the east, what brings its nearest cell next to this thread's word.
    shift: u32,
}

// Where a word of a row comes from: one word of the board, or two if it lies across the seam of a torus.
struct Source {
    first: u32,
    skipped: u32,
    taken: u32,
    second: u32,
}

// This thread's cells are rows 1 to ROWS. The other two are copies of its neighbours'.
var<private> rows: array<u32, ROWS + 2u>;

var<private> own_thread: u32;
var<private> west: Neighbour;
var<private> east: Neighbour;
var<private> north: Neighbour;
var<private> south: Neighbour;
// It has the board's last row, as its row LAST_ROWS.
var<private> is_lowest: bool;

var<private> board_start: u32;
var<private> source: Source;
// The word and the row of the board at which this thread's cells start. In a margin they may be negative.
var<private> column: i32;
var<private> top: i32;
// The cells that may be alive: a bit for each in a row, and a bit for each row.
var<private> column_mask: u32;
var<private> row_mask: u32;
// The same for those that are stored.
var<private> stored_columns: u32;
var<private> stored_rows: u32;

// The two rows that one pair leaves for the next.
var<private> above: Row;
var<private> upper: Row;

var<workgroup> top_rows: array<u32, THREADS>;
var<workgroup> bottom_rows: array<u32, THREADS>;

fn run() {
    load_rows();
    kill_cells_off_the_board();
    for (var generation = 0u; generation < job.generations; generation++) {
        fetch_rows_above_and_below();
        show_rows();
        if HAS_BARRIERS {
            workgroupBarrier();
        }
        above = row(0u);
        upper = row(1u);
        step_rows(((generation ^ job.starts_odd) & 1u) == 1u);
        kill_cells_off_the_board();
    }
    store_rows();
    sign_receipt(own_thread);
}

// The bits from `start` up to `end`, which may lie outside the word.
fn bits_between(start: i32, end: i32) -> u32 {
    return bits_below(end) & ~bits_below(start);
}

fn bits_below(end: i32) -> u32 {
    return select((1u << u32(max(end, 0))) - 1u, ALL, end >= i32(WORD_CELLS));
}

// Finds this thread's cells and its neighbours. A thread that is left over steps a copy of the last tile, since every
// thread must come to every barrier.
fn find_place(group: u32, thread: u32) {
    let tile_threads = job.threads_across * job.threads_down;
    let tiles_in_group = THREADS / tile_threads;
    let wanted = (job.first_group + group) * tiles_in_group + thread / tile_threads;
    let is_left_over = wanted >= job.tiles || thread / tile_threads >= tiles_in_group;
    let tile = min(wanted, job.tiles - 1u);

    own_thread = thread;
    board_start = tile / (job.tiles_across * job.tiles_down) * job.height * job.stride;
    find_column(tile % job.tiles_across, thread % job.threads_across);
    find_rows(tile / job.tiles_across % job.tiles_down, thread % tile_threads / job.threads_across);
    stored_rows = select(stored_rows, 0u, is_left_over);
}

fn find_column(tile: u32, place: u32) {
    let across = job.threads_across;
    let is_first = IS_ONE_THREAD_WIDE || place == 0u;
    let is_last = IS_ONE_THREAD_WIDE || place == across - 1u;
    let has_edges = SPANS_WIDTH && !WRAPS_X;
    let last_cell = select(WORD_CELLS - 1u, (job.width - 1u) % WORD_CELLS, SPANS_WIDTH && IS_RAGGED);
    west.thread = select(own_thread - 1u, own_thread + across - 1u, is_first) % THREADS;
    west.mask = select(ALL, 0u, has_edges && is_first);
    west.shift = select(WORD_CELLS - 1u, last_cell, is_first);
    east.thread = select(own_thread + 1u, own_thread + 1u - across, is_last) % THREADS;
    east.mask = select(ALL, 0u, has_edges && is_last);
    east.shift = select(WORD_CELLS - 1u, last_cell, is_last);

    let margin = select(1u, 0u, SPANS_WIDTH);
    column = i32(tile * (across - 2u * margin) + place) - i32(margin);
    let x = column * i32(WORD_CELLS);
    let on_board = bits_between(-x, i32(job.width) - x);
    column_mask = select(ALL, on_board, select(!WRAPS_X, IS_RAGGED, SPANS_WIDTH));
    stored_columns = select(0u, on_board, SPANS_WIDTH || !(is_first || is_last));

    // Past a dead edge any word will do, since it is masked.
    let wrapped = u32(x + i32(job.width)) % job.width;
    source.first = wrapped / WORD_CELLS;
    source.skipped = wrapped % WORD_CELLS;
    source.taken = min(WORD_CELLS - source.skipped, job.width - wrapped);
    source.second = select(source.first + 1u, 0u, wrapped + source.taken == job.width);
}

fn find_rows(tile: u32, place: u32) {
    let across = job.threads_across;
    let down = job.threads_down;
    let is_first = IS_ONE_THREAD_TALL || place == 0u;
    is_lowest = IS_ONE_THREAD_TALL || place == down - 1u;
    let has_edges = SPANS_HEIGHT && !WRAPS_Y;
    north.thread = select(own_thread - across, own_thread + (down - 1u) * across, is_first) % THREADS;
    north.mask = select(ALL, 0u, has_edges && is_first);
    south.thread = select(own_thread + across, own_thread - (down - 1u) * across, is_lowest) % THREADS;
    south.mask = select(ALL, 0u, has_edges && is_lowest);

    let margin = select(i32(MARGIN_ROWS), 0, SPANS_HEIGHT);
    let kept = i32(down * ROWS) - 2 * margin;
    let first_kept = i32(tile) * kept;
    top = first_kept - margin + i32(place * ROWS);
    let on_board = bits_between(-top, i32(job.height) - top);
    row_mask = select(on_board, ALL, SPANS_HEIGHT || WRAPS_Y);
    stored_rows = on_board & bits_between(first_kept - top, first_kept + kept - top);
}

// It has no branch, so that all of a thread's loads can be under way at once.
fn load_row(i: u32) {
    let height = i32(job.height);
    var y = top + i32(i - 1u);
    if WRAPS_Y && !SPANS_HEIGHT {
        y += select(0, height, y < 0) - select(0, height, y >= height);
    }
    let start = board_start + min(u32(y), job.height - 1u) * job.stride;
    rows[i] = before[start + source.first];
    if WRAPS_X && IS_RAGGED && !SPANS_WIDTH {
        // In two shifts, since one of a whole word would do nothing.
        rows[i] = (rows[i] >> source.skipped) | ((before[start + source.second] << (source.taken - 1u)) << 1u);
    }
}

fn has_row(mask: u32, i: u32) -> bool {
    return (mask & (1u << (i - 1u))) != 0u;
}

fn store_row(i: u32) {
    if stored_columns != 0u && has_row(stored_rows, i) {
        after[board_start + u32(top + i32(i - 1u)) * job.stride + u32(column)] = rows[i] & stored_columns;
    }
}

// Few threads are at an edge, and the others skip this.
fn kill_cells_off_the_board() {
    if column_mask != ALL || (row_mask | ~bits_below(i32(ROWS))) != ALL {
        mask_rows();
    }
}

fn mask_row(i: u32) {
    rows[i] &= select(0u, column_mask, has_row(row_mask, i));
}

fn fetch_rows_above_and_below() {
    var over = select(rows[ROWS], rows[LAST_ROWS], is_lowest);
    var under = rows[1];
    if !IS_ONE_THREAD_TALL {
        bottom_rows[own_thread] = over;
        top_rows[own_thread] = under;
    }
    if HAS_BARRIERS {
        workgroupBarrier();
    }
    if !IS_ONE_THREAD_TALL {
        over = bottom_rows[north.thread];
        under = top_rows[south.thread];
    }
    rows[0] = over & north.mask;
    rows[ROWS + 1u] = under & south.mask;
    rows[LAST_ROWS + 1u] = select(rows[LAST_ROWS + 1u], rows[ROWS + 1u], is_lowest);
}

fn row(i: u32) -> Row {
    let centre = rows[i];
    let beside = words_beside(i);
    let from_west = (centre << 1u) | ((beside.x >> west.shift) & west.mask);
    let from_east = (centre >> 1u) | ((beside.y << east.shift) & east.mask);
    let sum = add(from_west, centre, from_east);
    return Row(from_west, centre, from_east, sum.x, sum.y);
}

// The ones and the twos of three bits.
fn add(a: u32, b: u32, c: u32) -> vec2<u32> {
    return vec2(a ^ b ^ c, pick(a ^ b, a, c));
}

fn pick(chooser: u32, if_clear: u32, if_set: u32) -> u32 {
    return if_clear ^ (chooser & (if_clear ^ if_set));
}

// Steps rows `i` and `i + 1`, which share the work on themselves.
fn step_pair(i: u32, odd: bool) {
    let lower = row(i + 1u);
    let below = row(i + 2u);
    let pair = next(above, upper, lower, below, odd);
    rows[i] = pair.x;
    rows[i + 1u] = pair.y;
    above = lower;
    upper = below;
}
