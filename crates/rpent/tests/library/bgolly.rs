//! Holds rpent to Golly, cell for cell and at absolute positions.

use std::process::Command;

use rpent::{Engine, Format, Options, Pattern, Universe};

use crate::support::{Cells, Roll, after, cells, dice, parse};

/// The cells that bgolly has after reading `file` and stepping it.
fn bgolly(file: &str, generations: i64) -> Cells {
    const REACH: i64 = 400;
    let folder = tempfile::tempdir().unwrap();
    let steps = "step 1\n".repeat(generations as usize);
    std::fs::write(folder.path().join("pattern"), file).unwrap();
    std::fs::write(folder.path().join("script"), format!("{steps}copy -{REACH} -{REACH} {REACH} {REACH}\nshowcut\n"))
        .unwrap();
    let algorithm = if file.starts_with("[M2]") { "HashLife" } else { "QuickLife" };
    let output =
        Command::new("bgolly").args(["-a", algorithm, "--exec", "script", "pattern"]).current_dir(&folder).output();
    let output = output.expect("bgolly should be installed");
    assert!(output.status.success(), "{output:?}\n{file}");
    let output = String::from_utf8(output.stdout).unwrap();
    assert!(!output.contains("Fatal"), "{output}\n{file}");
    let cell = |line: &str| {
        line.split_once(' ').and_then(|(x, y)| Some((x.parse::<i64>().ok()? - REACH, y.parse::<i64>().ok()? - REACH)))
    };
    output.lines().filter_map(cell).collect()
}

fn random_rule(family: usize, roll: Roll) -> String {
    let mut some_of = |from: &str| from.chars().filter(|_| roll(0..5) < 2).collect::<String>();
    let mut hensel = || {
        let letters = ["ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce"];
        (1..)
            .zip(letters)
            .map(|(count, letters)| (count, some_of(letters)))
            .filter(|(_, some)| !some.is_empty())
            .map(|(count, some)| format!("{count}{some}"))
            .collect::<String>()
    };
    match family {
        0 => "B3/S23".into(),
        1 => format!("B{}/S{}", hensel(), hensel()),
        2 => format!("B0{}/S{}", hensel(), hensel()),
        3 => format!("B{}/S{}", some_of("12345678"), some_of("012345678")),
        4 => format!("B0{}/S{}", some_of("12345678"), some_of("012345678")),
        5 => format!("B{}/S{}V", some_of("01234"), some_of("01234")),
        6 => format!("B{}/S{}H", some_of("0123456"), some_of("0123456")),
        7 => format!("W{}", 2 * roll(0..128)),
        _ => {
            let digits = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
            format!(
                "MAP{}A",
                (1..[86, 22, 6][family - 8]).map(|_| char::from(digits[roll(0..64) as usize])).collect::<String>()
            )
        }
    }
}

#[test]
#[ignore = "needs bgolly, from Debian's golly package"]
fn random_rules_on_every_grid() {
    let mut roll = dice(1);
    let grids = [
        "", ":PW,H", ":TW,H", ":TW+3,H", ":TW,H-2", ":T0,H", ":TW,0", ":PW,0", ":KW*,H", ":KW,H*", ":KW*+1,H",
        ":KW,H*+1", ":CW,H", ":SW",
    ];
    for (family, grid) in (0..11).flat_map(|family| grids.repeat(3).into_iter().map(move |grid| (family, grid))) {
        let largest = [5, 20, 110][roll(0..3) as usize];
        let grid = grid.replace('W', &roll(1..largest).to_string()).replace('H', &roll(1..largest).to_string());
        let rule = format!("{}{grid}", random_rule(family, &mut roll));
        let soup: Vec<_> = (0..6000).map(|_| (roll(-60..60), roll(-60..60))).collect();
        let start = Pattern::from_cells(soup).unwrap().with_rule(&rule.parse().unwrap()).unwrap();
        let generations = roll(1..40);
        // bgolly gets the rule as it was typed, so that our spelling of it is tested too.
        let expected =
            bgolly(&start.to_text(Format::Rle).unwrap().replace(&start.rule().to_string(), &rule), generations);
        for engine in [Engine::Auto, Engine::Dense, Engine::Tiles, Engine::HashLife] {
            let Ok(mut universe) = Universe::with_options(&start, Options::new().engine(engine)) else {
                assert!(matches!(engine, Engine::Dense | Engine::HashLife), "{rule} on {engine}");
                continue;
            };
            universe.advance(generations as u64).unwrap();
            assert!(cells(&universe.to_pattern().unwrap()) == expected, "{rule} after {generations} on {engine}");
        }
    }
}

#[test]
#[ignore = "needs bgolly, from Debian's golly package"]
fn bgolly_reads_what_we_write() {
    let mut roll = dice(2);
    for family in 0..11 {
        let soup: Vec<_> = (0..900).map(|_| (roll(-90..-20), roll(5..50))).collect();
        let rule = random_rule(family, &mut roll) + ["", ":T200,150"][family % 2];
        let start = after(&Pattern::from_cells(soup).unwrap().with_rule(&rule.parse().unwrap()).unwrap(), "2");
        let expected = cells(&after(&start, "3"));
        // Only bgolly's HashLife reads macrocell. It has no B0, and it steps a MAP rule wrongly
        // after reading any macrocell file, even one of its own.
        let macrocell = !rule.starts_with("B0") && !rule.starts_with("MAP");
        let formats = [
            (Format::Rle, true),
            (Format::Life105, true),
            (Format::Macrocell, macrocell),
            (Format::Life106, family == 0),
        ];
        for (format, _) in formats.into_iter().filter(|&(_, applies)| applies) {
            assert!(
                bgolly(&start.clone().with_name("A name").to_text(format).unwrap(), 3) == expected,
                "{rule} as {format}"
            );
        }
        let picture = start.with_name("A name").to_text(Format::Plaintext).unwrap();
        assert_eq!(bgolly(&picture, 0), cells(&parse(&picture)));
    }
}

#[test]
#[ignore = "needs bgolly, from Debian's golly package"]
fn files_are_placed_as_in_golly() {
    for grid in ["", ":P9,8", ":T10,7", ":T0,9", ":S4"] {
        for size in ["x = 3, y = 3", "x = 4, y = 6", "x = 0, y = 0", "x = 30, y = 3", "x = 3, y = 0"] {
            let file = format!("{size}, rule = B3/S23{grid}\nbo$2bo$3o!\n");
            assert_eq!(cells(&parse(&file)), bgolly(&file, 0), "{file}");
        }
    }
    for board in ["", "#BOARD 10x9\n#WRAP 1\n", "#BOARD 11x12\n#WRAP 0\n"] {
        for data in [".A$..A$3A", "4A$A", "$2.A.A$4.A"] {
            let file = format!("#MCell 4.20\n#GAME Life\n#RULE 23/36\n{board}#L {data}\n");
            assert_eq!(cells(&after(&parse(&file), "2")), bgolly(&file, 2), "{file}");
        }
    }
}
