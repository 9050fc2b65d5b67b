//! A file in memory, which refuses to grow past a limit.

use std::io::{self, Write};

pub struct CappedBuffer {
    pub bytes: Vec<u8>,
    limit: usize,
}

impl CappedBuffer {
    pub fn up_to(limit: usize) -> Self {
        Self { bytes: Vec::new(), limit }
    }
}

impl Write for CappedBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.bytes.len() + bytes.len() > self.limit {
            return Err(io::Error::other(format!("it would take over {} MiB", self.limit >> 20)));
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
