//! `rpent soup`

use clap::Args;
use rpent::{Control, Format, Rule, Symmetry, Universe};

use crate::args::{Destination, Limits, Space, parse_sides, parse_u64};
use crate::failure::{Outcome, warn_all};
use crate::session::{GRACE, Session, seed_or_fresh};

#[derive(Args)]
pub struct Soup {
    /// The size in cells [default: 16x16, or the rule's grid if that is smaller]
    #[arg(long, value_name = "WxH", value_parser = parse_sides)]
    size: Option<(u32, u32)>,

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
        let output = self.destination.check()?;
        let format = self.destination.format_for(Format::Rle);
        let rule = self.space.rule()?.unwrap_or_default();
        let (width, height) = match self.size {
            Some((width, height)) => (width.into(), height.into()),
            None => usual_size(&rule)?,
        };
        let session = Session::start(&Limits::default());
        let soup = rpent::Soup::new(seed_or_fresh(self.seed)?).index(self.index).size(width, height);
        let soup = soup.density(self.density).symmetry(self.symmetry);
        let make = || match format.is_board() {
            true => soup.board()?.with_rule(&rule),
            false => soup.pattern_with(&rule, &mut Control::new()),
        };
        let pattern = session.watchdog.watch("making the soup", GRACE, make)?;
        warn_all(pattern.warnings());
        output.write_pattern(&session, &self.space.apply_edges(pattern)?, format)
    }
}

/// The size of a census's soups, or of the rule's grid where that is smaller.
fn usual_size(rule: &Rule) -> Outcome<(u64, u64)> {
    const SIDE: u64 = 16;
    let grid = Universe::new(rule).to_pattern()?.grid();
    Ok(grid.map_or((SIDE, SIDE), |grid| (grid.width.min(SIDE), grid.height.min(SIDE))))
}
