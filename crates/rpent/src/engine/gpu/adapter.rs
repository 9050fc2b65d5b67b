//! Which GPU is used, for users to see.

use super::mirror;
use crate::error::Result;

/// The device that [`Engine::Gpu`](crate::Engine::Gpu) runs on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuAdapter {
    /// What its driver calls it.
    pub name: String,
    /// It is a program that imitates a GPU on the processor. The automatic engine never uses one.
    pub is_software: bool,
}

impl GpuAdapter {
    /// Starts the driver, which can take a second. It fails if there is none, or without the feature `gpu`.
    pub fn find() -> Result<Self> {
        mirror::adapter()
    }

    /// What a user who forces the GPU engine should be told about this adapter, if anything.
    #[doc(hidden)]
    pub fn warning(&self) -> Option<String> {
        let warning = || format!("there is no real GPU, so {} imitates one on the processor", self.name);
        self.is_software.then(warning)
    }
}
