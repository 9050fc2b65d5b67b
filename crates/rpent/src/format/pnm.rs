//! A board as a PBM picture, where black is alive, or a PGM one, where black is dead.

use std::io::{self, BufRead, BufReader, Read, Write};

use image::codecs::pnm::{PnmDecoder, PnmSubtype};
use image::{ImageDecoder, ImageError};

use super::draft::Draft;
use super::input::Text;
use super::rows::{RowBuilder, RowStyle, write_rows};
use crate::error::{Error, Result};
use crate::format_name::Format;
use crate::geometry::Bounds;
use crate::limits;
use crate::pattern::Pattern;
use crate::quadtree::Tree;

/// A PGM picture with more than this share of live cells was probably drawn in black on white.
const SUSPECT_DENSITY: f64 = 0.75;

/// Whether a file starts with a magic number, a width and a height. `P2` alone may be a title
/// that gives a period.
pub fn is_header(start: &[u8]) -> bool {
    let lines = start.split(|byte| b"\r\n".contains(byte));
    let mut words = lines.enumerate().flat_map(|(number, line)| {
        let line = line.split(|&byte| byte == b'#').next().unwrap_or(line);
        line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).map(move |word| (number, word))
    });
    let is_side = |word: &[u8]| word[0] != b'0' && word.iter().all(u8::is_ascii_digit);
    let is_row = |word: &[u8]| word.iter().all(|digit| b"01".contains(digit));
    match [words.next(), words.next(), words.next(), words.next()] {
        // These are rows of a table: a longer line that starts `1 1`, or lines such as `110`.
        [_, Some((_, b"1")), Some((line, b"1")), Some((same_line, _))] if line == same_line => false,
        [_, Some((line, a)), Some((next_line, b)), third]
            if line != next_line && is_row(a) && is_row(b) && third.is_none_or(|(_, c)| is_row(c)) =>
        {
            false
        }
        [Some((_, [b'P', b'1'..=b'6'])), Some((_, width)), Some((_, height)), _] => is_side(width) && is_side(height),
        _ => false,
    }
}

/// Whether a file is a picture whose pixels are bytes, which must not be taken for text.
pub fn is_binary(start: &[u8]) -> bool {
    matches!(start, [b'P', b'4'..=b'6', ..]) && is_header(start)
}

/// Reads a picture whose pixels are digits.
pub fn read_text(text: &mut Text, draft: &mut Draft) -> Result<Tree> {
    read(&mut Rejoined { text, piece: io::Cursor::default() }, draft)
}

pub fn read(input: &mut dyn Read, draft: &mut Draft) -> Result<Tree> {
    let mut source = BufReader::new(ErrorTrap { input: input.take(limits::TEXT_BYTES), fault: None });
    let decoded = decode(&mut source, draft);
    if let Some(fault) = source.get_mut().fault.take() {
        return Err(fault.into());
    }
    let tree = decoded?;
    let mut is_blank = true;
    while let rest @ [_, ..] = source.fill_buf()? {
        is_blank &= rest.trim_ascii().is_empty();
        let len = rest.len();
        source.consume(len);
    }
    if !is_blank {
        draft.warn("the input goes on after the pixels that its header calls for; only those were read");
    }
    source.into_inner().fault.map_or(Ok(tree), |fault| Err(fault.into()))
}

fn decode(source: &mut dyn Read, draft: &mut Draft) -> Result<Tree> {
    let damaged =
        |error: ImageError| Error::invalid(format!("this PBM or PGM picture is cut short or damaged ({error})"));
    let decoder = PnmDecoder::new(source).map_err(damaged)?;
    draft.setting.format = match decoder.subtype() {
        PnmSubtype::Bitmap(_) => Format::Pbm,
        PnmSubtype::Graymap(_) => Format::Pgm,
        _ => return Err(Error::unsupported("this is a PPM picture in colour; save it as PBM or PGM")),
    };
    let (width, height) = decoder.dimensions();
    let pixel_bytes = usize::from(decoder.color_type().bytes_per_pixel());
    if decoder.total_bytes() > limits::SPELLED_BYTES {
        let most = limits::SPELLED_BYTES >> 20;
        return Err(Error::too_large(format!(
            "a picture may have at most {most} MiB of pixels, and this is {width}×{height}"
        )));
    }
    let bytes = decoder.total_bytes() as usize;
    // Zeroed pages cost nothing until they are filled, so a false header wastes no memory.
    let pixels = (bytes <= draft.memory_limit).then(|| bytemuck::allocation::try_zeroed_vec::<u8>(bytes).ok());
    let mut pixels = pixels.flatten().ok_or_else(Error::out_of_memory)?;
    decoder.read_image(&mut pixels).map_err(damaged)?;

    let is_bitmap = draft.setting.format == Format::Pbm;
    let mut rows = RowBuilder::new(draft.memory_limit);
    let mut live_shade = None;
    let mut population = 0u64;
    for row in pixels.chunks(pixel_bytes * width.max(1) as usize) {
        for pixel in row.chunks(pixel_bytes) {
            let is_black = pixel.iter().all(|&byte| byte == 0);
            if !is_black && *live_shade.get_or_insert(pixel) != pixel {
                let fault = "this picture has a third shade of grey; dead cells are 0, and live ones all alike";
                return Err(Error::at_cell(rows.y as usize, rows.x as usize, fault));
            }
            population += u64::from(is_black == is_bitmap);
            rows.push(is_black == is_bitmap)?;
        }
        rows.end_row()?;
    }
    if !is_bitmap && population as f64 > SUSPECT_DENSITY * f64::from(width) * f64::from(height) {
        draft.warn("in a PGM picture white is alive, so most of this board is; in a PBM picture black is alive");
    }
    draft.set_board(width.into(), height.into())?;
    rows.finish()
}

/// Keeps the error of a stream, and ends it there. The decoder would take some errors for the end.
struct ErrorTrap<R> {
    input: R,
    fault: Option<io::Error>,
}

impl<R: Read> Read for ErrorTrap<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.fault.is_none() {
            match self.input.read(buffer) {
                Ok(len) => return Ok(len),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.fault = Some(error),
            }
        }
        Ok(0)
    }
}

/// The pattern's lines as a stream again, without their markup.
struct Rejoined<'t, 'a> {
    text: &'t mut Text<'a>,
    piece: io::Cursor<String>,
}

impl Read for Rejoined<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.piece.fill_buf()?.is_empty() {
            let Some(piece) = self.text.next().map_err(io::Error::other)? else { return Ok(0) };
            let content = if piece.starts_line { piece.text.trim_start() } else { piece.text };
            let ending = if piece.ends_line { "\n" } else { "" };
            self.piece = io::Cursor::new(format!("{content}{ending}"));
        }
        self.piece.read(buffer)
    }
}

/// Writes the plain form, which can be read by eye.
pub fn write_pbm(pattern: &Pattern, region: &Bounds, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "P1\n{} {}", region.width, region.height)?;
    let style = RowStyle { dead: b'0', alive: b'1', between_cells: Some(b' '), between_rows: b"\n" };
    write_rows(&pattern.cells.live, region, &style, out)?;
    Ok(writeln!(out)?)
}

/// Writes the binary form, which is the one that courses exchange.
pub fn write_pgm(pattern: &Pattern, region: &Bounds, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "P5\n{} {}\n{}", region.width, region.height, u8::MAX)?;
    write_rows(
        &pattern.cells.live,
        region,
        &RowStyle { dead: 0, alive: u8::MAX, between_cells: None, between_rows: b"" },
        out,
    )
}
