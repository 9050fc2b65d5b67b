//! Seeded random patterns. Users keep seeds, so nothing that decides a cell may change.

mod seed;
mod symmetry;

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};
use sha2::{Digest, Sha256};

use crate::control::Control;
use crate::error::{Error, Result};
use crate::format_name::Format;
use crate::geometry::{Patch, Point, Rect, bit_range};
use crate::memory;
use crate::options::Options;
use crate::pattern::{Frame, Pattern, Setting};
use crate::quadtree::{Builder, LEAF_SIDE};
use crate::rule::Rule;
use crate::topology::{Surface, Topology};
use seed::Kind;
pub use seed::Seed;
pub use symmetry::Symmetry;

/// The size and the density of the usual soup, which are those of every soup on Catagolue.
const SIDE: u64 = 16;
const DENSITY: f64 = 0.5;
/// Past this, a side would overflow when it is reflected. Memory runs out long before.
const LONGEST_SIDE: u64 = 1 << 60;
/// The generator's first outputs do not yet depend on all of its state.
const SKIPPED_OUTPUTS: usize = 8;

/// A random rectangle of cells. The same settings give the same cells on every machine and in every
/// release.
///
/// ```
/// use rpent::{Soup, Symmetry};
///
/// let soup = Soup::new(42).size(64, 48).density(0.3).pattern()?;
/// assert_eq!(soup, Soup::new(42).size(64, 48).density(0.3).pattern()?);
///
/// let by_name = Soup::from_seed("k_abc12".parse()?).symmetry(Symmetry::D8_1);
/// assert_eq!(by_name.pattern()?, by_name.seed("k_abc".parse()?).index(12).pattern()?);
/// # Ok::<(), rpent::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Soup {
    pub(crate) seed: Seed,
    index: Option<u64>,
    pub(crate) width: u64,
    pub(crate) height: u64,
    pub(crate) density: f64,
    pub(crate) symmetry: Symmetry,
}

/// Soups are equal if their settings are.
impl PartialEq for Soup {
    fn eq(&self, other: &Self) -> bool {
        let settings = |it: &Self| (it.seed, it.index, it.width, it.height, it.density.to_bits(), it.symmetry);
        settings(self) == settings(other)
    }
}

impl Eq for Soup {}

/// The rows of the first 64 columns of a rectangle, then of the next 64, and so on.
struct Columns {
    words: Vec<u64>,
    width: u64,
    height: u64,
}

impl Columns {
    fn empty(width: u64, height: u64) -> Result<Self> {
        Ok(Self { words: memory::zeroed((width.div_ceil(64) * height) as usize)?, width, height })
    }

    /// The word and the bit of a cell.
    fn place(&self, x: u64, y: u64) -> (usize, u64) {
        ((x / 64 * self.height + y) as usize, x % 64)
    }

    fn rect(&self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    /// Each 64 columns, from the left.
    fn patches(&self) -> impl Iterator<Item = Patch<'_>> {
        (0..).step_by(64).zip(self.words.chunks(self.height as usize)).map(|(x, rows)| Patch { x, y: 0, rows })
    }

    /// A census makes its soups by the million, and each is too small to be worth a poll.
    fn poll_if_large(&self, control: &mut Control) -> Result<()> {
        if self.width > u64::BITS.into() { control.poll() } else { Ok(()) }
    }
}

impl Soup {
    /// Soup 0 of a seed: 16×16, with each cell as likely alive as dead.
    pub fn new(seed: u64) -> Self {
        Self::from_seed(seed.into())
    }

    /// [`new`](Self::new) for a seed of either kind. A text gives Catagolue's soups, which have no other size or
    /// density, and only its symmetries.
    ///
    /// Catagolue names a soup by its seed and then its index. So a text that ends in a digit is taken for a whole name,
    /// unless it is given an [`index`](Self::index).
    pub fn from_seed(seed: Seed) -> Self {
        Self { seed, index: None, width: SIDE, height: SIDE, density: DENSITY, symmetry: Symmetry::C1 }
    }

    /// The same settings with another seed.
    #[must_use]
    pub fn seed(self, seed: Seed) -> Self {
        Self { seed, ..self }
    }

    /// A seed that suits these settings, made from a `random` number: a text if they are those of Catagolue's symmetric
    /// soups, and otherwise that number.
    #[doc(hidden)]
    pub fn fresh_seed(&self, random: u64) -> Seed {
        if self.symmetry.reflects() && self.is_usual() { Seed::fresh_text(random) } else { random.into() }
    }

    /// Another soup of the same seed. A [`Census`](crate::Census) numbers its soups this way.
    #[must_use]
    pub fn index(self, index: u64) -> Self {
        Self { index: Some(index), ..self }
    }

    /// Its width and height. Under one of Catagolue's symmetries, they are those of the part that is copied.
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
        self.check()?;
        let Rect { width, height, .. } = self.frame();
        let mut builder = Builder::new(Options::new().max_memory);
        let leaves = width.div_ceil(LEAF_SIDE as u64).saturating_mul(height.div_ceil(LEAF_SIDE as u64));
        builder.check_room(leaves).map_err(|_| self.too_large())?;
        let mut area = Rect::new(0, 0, width, height);
        if !rule.topology.holds(area) {
            area = area.moved(-(width as i64 / 2), -(height as i64 / 2));
        }
        for patch in self.columns(control)?.patches() {
            control.poll()?;
            builder.add_patch(Patch { x: area.x + patch.x, y: area.y, ..patch })?;
        }
        let frame = Some(Frame { bounds: area.into(), of_board: false });
        let setting = Setting { rule: rule.clone(), frame, ..Setting::default() };
        Ok(Pattern::clipped(builder.finish()?, setting)?.with_comment(&self.command()))
    }

    /// The soup as a board with dead edges.
    pub fn board(&self) -> Result<Pattern> {
        let mut board = self.pattern()?;
        let Rect { width, height, .. } = self.frame();
        board.setting.board = Some(Topology::board(Surface::Plane, width, height));
        board.setting.format = Format::Json;
        Ok(board)
    }

    /// Whether it has the size and the density that it was given at first.
    pub(crate) fn is_usual(&self) -> bool {
        self.width == SIDE && self.height == SIDE && self.density == DENSITY
    }

    /// Refuses settings that make no soup.
    pub(crate) fn check(&self) -> Result<()> {
        let Self { seed, width, height, density, symmetry, .. } = *self;
        let is_text = seed.number().is_none();
        let fault = if !(0.0..=1.0).contains(&density) {
            format!("a density is from 0 to 1, not {density}")
        } else if is_text && !self.is_usual() {
            format!("the text seed {seed} gives Catagolue's soups; another size or density needs a number for a seed")
        } else if is_text && symmetry.folds() {
            let others = symmetry.catagolue_names();
            format!("the text seed {seed} gives Catagolue's soups, where the symmetry {symmetry} is one of {others}")
        } else if width.min(height) == 0 {
            format!("a soup cannot be {width}×{height}")
        } else if width != height && symmetry.needs_square() {
            format!("a soup with {symmetry} symmetry is square, so it cannot be {width}×{height}")
        } else if width.max(height) > LONGEST_SIDE {
            return Err(self.too_large());
        } else {
            return Ok(());
        };
        Err(Error::invalid(fault))
    }

    fn too_large(&self) -> Error {
        Error::too_large(format!("a {}×{} soup does not fit in memory", self.width, self.height))
    }

    /// The box round the rectangle and its copies.
    pub(crate) fn frame(&self) -> Rect {
        self.symmetry.frame(self.width, self.height)
    }

    /// What Catagolue calls the soup of a text seed.
    fn name(&self, text: &str) -> String {
        match self.index {
            None if text.ends_with(|c: char| c.is_ascii_digit()) => text.to_owned(),
            index => format!("{text}{}", index.unwrap_or(0)),
        }
    }

    /// The command that makes it again.
    fn command(&self) -> String {
        let Self { width, height, density, symmetry, .. } = self;
        let which = match &self.seed.0 {
            Kind::Number(seed) => {
                format!("{seed} --index {} --size {width}x{height} --density {density}", self.index.unwrap_or(0))
            }
            Kind::Text(text) => shlex::try_quote(&self.name(text)).unwrap_or_default().into_owned(),
        };
        format!("rpent soup --seed {which} --symmetry {symmetry}")
    }

    /// The live cells of a soup that has been checked, in reading order.
    pub(super) fn cells(&self, control: &mut Control) -> Result<Vec<Point>> {
        let columns = self.columns(control)?;
        let mut cells: Vec<Point> = columns.patches().flat_map(|patch| patch.cells_in(columns.rect())).collect();
        // This sort merges the runs that are already in reading order.
        cells.sort_by_key(|&(x, y)| (y, x));
        Ok(cells)
    }

    fn columns(&self, control: &mut Control) -> Result<Columns> {
        match &self.seed.0 {
            Kind::Text(text) => self.reflected(hashed(&self.name(text)), control),
            Kind::Number(seed) => {
                let drawn = self.drawn(*seed, control)?;
                match self.symmetry {
                    Symmetry::C1 => Ok(drawn),
                    symmetry if symmetry.folds() => self.folded(drawn, control),
                    _ => self.reflected(drawn, control),
                }
            }
        }
    }

    /// Two words of xoshiro256++'s state come from the seed and two from the index, each through SplitMix64.
    fn drawn(&self, seed: u64, control: &mut Control) -> Result<Columns> {
        let [mut seed, mut index] = [seed, !self.index.unwrap_or(0)].map(SplitMix64::seed_from_u64);
        let state = [seed.next_u64(), index.next_u64(), seed.next_u64(), index.next_u64()];
        let mut random = Xoshiro256PlusPlus::from_seed(bytemuck::cast(state.map(u64::to_le)));
        (0..SKIPPED_OUTPUTS).for_each(|_| _ = random.next_u64());

        // Each binary digit of the density, from the last, halves the distance to 0 or to 1.
        let chance = (self.density * 2f64.powi(32)).round() as u64;
        let mut draw = || match chance >> 32 {
            0 => (chance.trailing_zeros()..32).fold(0, |word, bit| {
                if chance >> bit & 1 == 1 { word | random.next_u64() } else { word & random.next_u64() }
            }),
            _ => u64::MAX,
        };
        let mut columns = Columns::empty(self.width, self.height)?;
        for left in (0..self.width).step_by(64) {
            columns.poll_if_large(control)?;
            let (top, _) = columns.place(left, 0);
            columns.words[top..][..self.height as usize]
                .fill_with(|| draw() & bit_range(0..(self.width - left) as i64));
        }
        Ok(columns)
    }

    fn folded(&self, mut columns: Columns, control: &mut Control) -> Result<Columns> {
        for y in 0..self.height {
            columns.poll_if_large(control)?;
            for x in 0..self.width {
                let (from_y, from_x) = self.symmetry.original((y, x), self.width, self.height);
                let (from, from_bit) = columns.place(from_x, from_y);
                let (word, bit) = columns.place(x, y);
                columns.words[word] = columns.words[word] & !(1 << bit) | (columns.words[from] >> from_bit & 1) << bit;
            }
        }
        Ok(columns)
    }

    fn reflected(&self, part: Columns, control: &mut Control) -> Result<Columns> {
        let frame = self.frame();
        let mut whole = Columns::empty(frame.width, frame.height)?;
        for patch in part.patches() {
            part.poll_if_large(control)?;
            for (x, y) in patch.cells_in(part.rect()).flat_map(|cell| self.symmetry.copies(cell)) {
                let (word, bit) = whole.place(x.abs_diff(frame.x), y.abs_diff(frame.y));
                whole.words[word] |= 1 << bit;
            }
        }
        Ok(whole)
    }
}

/// Each two bytes of a name's SHA-256 are a row, from the highest bit of the first.
fn hashed(name: &str) -> Columns {
    let digest = Sha256::digest(name);
    let rows = digest.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair).reverse_bits().into());
    Columns { words: rows.collect(), width: SIDE, height: SIDE }
}
