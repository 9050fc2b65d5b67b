//! A rule made ready for gates. Nothing here knows of vectors or engines: the kernel runs what this builds.

mod corrections;
mod polynomial;
mod table;

pub use corrections::Corrections;
pub use polynomial::{Polynomial, TERMS};
pub use table::{Side, Table};

use crate::rule::{Neighbourhood, Transition};

/// The cheapest circuit that a rule has. A pair is for a step from an even and from an odd generation.
#[derive(Clone, Debug)]
pub enum Circuit {
    /// B3/S23, whose gates are written out in the kernel.
    Life,
    /// A polynomial in the count of the four neighbours that share a side.
    VonNeumann([Polynomial; 2]),
    /// One in the count of the six hexagonal neighbours.
    Hexagonal([Polynomial; 2]),
    /// One in the count of all nine cells, which is cheaper to find than that of eight.
    Moore([Polynomial; 2]),
    /// Another such polynomial for each 64-bit lane of a column, round and round. No one rule has this.
    MooreByLane(Vec<Polynomial>),
    /// Life's gates, and then a few corrections.
    NearlyLife(Corrections),
    /// Any rule at all.
    Table(Box<[Table; 2]>),
}

impl Circuit {
    /// The [cost](Self::cost) of [`MooreByLane`](Self::MooreByLane), which a batch weighs before it builds one.
    pub const COST_BY_LANE: u64 = 3;

    pub fn new(transition: &Transition) -> Self {
        let polynomials = |counted: Neighbourhood| {
            let fit = |odd: bool| Polynomial::fit(|cells| transition.next(cells, odd), counted);
            Some([fit(false)?, fit(true)?])
        };
        let tables = || {
            let table = |odd: bool| Table::new(|cells| transition.next(cells, odd));
            let from_even = table(false);
            [from_even.clone(), if transition.alternates() { table(true) } else { from_even }]
        };
        if transition.is_life() {
            return Self::Life;
        }
        (polynomials(Neighbourhood::VON_NEUMANN).map(Self::VonNeumann))
            .or_else(|| polynomials(Neighbourhood::HEXAGONAL).map(Self::Hexagonal))
            .or_else(|| polynomials(Neighbourhood::FULL).map(Self::Moore))
            .or_else(|| Corrections::fit(transition).map(Self::NearlyLife))
            .unwrap_or_else(|| Self::Table(Box::new(tables())))
    }

    /// Roughly how many times longer than Life it takes.
    pub fn cost(&self) -> u64 {
        match self {
            Self::Life | Self::VonNeumann(_) => 1,
            Self::Hexagonal(_) | Self::Moore(_) => 2,
            Self::MooreByLane(_) => Self::COST_BY_LANE,
            Self::NearlyLife(_) => 4,
            Self::Table(_) => 6,
        }
    }
}
