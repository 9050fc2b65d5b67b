//! A picture as SVG.

use std::io::Write;

use super::counter::{PADDING, STRIP_HEIGHT};
use super::palette::{DEAD, LINE, LIVE};
use super::view::{Spots, View, poll_at_row};
use crate::control::Control;
use crate::error::Result;
use crate::pattern::Pattern;

/// Labels have no control characters, so only markup needs escaping.
pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

pub fn write(pattern: &Pattern, view: &View, spots: &Spots, out: &mut dyn Write, control: &mut Control) -> Result<()> {
    let View { width, height, spot, .. } = *view;
    let full_height = view.full_height();
    let palette = &view.palette.colours;
    let hex = |colour: u8| format!("#{}", palette[usize::from(colour)].map(|part| format!("{part:02x}")).concat());
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{full_height}" viewBox="{} {} {width} {full_height}" shape-rendering="crispEdges">"#,
        spots.cut.0, spots.cut.1
    )?;
    writeln!(out, "<title>{}</title>", escaped(pattern.name().unwrap_or("Game of Life pattern")))?;
    let summary = format!("{}, generation {}", pattern.rule(), pattern.generation());
    let about: Vec<&str> =
        [&*summary].into_iter().chain(pattern.author()).chain(pattern.comments().iter().map(String::as_str)).collect();
    writeln!(out, "<desc>{}</desc>", escaped(&about.join("\n")))?;
    let right = width + spots.cut.0;
    let bottom = height + spots.cut.1;
    writeln!(out, r#"<rect width="{right}" height="{bottom}" fill="{}"/>"#, hex(DEAD))?;

    for colour in (1..=(palette.len() - 1) as u8).filter(|colour| spots.colours.contains(colour)) {
        write!(out, r#"<path fill="{}" transform="scale({spot})" d=""#, hex(colour))?;
        for (y, row) in spots.colours.chunks(spots.columns).enumerate() {
            poll_at_row(y, spots.columns, control)?;
            let mut x = 0;
            for run in row.chunk_by(|a, b| a == b) {
                if run[0] == colour {
                    write!(out, "M{x} {y}h{0}v1h-{0}z", run.len())?;
                }
                x += run.len();
            }
        }
        writeln!(out, r#""/>"#)?;
    }
    if view.lines {
        write!(out, r#"<path stroke="{}" transform="translate(.5 .5)" stroke-linecap="square" d=""#, hex(LINE))?;
        (0..right).step_by(spot).try_for_each(|x| write!(out, "M{x} 0V{bottom}"))?;
        (0..bottom).step_by(spot).try_for_each(|y| write!(out, "M0 {y}H{right}"))?;
        writeln!(out, r#""/>"#)?;
    }
    if view.counter.is_some() {
        writeln!(out, r#"<rect y="{bottom}" width="{right}" height="{STRIP_HEIGHT}" fill="{}"/>"#, hex(DEAD))?;
        let generation = pattern.generation().to_string();
        // A monospaced digit is about three fifths as wide as its font is high.
        let size = ((width - 2 * PADDING) * 5 / 3 / generation.len()).min(STRIP_HEIGHT - PADDING);
        let x = spots.cut.0 + PADDING;
        let y = bottom + STRIP_HEIGHT - PADDING;
        let style = format!(r#"font-family="monospace" font-size="{size}" fill="{}""#, hex(LIVE));
        writeln!(out, r#"<text x="{x}" y="{y}" {style}>{generation}</text>"#)?;
    }
    Ok(writeln!(out, "</svg>")?)
}
