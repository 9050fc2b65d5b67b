//! Getting cells into a mirror, and cells or populations out of it.

use super::channel::CHUNK_BYTES;
use super::shader::{self, Tally};
use super::submission::Submission;
use super::{Mirror, Placed, Resources, bytes};
use crate::control::Control;
use crate::error::Result;
use crate::memory;

impl Mirror {
    pub fn upload(&mut self, words: &[u64], control: &mut Control) -> Result<()> {
        let front = self.front;
        let Resources { parts, channel, .. } = self.resources()?;
        for Placed { part, buffers, .. } in parts {
            let cells: &[u8] = bytemuck::cast_slice(&words[part.words.clone()]);
            let chunk_len = CHUNK_BYTES as usize;
            for (to, chunk) in (bytes(part.offset)..).step_by(chunk_len).zip(cells.chunks(chunk_len)) {
                control.poll()?;
                channel.write(&buffers[front], to, chunk)?;
            }
        }
        Ok(())
    }

    /// Replaces `words`, unless it fails.
    pub fn download(&mut self, words: &mut Vec<u64>) -> Result<()> {
        let front = self.front;
        let mut arrived = std::mem::take(&mut self.spare);
        if arrived.len() != words.len() {
            arrived = memory::untouched(words.len(), words.len())?;
        }
        let Resources { parts, channel, .. } = self.resources()?;
        for Placed { part, buffers, .. } in parts {
            let cells = bytemuck::cast_slice_mut(&mut arrived[part.words.clone()]);
            channel.read(&buffers[front], bytes(part.offset), cells)?;
        }
        self.spare = std::mem::replace(words, arrived);
        Ok(())
    }

    /// The live cells of each board, added up on the device.
    pub fn count(&mut self, populations: &mut [u64]) -> Result<()> {
        let front = self.front;
        let Resources { parts, channel, pace } = self.resources()?;
        let shader = channel.device.compile(shader::counting())?;
        let most_groups = channel.device.most_groups;
        let mut submission = Submission::new(channel, pace);
        for placed in parts.iter() {
            let mut tally = Tally::new(&placed.part);
            submission.commands().clear_buffer(&placed.populations, 0, None);
            while tally.first_group < tally.groups() {
                let groups = (tally.groups() - tally.first_group).min(most_groups);
                submission.dispatch(&shader, &placed.counting[front], bytemuck::bytes_of(&tally), groups);
                tally.first_group += groups;
            }
        }
        submission.send()?;

        populations.fill(0);
        for placed in parts {
            let mut counts: Vec<u32> = memory::zeroed(placed.part.boards.len())?;
            channel.read(&placed.populations, 0, bytemuck::cast_slice_mut(&mut counts))?;
            // A board in strips has a count from each.
            for (population, count) in populations[placed.part.boards.clone()].iter_mut().zip(counts) {
                *population += u64::from(count);
            }
        }
        Ok(())
    }
}
