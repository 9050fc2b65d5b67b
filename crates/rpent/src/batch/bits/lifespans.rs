//! When each board of a batch first repeats.
//!
//! Boards in lanes are stepped together, and every state's fingerprint is remembered. A repeat is then proved by
//! running again, and comparing the cells at its two times.

use std::ops::Range;

use super::BitBatch;
use super::lanes::{copy_row, kernel_for};
use crate::batch::Lifespan;
use crate::control::Control;
use crate::engine::dense::Dense;
use crate::engine::dense::bands::Bands;
use crate::error::{Error, Result};
use crate::hash::hash_words;
use crate::kernel::{Kernel, Work};
use crate::options::Engine;
use crate::recurrence::{self, Recurrence};
use crate::workers::Workers;

const WORK_PER_POLL: Work = 1_000_000;

/// One thread's search, on the boards of one vector at a time.
struct LaneSearch<'a> {
    batch: &'a BitBatch,
    limit: u64,
    /// The generations that the memory limit has room to remember.
    most_generations: u64,
    generations_per_poll: u64,
    bands: Bands,
    /// The boards as they now are.
    words: Vec<u64>,
}

impl BitBatch {
    pub fn lifespans(&self, limit: u64, control: &mut Control) -> Result<Vec<Option<Lifespan>>> {
        let mut by_slot = vec![None; self.boards()];
        if self.fits_a_lane() {
            self.search_in_lanes(limit, &mut by_slot, control)?;
        } else {
            for (slot, lifespan) in by_slot.iter_mut().enumerate() {
                control.record(|progress| progress.set(slot as u64, self.boards() as u64, Engine::Auto));
                *lifespan = control.aside(|control| self.lifespan_alone(slot, limit, control))?;
            }
        }
        let mut by_board = by_slot.clone();
        by_slot.into_iter().enumerate().for_each(|(slot, lifespan)| by_board[self.board_in(slot)] = lifespan);
        Ok(by_board)
    }

    pub(super) fn lifespan_alone(&self, slot: usize, limit: u64, control: &mut Control) -> Result<Option<Lifespan>> {
        Lifespan::of(&self.pattern_in(slot)?, limit, self.options, control)
    }

    fn search_in_lanes(&self, limit: u64, lifespans: &mut [Option<Lifespan>], control: &mut Control) -> Result<()> {
        let groups = self.lane_groups();
        let lanes = self.kernel.stepper.lanes();
        let threads = self.options.threads.min(groups.len());
        let work = Dense::work_for(self.setting.topology(), &self.kernel) * lanes as Work;
        let search = |_| LaneSearch {
            batch: self,
            limit,
            most_generations: (self.options.max_memory / threads / lanes) as u64 / recurrence::BYTES_PER_MARK,
            generations_per_poll: (WORK_PER_POLL / work).max(1),
            bands: Bands::default(),
            words: Vec::new(),
        };
        let mut searches: Vec<LaneSearch> = (0..threads).map(search).collect();
        let mut rest = lifespans;
        let jobs = groups.into_iter().map(|slots| (rest.split_off_mut(..slots.len()).expect("each has one"), slots));
        Workers::new(threads).try_run(&mut searches, jobs, control, |search, (lifespans, slots), control| {
            control.record(|progress| progress.set(slots.start as u64, self.boards() as u64, Engine::Dense));
            search.run(slots, lifespans, control)
        })
    }
}

impl LaneSearch<'_> {
    fn run(&mut self, slots: Range<usize>, lifespans: &mut [Option<Lifespan>], control: &mut Control) -> Result<()> {
        let kernel = kernel_for(&self.batch.mixed, slots.clone(), &self.batch.kernel);
        self.start(slots.clone(), &kernel)?;
        self.suspect(&kernel, lifespans, control)?;
        self.start(slots.clone(), &kernel)?;
        for lane in self.disproved(&kernel, lifespans, control)? {
            lifespans[lane] =
                control.aside(|control| self.batch.lifespan_alone(slots.start + lane, self.limit, control))?;
        }
        Ok(())
    }

    fn start(&mut self, slots: Range<usize>, kernel: &Kernel) -> Result<()> {
        let BitBatch { shape, .. } = *self.batch;
        let len = self.batch.board_len();
        self.words.clear();
        self.words.extend(&self.batch.words[slots.start * len..slots.end * len]);
        self.bands.reserve(shape, kernel.stepper.lanes(), kernel)?;
        self.bands.arrange(shape, slots.len(), kernel, 1);
        let row_len = shape.words_per_row();
        self.bands.load(kernel, |lane, y, line| copy_row(line, &self.words[lane * len + y * row_len..]));
        Ok(())
    }

    /// Brings up to date the boards in the lanes that are `wanted`.
    fn fetch(&mut self, kernel: &Kernel, wanted: impl Fn(usize) -> bool) {
        let len = self.batch.board_len();
        let row_len = self.batch.shape.words_per_row();
        self.bands.store(kernel, |lane, y, line| {
            if wanted(lane) {
                copy_row(&mut self.words[lane * len + y * row_len..][..row_len], line);
            }
        });
    }

    fn board(&self, lane: usize) -> &[u64] {
        let len = self.batch.board_len();
        &self.words[lane * len..][..len]
    }

    /// Fills in the first repeat of each board's fingerprint.
    fn suspect(&mut self, kernel: &Kernel, lifespans: &mut [Option<Lifespan>], control: &mut Control) -> Result<()> {
        let mut seen: Vec<Recurrence<u64>> = lifespans.iter().map(|_| Recurrence::unbounded()).collect();
        for time in 0..=self.limit {
            if time.is_multiple_of(self.generations_per_poll) {
                control.poll()?;
            }
            if time > self.most_generations {
                return Err(Error::out_of_memory());
            }
            for (lane, lifespan) in lifespans.iter_mut().enumerate().filter(|(_, found)| found.is_none()) {
                let earlier = seen[lane].look(hash_words(self.board(lane)), &time)?;
                *lifespan = earlier.map(|generations| Lifespan { generations, period: time - generations });
            }
            if lifespans.iter().all(Option::is_some) {
                break;
            }
            self.bands.advance(kernel, 1, false);
            self.fetch(kernel, |lane| lifespans[lane].is_none());
        }
        Ok(())
    }

    /// The lanes whose cells are not the same at the two times.
    fn disproved(
        &mut self,
        kernel: &Kernel,
        lifespans: &[Option<Lifespan>],
        control: &mut Control,
    ) -> Result<Vec<usize>> {
        let found = lifespans.iter().enumerate().filter_map(|(lane, lifespan)| Some((lane, (*lifespan)?)));
        let mut looks: Vec<(u64, usize)> =
            found.flat_map(|(lane, it)| [(it.generations, lane), (it.generations + it.period, lane)]).collect();
        looks.sort_unstable();
        let mut first_looks: Vec<Option<Vec<u64>>> = vec![None; lifespans.len()];
        let mut disproved = Vec::new();
        let mut now = 0;
        for (time, lane) in looks {
            while now < time {
                control.poll()?;
                let stretch = self.generations_per_poll.min(time - now);
                self.bands.advance(kernel, stretch, false);
                now += stretch;
            }
            self.fetch(kernel, |other| other == lane);
            if first_looks[lane].get_or_insert_with(|| self.board(lane).to_vec()) != self.board(lane) {
                disproved.push(lane);
            }
        }
        Ok(disproved)
    }
}
