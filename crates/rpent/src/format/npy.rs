//! A board as NumPy saves an array.
//!
//! The crates for this format parse its header with a general parser, which needs a C compiler. The
//! header of a plain array is always the same three fields, so they are picked out here.

use std::io::{self, Read, Write};

use num_bigint::BigInt;

use super::draft::Draft;
use super::rows::{RowStyle, write_numbers};
use crate::error::{Error, Result, quoted};
use crate::format_name::Format;
use crate::geometry::Bounds;
use crate::limits;
use crate::pattern::Pattern;
use crate::quadtree::{Builder, Grain, Trees};

pub const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy itself refuses a longer header.
const LONGEST_HEADER: usize = 10_000;
/// The data starts at a multiple of this.
const ALIGNMENT: usize = 64;
const CELLS_PER_READ: u64 = 1 << 14;

/// How a cell is stored: its size, the bits of each state that it can hold, and those that may be set in 0.
struct Dtype {
    bytes: usize,
    is_big_endian: bool,
    /// They rise with the state, even for floats.
    codes: Vec<u64>,
    sign_of_zero: u64,
}

/// The bits of a whole number as a 16-bit float.
fn half_bits(state: u8) -> u64 {
    const FRACTION_BITS: u32 = 10;
    const BIAS: u32 = 15;
    // The number's leading bit falls on the exponent, and makes up the one that is taken from that.
    state.checked_ilog2().map_or(0, |power| {
        u64::from(((BIAS + power - 1) << FRACTION_BITS) + (u32::from(state) << (FRACTION_BITS - power)))
    })
}

impl Dtype {
    /// Reads a type such as `|u1` or `<f8`.
    fn parse(text: &str) -> Option<Self> {
        let (order, name) = text.split_at_checked(1)?;
        let bytes: usize = name.get(1..)?.parse().ok()?;
        let states = 0..=u8::MAX;
        let codes = match name {
            "b1" => vec![0, 1],
            "i1" => (0..=i8::MAX as u64).collect(),
            "i2" | "i4" | "i8" | "u1" | "u2" | "u4" | "u8" => states.map(u64::from).collect(),
            "f2" => states.map(half_bits).collect(),
            "f4" => states.map(|state| f32::from(state).to_bits().into()).collect(),
            "f8" => states.map(|state| f64::from(state).to_bits()).collect(),
            _ => return None,
        };
        let sign_of_zero = if name.starts_with('f') { 1 << (8 * bytes - 1) } else { 0 };
        Some(Self { bytes, is_big_endian: order == ">", codes, sign_of_zero })
    }

    #[inline]
    fn state(&self, stored: &[u8]) -> Option<u8> {
        let append = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
        let bits = if self.is_big_endian { stored.iter().fold(0, append) } else { stored.iter().rev().fold(0, append) };
        if (bits == self.codes[1]) | (bits & !self.sign_of_zero == 0) {
            return Some((bits == self.codes[1]).into());
        }
        self.codes.binary_search(&bits).ok().map(|state| state as u8)
    }
}

struct NpyHeader {
    dtype: Dtype,
    /// Fortran's order, a column after a column.
    is_by_columns: bool,
    width: u64,
    height: u64,
}

fn fill(input: &mut dyn Read, buffer: &mut [u8]) -> Result<()> {
    input.read_exact(buffer).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => Error::invalid("this NumPy file is cut short"),
        _ => error.into(),
    })
}

impl NpyHeader {
    fn read(input: &mut dyn Read) -> Result<Self> {
        let mut start = [0; MAGIC.len() + 2];
        fill(input, &mut start)?;
        let mut len = [0; 4];
        let major_version = start[MAGIC.len()];
        fill(input, &mut len[..if major_version == 1 { 2 } else { 4 }])?;
        let len = u32::from_le_bytes(len) as usize;
        if len > LONGEST_HEADER {
            return Err(Error::too_large(format!("a NumPy file's header may have at most {LONGEST_HEADER} bytes")));
        }
        let mut text = vec![0; len];
        fill(input, &mut text)?;
        Self::parse(&String::from_utf8_lossy(&text).replace('"', "'").replace(' ', ""))
    }

    /// Reads `{'descr':'|u1','fortran_order':False,'shape':(5,5),}`.
    fn parse(text: &str) -> Result<Self> {
        let field = |start: &str, end: &[char]| text.split_once(start)?.1.split(end).next();
        let damaged = || Error::invalid("this NumPy file's header is damaged, or is not that of a plain array");
        let descr = field("'descr':'", &['\'']).ok_or_else(damaged)?;
        let dtype = Dtype::parse(descr).ok_or_else(|| {
            Error::unsupported(format!(
                "a board's dtype is bool, an integer or a float of up to 64 bits, not {}",
                quoted(descr)
            ))
        })?;
        let is_by_columns = field("'fortran_order':", &[',', '}']).ok_or_else(damaged)? == "True";
        let shape = field("'shape':(", &[')']).ok_or_else(damaged)?;
        // Python 2 wrote an `L` after each side.
        let sides = shape.split_terminator(',').map(|side| side.trim_end_matches('L').parse());
        let sides: Vec<u64> = sides.collect::<std::result::Result<_, _>>().map_err(|_| damaged())?;
        let [height, width] = sides[..] else {
            return Err(Error::invalid(format!("a board has two dimensions, but this array has shape ({shape})")));
        };
        if width.max(1).saturating_mul(height.max(1)) > limits::SPELLED_BYTES {
            let most = limits::SPELLED_BYTES;
            return Err(Error::too_large(format!(
                "an array may have at most {most} cells, and this is {height}×{width}"
            )));
        }
        Ok(Self { dtype, is_by_columns, width, height })
    }
}

pub fn read(input: &mut dyn Read, draft: &mut Draft) -> Result<Trees> {
    let NpyHeader { mut dtype, is_by_columns, width, height } = NpyHeader::read(input)?;
    let states = draft.setting.rule.states();
    dtype.codes.truncate(states.into());
    let fault = match states {
        2 => "a cell is 0 or 1, and this is neither".into(),
        _ => format!("a cell is a state from 0 to {}, and this is not", states - 1),
    };
    let line_len = if is_by_columns { height } else { width };
    let mut builder = Builder::of(draft.grain(), &BigInt::ZERO, &BigInt::ZERO, draft.memory_limit);
    let mut buffer = vec![0; CELLS_PER_READ as usize * dtype.bytes];
    let mut line = 0;
    let mut along = 0;
    for first in (0..width * height).step_by(CELLS_PER_READ as usize) {
        let cells = &mut buffer[..(width * height - first).min(CELLS_PER_READ) as usize * dtype.bytes];
        fill(input, cells)?;
        for stored in cells.chunks(dtype.bytes) {
            let (x, y) = if is_by_columns { (line, along) } else { (along, line) };
            let state = dtype.state(stored).ok_or_else(|| Error::at_cell(y as usize, x as usize, &fault))?;
            match draft.grain() {
                Grain::Bits => builder.add_word(x as i64, y as i64, state.into()),
                Grain::States => builder.add_states(x as i64, y as i64, &[state]),
            }?;
            along += 1;
            if along == line_len {
                along = 0;
                line += 1;
            }
        }
    }
    if io::copy(&mut input.take(limits::TEXT_BYTES), &mut io::sink())? > 0 {
        draft.warn("the NumPy file goes on after its first array; only that was read");
    }
    draft.setting.format = Format::Npy;
    draft.set_board(width, height)?;
    builder.finish_as_trees()
}

/// Writes version 1.0, with a byte for each cell.
pub fn write(pattern: &Pattern, region: &Bounds, out: &mut dyn Write) -> Result<()> {
    let fields =
        format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({}, {}), }}", region.height, region.width);
    let start = [MAGIC, &[1, 0]].concat();
    let before = start.len() + size_of::<u16>();
    let len = (before + fields.len() + 1).next_multiple_of(ALIGNMENT) - before;
    out.write_all(&start)?;
    out.write_all(&(len as u16).to_le_bytes())?;
    writeln!(out, "{fields:0$}", len - 1)?;
    write_numbers(&pattern.cells, region, &RowStyle { dead: 0, alive: 1, between_cells: None, between_rows: b"" }, out)
}
