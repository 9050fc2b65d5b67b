//! Decides whether a pattern can be written in a format and what that loses, before any byte is.

use std::io::Write;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::{csv, json, lif, macrocell, picture, rle};
use crate::error::{Error, Result};
use crate::format_name::Format;
use crate::geometry::Bounds;
use crate::limits;
use crate::pattern::Pattern;

/// A pattern that is ready to be written.
pub struct Plan {
    pattern: Pattern,
    format: Format,
    /// The cells to write.
    region: Bounds,
    /// What an apgcode is written as.
    pub code: String,
    pub warnings: Vec<String>,
}

impl Plan {
    pub fn new(pattern: &Pattern, format: Format) -> Result<Self> {
        let as_board = matches!(format, Format::Json | Format::Csv);
        if as_board && pattern.setting.is_inverted() {
            return Err(Error::unsupported(format!(
                "under {} the background is alive at this generation, which a board cannot show; write RLE instead",
                pattern.rule()
            )));
        }
        let was_board = pattern.is_board();
        let pattern = if as_board { pattern.clone() } else { pattern.off_the_board()? };
        let region = match format {
            Format::Macrocell => Bounds::default(),
            _ if as_board || (was_board && format == Format::Plaintext) => pattern.board_bounds(),
            _ => pattern.bounds().unwrap_or_default(),
        };
        let mut plan = Self { pattern, format, region, code: String::new(), warnings: Vec::new() };
        plan.check_size()?;
        plan.note_losses();
        Ok(plan)
    }

    fn check_size(&self) -> Result<()> {
        let Bounds { width, height, .. } = &self.region;
        let area = width.max(&1u8.into()) * height;
        let bytes = match self.format {
            Format::Macrocell | Format::Apgcode => return Ok(()),
            Format::Json | Format::Csv => area * 2u8,
            Format::Plaintext => area,
            // A soup takes a byte and a half for each live cell, and few patterns take less.
            Format::Rle => self.pattern.population() * 3u8 / 2u8,
            Format::Life105 => self.pattern.population() * 2u8,
            Format::Life106 => self.pattern.population() * 12u8,
        };
        let in_reach = match self.format {
            Format::Life105 | Format::Life106 => self.region.to_rect().is_ok(),
            _ => *width.max(height) <= BigUint::from(limits::COORDINATE as u64),
        };
        if bytes > super::most_bytes(self.format).into() || !in_reach {
            return Err(Error::too_large(format!(
                "a pattern of {} live cells in {width}×{height} is too large or too far out for {}; save it as a macrocell file (.mc)",
                self.pattern.population(),
                self.format
            )));
        }
        Ok(())
    }

    fn note_losses(&mut self) {
        let Self { pattern, format, region, warnings, .. } = self;
        let setting = &pattern.setting;
        let as_board = matches!(format, Format::Json | Format::Csv);
        if *format == Format::Rle && [&region.x, &region.y].iter().any(|at| at.to_i32().is_none()) {
            warnings
                .push("Golly reads an RLE position only up to 2^31; a macrocell file (.mc) has no such limit".into());
        }
        if matches!(format, Format::Rle | Format::Macrocell) || pattern.is_board() {
            return;
        }
        let was_board = as_board && setting.frame.as_ref().is_some_and(|frame| frame.of_board);
        if was_board {
            warnings.push(format!("the old top-left cell is now at row {}, column {}", -&region.y, -&region.x));
            return;
        }
        // A board has dead edges unless told otherwise, so it does keep such a grid.
        let keeps_grid = setting.rule.topology.is_infinite()
            || (as_board && pattern.grid().is_some() && setting.rule.topology.edges() == Some(crate::Edges::Dead));
        let mut lost = Vec::new();
        if *format != Format::Life105 && !(setting.rule.is_life() && keeps_grid) {
            lost.push(format!("the rule {}", setting.rule));
        }
        if *format == Format::Plaintext && !(region.x.is_zero() && region.y.is_zero()) {
            lost.push(format!("the position ({}, {})", region.x, region.y));
        }
        let parity_matters = setting.rule.table.has_b0() && setting.is_odd();
        if parity_matters || (!as_board && *format != Format::Apgcode && !setting.generation.is_zero()) {
            lost.push(format!("the generation {}", setting.generation));
        }
        if !lost.is_empty() {
            warnings.push(format!("{format} does not keep {}; RLE and macrocell do", lost.join(" or ")));
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        let Self { pattern, region, .. } = self;
        match self.format {
            Format::Rle => rle::write(pattern, region, out),
            Format::Plaintext => picture::write(pattern, region, out),
            Format::Life105 => lif::write_105(pattern, region.to_rect()?, out),
            Format::Life106 => lif::write_106(pattern, region.to_rect()?, out),
            Format::Macrocell => macrocell::write(pattern, out),
            Format::Apgcode => Ok(writeln!(out, "{}", self.code)?),
            Format::Json => json::write(pattern, region, out),
            Format::Csv => csv::write(pattern, region, out),
        }
    }
}
