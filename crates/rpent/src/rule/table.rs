//! A rule as the next state of each 3×3 neighbourhood.

/// The bit of each cell in a neighbourhood's number. The order is that of MAP rules.
pub mod cell {
    pub const NW: usize = 256;
    pub const N: usize = 128;
    pub const NE: usize = 64;
    pub const W: usize = 32;
    pub const CENTRE: usize = 16;
    pub const E: usize = 8;
    pub const SW: usize = 4;
    pub const S: usize = 2;
    pub const SE: usize = 1;
    /// All but the centre.
    pub const MOORE: usize = 511 - CENTRE;

    /// The bit of the cell at this offset from the centre.
    pub fn at(dx: i64, dy: i64) -> usize {
        NW >> (3 * (dy + 1) + dx + 1)
    }

    /// The nine offsets from the centre, in reading order.
    pub fn offsets() -> impl Iterator<Item = (i64, i64)> {
        (0..9).map(|i| (i % 3 - 1, i / 3 - 1))
    }
}

/// One of the square's eight rotations and reflections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orientation(u8);

impl Orientation {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    pub fn apply(self, (x, y): (i64, i64)) -> (i64, i64) {
        let (x, y) = if self.0 & 4 == 0 { (x, y) } else { (y, x) };
        (if self.0 & 1 == 0 { x } else { -x }, if self.0 & 2 == 0 { y } else { -y })
    }

    pub fn apply_to_neighbourhood(self, neighbourhood: usize) -> usize {
        let live = cell::offsets().filter(|&(dx, dy)| neighbourhood & cell::at(dx, dy) != 0);
        live.map(|offset| self.apply(offset)).map(|(dx, dy)| cell::at(dx, dy)).sum()
    }
}

/// The next state for each of the 512 neighbourhoods.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Table([u64; 8]);

impl Table {
    pub fn from_fn(next: impl Fn(usize) -> bool) -> Self {
        Self(std::array::from_fn(|word| (0..64).map(|bit| u64::from(next(word * 64 + bit)) << bit).sum()))
    }

    pub fn from_counts(counts: Counts) -> Self {
        Self::from_fn(|i| counts.next(i & cell::CENTRE != 0, (i & cell::MOORE).count_ones()))
    }

    pub fn next(&self, neighbourhood: usize) -> bool {
        self.0[neighbourhood / 64] >> (neighbourhood % 64) & 1 == 1
    }

    /// Whether empty space comes alive.
    pub fn has_b0(&self) -> bool {
        self.next(0)
    }

    /// The rule as birth and survival counts, if it depends on nothing else.
    pub fn counts(&self) -> Option<Counts> {
        let side = |centre: usize| {
            let neighbours = |count: usize| ((1usize << count) - 1) & 15 | ((1usize << count) - 1) >> 4 << 5;
            (0..=8).map(|count| u16::from(self.next(neighbours(count) | centre)) << count).sum()
        };
        let counts = Counts { birth: side(0), survival: side(cell::CENTRE) };
        (Self::from_counts(counts) == *self).then_some(counts)
    }

    /// The orientations in which every pattern evolves alike.
    pub fn symmetries(&self) -> Vec<Orientation> {
        Orientation::all()
            .filter(|o| (0..512).all(|i| self.next(i) == self.next(o.apply_to_neighbourhood(i))))
            .collect()
    }

    /// The tables that step a pattern from an even and from an odd generation.
    ///
    /// Under B0 a pattern holds each cell's state XOR the background, as in Golly, so that it
    /// stays finite. Neither table then has B0.
    pub fn against_background(&self) -> [Self; 2] {
        let between = |old: bool, new: bool| Self::from_fn(|i| self.next(if old { 511 - i } else { i }) ^ new);
        match (self.has_b0(), self.next(511)) {
            (false, _) => [*self; 2],
            (true, true) => [between(true, true); 2],
            (true, false) => [between(false, true), between(true, false)],
        }
    }
}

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
