//! Which cells the screen shows. Front ends know only pixels, and this is where those become cells.

use num_traits::{FromPrimitive, ToPrimitive};
use rpent::{BigInt, BigUint, Bounds};
use serde::{Deserialize, Serialize};

use crate::region::Cell;

/// The middle of the view is kept to one part in 2^this of a cell.
const FRACTION_BITS: u32 = 16;
const UNITS_PER_CELL: f64 = (1 << FRACTION_BITS) as f64;

// A *scale* is the base-2 logarithm of the pixels in a cell's side.
const FURTHEST_SCALE: f64 = -1190.0;
const CLOSEST_SCALE: f64 = 8.0;
/// A small pattern is not fitted so closely that it has no room to grow.
const CLOSEST_FIT: f64 = 4.6;
/// A terminal's pixels are Braille dots, and it gives a cell at most two characters.
const CLOSEST_COARSE_SCALE: f64 = 2.0;
/// The share of the screen's side that a fitted pattern takes.
const FITTED_SHARE: f64 = 0.86;
/// A coarse view's spots need not start where the pattern does, which can cost one on each side.
const COARSE_MARGIN: f64 = 2.0;
/// The share of the way to its goal that a following camera goes in a frame.
const EASING: f64 = 0.12;

/// The screen's size until a front end gives its own.
const DEFAULT_WIDTH: u32 = 800;
const DEFAULT_HEIGHT: u32 = 600;
const LONGEST_SCREEN_SIDE: u32 = 8192;
/// Pixels further than this from the screen are all as good as invisible.
const FAR_OFF: f64 = 1e6;

/// A point on the screen, from its top-left corner.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Pixel {
    /// Rightwards.
    pub x: f64,
    /// Downwards.
    pub y: f64,
}

/// A rectangle on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[allow(missing_docs)]
pub struct PixelBox {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl PixelBox {
    /// Whether a point is inside.
    pub fn contains(&self, pixel: Pixel) -> bool {
        (self.left..self.right).contains(&pixel.x) && (self.top..self.bottom).contains(&pixel.y)
    }
}

#[derive(Clone)]
pub struct Camera {
    /// The middle of the screen, in fractions of a cell.
    pub x: BigInt,
    pub y: BigInt,
    pub scale: f64,
    pub width: u32,
    pub height: u32,
    /// It keeps to whole scales, and does not glide.
    is_coarse: bool,
}

impl Camera {
    pub fn new() -> Self {
        Self {
            x: BigInt::ZERO,
            y: BigInt::ZERO,
            scale: CLOSEST_FIT,
            width: DEFAULT_WIDTH,
            height: DEFAULT_HEIGHT,
            is_coarse: false,
        }
    }

    pub fn resize(&mut self, width: u32, height: u32, is_coarse: bool) {
        self.width = width.clamp(1, LONGEST_SCREEN_SIDE);
        self.height = height.clamp(1, LONGEST_SCREEN_SIDE);
        self.is_coarse = is_coarse;
        self.set_scale(self.scale);
    }

    pub fn set_scale(&mut self, scale: f64) {
        self.scale = match self.is_coarse {
            true => scale.floor().clamp(FURTHEST_SCALE, CLOSEST_COARSE_SCALE),
            false => scale.clamp(FURTHEST_SCALE, CLOSEST_SCALE),
        };
    }

    /// A *spot* is a square of side 2^this cells: the smallest that takes a whole pixel.
    pub fn zoom(&self) -> u32 {
        (-self.scale).ceil().max(0.0) as u32
    }

    /// The pixels in a spot's side.
    pub fn spot(&self) -> f64 {
        (self.scale + f64::from(self.zoom())).exp2()
    }

    pub fn middle(&self) -> Pixel {
        Pixel { x: f64::from(self.width) / 2.0, y: f64::from(self.height) / 2.0 }
    }

    fn in_units(&self, pixels: f64) -> BigInt {
        let spots = pixels.clamp(-FAR_OFF, FAR_OFF) / self.spot();
        BigInt::from_f64((spots * UNITS_PER_CELL).round()).unwrap_or_default() << self.zoom()
    }

    fn in_pixels(&self, units: BigInt) -> f64 {
        let spots = (units >> self.zoom()).to_f64().unwrap_or_default() / UNITS_PER_CELL;
        (spots * self.spot()).clamp(-FAR_OFF, FAR_OFF)
    }

    pub fn cell_at(&self, pixel: Pixel) -> Cell {
        let middle = self.middle();
        Cell {
            x: (&self.x + self.in_units(pixel.x - middle.x)) >> FRACTION_BITS,
            y: (&self.y + self.in_units(pixel.y - middle.y)) >> FRACTION_BITS,
        }
    }

    /// Where a cell's top-left corner is.
    pub fn pixel_of(&self, cell: &Cell) -> Pixel {
        let middle = self.middle();
        Pixel {
            x: middle.x + self.in_pixels((&cell.x << FRACTION_BITS) - &self.x),
            y: middle.y + self.in_pixels((&cell.y << FRACTION_BITS) - &self.y),
        }
    }

    pub fn box_of(&self, bounds: &Bounds) -> PixelBox {
        let corner = Cell::corner_of(bounds);
        let far_corner = Cell {
            x: &corner.x + BigInt::from(bounds.width().clone()),
            y: &corner.y + BigInt::from(bounds.height().clone()),
        };
        let start = self.pixel_of(&corner);
        let end = self.pixel_of(&far_corner);
        PixelBox { left: start.x, top: start.y, right: end.x, bottom: end.y }
    }

    pub fn shows_part_of(&self, area: &PixelBox) -> bool {
        area.right >= 0.0 && area.bottom >= 0.0 && area.left < self.width.into() && area.top < self.height.into()
    }

    fn shows_all_of(&self, area: &PixelBox) -> bool {
        area.left >= 0.0 && area.top >= 0.0 && area.right <= self.width.into() && area.bottom <= self.height.into()
    }

    /// Moves the view by so many pixels.
    pub fn pan(&mut self, right: f64, down: f64) {
        self.x += self.in_units(right);
        self.y += self.in_units(down);
    }

    /// Magnifies by 2^`by`, and keeps what is at a pixel where it is.
    pub fn zoom_at(&mut self, by: f64, at: Pixel) {
        let middle = self.middle();
        self.pan(at.x - middle.x, at.y - middle.y);
        self.set_scale(self.scale + by);
        self.pan(middle.x - at.x, middle.y - at.y);
    }

    pub fn centre_on(&mut self, bounds: &Bounds) {
        let is_coarse = self.is_coarse;
        let middle = |start: &BigInt, side: &BigUint| match is_coarse {
            // A terminal's cursor is the middle cell, so the middle must not be a line between two.
            true => (((start + BigInt::from(side / 2u8)) << 1) + 1) << (FRACTION_BITS - 1),
            false => ((start << 1) + BigInt::from(side.clone())) << (FRACTION_BITS - 1),
        };
        self.x = middle(bounds.x(), bounds.width());
        self.y = middle(bounds.y(), bounds.height());
    }

    fn scale_to_fit(&self, bounds: &Bounds) -> f64 {
        let room = |pixels: u32| match self.is_coarse {
            true => (f64::from(pixels) - COARSE_MARGIN).max(1.0),
            false => f64::from(pixels) * FITTED_SHARE,
        };
        let across = room(self.width).log2() - log2(bounds.width());
        let down = room(self.height).log2() - log2(bounds.height());
        across.min(down)
    }

    pub fn has_room_for(&self, bounds: &Bounds) -> bool {
        self.scale <= self.scale_to_fit(bounds)
    }

    pub fn fit(&mut self, bounds: &Bounds) {
        self.centre_on(bounds);
        self.set_scale(self.scale_to_fit(bounds).min(CLOSEST_FIT));
    }

    /// Glides towards the middle of `bounds`, and zooms out if they do not fit. It jumps if they would get away.
    pub fn follow(&mut self, bounds: &Bounds) {
        let mut goal = self.clone();
        goal.centre_on(bounds);
        goal.set_scale(self.scale.min(self.scale_to_fit(bounds)));
        self.pan(EASING * self.in_pixels(&goal.x - &self.x), EASING * self.in_pixels(&goal.y - &self.y));
        self.scale += EASING * (goal.scale - self.scale);
        if self.is_coarse || !self.shows_all_of(&self.box_of(bounds)) {
            *self = goal;
        }
    }
}

/// Even of a number that is too large for a float.
fn log2(number: &BigUint) -> f64 {
    let dropped = number.bits().saturating_sub(f64::MANTISSA_DIGITS.into());
    (number >> dropped).to_f64().unwrap_or_default().max(1.0).log2() + dropped as f64
}
