//! Stands in for `mirror` in a build without the feature `gpu`. No mirror can be made.

use std::ops::ControlFlow;

use super::cost::Prospect;
use super::{GpuAdapter, NOT_BUILT_IN, Need, Reached};
use crate::control::Control;
use crate::engine::dense::bands::Shape;
use crate::error::{Error, Result};
use crate::kernel::Kernel;

pub fn adapter() -> Result<GpuAdapter> {
    Err(Error::unsupported(NOT_BUILT_IN))
}

pub fn prospect() -> Option<Prospect> {
    None
}

pub fn look_for_hardware() {}

pub enum Mirror {}

impl Mirror {
    pub fn new(_: Shape, _boards: usize, _: &Kernel, _: Need, _limit: usize) -> Result<Self> {
        Err(Error::unsupported(NOT_BUILT_IN))
    }

    pub fn upload(&mut self, _: &[u64], _: &mut Control) -> Result<()> {
        match *self {}
    }

    pub fn advance(&mut self, _generations: u64, _odd: bool, _: impl FnMut(u64) -> ControlFlow<()>) -> Result<Reached> {
        match *self {}
    }

    pub fn count(&mut self, _populations: &mut [u64]) -> Result<()> {
        match *self {}
    }

    pub fn download(&mut self, _: &mut Vec<u64>) -> Result<()> {
        match *self {}
    }
}
