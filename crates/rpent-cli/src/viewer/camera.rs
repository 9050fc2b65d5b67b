//! Which cells the screen shows.

use num_traits::ToPrimitive;
use ratatui::layout::Size;
use rpent::{BigInt, BigUint, Bounds, Rect};

/// How cells map to characters, from the closest view outwards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// Two characters to a cell.
    Wide,
    /// Two cells to a character, one above the other.
    Half,
    /// Two by four dots to a character, each dot a square of side 2^this.
    Braille(u32),
}

const FURTHEST: u32 = 1190;

impl Scale {
    pub fn closer(self) -> Self {
        match self {
            Self::Wide | Self::Half => Self::Wide,
            Self::Braille(0) => Self::Half,
            Self::Braille(zoom) => Self::Braille(zoom - 1),
        }
    }

    pub fn further(self) -> Self {
        match self {
            Self::Wide => Self::Half,
            Self::Half => Self::Braille(0),
            Self::Braille(zoom) => Self::Braille(FURTHEST.min(zoom + 1)),
        }
    }

    pub fn zoom(self) -> u32 {
        if let Self::Braille(zoom) = self { zoom } else { 0 }
    }

    /// The dots before the character at this column and row.
    pub fn dots(self, column: i64, row: i64) -> (i64, i64) {
        match self {
            Self::Wide => (column.div_euclid(2), row),
            Self::Half => (column, 2 * row),
            Self::Braille(_) => (2 * column, 4 * row),
        }
    }
}

pub struct Camera {
    /// The cell in the middle of the screen, which is also the cursor.
    pub x: BigInt,
    pub y: BigInt,
    pub scale: Scale,
    pub screen: Size,
}

impl Camera {
    /// The dots across and down the screen.
    pub fn dots(&self) -> (i64, i64) {
        self.scale.dots(self.screen.width.into(), self.screen.height.into())
    }

    /// The cell at a character.
    pub fn cell_at(&self, column: u16, row: u16) -> (BigInt, BigInt) {
        let at = self.scale.dots(column.into(), row.into());
        let all = self.dots();
        let zoom = self.scale.zoom();
        (&self.x + (BigInt::from(at.0 - all.0 / 2) << zoom), &self.y + (BigInt::from(at.1 - all.1 / 2) << zoom))
    }

    pub fn pan(&mut self, dots_right: i64, dots_down: i64) {
        self.x += BigInt::from(dots_right) << self.scale.zoom();
        self.y += BigInt::from(dots_down) << self.scale.zoom();
    }

    /// Changes the scale, and keeps the cell at a character where it is.
    pub fn rescale_at(&mut self, scale: Scale, column: u16, row: u16) {
        let before = self.cell_at(column, row);
        self.scale = scale;
        let after = self.cell_at(column, row);
        self.x += before.0 - after.0;
        self.y += before.1 - after.1;
    }

    /// Centres on `bounds`, and zooms out until they fit.
    pub fn follow(&mut self, bounds: &Bounds) {
        self.x = bounds.x() + BigInt::from(bounds.width() / 2u8);
        self.y = bounds.y() + BigInt::from(bounds.height() / 2u8);
        // A square of cells need not start where the pattern does, which can cost a dot each side.
        let fits = |cells: &BigUint, dots: i64, zoom: u32| {
            (cells >> zoom) + 2 * u32::from(zoom > 0) <= BigUint::from(dots.max(4) as u64)
        };
        while self.scale.zoom() < FURTHEST
            && !(fits(bounds.width(), self.dots().0, self.scale.zoom())
                && fits(bounds.height(), self.dots().1, self.scale.zoom()))
        {
            self.scale = self.scale.further();
        }
    }

    pub fn cursor(&self) -> Option<(i64, i64)> {
        small((self.x.clone(), self.y.clone()))
    }

    /// The middle half of the screen, up to 1,024 cells a side.
    pub fn middle(&self) -> Option<Rect> {
        let side = |dots: i64| ((dots / 2) << self.scale.zoom().min(10)).clamp(1, 1024);
        let (x, y) = self.cursor()?;
        let width = side(self.dots().0);
        let height = side(self.dots().1);
        Some(Rect::new(x - width / 2, y - height / 2, width as u64, height as u64))
    }
}

/// A cell in machine integers, if it is near enough to be edited.
pub fn small((x, y): (BigInt, BigInt)) -> Option<(i64, i64)> {
    x.to_i64().zip(y.to_i64()).filter(|_| x.bits().max(y.bits()) <= 60)
}
