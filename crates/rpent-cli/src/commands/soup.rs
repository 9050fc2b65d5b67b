//! `rpent soup`

use clap::Args;
use rpent::{Control, Format, Rule, Seed, Symmetry, Universe};

use crate::args::{Destination, Limits, SYMMETRY_HELP, Space, parse_density, parse_sides, parse_u64};
use crate::failure::{BAD_USAGE, Failure, Outcome, say, warn_all};
use crate::session::{GRACE, Session, random_number};

const SIDE: u64 = 16;

#[derive(Args)]
pub struct Soup {
    /// The size in cells [default: 16x16, or the rule's grid if that is smaller]
    #[arg(long, value_name = "WxH", value_parser = parse_sides)]
    size: Option<(u32, u32)>,

    /// The chance that a cell is alive: 0.3 or 30%
    #[arg(long, value_name = "P", value_parser = parse_density, default_value = "0.5")]
    density: f64,

    #[arg(long, help = SYMMETRY_HELP)]
    symmetry: Option<Symmetry>,

    /// A 64-bit number, a Catagolue seed such as k_abc, or a soup's name such as k_abc12 or 7:12 [default: a fresh
    /// one, shown on standard error]
    #[arg(long, value_parser = parse_name)]
    seed: Option<Name>,

    /// Which soup of that seed, as a census numbers them [default: 0]
    #[arg(long, value_name = "I", value_parser = parse_u64)]
    index: Option<u64>,

    #[command(flatten)]
    space: Space,

    #[command(flatten)]
    destination: Destination,
}

/// A seed, with an index if it was written `SEED:INDEX`.
#[derive(Clone, Copy)]
struct Name {
    seed: Seed,
    index: Option<u64>,
}

fn parse_name(text: &str) -> rpent::Result<Name> {
    Seed::parse_with_index(text).map(|(seed, index)| Name { seed, index })
}

impl Soup {
    pub fn execute(self) -> Outcome {
        let named_index = self.seed.and_then(|name| name.index);
        if named_index.is_some() && self.index.is_some() {
            return Err(Failure::new(BAD_USAGE, "--seed has an index after its colon, so --index cannot give another"));
        }
        let output = self.destination.check()?;
        let format = self.destination.format_for(Format::Rle);
        let rule = self.space.rule()?.unwrap_or_default();
        let (width, height) = match self.size {
            Some((width, height)) => (width.into(), height.into()),
            // Catagolue's soups have one size.
            None if self.seed.is_some_and(|name| name.seed.number().is_none()) => (SIDE, SIDE),
            None => usual_size(&rule)?,
        };
        let session = Session::start(&Limits::default());
        let soup =
            rpent::Soup::new(0).size(width, height).density(self.density).symmetry(self.symmetry.unwrap_or_default());
        let fresh =
            || random_number().map(|random| soup.fresh_seed(random)).inspect(|seed| say(format_args!("seed {seed}")));
        let soup = soup.seed(self.seed.map_or_else(fresh, |name| Ok(name.seed))?);
        let soup = self.index.or(named_index).map_or(soup, |index| soup.index(index));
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
    let grid = Universe::new(rule).to_pattern()?.grid();
    Ok(grid.map_or((SIDE, SIDE), |grid| (grid.width.min(SIDE), grid.height.min(SIDE))))
}
