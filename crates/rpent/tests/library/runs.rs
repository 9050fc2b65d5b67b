//! Runs with known results, and which engine has them.

use std::path::Path;

use rpent::{Control, Edges, Engine, ErrorKind, Format, Options, Pattern, Rule, Soup, Universe};

use crate::support::{GLIDER, after, cells, on_engine, parse, repeating_nodes, summary};

fn builtin(name: &str) -> Pattern {
    Pattern::builtin(name).unwrap()
}

#[test]
fn published_figures() {
    for engine in [Engine::Auto, Engine::Tiles, Engine::HashLife] {
        for (name, generations, population) in
            [("r-pentomino", 1103, 116u32), ("acorn", 5206, 633), ("rabbits", 17331, 1744)]
        {
            let mut universe = on_engine(engine, &builtin(name));
            universe.advance(generations).unwrap();
            assert_eq!(universe.population(), population.into());
        }
    }
}

#[test]
fn a_glider_moves_a_quarter_of_10_to_the_30() {
    let far = format!("25{}", "0".repeat(28));
    assert_eq!(summary(&after(&builtin("glider"), "1e30")), format!("1{} 5 {far} {far} 3 3", "0".repeat(30)));
}

/// The figure is bgolly's.
#[test]
fn the_gosper_gun_at_10_to_the_18() {
    assert_eq!(after(&builtin("gosper-gun"), "1e18").population().to_string(), "166666666666666713");
}

#[test]
fn files_as_people_save_them() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    assert_eq!(table.lines().count(), 26);
    for row in table.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>()) {
        assert_eq!(
            summary(&after(&Pattern::load(folder.join(row[0])).unwrap(), row[1])),
            row[2..].join(" "),
            "{}",
            row[0]
        );
    }
}

#[test]
fn the_automatic_engine_follows_the_pattern() {
    let mut soup = Universe::from_pattern(&Soup::new(1).size(512, 512).pattern().unwrap());
    soup.advance(500).unwrap();
    assert_eq!(soup.engine(), Engine::Tiles);
    soup.advance(1 << 30).unwrap();
    assert_eq!(soup.engine(), Engine::HashLife);

    let mut board = Universe::from_pattern(&Soup::new(1).size(512, 512).board().unwrap());
    board.advance(500).unwrap();
    assert_eq!(board.engine(), Engine::Dense);

    // A blinker in every 8×8 square of 2^20 × 2^20.
    let nodes = repeating_nodes(20);
    let mut engines = Vec::new();
    let mut repetitive = Universe::from_pattern(&parse(&format!("[M2]\n$$.***$\n{nodes}")));
    repetitive.advance_with(999u32, &mut Control::new().on_progress(|progress| engines.push(progress.engine))).unwrap();
    assert!(!engines.is_empty() && engines.iter().all(|&engine| engine == Engine::HashLife));
}

#[test]
fn a_forced_engine_says_what_it_cannot_run() {
    for (engine, rule) in [(Engine::Dense, "Life"), (Engine::Dense, "Life:K9*,9"), (Engine::HashLife, "Life:T9,9")] {
        let pattern = builtin("glider").with_rule(&rule.parse().unwrap()).unwrap();
        assert_eq!(
            Universe::with_options(&pattern, Options::new().engine(engine)).unwrap_err().kind(),
            ErrorKind::Unsupported
        );
    }
}

#[test]
fn boards_and_patterns_turn_into_each_other() {
    let board = parse("[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]");
    let as_rle = board.to_text(Format::Rle).unwrap();
    assert_eq!(as_rle, "#CXRLE Pos=-1,-2\nx = 3, y = 3, rule = B3/S23:P3,4\nbo$2bo$3o!\n");
    assert_eq!(
        after(&parse(&as_rle), "3").to_text(Format::Json).unwrap(),
        after(&board, "3").to_text(Format::Json).unwrap()
    );

    let framed = parse("x = 7, y = 5\nbo$2bo$3o!").with_edges(Edges::Wrap).unwrap();
    assert_eq!(framed.rule().to_string(), "B3/S23:T7,5");
    assert_eq!(cells(&framed), GLIDER.map(|(x, y)| (x - 3, y - 2)).into());

    let mut json = Vec::new();
    let notes = after(&parse("[[1,1,1]]").without_edges().unwrap(), "1").write(Format::Json, &mut json).unwrap();
    assert_eq!(json, b"[[0,1,0],[0,1,0],[0,1,0]]\n");
    assert_eq!(notes, ["the old top-left cell is now at row 1, column 0"]);

    let strobing = board.with_rule(&"B0/S".parse().unwrap()).unwrap();
    assert!(strobing.to_text(Format::Rle).is_err() && strobing.without_edges().is_err());
}

/// A glider that heads each way.
const GLIDERS: [&str; 4] = ["bo$2bo$3o!", "bo$o$3o!", "3o$2bo$bo!", "3o$o$bo!"];

#[test]
fn the_tiles_stop_where_machine_integers_do_and_the_automatic_engine_goes_on() {
    let edge = (1i64 << 61) - 12;
    for (glider, x, y) in [(0, edge, 0), (0, 0, edge), (3, -edge, 0), (3, 0, -edge)] {
        let start = parse(&format!("#CXRLE Pos={x},{y}\n{}", GLIDERS[glider]));
        let mut tiles = on_engine(Engine::Tiles, &start);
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
        let start = parse("#CXRLE Pos=0,0\nbo$2bo$3o!").with_rule(&format!("B3/S23:T{side}").parse().unwrap()).unwrap();
        assert_eq!(summary(&after(&start, "1000000000000000400")), "1000000000000000400 5 100 100 3 3");
    }
}

#[test]
fn a_board_that_has_not_grown_is_not_said_to_have_moved() {
    let block = after(&parse("[[1,1],[1,1]]").without_edges().unwrap(), "1");
    assert!(block.write(Format::Json, Vec::new()).unwrap().is_empty());
}
