//! Awkward and extreme inputs. Each gives the exact answer, or an error that names its cause.

use std::io::Read;

use rpent::{BigUint, ErrorKind, Format, Options, Reader, Rect, Universe};

use crate::support::{GLIDER, after, cells, gzip, parse, refused, repeating_nodes, summary, warned};

/// A macrocell file of this level, with one picture held in one corner.
fn in_a_corner(picture: &str, top_level: u32) -> String {
    let nodes: String = (4..=top_level).map(|level| format!("{level} {} 0 0 0\n", level - 3)).collect();
    format!("[M2]\n{picture}\n{nodes}")
}

mod size {
    use super::*;

    #[test]
    fn coordinates_and_generations_of_any_size() {
        let far = after(&parse("#CXRLE Gen=18446744073709551616\nbo$2bo$3o!"), "4e30");
        assert_eq!(far.generation().to_string(), "4000000000018446744073709551616");
        for format in [Format::Rle, Format::Macrocell] {
            assert_eq!(summary(&parse(&far.to_text(format).unwrap())), summary(&far));
        }
        assert_eq!(far.bounds().unwrap().to_rect().unwrap_err().kind(), ErrorKind::TooLarge);
        assert!(Universe::from_pattern(&far).set(i64::MAX, 0, true).is_err());
        assert!(Universe::from_pattern(&far).cells(Rect::new(i64::MAX, 0, u64::MAX, 1)).is_err());

        let deep = parse(&in_a_corner(".*$..*$***$", 1000));
        assert_eq!(after(&deep, "4").bounds().unwrap().x() - deep.bounds().unwrap().x(), 1.into());
        assert_eq!(parse(&deep.to_text(Format::Macrocell).unwrap()), deep);
    }

    #[test]
    fn populations_of_any_size() {
        let full = parse(&format!("[M2]\n{}\n{}", "********$".repeat(8), repeating_nodes(40)));
        assert_eq!(full.population(), BigUint::from(1u8) << 80);
        // The corners survive, and a row is born along each side but for its ends.
        assert_eq!(after(&full, "1").population(), (4 + 4 * ((1u64 << 40) - 2)).into());
        for format in [Format::Rle, Format::Plaintext, Format::Life105, Format::Life106, Format::Json, Format::Csv] {
            assert!(full.to_text(format).unwrap_err().to_string().contains(".mc"));
        }
        assert_eq!(full.with_rule(&"Life:T100,70".parse().unwrap()).unwrap().population(), 7000u32.into());
    }

    #[test]
    fn huge_runs_and_gaps() {
        refused("99999999999o!", "at most");
        refused(format!("{}o!", "9".repeat(30)), "2^61");
        refused(format!("{}o!", "2000000000000000000b".repeat(10)), "2^61");
        assert_eq!(summary(&parse("o4000000000bo!")), "0 2 0 0 4000000002 1");
        assert_eq!(
            parse("o4000000000$o!").to_text(Format::Rle).unwrap(),
            "x = 1, y = 4000000001, rule = B3/S23\no4000000000$o!\n"
        );
        assert_eq!(
            summary(&parse("#CXRLE Pos=9223372036854775807,0\nx = 3, y = 1\n2bo!")),
            "0 1 9223372036854775809 0 1 1"
        );
    }

    #[test]
    fn headers_are_not_believed() {
        for size in ["x = 2000000000, y = 2000000000", "x = 1, y = 1"] {
            assert_eq!(cells(&parse(&format!("{size}\nbo$2bo$3o!"))), GLIDER.into());
        }
    }

    #[test]
    fn a_vast_grid_costs_what_its_pattern_does() {
        let glider = parse("#CXRLE Pos=0,0\nx = 3, y = 3, rule = B3/S23:T2000000000,2000000000\nbo$2bo$3o!");
        assert_eq!(cells(&after(&glider, "8000000004")), GLIDER.map(|(x, y)| (x + 1, y + 1)).into());
        refused("x = 1, y = 1, rule = B3/S23:T2000000001,5\no!", "at most 2000000000");
    }

    #[test]
    fn a_cycle_on_a_vast_grid_is_found_even_after_hashlife_has_it() {
        let oscillators = parse(&format!(
            "#CXRLE Pos=0,0\nx = 0, y = 0, rule = B3/S23:T2000000000,2000000000\n{}!",
            "2bo4bo$2ob4ob2o$2bo4bo40$".repeat(500)
        ));
        assert_eq!(after(&oscillators, "15e40"), oscillators);
    }

    #[test]
    fn endless_input() {
        refused(format!("#CXRLE Gen={}\no!", "1".repeat(1_000_000)), "digits");
        let endless = b"x = 1, y = 1\n".chain(std::io::repeat(b'\n'));
        assert_eq!(Reader::new().read(endless).unwrap_err().kind(), ErrorKind::TooLarge);
        let cramped = Reader::new().options(Options::new().max_memory(1 << 20));
        assert_eq!(
            cramped.read(b"x = 1, y = 1\n".chain(std::io::repeat(b'o'))).unwrap_err().kind(),
            ErrorKind::OutOfMemory
        );
    }

    #[test]
    fn what_never_changes_is_immediate() {
        assert_eq!(after(&parse("2o$2o!"), "1e100"), parse("2o$2o!"));
        let empty = after(&parse("x = 0, y = 0, rule = B0/S\n!"), "10^100");
        assert_eq!((empty.bounds(), empty.generation().to_string().len()), (None, 101));
    }
}

mod macrocell {
    use super::*;

    #[test]
    fn bad_nodes() {
        for (line, cause) in [
            ("4 2 0 0 0", "line 3, column 3: node 2 is not defined"),
            ("4 0 9 0 0", "node 9"),
            ("4 -1 0 0 0", "five whole numbers"),
            ("4 1 0 0", "five whole numbers"),
            ("5 1 0 0 0", "needs level 4"),
            ("0 0 0 0 0", "at least 1"),
            ("4000000000 0 0 0 0", "at most"),
            ("*********$", "8 cells wide"),
            ("$$$$$$$$*", "8 tall"),
            ("*o$", "not 'o'"),
            ("1 0 2 0 0", "state 2"),
        ] {
            refused(format!("[M2]\n*$\n{line}\n"), cause);
        }
        refused(in_a_corner("*$", 100_000), "at most 1196");
    }

    #[test]
    fn small_roots_and_spare_nodes() {
        assert_eq!(cells(&parse("[M2]\n*$")), [(-4, -3)].into());
        assert_eq!(cells(&parse("[M2]\n1 0 0 0 1")), [(0, 1)].into());
        assert_eq!(cells(&parse("[M2]\n#R LifeHistory\n1 1 2 3 4\n2 1 0 0 0")), [(-2, -1), (-2, 0)].into());
        assert_eq!(parse("[M2]\n#R B3/S23\n").bounds(), None);
        assert_eq!(
            cells(&parse("[M2]\n#FRAMES 1 0 2^0\n$\n**$\n*$\n*$\n\n4 1 0 0 4\n#FRAME 0 5\n5 5 0 0 0")),
            [(-8, -7)].into()
        );
        warned("[M2]\n*$\n4 1 0 0 0\n4 0 1 0 0", "cut short");
    }
}

mod text {
    use super::*;

    #[test]
    fn gzip_goes_by_content() {
        let packed = gzip(b"#C \0\xe9\nbo$2bo$3o!");
        assert_eq!(cells(&Reader::new().read(&packed[..]).unwrap()), GLIDER.into());
        refused(&packed[..packed.len() - 3], "gzip");
        refused([&packed[..packed.len() - 8], &[0; 8]].concat(), "gzip");
    }

    #[test]
    fn what_is_not_a_pattern() {
        refused("", "empty");
        refused(" \n\n", "empty");
        refused("<!DOCTYPE html>\n<p>Not found</p>", "web page");
        refused(b"\x89PNG\r\n", "PNG");
        refused(b"PK\x03\x04", "zip");
        refused("Dear Bob,\nhow are you?\n", "line 1, column 1: this is not a pattern");
        refused("100 -7\n101 -7\n", "#Life 1.06");
        refused(".O.\n.Q.\n", "line 2, column 2");
        refused(".O.\n ..O\n", "indented");
        refused("see x = 1, y = 1, rule = B2/S\no$o!", "middle of this line");
        refused("[code]x = 3, y = 1, rule = B2/S/300\n3o![/code]", "2 to 256");
        refused("OXO\nOOX\nXXX", "two marks");
        refused("#O#\nO#O", "two marks");
        refused(".OO.\nO  O\n.OO.", "blank");
        refused(",,\n1,1,1\n,,", "empty");
        refused(",A,B\n0,1,1\n1,1,1", "index");
        warned("\t1\n\t1", "tabs");
        warned("* *\n* *", "every second column");
        assert_eq!(warned("#O.\n.O.", "two live marks").population(), 3u8.into());
        refused("0,1\n1\n", "row 1");
        refused("#DIV/0!,1\n0,1\n", "row 0, column 0");
        warned("0,1,\n0,1,\n", "end of a row");
        refused("0,1,2\n0,0,1\n", "labels");
    }

    #[test]
    fn counts_and_tags() {
        assert_eq!(parse("x = 0, y = 0\n1\n2 o3!").population(), 12u8.into());
        refused("x = 1, y = 1\no0o!", "line 2, column 3: a run cannot have a count of 0");
        refused("x = 1, y = 1\no$12", "line 2, column 4: the input ends with a count");
        refused("x = 1, y = 1\no?!", "'?' is not an RLE tag");
        refused("x = 1, y = 1\nBO$!", "state 2");
        assert_eq!(warned("x = 2, y = 1\nz*!", "live cell").population(), 2u8.into());
        assert_eq!(cells(&parse("x = 3, y = 2\nxby$\nx!")), [(0, 0), (2, 0), (0, 1)].into());
    }

    #[test]
    fn where_the_data_ends() {
        warned("x = 3, y = 3\nbo$2bo", "only 2 of 3 rows");
        warned("x = 3, y = 3\nbo$2bo$\n", "only 2 of 3 rows");
        warned("x = 3, y = 3\nbo2bo3o!", "'$' signs");
        assert_eq!(cells(&warned("bo$\n#C wow!\n2bo$3o! 9o\nx = 1, y = 1\no!", "more than one")), GLIDER.into());
        assert_eq!(cells(&warned("#C\n#CXRLE Pos=5,5\nbo$2bo$3o!", "very top")), GLIDER.into());
        assert_eq!(cells(&warned("#P 5 7\nx = 3, y = 3\nbo$2bo$3o!", "ignored")), GLIDER.into());
    }

    #[test]
    fn headers_and_pictures() {
        assert_eq!(parse("x = 1, y = 1, Rule = B36 / S23:T10, 20, by = me\no!").rule().to_string(), "B36/S23:T10,20");
        assert_eq!(parse("#r 23/36\no!").rule().to_string(), "B36/S23");
        assert_eq!(cells(&parse(&format!("!\n*\n\n{}o", ".".repeat(30_000)))), [(0, 0), (30_000, 2)].into());
        let lost =
            after(&parse("x = 3, y = 1, rule = HighLife\n3o!"), "1").write(Format::Plaintext, Vec::new()).unwrap();
        assert!(["rule", "position", "generation"].iter().all(|what| lost[0].contains(what)));
    }

    #[test]
    fn apgcodes() {
        refused("xs4_33y", "'y' must be followed");
        refused("xs4_3!", "letters");
        ["ov_p46", "yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "zz_LINEAR"]
            .into_iter()
            .for_each(|code| refused(code, "no cells"));
        warned("xs5_33", "prefix");
        warned("xp4_153", "prefix");
    }
}

#[test]
fn json() {
    refused("[[0,1],[1],[1,0,0]]", "row 1");
    for cell in ["0.5", "null", "\"1\"", "2", "[1]", "{}"] {
        refused(format!("[[0,0],\n[0,{cell}]]"), "row 1, column 1");
    }
    refused("[0,1]", "row 0");
    refused("[".repeat(100_000), "not an array");
    refused("[[0]] and more", "line 1, column 7");
    refused("[[0,1],\n[1,0]", "line 2");
    for board in ["[]\n", "[[]]\n", "[[],[]]\n", "[[0,1],[1,0]]\n"] {
        assert_eq!(parse(board).to_text(Format::Json).unwrap(), board);
    }
    assert_eq!(after(&parse("[[]]"), "1e18").to_text(Format::Json).unwrap(), "[[]]\n");
}

mod rules {
    use super::*;

    #[test]
    fn what_is_not_supported_is_never_run_as_life() {
        for (rule, cause) in [
            ("NoSuchTable", "'NoSuchTable.rule'"),
            ("HihgLife", "did you mean 'HighLife'"),
            ("345/2/257", "2 to 256"),
            ("B0/S/C3", "B0"),
            ("R501,C0,M1,S34..58,B34..45,NM", "500"),
            ("R5,C0,M1,S58..34,B34..45,NM", "58"),
            ("R5,C0,M1,S34..122,B34..45,NM", "121"),
            ("R5,C0,S34-58,B34-45,NQ", "N is followed by"),
            ("R5,C0,S34-58,B34-45:K20*,20", ":P and :T"),
            ("R1,C0,S2-3,B3,N@F", "digits"),
            ("B2a2-c/S", "twice"),
            ("B22a/S", "twice"),
            ("B2-/S", "needs letters"),
            ("B2z/S", "cannot follow"),
            ("B5/SV", "4 neighbours"),
            ("B9/S", "8 neighbours"),
            ("W31", "even"),
            ("B3/S23:T5+1,5+1", "one side"),
        ] {
            let file = format!("x = 1, y = 1, rule = {rule}\no!");
            refused(&file, cause);
            assert!(Reader::new().rule(&rpent::Rule::life()).read(file.as_bytes()).is_ok());
        }
        refused("x = 2, y = 1, rule = LifeSuper\nAF!", "state 6");
        assert_eq!(
            cells(&warned("x = 4, y = 1, rule = LifeSuper\nABGpA!", "markings")),
            [(0, 0), (2, 0), (3, 0)].into()
        );
    }

    #[test]
    fn b0_keeps_its_parity() {
        let odd = after(&parse("x = 1, y = 1, rule = B0/S\no!"), "1");
        assert_eq!(odd.population(), 9u8.into());
        assert_eq!(after(&parse(&odd.to_text(Format::Rle).unwrap()), "1").population(), 1u8.into());
        assert!(odd.write(Format::Life105, Vec::new()).unwrap()[0].contains("generation"));
        assert!(odd.to_text(Format::Json).is_err());
        assert_eq!(
            after(&parse("x = 3, y = 3, rule = B0123478/S01234678\nb2o$2o$bo!"), "1103").population(),
            116u8.into()
        );
    }

    #[test]
    fn cells_off_the_grid_are_counted() {
        assert_eq!(warned("x = 5, y = 1, rule = B3/S23:P3,3\n5o!", "dropped: 2").population(), 3u8.into());
        let at_origin = parse("#CXRLE Pos=0,0\nx = 2, y = 1, rule = B3/S23:P9,9\n2o!");
        assert_eq!(parse(&at_origin.to_text(Format::Rle).unwrap()), at_origin);
    }
}

#[test]
fn comments_cannot_leak_into_the_data() {
    let pattern = parse("2o$2o!").with_name("a\n9o!\u{1b}[2J").with_comment("b\r9o$\u{85}9o");
    for format in [Format::Rle, Format::Plaintext, Format::Life105, Format::Life106, Format::Macrocell] {
        let text = pattern.to_text(format).unwrap();
        assert!(parse(&text) == pattern && !text.contains('\u{1b}'), "{text}");
    }
}

#[test]
fn the_limit_on_leading_comments_is_named() {
    refused(format!("{}3o!", "#C and so on\n".repeat(400_000)), "within the first 4 MiB");
}

#[test]
fn a_header_that_is_repeated_without_end_is_refused() {
    refused(format!("{}3o!", "#r R500,C0,S1,B1\n".repeat(5000)), "at most 64 times");
    let blocks: String = (0..70).map(|block| format!("#N\n#P {} 0\n***\n", 9 * block)).collect();
    assert_eq!(parse(&format!("#Life 1.05\n{blocks}")).population(), 210u8.into());
    let fields: String = ('a'..='z').flat_map(|a| ('a'..='z').map(move |b| format!("rule=, {a}{b}z=1\n"))).collect();
    let pattern = warned(&format!("x = 3, y = 1,\n{fields}3o!"), "is ignored");
    assert_eq!(pattern.warnings().len(), 51);
}

#[test]
fn a_word_among_runs_is_not_taken_for_cells_in_silence() {
    assert_eq!(warned("x = 3, y = 2\n3o$\nwww\n2o!", "'w' is not an RLE tag").population(), 8u8.into());
    assert!(parse("x = 3, y = 1\nxyo!").warnings().is_empty());
}

#[test]
fn an_mcell_rule_with_states_must_come_before_the_cells() {
    refused("#MCell 4.20\n#L A\n#GAME Generations\n#RULE 345/2/4\n#L BC\n", "above the cells");
    assert_eq!(parse("#MCell 4.20\n#L 3A\n#RULE 23/36\n").rule().to_string(), "B36/S23");
}
