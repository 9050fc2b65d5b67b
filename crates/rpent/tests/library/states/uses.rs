//! What is done with patterns of states: algebra, pictures, identifying, and the calls that know only two.

use std::io::Cursor;

use rpent::{
    Census, Control, Engine, ErrorKind, Identity, Options, Orientation, Pattern, Picture, Rect, Symmetry, Universe,
    Viewport,
};

use super::plain::States;
use super::{pattern, soup, states_in, states_of};
use crate::support::{after, cells, dice, on_engine, parse};

const SHIP: &str = "x = 2, y = 2, rule = /2/3\n2A$2B!";

#[test]
fn calls_that_know_two_states_take_any_but_0_as_alive() {
    let ship = parse(SHIP);
    let mut universe = Universe::from_pattern(&ship);
    let mut alive = [0u8; 4];
    universe.copy_to(Rect::new(0, 0, 2, 2), &mut alive).unwrap();
    assert_eq!((alive, universe.get(1, 1), cells(&ship).len()), ([1; 4], true, 4));
    universe.set(0, 1, true).unwrap();
    universe.set(0, 0, false).unwrap();
    assert_eq!(states_in(&universe), States::from([((0, 1), 1), ((1, 0), 1), ((1, 1), 2)]));
    assert!(universe.set_state(0, 0, 3).is_err());
    assert_ne!(ship, parse(&SHIP.replace("2B", "AB")));
}

#[test]
fn a_viewport_shows_a_state_that_each_spot_has_from_every_engine() {
    let mut roll = dice(3);
    let start = pattern(&"345/2/6".parse().unwrap(), &soup(&mut roll, 6, -70..40, -30..55));
    for (engine, generations) in [(Engine::Auto, 0), (Engine::Tiles, 3), (Engine::HashLife, 3)] {
        let mut universe = on_engine(engine, &start);
        universe.advance(generations).unwrap();
        let states = states_in(&universe);
        for zoom in [0, 0, 0, 1, 2, 3, 5, 9, 62, 70].into_iter().cycle().take(30) {
            let width = roll(1..90);
            let height = roll(1..70);
            let cell = [1, 3][roll(0..2) as usize];
            let x = roll(-90..20);
            let y = roll(-50..30);
            let viewport = Viewport::new(width as usize, height as usize).at(x, y).zoom_out(zoom).cell(cell as usize);
            let mut pixels = vec![9; (width * height) as usize];
            universe.draw_states(&viewport, &mut pixels).unwrap();

            let spot = |at: i64, corner: i64| (at >> zoom.min(63)) - (corner >> zoom.min(63));
            let mut in_spots = std::collections::HashMap::<_, Vec<u8>>::new();
            for (at, &state) in &states {
                in_spots.entry((spot(at.0, x), spot(at.1 - 1, y - 1))).or_default().push(state);
            }
            for (i, shown) in (0..).zip(pixels) {
                let there = in_spots.get(&(i % width / cell, i / width / cell));
                assert!(there.map_or(shown == 0, |there| there.contains(&shown)), "{engine:?} {viewport:?}");
            }
        }
        assert!(universe.draw_states(&Viewport::new(2, 2), &mut [0; 3]).is_err());
    }
}

#[test]
fn the_algebra_keeps_states() {
    let mut roll = dice(1);
    let rule = "/2/9".parse().unwrap();
    for _ in 0..20 {
        let ours = soup(&mut roll, 9, -30..11, -7..25);
        let theirs = soup(&mut roll, 9, -3..40, -20..9);
        let [a, b] = [&ours, &theirs].map(|cells| pattern(&rule, cells));
        let mapped = |map: &dyn Fn(i64, i64) -> (i64, i64)| -> States {
            ours.iter().map(|(&(x, y), &state)| (map(x, y), state)).collect()
        };
        let only = |cells: &States, keep: &dyn Fn(&(i64, i64)) -> bool| -> States {
            cells.clone().into_iter().filter(|(cell, _)| keep(cell)).collect()
        };
        let dx = roll(-99..99);
        let dy = roll(-99..99);
        assert_eq!(states_of(&a.shift(dx, dy).unwrap()), mapped(&|x, y| (x + dx, y + dy)));
        assert_eq!(states_of(&a.orient(Orientation::FlipX).unwrap()), mapped(&|x, y| (-20 - x, y)));
        assert_eq!(
            states_of(&a.orient(Orientation::from_degrees(90).unwrap()).unwrap()),
            mapped(&|x, y| (-6 - y, x + 23))
        );
        let cropped = a.crop(Rect::new(dx / 4, -3, 13, 9)).unwrap();
        assert_eq!(
            states_of(&cropped),
            only(&ours, &|(x, y)| (dx / 4..dx / 4 + 13).contains(x) && (-3..6).contains(y))
        );

        let ours_alone = only(&ours, &|cell| !theirs.contains_key(cell));
        let theirs_alone = only(&theirs, &|cell| !ours.contains_key(cell));
        assert_eq!(states_of(&a.difference(&b).unwrap()), ours_alone);
        assert_eq!(states_of(&a.intersection(&b).unwrap()), only(&ours, &|cell| theirs.contains_key(cell)));
        assert_eq!(states_of(&a.union(&b).unwrap()), ours.clone().into_iter().chain(theirs.clone()).collect());
        assert_eq!(states_of(&a.xor(&b).unwrap()), ours_alone.into_iter().chain(theirs_alone).collect());
    }
}

#[test]
fn pictures_have_the_rules_colours() {
    let picture = Picture::new().region(Rect::new(0, 0, 3, 2).into()).cell(1).grid_lines(false);
    let ship = parse(SHIP);
    let mut png = Vec::new();
    picture.write_png(&ship, &mut png).unwrap();
    let mut decoder = png::Decoder::new(Cursor::new(png));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut pixels = [0; 18];
    decoder.read_info().unwrap().next_frame(&mut pixels).unwrap();
    let empty = [48; 3];
    let red = [255, 0, 0];
    let yellow = [255, 255, 0];
    assert_eq!(pixels.as_chunks().0, [red, red, empty, yellow, yellow, empty]);

    let mut svg = Vec::new();
    picture.write_svg(&ship, &mut svg).unwrap();
    let svg = String::from_utf8(svg).unwrap();
    assert!(svg.contains("#ff0000") && svg.contains("#ffff00"), "{svg}");

    let mut gif = Vec::new();
    Picture::new().write_gif(&ship, &mut gif, &mut Control::new()).unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frame = options.read_info(&gif[..]).unwrap().into_iter().next().unwrap().unwrap();
    assert!([red, yellow].iter().all(|colour| frame.buffer.chunks(4).any(|pixel| pixel[..3] == *colour)));
}

#[test]
fn still_lifes_oscillators_and_spaceships() {
    let motion = |text: &str| match parse(text).identify().unwrap() {
        Identity::StillLife(object) => ("still", object.period, object.displacement),
        Identity::Oscillator(object) => ("oscillator", object.period, object.displacement),
        Identity::Spaceship(object) => ("ship", object.period, object.displacement),
        other => panic!("{other:?}"),
    };
    assert_eq!(motion(SHIP), ("ship", 1, (0, -1)));
    assert_eq!(motion("x = 3, y = 1, rule = WireWorld\n3C!"), ("still", 1, (0, 0)));
    // Its live cells never change.
    assert_eq!(motion("x = 4, y = 3, rule = WireWorld\n.BA$C2.C$.2C!"), ("oscillator", 6, (0, 0)));
    assert_eq!(motion("x = 3, y = 3, rule = R1,C0,S2-3,B3\nbo$2bo$3o!"), ("ship", 4, (1, 1)));
    assert!(matches!(parse("x = 1, y = 1, rule = /2/9\nA!").identify().unwrap(), Identity::Dies { lifespan: 8, .. }));
    let on_a_torus = parse(&SHIP.replace("/2/3", "/2/3:T9,7"));
    assert_eq!(after(&on_a_torus, "7e30"), on_a_torus);
}

#[test]
fn what_takes_only_two_states_says_so() {
    let ship = parse(SHIP);
    let board = Pattern::from_states([[1, 2]], ship.rule()).unwrap();
    for error in [
        ship.find(&ship).err(),
        board.explain().err(),
        board.check(&board, 1u8, Options::new(), &mut Control::new()).err(),
        Census::new(1, ship.rule(), Symmetry::C1).err(),
        Universe::with_options(&board, Options::new().engine(rpent::Engine::Dense)).err(),
    ] {
        let error = error.unwrap();
        assert!(error.kind() == ErrorKind::Unsupported && error.message().contains("two-state"), "{error}");
    }
}

#[test]
fn a_change_that_turns_triangles_over_brings_a_warning() {
    let start = parse("#CXRLE Pos=1,0\nx = 3, y = 1, rule = R1,C0,S2-4,B3,NL\n3o!");
    let on_a_grid = start.clone().with_rule(&"R1,C0,S2-4,B3,NL:P22,20".parse().unwrap()).unwrap();
    let board = Pattern::from_states([[1; 9]; 9], start.rule()).unwrap();
    for (changed, is_flipped) in [
        (start.shift(1, 1), false),
        (start.shift(0, 1), true),
        (start.placed_at(0, 0), true),
        (start.clone().with_edges(rpent::Edges::Dead), true),
        (on_a_grid.without_edges(), true),
        (board.clone().without_edges(), false),
        (board.crop(Rect::new(1, -1, 5, 5)), true),
    ] {
        assert_eq!(changed.unwrap().warnings().iter().any(|warning| warning.contains("triangles")), is_flipped);
    }
}

#[test]
fn a_new_rule_does_not_shrink_a_strip() {
    let mut strip = Universe::new(&"Life:T40,0".parse().unwrap());
    assert!(strip.set_rule(&"Bosco".parse().unwrap()).unwrap_err().message().contains(":T40,10"));
}
