//! Decides whether a pattern can be written in a format and what that loses, before any byte is.

use std::io::Write;

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use super::rows::write_labels;
use super::{csv, json, lif, macrocell, npy, picture, pnm, rle};
use crate::error::{Error, Result};
use crate::format_name::Format;
use crate::geometry::Bounds;
use crate::limits;
use crate::pattern::Pattern;
use crate::topology::Edges;

/// Golly cuts a longer row of a picture, and puts the rest on the next.
const GOLLY_ROW: u32 = 20_000;

/// What a file is for.
pub enum Purpose {
    /// The cells, and whatever else the format keeps.
    Result,
    /// Also what only rpent reads back, so that a run can go on from the file.
    Checkpoint,
}

/// A pattern that is ready to be written.
pub struct Plan {
    pattern: Pattern,
    format: Format,
    /// The cells to write.
    region: Bounds,
    pub warnings: Vec<String>,
}

impl Plan {
    pub fn new(pattern: &Pattern, format: Format) -> Result<Self> {
        if format.is_board() && pattern.setting.is_inverted() {
            return Err(Error::unsupported(format!(
                "under {} the background is alive at this generation, which a board cannot show; write RLE instead",
                pattern.rule()
            )));
        }
        let was_board = pattern.is_board();
        // A picture that came under its sizes goes back under them.
        let stays_board = format.is_board() || (format == Format::Plaintext && pattern.format() == format);
        let pattern = if stays_board { pattern.clone() } else { pattern.off_the_board()? };
        let mut region = match format {
            Format::Macrocell => Bounds::default(),
            _ if format.is_board() || (was_board && format == Format::Plaintext) => pattern.board_bounds(),
            _ => pattern.bounds().unwrap_or_default(),
        };
        // These have no way to write no cells, so they get one dead cell.
        if matches!(format, Format::Plaintext | Format::Csv | Format::Pbm | Format::Pgm) {
            region.width = region.width.max(1u8.into());
            region.height = region.height.max(1u8.into());
        }
        let mut plan = Self { pattern, format, region, warnings: Vec::new() };
        plan.check_size()?;
        plan.warnings = [plan.trouble_in_golly(), plan.losses(), plan.loss_of_states()].into_iter().flatten().collect();
        Ok(plan)
    }

    fn check_size(&self) -> Result<()> {
        let Bounds { width, height, .. } = &self.region;
        let area = width.max(&1u8.into()) * height;
        let bytes = match self.format {
            Format::Macrocell | Format::Apgcode => return Ok(()),
            Format::Json | Format::Csv | Format::Pbm => area * 2u8,
            Format::Plaintext | Format::Pgm | Format::Npy => area,
            // A soup takes a byte and a half for each live cell, and few patterns take less.
            Format::Rle => self.pattern.population() * 3u8 / 2u8,
            Format::Life105 => self.pattern.population() * 2u8,
            Format::Life106 => self.pattern.population() * 12u8,
        };
        let in_reach = match self.format {
            Format::Life105 | Format::Life106 => self.region.to_rect().is_ok(),
            _ => *width.max(height) <= BigUint::from(limits::COORDINATE as u64),
        };
        if bytes > self.format.most_bytes().into() || !in_reach {
            let what = match self.format.is_board() || self.format == Format::Plaintext {
                true => format!("a pattern of {width}×{height} cells"),
                false => format!("a pattern of {} live cells in {width}×{height}", self.pattern.population()),
            };
            return Err(Error::too_large(format!(
                "{what} is too large or too far out for {}; save it as a macrocell file (.mc)",
                self.format
            )));
        }
        Ok(())
    }

    /// What Golly would misread or refuse.
    fn trouble_in_golly(&self) -> Option<String> {
        let Self { pattern, format, region, .. } = self;
        let columns = region.columns();
        let rows = region.rows();
        let sides = [&region.width, &region.height].map(|side| BigInt::from(side.clone()));
        let mut numbers = [columns.start, rows.start, columns.end - 1, rows.end - 1].into_iter().chain(sides);
        match format {
            Format::Rle | Format::Life105 | Format::Life106 if numbers.any(|number| number.to_i32().is_none()) => {
                Some(format!(
                    "Golly reads {format} only up to 2^31 from the origin; a macrocell file (.mc) has no such limit"
                ))
            }
            Format::Plaintext if region.width > GOLLY_ROW.into() => {
                Some(format!("Golly misreads plaintext that is over {GOLLY_ROW} cells wide; RLE has no such limit"))
            }
            Format::Macrocell if pattern.rule().is_long_range() => {
                Some("Golly reads no macrocell file under Larger than Life; it reads RLE".into())
            }
            Format::Macrocell if pattern.setting.transition().is_ok_and(|transition| transition.alternates()) => {
                Some("Golly refuses a macrocell file under a rule with B0 and without S8; it reads RLE".into())
            }
            _ => None,
        }
    }

    fn loss_of_states(&self) -> Option<String> {
        let format = self.format;
        (self.pattern.cells.states.is_some() && !format.has_states()).then(|| {
            format!(
                "{format} has only live and dead cells; RLE, macrocell, JSON, CSV and NumPy files keep their states"
            )
        })
    }

    /// What else the format does not keep.
    fn losses(&self) -> Option<String> {
        let Self { pattern, format, region, .. } = self;
        let setting = &pattern.setting;
        if matches!(format, Format::Rle | Format::Macrocell) || pattern.is_board() {
            return None;
        }
        if format.is_board() && setting.frame.as_ref().is_some_and(|frame| frame.of_board) {
            let has_moved = !(region.x.is_zero() && region.y.is_zero());
            return has_moved
                .then(|| format!("the old top-left cell is now at row {}, column {}", -&region.y, -&region.x));
        }
        // A board has dead edges unless told otherwise, so it does keep such a grid.
        let keeps_grid = setting.rule.topology.is_infinite()
            || (format.is_board() && pattern.grid().is_some() && setting.rule.topology.edges() == Some(Edges::Dead));
        let mut lost = Vec::new();
        let keeps_rule = *format == Format::Life105 && setting.rule.rule_file().is_none();
        if !(keeps_rule || setting.rule.is_life() && keeps_grid) {
            lost.push(format!("the rule {}", setting.rule));
        }
        // A board stands for a grid well enough, but on the plane its edges are new.
        let leaves_the_plane = format.is_board() && setting.rule.topology.is_infinite();
        let has_no_place = *format == Format::Plaintext || leaves_the_plane;
        if has_no_place && !(region.x.is_zero() && region.y.is_zero()) {
            lost.push(format!("the position ({}, {})", region.x, region.y));
        }
        let parity_matters = setting.rule.has_b0() && setting.is_odd();
        let would_have_a_generation = leaves_the_plane || !(format.is_board() || *format == Format::Apgcode);
        if parity_matters || (would_have_a_generation && !setting.generation.is_zero()) {
            lost.push(format!("the generation {}", setting.generation));
        }
        if *format == Format::Life106 && !setting.labels.is_empty() {
            lost.push("the name and comments".into());
        }
        (!lost.is_empty()).then(|| format!("{format} does not keep {}; RLE and macrocell do", lost.join(" or ")))
    }

    /// Writes any format but an apgcode, which names what the cells do and so is not made from them here.
    pub fn write(&self, purpose: Purpose, out: &mut dyn Write) -> Result<()> {
        let Self { pattern, region, .. } = self;
        let is_checkpoint = matches!(purpose, Purpose::Checkpoint);
        match self.format {
            Format::Rle => rle::write(pattern, region, out),
            Format::Plaintext => picture::write(pattern, region, pattern.is_board(), out),
            Format::Life105 => lif::write_105(pattern, region.to_rect()?, out),
            Format::Life106 => lif::write_106(pattern, region.to_rect()?, out),
            Format::Macrocell => macrocell::write(pattern, is_checkpoint, out),
            Format::Apgcode => unreachable!("an apgcode is found by analysis"),
            Format::Json => json::write(pattern, region, out),
            Format::Csv => {
                if is_checkpoint {
                    // Unlike one that starts with `#`, such a line can never be taken for a row.
                    write_labels(pattern, "!", out)?;
                }
                csv::write(pattern, region, out)
            }
            Format::Pbm => pnm::write_pbm(pattern, region, out),
            Format::Pgm => pnm::write_pgm(pattern, region, out),
            Format::Npy => npy::write(pattern, region, out),
        }
    }
}
