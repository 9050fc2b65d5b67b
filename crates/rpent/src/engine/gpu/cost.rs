//! What a job would cost on the GPU, for the automatic engine. Costs are in nanoseconds of waiting.

use super::mirror;
use crate::engine::dense::bands::Shape;
use crate::kernel::Kernel;

/// Starting a driver and compiling a first shader.
const START: f64 = 1e9;
/// Allocating buffers and binding them.
const SET_UP: f64 = 2e6;
/// Any transfer waits this long for the device, and goes at the speed at which the host copies.
const ROUND_TRIP: f64 = 2e5;
const BYTES_PER_NANOSECOND: f64 = 4.0;
/// Before its download, a checkpoint waits for the last dispatch, for the count and for the count's result.
const ROUND_TRIPS_BEFORE_DOWNLOAD: f64 = 3.0;
/// However few the cells, a generation takes one workgroup this long.
pub const LEAST_RATE: f64 = 1500.0;
/// More of the processor's threads than this only wait for memory, or share a core.
const MOST_USEFUL_THREADS: usize = 16;

/// What is known of the real GPU, or hoped for if its driver has not been started.
#[derive(Clone, Copy)]
pub struct Prospect {
    pub is_started: bool,
    /// Cell updates of Life in a nanosecond.
    pub speed: f64,
    pub copies_on_host: u64,
}

/// Boards to be stepped.
#[derive(Clone, Copy)]
pub struct Load {
    pub bytes: u64,
    /// The updates of Life that a generation is worth.
    pub cells: f64,
}

impl Load {
    pub fn new(shape: Shape, boards: usize, kernel: &Kernel) -> Self {
        let rows = (shape.height as u64).saturating_mul(boards as u64);
        let row_cells = shape.width.next_multiple_of(u32::BITS as usize);
        Self {
            bytes: rows.saturating_mul((shape.words_per_row() * size_of::<u64>()) as u64),
            cells: rows as f64 * row_cells as f64 * kernel.cost as f64,
        }
    }

    /// Whether this many copies of the boards take no more than `limit` bytes.
    pub fn fits(self, copies: u64, limit: u64) -> bool {
        self.bytes.saturating_mul(copies) <= limit
    }
}

#[derive(Clone, Copy, Debug)]
pub struct GpuCost {
    /// Getting the cells onto the device.
    pub entry: f64,
    /// Getting them back, which each call must.
    pub download: f64,
    /// A generation.
    pub rate: f64,
}

impl GpuCost {
    /// `None` if it is known that there is no real GPU, or that the host would need more than `limit` bytes. It starts
    /// no driver.
    pub fn of(load: Load, limit: u64) -> Option<Self> {
        let Prospect { is_started, speed, copies_on_host } = mirror::prospect()?;
        if !load.fits(copies_on_host, limit) {
            return None;
        }
        let transfer = Self::of_transfer(load.bytes);
        let entry = if is_started { 0.0 } else { START } + SET_UP + transfer;
        let download = ROUND_TRIPS_BEFORE_DOWNLOAD * ROUND_TRIP + transfer;
        Some(Self { entry, download, rate: (load.cells / speed).max(LEAST_RATE) })
    }

    pub fn of_transfer(bytes: u64) -> f64 {
        ROUND_TRIP + bytes as f64 / BYTES_PER_NANOSECOND
    }

    /// What each generation saves in calls of `call_length`, over `threads` that share work of this `rate`.
    pub fn saving(self, rate: f64, threads: usize, call_length: f64) -> f64 {
        Self::on_threads(rate, threads) - self.rate - self.download / call_length
    }

    /// The wait for work that the processor's threads share.
    pub fn on_threads(work: f64, threads: usize) -> f64 {
        work / threads.min(MOST_USEFUL_THREADS) as f64
    }
}
