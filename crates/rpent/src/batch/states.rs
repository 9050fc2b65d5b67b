//! Boards at a byte a cell. Each thread has one universe, into which it copies a board at a time.

use foldhash::HashMap;
use num_bigint::BigUint;

use super::{Lifespan, board_setting};
use crate::control::Control;
use crate::error::Result;
use crate::geometry::Rect;
use crate::options::{Engine, Options};
use crate::pattern::{Pattern, Setting};
use crate::quadtree::Tree;
use crate::rule::Rule;
use crate::topology::Edges;
use crate::universe::Universe;
use crate::workers::Workers;
use crate::{grid, memory};

pub struct StateBatch {
    /// Board after board, and row after row.
    pub cells: Vec<u8>,
    board: Rect,
    /// One for each distinct rule, and the number of each board's.
    settings: Vec<Setting>,
    setting_of: Vec<usize>,
    options: Options,
    workers: Workers,
    universes: Vec<KeptUniverse>,
}

/// A thread's universe, which keeps what it has learnt for as long as the rule is the same.
#[derive(Default)]
struct KeptUniverse(Option<(usize, Universe)>);

impl KeptUniverse {
    fn universe(&mut self, number: usize, setting: &Setting, options: Options) -> Result<&mut Universe> {
        let universe = match self.0.take() {
            Some((its_number, universe)) if its_number == number => universe,
            _ => Universe::with_options(&Pattern::new(Tree::empty(usize::MAX), setting.clone()), options)?,
        };
        Ok(&mut self.0.insert((number, universe)).1)
    }
}

impl StateBatch {
    /// There is a rule for each board.
    pub fn new<'a>(
        cells: &[u8],
        width: usize,
        height: usize,
        rules: impl ExactSizeIterator<Item = &'a Rule>,
        edges: Edges,
    ) -> Result<Self> {
        let mut numbers: HashMap<&Rule, usize> = HashMap::default();
        let mut settings = Vec::new();
        let mut setting_of = memory::allocate(rules.len())?;
        let mut rows = cells.chunks(width).enumerate();
        for rule in rules {
            rows.by_ref().take(height).try_for_each(|(y, row)| grid::check_states(row, y, width, rule))?;
            let number = *numbers.entry(rule).or_insert(settings.len());
            if number == settings.len() {
                settings.push(board_setting(width, height, rule, edges)?);
            }
            setting_of.push(number);
        }
        let mut copy = memory::allocate(cells.len())?;
        copy.extend_from_slice(cells);
        let options = Options::new();
        let board = Rect::new(0, 0, width as u64, height as u64);
        let workers = Workers::new(options.threads);
        Ok(Self { cells: copy, board, settings, setting_of, options, workers, universes: Vec::new() })
    }

    pub fn options(self, options: Options) -> Self {
        Self { options, workers: Workers::new(options.threads), universes: Vec::new(), ..self }
    }

    fn area(&self) -> usize {
        (self.board.width * self.board.height) as usize
    }

    /// The boards that are worked on at once, and what each of those gets.
    fn shares(&self) -> (usize, Options) {
        let at_once = self.options.threads.min(self.setting_of.len()).max(1);
        let Options { threads, max_memory, .. } = self.options;
        (at_once, Options { threads: threads / at_once, max_memory: max_memory / at_once, ..self.options })
    }

    pub fn copy_populations(&self, row: &mut [u64]) {
        for (population, board) in row.iter_mut().zip(self.cells.chunks(self.area())) {
            *population = board.iter().filter(|&&state| state != 0).count() as u64;
        }
    }

    pub fn advance_with(&mut self, generations: &BigUint, control: &mut Control) -> Result<()> {
        let (at_once, options) = self.shares();
        let area = self.area();
        let count = self.setting_of.len() as u64;
        self.universes.resize_with(at_once, KeptUniverse::default);
        let jobs = self.cells.chunks_mut(area).zip(&self.setting_of).enumerate();
        self.workers.try_run(&mut self.universes, jobs, control, |kept, (done, (cells, &number)), control| {
            control.record(|progress| progress.set(done as u64, count, Engine::Tiles));
            let universe = kept.universe(number, &self.settings[number], options)?;
            control.aside(|control| {
                universe.copy_states_from(self.board, cells, control)?;
                universe.advance_with(generations.clone(), control)
            })?;
            universe.copy_states_to(self.board, cells)
        })
    }

    pub fn record_populations(
        &mut self,
        every: &BigUint,
        populations: &mut [u64],
        control: &mut Control,
    ) -> Result<()> {
        for (time, row) in populations.chunks_mut(self.setting_of.len()).enumerate() {
            if time > 0 {
                self.advance_with(every, control)?;
            }
            self.copy_populations(row);
        }
        Ok(())
    }

    pub fn lifespans(&self, limit: u64, control: &mut Control) -> Result<Vec<Option<Lifespan>>> {
        let (at_once, options) = self.shares();
        let count = self.setting_of.len();
        let mut lifespans = vec![None; count];
        let jobs = self.cells.chunks(self.area()).zip(&self.setting_of).zip(&mut lifespans).enumerate();
        Workers::new(at_once).try_run(&mut vec![(); at_once], jobs, control, |(), (done, job), control| {
            let ((cells, &number), lifespan) = job;
            control.record(|progress| progress.set(done as u64, count as u64, Engine::Tiles));
            let setting = self.settings[number].clone();
            let board = Pattern::from_states(cells.chunks(self.board.width as usize), &setting.rule)?;
            *lifespan =
                control.aside(|control| Lifespan::of(&Pattern { setting, ..board }, limit, options, control))?;
            Ok(())
        })?;
        Ok(lifespans)
    }
}
