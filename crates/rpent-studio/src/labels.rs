//! A pattern's name, author and comments.

use rpent::Pattern;

/// The same cells with these labels too.
pub fn labelled(mut pattern: Pattern, name: Option<&str>, author: Option<&str>, comments: &[String]) -> Pattern {
    if let Some(name) = name {
        pattern = pattern.with_name(name);
    }
    if let Some(author) = author {
        pattern = pattern.with_author(author);
    }
    pattern.with_comment(&comments.join("\n"))
}
