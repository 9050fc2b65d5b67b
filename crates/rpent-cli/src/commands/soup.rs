//! `rpent soup`

use clap::Args;
use rpent::{CancelHandle, Format, Symmetry};

use crate::args::{Destination, Space, parse_sides, parse_u64};
use crate::failure::{Outcome, warn_all};
use crate::output;
use crate::session::seed_or_fresh;

#[derive(Args)]
pub struct Soup {
    /// The size in cells
    #[arg(long, value_name = "WxH", value_parser = parse_sides, default_value = "16x16")]
    size: (u32, u32),

    /// The chance that a cell is alive: 0.3 or 30%
    #[arg(long, value_name = "P", value_parser = parse_density, default_value = "0.5")]
    density: f64,

    /// C1 (none), C2, C4, D2, D4 or D8
    #[arg(long, default_value = "C1")]
    symmetry: Symmetry,

    /// A 64-bit number [default: a fresh one, shown on standard error]
    #[arg(long, value_parser = parse_u64)]
    seed: Option<u64>,

    /// Which soup of that seed, as a census numbers them
    #[arg(long, value_name = "I", value_parser = parse_u64, default_value = "0")]
    index: u64,

    #[command(flatten)]
    space: Space,

    #[command(flatten)]
    destination: Destination,
}

fn parse_density(text: &str) -> Result<f64, String> {
    let density =
        text.strip_suffix('%').map_or(text.parse(), |percent| percent.parse().map(|percent: f64| percent / 100.0));
    density
        .ok()
        .filter(|density| (0.0..=1.0).contains(density))
        .ok_or_else(|| "expected a number from 0 to 1, or a percentage".into())
}

impl Soup {
    pub fn execute(self) -> Outcome {
        let soup =
            rpent::Soup::new(seed_or_fresh(self.seed)?).index(self.index).density(self.density).symmetry(self.symmetry);
        let soup = soup.size(self.size.0.into(), self.size.1.into());
        let as_board = matches!(self.destination.format_for(Format::Rle), Format::Json | Format::Csv);
        let mut pattern = if as_board { soup.board()? } else { soup.pattern()? };
        if let Some(rule) = self.space.rule()? {
            pattern = pattern.with_rule(&rule)?;
            warn_all(pattern.warnings());
        }
        output::write_pattern(&self.space.apply_edges(pattern)?, &self.destination, &CancelHandle::new())
    }
}
