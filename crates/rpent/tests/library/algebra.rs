//! Holds each edit to sets of coordinates.

use rpent::{
    BigInt, BigUint, Bounds, Control, Edges, Edit, Engine, ErrorKind, Options, Orientation, Pattern, Rect, Soup,
    Universe,
};

use crate::cell_sets::{TURNS, corner, moved, pattern_of, placed_at, scattered, turned};
use crate::support::{Cells, Roll, after, cells, dice, on_engine, parse};

/// A random edit, and what it makes of `live`.
fn any_edit(live: &Cells, roll: Roll) -> (Edit, Cells) {
    let other = &scattered(roll) | &live.iter().copied().filter(|_| roll(0..4) == 0).collect();
    let (orientation, turn) = TURNS[roll(0..8) as usize];
    match roll(0..8) {
        0 => {
            let [dx, dy] = [0; 2].map(|_| roll(-70..70) << [0, 0, 5, 36][roll(0..4) as usize]);
            (Edit::Shift(dx.into(), dy.into()), moved(live, (dx, dy)))
        }
        1 => (Edit::Orient(orientation), placed_at(&turned(live, turn), corner(live))),
        2 => (Edit::OrientAboutOrigin(orientation), turned(live, turn)),
        3 => {
            let (x, y) = live.first().map_or((0, 0), |(x, y)| (x + roll(-40..20), y + roll(-40..20)));
            let [width, height] = [0; 2].map(|_| roll(0..100) << [0, 0, 38][roll(0..3) as usize]);
            let kept = live.iter().filter(|cell| (x..x + width).contains(&cell.0) && (y..y + height).contains(&cell.1));
            (Edit::Crop(Bounds::new(x, y, width as u64, height as u64)), kept.copied().collect())
        }
        4 => (Edit::Union(pattern_of(&other)), live | &other),
        5 => (Edit::Intersection(pattern_of(&other)), live & &other),
        6 => (Edit::Difference(pattern_of(&other)), live - &other),
        _ => (Edit::Xor(pattern_of(&other)), live ^ &other),
    }
}

#[test]
fn every_edit_of_a_pattern_is_that_of_its_set_of_cells() {
    let mut roll = dice(1);
    for _ in 0..300 {
        let mut live = scattered(&mut roll);
        let mut pattern = pattern_of(&live);
        for _ in 0..5 {
            let clone = (roll(0..2) == 0).then(|| (pattern.clone(), live.clone()));
            let (edit, expected) = any_edit(&live, &mut roll);
            pattern.edit(&edit, Options::new(), &mut Control::new()).unwrap();
            live = expected;
            assert_eq!(Cells::from_iter(pattern.cells().unwrap()), live, "{edit:?}");
            assert_eq!(pattern, pattern_of(&live), "it is trimmed");
            assert!(clone.is_none_or(|(clone, before)| cells(&clone) == before));
        }
    }
}

#[test]
fn many_small_edits_in_place_keep_the_cells_and_leave_little_garbage() {
    let mut roll = dice(2);
    let mut pattern = Soup::new(1).size(400, 400).pattern().unwrap();
    let mut live = cells(&pattern);
    let memory = pattern.memory();
    for _ in 0..5000 {
        let cell = (roll(-50..450), roll(-50..450));
        pattern.edit(&Edit::Xor(pattern_of(&[cell].into())), Options::new(), &mut Control::new()).unwrap();
        _ = live.remove(&cell) || live.insert(cell);
    }
    assert_eq!(pattern, pattern_of(&live));
    assert!(pattern.memory() <= 8 * memory);
}

#[test]
fn many_small_edits_of_one_pattern_each_have_their_own_cells() {
    let mut roll = dice(3);
    let soup = Soup::new(1).size(400, 400).pattern().unwrap();
    let dots: Vec<Pattern> = (0..5000).map(|_| pattern_of(&[(roll(-50..450), roll(-50..450))].into())).collect();
    let results: Vec<Pattern> = dots.iter().map(|dot| soup.xor(dot).unwrap()).collect();
    for (result, dot) in results.iter().zip(&dots).step_by(7) {
        assert_eq!(result.xor(&soup).unwrap(), *dot);
        assert!(result.memory() <= 16 * soup.memory());
    }
}

#[test]
fn a_turn_that_the_rule_lacks_brings_a_warning_and_a_move_keeps_a_former_boards_frame() {
    let hexagonal = parse("x = 2, y = 1, rule = B2/S34H\n2o!");
    assert!(hexagonal.orient(Orientation::HalfTurn).unwrap().warnings().is_empty());
    assert!(hexagonal.orient(Orientation::Clockwise).unwrap().warnings()[0].contains("evolve differently"));
    let moved = parse("[[0,1,0],[0,0,0]]").without_edges().unwrap().shift(7, 9).unwrap();
    assert_eq!(moved.to_text(rpent::Format::Csv).unwrap(), "0,1,0\n0,0,0\n");
}

#[test]
fn every_edit_of_a_running_universe_is_that_of_its_set_of_cells() {
    let mut roll = dice(3);
    for engine in [Engine::Auto, Engine::Tiles, Engine::HashLife] {
        for _ in 0..40 {
            let mut universe = on_engine(engine, &pattern_of(&scattered(&mut roll)));
            for _ in 0..4 {
                let (edit, expected) = any_edit(&cells(&universe.to_pattern().unwrap()), &mut roll);
                universe.edit(&edit, &mut Control::new()).unwrap();
                let generations = [0, 1, 70][roll(0..3) as usize];
                universe.advance(generations).unwrap();
                assert_eq!(
                    universe.to_pattern().unwrap(),
                    after(&pattern_of(&expected), &generations.to_string()),
                    "{edit:?}"
                );
            }
        }
    }
}

#[test]
fn a_paste_breaks_a_known_cycle_and_stays_on_its_grid() {
    for engine in [Engine::Dense, Engine::Tiles] {
        let torus = parse("x = 3, y = 1, rule = B3/S23:T40,30\n3o!");
        let mut universe = on_engine(engine, &torus);
        universe.advance(1_000_000).unwrap();
        let glider = Pattern::builtin("glider").unwrap();
        assert!(universe.paste(&glider, 18, 0).unwrap_err().message().contains("outside the grid"));
        let clone = universe.clone();
        universe.paste(&glider, 17, 12).unwrap();
        universe.advance(5000).unwrap();
        let expected = after(&torus.union(&glider.shift(17, 12).unwrap()).unwrap(), "5000");
        assert_eq!(universe.to_pattern().unwrap(), expected);
        assert_eq!((clone.to_pattern().unwrap(), clone.generation()), (torus, &1_000_000u32.into()));

        let warnings = universe.edit(&Edit::Xor(glider.shift(19, 0).unwrap()), &mut Control::new()).unwrap();
        assert!(warnings[0].ends_with("dropped: 4"), "{warnings:?}");
        universe.set_rule(&"HighLife".parse().unwrap()).unwrap();
        assert_eq!(universe.rule().to_string(), "B36/S23:T40,30");
        assert!(universe.set_rule(&"B3/S23:T1,1".parse().unwrap()).is_err());
        universe.clear();
        assert_eq!((universe.bounds(), universe.generation()), (None, &1_005_000u32.into()));
    }
}

#[test]
fn a_board_turns_whole_and_is_cropped_to_a_smaller_board() {
    let board = parse("[[0,1,1],[0,0,1]]").with_edges(Edges::Wrap).unwrap();
    let torus = |text| parse(text).with_edges(Edges::Wrap).unwrap();
    assert_eq!(board.orient(Orientation::Clockwise).unwrap(), torus("[[0,0],[0,1],[1,1]]"));
    assert_eq!(board.orient(Orientation::FlipX).unwrap(), torus("[[1,1,0],[1,0,0]]"));
    assert_eq!(board.crop(Rect::new(1, -5, 9, 9)).unwrap(), torus("[[1,1],[0,1]]"));
    assert!(board.crop(Rect::new(3, 0, 1, 1)).is_err());
    let moved = board.shift(1, 0).unwrap();
    assert_eq!(moved, torus("[[0,0,1],[0,0,0]]"));
    assert_eq!(moved.warnings(), ["live cells outside the board were dropped: 2"]);
    let klein = board.with_rule(&"B3/S23:K3*,2".parse().unwrap()).unwrap();
    assert!(klein.orient(Orientation::SwapXY).is_err());
}

#[test]
fn a_vast_pattern_is_edited_and_searched_by_its_distinct_parts() {
    let gun = after(&Pattern::builtin("gosper-gun").unwrap(), "3e60");
    let far: BigInt = (BigInt::from(1) << 900) + 12345;
    let other = gun.orient(Orientation::Clockwise).unwrap().shift(far.clone(), -&far).unwrap();
    let both = gun.union(&other).unwrap();
    assert_eq!(both.population(), 2u8 * gun.population());
    assert_eq!(both.crop(gun.bounds().unwrap()).unwrap(), gun);
    let back = both.xor(&gun).unwrap().shift(-&far, far).unwrap().orient(Orientation::Anticlockwise).unwrap();
    assert_eq!(back, gun);
    let gliders = both.find(&Pattern::builtin("glider").unwrap()).unwrap();
    assert_eq!(gliders.count(), BigUint::from(10u8).pow(59) * 2u8);
    assert_eq!(gliders.list(10, &mut Control::new()).unwrap().len(), 10);
    assert_eq!(gliders.list(usize::MAX, &mut Control::new()).unwrap_err().kind(), ErrorKind::OutOfMemory);
    assert_eq!(both.find(&Pattern::builtin("gosper-gun").unwrap()).unwrap().count(), 2u8.into());
}

#[test]
fn threads_may_each_add_to_clones_of_one_pattern() {
    let soup = Soup::new(1).size(500, 500).pattern().unwrap();
    let live = cells(&soup);
    let add_many = |seed| {
        let mut roll = dice(seed);
        let mut pattern = soup.clone();
        let mut added = Cells::new();
        for _ in 0..300 {
            let cell = (roll(-500..1000), roll(-500..1000));
            pattern = pattern.union(&pattern_of(&[cell].into())).unwrap();
            added.insert(cell);
            assert!(Universe::from_pattern(&soup.union(&pattern_of(&[cell].into())).unwrap()).get(cell.0, cell.1));
        }
        assert_eq!(pattern, pattern_of(&(&live | &added)));
    };
    std::thread::scope(|scope| (0..4).for_each(|seed| _ = scope.spawn(move || add_many(seed))));
    assert_eq!(cells(&soup), live);
}
