//! What the studio must know of a rule: the parts of its name, and whether it has markings.

use rpent::{Control, Format, Options, Pattern, Reader, Rule};

use crate::fault::Result;

/// A rule's name, and what follows its colon.
pub fn name_and_grid(rule: &str) -> (&str, Option<&str>) {
    rule.split_once(':').map_or((rule, None), |(name, grid)| (name, Some(grid)))
}

/// Whether it is a History or Super rule, whose even states are only markings on dead cells.
pub fn has_markings(rule: &Rule) -> bool {
    rule.states() > 2 && rule.to_string().parse::<Rule>().is_ok_and(|plain| plain.states() == 2)
}

/// The cells of such a rule that are really alive, on the plane, as they would be read from a file.
pub fn without_markings(pattern: &Pattern, options: Options, control: &mut Control) -> Result<Pattern> {
    let live = pattern.bounds().unwrap_or_default();
    let mut file = Vec::new();
    let bare = pattern.placed_at_with(live.x().clone(), live.y().clone(), options, control)?;
    bare.write_with(Format::Macrocell, &mut file, control)?;
    Ok(Reader::new().options(options).read_with(&file[..], control)?)
}
