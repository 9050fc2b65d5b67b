//! What one line looks like, taken alone. Every function here expects it without blanks round it.

use super::marks::{Meaning, meaning};
use crate::number::is_digits;
use crate::rule::Rule;

/// What sets the cells of a table apart, besides blanks.
pub const SEPARATORS: [char; 4] = [',', ';', '|', '\t'];

/// What follows `prefix`, in either case.
pub fn after_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// What comes before `suffix`, in either case.
pub fn before_suffix<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let (rest, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix).then_some(rest)
}

/// What follows `name =` at the start of `text`.
pub fn value_of<'a>(name: &str, text: &'a str) -> Option<&'a str> {
    after_prefix(text, name)?.trim_start().strip_prefix('=').map(str::trim_start)
}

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

/// An apgcode in a line, and the rule that stands with it.
pub struct Apgcode<'a> {
    pub code: &'a str,
    pub rule: Option<&'a str>,
}

/// An apgcode that is alone on its line, or with a rule, or in a Catagolue address.
pub fn apgcode(line: &str) -> Option<Apgcode<'_>> {
    if !line.contains('_') {
        return None;
    }
    if let Some((_, address)) = line.split_once("/object").filter(|(site, _)| site.contains("catagolue")) {
        let address = address.split([' ', '#', ')', '>', ']', '[']).next()?;
        let mut parts = address.split(['/', '?', '&']).filter(|part| !part.is_empty());
        let field = |name: &str| parts.clone().find_map(|part| value_of(name, part));
        let code_field = field("apgcode");
        let rule_field = field("rule");
        let code = code_field.or_else(|| parts.next()).filter(|code| has_apgcode_prefix(code))?;
        return Some(Apgcode { code, rule: rule_field.or_else(|| parts.find(|part| !part.contains('='))) });
    }
    const BETWEEN: [char; 7] = [' ', '\t', '/', ',', ':', '(', ')'];
    let code = line.split(BETWEEN).find(|word| has_apgcode_prefix(word))?;
    let (before, after) = line.split_once(code)?;
    let rule = match (before.trim_matches(BETWEEN), after.trim_matches(BETWEEN)) {
        ("", "") => return Some(Apgcode { code, rule: None }),
        (rule, "") | ("", rule) => named_rule(rule).or(after_prefix(rule, "in ")).unwrap_or(rule),
        _ => return None,
    };
    (is_spelled_as_rule(rule) || rule.parse::<Rule>().is_ok()).then_some(Apgcode { code, rule: Some(rule) })
}

fn has_apgcode_prefix(word: &str) -> bool {
    let Some((prefix, _)) = word.split_once('_') else { return false };
    let numbered = |start: &str| prefix.strip_prefix(start).is_some_and(is_digits);
    ["xs", "xp", "xq", "yl"].into_iter().any(numbered) || matches!(prefix, "ov" | "zz")
}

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

/// The two numbers in `4x6` or `4 × 6`.
pub fn times(line: &str) -> Option<[&str; 2]> {
    let (first, second) = line.split_once(['x', 'X', '×'])?;
    Some([first.trim(), second.trim()])
        .filter(|sides| sides.iter().all(|side| is_digits(side) && !side.starts_with('0')))
}

/// The marks in a row of a picture, if it has nothing else but blanks.
pub fn picture_width(line: &str) -> Option<usize> {
    // Nearly every row of a large picture takes this way out.
    if line.bytes().fold(true, |plain, byte| plain & matches!(byte, b'.' | b'O')) {
        return Some(line.len());
    }
    // `10x10` is all marks, but is a size.
    if times(line).is_some() {
        return None;
    }
    line.chars().filter(|c| !c.is_whitespace()).try_fold(0, |width, c| meaning(c).map(|_| width + 1))
}

/// Whether a line is mostly marks, and has no word. It is then a row with a slip in it, and not a title.
pub fn is_mostly_marks(line: &str) -> bool {
    let is_mark = |c: char| meaning(c).is_some_and(|meaning| meaning != Meaning::Either || !c.is_ascii()) && c != '1';
    let marks = line.chars().filter(|&c| is_mark(c)).count();
    let letters = line.chars().filter(|&c| c.is_alphabetic() && !is_mark(c)).count();
    2 * marks > line.chars().filter(|c| !c.is_whitespace()).count() && letters < 2
}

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

/// The fields of a row of a table that are not empty.
pub fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(SEPARATORS).flat_map(str::split_whitespace).map(unquoted).filter(|field| !field.is_empty())
}

/// Whether this is a row such as `0110`, without separators.
pub fn is_packed(line: &str) -> bool {
    !line.is_empty() && line.bytes().all(|digit| matches!(digit, b'0' | b'1'))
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
