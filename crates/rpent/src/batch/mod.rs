//! Many boards of one shape, advanced together.

mod bits;
mod states;

use num_bigint::BigUint;

use crate::analysis::Identity;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::options::Options;
use crate::pattern::{Pattern, Setting};
use crate::rule::Rule;
use crate::topology::{Edges, Topology};
use crate::{grid, limits, memory};
use bits::BitBatch;
use states::StateBatch;

/// Boards of one shape, at one bit a cell. Small ones are advanced with a board in each lane of a
/// vector, or on a [GPU](crate::Engine::Gpu). Under a rule with more states or a longer range a cell takes a byte, and
/// each thread advances a board at a time.
///
/// ```
/// use rpent::{Batch, Edges, Rule};
///
/// let mut cells: Vec<u8> = [[0, 0, 0, 1, 1, 1, 0, 0, 0], [1, 1, 0, 1, 0, 0, 0, 0, 0]].concat();
/// let mut batch = Batch::new(&cells, 3, 3, &Rule::life(), Edges::Dead)?;
/// batch.advance(1)?;
/// batch.copy_to(&mut cells)?;
/// assert_eq!(cells, [[0, 1, 0, 0, 1, 0, 0, 1, 0], [1, 1, 0, 1, 1, 0, 0, 0, 0]].concat());
/// # Ok::<(), rpent::Error>(())
/// ```
pub struct Batch {
    boards: Boards,
    count: usize,
    /// The cells of one.
    area: usize,
}

enum Boards {
    Bits(Box<BitBatch>),
    States(StateBatch),
}

/// How a board falls into its cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Lifespan {
    /// The generations until the first state that recurs.
    pub generations: u64,
    /// The length of the cycle, which is 1 for a board that dies or stands still.
    pub period: u64,
}

impl Lifespan {
    fn of(board: &Pattern, limit: u64, options: Options, control: &mut Control) -> Result<Option<Self>> {
        Ok(match board.identify_with(Some(limit), options, control)? {
            Identity::Dies { lifespan } => Some(Self { generations: lifespan, period: 1 }),
            Identity::Repeats { lifespan, period, .. } => Some(Self { generations: lifespan, period }),
            _ => None,
        })
    }
}

impl Batch {
    /// Takes boards of the rule's states, stored board after board and row after row. An error's row is
    /// counted through all of the boards. A grid in the rule overrides `edges`.
    pub fn new(cells: &[u8], width: usize, height: usize, rule: &Rule, edges: Edges) -> Result<Self> {
        let count = count_boards(cells, width, height)?;
        let boards = match rule.is_binary() {
            true => Boards::Bits(Box::new(BitBatch::new(cells, width, height, rule, edges)?)),
            false => Boards::States(StateBatch::new(cells, width, height, std::iter::repeat_n(rule, count), edges)?),
        };
        Ok(Self { boards, count, area: width * height })
    }

    /// As [`new`](Self::new), with a rule for each board. They must all name one grid, or none. Boards with different
    /// rules do not run on a GPU.
    ///
    /// ```
    /// use rpent::{Batch, Edges, Rule};
    ///
    /// let mut cells: Vec<u8> = [[1, 1, 0, 0], [1, 1, 0, 0]].concat();
    /// let rules: [Rule; 2] = [Rule::life(), "Seeds".parse()?];
    /// let mut batch = Batch::with_rules(&cells, 2, 2, &rules, Edges::Dead)?;
    /// batch.advance(1)?;
    /// batch.copy_to(&mut cells)?;
    /// assert_eq!(cells, [[0, 0, 0, 0], [0, 0, 1, 1]].concat());
    /// # Ok::<(), rpent::Error>(())
    /// ```
    pub fn with_rules<'a>(
        cells: &[u8],
        width: usize,
        height: usize,
        rules: impl IntoIterator<Item = &'a Rule>,
        edges: Edges,
    ) -> Result<Self> {
        let count = count_boards(cells, width, height)?;
        let rules = one_for_each(rules.into_iter(), count)?;
        let boards = match rules.iter().all(|rule| rule.is_binary()) {
            true => Boards::Bits(Box::new(BitBatch::with_rules(cells, width, height, &rules, edges)?)),
            false => Boards::States(StateBatch::new(cells, width, height, rules.into_iter(), edges)?),
        };
        Ok(Self { boards, count, area: width * height })
    }

    /// Uses other threads, memory or vectors, or [`Engine::Gpu`](crate::Engine::Gpu). Any other forced engine keeps it
    /// off the GPU.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        let boards = match self.boards {
            Boards::Bits(boards) => Boards::Bits(Box::new(boards.options(options))),
            Boards::States(boards) => Boards::States(boards.options(options)),
        };
        Self { boards, ..self }
    }

    /// The live cells of each board.
    pub fn populations(&self) -> impl ExactSizeIterator<Item = u64> + '_ {
        let mut populations = vec![0; self.count];
        match &self.boards {
            Boards::Bits(boards) => boards.copy_populations(&mut populations),
            Boards::States(boards) => boards.copy_populations(&mut populations),
        }
        populations.into_iter()
    }

    /// Writes the boards as [`new`](Self::new) takes them.
    pub fn copy_to(&self, cells: &mut [u8]) -> Result<()> {
        let expected = self.count * self.area;
        if cells.len() != expected {
            return Err(Error::invalid(format!("the boards have {expected} cells, not {}", cells.len())));
        }
        match &self.boards {
            Boards::Bits(boards) => boards.copy_to(cells),
            Boards::States(boards) => cells.copy_from_slice(&boards.cells),
        }
        Ok(())
    }

    /// Advances every board.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_with(generations, &mut Control::new())
    }

    /// [`advance`](Self::advance) under a [`Control`]. If it is stopped, the boards are left at
    /// different generations.
    pub fn advance_with(&mut self, generations: impl Into<BigUint>, control: &mut Control) -> Result<()> {
        match &mut self.boards {
            Boards::Bits(boards) => boards.advance_with(&generations.into(), control),
            Boards::States(boards) => boards.advance_with(&generations.into(), control),
        }
    }

    /// Fills `populations` with the live cells of each board now, then with those `every` generations later, and so on
    /// until it is full. The boards are left at the last of those generations. A GPU sends back only the counts.
    ///
    /// ```
    /// use rpent::{Batch, Control, Edges, Rule};
    ///
    /// let cells: Vec<u8> = [[0, 0, 0, 1, 1, 1, 0, 0, 0], [1, 0, 0, 0, 1, 0, 0, 0, 1]].concat();
    /// let mut batch = Batch::new(&cells, 3, 3, &Rule::life(), Edges::Dead)?;
    /// let mut populations = [0; 6];
    /// batch.record_populations(1u64, &mut populations, &mut Control::new())?;
    /// assert_eq!(populations, [3, 3, 3, 1, 3, 0]);
    /// # Ok::<(), rpent::Error>(())
    /// ```
    pub fn record_populations(
        &mut self,
        every: impl Into<BigUint>,
        populations: &mut [u64],
        control: &mut Control,
    ) -> Result<()> {
        if !populations.len().is_multiple_of(self.count) {
            return Err(Error::invalid(format!(
                "{} populations do not make rows of {}",
                populations.len(),
                self.count
            )));
        }
        match &mut self.boards {
            _ if populations.is_empty() => Ok(()),
            Boards::Bits(boards) => boards.record_populations(&every.into(), populations, control),
            Boards::States(boards) => boards.record_populations(&every.into(), populations, control),
        }
    }

    /// Each board's first repeat, as [`Pattern::identify`](crate::Pattern::identify) finds it; or `None` if no state has
    /// come back within `limit` generations (at most 2^30). The boards are not advanced, and no GPU is used.
    ///
    /// ```
    /// use rpent::{Batch, Control, Edges, Rule};
    ///
    /// let cells: Vec<u8> = [[0, 0, 0, 1, 1, 1, 0, 0, 0], [1, 0, 0, 0, 1, 0, 0, 0, 1]].concat();
    /// let lifespans = Batch::new(&cells, 3, 3, &Rule::life(), Edges::Dead)?.lifespans(100, &mut Control::new())?;
    /// let [Some(blinker), Some(diagonal)] = lifespans[..] else { panic!() };
    /// assert_eq!([blinker.generations, blinker.period, diagonal.generations, diagonal.period], [0, 2, 2, 1]);
    /// # Ok::<(), rpent::Error>(())
    /// ```
    pub fn lifespans(&self, limit: u64, control: &mut Control) -> Result<Vec<Option<Lifespan>>> {
        let limit = limit.min(limits::SEARCHED_GENERATIONS);
        match &self.boards {
            Boards::Bits(boards) => boards.lifespans(limit, control),
            Boards::States(boards) => boards.lifespans(limit, control),
        }
    }
}

fn count_boards(cells: &[u8], width: usize, height: usize) -> Result<usize> {
    let rows = grid::flat_height(cells.len(), width)?;
    if height.checked_mul(width).is_none_or(|area| area == 0) || !rows.is_multiple_of(height) {
        return Err(Error::invalid(format!("{} cells do not make boards of {width}×{height}", cells.len())));
    }
    Ok(rows / height)
}

fn one_for_each<'a>(rules: impl Iterator<Item = &'a Rule>, boards: usize) -> Result<Vec<&'a Rule>> {
    let mut list: Vec<&Rule> = memory::allocate(boards)?;
    for rule in rules {
        if list.len() == boards {
            return Err(Error::invalid(format!("there are more rules than the {boards} boards")));
        }
        if let Some(first) = list.first().filter(|first| first.topology != rule.topology) {
            return Err(Error::invalid(format!("all rules must name one grid or none, but {first} and {rule} do not")));
        }
        list.push(rule);
    }
    if list.len() < boards {
        return Err(Error::invalid(format!("there are {} rules for {boards} boards", list.len())));
    }
    Ok(list)
}

fn board_setting(width: usize, height: usize, rule: &Rule, edges: Edges) -> Result<Setting> {
    let board = Some(Topology::board(edges.into(), width as u64, height as u64));
    let mut setting = Setting { board, ..Setting::default() };
    setting.set_rule(rule)?;
    Ok(setting)
}
