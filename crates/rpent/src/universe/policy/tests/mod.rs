//! Stories of made-up patterns, in which no cell is stepped.

mod gpu;

use super::flat::ROUND_GENERATIONS;
use super::forecast::Forecast;
use super::*;
use crate::engine::gpu::GpuCost;
use crate::quadtree::LeafCount;
use gpu::ImaginedGpu;

/// A pattern, its grid, and what a generation costs on each engine.
#[derive(Clone, Copy)]
struct Imagined {
    engine: Engine,
    generation: f64,
    remaining: f64,
    cells_per_leaf: f64,
    leaves: LeafCount,
    /// The side of a square torus.
    side: Option<u64>,
    clearance: u64,
    has_b0: bool,
    has_memo: bool,
    most_tiles: u64,
    /// The share of the tiles that is awake.
    awake: f64,
    /// HashLife's work in a jump: so much for each generation, and so much whatever its length.
    hashlife_rate: f64,
    hashlife_overhead: f64,
    gpu: Option<&'static ImaginedGpu>,
}

const SOUP: Imagined = Imagined {
    engine: Engine::Auto,
    generation: 0.0,
    remaining: 0.0,
    cells_per_leaf: 500.0,
    leaves: LeafCount { placed: 1000, distinct: 1300 },
    side: None,
    clearance: u64::MAX,
    has_b0: false,
    has_memo: false,
    most_tiles: 1 << 20,
    awake: 1.0,
    hashlife_rate: 1e6,
    hashlife_overhead: 0.0,
    gpu: None,
};
const ASH: Imagined = Imagined { awake: 0.05, hashlife_rate: 0.0, hashlife_overhead: 2e6, ..SOUP };
const MACHINE: Imagined = Imagined { cells_per_leaf: 20.0, hashlife_rate: 0.0, hashlife_overhead: 1e8, ..SOUP };
const SMALL_BOARD: Imagined = Imagined { side: Some(1024), clearance: 0, ..SOUP };

impl Facts for Imagined {
    fn engine(&self) -> Engine {
        self.engine
    }

    fn remaining(&self) -> f64 {
        self.remaining
    }

    fn remainder(&self, divisor: u64) -> u64 {
        (self.remaining % divisor as f64) as u64
    }

    fn generation(&self) -> f64 {
        self.generation
    }

    fn share_awake(&self) -> f64 {
        self.awake
    }

    fn population(&self) -> f64 {
        self.cells_per_leaf * self.leaves.placed as f64
    }

    fn leaves(&self) -> LeafCount {
        self.leaves
    }

    fn can_run(&self, engine: Engine) -> bool {
        if engine == Engine::Dense { self.side.is_some() } else { !self.has_b0 }
    }

    fn narrowest_side(&self) -> Option<u64> {
        self.side
    }

    fn clearance(&self) -> u64 {
        self.clearance
    }

    fn has_memo(&self) -> bool {
        self.has_memo
    }

    fn leaf_weight(&self) -> u64 {
        1
    }

    fn dense_fits(&self) -> bool {
        self.side.unwrap() <= 1 << 16
    }

    fn dense_rate(&self) -> f64 {
        (self.side.unwrap().pow(2) / 640) as f64
    }

    fn gpu_cost(&self) -> Option<GpuCost> {
        self.gpu?.cost()
    }

    fn generations_to_download(&self) -> f64 {
        16_384.0
    }

    fn look_for_gpu(&self) {
        self.gpu.unwrap().is_started.set(true);
    }

    fn threads(&self) -> usize {
        1
    }

    fn tiles_fit(&self, tiles: u64) -> bool {
        tiles <= self.most_tiles
    }

    fn tiles_rate(&self, tiles: u64) -> f64 {
        14.0 * tiles as f64
    }
}

/// A run loop that obeys the policy, and keeps a record.
struct Story {
    policy: Policy,
    pattern: Imagined,
    /// Each engine that has had the cells.
    engines: Vec<Engine>,
    flat_work: f64,
    hashlife_work: f64,
    next_jump: f64,
    /// How many times faster a rehearsal finds the tiles than they were at first.
    memo_gain: f64,
    rehearsals: u32,
}

impl Story {
    fn of(pattern: Imagined) -> Self {
        let policy = Policy::new(Engine::Auto);
        Self {
            policy,
            pattern,
            engines: Vec::new(),
            flat_work: 0.0,
            hashlife_work: 0.0,
            next_jump: 0.0,
            memo_gain: 1.0,
            rehearsals: 0,
        }
    }

    fn becomes(&mut self, pattern: Imagined) -> &mut Self {
        self.pattern = Imagined { engine: self.pattern.engine, generation: self.pattern.generation, ..pattern };
        self
    }

    fn report(&mut self, event: Event) -> Decision {
        let decision = self.policy.decide(event, &self.pattern);
        if let Decision::Move(engine) | Decision::Try(engine) = decision {
            self.pattern.engine = engine;
            self.engines.push(engine);
            self.next_jump = 64.0;
        }
        decision
    }

    fn begin(&mut self, generations: f64) -> Decision {
        self.pattern.remaining = generations;
        self.report(Event::Called)
    }

    fn run(&mut self, generations: f64) -> &mut Self {
        let mut decision = self.begin(generations);
        loop {
            let event = match decision {
                Decision::Rest => return self,
                Decision::Step(budget) if self.pattern.engine == Engine::HashLife => self.jump(budget),
                Decision::Step(budget) => self.slice(budget),
                Decision::Move(_) | Decision::Try(_) => Event::Moved,
                Decision::Rehearse(_) => self.rehearse(),
                Decision::GiveUp => panic!("nothing failed"),
            };
            decision = self.report(event);
        }
    }

    /// Gives the budget of the first jump.
    fn until_hashlife(&mut self, generations: f64) -> Budget {
        let mut decision = self.begin(generations);
        loop {
            let event = match decision {
                Decision::Step(budget) if self.engine() == Engine::HashLife => return budget,
                Decision::Step(budget) => self.slice(budget),
                Decision::Move(_) | Decision::Try(_) => Event::Moved,
                Decision::Rest | Decision::Rehearse(_) | Decision::GiveUp => panic!("there was no trial"),
            };
            decision = self.report(event);
        }
    }

    fn slice(&mut self, budget: Budget) -> Event {
        let pattern = &mut self.pattern;
        let rate = match pattern.engine {
            Engine::Dense => pattern.dense_rate(),
            Engine::Gpu => pattern.gpu.unwrap().true_rate.unwrap(),
            _ => pattern.awake * pattern.tiles_rate(pattern.leaves.placed),
        };
        let work = if pattern.engine == Engine::Gpu { gpu::WORK_TO_CHECKPOINT } else { budget.work };
        let generations = (work / rate).ceil().min(pattern.remaining);
        let generations = budget.generations.map_or(generations, |most| generations.min(most as f64));
        pattern.generation += generations;
        pattern.remaining -= generations;
        self.flat_work += generations * rate;
        Event::Stepped { work: (generations * rate) as Work, rate }
    }

    fn rehearse(&mut self) -> Event {
        self.rehearsals += 1;
        // To the policy, a warm memo looks like tiles that sleep.
        self.pattern.awake = 1.0 / self.memo_gain;
        Event::Rehearsed { rate: Some(self.pattern.awake * self.pattern.tiles_rate(self.pattern.leaves.placed)) }
    }

    fn jump(&mut self, budget: Budget) -> Event {
        let longest = budget.generations.map_or(f64::MAX, |longest| longest as f64);
        let generations = self.next_jump.min(self.pattern.remaining).min(longest);
        let needed = (self.pattern.hashlife_overhead + self.pattern.hashlife_rate * generations) as Work;
        let work = needed.min(budget.work_for(generations));
        self.hashlife_work += work as f64;
        if work < needed {
            return Event::OverBudget { work };
        }
        // The memo is full, so later jumps are nearly free.
        self.pattern.hashlife_overhead /= 4.0;
        self.pattern.generation += generations;
        self.pattern.remaining -= generations;
        self.next_jump *= 2.0;
        Event::Jumped { generations, work }
    }

    fn engine(&self) -> Engine {
        self.pattern.engine
    }
}

#[test]
fn a_short_run_never_leaves_the_tiles() {
    assert_eq!(Story::of(SOUP).run(1000.0).engines, [Engine::Tiles]);
}

#[test]
fn a_soup_that_becomes_ash_moves_to_hashlife() {
    let mut story = Story::of(SOUP);
    assert_eq!(story.run(5000.0).engine(), Engine::Tiles);
    assert_eq!(story.becomes(ASH).run(1e18).engine(), Engine::HashLife);
    assert!(story.flat_work < 1e9);
}

#[test]
fn endless_chaos_gets_few_trials_and_loses_little_to_them() {
    let mut story = Story::of(SOUP);
    story.run(1e6);
    let trials = story.engines.iter().filter(|&&engine| engine == Engine::HashLife).count();
    assert!((1..10).contains(&trials), "{trials}");
    assert!(story.hashlife_work < story.flat_work / 16.0);
    assert_eq!(story.engine(), Engine::Tiles);
}

#[test]
fn a_pattern_that_turns_chaotic_after_a_long_calm_goes_back_to_the_tiles() {
    let mut story = Story::of(ASH);
    assert_eq!(story.run(1e18).engine(), Engine::HashLife);
    let calm_work = story.hashlife_work;
    assert_eq!(story.becomes(SOUP).run(1e4).engine(), Engine::Tiles);
    assert!(story.hashlife_work < 10.0 * calm_work + 1e4 * 14_000.0);
}

#[test]
fn a_sparse_machine_may_fill_the_memo_at_its_first_trial_and_a_soup_may_not() {
    assert_eq!(Story::of(MACHINE).run(1e6).engines, [Engine::Tiles, Engine::HashLife]);
    let as_dense_as_soup = Imagined { cells_per_leaf: SOUP.cells_per_leaf, ..MACHINE };
    assert_eq!(Story::of(as_dense_as_soup).run(1e6).engines[..3], [Engine::Tiles, Engine::HashLife, Engine::Tiles]);
}

#[test]
fn a_giant_machine_has_its_trial_before_it_is_expanded() {
    let giant = Imagined { leaves: LeafCount::unshared(50_000), ..MACHINE };
    assert_eq!(Story::of(giant).run(1e6).engines, [Engine::HashLife]);
    assert_eq!(Story::of(giant).run(0.0).engines, [Engine::Tiles]);
    assert_eq!(Story::of(Imagined { cells_per_leaf: SOUP.cells_per_leaf, ..giant }).run(1e3).engines, [Engine::Tiles]);
}

#[test]
fn a_giant_that_is_mostly_asleep_gets_a_shorter_trial() {
    let lost = |awake: f64| {
        let leaves = LeafCount::unshared(50_000);
        let mut story = Story::of(Imagined { leaves, awake, hashlife_overhead: 1e10, ..MACHINE });
        assert_eq!(story.run(4096.0).engines[..2], [Engine::HashLife, Engine::Tiles]);
        story.hashlife_work
    };
    assert!(4.0 * lost(0.01) < lost(1.0));
}

#[test]
fn a_trial_starts_with_a_round_number_of_generations_ahead() {
    let mut story = Story::of(ASH);
    story.until_hashlife(1e9 + 77.0);
    assert_eq!(story.pattern.remainder(ROUND_GENERATIONS), 0);
}

#[test]
fn a_pattern_that_is_growing_may_lose_more_in_a_trial() {
    let allowance = |leaves_before: u64| {
        let mut flat = FlatRecord { work: 100_000_000, rate: 1e5, ..FlatRecord::new() };
        flat.forecast.update(1000.0, leaves_before);
        flat.forecast.update(2000.0, 1000);
        Trial::if_worthwhile(&flat, 1000, 30_000.0, false).unwrap().budget().work
    };
    assert!(allowance(500) > 10.0 * allowance(1000));
}

#[test]
fn the_work_ahead_follows_the_growth_so_far() {
    let ahead = |leaves: u64| {
        let mut forecast = Forecast::default();
        forecast.update(100.0, 1_000_000);
        forecast.update(200.0, leaves);
        forecast.work(1.0, 200.0).round()
    };
    // These are the integrals from 200 to 400 of 1, t / 200 and (t / 200)².
    assert_eq!([500_000, 1_000_000, 2_000_000, 4_000_000, 64_000_000].map(ahead), [200.0, 200.0, 300.0, 467.0, 467.0]);
}

#[test]
fn a_short_slice_hardly_changes_the_rate() {
    let mut flat = FlatRecord::new();
    flat.count(1_000_000, 100.0);
    flat.count(1000, 1000.0);
    assert!((100.0..110.0).contains(&flat.rate));
    flat.count(1_000_000, 500.0);
    assert_eq!(flat.rate, 500.0);
}

#[test]
fn a_pattern_that_has_grown_in_hashlife_is_not_sent_back_at_its_old_rate() {
    let over_budget = |placed: u64| {
        let mut story = Story::of(ASH);
        story.run(1e9).becomes(Imagined { leaves: LeafCount::unshared(placed), remaining: 1e9, ..ASH });
        story.report(Event::OverBudget { work: 1_000_000_000 })
    };
    assert_eq!(over_budget(1000), Decision::Try(Engine::Tiles));
    assert!(matches!(over_budget(3000), Decision::Step(_)));
}

#[test]
fn the_growth_that_was_expected_is_not_counted_again() {
    let rate_after = |counts: &[u64]| {
        let mut story = Story::of(ASH);
        story.run(1e9);
        let decisions = counts.iter().map(|&placed| {
            story.becomes(Imagined { leaves: LeafCount::unshared(placed), remaining: 1e9, ..ASH });
            story.report(Event::OverBudget { work: 1_000_000_000 })
        });
        let Some(Decision::Step(budget)) = decisions.collect::<Vec<_>>().pop() else { panic!("the trial goes on") };
        budget.work_per_generation
    };
    assert_eq!(rate_after(&[3000, 9000, 27_000]).round(), rate_after(&[27_000]).round());
}

#[test]
fn hashlife_must_beat_what_the_tiles_will_cost_once_their_memo_is_warm() {
    let small = LeafCount::unshared(20);
    let a_little_cheaper = Imagined { leaves: small, hashlife_rate: 200.0, hashlife_overhead: 0.0, ..MACHINE };
    let first_rate =
        |has_memo: bool| Story::of(Imagined { has_memo, ..a_little_cheaper }).until_hashlife(1e9).work_per_generation;
    assert_eq!(first_rate(false), 280.0);
    assert!(first_rate(true) < a_little_cheaper.hashlife_rate);
}

#[test]
fn a_rehearsal_settles_a_close_trial_that_counts_on_a_memo() {
    // The tiles start at a rate of 280, so 140 is expected of them.
    let small = Imagined { leaves: LeafCount::unshared(20), has_memo: true, hashlife_overhead: 0.0, ..MACHINE };
    let outcome = |pattern: Imagined, memo_gain: f64| {
        let mut story = Story { memo_gain, ..Story::of(pattern) };
        story.run(1e7);
        (story.rehearsals, story.engines.len() == 2)
    };
    let stayed = true;
    let left = false;
    assert_eq!(outcome(Imagined { hashlife_rate: 130.0, ..small }, 10.0), (1, left));
    assert_eq!(outcome(Imagined { hashlife_rate: 130.0, ..small }, 1.0), (1, stayed));
    assert_eq!(outcome(Imagined { hashlife_rate: 50.0, ..small }, 1.0), (0, stayed));
    assert_eq!(outcome(Imagined { hashlife_rate: 270.0, has_memo: false, ..small }, 1.0), (0, stayed));
}

#[test]
fn a_rehearsal_that_fails_leaves_the_budget_alone_and_one_that_works_leaves_room_to_grow() {
    let small = Imagined { leaves: LeafCount::unshared(20), has_memo: true, ..MACHINE };
    let mut story = Story::of(small);
    let budget = story.until_hashlife(1e9);
    assert_eq!(story.report(Event::Rehearsed { rate: None }), Decision::Step(budget));

    story.becomes(Imagined { leaves: LeafCount::unshared(200), remaining: 1e9, ..small });
    story.report(Event::Rehearsed { rate: Some(budget.work_per_generation) });
    assert!(matches!(story.report(Event::OverBudget { work: 1_000_000_000 }), Decision::Step(_)));
}

#[test]
fn a_repetitive_tree_is_not_expanded_without_a_trial() {
    let repetitive = Imagined { leaves: LeafCount { placed: 1_000_000, distinct: 5000 }, ..MACHINE };
    assert_eq!(Story::of(repetitive).run(100.0).engines, [Engine::HashLife]);
}

#[test]
fn chaos_that_is_too_large_for_the_tiles_stays_in_hashlife() {
    assert_eq!(Story::of(Imagined { most_tiles: 10, ..SOUP }).run(1000.0).engines, [Engine::HashLife]);
}

#[test]
fn a_full_board_is_dense_until_it_has_nearly_emptied() {
    let full = Imagined { side: Some(8192), leaves: LeafCount::unshared(65_536), ..SMALL_BOARD };
    let mut story = Story::of(full);
    assert_eq!(story.run(10_000.0).engines, [Engine::Dense]);
    story.becomes(Imagined { leaves: LeafCount::unshared(50), ..full });
    assert_eq!(story.run(100_000.0).engines, [Engine::Dense, Engine::Tiles]);
}

#[test]
fn a_small_board_is_dense_however_empty_and_so_is_any_board_under_b0() {
    let nearly_empty = Imagined { leaves: LeafCount::unshared(1), ..SMALL_BOARD };
    assert_eq!(Story::of(nearly_empty).run(1e6).engines, [Engine::Dense]);
    assert_eq!(
        Story::of(Imagined { side: Some(8192), has_b0: true, ..nearly_empty }).run(1e4).engines,
        [Engine::Dense]
    );
}

#[test]
fn on_a_vast_grid_hashlife_has_the_cells_only_away_from_the_edges() {
    let clear = Imagined { side: Some(1 << 30), clearance: 1 << 28, ..ASH };
    let mut story = Story::of(clear);
    assert_eq!(story.run(1e9).engine(), Engine::HashLife);
    assert!(matches!(story.begin(1e12), Decision::Step(budget) if budget.generations == Some(1 << 28)));
    assert_eq!(story.becomes(Imagined { clearance: 100, ..clear }).begin(1e12), Decision::Move(Engine::Tiles));
}

#[test]
fn on_a_vast_grid_the_tiles_get_a_turn_to_find_a_cycle() {
    let mut story = Story::of(Imagined { side: Some(1 << 30), clearance: 1 << 20, hashlife_overhead: 0.0, ..ASH });
    assert_eq!(story.run(2e9).engines[..3], [Engine::Tiles, Engine::HashLife, Engine::Tiles]);
}

#[test]
fn on_a_vast_grid_neither_short_calls_nor_a_tree_too_large_for_the_tiles_leave_hashlife() {
    let leaves = LeafCount { placed: 1_000_000, distinct: 50 };
    let lattice = Imagined { side: Some(1 << 30), clearance: 1 << 20, leaves, hashlife_overhead: 0.0, ..ASH };
    let mut story = Story::of(lattice);
    (0..3000).for_each(|_| _ = story.run(1.0));
    assert_eq!(story.engines, [Engine::HashLife]);
    assert_eq!(Story::of(Imagined { most_tiles: 10, ..lattice }).run(1e10).engines, [Engine::HashLife]);
}

#[test]
fn cells_that_outgrow_the_tiles_stay_in_hashlife_until_they_shrink() {
    let mut story = Story::of(SOUP);
    story.run(10.0).begin(1000.0);
    assert_eq!(story.report(Event::OutOfMemory), Decision::Move(Engine::HashLife));
    assert_eq!(story.report(Event::Moved), Decision::Step(Budget::of(f64::INFINITY)));
    // Later calls do not learn the same lesson again.
    assert_eq!(story.run(1000.0).run(100_000.0).engines, [Engine::Tiles, Engine::HashLife]);
    story.becomes(Imagined { leaves: LeafCount::unshared(100), ..SOUP });
    assert_eq!(story.run(1e6).engine(), Engine::Tiles);
}

#[test]
fn cells_that_outgrew_hashlife_get_another_trial_in_a_later_call() {
    let mut story = Story::of(ASH);
    story.run(1e9).begin(1e9);
    assert_eq!(story.report(Event::OutOfMemory), Decision::Move(Engine::Tiles));
    story.report(Event::Moved);
    assert_eq!(story.run(1e9).engine(), Engine::HashLife);
}

#[test]
fn a_call_fails_when_a_second_engine_runs_out_of_memory() {
    let mut story = Story::of(SOUP);
    story.run(10.0).begin(1000.0);
    story.report(Event::OutOfMemory);
    story.report(Event::Moved);
    assert_eq!(story.report(Event::OutOfMemory), Decision::GiveUp);
}

#[test]
fn a_ship_that_flies_out_of_reach_of_the_tiles_moves_to_hashlife() {
    let mut story = Story::of(SOUP);
    story.run(10.0).begin(1000.0);
    assert_eq!(story.report(Event::OutOfReach), Decision::Move(Engine::HashLife));
}

#[test]
fn a_forced_engine_keeps_the_cells_whatever_happens() {
    let mut story = Story { policy: Policy::new(Engine::Tiles), ..Story::of(ASH) };
    assert_eq!(story.run(1e7).engines, [Engine::Tiles]);
    assert_eq!(story.report(Event::OutOfMemory), Decision::GiveUp);
}
