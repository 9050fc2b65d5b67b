//! How work is done. No option changes a result.

use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use crate::error::{Error, Result, quoted};
use crate::memory;

const MOST_THREADS: usize = 1024;

/// The algorithm that advances a [`Universe`](crate::Universe).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Moves the pattern between the others as that pays.
    #[default]
    Auto,
    /// One bit a cell, for finite boards with dead or wrapping edges.
    Dense,
    /// Steps only what changes, on any grid.
    Tiles,
    /// Remembers results on a quadtree, on the infinite plane.
    HashLife,
    /// Steps what the dense engine can on a [GPU](crate::GpuAdapter). It needs the feature `gpu`.
    Gpu,
}

impl Engine {
    /// Every engine. Later releases may add more.
    pub const ALL: &'static [Self] = &[Self::Auto, Self::Dense, Self::Tiles, Self::HashLife, Self::Gpu];

    /// Its name in lower case, which is how it is displayed and parsed.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Dense => "dense",
            Self::Tiles => "tiles",
            Self::HashLife => "hashlife",
            Self::Gpu => "gpu",
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Reads a name as it is displayed.
impl FromStr for Engine {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::ALL.iter().copied().find(|engine| engine.name() == text).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|engine| engine.name()).collect();
            Error::invalid(format!("{} is not an engine; there are {}", quoted(text), names.join(", ")))
        })
    }
}

/// The engine and the resources that it may use. No option changes a result.
///
/// ```
/// let options = rpent::Options::new().threads(1).max_memory(512 << 20);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub(crate) engine: Engine,
    pub(crate) threads: usize,
    pub(crate) max_memory: usize,
    pub(crate) vector_bits: u32,
}

impl Options {
    /// The automatic engine, every core, the widest vectors and half of the machine's memory.
    pub fn new() -> Self {
        // Asking the system costs more than stepping a small board, and its answer stands.
        static MACHINE: OnceLock<Options> = OnceLock::new();
        *MACHINE.get_or_init(|| Self {
            engine: Engine::Auto,
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            max_memory: memory::default_limit(),
            vector_bits: u32::MAX,
        })
    }

    /// Forces an engine.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Uses at most this many threads (and at least one, and at most 1,024).
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, MOST_THREADS), ..self }
    }

    /// Holds at most this many bytes of cells and tables.
    #[must_use]
    pub fn max_memory(self, bytes: usize) -> Self {
        Self { max_memory: bytes, ..self }
    }

    /// Uses vectors no wider than this: 512 allows AVX-512, 256 AVX2, 128 SSE, NEON or SIMD128, and
    /// anything less only portable code.
    #[must_use]
    pub fn max_vector_bits(self, bits: u32) -> Self {
        Self { vector_bits: bits, ..self }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
