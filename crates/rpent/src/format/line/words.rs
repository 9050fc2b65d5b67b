//! Words in a line, in either case.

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
