//! States in pattern files, rule files, and where those are found.

use std::fs;

use rpent::{Control, ErrorKind, Format, Pattern, Reader, Rule};

use super::families::{LOCAL, LONG_RANGE};
use super::{pattern, soup, states_of};
use crate::support::{after, dice, gzip, parse, refused, zip};

/// State 1 becomes another, which tells which file was used.
fn turning_into(state: u8) -> String {
    format!("@RULE Turn\n@TABLE\nn_states:9\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,{state}\n")
}

const ONE_CELL: &str = "x = 1, y = 1, rule = Turn\nA!\n";

fn turns_into(pattern: &Pattern) -> u8 {
    states_of(&after(pattern, "1"))[&(0, 0)]
}

#[test]
fn rules_are_spelled_as_golly_spells_them() {
    for (given, canonical) in [
        ("B2/S/3", "/2/3"),
        ("b2/s345/c4:t20", "345/2/4:T20,20"),
        ("g3b2s", "/2/3"),
        ("brians brain", "/2/3"),
        ("Star Wars", "345/2/4"),
        ("bosco", "R5,C0,M1,S34..58,B34..45,NM"),
        ("5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM"),
        ("r2,c2,s7,5-6,2,b,nm", "R2,C0,S2,5-7,B"),
        ("R5,C0,S1,B1:T4,0", "R5,C0,S1,B1:T10,10"),
        ("R5,C0,S1,B1:T", "R5,C0,S1,B1"),
        ("B3/S23history", "LifeHistory"),
        ("b36/s23SUPER:P9,8", "B36/S23Super:P9,8"),
        ("LifeInvestigator", "LifeInvestigator"),
        ("jvn-32", "Nobili32"),
        ("wireworld", "WireWorld"),
        ("Langton's ant", "Langtons-Ant"),
        ("B2o/S2m34H", "B2o/S2m34H"),
        ("B2omp/S2-mH", "B2/S2opH"),
    ] {
        assert_eq!(Reader::new().keep_states().find_rule(given).unwrap().to_string(), canonical);
    }
}

#[test]
fn each_format_that_has_states_keeps_them() {
    let mut roll = dice(1);
    for family in [&LOCAL[..], &LONG_RANGE].concat().repeat(3) {
        let case = family(&mut roll);
        let rule = case.rule_on("");
        let start = pattern(&rule, &soup(&mut roll, case.states, -70..-20, 3..40));
        let mut checkpoint = Vec::new();
        start.write_checkpoint(&mut checkpoint, &mut Control::new()).unwrap();
        // The reader is not told of any rule file.
        for bytes in
            [start.to_text(Format::Rle).unwrap().into(), start.to_text(Format::Macrocell).unwrap().into(), checkpoint]
        {
            let back = Reader::new().keep_states().read(&gzip(&bytes)[..]).unwrap();
            assert!(back == start && back.rule() == &rule && back.warnings().is_empty(), "{rule}");
        }
        for format in [Format::Json, Format::Csv, Format::Npy].into_iter().filter(|_| case.states > 2) {
            let mut bytes = Vec::new();
            start.write(format, &mut bytes).unwrap();
            let back = Reader::new().rule(&rule).read(&bytes[..]).unwrap();
            assert!(states_of(&back).into_values().eq(states_of(&start).into_values()), "{rule} as {format}");
        }
    }
}

#[test]
fn the_letters_of_states() {
    let row = |pattern: &Pattern| states_of(pattern).into_values().collect::<Vec<_>>();
    assert_eq!(row(&parse("x = 7, y = 1, rule = /2/256\nAX2pAqAyO.o!")), [1, 24, 25, 25, 49, 255, 1]);
    assert_eq!(row(&parse("#MCell 4.20\n#GAME Generations\n#RULE /2/60\n#L AXaA\n#L 2bA")), [1, 24, 25, 49, 49]);
    // The first state above 1 comes after many cells.
    let late = states_of(&parse("#CXRLE Pos=-37,-70\nx = 99, y = 41, rule = /2/3\n99A40$3.A90B!"));
    let first_row = (-37..62).map(|x| ((x, -70), 1));
    assert_eq!(late, first_row.chain([((-34, -30), 1)]).chain((-33..57).map(|x| ((x, -30), 2))).collect());
    refused("x = 2, y = 1, rule = /2/3\nAC!", "line 2, column 2: a cell has state 3");
    refused("#MCell 4.20\n#GAME Generations\n#RULE /2/3\n#L AC", "state 3");
    refused("[M2]\n#R /2/3\n1 0 1 3 0\n", "state 3");
    refused(format!("x = 1, y = 1, rule = Turn\nX!\n{}", turning_into(2)), "line 2, column 1: a cell has state 24");
    assert!(parse("x = 1, y = 1, rule = /2/3\nB!").with_rule(&Rule::life()).is_err());
}

#[test]
fn history_is_its_live_cells_unless_its_states_are_kept() {
    let text = "x = 4, y = 1, rule = LifeHistory\nACED!";
    assert_eq!((parse(text).rule(), parse(text).population()), (&Rule::life(), 3u8.into()));
    let kept = Reader::new().keep_states().read(text.as_bytes()).unwrap();
    assert_eq!(after(&kept, "1").to_text(Format::Rle).unwrap().lines().last(), Some(".A$BC2D$.A!"));
    let plain = "x = 3, y = 1, rule = B36/S23\n3o!";
    assert_eq!(Reader::new().keep_states().read(plain.as_bytes()).unwrap(), parse(plain));
}

#[test]
fn the_nearest_rule_file_is_used() {
    let [given, own] = [0; 2].map(|_| tempfile::tempdir().unwrap());
    let path = own.path().join("pattern");
    fs::write(given.path().join("Turn.rule"), turning_into(4)).unwrap();
    fs::write(own.path().join("Turn.rule"), turning_into(5)).unwrap();
    let embedded = format!("{ONE_CELL}{}", turning_into(2));
    let in_zip = turning_into(3);
    for (contents, state) in [
        (zip(&[("one.rle", &embedded), ("Turn.rule", &in_zip)]), 2),
        (zip(&[("one.rle", ONE_CELL), ("deep/down/Turn.rule", &in_zip)]), 3),
        (ONE_CELL.into(), 4),
    ] {
        fs::write(&path, contents).unwrap();
        assert_eq!(turns_into(&Reader::new().rules(given.path()).load(&path).unwrap()), state);
    }
    assert_eq!(turns_into(&Pattern::load(&path).unwrap()), 5);

    fs::remove_file(own.path().join("Turn.rule")).unwrap();
    let error = Pattern::load(&path).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(
        ["'Turn.rule'", own.path().to_str().unwrap()].iter().all(|part| error.to_string().contains(part)),
        "{error}"
    );
}

#[test]
fn a_name_does_not_lead_out_of_a_folder() {
    let outer = tempfile::tempdir().unwrap();
    let inner = outer.path().join("inner");
    fs::create_dir(&inner).unwrap();
    fs::write(outer.path().join("Turn.rule"), turning_into(2)).unwrap();
    for name in ["../Turn", "..\\Turn", outer.path().join("Turn").to_str().unwrap()] {
        assert!(Reader::new().rules(&inner).find_rule(name).is_err(), "{name}");
    }
}

#[test]
fn a_rule_file_as_people_save_it() {
    let clean = turning_into(2);
    for file in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', " \t\n\n"),
        format!("\u{feff}{}", clean.trim_end()),
        clean.replace("1,0,0,2", "1 0 0 2 # turn"),
        clean.replace("1,0,0,2", "1002"),
        clean.replace("@TABLE", "@table"),
        clean.replace("1,0,0,2", "var a{0,3}\nvar b=a\n1, a, b, 2"),
        clean.replace(':', " : ").replace("oneD", "oned"),
        format!("{clean}@ICONS\nXPM\n\"7 7 2 1\"\n@TREE\nnonsense\n"),
    ] {
        let rule = Rule::from_rule_file(&file).unwrap_or_else(|error| panic!("{error} in {file}"));
        assert_eq!(turns_into(&Reader::new().knowing(&rule).read(ONE_CELL.as_bytes()).unwrap()), 2, "{file}");
    }
}

#[test]
fn a_fault_in_a_rule_file_is_named_with_its_line() {
    let tree = "@RULE T\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n";
    assert!(Rule::from_rule_file(tree).is_ok());
    let table = turning_into(2);
    for (file, parts) in [
        (table.replace("1,0,0,2", "1,0,0,9"), ["line 6", "9"]),
        (table.replace("1,0,0,2", "1,0,x,2"), ["line 6", "'x'"]),
        (table.replace("1,0,0,2", "1,0,2"), ["line 6", "4"]),
        (table.replace("1,0,0,2", "var a={1,2}\n1,0,0,a"), ["line 7", "next state"]),
        (table.replace("1,0,0,2", "0,0,0,2"), ["state 0", "fill"]),
        (table.clone() + "symmetries:reflect", ["line 7", "one of each setting"]),
        (table.replace(":9", ":257"), ["line 3", "256"]),
        (table.replace("none", "rotate4"), ["line 5", "rotate4"]),
        (table.replace("oneDimensional", "Margolus"), ["line 4", "Margolus"]),
        (tree.replace("3 1 1", "3 1 4"), ["line 8", "4"]),
        (tree.replace("5 3 3\n", ""), ["5", "4"]),
    ] {
        let error = Rule::from_rule_file(&file).unwrap_err().to_string();
        assert!(parts.iter().all(|part| error.contains(part)), "{error}");
    }
}

#[test]
fn a_vast_table_is_refused() {
    let every: Vec<String> = (0..256).map(|state| state.to_string()).collect();
    let variables: String = ["a", "b", "c", "d"].map(|name| format!("var {name}={{{}}}\n", every.join(","))).concat();
    let file = format!(
        "@RULE Vast\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:permute\n{variables}1,a,a,b,b,c,c,d,d,2\n"
    );
    assert_eq!(Rule::from_rule_file(&file).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn colours_and_names() {
    let colours =
        |sections: &str| Rule::from_rule_file(&(turning_into(2) + sections)).unwrap().colors().unwrap().to_vec();
    assert_eq!([colours("")[1], colours("")[8]], [[255, 0, 0], [255, 255, 0]]);
    let given = colours("@COLORS\n0 0 0 0 70 140\n2 1 2 3 green\n200 9 9 9\n");
    assert_eq!(given[1..4], [[0, 0, 0], [1, 2, 3], [0, 20, 40]]);
    let named = Rule::from_rule_file(&(turning_into(2) + "@NAMES\n1 the first\n")).unwrap();
    assert_eq!([1, 2].map(|state| named.state_name(state)), [Some("the first"), None]);
    assert_eq!(Rule::life().colors(), None);
}

#[test]
fn a_rule_files_free_text_is_not_taken_for_markup() {
    for text in ["```\nfoo\n```", "# ```", "[code]\n[/code]", "> quoted `3o!`", "x = 3, y = 3\n[M2]\n#R B2/S"] {
        let rule = Rule::from_rule_file(&turning_into(2).replace("@TABLE", &format!("{text}\n@TABLE"))).unwrap();
        let start = pattern(&rule, &[((0, 0), 1), ((5, 0), 2)].into());
        for format in [Format::Rle, Format::Macrocell] {
            let back = parse(&start.to_text(format).unwrap());
            assert!(back == start && back.warnings().is_empty(), "{text} as {format}");
        }
    }
}

#[test]
fn an_edited_rule_file_is_used_if_it_is_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let saved = format!("{ONE_CELL}{}", turning_into(2));
    let reader = Reader::new().rules(folder.path());
    fs::write(folder.path().join("Turn.rule"), turning_into(2).replace(',', ", ")).unwrap();
    assert!(reader.read(saved.as_bytes()).unwrap().warnings().is_empty());

    fs::write(folder.path().join("Turn.rule"), turning_into(3)).unwrap();
    let old = reader.read(saved.as_bytes()).unwrap();
    assert!(turns_into(&old) == 2 && old.warnings()[0].contains("Turn.rule"));
    assert_eq!(turns_into(&reader.clone().rule_named("Turn").read(saved.as_bytes()).unwrap()), 3);
    assert_eq!(turns_into(&reader.knowing(old.rule()).read(ONE_CELL.as_bytes()).unwrap()), 3);
    assert_eq!(
        turns_into(&Reader::new().knowing(old.rule()).rules(folder.path()).read(ONE_CELL.as_bytes()).unwrap()),
        2
    );
}

#[test]
fn a_file_cannot_take_the_name_of_a_two_state_rule() {
    let folder = tempfile::tempdir().unwrap();
    let seeds = "@RULE Seeds\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:permute\n0110000001\n\
                 var a={0,1}\nvar b=a\nvar c=a\nvar d=a\nvar e=a\nvar f=a\nvar g=a\nvar h=a\n1,a,b,c,d,e,f,g,h,0\n";
    let reader = Reader::new().rules(folder.path());
    for name in ["Seeds.rule", "Maze.rule"] {
        fs::write(folder.path().join(name), seeds).unwrap();
    }
    assert_eq!(reader.find_rule("Seeds").unwrap().to_string(), "B2/S");
    assert!(reader.find_rule("Maze").unwrap_err().to_string().contains("Maze.rule"));
    assert!(reader.find_rule("Maze.rule").unwrap_err().to_string().contains("without '.rule'"));
    refused(seeds, "this is a rule file");
}

#[test]
fn states_as_people_type_them() {
    let read = |rule: &str, text: &str| Reader::new().rule_named(rule).read(text.as_bytes()).unwrap();
    let expected = states_of(&read("WireWorld", "[[0,2,1,0],[3,3,3,3]]"));
    for text in [".21.\n3333", "0210\n3333", "0 2 1 0\n3 3 3 3", "0,2.0,1,0\r\n3,3,3,3\r\n", ".BA$4C!"] {
        let pattern = read("WireWorld", text);
        assert!(states_of(&pattern) == expected && pattern.warnings().is_empty(), "{text}");
    }
    assert_eq!(states_of(&read("WireWorld", "BA2C!")), states_of(&read("WireWorld", "2133")));
    for slip in ["n/a,2,1\n3,3,3", "0,2,1\n3,NaN,3\n0,0,3", "0,2,1\n3,3,2.5"] {
        let error = Reader::new().rule_named("WireWorld").read(slip.as_bytes()).unwrap_err();
        assert!(error.message().contains("a state from 0 to 3"), "{error}");
    }
    assert!(!read("WireWorld", ".1.\n111").is_board());
    assert!(read("/2/256", "110\n101").warnings()[0].contains("commas"));
    let beside_wireworld = Reader::new().knowing(&"WireWorld:T9,9".parse().unwrap());
    assert_eq!(states_of(&beside_wireworld.read(&b"0210\n3333"[..]).unwrap()), expected);
}
