//! The part of the cells that is on the screen.

use rpent::{Universe, Viewport};
use serde::Serialize;

use crate::camera::{Camera, Pixel, PixelBox};
use crate::fault::Result;
use crate::region::Cell;

/// A state for each *spot*, which is a cell, or a square of them when zoomed out; and what is drawn over those.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    columns: usize,
    rows: usize,
    /// The first spot's corner on the screen.
    x: f64,
    y: f64,
    /// The pixels in a spot's side.
    pub spot: f64,
    /// A spot's side is 2^this cells.
    pub zoom: u32,
    /// The first spot, counted from the origin. With these a front end can move its trails.
    left: String,
    top: String,
    has_states: bool,
    #[serde(skip)]
    states: Vec<u8>,
    /// The floating paste's states, if there is one.
    #[serde(skip)]
    pasted: Vec<u8>,
    /// The board or grid, if it is finite.
    pub grid: Option<PixelBox>,
    /// The selected rectangle.
    pub selection: Option<PixelBox>,
    /// The floating paste's rectangle.
    pub paste: Option<PixelBox>,
    pub(crate) outlines: Vec<Outline>,
}

/// An object that has been listed.
#[derive(Clone, Debug, Serialize)]
pub struct Outline {
    /// Its row in the list.
    pub kind: usize,
    #[serde(flatten)]
    pub area: PixelBox,
}

/// The cell that starts the spot at the screen's corner. Rows of spots start one below a multiple of their side.
fn first_cell(camera: &Camera) -> Cell {
    let corner = camera.cell_at(Pixel { x: 0.0, y: 0.0 });
    let zoom = camera.zoom();
    Cell { x: corner.x >> zoom << zoom, y: ((corner.y - 1) >> zoom << zoom) + 1 }
}

impl Frame {
    pub(crate) fn of(universe: &Universe, camera: &Camera) -> Result<Self> {
        let first = first_cell(camera);
        let Pixel { x, y } = camera.pixel_of(&first);
        let spot = camera.spot();
        let zoom = camera.zoom();
        // The first spot may be all but hidden.
        let spots_in = |pixels: u32| (f64::from(pixels) / spot).ceil() as usize + 1;
        let mut frame = Self {
            columns: spots_in(camera.width),
            rows: spots_in(camera.height),
            x,
            y,
            spot,
            zoom,
            left: (&first.x >> zoom).to_string(),
            top: ((&first.y - 1u8) >> zoom).to_string(),
            has_states: universe.rule().states() > 2,
            ..Self::default()
        };
        frame.states = frame.layer(universe, first)?;
        Ok(frame)
    }

    /// Adds a paste, whose cells are counted from `corner`.
    pub(crate) fn float(&mut self, cells: &Universe, corner: &Cell, camera: &Camera) -> Result {
        let first = first_cell(camera);
        self.pasted = self.layer(cells, Cell { x: first.x - &corner.x, y: first.y - &corner.y })?;
        Ok(())
    }

    fn layer(&self, universe: &Universe, first: Cell) -> Result<Vec<u8>> {
        let mut states = vec![0; self.columns * self.rows];
        let viewport = Viewport::new(self.columns, self.rows).at(first.x, first.y).zoom_out(self.zoom);
        universe.draw_states(&viewport, &mut states)?;
        Ok(states)
    }

    /// The column and row of the spot that has a pixel.
    pub fn spot_at(&self, pixel: Pixel) -> [usize; 2] {
        [pixel.x - self.x, pixel.y - self.y].map(|pixels| (pixels / self.spot) as usize)
    }

    fn sample(&self, layer: &[u8], pixel: Pixel) -> u8 {
        let [column, row] = self.spot_at(pixel);
        let is_inside = column < self.columns && row < self.rows;
        if is_inside { layer.get(row * self.columns + column).copied().unwrap_or(0) } else { 0 }
    }

    /// The state that a pixel shows.
    pub fn state_at(&self, pixel: Pixel) -> u8 {
        self.sample(&self.states, pixel)
    }

    /// Whether the floating paste has a live cell at a pixel.
    pub fn is_pasted_at(&self, pixel: Pixel) -> bool {
        self.sample(&self.pasted, pixel) != 0
    }

    /// A bit for each spot, from the lowest, which is set if it is live; the same for the paste, if there is one; and
    /// then the state of each of their live spots, if the rule has more than two.
    pub(crate) fn packed(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        pack_bits(&self.states, &mut bytes);
        pack_bits(&self.pasted, &mut bytes);
        if self.has_states {
            bytes.extend(self.states.iter().chain(&self.pasted).filter(|&&state| state != 0));
        }
        bytes
    }
}

fn pack_bits(states: &[u8], bytes: &mut Vec<u8>) {
    /// Multiplying by it brings the lowest bit of each byte into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let pack = |eight: &[u8; 8]| {
        let ones = u64::from_le_bytes(eight.map(|state| state.min(1)));
        ones.wrapping_mul(GATHER).to_le_bytes()[7]
    };
    let (eights, rest) = states.as_chunks();
    bytes.extend(eights.iter().map(pack));
    if !rest.is_empty() {
        bytes.push(pack(&std::array::from_fn(|i| rest.get(i).copied().unwrap_or(0))));
    }
}
