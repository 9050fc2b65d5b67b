//! A rule's circuit as WGSL.

use super::diagram;
use crate::circuit::{Circuit, Corrections, Polynomial};
use crate::rule::Transition;

/// The rows that a thread keeps in registers. More would spoil a smaller share of a tile, but leave room for fewer
/// threads.
const ROWS: u32 = 32;
/// The code for each row is written out, so a large circuit gets fewer, to fit the instruction cache.
const ROWS_FOR_A_TABLE: u32 = 16;

/// The arguments of `life` and `moore_count`, for the upper and the lower row of a pair.
const OUTER_THEN_PAIR: [&str; 2] = ["a, b, c", "d, b, c"];
/// The rows round each of the two, from the top.
const SQUARES: [&str; 2] = ["a, b, c", "b, c, d"];
const CENTRES: [&str; 2] = ["b.centre", "c.centre"];

pub struct RuleSource {
    /// It has `next`, which takes four rows and gives the two in the middle a generation later.
    pub text: String,
    pub alternates: bool,
    pub most_rows: u32,
}

impl RuleSource {
    pub fn new(transition: &Transition, has_ternary_gates: bool) -> Self {
        let circuit = Circuit::new(transition);
        let alternates = transition.alternates();
        let life = if has_ternary_gates { "ternary_life" } else { "life" };
        let from = |odd: bool| step(&circuit, transition, life, odd);
        let (even_functions, from_even) = from(false);
        let next = "fn next(a: Row, b: Row, c: Row, d: Row, odd: bool) -> vec2<u32>";
        let text = if alternates {
            let (odd_functions, from_odd) = from(true);
            format!("{even_functions}{odd_functions}{next} {{ if odd {{ return {from_odd}; }} return {from_even}; }}\n")
        } else {
            format!("{even_functions}{next} {{ return {from_even}; }}\n")
        };
        let most_rows = if matches!(circuit, Circuit::Table(_)) { ROWS_FOR_A_TABLE } else { ROWS };
        Self { text: text + include_str!("rules.wgsl"), alternates, most_rows }
    }
}

/// The functions that a step from an even or an `odd` generation needs, and its expression for the pair.
fn step(circuit: &Circuit, transition: &Transition, life: &str, odd: bool) -> (String, String) {
    let name = if odd { "from_odd" } else { "from_even" };
    let pair = |row: &dyn Fn(usize) -> String| format!("vec2({}, {})", row(0), row(1));
    let life = |y: usize| format!("{life}({}, {})", OUTER_THEN_PAIR[y], CENTRES[y]);
    let of_square = |body: String| format!("fn {name}(over: Row, middle: Row, under: Row) -> u32 {{\n{body}}}\n");
    let counting = |polynomials: &[Polynomial; 2], count: &str, rows: [&str; 2]| {
        let sum = polynomial(&polynomials[usize::from(odd)]);
        let function = format!("fn {name}(count: vec4<u32>, alive: u32) -> u32 {{ return {sum}; }}\n");
        (function, pair(&|y| format!("{name}({count}({}), {})", rows[y], CENTRES[y])))
    };
    match circuit {
        Circuit::Life => (String::new(), pair(&life)),
        Circuit::VonNeumann(polynomials) => counting(polynomials, "von_neumann_count", SQUARES),
        Circuit::Hexagonal(polynomials) => counting(polynomials, "hexagonal_count", SQUARES),
        Circuit::Moore(polynomials) => counting(polynomials, "moore_count", OUTER_THEN_PAIR),
        Circuit::MooreByLane(_) => unreachable!("a batch of mixed rules stays on the processor"),
        Circuit::NearlyLife(corrections) => {
            (of_square(corrected_cells(corrections)), pair(&|y| format!("{} ^ {name}({})", life(y), SQUARES[y])))
        }
        Circuit::Table(_) => {
            let body = diagram::statements(|cells| transition.next(cells, odd));
            (of_square(body), pair(&|y| format!("{name}({})", SQUARES[y])))
        }
    }
}

/// By Horner's rule. The shader's compiler drops the terms that are 0.
fn polynomial(polynomial: &Polynomial) -> String {
    const FUNCTIONS_OF_CENTRE: [&str; 4] = ["0u", "~alive", "alive", "ALL"];
    let mut sums: Vec<String> = polynomial.coefficients.map(|index| FUNCTIONS_OF_CENTRE[index as usize].into()).into();
    for bit in ["count.x", "count.y", "count.z", "count.w"] {
        let joined = |terms: &[String]| match terms {
            [without, with] => format!("({without} ^ ({bit} & {with}))"),
            alone => alone.concat(),
        };
        sums = sums.chunks(2).map(joined).collect();
    }
    sums.concat()
}

/// The cells where the rule does the opposite of Life.
fn corrected_cells(corrections: &Corrections) -> String {
    let is = |row: &str, triple: usize| {
        let cell =
            |(bit, side): (usize, &str)| format!("{}{row}.{side}", if triple >> bit & 1 == 1 { "" } else { "~" });
        format!("({})", [(0, "west"), (1, "centre"), (2, "east")].map(cell).join(" & "))
    };
    let squares = corrections.squares().iter().map(|square| {
        let [top, middle, bottom] = square.map(|triple| triple as usize);
        let upright = format!("({} & {})", is("over", top), is("under", bottom));
        let upside_down = format!("({} & {})", is("over", bottom), is("under", top));
        format!(" | ({} & ({upright} | {upside_down}))", is("middle", middle))
    });
    format!("return 0u{};\n", squares.collect::<String>())
}
