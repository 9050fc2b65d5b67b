//! A rule that a line names.

use super::words::after_prefix;

/// Whether a word starts as `B3/S23` and Catagolue's `b3s23` and `g3b2s` do.
pub fn is_spelled_as_rule(word: &str) -> bool {
    matches!(word.as_bytes(), [b'b' | b'B' | b'g', b'0'..=b'9', ..]) && word.contains(['s', 'S']) && !word.contains(' ')
}

/// The rule in `rule = B3/S23`, `Rule: HighLife` or `"rule": "23/3",`, wherever in the line that stands.
pub fn named_rule(line: &str) -> Option<&str> {
    let after_word = line.match_indices(['r', 'R']).find_map(|(at, _)| after_prefix(&line[at..], "rule"))?;
    let after_word = after_prefix(after_word, "string").unwrap_or(after_word);
    let value = after_word.trim_start_matches([' ', '"', '\'']).strip_prefix(['=', ':'])?;
    let value = value.trim_start_matches([' ', '"', '\'']).split(['"', '\'', '}']).next()?;
    value.split(", ").next().map(|rule| rule.trim_end_matches([',', ';', ' '])).filter(|rule| !rule.is_empty())
}
