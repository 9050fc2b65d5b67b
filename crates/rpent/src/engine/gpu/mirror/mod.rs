//! Boards of one shape on a GPU, laid out as on the host: board after board, each row padded to 64 bits.
//!
//! A *pass* advances every cell by a few generations, from one of a pair of buffers into the other:
//!
//! ```text
//!     pass:
//!         copy each strip's halos from its neighbours          (parts)
//!         for each part, a run of workgroups at a time:        (submission)
//!             each loads its tiles, steps and stores them      (tiling, shader)
//!         swap the buffers
//! ```
//!
//! A pass never writes what it reads, so one that is stopped halfway has changed nothing.

mod channel;
mod device;
mod driver;
mod parts;
mod passes;
mod shader;
#[cfg(test)]
mod stand_in;
mod submission;
#[cfg(test)]
mod tests;
mod tiling;
mod transfer;

use std::sync::Arc;

use wgpu::{BindGroup, Buffer, ComputePipeline};

pub use driver::{adapter, look_for_hardware, prospect};
#[cfg(test)]
pub use stand_in::StandIn;

use super::{Load, Need};
use crate::engine::dense::bands::Shape;
use crate::error::{Error, ErrorKind, Result};
use crate::kernel::Kernel;
use channel::Channel;
use device::Device;
use parts::Part;
use shader::RuleSource;
use submission::Pace;
use tiling::{Room, Tiling};

fn bytes(words: usize) -> u64 {
    (words * size_of::<u64>()) as u64
}

/// A part, with all that it takes to step and to count it.
struct Placed {
    part: Part,
    tiling: Tiling,
    shader: ComputePipeline,
    buffers: [Buffer; 2],
    /// For a pass from each of those.
    stepping: [BindGroup; 2],
    populations: Buffer,
    counting: [BindGroup; 2],
}

/// All that a mirror has from the driver.
struct Resources {
    parts: Vec<Placed>,
    channel: Channel,
    pace: Pace,
}

/// After a failure, a mirror's cells are unknown and it must be dropped.
pub struct Mirror {
    device: Arc<Device>,
    /// `None` only while it is dropped.
    resources: Option<Resources>,
    load: Load,
    /// Which of each pair of buffers has the cells.
    front: usize,
    /// What the next download is gathered in.
    spare: Vec<u64>,
}

impl Mirror {
    /// Dead boards. It fails if they would take more of the host's memory than `limit`.
    pub fn new(shape: Shape, boards: usize, kernel: &Kernel, need: Need, limit: usize) -> Result<Self> {
        let device = driver::device(need)?;
        let load = Load::new(shape, boards, kernel);
        let copies = device.copies_on_host();
        if !load.fits(copies, limit as u64) {
            let message =
                format!("the GPU engine keeps {copies} copies of the cells, which would pass the memory limit");
            return Err(Error::new(ErrorKind::OutOfMemory, message));
        }
        let rule = RuleSource::new(&kernel.transition, device.has_ternary_gates);
        let in_room = |room: Room| -> Result<Self> {
            let resources = Some(Resources::new(&device, shape, boards, &rule, room)?);
            Ok(Self { device: Arc::clone(&device), resources, load, front: 0, spare: Vec::new() })
        };
        let mut mirror = in_room(device.room)?;
        // A driver may choose a smaller subgroup for a shader than it could, and only running it tells.
        if mirror.try_shuffles()? {
            return Ok(mirror);
        }
        drop(mirror);
        in_room(Room { lanes: None, ..device.room })
    }

    /// What it has from the driver, unless that can no longer be used.
    fn resources(&mut self) -> Result<&mut Resources> {
        self.device.check()?;
        Ok(self.resources.as_mut().expect("the mirror has not been dropped"))
    }
}

impl Drop for Mirror {
    /// A forked process has the driver's objects but not its threads. Even freeing them could wait for ever.
    fn drop(&mut self) {
        std::mem::forget(self.resources.take_if(|_| self.device.is_forked()));
    }
}

impl Resources {
    fn new(device: &Arc<Device>, shape: Shape, boards: usize, rule: &RuleSource, room: Room) -> Result<Self> {
        let parts = parts::cut(shape, boards, device.buffer_bytes as usize / size_of::<u64>())?;
        let largest = parts.iter().map(Part::buffer_words).max().expect("there is a board");
        let channel = Channel::new(Arc::clone(device), bytes(largest))?;
        let place = |part: Part| {
            let tiling = Tiling::new(part.shape, part.boards.len() as u32, rule.most_rows, room);
            let buffer = || device.storage(bytes(part.buffer_words()));
            let buffers = [buffer()?, buffer()?];
            let populations = device.storage((part.boards.len() * size_of::<u32>()) as u64)?;
            Ok(Placed {
                shader: device.compile(shader::stepping(&tiling, rule))?,
                stepping: [0, 1].map(|from| device.bind([&buffers[from], &buffers[1 - from], &channel.receipt])),
                counting: [0, 1].map(|from| device.bind([&buffers[from], &populations, &channel.receipt])),
                part,
                tiling,
                buffers,
                populations,
            })
        };
        let parts = parts.into_iter().map(place).collect::<Result<_>>()?;
        Ok(Self { parts, channel, pace: Pace::new() })
    }
}
