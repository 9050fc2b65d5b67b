//! What lasts from one call to the next, and what a call says of its progress.

use rpent::{
    Batch, BigUint, CancelHandle, Control, Edges, Engine, Options, Pattern, Progress, Rect, Rule, Soup, Universe,
    Watcher,
};

use crate::support::{GLIDER, cells, on_engine, parse, repeating_nodes};

fn glider_under(rule: &str) -> Pattern {
    Pattern::from_cells(GLIDER).unwrap().with_rule(&rule.parse().unwrap()).unwrap()
}

fn reports(work: impl FnOnce(&mut Control)) -> Vec<Progress> {
    let mut all = Vec::new();
    work(&mut Control::new().on_progress(|progress| all.push(progress.clone())));
    all
}

#[track_caller]
fn assert_steady(reports: &[Progress], total: u64) {
    assert!(reports.len() > 1);
    assert!(reports.is_sorted_by_key(|progress| &progress.done));
    assert!(reports.iter().all(|progress| progress.total == total.into() && progress.done <= progress.total));
}

/// Advances by `generations`, in calls that are each cancelled after a few polls.
fn advance_in_frames(universe: &mut Universe, generations: u64, polls_per_frame: u32) {
    let end = universe.generation() + generations;
    let mut frames = 0;
    while *universe.generation() < end {
        frames += 1;
        assert!(frames < 100_000, "the run has come only to generation {}", universe.generation());
        let cancel = CancelHandle::new();
        let mut polls = 0;
        let mut control = Control::new().cancel_on(&cancel).on_progress(|_| {
            polls += 1;
            if polls > polls_per_frame {
                cancel.cancel();
            }
        });
        _ = universe.advance_with(&end - universe.generation(), &mut control);
    }
}

#[test]
fn a_run_cut_into_frames_still_finds_its_cycle() {
    // A glider is back after 4 × 61 × 59 generations, which is many frames.
    let start = glider_under("B3/S23:T61,59");
    let mut universe = Universe::from_pattern(&start);
    advance_in_frames(&mut universe, 4 * 61 * 59 * 1_000_000_000_000, 3);
    assert_eq!(universe.to_pattern().unwrap(), start);
}

/// The polls that HashLife makes on an explosive soup, which never suits it, in the first 4,000 generations of an endless run.
fn polls_in_trials(polls_per_frame: u32) -> u32 {
    let soup = Soup::new(3).size(256, 256).pattern_with(&"B34/S34".parse().unwrap(), &mut Control::new()).unwrap();
    let mut universe = Universe::with_options(&soup, Options::new().threads(1)).unwrap();
    let mut in_trials = 0;
    while *universe.generation() < 4000u32.into() {
        let cancel = CancelHandle::new();
        let frame_start = universe.generation().clone();
        let mut polls = 0;
        let mut control = Control::new().cancel_on(&cancel).on_progress(|progress| {
            polls += 1;
            // A frame's first poll comes before any work.
            in_trials += u32::from(polls > 1 && progress.engine == Engine::HashLife);
            if polls > polls_per_frame || &frame_start + &progress.done >= 4000u32.into() {
                cancel.cancel();
            }
        });
        universe.advance_with(1u64 << 40, &mut control).unwrap_err();
        drop(control);
        assert!(in_trials < 2000, "a trial does not end");
    }
    in_trials
}

#[test]
fn a_run_cut_into_frames_still_gives_up_a_trial_that_does_not_pay() {
    let in_one_call = polls_in_trials(u32::MAX);
    let in_frames = polls_in_trials(1);
    assert!(in_one_call > 10 && in_frames < 2 * in_one_call, "{in_one_call} polls, and then {in_frames}");
}

#[test]
fn a_cycle_that_is_known_is_not_searched_for_again() {
    let mut universe = Universe::from_pattern(&glider_under("B3/S23:T61,59"));
    let first = reports(|control| universe.advance_with(u64::MAX, control).unwrap()).len();
    let second = reports(|control| universe.advance_with(u64::MAX, control).unwrap()).len();
    assert!(second * 10 < first, "{first} steps, and then {second}");
}

#[test]
fn an_edit_ends_a_known_cycle() {
    const FAR: u64 = 1 << 40;
    let block = [(0, 0), (1, 0), (0, 1), (1, 1)];
    for (rule, engine) in [("B3/S23:T20,20", Engine::Auto), ("B3/S23:K20*,20", Engine::Auto), ("B3/S23", Engine::Tiles)]
    {
        for by_rectangle in [false, true] {
            let start = Pattern::from_cells(block).unwrap().with_rule(&rule.parse().unwrap()).unwrap();
            let mut universe = on_engine(engine, &start);
            universe.advance(FAR).unwrap();
            // A lone cell dies, unless the run is skipped as whole laps.
            match by_rectangle {
                true => universe.copy_from(Rect::new(5, 5, 1, 1), &[1u8], &mut Control::new()).unwrap(),
                false => universe.set(5, 5, true).unwrap(),
            }
            universe.advance(FAR).unwrap();
            assert_eq!(cells(&universe.to_pattern().unwrap()), block.into(), "{rule}");
        }
    }
}

#[test]
fn progress_names_hashlife_on_a_grid_but_does_not_say_that_it_accelerates() {
    for (rule, accelerates) in [("B3/S23", true), ("B3/S23:T2000000000,2000000000", false)] {
        let mut universe = Universe::from_pattern(&glider_under(rule));
        let all = reports(|control| universe.advance_with(1_000_000_000u32, control).unwrap());
        assert_steady(&all, 1_000_000_000);
        assert_eq!(universe.engine(), Engine::HashLife);
        let last = all.last().unwrap();
        assert_eq!((last.engine, last.accelerates), (Engine::HashLife, accelerates));
    }
}

#[test]
fn progress_of_identify_on_a_board_is_that_of_the_search() {
    let board = Soup::new(1).size(40, 40).board().unwrap();
    let all = reports(|control| _ = board.identify_with(Some(50_000), Options::new(), control).unwrap());
    assert_steady(&all, 50_000);
    assert!(all.iter().all(|progress| progress.engine == Engine::Dense));
}

#[test]
fn progress_of_a_batch_is_that_of_all_its_boards() {
    // The short run has a board in each lane, and the long one goes board by board.
    for (boards, generations) in [(4000, 1000), (3, 1_000_000)] {
        let mut batch = Batch::new(&vec![1; boards * 64 * 64], 64, 64, &Rule::life(), Edges::Dead).unwrap();
        let all = reports(|control| batch.advance_with(generations, control).unwrap());
        let total = boards as u64 * generations;
        assert_steady(&all, total);
        assert!(all.last().unwrap().done > BigUint::from(total / 2));
    }
}

/// A blinker in every 8×8 square of 2^20 × 2^20, which is too many for the tiles.
fn blinkers_on_a_vast_grid() -> Universe {
    let nodes = repeating_nodes(20);
    Universe::from_pattern(&parse(&format!("[M2]\n#R B3/S23:T2000000000\n$$.***$\n{nodes}")))
}

#[test]
fn any_number_of_short_calls_advance_a_vast_tree_on_a_grid() {
    let mut universe = blinkers_on_a_vast_grid();
    (0..3000).for_each(|_| universe.advance(1).unwrap());
    assert_eq!(universe.population(), (3u64 << 34).into());
}

#[test]
fn a_watcher_sees_a_vast_grid_repeat_while_hashlife_has_it() {
    let mut universe = blinkers_on_a_vast_grid();
    let mut watcher = Watcher::new();
    for has_settled in [false, false, true] {
        assert_eq!(watcher.has_settled(&universe).unwrap(), has_settled);
        universe.advance(1).unwrap();
    }
    assert_eq!(universe.engine(), Engine::HashLife);
}

#[test]
fn every_engine_is_parsed_from_its_name() {
    for &engine in Engine::ALL {
        assert_eq!(engine.to_string().parse::<Engine>().unwrap(), engine);
    }
    let error = "quicklife".parse::<Engine>().unwrap_err();
    assert_eq!(error.message(), "'quicklife' is not an engine; there are auto, dense, tiles, hashlife, gpu");
}
