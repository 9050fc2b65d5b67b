//! Rows of a table.

use crate::number::is_digits;

/// What sets the cells of a table apart, besides blanks.
pub const SEPARATORS: [char; 4] = [',', ';', '|', '\t'];

pub fn unquoted(field: &str) -> &str {
    field.trim().trim_matches(['"', '\'']).trim()
}

/// A number or a truth value, as any program or spreadsheet writes one.
pub fn number(field: &str) -> Option<f64> {
    match field {
        _ if field.eq_ignore_ascii_case("true") => Some(1.0),
        _ if field.eq_ignore_ascii_case("false") => Some(0.0),
        _ if field.contains(',') => field.replace(',', ".").parse().ok(),
        _ => field.parse().ok(),
    }
}

/// The state of the cell that a field stands for.
#[inline]
pub fn cell(field: &str) -> Option<bool> {
    match field {
        "0" => Some(false),
        "1" => Some(true),
        // `01` would be two cells on a line of its own, so it is not taken for one here.
        _ if is_digits(field) => None,
        _ => number(field).filter(|&value| value == 0.0 || value == 1.0).map(|value| value == 1.0),
    }
}

/// The whole number that a field stands for. `01` is not one, since it would be two cells on a line of its own.
pub fn marker(field: &str) -> Option<i64> {
    let is_padded = is_digits(field) && field.len() > 1 && field.starts_with('0');
    number(field).filter(|value| value.fract() == 0.0 && !is_padded).map(|value| value as i64)
}

/// The fields of a row of a table that are not empty.
pub fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(SEPARATORS).flat_map(str::split_whitespace).map(unquoted).filter(|field| !field.is_empty())
}

/// Whether this is a row such as `0110`, without separators.
pub fn is_packed(line: &str) -> bool {
    !line.is_empty() && line.bytes().all(|digit| matches!(digit, b'0' | b'1'))
}

/// The same for a row such as `0210`, or `.21.` with dots for zeros.
pub fn is_packed_with_numbers(line: &str) -> bool {
    let has_dots = line.bytes().all(|byte| byte == b'.' || byte.is_ascii_digit()) && marker(line).is_none();
    is_digits(line) || (has_dots && !line.is_empty())
}

/// Whether each of so many states is one digit, so that a row needs no separators.
pub fn can_be_packed(states: u16) -> bool {
    states <= 10
}

/// The cells in a row of a table, if it has some and nothing else.
pub fn table_width(line: &str) -> Option<usize> {
    if is_packed(line) {
        return Some(line.len());
    }
    fields(line).try_fold(0, |width, field| cell(field).map(|_| width + 1)).filter(|&width| width > 0)
}

/// Whether a line is mostly numbers. It is then a row, perhaps with a slip in it, and not a title.
pub fn is_mostly_numbers(line: &str) -> bool {
    // Nearly every row of a large table takes this way out.
    if line.bytes().all(|byte| matches!(byte, b'0' | b'1' | b',' | b' ')) {
        return true;
    }
    let count = fields(line).count();
    let numbers = fields(line).filter(|field| number(field).is_some()).count();
    let starts_as_row = fields(line).next().is_none_or(|first| matches!(first, "0" | "1") || first.starts_with('#'));
    2 * numbers > count || (2 * numbers == count && starts_as_row)
}

/// In a table every line that starts with `#` is a comment, but for a spreadsheet's `#N/A` and the like.
pub fn is_table_comment(line: &str) -> bool {
    let starts_with_error = |rest: &str| rest.starts_with(char::is_uppercase) && !rest.contains(' ');
    let is_row = line.strip_prefix('#').is_some_and(starts_with_error) && is_mostly_numbers(line);
    line.starts_with(['#', '!']) && !is_row
}
