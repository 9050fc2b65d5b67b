//! Holds streams, threads and collection to the reference stepper, and to the tiles where that would be too slow.

use std::ops::ControlFlow;

use super::*;
use crate::control::CancelHandle;
use crate::engine::tiles::Tiles;
use crate::engine::{self, Cells, FlatBits};
use crate::geometry::Rect;
use crate::kernel::Kernel;
use crate::quadtree::{LEAF_LEVEL, LEAF_SIDE, Leaf};
use crate::reference::{CellSet, World};
use crate::rule::Rule;
use crate::testing::{Dice, RULES};
use crate::topology::Topology;

const LIFE: &str = "B3/S23";
/// Each heads the way of its velocity.
const GLIDER: ([&str; 3], (i64, i64)) = ([".o.", "..o", "ooo"], (1, 1));
const SPACESHIP: ([&str; 4], (i64, i64)) = (["o..o.", "....o", "o...o", ".oooo"], (1, 0));

#[derive(Clone, Copy, Debug)]
struct Setup {
    /// `None` leaves them to be tried and dropped.
    streams: Option<Mode>,
    threads: usize,
    memory: usize,
}

/// What an engine has done so far.
#[derive(Default)]
pub struct Counts {
    pub collections: u32,
    pub nodes: u64,
    pub moves: u64,
}

const ROOMY: Setup = Setup { streams: None, threads: 1, memory: 1 << 30 };

fn kernel(rule: &str) -> Kernel {
    Kernel::new(rule.parse::<Rule>().unwrap().against_background().unwrap(), u32::MAX)
}

fn live(cells: &dyn Cells) -> CellSet {
    let mut live = CellSet::new();
    let scanned = cells.scan(Rect::ALL, &mut |patch| {
        live.extend(patch.cells_in(Rect::ALL));
        Ok(())
    });
    scanned.map(|()| live).unwrap()
}

fn on_tiles(cells: &CellSet, rule: &str, generations: u64) -> CellSet {
    let mut tiles = Tiles::new(Topology::INFINITE, kernel(rule), usize::MAX);
    cells.iter().for_each(|&(x, y)| tiles.set(x, y, true).unwrap());
    engine::advance(&mut tiles, generations, false, &mut Workers::new(1), |_, _| Ok(ControlFlow::Continue(())))
        .unwrap();
    live(&tiles)
}

fn builder(cells: &CellSet) -> Builder {
    let mut builder = Builder::new(usize::MAX);
    cells.iter().for_each(|&(x, y)| builder.add_word(x, y, 1).unwrap());
    builder
}

fn same_cells(a: &HashLife, b: &HashLife) -> bool {
    a.tree.compact(usize::MAX).unwrap().same_cells(&b.tree.compact(usize::MAX).unwrap())
}

fn hashlife(cells: &CellSet, rule: &str, setup: Setup) -> HashLife {
    let kernel = AnyKernel::Bits(kernel(rule));
    let mut life = HashLife::new(builder(cells).finish().unwrap(), kernel, setup.memory).unwrap();
    life.scheduler.is_eager = true;
    if let Some(mode) = setup.streams {
        life.streams = Reviewer::fixed(mode);
    }
    life
}

/// Gives the work.
fn advance(life: &mut HashLife, generations: u64, threads: usize) -> Work {
    try_to_advance(life, generations.into(), threads).unwrap()
}

fn try_to_advance(life: &mut HashLife, generations: BigUint, threads: usize) -> Result<Work> {
    let mut workers = Workers::new(threads);
    let mut remaining = generations.clone();
    let mut work = 0;
    while remaining != BigUint::ZERO {
        let odd = (&generations - &remaining).bit(0);
        let jump = life.jump(&remaining, odd, Budget::of(f64::INFINITY), &mut workers, &mut Control::new())?;
        remaining -= jump.generations.unwrap();
        work += jump.work;
    }
    Ok(work)
}

/// Ships in one lane, at random gaps and phases, which reach from (0, 0) back the way that they came.
fn stream(dice: &mut Dice, picture: &[&str], (dx, dy): (i64, i64), ships: usize) -> CellSet {
    let cells = (0..).zip(picture).flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, mark)| (x, y, mark)));
    let mut world = World::new(LIFE, &cells.filter(|&(.., mark)| mark == 'o').map(|(x, y, _)| (x, y)).collect());
    let phases: [CellSet; 4] = std::array::from_fn(|_| {
        world.advance(1);
        world.cells.clone()
    });
    let mut behind = 0;
    let mut cells = CellSet::new();
    for _ in 0..ships {
        behind += dice.within(12..70);
        cells.extend(phases[dice.below(4) as usize].iter().map(|&(x, y)| (x - behind * dx, y - behind * dy)));
    }
    cells
}

fn mapped(cells: CellSet, map: impl Fn(i64, i64) -> (i64, i64)) -> CellSet {
    cells.into_iter().map(|(x, y)| map(x, y)).collect()
}

/// Two streams that are about to meet, with this many cells between the origins of their lanes.
fn passing(dice: &mut Dice, picture: &[&str], velocity: (i64, i64), ships: usize, gap: i64) -> CellSet {
    let back = mapped(stream(dice, picture, velocity, ships), |x, y| (-x, gap - y));
    &stream(dice, picture, velocity, ships) | &back
}

/// Streams in any orientation that pass, graze or collide, perhaps with a third across them or something in the way.
fn traffic(dice: &mut Dice, ships: usize) -> CellSet {
    let (picture, velocity) = dice.pick(&[(&GLIDER.0[..], GLIDER.1), (&SPACESHIP.0[..], SPACESHIP.1)]);
    let gap = dice.within(-16..20) * dice.pick(&[1, 1, 1, 9]);
    let mut cells = passing(dice, picture, velocity, ships, gap);
    let x = dice.within(-300..300);
    let y = dice.within(-300..300);
    match dice.below(4) {
        0 => cells.extend(mapped(stream(dice, &GLIDER.0, GLIDER.1, ships / 2), |a, b| (x + a, y - b))),
        1 => cells.extend(dice.soup(x..x + 5, x * velocity.1..x * velocity.1 + 5)),
        2 => cells.extend(mapped(stream(dice, picture, velocity, ships), |a, b| (a, b + y / 8))),
        _ => {}
    }
    let is_swapped = dice.below(2) == 1;
    let is_flipped = dice.below(2) == 1;
    let cells = mapped(cells, |a, b| if is_flipped { (x - a, y + b) } else { (x + a, y + b) });
    mapped(cells, |a, b| if is_swapped { (b, a) } else { (a, b) })
}

#[test]
fn streams_that_pass_or_collide_at_any_distance_agree_with_the_reference() {
    let mut dice = Dice::new(30);
    for (picture, velocity) in [(&GLIDER.0[..], GLIDER.1), (&SPACESHIP.0[..], SPACESHIP.1)] {
        for gap in -12..=16 {
            let x = dice.within(-600..600);
            let y = dice.within(-600..600);
            let cells = mapped(passing(&mut dice, picture, velocity, 2, gap), |a, b| (x + a, y + b));
            let mut expected = World::new(LIFE, &cells);
            expected.advance(512);
            let mut life = hashlife(&cells, LIFE, Setup { streams: Some(Mode::On), ..ROOMY });
            life.exponent = Some(9);
            advance(&mut life, 512, 1);
            assert!(live(&life.tree) == expected.cells, "{velocity:?} with a gap of {gap}");
        }
    }
}

#[test]
fn cells_are_the_same_with_streams_on_or_off_and_on_any_threads() {
    let mut dice = Dice::new(31);
    let mut runs_with_moves = 0;
    for round in 0..40 {
        // These rules all have Life's ships.
        let rule = [LIFE, LIFE, "B36/S23", "B3/S23-q4z"][round % 4];
        let cells = traffic(&mut dice, 20);
        let generations = dice.pick(&[2048, 4096, 3 * 1024 + 77]);
        let expected = on_tiles(&cells, rule, generations);
        for streams in [Some(Mode::On), Some(Mode::Off), None] {
            let setup = Setup { streams, threads: dice.pick(&[1, 2, 8]), ..ROOMY };
            let mut life = hashlife(&cells, rule, setup);
            life.exponent = Some(dice.pick(&[6, 10, 12]));
            advance(&mut life, generations, setup.threads);
            assert!(live(&life.tree) == expected, "round {round} with {setup:?}");
            runs_with_moves += u32::from(life.counts.moves > 0);
        }
    }
    assert!(runs_with_moves >= 25, "{runs_with_moves}");
}

#[test]
fn no_soup_under_any_kind_of_rule_is_mistaken_for_a_stream() {
    let mut dice = Dice::new(32);
    for rule in RULES {
        let cells = dice.soup(0..6, 0..6);
        let mut life = hashlife(&cells, rule, Setup { streams: Some(Mode::On), ..ROOMY });
        life.exponent = Some(8);
        advance(&mut life, 257, 2);
        assert!(live(&life.tree) == on_tiles(&cells, rule, 257), "{rule}");
    }
}

#[test]
fn collecting_many_times_a_step_changes_nothing_on_any_threads() {
    let mut dice = Dice::new(33);
    for streams in [Mode::On, Mode::Off] {
        let cells = &traffic(&mut dice, 12) | &dice.soup(900..1060, -700..-540);
        let expected = on_tiles(&cells, LIFE, 4096);
        let mut roomy = hashlife(&cells, LIFE, Setup { streams: Some(streams), ..ROOMY });
        advance(&mut roomy, 4096, 1);
        for threads in [1, 2, 8] {
            let setup = Setup { streams: Some(streams), threads, memory: roomy.bytes() / 8 };
            let mut life = hashlife(&cells, LIFE, setup);
            life.exponent = Some(12);
            advance(&mut life, 4096, threads);
            assert!(live(&life.tree) == expected, "{setup:?}");
            assert!(life.bytes() <= setup.memory, "{setup:?}");
            assert!(life.streams.mode == streams && !life.scheduler.is_cramped, "{setup:?} was given up");
            assert!(life.counts.collections >= 4, "{} collections with {setup:?}", life.counts.collections);
        }
    }
}

#[test]
fn threads_solve_each_node_once() {
    let cells = Dice::new(34).soup(0..200, 0..200);
    let [one, two, eight] = [1, 2, 8].map(|threads| {
        let mut life = hashlife(&cells, LIFE, Setup { streams: Some(Mode::Off), ..ROOMY });
        // The second run has all the room that it needs, so no attempt is cut short.
        advance(&mut life, 512, 1);
        life.tree.store.forget_futures(|_, id, _| id != Id::EMPTY);
        life.load(builder(&cells)).unwrap();
        life.scheduler.is_eager = true;
        life.exponent = Some(FIRST_LEVEL - life.scale.lag);
        life.counts.nodes = 0;
        advance(&mut life, 512, threads);
        life.counts.nodes
    });
    assert!(one > 1000);
    assert_eq!([two, eight], [one; 2]);
}

#[test]
fn a_jump_that_is_stopped_on_many_threads_leaves_the_cells_and_no_claims() {
    // This soup explodes, so the jump cannot end before it is stopped, however the threads are scheduled.
    const RULE: &str = "B34/S34";
    const EXPONENT: u32 = 20;
    let cells = Dice::new(35).soup(0..300, 0..300);
    let mut life = hashlife(&cells, RULE, ROOMY);
    life.exponent = Some(EXPONENT);
    let mut workers = Workers::new(8);
    let generations = BigUint::one() << EXPONENT;

    let over_budget = life.jump(&generations, false, Budget::of(2e6), &mut workers, &mut Control::new()).unwrap();
    assert!(over_budget.generations.is_none());
    let handle = CancelHandle::new();
    let mut control = Control::new().cancel_on(&handle).on_progress(|_| handle.cancel());
    let cancelled = life.jump(&generations, false, Budget::of(f64::INFINITY), &mut workers, &mut control);
    assert_eq!(cancelled.err().unwrap().kind(), ErrorKind::Cancelled);
    assert!(live(&life.tree) == cells);

    // A shorter jump needs the nodes that the long one began with.
    advance(&mut life, 256, 8);
    assert!(live(&life.tree) == on_tiles(&cells, RULE, 256));
}

#[test]
fn streams_come_on_where_they_save_work_and_go_off_after() {
    let mut dice = Dice::new(36);
    let cells = passing(&mut dice, &GLIDER.0, GLIDER.1, 400, 20);
    let [mut plain, mut automatic] =
        [Some(Mode::Off), None].map(|streams| hashlife(&cells, LIFE, Setup { streams, ..ROOMY }));
    let [plain_work, work] = [&mut plain, &mut automatic].map(|life| advance(life, 1 << 15, 1));
    assert!(same_cells(&automatic, &plain));
    assert!(automatic.counts.moves > 0);
    assert!(10 * work < plain_work, "{work} against {plain_work}");

    let soup = dice.soup(0..400, 0..400);
    automatic.load(builder(&soup)).unwrap();
    advance(&mut automatic, 1024, 1);
    assert_ne!(automatic.streams.mode, Mode::On);
    assert!(live(&automatic.tree) == on_tiles(&soup, LIFE, 1024));
}

#[test]
fn more_lanes_than_a_survey_holds_are_cut_apart() {
    let mut dice = Dice::new(37);
    for (picture, velocity) in [(&GLIDER.0[..], GLIDER.1), (&SPACESHIP.0[..], SPACESHIP.1)] {
        let mut cells = CellSet::new();
        for lane in 1..=14 {
            cells.extend(mapped(stream(&mut dice, picture, velocity, 6), |x, y| (x + 500, y + 17 * lane)));
            cells.extend(mapped(stream(&mut dice, picture, velocity, 6), |x, y| (500 - x, -y - 17 * lane)));
        }
        let mut life = hashlife(&cells, LIFE, Setup { streams: Some(Mode::On), ..ROOMY });
        life.exponent = Some(11);
        advance(&mut life, 2048, 1);
        assert!(life.counts.moves > 0);
        assert!(live(&life.tree) == on_tiles(&cells, LIFE, 2048), "{velocity:?}");
    }
}

#[test]
fn a_cut_does_not_look_inside_a_wide_band() {
    const LEVEL: u32 = 24;
    let glider = mapped(stream(&mut Dice::new(38), &GLIDER.0, (0, 0), 1), |x, y| (x + 14, y + 14));
    let [on, off] = [Mode::On, Mode::Off].map(|mode| {
        let mut life = hashlife(&CellSet::new(), LIFE, Setup { streams: Some(mode), ..ROOMY });
        let store = &mut life.tree.store;
        // Two fields with a glider in every leaf, which pass each other.
        let [forward, back] = [glider.clone(), mapped(glider.clone(), |x, y| (31 - x, 31 - y))].map(|cells| {
            let mut leaf = Leaf([0; LEAF_SIDE]);
            cells.iter().for_each(|&(x, y)| leaf.0[y as usize] |= 1 << x);
            (LEAF_LEVEL..LEVEL - 1).fold(store.add_leaf(&leaf).unwrap(), |id, _| store.join([id; 4]).unwrap())
        });
        life.tree.root = store.join([Id::EMPTY, forward, back, Id::EMPTY]).unwrap();
        life.tree.level = LEVEL;
        life.exponent = Some(LEVEL);
        let work = advance(&mut life, 1 << LEVEL, 1);
        assert!(work < 20_000_000, "{work} with {mode:?}");
        life
    });
    assert!(on.counts.moves > 0);
    assert!(same_cells(&on, &off));
}

#[test]
fn streams_can_be_dropped_in_the_middle_of_a_jump() {
    let mut dice = Dice::new(39);
    let cells = &passing(&mut dice, &GLIDER.0, GLIDER.1, 40, 20) | &dice.soup(900..960, -700..-640);
    let expected = on_tiles(&cells, LIFE, 4096);
    let start = || {
        let mut life = hashlife(&cells, LIFE, Setup { streams: Some(Mode::On), ..ROOMY });
        life.exponent = Some(12);
        life
    };
    let whole = advance(&mut start(), 4096, 1);
    for share in [0.3, 0.6, 0.9] {
        let mut life = start();
        let budget = Budget::of(share * whole as f64);
        let jump = life.jump(&4096u32.into(), false, budget, &mut Workers::new(1), &mut Control::new()).unwrap();
        assert!(jump.generations.is_none() && life.counts.moves > 0, "{share}");
        life.review_streams(|streams| *streams = Reviewer::fixed(Mode::Off));
        advance(&mut life, 4096, 2);
        assert!(live(&life.tree) == expected, "{share}");
    }
}

#[test]
fn streams_and_threads_are_given_up_before_a_jump_fails_for_memory() {
    let cells = passing(&mut Dice::new(40), &GLIDER.0, GLIDER.1, 1500, 20);
    let mut life = hashlife(&cells, LIFE, Setup { streams: Some(Mode::On), threads: 8, memory: 100 << 10 });
    life.exponent = Some(10);
    let error = try_to_advance(&mut life, 1024u32.into(), 8).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OutOfMemory);
    assert!(life.streams.mode != Mode::On && life.scheduler.is_cramped);
    assert!(live(&life.tree) == cells);
}

#[test]
fn giving_up_streams_frees_their_surveys_and_keeps_the_threads() {
    let cells = passing(&mut Dice::new(42), &GLIDER.0, GLIDER.1, 100, 20);
    let mut life = hashlife(&cells, LIFE, Setup { streams: Some(Mode::On), ..ROOMY });
    let start = life.tree.root;
    life.exponent = Some(10);
    advance(&mut life, 1024, 1);
    let leaves_kept = |life: &HashLife| {
        let mut store = life.tree.store.try_clone().unwrap();
        store.collect(&[start], &mut || Ok(())).unwrap();
        store.leaves()
    };
    let with_surveys = leaves_kept(&life);
    assert!(life.economise(8));
    assert!(life.streams.mode == Mode::Off && !life.scheduler.is_cramped);
    assert!(leaves_kept(&life) < with_surveys);
    advance(&mut life, 1024, 8);
    assert!(live(&life.tree) == on_tiles(&cells, LIFE, 2048));
}

#[test]
fn the_deepest_tree_fits_the_stacks_of_other_threads() {
    let cells = passing(&mut Dice::new(41), &GLIDER.0, GLIDER.1, 1, 20);
    let [one, eight] = [1, 8].map(|threads| {
        let mut life = hashlife(&cells, LIFE, ROOMY);
        life.exponent = Some(996);
        try_to_advance(&mut life, BigUint::one() << 996, threads).unwrap();
        life
    });
    assert!(same_cells(&one, &eight));
}
