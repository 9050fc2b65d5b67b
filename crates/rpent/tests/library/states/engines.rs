//! Holds every engine to the plain stepper, at absolute positions.

use rpent::{Batch, BigUint, CancelHandle, Control, Edges, Engine, ErrorKind, Options, Pattern, Universe};

use super::families::{self, Case, Family, LOCAL, LONG_RANGE};
use super::plain::{Law, States, World};
use super::{pattern, soup, states_in, states_of};
use crate::support::{Roll, after, dice, on_engine, parse, pick};

const VECTOR_BITS: [u32; 4] = [512, 256, 128, 64];
const GRIDS: [&str; 14] = [
    "P40,9", "T35,34", "T3,2", "T9+2,7", "T7,40-3", "T0,5", "T6,0", "P0,3", "K34*,7", "K8*+1,5", "C35,6", "S20", "S2",
    "C1,2",
];

fn at_any_vector_width(engine: Engine, start: &Pattern, roll: Roll) -> Universe {
    let options = Options::new().engine(engine).max_vector_bits(pick(roll, &VECTOR_BITS));
    Universe::with_options(start, options).unwrap()
}

/// Advances by each count in turn, with an edit after each.
fn hold_to_plain(case: &Case, grid: &str, cells: &States, counts: &[u64], roll: Roll) {
    let mut world = World::new(&case.law, grid, cells);
    let start = pattern(&case.rule_on(grid), &world.cells);
    let engines = [Engine::Auto, Engine::Tiles, Engine::HashLife];
    let mut universes: Vec<_> =
        engines[..2 + usize::from(grid.is_empty())].iter().map(|&it| at_any_vector_width(it, &start, roll)).collect();
    for &count in counts {
        world.advance(count);
        for universe in &mut universes {
            universe.advance(count).unwrap();
            let about = format!("{} at {} on {}", case.name_on(grid), universe.generation(), universe.engine());
            assert!(states_in(universe) == world.cells, "{about}\n{}", case.file.as_deref().unwrap_or_default());
            assert_eq!(universe.population(), world.cells.len().into(), "{about}");
        }
        let state = roll(1..case.states.into()) as u8;
        world.cells.insert((0, 0), state);
        universes.iter_mut().for_each(|universe| universe.set_state(0, 0, state).unwrap());
    }
}

#[test]
fn rules_on_the_three_by_three_square_on_the_plane() {
    let mut roll = dice(1);
    for family in LOCAL.repeat(6) {
        let case = family(&mut roll);
        let cells = soup(&mut roll, case.states, -14..9, -8..13);
        hold_to_plain(&case, "", &cells, &[1, 2, 17], &mut roll);
    }
}

#[test]
fn rules_on_the_three_by_three_square_on_every_grid() {
    let mut roll = dice(2);
    for (family, grid) in LOCAL.into_iter().flat_map(|family| GRIDS.map(|grid| (family, grid))) {
        let case = family(&mut roll);
        let cells = soup(&mut roll, case.states, -20..20, -20..20);
        hold_to_plain(&case, grid, &cells, &[1, 18], &mut roll);
    }
}

#[test]
fn long_range_rules_on_the_plane() {
    let mut roll = dice(3);
    for family in LONG_RANGE.repeat(25) {
        let case = family(&mut roll);
        let cells = soup(&mut roll, case.states, -13..9, -8..12);
        let counts: &[u64] = if case.law.reach > 4 { &[1, 2] } else { &[1, 2, 5] };
        hold_to_plain(&case, "", &cells, counts, &mut roll);
    }
}

#[test]
fn long_range_rules_on_grids() {
    let mut roll = dice(4);
    for family in LONG_RANGE.repeat(30) {
        let case = family(&mut roll);
        let least = 2 * case.law.reach;
        let grid = format!("{}{},{}", pick(&mut roll, &["P", "T"]), least + roll(0..40), least + roll(0..4));
        let cells = soup(&mut roll, case.states, -40..40, -20..20);
        hold_to_plain(&case, &grid, &cells, &[1, 2, 9], &mut roll);
    }
}

#[test]
fn the_longest_ranges() {
    for (rule, reach) in [("R130,C0,S1-3,B3,NM", 130), ("R500,C3,S1-3,B3,NM", 500)] {
        // Only where all three squares overlap is anything born.
        let cells = [(0, 0), (2 * reach - 2, 3), (5, 2 * reach - 1)].map(|cell| (cell, 1));
        for engine in [Engine::Tiles, Engine::HashLife] {
            let start = pattern(&rule.parse().unwrap(), &cells.into());
            let mut universe = on_engine(engine, &start);
            universe.advance(1).unwrap();
            let alive: Vec<_> =
                states_in(&universe).into_iter().filter(|&(_, state)| state == 1).map(|it| it.0).collect();
            let expected: Vec<_> = (reach - 2..=reach).flat_map(|x| [(x, reach - 1), (x, reach)]).collect();
            assert_eq!(alive, expected, "{rule} on {engine}");
        }
    }
}

/// Too large for the plain stepper: tiles, threads, sleep and long jumps against HashLife, which is held to it above.
#[test]
fn the_engines_agree_on_large_soups() {
    let mut roll = dice(5);
    let families: [Family; 4] =
        [families::generations, families::langtons_ant, families::jvn29, families::larger_than_life];
    for family in families.repeat(3) {
        let case = family(&mut roll);
        let start = pattern(&case.rule_on(""), &soup(&mut roll, case.states, -150..140, -70..200));
        let generations = 150 / case.law.reach as u64;
        let [by_hashing, others @ ..] =
            [(Engine::HashLife, 2), (Engine::Tiles, 1), (Engine::Tiles, 3), (Engine::Auto, 2)].map(
                |(engine, threads)| {
                    let mut universe =
                        Universe::with_options(&start, Options::new().engine(engine).threads(threads)).unwrap();
                    let first = roll(0..generations as i64) as u64;
                    universe.advance(first).unwrap();
                    universe.advance(generations - first).unwrap();
                    universe.to_pattern().unwrap()
                },
            );
        assert!(others.iter().all(|other| *other == by_hashing), "{}", case.name);
    }
}

#[test]
fn what_sleeps_in_steps_of_one_length_wakes_for_another() {
    // Each comes back after two generations. The second is a board that blinks as a whole.
    let blinker = parse("x = 3, y = 1, rule = R1,C0,M0,S2..3,B3..3,NM\n3o!");
    let board = Pattern::from_states([[0; 4]; 4], &"R2,C0,S,B0".parse().unwrap()).unwrap();
    for (start, population, width) in [(blinker, 3u8, 1u8), (board, 16, 4)] {
        let mut universe = on_engine(Engine::Tiles, &start);
        for generations in [64, 1, 64, 2] {
            universe.advance(generations).unwrap();
        }
        assert_eq!(universe.population(), population.into());
        assert_eq!(universe.bounds().unwrap().width(), &width.into());
    }
}

#[test]
fn a_run_that_is_stopped_within_a_step_goes_on_after_an_edit() {
    let mut roll = dice(6);
    let rule = "R40,C0,M0,S900..2600,B1500..2200,NC:T1500,1500".parse().unwrap();
    let mut universe = Universe::new(&rule);
    let states: Vec<u8> = (0..1500 * 1500).map(|_| u8::from(roll(0..3) == 0)).collect();
    universe.copy_states_from(rpent::Rect::new(-750, -750, 1500, 1500), &states, &mut Control::new()).unwrap();
    let cancel = CancelHandle::new();
    let stopped = universe.advance_with(9u8, &mut Control::new().cancel_on(&cancel).on_progress(|_| cancel.cancel()));
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
    universe.set_state(3, 4, 1).unwrap();
    let mut fresh = Universe::from_pattern(&universe.to_pattern().unwrap());
    universe.advance(2).unwrap();
    fresh.advance(2).unwrap();
    assert!(universe.to_pattern().unwrap() == fresh.to_pattern().unwrap());
}

#[test]
fn far_jumps_are_exact() {
    let far = BigUint::from(10u8).pow(30);
    let mut ship = Universe::from_pattern(&parse("x = 2, y = 2, rule = /2/3\n2A$2B!"));
    ship.advance_by(&far).unwrap();
    assert_eq!(ship.bounds().unwrap().y(), &-rpent::BigInt::from(far));
    assert_eq!(ship.state_counts(), [0u8, 2, 2].map(BigUint::from));

    // On its highway the ant leaves 12 more cells in each 104 generations.
    let ant = |generations: u64| {
        let mut ant = Universe::from_pattern(&parse("x = 1, y = 1, rule = Langtons-Ant\nB!"));
        ant.advance(generations).unwrap();
        ant.population()
    };
    assert_eq!(ant(20_000 + 104 * (1 << 40)) - ant(20_000), BigUint::from(12u64 << 40));
}

#[test]
fn a_run_that_is_out_of_memory_keeps_its_cells() {
    let mut roll = dice(7);
    let start = pattern(&"/2/3".parse().unwrap(), &soup(&mut roll, 3, 0..60, 0..60));
    for engine in [Engine::Auto, Engine::Tiles, Engine::HashLife] {
        let mut cramped = Universe::with_options(&start, Options::new().engine(engine).max_memory(1 << 20)).unwrap();
        assert_eq!(cramped.advance(1 << 20).unwrap_err().kind(), ErrorKind::OutOfMemory);
        let mut roomy = Universe::from_pattern(&start);
        roomy.advance_by(cramped.generation()).unwrap();
        assert!(cramped.generation() > &BigUint::ZERO && cramped.to_pattern().unwrap() == roomy.to_pattern().unwrap());
    }
}

#[test]
fn boards_and_batches() {
    const SIDE: i64 = 24;
    let mut roll = dice(8);
    let bytes = |cells: &States| -> Vec<u8> {
        let places = (0..SIDE * SIDE).map(|place| (place % SIDE - SIDE / 2, place / SIDE - SIDE / 2));
        places.map(|cell| cells.get(&cell).copied().unwrap_or(0)).collect()
    };
    for (edges, grid) in [(Edges::Dead, "P24,24"), (Edges::Wrap, "T24,24")] {
        let cases: Vec<Case> = LOCAL.iter().chain(&LONG_RANGE[..1]).map(|family| family(&mut roll)).collect();
        let soups =
            cases.iter().map(|case| World::new(&case.law, grid, &soup(&mut roll, case.states, -12..12, -12..12)));
        let mut worlds: Vec<World> = soups.collect();
        let rules: Vec<_> = cases.iter().map(|case| case.rule_on("")).collect();
        let before: Vec<u8> = worlds.iter().flat_map(|world| bytes(&world.cells)).collect();
        worlds.iter_mut().for_each(|world| world.advance(5));

        let mut batch = Batch::with_rules(&before, SIDE as usize, SIDE as usize, &rules, edges).unwrap();
        batch.advance(5).unwrap();
        let mut result = vec![0; before.len()];
        batch.copy_to(&mut result).unwrap();
        assert!(result == worlds.iter().flat_map(|world| bytes(&world.cells)).collect::<Vec<_>>());
        assert!(batch.populations().eq(worlds.iter().map(|world| world.cells.len() as u64)));

        for ((rule, world), cells) in rules.iter().zip(&worlds).zip(before.chunks((SIDE * SIDE) as usize)) {
            let board = Pattern::from_states(cells.chunks(SIDE as usize), rule).unwrap().with_edges(edges).unwrap();
            let stepped = states_of(&after(&board, "5"));
            assert!(
                stepped.into_iter().map(|((x, y), state)| ((x - 12, y - 12), state)).eq(world.cells.clone()),
                "{rule}"
            );
        }
    }
}

#[test]
fn a_vast_table_is_stepped_a_little_at_a_time() {
    let every: Vec<String> = (0..64).map(|state| state.to_string()).collect();
    let variables: String = ["a", "b", "c"].map(|name| format!("var {name}={{{}}}\n", every.join(","))).concat();
    let file = format!(
        "@RULE Big\n@TABLE\nn_states:64\nneighborhood:Moore\nsymmetries:none\n{variables}1,a,a,b,b,c,c,0,0,2\n"
    );
    let cells = soup(&mut dice(9), 64, 0..64, 0..64);
    let mut universe = Universe::from_pattern(&pattern(&rpent::Rule::from_rule_file(&file).unwrap(), &cells));
    let mut reports_within_the_step = 0;
    let mut control =
        Control::new().on_progress(|progress| reports_within_the_step += u32::from(progress.done == BigUint::ZERO));
    universe.advance_with(1u8, &mut control).unwrap();
    drop(control);
    assert!(reports_within_the_step > 3);

    let law = Law::new(1, |sight| {
        let ring = families::RING.map(|(dx, dy)| sight.at(dx, dy));
        let fits = ring[..6].chunks(2).all(|pair| pair[0] == pair[1]) && ring[6..] == [0, 0];
        sight.at(0, 0) + u8::from(fits && sight.at(0, 0) == 1)
    });
    let mut world = World::new(&law, "", &cells);
    world.advance(1);
    assert!(states_in(&universe) == world.cells && world.cells != cells);
}
