//! Golly's macrocell format: a quadtree, one node to a line.

use std::io::Write;

use foldhash::HashMap;
use num_traits::Zero;

use super::draft::Draft;
use super::input::{Piece, Text};
use super::rle::write_labels;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Patch, Rect};
use crate::number::natural;
use crate::pattern::{Frame, Pattern};
use crate::quadtree::{Builder, Id, LEAF_LEVEL, Leaf, Store, Tree};
use crate::{limits, memory};

/// The level of the 8×8 pictures in a two-state file.
const PICTURE_LEVEL: u32 = 3;
/// Gives the board that a pattern was before it lost its edges. Golly passes over the line.
const BOARD_TAG: &str = "#BOARD";

/// What a line defines. A square smaller than a leaf is kept as its rows.
#[derive(Clone, Copy)]
enum Square {
    Small(u32),
    Stored(Id),
}

struct Nodes {
    store: Store,
    /// By number in the file, with their levels. Number 0 is empty at any level.
    squares: Vec<(u32, Square)>,
    small: Vec<[u16; 16]>,
}

pub fn read(text: &mut Text, draft: &mut Draft) -> Result<Tree> {
    let store = Store::new(draft.memory_limit);
    let mut nodes = Nodes { store, squares: vec![(0, Square::Small(0))], small: vec![[0; 16]] };
    while let Some(piece) = text.next()? {
        let line = piece.text.trim();
        let placed = |error: Error| if error.place().is_some() { error } else { error.at(piece.place_of(line)) };
        match line.as_bytes() {
            _ if !piece.starts_line => {}
            [b'[', b'M' | b'm', b'2', b']', ..] | [b'#', b'F', b'R', b'A', b'M', b'E', ..] => {}
            [b'#', b'R', ..] => draft.declare_rule(&line[2..]).map_err(placed)?,
            [b'#', b'G', ..] => {
                draft.setting.generation = natural(&line[2..].trim().replace(',', "")).map_err(placed)?
            }
            [b'#' | b'!', ..] => match former_board(line) {
                Some(frame) => draft.setting.frame = Some(frame),
                None => draft.tagged_comment(&piece),
            },
            _ if !piece.ends_line => return Err(piece.error(line, "this line is too long to be a node")),
            [b'.' | b'*' | b'$', ..] => nodes.add_picture(line, &piece).map_err(placed)?,
            _ => nodes.add_node(line, &piece, draft).map_err(placed)?,
        }
    }
    let (level, root) = nodes.squares[nodes.squares.len() - 1];
    if nodes.squares.iter().filter(|square| square.0 >= level).count() > 1 {
        draft.warn("the last node is not the only one of the top level: the file may be cut short");
    }
    let rows = match root {
        Square::Stored(root) if level > LEAF_LEVEL => {
            let mut tree = Tree { store: nodes.store.into(), root, level };
            tree.trim()?;
            return Ok(tree);
        }
        Square::Stored(leaf) => nodes.store.leaf(leaf).0.map(u64::from).to_vec(),
        Square::Small(index) => nodes.small[index as usize].map(u64::from).to_vec(),
    };
    let mut builder = Builder::new(draft.memory_limit);
    let half = (1 << level) / 2;
    builder.add_patch(Patch { x: -half, y: 1 - half, rows: &rows })?;
    builder.finish()
}

/// Reads `#BOARD 0 0 5 3`.
fn former_board(line: &str) -> Option<Frame> {
    let numbers: Vec<&str> = line.strip_prefix(BOARD_TAG)?.split_whitespace().collect();
    let [x, y, width, height] = numbers[..] else { return None };
    let rect = Rect::new(x.parse().ok()?, y.parse().ok()?, width.parse().ok()?, height.parse().ok()?);
    Some(Frame { bounds: rect.checked().ok()?.into(), of_board: true })
}

impl Nodes {
    fn push(&mut self, level: u32, square: Square) -> Result<()> {
        let count = self.squares.len();
        let most = self.store.limit / (size_of::<[u16; 16]>() + size_of::<(u32, Square)>());
        if count >= most {
            return Err(Error::out_of_memory());
        }
        memory::reserve(&mut self.squares, count + 1, most)?;
        self.squares.push((level, square));
        Ok(())
    }

    fn push_small(&mut self, level: u32, rows: [u16; 16]) -> Result<()> {
        let count = self.small.len();
        memory::reserve(&mut self.small, count + 1, self.store.limit / size_of_val(&rows))?;
        self.small.push(rows);
        self.push(level, Square::Small(count as u32))
    }

    fn add_picture(&mut self, line: &str, piece: &Piece) -> Result<()> {
        let mut rows = [0; 16];
        let mut x = 0;
        let mut y = 0;
        for (at, c) in line.char_indices() {
            match c {
                '.' | '*' if x < 8 && y < 8 => {
                    rows[y] |= u16::from(c == '*') << x;
                    x += 1;
                }
                '$' if y < 8 => {
                    x = 0;
                    y += 1;
                }
                '.' | '*' | '$' => return Err(piece.error(&line[at..], "a leaf is at most 8 cells wide and 8 tall")),
                _ => return Err(piece.error(&line[at..], format!("a leaf is made of '.', '*' and '$', not '{c}'"))),
            }
        }
        self.push_small(PICTURE_LEVEL, rows)
    }

    fn add_node(&mut self, line: &str, piece: &Piece, draft: &mut Draft) -> Result<()> {
        const SHAPE: &str = "a node is five whole numbers: its level and its four quarters";
        let mut words = line.split_ascii_whitespace();
        let mut numbers = [(0u64, ""); 5];
        for number in &mut numbers {
            let word = words.next().ok_or_else(|| piece.error(line, SHAPE))?;
            *number = (word.parse().map_err(|_| piece.error(word, SHAPE))?, word);
        }
        if let Some(extra) = words.next() {
            return Err(piece.error(extra, SHAPE));
        }
        let [(level, _), quarters @ ..] = numbers;
        let most = limits::PATTERN_LEVELS;
        let level = match u32::try_from(level) {
            Ok(0) => return Err(Error::invalid("a node's level is at least 1")),
            Ok(level) if level <= most => level,
            _ => return Err(Error::too_large(format!("a node's level is at most {most}"))),
        };

        let mut children = [Id::EMPTY; 4];
        let mut cells = Leaf::EMPTY;
        for (quarter, (number, word)) in quarters.into_iter().enumerate() {
            let half = 1 << (level.min(LEAF_LEVEL) - 1);
            let (x, y) = (quarter % 2 * half, quarter / 2 * half);
            if level == 1 {
                cells.0[y] |= u32::from(draft.is_alive(number)?) << x;
                continue;
            }
            match self.squares.get(usize::try_from(number).unwrap_or(usize::MAX)) {
                None => return Err(piece.error(word, format!("node {number} is not defined before this line"))),
                Some(_) if number == 0 => {}
                Some(&(found, _)) if found != level - 1 => {
                    return Err(piece.error(
                        word,
                        format!("node {number} has level {found}, but this line needs level {}", level - 1),
                    ));
                }
                Some(&(_, Square::Stored(id))) => children[quarter] = id,
                Some(&(_, Square::Small(index))) => {
                    let rows = &self.small[index as usize][..half];
                    cells.0[y..].iter_mut().zip(rows).for_each(|(row, &part)| *row |= u32::from(part) << x);
                }
            }
        }
        let id = match level {
            ..LEAF_LEVEL => return self.push_small(level, std::array::from_fn(|y| cells.0[y] as u16)),
            LEAF_LEVEL => self.store.add_leaf(&cells)?,
            _ => self.store.join(children)?,
        };
        self.push(level, Square::Stored(id))
    }
}

pub fn write(pattern: &Pattern, with_former_board: bool, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "[M2] (rpent {})\n#R {}", env!("CARGO_PKG_VERSION"), pattern.rule())?;
    if !pattern.generation().is_zero() {
        writeln!(out, "#G {}", pattern.generation())?;
    }
    if let Some(frame) = pattern.setting.frame.as_ref().filter(|frame| frame.of_board && with_former_board) {
        let Bounds { x, y, width, height } = &frame.bounds;
        writeln!(out, "{BOARD_TAG} {x} {y} {width} {height}")?;
    }
    write_labels(pattern, out)?;
    let mut writer =
        Writer { store: &pattern.tree.store, out, numbers: HashMap::default(), line: Vec::new(), lines: 0 };
    writer.node(pattern.tree.root, pattern.tree.level).map(drop)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Picture([u8; 8]),
    Pictures([u32; 4]),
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
        match self.known(Key::Pictures(quarters), quarters == [0; 4]) {
            Some(number) => Ok(number),
            None => self.join(Key::Pictures(quarters), PICTURE_LEVEL + 1, quarters),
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
