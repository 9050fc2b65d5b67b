//! A weighted sum over a neighbourhood, as a few reads of running sums.
//!
//! 1. In the running sum along a row, a run of equal weights is two reads: one at each end.
//! 2. Those ends lie along the neighbourhood's edges. In the running sum of the first one down a column or a diagonal,
//!    a straight edge is two reads again.
//!
//! So a square takes 4 reads, a diamond or a hexagon about 8, and a circle at most 4 for each unit of its range.

use crate::geometry::Point;

/// The running sums: along rows, and then those of that in each of these directions.
pub const DIRECTIONS: [Point; 3] = [(0, 1), (1, 1), (-1, 1)];
pub const PLANES: usize = 1 + DIRECTIONS.len();
/// A shorter edge is no fewer reads.
const LEAST_EDGE: i64 = 3;

#[derive(Clone, Copy)]
pub struct Tap {
    pub plane: usize,
    /// From the cell. A place in the first plane has the sum of all that is to its left.
    pub step: Point,
    pub factor: i64,
}

pub fn taps_for(reach: i64, weight: impl Fn(Point) -> i64) -> Vec<Tap> {
    let width = 2 * reach + 2;
    let steps = || (-reach..=reach).flat_map(|y| (-reach..=reach + 1).map(move |x| (x, y)));
    let index = |(x, y): Point| {
        let is_inside = (-reach..=reach + 1).contains(&x) && y <= reach;
        is_inside.then(|| ((y + reach) * width + x + reach) as usize)
    };
    let mut factors: Vec<i32> = steps().map(|(x, y)| (weight((x - 1, y)) - weight((x, y))) as i32).collect();
    let mut taps = Vec::new();
    for (first, (x, y)) in steps().enumerate() {
        let factor = factors[first];
        if factor == 0 {
            continue;
        }
        let along = |(dx, dy): Point| (0..).map_while(move |i| index((x + i * dx, y + i * dy)));
        let lengths = DIRECTIONS.map(|direction| along(direction).take_while(|&at| factors[at] == factor).count());
        let best = (0..DIRECTIONS.len()).rev().max_by_key(|&i| lengths[i]).expect("there are directions");
        let len = lengths[best] as i64;
        let factor = i64::from(factor);
        if len < LEAST_EDGE {
            taps.push(Tap { plane: 0, step: (x, y), factor });
            continue;
        }
        let (dx, dy) = DIRECTIONS[best];
        along((dx, dy)).take(lengths[best]).for_each(|at| factors[at] = 0);
        taps.push(Tap { plane: 1 + best, step: (x + (len - 1) * dx, y + (len - 1) * dy), factor });
        taps.push(Tap { plane: 1 + best, step: (x - dx, y - dy), factor: -factor });
    }
    taps
}
