// The parts of the circuits that no rule changes. They are those of `kernel/gates`.

// B3/S23. These gates came from a random search, and have no meaning one by one.
fn life(outer: Row, a: Row, b: Row, alive: u32) -> u32 {
    // These four are the same for both rows of a pair.
    let both = a.twos & b.twos;
    let odd = a.twos ^ b.twos;
    let low = a.ones ^ b.ones;
    let mixed = a.ones ^ odd;

    let some = (outer.ones ^ a.ones) | low;
    return (alive | (outer.ones ^ low)) & ~(some ^ outer.twos ^ odd) & ((some | mixed) ^ both);
}

// The same, with a gate of three inputs on each line. WGSL cannot ask for one, but a compiler finds most of them.
fn ternary_life(outer: Row, a: Row, b: Row, alive: u32) -> u32 {
    // These three are the same for both rows of a pair.
    let p = (b.ones | a.twos) ^ (b.twos | (a.twos ^ ~b.ones));
    let q = (p & (b.twos | a.twos)) ^ ~(b.twos & a.twos);
    let r = ~((b.ones ^ q) | (b.ones ^ a.ones));

    let one = a.ones ^ (outer.ones ^ b.ones);
    let s = one ^ (r | (one ^ q));
    let t = ~s ^ (p ^ (outer.twos & (s | p)));
    return t ^ (one | (t | alive));
}

// A count is a vector of its bits: the ones, twos, fours and eights.
fn add_pairs(a: vec2<u32>, b: vec2<u32>) -> vec4<u32> {
    return vec4(a.x ^ b.x, add(a.y, b.y, a.x & b.x), 0u);
}

// All nine cells. The sum of `a` and `b` is the same for both rows of a pair.
fn moore_count(outer: Row, a: Row, b: Row) -> vec4<u32> {
    let middle = add_pairs(vec2(a.ones, a.twos), vec2(b.ones, b.twos));
    let low = add_pairs(middle.xy, vec2(outer.ones, outer.twos));
    return vec4(low.xy, middle.z ^ low.z, middle.z & low.z);
}

// All neighbours but the north-east and the south-west.
fn hexagonal_count(over: Row, middle: Row, under: Row) -> vec4<u32> {
    return add_pairs(add(over.west, over.centre, middle.west), add(under.east, under.centre, middle.east));
}

fn von_neumann_count(over: Row, middle: Row, under: Row) -> vec4<u32> {
    return add_pairs(add(middle.west, middle.east, over.centre), vec2(under.centre, 0u));
}
