//! Frames as a looping GIF, in which each stores only what has changed.

use std::io::{self, BufWriter, Write};
use std::ops::Range;

use super::palette::{Rgb, UNCHANGED};
use super::view::PIXELS_PER_POLL;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::memory;

const LZW_BUFFER: usize = 1 << 12;

pub struct Animation<W: Write> {
    encoder: gif::Encoder<BufWriter<W>>,
    width: usize,
    /// In hundredths of a second.
    delay: u16,
    /// Those of a colour number.
    colour_bits: u8,
    /// What the viewer has on its screen. It is empty before the first frame.
    shown: Vec<u8>,
}

impl<W: Write> Animation<W> {
    pub fn new(out: W, width: usize, height: usize, palette: &[Rgb], delay: u16) -> Result<Self> {
        let mut encoder = gif::Encoder::new(BufWriter::new(out), width as u16, height as u16, &palette.concat())
            .map_err(gif_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_error)?;
        Ok(Self {
            encoder,
            width,
            delay,
            colour_bits: palette.len().next_power_of_two().ilog2() as u8,
            shown: Vec::new(),
        })
    }

    pub fn add(&mut self, pixels: Vec<u8>, control: &mut Control) -> Result<()> {
        let [columns, rows] = self.changed_box(&pixels);
        let part = |pixels: &[u8]| -> Result<Vec<u8>> {
            let mut part = memory::allocate(columns.len() * rows.len())?;
            rows.clone().for_each(|y| part.extend(&pixels[y * self.width..][columns.clone()]));
            Ok(part)
        };
        let mut patch = part(&pixels)?;
        let mut data = compressed(&patch, self.colour_bits, control)?;
        let mut transparent = None;
        // Holes are cheaper where little moves over a still background, and dearer where everything does.
        if !self.shown.is_empty() {
            make_holes(&mut patch, &part(&self.shown)?);
            let with_holes = compressed(&patch, self.colour_bits, control)?;
            if with_holes.len() < data.len() {
                data = with_holes;
                transparent = Some(UNCHANGED);
            }
        }
        let frame = gif::Frame {
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            delay: self.delay,
            dispose: gif::DisposalMethod::Keep,
            transparent,
            buffer: data.into(),
            ..gif::Frame::default()
        };
        self.shown = pixels;
        self.encoder.write_lzw_pre_encoded_frame(&frame).map_err(gif_error)
    }

    /// The columns and rows that hold every change. A frame must have at least one pixel.
    fn changed_box(&self, pixels: &[u8]) -> [Range<usize>; 2] {
        if self.shown.is_empty() {
            return [0..self.width, 0..pixels.len() / self.width];
        }
        let rows = pixels.chunks(self.width).zip(self.shown.chunks(self.width)).enumerate();
        let changes = rows.filter(|(_, (new, old))| new != old).filter_map(|(y, (new, old))| {
            let differences = || new.iter().zip(old).map(|(new, old)| new != old);
            Some([
                differences().position(|differs| differs)?..differences().rposition(|differs| differs)? + 1,
                y..y + 1,
            ])
        });
        let span = |a: &Range<usize>, b: &Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        changes.reduce(|all, one| [span(&all[0], &one[0]), span(&all[1], &one[1])]).unwrap_or([0..1, 0..1])
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.encoder.into_inner().map_err(gif_error)?.flush()?)
    }
}

fn make_holes(pixels: &mut [u8], shown: &[u8]) {
    pixels.iter_mut().zip(shown).for_each(|(pixel, shown)| *pixel = if pixel == shown { UNCHANGED } else { *pixel });
}

/// A GIF frame's data: the bits in a colour number, and then LZW. The `gif` crate would do this in
/// one call, which could not be stopped.
fn compressed(pixels: &[u8], colour_bits: u8, control: &mut Control) -> Result<Vec<u8>> {
    let mut data = vec![colour_bits];
    let mut lzw = weezl::encode::Encoder::new(weezl::BitOrder::Lsb, colour_bits);
    let mut buffer = [0; LZW_BUFFER];
    let mut taken = 0;
    loop {
        control.poll()?;
        let part = &pixels[taken..pixels.len().min(taken + PIXELS_PER_POLL)];
        if part.is_empty() {
            lzw.finish();
        }
        let step = lzw.encode_bytes(part, &mut buffer);
        taken += step.consumed_in;
        data.extend(&buffer[..step.consumed_out]);
        if matches!(step.status.map_err(io::Error::other)?, weezl::LzwStatus::Done) {
            return Ok(data);
        }
    }
}

fn gif_error(error: gif::EncodingError) -> Error {
    match error {
        gif::EncodingError::Io(error) => error.into(),
        other => io::Error::other(other).into(),
    }
}
