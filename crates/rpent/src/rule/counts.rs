//! A rule that depends only on how many of the eight neighbours are alive.

/// Bit n of each field says what n live neighbours bring about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counts {
    pub birth: u16,
    pub survival: u16,
}

impl Counts {
    pub const LIFE: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };

    pub fn next(self, alive: bool, neighbours: u32) -> bool {
        (if alive { self.survival } else { self.birth }) >> neighbours & 1 == 1
    }
}
