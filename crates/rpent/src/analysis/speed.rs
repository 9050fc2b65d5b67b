//! Speeds, as the field writes them.

use num_integer::Integer;

use crate::geometry::Point;

/// A speed in its lowest terms: `c/4 diagonal`, `2c/5 orthogonal` or `(23,5)c/79`.
pub fn speed((dx, dy): Point, period: u64) -> String {
    let common = dx.unsigned_abs().gcd(&dy.unsigned_abs()).gcd(&period);
    speed_in_a_period((dx / common as i64, dy / common as i64), period / common)
}

/// The same, except that an oblique speed is that of a whole period. Programs read this one in JSON.
pub fn speed_in_a_period((dx, dy): Point, period: u64) -> String {
    let far = dx.unsigned_abs().max(dy.unsigned_abs());
    let near = dx.unsigned_abs().min(dy.unsigned_abs());
    if near != 0 && near != far {
        return format!("({far},{near})c/{period}");
    }
    let common = far.gcd(&period);
    let unless_one = |number: u64, prefix: &str| if number == 1 { String::new() } else { format!("{prefix}{number}") };
    let direction = if near == 0 { "orthogonal" } else { "diagonal" };
    format!("{}c{} {direction}", unless_one(far / common, ""), unless_one(period / common, "/"))
}

#[test]
fn speeds_are_written_as_the_field_writes_them() {
    let speeds = [((1, -1), 4), ((-2, 0), 4), ((0, 2), 5), ((-1, 2), 6), ((1, 0), 1), ((10, -46), 158)]
        .map(|(shift, period)| speed(shift, period));
    assert_eq!(speeds, ["c/4 diagonal", "c/2 orthogonal", "2c/5 orthogonal", "(2,1)c/6", "c orthogonal", "(23,5)c/79"]);
    assert_eq!(speed_in_a_period((10, -46), 158), "(46,10)c/158");
}
