//! The neighbourhoods of a rule table, and the orders in which a symmetry lets a line's neighbours match.

use crate::error::{Error, Result, quoted};
use crate::rule::local::place::{CENTRE, E, N, NE, NW, S, SE, SW, W};

pub struct Layout {
    name: &'static str,
    /// The centre, and then a ring of neighbours.
    pub order: &'static [usize],
    /// Besides `none` and `permute`.
    symmetries: &'static [(&'static str, Symmetry)],
}

#[derive(Clone, Copy)]
pub enum Symmetry {
    /// The ring may be turned in this many equal steps, and perhaps mirrored from east to west.
    Ring {
        turns: usize,
        reflects: bool,
    },
    Permute,
}

const fn turns(turns: usize) -> Symmetry {
    Symmetry::Ring { turns, reflects: false }
}

const fn turns_and_mirrors(turns: usize) -> Symmetry {
    Symmetry::Ring { turns, reflects: true }
}

const SQUARE_SYMMETRIES: [(&str, Symmetry); 5] = [
    ("rotate4", turns(4)),
    ("rotate4reflect", turns_and_mirrors(4)),
    ("reflect_horizontal", turns_and_mirrors(1)),
    ("rotate8", turns(8)),
    ("rotate8reflect", turns_and_mirrors(8)),
];

static LAYOUTS: [Layout; 4] = [
    Layout { name: "vonNeumann", order: &[CENTRE, N, E, S, W], symmetries: SQUARE_SYMMETRIES.split_at(3).0 },
    Layout { name: "Moore", order: &[CENTRE, N, NE, E, SE, S, SW, W, NW], symmetries: &SQUARE_SYMMETRIES },
    Layout {
        name: "hexagonal",
        order: &[CENTRE, N, E, SE, S, W, NW],
        symmetries: &[
            ("rotate2", turns(2)),
            ("rotate3", turns(3)),
            ("rotate6", turns(6)),
            ("rotate6reflect", turns_and_mirrors(6)),
        ],
    },
    // In a ring of two, to turn is to mirror.
    Layout { name: "oneDimensional", order: &[CENTRE, W, E], symmetries: &[("reflect", turns(2))] },
];

impl Layout {
    pub fn named(name: &str) -> Result<&'static Self> {
        LAYOUTS.iter().find(|layout| layout.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = LAYOUTS.each_ref().map(|layout| layout.name).join(", ");
            Error::unsupported(format!("a table's neighborhood is one of {names}; not {}", quoted(name)))
        })
    }

    pub fn symmetry(&self, name: &str) -> Result<Symmetry> {
        let all =
            || [("none", turns(1)), ("permute", Symmetry::Permute)].into_iter().chain(self.symmetries.iter().copied());
        all().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, symmetry)| symmetry).ok_or_else(|| {
            let names: Vec<&str> = all().map(|(name, _)| name).collect();
            Error::unsupported(format!(
                "the symmetries of {} are {}; not {}",
                self.name,
                names.join(", "),
                quoted(name)
            ))
        })
    }
}

impl Symmetry {
    /// Calls `each` once with every distinct order of a ring.
    pub fn for_each_order(self, ring: &mut [usize], mut each: impl FnMut(&[usize]) -> Result<()>) -> Result<()> {
        let Self::Ring { turns, reflects } = self else {
            ring.sort_unstable();
            each(ring)?;
            while to_next_permutation(ring) {
                each(ring)?;
            }
            return Ok(());
        };
        let len = ring.len();
        let strides = if reflects { &[1, len - 1][..] } else { &[1] };
        let starts = (0..len).step_by(len / turns);
        let laid = |start: usize, stride: usize| (0..len).map(|i| ring[(start + i * stride) % len]).collect();
        let mut orders: Vec<Vec<usize>> =
            starts.flat_map(|start| strides.iter().map(move |&stride| laid(start, stride))).collect();
        orders.sort_unstable();
        orders.dedup();
        orders.iter().try_for_each(|order| each(order))
    }
}

/// Steps to the next order in the dictionary, if there is one.
fn to_next_permutation(items: &mut [usize]) -> bool {
    let Some(pivot) = items.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    let larger = items.iter().rposition(|&item| item > items[pivot]).expect("the next item is larger");
    items.swap(pivot, larger);
    items[pivot + 1..].reverse();
    true
}
