//! Results that were once wrong, lost or out of reach, each with the right one.

use std::io::Read;

use rpent::{
    CancelHandle, Census, Control, Edges, Engine, ErrorKind, Format, Identity, Options, Pattern, Picture, Reader, Rect,
    Rule, Soup, Symmetry, Universe,
};

use crate::support::{GLIDER, after, cells, dice, gzip, parse, refused, summary};

fn on(engine: Engine, pattern: &Pattern) -> Universe {
    Universe::with_options(pattern, Options::new().engine(engine)).unwrap()
}

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

/// A glider that heads each way.
const GLIDERS: [&str; 4] = ["bo$2bo$3o!", "bo$o$3o!", "3o$2bo$bo!", "3o$o$bo!"];

#[test]
fn the_tiles_stop_where_machine_integers_do_and_the_automatic_engine_goes_on() {
    let edge = (1i64 << 61) - 12;
    for (glider, x, y) in [(0, edge, 0), (0, 0, edge), (3, -edge, 0), (3, 0, -edge)] {
        let start = parse(&format!("#CXRLE Pos={x},{y}\n{}", GLIDERS[glider]));
        let mut tiles = on(Engine::Tiles, &start);
        assert_eq!(tiles.advance(1000).unwrap_err().kind(), ErrorKind::TooLarge);
        assert_eq!(tiles.to_pattern().unwrap(), after(&start, &tiles.generation().to_string()));

        // Cells that are set one by one go to the tiles, however far out they are.
        let mut automatic = Universe::new(&Rule::life());
        cells(&start).into_iter().for_each(|(x, y)| automatic.set(x, y, true).unwrap());
        automatic.advance(1000).unwrap();
        let moved = if glider == 0 { 250 } else { -250 };
        assert_eq!(summary(&automatic.to_pattern().unwrap()), format!("1000 5 {} {} 3 3", x + moved, y + moved));
    }
}

#[test]
fn tiles_are_freed_behind_a_ship_in_any_direction_and_at_any_step() {
    for ship in GLIDERS.into_iter().chain(["bo2bo$o$o3bo$4o!"]) {
        for (offset, step) in [(0, 1), (1, 1), (2, 1), (0, 3), (5, 8)] {
            let start = parse(&format!("#CXRLE Pos={offset},0\n{ship}"));
            let options = Options::new().engine(Engine::Tiles).max_memory(1 << 17);
            let mut universe = Universe::with_options(&start, options).unwrap();
            (0..60_000 / step).for_each(|_| universe.advance(step).unwrap());
            assert_eq!(universe.to_pattern().unwrap(), after(&start, "60000"));
        }
    }
}

#[test]
fn a_cycle_round_a_vast_grid_is_found() {
    // A glider is back after 4 generations for each cell of the side, and each side divides 10^18 / 4.
    for side in ["20000", "1000000", "2000000000"] {
        let start = parse("#CXRLE Pos=0,0\nbo$2bo$3o!").with_rule(&rule(&format!("B3/S23:T{side}"))).unwrap();
        assert_eq!(summary(&after(&start, "1000000000000000400")), "1000000000000000400 5 100 100 3 3");
    }
}

#[test]
fn a_soup_fills_its_grid() {
    let soup = Soup::new(1);
    let on_a_torus = soup.pattern_with(&rule("B3/S23:T16,16"), &mut Control::new()).unwrap();
    assert_eq!(on_a_torus, soup.pattern().unwrap().with_edges(Edges::Wrap).unwrap());
    assert_eq!((on_a_torus.population(), on_a_torus.warnings()), (113u8.into(), &[][..]));
}

#[test]
fn explanations_count_the_rules_own_neighbours() {
    let explain = |text: &str, name: &str| parse(text).with_rule(&rule(name)).unwrap().explain();
    let von_neumann = explain("[[1,1],[1,0]]", "B2/SV").unwrap();
    assert!(von_neumann.contains("row 1, column 1: dead with 2 live neighbours, is born"), "{von_neumann}");
    assert!(explain("[[1,1],[1,0]]", "B2/SH").unwrap().contains("row 0, column 1: live with 1 live neighbour,"));
    assert_eq!(explain("o!", "B0/S").unwrap_err().kind(), ErrorKind::Unsupported);
    assert!(explain("[[1,0,0]]", "B0/S").unwrap().contains("row 0, column 2: dead with 0 live neighbours, is born"));
    let seam = explain("#CXRLE Pos=0,9\n3o!", "B3/S23:T0,20").unwrap();
    assert!(seam.contains("x 1, y -10: dead with 3 live neighbours, is born"), "{seam}");
}

#[test]
fn a_history_rule_that_the_user_gives_reads_its_states() {
    let read = Reader::new().rule(&rule("LifeHistory")).read(&b"x = 3, y = 1\nABC!"[..]).unwrap();
    assert_eq!(cells(&read), [(0, 0), (2, 0)].into());
}

fn stored_census(soups: u64, unsettled: u64, ranges: &str) -> String {
    format!(
        r#"{{"soups":{soups},"unsettled":{unsettled},"census":{{}},"version":1,"seed":"1","rule":"B3/S23","symmetry":"C1","ranges":[{ranges}],"samples":{{}},"longest":[],"unsettled_soups":[]}}"#
    )
}

#[test]
fn a_census_that_contradicts_itself_is_refused() {
    let fault = |text: &str| Census::from_json(text).unwrap_err().to_string();
    assert!(fault(&stored_census(5, 999, r#"["0","5"]"#)).contains("999 of its 5 soups"));
    assert!(fault(&stored_census(0, 0, r#"["5","0"]"#)).contains("backwards"));
    assert!(fault(&stored_census(5, 1, r#"["0","5"]"#)).contains("unsettled"));
    let mut census = Census::new(1, &Rule::life(), Symmetry::C1).unwrap();
    census.count(0..5).unwrap();
    assert!(fault(&census.to_json().replace(r#"["0","5"]"#, r#"["10","15"]"#)).contains("not in its ranges"));
}

/// With a quadratic merge this would take hours.
#[test]
fn censuses_of_many_ranges_merge() {
    const COUNT: u64 = 400_000;
    let every_second = |first: u64| {
        let ranges: Vec<_> =
            (0..COUNT).rev().map(|i| format!(r#"["{}","{}"]"#, 2 * i + first, 2 * i + first + 1)).collect();
        Census::from_json(&stored_census(COUNT, 0, &ranges.join(","))).unwrap()
    };
    let mut census = every_second(0);
    assert!(census.clone().merge(&every_second(2)).is_err());
    census.merge(&every_second(1)).unwrap();
    assert_eq!(census.to_json(), stored_census(2 * COUNT, 0, r#"["0","800000"]"#));
}

/// Looking at every pair would take minutes.
#[test]
fn long_rows_of_objects_are_identified() {
    let blocks = "2o3b".repeat(200_000);
    let Identity::Settles { lifespan: 1, census, .. } = parse(&format!("o9${blocks}${blocks}!")).identify().unwrap()
    else {
        panic!()
    };
    assert_eq!(census["xs4_33"], 200_000);

    let row = |cells: &str| cells.repeat(50_000);
    let fleet = format!("o9${}${}9${}${}${}!", row("2o6b"), row("2o6b"), row("bo6b"), row("2bo5b"), row("3o5b"));
    let Identity::Settles { lifespan: 1, census, .. } = parse(&fleet).identify().unwrap() else { panic!() };
    assert_eq!((census["xs4_33"], census["xq4_153"]), (50_000, 50_000));
}

/// Runs `work` under a control that is cancelled at its `polls`th poll, and says how that ended.
fn cancelled_at<T>(polls: u32, work: impl FnOnce(&mut Control) -> rpent::Result<T>) -> Option<ErrorKind> {
    let cancel = CancelHandle::new();
    let mut seen = 0;
    let mut control = Control::new().cancel_on(&cancel).on_progress(|_| {
        seen += 1;
        if seen == polls {
            cancel.cancel();
        }
    });
    work(&mut control).err().map(|error| error.kind())
}

#[test]
fn every_long_job_obeys_its_control() {
    let stopped = Some(ErrorKind::Cancelled);
    let soup = Soup::new(1).size(1500, 1500);
    let large = soup.pattern().unwrap();
    for format in ["rle", "cells", "lif", "life106", "mc", "apg", "json", "csv", "pbm", "pgm", "npy"] {
        let format = format.parse().unwrap();
        assert_eq!(cancelled_at(3, |control| large.write_with(format, Vec::new(), control)), stopped, "{format}");
        let mut bytes = Vec::new();
        if format != Format::Apgcode {
            large.write(format, &mut bytes).unwrap();
            assert_eq!(cancelled_at(4, |control| Reader::new().read_with(&bytes[..], control)), stopped, "{format}");
        }
    }
    let picture = Picture::new().size(4096, 4096).frames(1);
    assert_eq!(cancelled_at(5, |control| picture.write_png_with(&large, Vec::new(), control)), stopped);
    assert_eq!(cancelled_at(2, |control| picture.write_svg_with(&large, Vec::new(), control)), stopped);
    assert_eq!(cancelled_at(12, |control| picture.write_gif(&large, Vec::new(), control)), stopped);
    assert_eq!(cancelled_at(5, |control| soup.pattern_with(&Rule::life(), control)), stopped);
    assert_eq!(cancelled_at(5, |control| large.identify_with(Some(0), Options::new(), control)), stopped);

    // The polls come from within the first soups, which therefore are not counted.
    for threads in [1, 3] {
        let mut census = Census::new(1, &rule("B2/S"), Symmetry::C1).unwrap();
        assert_eq!(
            cancelled_at(3, |control| census.count_with(0..9, Options::new().threads(threads), control)),
            stopped
        );
        assert_eq!(census.soups(), 0);
    }
}

#[test]
fn a_cancelled_check_of_an_apgcode_is_not_a_warning() {
    let outcomes = (1..12)
        .map(|polls| cancelled_at(polls, |control| Reader::new().read_with(&b"xp9999_9jv0173h/b2s"[..], control)));
    assert!(outcomes.into_iter().all(|outcome| outcome == Some(ErrorKind::Cancelled)));
}

#[test]
fn a_rectangle_is_replaced_whole_or_not_at_all() {
    let mut roll = dice(4);
    let start = Soup::new(1).size(60, 60).pattern_with(&rule("Life:T200,150"), &mut Control::new()).unwrap();
    let plane = start.clone().without_edges().unwrap();
    for (engine, start) in
        [(Engine::Dense, &start), (Engine::Tiles, &start), (Engine::Tiles, &plane), (Engine::HashLife, &plane)]
    {
        let (mut whole, mut one_by_one) = (on(engine, start), on(engine, start));
        for _ in 0..12 {
            let rect = Rect::new(roll(-100..0), roll(-75..0), roll(1..101) as u64, roll(1..76) as u64);
            let new: Vec<u8> = (0..rect.width * rect.height).map(|_| roll(0..2) as u8).collect();
            let before = whole.to_pattern().unwrap();
            let mut faulty = new.clone();
            *faulty.last_mut().unwrap() = 2;
            assert!(whole.copy_from(rect, &faulty, &mut Control::new()).is_err());
            assert!(cancelled_at(1, |control| whole.copy_from(rect, &new, control)).is_some());
            assert_eq!(whole.to_pattern().unwrap(), before);

            whole.copy_from(rect, &new, &mut Control::new()).unwrap();
            for (i, &cell) in (0..).zip(&new) {
                one_by_one.set(rect.x + i % rect.width as i64, rect.y + i / rect.width as i64, cell == 1).unwrap();
            }
            let generations = roll(0..40) as u64;
            [&mut whole, &mut one_by_one].into_iter().for_each(|universe| universe.advance(generations).unwrap());
            assert_eq!(whole.to_pattern().unwrap(), one_by_one.to_pattern().unwrap(), "{engine}");
        }
    }
}

#[test]
fn what_other_programs_would_misread_brings_a_warning() {
    let warning = |text: &str, format: Format| parse(text).write(format, std::io::sink()).unwrap().join("\n");
    assert!(warning("o3000000000bo!", Format::Rle).contains("Golly"));
    assert!(warning("#CXRLE Pos=2147483647,0\n2o!", Format::Rle).contains("Golly"));
    assert!(warning("o20000bo!", Format::Plaintext).contains("Golly"));
    assert!(warning("x = 1, y = 1, rule = B0/S\no!", Format::Macrocell).contains("Golly"));
    assert_eq!(warning("x = 1, y = 1, rule = B0/S8\no!", Format::Macrocell), "");

    assert_eq!(parse("#N 1 2\n#C 3-4\no!").to_text(Format::Life106).unwrap(), "#Life 1.06\n0 0\n");
    assert!(warning("#C 3-4\no!", Format::Life106).contains("comments"));
}

#[test]
fn long_comments_are_wrapped() {
    let pattern = parse("bo$2bo$3o!").with_name(&"é".repeat(9000)).with_comment(&"3o$ ".repeat(9000));
    let characters =
        |pattern: &Pattern| format!("{}{}", pattern.name().unwrap(), pattern.comments().concat()).replace(' ', "");
    for format in [Format::Rle, Format::Macrocell, Format::Plaintext, Format::Life105] {
        let text = pattern.to_text(format).unwrap();
        assert!(text.lines().all(|line| line.len() < 10_000));
        let back = parse(&text);
        assert!(cells(&back) == GLIDER.into() && characters(&back) == characters(&pattern), "{format}");
        assert!(back.to_text(format).unwrap() == text, "{format}");
    }
}

#[test]
fn gzip_may_be_padded_and_in_parts() {
    let parts = [gzip(b"bo$2bo$"), gzip(b"3o!"), vec![0; 10_240]].concat();
    assert_eq!(cells(&Reader::new().read(&parts[..]).unwrap()), GLIDER.into());
    refused([&parts[..], b"and then some more"].concat(), "gzip");
    assert!(Reader::new().read((&parts[..]).chain(std::io::repeat(0))).is_err());
}

#[test]
fn the_limit_on_leading_comments_is_named() {
    refused(format!("{}3o!", "#C and so on\n".repeat(400_000)), "within the first 4 MiB");
}

#[test]
fn a_board_that_has_not_grown_is_not_said_to_have_moved() {
    let block = after(&parse("[[1,1],[1,1]]").without_edges().unwrap(), "1");
    assert!(block.write(Format::Json, Vec::new()).unwrap().is_empty());
}
