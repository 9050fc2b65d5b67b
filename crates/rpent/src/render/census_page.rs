//! A census as one HTML page, with a picture in each row.

use std::io::Write;

use super::Picture;
use super::svg::escaped;
use crate::analysis::{CensusReport, Row};
use crate::control::Control;
use crate::error::Result;
use crate::format::apgcode;
use crate::pattern::Pattern;

/// The side of a picture in pixels.
const THUMBNAIL_SIDE: u32 = 96;

const STYLE: &str = "\
body { font: 16px/1.4 system-ui, sans-serif; color: #16324f; background: #fff; max-width: 60em; margin: auto; padding: 1em }
h1 { font-size: 1.4em }
table { border-collapse: collapse; width: 100% }
th, td { padding: .3em .6em; border-bottom: 1px solid #d5dbe1; text-align: left }
.figure { text-align: right; font-variant-numeric: tabular-nums }
td:not(.figure), p { overflow-wrap: anywhere }
svg, small { display: block }";

impl CensusReport<'_> {
    /// Writes one page that needs no other file. Each object has its picture, or that of its first soup if it is too
    /// large to have a code.
    pub fn write_html(&self, mut out: impl Write, control: &mut Control) -> Result<()> {
        let headline = escaped(&self.headline());
        writeln!(out, r#"<!doctype html><html lang="en"><meta charset="utf-8">"#)?;
        writeln!(out, r#"<meta name="viewport" content="width=device-width, initial-scale=1">"#)?;
        writeln!(out, "<title>{headline}</title><style>\n{STYLE}\n</style><main><h1>{headline}</h1>")?;
        for table in self.tables() {
            write!(out, "<h2>{}</h2><table><tr><th>picture", table.title)?;
            table.columns.iter().try_for_each(|(heading, _)| write!(out, r#"<th class="figure">{heading}"#))?;
            if !table.subject.is_empty() {
                write!(out, "<th>{}", table.subject)?;
            }
            for row in &table.rows {
                write!(out, "\n<tr><td>")?;
                self.draw(row, &mut out, control)?;
                row.figures.iter().try_for_each(|figure| write!(out, r#"<td class="figure">{}"#, escaped(figure)))?;
                if !table.subject.is_empty() {
                    write!(out, "<td>{}", escaped(&row.words))?;
                }
            }
            writeln!(out, "</table>")?;
        }
        self.notes().iter().try_for_each(|note| writeln!(out, "<p>{}</p>", escaped(note)))?;
        writeln!(out, "</main></html>")?;
        Ok(out.flush()?)
    }

    fn draw(&self, row: &Row, out: &mut impl Write, control: &mut Control) -> Result<()> {
        let picture = Picture::new().size(THUMBNAIL_SIDE, THUMBNAIL_SIDE).whole(true);
        let spelt_out = row.apgcode.and_then(|code| code.strip_prefix('x')?.split_once('_'));
        let rule = self.census.rule();
        match spelt_out.and_then(|(_, cells)| apgcode::decode(cells).ok()) {
            Some(cells) => picture.write_svg_with(&Pattern::from_cells(cells)?.with_rule(rule)?, out, control),
            None => {
                picture.write_svg_with(&row.soup.pattern_with(rule, control)?, &mut *out, control)?;
                Ok(write!(out, "<small>the soup</small>")?)
            }
        }
    }
}
