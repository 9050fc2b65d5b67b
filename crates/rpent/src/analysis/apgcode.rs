//! The two questions about an apgcode that only running its cells can answer.

use super::identify::Identity;
use super::lab::{self, Lab};
use super::objects::kind_and_size;
use crate::control::Control;
use crate::error::{Error, ErrorKind, Result};
use crate::options::Options;
use crate::pattern::Pattern;

/// A wilder claim in an apgcode's prefix is not worth the search.
const LONGEST_CHECKED_PERIOD: u64 = 10_000;
const EMPTY_PREFIX: &str = "xs0";

/// The canonical apgcode of a pattern's cells, were they on the plane.
pub fn apgcode_of(pattern: &Pattern, control: &mut Control) -> Result<String> {
    pattern.rule().require_binary("an apgcode")?;
    match pattern.clone().without_edges()?.identify_with(None, Options::new(), control)? {
        Identity::StillLife(object) | Identity::Oscillator(object) | Identity::Spaceship(object) => {
            if object.apgcode.starts_with("ov_") {
                return Err(Error::too_large("this object is too large for an apgcode; write RLE instead"));
            }
            Ok(object.apgcode)
        }
        Identity::Dies { lifespan: 0 } => Ok(format!("{EMPTY_PREFIX}_0")),
        other => Err(Error::unsupported(format!(
            "only a still life, an oscillator or a spaceship has an apgcode, and on the infinite plane this is none ({})",
            other.describe(pattern.rule()).lines().next().unwrap_or_default()
        ))),
    }
}

/// Whether running the cells for one claimed period shows that a prefix such as `xq4` is wrong.
/// What is too large or too slow to run is taken on trust.
pub fn contradicts_prefix(pattern: &Pattern, prefix: &str, control: &mut Control) -> Result<bool> {
    let period = if prefix.starts_with("xs") { Some(1) } else { prefix[2..].parse().ok() };
    let Some(period) = period.filter(|&period| period <= LONGEST_CHECKED_PERIOD) else { return Ok(false) };
    match true_prefix(pattern, period, control) {
        Ok(found) => Ok(found.as_deref() != Some(prefix)),
        Err(error) if matches!(error.kind(), ErrorKind::TooLarge | ErrorKind::OutOfMemory) => Ok(false),
        Err(error) => Err(error),
    }
}

/// The prefix that the cells earn on the plane, if they are back within `longest` generations.
fn true_prefix(pattern: &Pattern, longest: u64, control: &mut Control) -> Result<Option<String>> {
    let cells = lab::list_cells(pattern, Options::new(), control)?;
    if cells.is_empty() {
        return Ok(Some(EMPTY_PREFIX.into()));
    }
    let velocity =
        Lab::for_pattern(pattern, Options::new())?.runner.first_return(&cells, longest, u64::MAX, control)?;
    Ok(velocity.map(|velocity| format!("x{}", kind_and_size(velocity, cells.len()))))
}
