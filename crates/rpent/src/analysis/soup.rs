//! Seeded random patterns.

use std::fmt;
use std::str::FromStr;

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use crate::control::Control;
use crate::error::{Error, Result, quoted};
use crate::format_name::Format;
use crate::geometry::{Patch, Rect, bit_range};
use crate::memory;
use crate::options::Options;
use crate::pattern::{Frame, Pattern, Setting};
use crate::quadtree::Builder;
use crate::rule::Rule;
use crate::topology::{Surface, Topology};

/// The symmetry of a soup, about the centre of its rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symmetry {
    /// None.
    #[default]
    C1,
    /// A half turn.
    C2,
    /// A quarter turn. The soup must be square.
    C4,
    /// A mirror from left to right.
    D2,
    /// Mirrors from left to right and from top to bottom.
    D4,
    /// Every turn and mirror. The soup must be square.
    D8,
}

impl Symmetry {
    const ALL: [Self; 6] = [Self::C1, Self::C2, Self::C4, Self::D2, Self::D4, Self::D8];

    /// Of the cells that must be alike, the first in reading order. Cells are (row, column).
    fn original(self, (y, x): (u64, u64), width: u64, height: u64) -> (u64, u64) {
        let mirror_x = width - 1 - x;
        let mirror_y = height - 1 - y;
        let folded = (y.min(mirror_y), x.min(mirror_x));
        match self {
            Self::C1 => (y, x),
            Self::C2 => (y, x).min((mirror_y, mirror_x)),
            Self::C4 => (y, x).min((mirror_y, mirror_x)).min((x, mirror_y)).min((mirror_x, y)),
            Self::D2 => (y, folded.1),
            Self::D4 => folded,
            Self::D8 => folded.min((folded.1, folded.0)),
        }
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let names = Self::ALL.map(|symmetry| symmetry.to_string());
        let found = names.iter().position(|name| name.eq_ignore_ascii_case(text));
        found.map(|i| Self::ALL[i]).ok_or_else(|| {
            Error::invalid(format!("{} is not a symmetry; there are {}", quoted(text), names.join(", ")))
        })
    }
}

/// A random rectangle of cells. The same settings give the same cells on every machine and in every
/// release.
///
/// ```
/// let soup = rpent::Soup::new(42).size(64, 48).density(0.3).pattern()?;
/// assert_eq!(soup, rpent::Soup::new(42).size(64, 48).density(0.3).pattern()?);
/// # Ok::<(), rpent::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Soup {
    seed: u64,
    index: u64,
    width: u64,
    height: u64,
    density: f64,
    symmetry: Symmetry,
}

impl Soup {
    /// Soup 0 of a seed: 16×16, with each cell as likely alive as dead.
    pub fn new(seed: u64) -> Self {
        Self { seed, index: 0, width: 16, height: 16, density: 0.5, symmetry: Symmetry::C1 }
    }

    /// Another soup of the same seed. A [`Census`](crate::Census) numbers its soups this way.
    #[must_use]
    pub fn index(self, index: u64) -> Self {
        Self { index, ..self }
    }

    /// Its width and height.
    #[must_use]
    pub fn size(self, width: u64, height: u64) -> Self {
        Self { width, height, ..self }
    }

    /// The chance that a cell is alive, from 0 to 1.
    #[must_use]
    pub fn density(self, density: f64) -> Self {
        Self { density, ..self }
    }

    /// Its symmetry.
    #[must_use]
    pub fn symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// The soup on the infinite plane, with its top-left cell at (0, 0).
    pub fn pattern(&self) -> Result<Pattern> {
        self.pattern_with(&Rule::life(), &mut Control::new())
    }

    /// [`pattern`](Self::pattern) under another rule, and a [`Control`]. If the rule names a grid
    /// that would not hold the soup at (0, 0), the soup is centred on it.
    pub fn pattern_with(&self, rule: &Rule, control: &mut Control) -> Result<Pattern> {
        let Self { seed, index, width, height, density, symmetry } = *self;
        if !(0.0..=1.0).contains(&density) {
            return Err(Error::invalid(format!("a density is from 0 to 1, not {density}")));
        }
        if width.min(height) == 0 || (width != height && matches!(symmetry, Symmetry::C4 | Symmetry::D8)) {
            return Err(Error::invalid(format!("a soup with {symmetry} symmetry cannot be {width}×{height}")));
        }
        let mut builder = Builder::new(Options::new().max_memory);
        let too_large = |_| Error::too_large(format!("a {width}×{height} soup does not fit in memory"));
        builder.check_room(width.div_ceil(32).saturating_mul(height.div_ceil(32))).map_err(too_large)?;
        let mut area = Rect::new(0, 0, width, height);
        if !rule.topology.holds(area) {
            area = area.moved(-(width as i64 / 2), -(height as i64 / 2));
        }
        for (x, rows) in (area.x..).step_by(64).zip(self.columns(control)?.chunks(height as usize)) {
            control.poll()?;
            builder.add_patch(Patch { x, y: area.y, rows })?;
        }
        let frame = Some(Frame { bounds: area.into(), of_board: false });
        let recipe = format!(
            "rpent soup --seed {seed} --index {index} --size {width}x{height} --density {density} --symmetry {symmetry}"
        );
        let setting = Setting { rule: rule.clone(), frame, ..Setting::default() };
        Ok(Pattern::clipped(builder.finish()?, setting)?.with_comment(&recipe))
    }

    /// The soup as a board with dead edges.
    pub fn board(&self) -> Result<Pattern> {
        let mut board = self.pattern()?;
        board.setting.board = Some(Topology::board(Surface::Plane, self.width, self.height));
        board.setting.format = Format::Json;
        Ok(board)
    }

    /// The rows of the first 64 columns, then of the next 64, and so on.
    ///
    /// Users keep seeds, so nothing here may change. Two words of xoshiro256++'s state come from the
    /// seed and two from the index, each through SplitMix64.
    pub(super) fn columns(&self, control: &mut Control) -> Result<Vec<u64>> {
        let [mut seed, mut index] = [self.seed, !self.index].map(SplitMix64::seed_from_u64);
        let state = [seed.next_u64(), index.next_u64(), seed.next_u64(), index.next_u64()];
        let mut random = Xoshiro256PlusPlus::from_seed(bytemuck::cast(state.map(u64::to_le)));
        // The first outputs do not yet depend on all of the state.
        (0..8).for_each(|_| _ = random.next_u64());

        // Each binary digit of the density, from the last, halves the distance to 0 or to 1.
        let chance = (self.density * 2f64.powi(32)).round() as u64;
        let mut draw = || match chance >> 32 {
            0 => (chance.trailing_zeros()..32).fold(0, |word, bit| {
                if chance >> bit & 1 == 1 { word | random.next_u64() } else { word & random.next_u64() }
            }),
            _ => u64::MAX,
        };
        let (width, height) = (self.width, self.height);
        // A census makes its soups by the million, and each is too small to be worth a poll.
        let is_large = width > u64::BITS.into();
        let mut words: Vec<u64> = memory::zeroed((width.div_ceil(64) * height) as usize)?;
        for (left, column) in (0..).step_by(64).zip(words.chunks_mut(height as usize)) {
            if is_large {
                control.poll()?;
            }
            column.fill_with(|| draw() & bit_range(0..width as i64 - left));
        }
        if self.symmetry != Symmetry::C1 {
            let at = |(y, x): (u64, u64)| ((x / 64 * height + y) as usize, x % 64);
            for cell in (0..height).flat_map(|y| (0..width).map(move |x| (y, x))) {
                if is_large && cell.1 == 0 {
                    control.poll()?;
                }
                let (word, bit) = at(cell);
                let (from, from_bit) = at(self.symmetry.original(cell, width, height));
                words[word] = words[word] & !(1 << bit) | (words[from] >> from_bit & 1) << bit;
            }
        }
        Ok(words)
    }
}
