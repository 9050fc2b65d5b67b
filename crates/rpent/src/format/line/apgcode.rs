//! An apgcode that a line holds.

use super::rule::{is_spelled_as_rule, named_rule};
use super::words::{after_prefix, value_of};
use crate::number::is_digits;
use crate::rule::Rule;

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
