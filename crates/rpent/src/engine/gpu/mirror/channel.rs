//! The one way by which a mirror's commands reach the device, and its results come back.
//!
//! Metal and DirectX may say that commands are done when they were thrown away, as after a reset. So each submission
//! ends by copying back a *receipt*, which must have its serial number, and a count of every workgroup so far.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use wgpu::{Buffer, CommandEncoder};

use super::device::Device;
use crate::error::Result;

/// Cells are copied to and from the device this many bytes at a time.
pub const CHUNK_BYTES: u64 = 1 << 24;
const RECEIPT_BYTES: u64 = size_of::<Receipt>() as u64;

/// As `receipt.wgsl` has it. The counts may wrap.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Receipt {
    serial: u32,
    finished_groups: u32,
    has_missed: u32,
}

pub struct Channel {
    pub device: Arc<Device>,
    /// Every shader is bound to it.
    pub receipt: Buffer,
    /// The host reads this: a receipt, and then any data.
    staging: Buffer,
    latest: Receipt,
}

impl Channel {
    /// For buffers of up to this size.
    pub fn new(device: Arc<Device>, buffer_bytes: u64) -> Result<Self> {
        let receipt = device.storage(RECEIPT_BYTES)?;
        let staging = device.staging(RECEIPT_BYTES + buffer_bytes.min(CHUNK_BYTES))?;
        Ok(Self { device, receipt, staging, latest: Receipt::default() })
    }

    /// Whether any shuffle has not reached the thread that it was meant for.
    pub fn has_missed(&self) -> bool {
        self.latest.has_missed != 0
    }

    /// Runs commands that dispatch this many workgroups, and waits for them.
    pub fn run(&mut self, commands: CommandEncoder, groups: u32) -> Result<()> {
        self.exchange(commands, groups, &mut [])
    }

    /// Sends no commands, and waits for the device to answer.
    pub fn round_trip(&mut self) -> Result<()> {
        self.run(self.device.encoder(), 0)
    }

    /// Writes up to a chunk into `buffer`, from the byte `start`.
    pub fn write(&mut self, buffer: &Buffer, start: u64, chunk: &[u8]) -> Result<()> {
        self.device.queue.write_buffer(buffer, start, chunk);
        // Otherwise the driver would hold a copy of every chunk.
        self.round_trip()
    }

    /// Fills `out` from `buffer`, from the byte `start`.
    pub fn read(&mut self, buffer: &Buffer, start: u64, out: &mut [u8]) -> Result<()> {
        let chunk_len = CHUNK_BYTES as usize;
        for (from, chunk) in (start..).step_by(chunk_len).zip(out.chunks_mut(chunk_len)) {
            let mut commands = self.device.encoder();
            commands.copy_buffer_to_buffer(buffer, from, &self.staging, RECEIPT_BYTES, chunk.len() as u64);
            self.exchange(commands, 0, chunk)?;
        }
        Ok(())
    }

    /// `data` gets what the commands put after the receipt.
    fn exchange(&mut self, mut commands: CommandEncoder, groups: u32, data: &mut [u8]) -> Result<()> {
        let serial = self.latest.serial.wrapping_add(1);
        let finished_groups = self.latest.finished_groups.wrapping_add(groups);
        self.device.queue.write_buffer(&self.receipt, 0, bytemuck::bytes_of(&serial));
        commands.copy_buffer_to_buffer(&self.receipt, 0, &self.staging, 0, RECEIPT_BYTES);
        self.device.submit(commands);

        let view = self.device.map(&self.staging, RECEIPT_BYTES + data.len() as u64)?;
        let (receipt, arrived) = view.split_at(RECEIPT_BYTES as usize);
        self.latest = bytemuck::pod_read_unaligned(receipt);
        data.copy_from_slice(arrived);
        drop(view);
        self.staging.unmap();
        if self.latest.serial != serial || self.latest.finished_groups != finished_groups {
            return Err(self.device.fail("it did not finish the work that it was given"));
        }
        self.device.check()
    }
}
