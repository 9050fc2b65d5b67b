//! A rectangle of cells that has been copied, or is about to be pasted.

use rpent::{BigInt, Bounds, Control, Edit, Options, Orientation, Pattern};
use serde::Deserialize;

use crate::fault::Result;

/// A way to turn or mirror a selection or a paste.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub enum Turn {
    Clockwise,
    Anticlockwise,
    FlipX,
    FlipY,
}

#[derive(Clone)]
pub struct Clip {
    /// On the plane, and counted from the corner of `area`, so that a move costs nothing.
    pub cells: Pattern,
    /// Where it is, dead margins included.
    pub area: Bounds,
}

/// A pattern after some edits, with the warnings of the last.
pub fn edited(mut pattern: Pattern, edits: &[Edit], options: Options, control: &mut Control) -> Result<Pattern> {
    for edit in edits {
        pattern.edit(edit, options, control)?;
    }
    Ok(pattern)
}

impl Clip {
    pub fn of(pattern: &Pattern, area: &Bounds, options: Options, control: &mut Control) -> Result<Self> {
        // This takes the cells off their board, which a crop would make smaller.
        let live = pattern.bounds().unwrap_or_default();
        let all = pattern.placed_at_with(live.x() - area.x(), live.y() - area.y(), options, control)?;
        let crop = Edit::Crop(Bounds::new(0, 0, area.width().clone(), area.height().clone()));
        Ok(Self { cells: edited(all, &[crop], options, control)?, area: area.clone() })
    }

    /// Its cells, where it is.
    pub fn placed(&self, options: Options, control: &mut Control) -> Result<Pattern> {
        edited(self.cells.clone(), &[Edit::Shift(self.area.x().clone(), self.area.y().clone())], options, control)
    }

    /// It turns about its middle, and four turns bring it back to where it was.
    pub fn turned(&self, turn: Turn, options: Options, control: &mut Control) -> Result<Self> {
        let Self { cells, area } = self;
        let last_column = BigInt::from(area.width().clone()) - 1;
        let last_row = BigInt::from(area.height().clone()) - 1;
        let area = match turn {
            Turn::FlipX | Turn::FlipY => area.clone(),
            Turn::Clockwise | Turn::Anticlockwise => {
                let overhang: BigInt = (&last_column - &last_row) / 2;
                Bounds::new(area.x() + &overhang, area.y() - overhang, area.height().clone(), area.width().clone())
            }
        };
        let (orientation, back_to_corner) = match turn {
            Turn::Clockwise => (Orientation::Clockwise, Edit::Shift(last_row, BigInt::ZERO)),
            Turn::Anticlockwise => (Orientation::Anticlockwise, Edit::Shift(BigInt::ZERO, last_column)),
            Turn::FlipX => (Orientation::FlipX, Edit::Shift(last_column, BigInt::ZERO)),
            Turn::FlipY => (Orientation::FlipY, Edit::Shift(BigInt::ZERO, last_row)),
        };
        let edits = [Edit::OrientAboutOrigin(orientation), back_to_corner];
        Ok(Self { cells: edited(cells.clone(), &edits, options, control)?, area })
    }
}
