//! The kinds of gun and puffer that a census tells apart.

use std::fmt;

use super::growth::Core;
use super::speed::speed;

/// A kind of gun or puffer, in any orientation. Those that travel side by side in one soup are one, of the period that
/// they share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Grower {
    /// The generations until it looks the same, apart from what it has made.
    pub period: u64,
    /// How far it moves in one period: along the axis where that is further, and along the other. A gun does not move.
    pub displacement: (i64, i64),
    /// Whether it is a puffer that makes nothing but spaceships.
    pub is_rake: bool,
}

impl Grower {
    pub(super) fn of(core: &Core) -> Self {
        let (dx, dy) = core.velocity.shift;
        let displacement = (dx.abs().max(dy.abs()), dx.abs().min(dy.abs()));
        Self { period: core.velocity.period, displacement, is_rake: core.is_rake() }
    }
}

/// `period-30 gun`, or `period-288 puffer, moving at c/12 diagonal`.
impl fmt::Display for Grower {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { period, displacement, is_rake } = *self;
        if displacement == (0, 0) {
            return write!(f, "period-{period} gun");
        }
        let kind = if is_rake { "rake" } else { "puffer" };
        write!(f, "period-{period} {kind}, moving at {}", speed(displacement, period))
    }
}
