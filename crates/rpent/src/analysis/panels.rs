//! Small boards as text, side by side.

use std::fmt;

/// Room for the longest title.
const NARROWEST_PANEL: usize = 11;
const PANEL_GAP: usize = 3;

pub fn drawn(is_alive: bool) -> char {
    if is_alive { 'O' } else { '.' }
}

/// Several pictures of the same cells, under their titles.
pub struct Panels<const N: usize> {
    text: String,
    width: usize,
}

impl<const N: usize> Panels<N> {
    pub fn new(titles: [&str; N], columns: u64) -> Self {
        let mut panels = Self { text: String::new(), width: (2 * columns as usize).max(NARROWEST_PANEL) + PANEL_GAP };
        panels.add_line(titles.map(String::from));
        panels
    }

    /// Takes each cell's mark in every panel.
    pub fn add_row(&mut self, cells: impl Iterator<Item = [char; N]>) {
        let mut parts = [const { String::new() }; N];
        for marks in cells {
            parts.iter_mut().zip(marks).for_each(|(part, mark)| part.extend([mark, ' ']));
        }
        self.add_line(parts);
    }

    fn add_line(&mut self, parts: [String; N]) {
        let line = parts.map(|part| format!("{part:0$}", self.width)).concat();
        self.text.extend([line.trim_end(), "\n"]);
    }
}

impl<const N: usize> fmt::Display for Panels<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
