//! Writes each distinct node once, after its quarters.

use std::io::Write;

use foldhash::HashMap;
use num_traits::Zero;

use super::{BOARD_TAG, PICTURE_LEVEL};
use crate::error::{Error, Result};
use crate::format::embedded;
use crate::format::line::RULE_FILE_TAG;
use crate::format::rle::write_tagged_labels;
use crate::geometry::Bounds;
use crate::memory;
use crate::pattern::Pattern;
use crate::quadtree::{Grain, Id, Leaf, LeafStates, Store};

pub fn write(pattern: &Pattern, with_former_board: bool, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "[M2] (rpent {})\n#R {}", env!("CARGO_PKG_VERSION"), pattern.rule())?;
    if !pattern.generation().is_zero() {
        writeln!(out, "#G {}", pattern.generation())?;
    }
    if let Some(frame) = pattern.setting.frame.as_ref().filter(|frame| frame.of_board && with_former_board) {
        let Bounds { x, y, width, height } = &frame.bounds;
        writeln!(out, "{BOARD_TAG} {x} {y} {width} {height}")?;
    }
    write_tagged_labels(pattern, out)?;
    let rule = pattern.rule();
    embedded::write(rule, &format!("{RULE_FILE_TAG} "), out)?;
    let has_states = rule.states() > 2 || rule.is_spelled_in_states();
    let states = has_states.then(|| pattern.cells.as_states(usize::MAX)).transpose()?;
    let tree = states.as_ref().map_or(&*pattern.cells.live, |states| &states.0);
    let mut writer = Writer { store: &tree.store, out, numbers: HashMap::default(), line: Vec::new(), lines: 0 };
    writer.node(tree.root, tree.level - tree.store.grain.cell_level()).map(drop)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Picture([u8; 8]),
    /// A square that is smaller than a leaf, by its level and its quarters.
    Small(u32, [u32; 4]),
    Stored(Id),
}

struct Writer<'a> {
    store: &'a Store,
    out: &'a mut dyn Write,
    numbers: HashMap<Key, u32>,
    line: Vec<u8>,
    lines: u32,
}

impl Writer<'_> {
    /// Writes a node after its quarters, unless that has been done, and gives its number.
    fn node(&mut self, id: Id, level: u32) -> Result<u32> {
        if let Some(number) = self.known(Key::Stored(id), id == Id::EMPTY) {
            return Ok(number);
        }
        let mut quarters = [0; 4];
        for (i, quarter) in quarters.iter_mut().enumerate() {
            *quarter = match id.is_leaf() {
                true if self.store.grain == Grain::States => {
                    let half = 1 << (level - 1);
                    self.states(self.store.leaf(id).states(), i % 2 * half, i / 2 * half, level - 1)?
                }
                true => self.pictures(&self.store.leaf(id), i % 2 * 16, i / 2 * 16)?,
                false => self.node(self.store.children(id)[i], level - 1)?,
            };
        }
        self.join(Key::Stored(id), level, quarters)
    }

    /// The 16×16 square of a leaf at (`x`, `y`).
    fn pictures(&mut self, leaf: &Leaf, x: usize, y: usize) -> Result<u32> {
        let mut quarters = [0; 4];
        for (i, quarter) in quarters.iter_mut().enumerate() {
            *quarter =
                self.picture(std::array::from_fn(|row| (leaf.0[y + i / 2 * 8 + row] >> (x + i % 2 * 8)) as u8))?;
        }
        self.small(PICTURE_LEVEL + 1, quarters)
    }

    /// The square of this level in a leaf of states. At level 0 its number is its state.
    fn states(&mut self, leaf: &LeafStates, x: usize, y: usize, level: u32) -> Result<u32> {
        let Some(below) = level.checked_sub(1) else { return Ok(leaf[y][x].into()) };
        let mut quarters = [0; 4];
        for (i, quarter) in quarters.iter_mut().enumerate() {
            *quarter = self.states(leaf, x + ((i % 2) << below), y + ((i / 2) << below), below)?;
        }
        self.small(level, quarters)
    }

    fn small(&mut self, level: u32, quarters: [u32; 4]) -> Result<u32> {
        match self.known(Key::Small(level, quarters), quarters == [0; 4]) {
            Some(number) => Ok(number),
            None => self.join(Key::Small(level, quarters), level, quarters),
        }
    }

    fn picture(&mut self, rows: [u8; 8]) -> Result<u32> {
        if let Some(number) = self.known(Key::Picture(rows), rows == [0; 8]) {
            return Ok(number);
        }
        for row in &rows[..rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1)] {
            self.line.extend((0..8 - row.leading_zeros()).map(|x| if row >> x & 1 == 1 { b'*' } else { b'.' }));
            self.line.push(b'$');
        }
        self.end_line(Key::Picture(rows))
    }

    fn known(&self, key: Key, is_empty: bool) -> Option<u32> {
        if is_empty { Some(0) } else { self.numbers.get(&key).copied() }
    }

    fn join(&mut self, key: Key, level: u32, [nw, ne, sw, se]: [u32; 4]) -> Result<u32> {
        write!(self.line, "{level} {nw} {ne} {sw} {se}")?;
        self.end_line(key)
    }

    fn end_line(&mut self, key: Key) -> Result<u32> {
        self.line.push(b'\n');
        self.out.write_all(&self.line)?;
        self.line.clear();
        self.lines =
            self.lines.checked_add(1).ok_or_else(|| Error::too_large("the pattern has more than 2^32 nodes"))?;
        memory::reserve_entry(&mut self.numbers)?;
        self.numbers.insert(key, self.lines);
        Ok(self.lines)
    }
}
