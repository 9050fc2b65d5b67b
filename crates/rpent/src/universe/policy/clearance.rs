//! Whether HashLife may have the cells, and for how long before they could reach an edge.

use super::Facts;
use crate::options::Engine;

/// On a bounded grid, HashLife needs this many cells between the pattern and every edge.
const LEAST_CLEARANCE: u64 = 1 << 12;
/// To guess how long a trial on a grid may last: what reaches an edge first is usually a glider, which
/// takes this many generations to cross a cell.
const GENERATIONS_PER_CELL: f64 = 4.0;

/// How far a pattern may spread before HashLife, which knows no edges, would be wrong about it.
pub enum Clearance {
    Endless,
    Cells(u64),
}

impl Clearance {
    /// How many of the `remaining` generations HashLife is likely to get.
    pub fn generations_ahead(self, remaining: f64) -> f64 {
        match self {
            Self::Endless => remaining,
            Self::Cells(cells) => remaining.min(GENERATIONS_PER_CELL * cells as f64),
        }
    }
}

/// `None` if HashLife cannot run the rule, or an edge is too near.
pub fn hashlife_clearance(facts: &impl Facts) -> Option<Clearance> {
    if !facts.can_run(Engine::HashLife) {
        return None;
    }
    match facts.narrowest_side() {
        None => Some(Clearance::Endless),
        Some(side) if side < 2 * LEAST_CLEARANCE => None,
        Some(_) => Some(facts.clearance()).filter(|&clearance| clearance >= LEAST_CLEARANCE).map(Clearance::Cells),
    }
}
