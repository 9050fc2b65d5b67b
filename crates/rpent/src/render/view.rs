//! Which cells a picture shows, how large, and in what shade.

use std::ops::Range;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::camera::Camera;
use super::counter::{Counter, STRIP_HEIGHT};
use super::palette::{DEAD, FAINTEST, LINE, LIVE, OUTSIDE, Palette};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geometry::Bounds;
use crate::pattern::Pattern;
use crate::{limits, memory};

/// The pixels worked out between two polls.
pub const PIXELS_PER_POLL: usize = 1 << 21;

/// Without a size, small patterns are magnified towards the first, and large ones kept within the second.
const COMFORTABLE_SIDE: u64 = 720;
const LARGEST_SIDE: u32 = 1280;
/// The pixels in a cell's side: the most that it gets unasked, and the fewest that have room for grid lines.
const LARGEST_SPOT: u64 = 24;
const LEAST_LINED_SPOT: u64 = 6;
/// The most pixels that may be asked for in a cell's side.
const LARGEST_CELL: u32 = 1024;
/// A long thin pattern still gets a picture that can be seen.
const LEAST_ZOOMED_SIDE: u64 = 32;

/// What the user has fixed about a picture's size. The rest is fitted to the pattern.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sizing {
    pub size: Option<(u32, u32)>,
    pub cell: Option<u32>,
    pub grid_lines: Option<bool>,
}

impl Sizing {
    pub fn check(self) -> Result<()> {
        let (width, height) = self.size.unwrap_or((1, 1));
        if width.min(height) == 0 || self.cell.is_some_and(|cell| cell == 0 || cell > LARGEST_CELL) {
            let message = format!("a picture's sides must not be 0, and a cell has from 1 to {LARGEST_CELL} pixels");
            return Err(Error::invalid(message));
        }
        check_sides(width.into(), height.into())
    }
}

fn check_sides(width: u64, height: u64) -> Result<()> {
    let most = limits::PICTURE_SIDE;
    if width.max(height) > most.into() {
        return Err(Error::too_large(format!(
            "a picture's side is at most {most} pixels, and this would be {width}×{height}"
        )));
    }
    Ok(())
}

/// A picture is a lattice of *spots*: cells when it is magnified, squares of cells when it is not.
pub struct View {
    pub width: usize,
    /// Without the strip of a counter.
    pub height: usize,
    pub counter: Option<Counter>,
    pub palette: Palette,
    /// The pixels in a spot's side, and the cells (as a power of two).
    pub spot: usize,
    zoom: u32,
    pub lines: bool,
    /// The top-left pixel, counted from the origin.
    corner: (BigInt, BigInt),
    /// The share of live cells that gets the full colour. It is set by the first frame.
    full: Option<f32>,
}

/// The spots that a frame shows, and how many pixels of the first column and row are cut off.
pub struct Spots {
    pub colours: Vec<u8>,
    pub columns: usize,
    pub cut: (usize, usize),
    /// The top-left spot, counted from the origin.
    pub first: [BigInt; 2],
}

/// Rows of spots that are worked out between two polls, from the cell in their corner.
struct Strip {
    x: BigInt,
    y: BigInt,
    width: usize,
    height: usize,
}

/// The spots that cover some cells along one axis.
struct SpotRange {
    first: BigInt,
    spots: u64,
}

impl SpotRange {
    fn of(start: &BigInt, cells: &BigUint, zoom: u32) -> Self {
        let first = start >> zoom;
        let last: BigInt = (start + BigInt::from(cells.max(&1u8.into()).clone()) - 1) >> zoom;
        Self { spots: (last - &first + 1u8).to_u64().unwrap_or(u64::MAX), first }
    }
}

impl View {
    pub fn fit(region: &Bounds, sizing: Sizing, palette: Palette, counter: Option<Counter>) -> Result<Self> {
        sizing.check()?;
        let counter_width = counter.map_or(0, Counter::least_width) as u64;
        let counter_height = counter.map_or(0, |_| STRIP_HEIGHT) as u64;
        let default_side = if sizing.cell.is_some() { u32::MAX } else { LARGEST_SIDE };
        let mut room = sizing.size.map_or([default_side; 2], <[u32; 2]>::from).map(u64::from);
        if sizing.size.is_some() && (room[0] < counter_width || room[1] <= counter_height) {
            let message = format!("the counter needs a picture of at least {counter_width}×{}", counter_height + 1);
            return Err(Error::invalid(message));
        }
        room[1] -= counter_height;
        // Rows are counted from 1, as the tree has them.
        let ranges = |zoom| {
            [SpotRange::of(&region.x, &region.width, zoom), SpotRange::of(&(&region.y - 1), &region.height, zoom)]
        };
        let fits = |&zoom: &u32| ranges(zoom).iter().zip(room).all(|(range, room)| range.spots <= room);
        let zoom =
            if sizing.cell.is_some() { 0 } else { (0..limits::TREE_LEVELS).find(fits).unwrap_or(limits::TREE_LEVELS) };
        let [across, down] = ranges(zoom);
        let longer = across.spots.max(down.spots);
        let spot = match (sizing.cell, sizing.size) {
            (Some(cell), _) => cell.into(),
            _ if zoom > 0 => 1,
            (None, Some(_)) => (room[0] / across.spots).min(room[1] / down.spots).max(1),
            (None, None) => {
                let least = if 2 * longer <= LARGEST_SIDE.into() { 2 } else { 1 };
                (COMFORTABLE_SIDE / longer).clamp(least, LARGEST_SPOT)
            }
        };
        let lines = sizing.grid_lines.unwrap_or(spot >= LEAST_LINED_SPOT) && spot >= 2;
        let used = |range: &SpotRange| range.spots.saturating_mul(spot);
        let least_side = if zoom > 0 { LEAST_ZOOMED_SIDE } else { 1 };
        let natural = |range: &SpotRange| used(range).saturating_add(lines.into()).max(least_side);
        let [width, height] =
            if sizing.size.is_some() { room } else { [natural(&across).max(counter_width), natural(&down)] };
        check_sides(width, height.saturating_add(counter_height))?;
        let centred = |range: &SpotRange, side: u64| &range.first * spot - (BigInt::from(side) - used(range)) / 2;
        let corner = (centred(&across, width), centred(&down, height));
        Ok(Self {
            width: width as usize,
            height: height as usize,
            counter,
            palette,
            spot: spot as usize,
            zoom,
            lines,
            corner,
            full: None,
        })
    }

    pub fn full_height(&self) -> usize {
        self.height + self.counter.map_or(0, |_| STRIP_HEIGHT)
    }

    /// The cells that show while the camera has not moved.
    pub fn cells(&self) -> Bounds {
        let spot = BigInt::from(self.spot);
        let span = |corner: &BigInt, pixels: usize, offset: u8| {
            (corner.div_floor(&spot) << self.zoom) + offset..((corner + pixels).div_ceil(&spot) << self.zoom) + offset
        };
        Bounds::between(span(&self.corner.0, self.width, 0), span(&self.corner.1, self.height, 1))
    }

    /// The spots of one frame.
    pub fn spots(&mut self, pattern: &Pattern, camera: &Camera, control: &mut Control) -> Result<Spots> {
        let split = |corner: &BigInt, cells: &BigInt| {
            let pixels = (cells * self.spot).div_floor(&camera.denominator) >> self.zoom;
            let (first, cut) = (corner + pixels).div_mod_floor(&self.spot.into());
            (first << self.zoom, cut.to_usize().expect("it is less than a spot"))
        };
        let (x, cut_x) = split(&self.corner.0, &camera.dx);
        let (y, cut_y) = split(&self.corner.1, &camera.dy);
        let columns = (self.width + cut_x).div_ceil(self.spot);
        let rows = (self.height + cut_y).div_ceil(self.spot);
        let first = [&x >> self.zoom, &y >> self.zoom];
        let y: BigInt = y + 1;
        // A picture may be much larger than what it shows, so only the spots with live cells are asked for.
        let live = pattern.bounds().unwrap_or_default();
        let within = |cells: Range<BigInt>, corner: &BigInt, spots: usize| {
            let spot = |at: BigInt| {
                let spot = ((at - corner) >> self.zoom).clamp(BigInt::ZERO, spots.into());
                spot.to_usize().expect("it was clamped")
            };
            spot(cells.start)..spots.min(spot(cells.end) + 1)
        };
        let across = within(live.columns(), &x, columns);
        let down = within(live.rows(), &y, rows);
        let corner = |first: &BigInt, spots: usize| first + (BigInt::from(spots) << self.zoom);
        let strip_rows = PIXELS_PER_POLL / across.len().max(1);
        let strips = down.clone().step_by(strip_rows).map(|top| Strip {
            x: corner(&x, across.start),
            y: corner(&y, top),
            width: across.len(),
            height: strip_rows.min(down.end - top),
        });
        let strips = self.colours_of(pattern, &strips.collect::<Vec<_>>(), control)?;
        let mut colours: Vec<u8> = memory::zeroed(columns * rows)?;
        for (row, part) in down.zip(strips.iter().flat_map(|strip| strip.chunks(across.len().max(1)))) {
            colours[row * columns + across.start..][..part.len()].copy_from_slice(part);
        }

        let topology = pattern.setting.topology();
        // Within these bounds, the place of every spot fits an i64.
        if !topology.is_infinite()
            && self.zoom < i32::BITS
            && let Some(x) = x.to_i32()
            && let Some(y) = y.to_i32()
        {
            let at = |start: i32, spot: usize| i64::from(start) + ((spot as i64) << self.zoom);
            for (row, colours) in colours.chunks_mut(columns).enumerate() {
                poll_at_row(row, columns, control)?;
                for (column, colour) in colours.iter_mut().enumerate().filter(|(_, colour)| **colour == DEAD) {
                    *colour = if topology.contains(at(x, column), at(y, row)) { DEAD } else { OUTSIDE };
                }
            }
        }
        Ok(Spots { colours, columns, cut: (cut_x, cut_y), first })
    }

    /// The colour numbers of the spots in each strip.
    fn colours_of(&mut self, pattern: &Pattern, strips: &[Strip], control: &mut Control) -> Result<Vec<Vec<u8>>> {
        if let Some(numbers) = &self.palette.of_states {
            let by_state = |Strip { x, y, width, height }: &Strip| {
                control.poll()?;
                let states = pattern.sample_states(x, y, self.zoom, *width, *height)?;
                Ok(states.into_iter().map(|state| numbers[usize::from(state)]).collect())
            };
            return strips.iter().map(by_state).collect();
        }
        let density = |Strip { x, y, width, height }: &Strip| {
            control.poll()?;
            pattern.density(x, y, self.zoom, *width, *height)
        };
        let shares: Vec<Vec<f32>> = strips.iter().map(density).collect::<Result<_>>()?;
        let full = *self.full.get_or_insert_with(|| shares.iter().flatten().copied().fold(f32::MIN_POSITIVE, f32::max));
        // A square root keeps thin streams visible beside dense machinery.
        let shade = |&share: &f32| {
            if share > 0.0 {
                FAINTEST + ((share / full).min(1.0).sqrt() * f32::from(LIVE - FAINTEST)) as u8
            } else {
                DEAD
            }
        };
        shares.into_iter().map(|shares| control.poll().map(|()| shares.iter().map(shade).collect())).collect()
    }

    /// A colour number for each pixel, row after row.
    pub fn paint(&self, spots: Spots, generation: &BigUint, control: &mut Control) -> Result<Vec<u8>> {
        let mut pixels = self.paint_cells(spots, control)?;
        pixels.extend(self.counter.iter().flat_map(|counter| counter.strip(generation, self.width)));
        Ok(pixels)
    }

    fn paint_cells(&self, spots: Spots, control: &mut Control) -> Result<Vec<u8>> {
        if self.spot == 1 {
            return Ok(spots.colours);
        }
        let mut pixels = memory::allocate(self.width * self.height)?;
        for y in spots.cut.1..spots.cut.1 + self.height {
            poll_at_row(y, self.width, control)?;
            // Only a spot's first row has a line, so each after its second is the same as the last.
            if y % self.spot > 1 && y > spots.cut.1 {
                pixels.extend_from_within(pixels.len() - self.width..);
                continue;
            }
            let row = &spots.colours[y / self.spot * spots.columns..];
            pixels.extend((spots.cut.0..spots.cut.0 + self.width).map(|x| match row[x / self.spot] {
                colour if colour != OUTSIDE && self.lines && (x % self.spot == 0 || y % self.spot == 0) => LINE,
                colour => colour,
            }));
        }
        Ok(pixels)
    }
}

/// Polls at some of the rows of a picture this wide.
pub fn poll_at_row(row: usize, width: usize, control: &mut Control) -> Result<()> {
    if (row + 1).is_multiple_of(PIXELS_PER_POLL / width.max(1)) { control.poll() } else { Ok(()) }
}
