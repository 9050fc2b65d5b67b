//! Comments and scripts, and the rows that look like them.

use super::picture::picture_width;
use super::table::number;

/// Starts each line of a rule file in a macrocell file. Golly passes over such lines, and they may say anything.
pub const RULE_FILE_TAG: &str = "#@";

/// A line that starts with `#` and is all marks may be a row, and only its neighbours can tell. But
/// `#1` is a number, since no picture has both for its live mark.
pub fn is_comment(line: &str) -> bool {
    let could_be_row = || picture_width(line).is_some() && !line.starts_with("#O ") && !line.contains('1');
    line.starts_with('!') || (line.starts_with('#') && !could_be_row())
}

/// Whether a line is drawn in dots and marks, as no banner is.
pub fn is_drawn_in_dots(line: &str) -> bool {
    line.contains(['.', '·', '░']) && picture_width(line).is_some() && !is_comment(line)
}

/// Follows LifeViewer's scripts, such as `[[ ZOOM 4 ]]`, which may take several lines.
#[derive(Default)]
pub struct Script {
    is_open: bool,
}

impl Script {
    /// Whether the next line is part of a script.
    pub fn takes(&mut self, line: &str) -> bool {
        let first_value = |rest: &str| rest.split([' ', ',', ']', '[']).find(|word| !word.is_empty()).and_then(number);
        let is_script = self.is_open || line.strip_prefix("[[").is_some_and(|rest| first_value(rest).is_none());
        self.is_open = is_script && !line.contains("]]");
        is_script
    }
}
