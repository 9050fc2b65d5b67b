//! The rule files that a pattern's own text holds.

use std::io::Write;

use super::input::Piece;
use crate::error::Result;
use crate::rule::{Rule, RuleFile, check_rule_file_size};

pub fn starts_rule_file(piece: &Piece) -> bool {
    piece.starts_line && piece.text.split_whitespace().next() == Some("@RULE")
}

/// Each runs from a line that starts with `@RULE` to the next, or to the end of its part of a paste.
#[derive(Default)]
pub struct Embedded {
    /// The lines of each, with their numbers.
    files: Vec<Vec<(u64, String)>>,
    /// The section of the one that is being read.
    open: Option<u32>,
    bytes: usize,
}

impl Embedded {
    /// Takes a piece if it is part of a rule file, and says whether it did.
    pub fn takes(&mut self, piece: &Piece) -> Result<bool> {
        if starts_rule_file(piece) {
            self.files.push(Vec::new());
            self.open = Some(piece.section.number);
        }
        self.open = self.open.filter(|&section| section == piece.section.number);
        let (Some(_), Some(lines)) = (self.open, self.files.last_mut()) else { return Ok(false) };
        self.bytes += piece.text.len() + 1;
        check_rule_file_size(self.bytes)?;
        match lines.last_mut().filter(|_| !piece.starts_line) {
            Some((_, line)) => line.push_str(piece.text),
            None => lines.push((piece.line, piece.text.into())),
        }
        Ok(true)
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// A pattern starts, and so ends any rule file above it.
    pub fn close(&mut self) {
        self.open = None;
    }

    pub fn into_files(self) -> Vec<RuleFile> {
        let parse =
            |lines: Vec<(u64, String)>| RuleFile::of_lines(lines.iter().map(|(number, line)| (*number, &**line)));
        self.files.into_iter().map(parse).collect()
    }
}

/// Writes a rule's file, if it has one, with `prefix` before each line.
pub fn write(rule: &Rule, prefix: &str, out: &mut dyn Write) -> Result<()> {
    Ok(rule.rule_file().unwrap_or_default().lines().try_for_each(|line| writeln!(out, "{prefix}{line}"))?)
}
