//! Lines that tell a format: headers, runs and coordinates.

use super::apgcode::apgcode;
use super::words::{after_prefix, value_of};

/// A line that says what format follows.
#[derive(Clone, Copy, PartialEq)]
pub enum Header {
    Rle,
    Macrocell,
    Life105,
    Life106,
    Mcell,
}

pub fn header(line: &str) -> Option<Header> {
    const TAGS: [(&str, Header); 4] = [
        ("[M2]", Header::Macrocell),
        ("#Life 1.06", Header::Life106),
        ("#Life 1.0", Header::Life105),
        ("#MCell", Header::Mcell),
    ];
    let tagged = TAGS.iter().find(|(tag, _)| after_prefix(line, tag).is_some());
    tagged.map(|&(_, header)| header).or(is_rle_header(line).then_some(Header::Rle))
}

/// Without its `y`, `x = 3` may be a line of a program.
fn is_rle_header(line: &str) -> bool {
    let after_width = value_of("x", line).map(|rest| rest.trim_start_matches(|c| "0123456789,; \t".contains(c)));
    after_width.is_some_and(|rest| value_of("y", rest).is_some())
}

/// Whether this is a line of RLE's runs, and could hardly be anything else.
pub fn is_runs(line: &str) -> bool {
    let (runs, is_closed) = line.split_once('!').map_or((line, false), |(runs, _)| (runs, true));
    let is_tight = !runs.contains(' ');
    let has_shape = || match runs.contains('$') {
        true => is_closed || is_tight,
        false => is_closed && is_tight && runs.contains(|c: char| c.is_ascii_digit()),
    };
    has_only_tags(runs) && runs.contains(['b', 'o', 'A']) && has_shape()
}

/// Whether this could be a line of runs, as `o!`, `2o` and `.B$` could.
pub fn may_be_runs(line: &str) -> bool {
    let (runs, is_closed) = line.split_once('!').map_or((line, false), |(runs, _)| (runs, true));
    let has_count = runs.contains(['b', 'o']) && runs.contains(|c: char| c.is_ascii_digit());
    match runs.contains('$') {
        true => has_only_tags(runs) || !runs.contains(' '),
        false => has_only_tags(runs) && !runs.is_empty() && (has_count || is_closed),
    }
}

fn has_only_tags(runs: &str) -> bool {
    runs.bytes().all(|byte| byte.is_ascii_digit() || b" bo$.Axyz*".contains(&byte))
}

/// Whether no later line can change what format the input is in.
pub fn settles_format(line: &str) -> bool {
    header(line).is_some() || is_runs(line)
}

/// Whether a pattern that is not a block of rows starts here.
pub fn starts_a_pattern(line: &str) -> bool {
    settles_format(line) || apgcode(line).is_some()
}

/// Where RLE begins in a line that starts with something else.
pub fn rle_within(line: &str) -> Option<&str> {
    let header = line.match_indices(['x', 'X']).map(|(at, _)| &line[at..]).find(|rest| is_rle_header(rest));
    header
        .or_else(|| line.split([' ', '\t', '`', '"', '\'', ':', ']']).find(|word| word.contains('$') && is_runs(word)))
}

/// The corner in `#P 3 -1`, which need not have a blank after its tag.
pub fn block_corner(line: &str) -> Option<(i64, i64)> {
    coordinates(line.strip_prefix("#P")?)
}

/// Two whole numbers, and nothing else.
pub fn coordinates(text: &str) -> Option<(i64, i64)> {
    let mut numbers = text.split([' ', '\t', ',']).filter(|number| !number.is_empty()).map(str::parse);
    match (numbers.next(), numbers.next(), numbers.next()) {
        (Some(Ok(x)), Some(Ok(y)), None) => Some((x, y)),
        _ => None,
    }
}
