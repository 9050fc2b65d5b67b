//! Big counts as machine integers.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// The count, or `u64::MAX` if it is more.
pub fn saturated(count: &BigUint) -> u64 {
    count.to_u64().unwrap_or(u64::MAX)
}
