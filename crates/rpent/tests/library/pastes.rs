//! Patterns and boards as people paste them.

use std::path::Path;

use rpent::{Format, Pattern, Reader, Soup};

use crate::support::{GLIDER, after, cells, gzip, parse, refused, summary, warned, zip};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pastes");

fn rows_of(table: &str) -> Vec<Vec<String>> {
    let table = std::fs::read_to_string(Path::new(FOLDER).join(table)).unwrap();
    table.lines().skip(1).map(|row| row.split('\t').map(String::from).collect()).collect()
}

fn glider_board() -> Pattern {
    Pattern::from_rows([[0u8, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]]).unwrap()
}

#[test]
fn each_paste_runs_as_the_plain_stepper_ran_it() {
    let rows = rows_of("expected.tsv");
    assert_eq!(rows.len(), 27);
    for row in rows {
        let pattern = Pattern::load(Path::new(FOLDER).join(&row[0])).unwrap();
        assert_eq!(summary(&after(&pattern, &row[1])), row[2..].join(" "), "{}", row[0]);
    }
}

#[test]
fn each_ambiguous_paste_gets_a_message_that_names_its_cause() {
    let causes = [
        ("rule_line_above.rle", "'B36/S23' on line 1 is ignored"),
        ("guard_frame.txt", "frame"),
        ("xo_with_rule.txt", "mean dead"),
        ("double_spaced.txt", "empty line after every row"),
        ("several_frames.txt", "several generations"),
        ("hash_row_dropped.txt", "line 1 starts with '#'"),
        ("xlife_include.lif", "#I"),
        ("script_paste.rle", "LifeViewer script"),
        ("second_rle.rle", "more than one pattern"),
        ("coords_01.lif", "coordinates"),
        ("zero_dead.txt", "'0' was read as a dead cell"),
        ("black_white_emoji.txt", "either could be alive"),
    ];
    assert!(rows_of("ambiguous.tsv").iter().map(|row| &*row[0]).eq(causes.map(|(file, _)| file)));
    for (file, cause) in causes {
        let read = Pattern::load(Path::new(FOLDER).join(file));
        let message = read.map_or_else(|error| error.to_string(), |pattern| pattern.warnings().join("\n"));
        assert!(message.contains(cause), "{file}: {message:?}");
    }
}

#[test]
fn a_board_as_any_language_writes_it() {
    for text in [
        "board = [[0,1,0],[0,0,1],[1,1,1],[0,0,0]]",
        "x = [[0,1,0],[0,0,1],[1,1,1],[0,0,0]]",
        "Input: `board = [[0,1,0],[0,0,1],[1,1,1],[0,0,0]]`",
        "\"[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]\"",
        "const grid: number[][] = [[0,1,0],[0,0,1],[1,1,1],[0,0,0]]; // a glider",
        r#"{"name": "no. #1", "size": [4, 3], "rule": "B3/S23", "cells": [[0,1,0],[0,0,1],[1,1,1],[0,0,0]]}"#,
        "[[False, True, False], [False, False, True], [True, True, True], [False, False, False],]",
        "b = [  # rows\n  [0, 1, 0],  # top [0]\n  # middle\n  [0, 0, 1],\n  [1, 1, 1],\n\n  [0, 0, 0],\n]",
        "((0, 1, 0), (0, 0, 1), (1, 1, 1), (0, 0, 0))",
        "[0, 1, 0],\n[0, 0, 1],\n[1, 1, 1],\n[0, 0, 0]\nThat is all.",
        "{0, 1, 0},\n{0, 0, 1},\n{1, 1, 1},\n{0, 0, 0}",
        "int b[4][3] = { {0,1,0}, /* a\nb */ {0,0,1}, {1,1,1}, {0,0,0} };",
        "new int[][]{new int[]{0,1,0}, new int[]{0,0,1}, new int[]{1,1,1}, new int[]{0,0,0}}",
        "std::array<std::array<int, 3>, 4> b{{{0,1,0},{0,0,1},{1,1,1},{0,0,0}}};",
        "let b = vec![vec![0,1,0], vec![0,0,1], vec![1,1,1], vec![0,0,0]];",
        "List.of(List.of(0,1,0), List.of(0,0,1), List.of(1,1,1), List.of(0,0,0))",
        "[[0. 1. 0.]\n [0. 0. 1.]\n [1. 1. 1.]\n [0. 0. 0.]]",
        "[[False  True False]\n [False False  True]\n [ True  True\n   True]\n [False False False]]",
        ">>> print(len(b[0]))\n>>> b\narray([[0, 1, 0],\n [0, 0, 1],\n [1, 1, 1],\n [0, 0, 0]], dtype=uint8)",
        ">>> b = [[0,1,0],\n...      [0,0,1],\n...  [1,1,1], [0,0,0],\n... ]\n>>> b[0][1]",
        "In [1]: b = [[0,1,0],\n   ...:      [0,0,1], [1,1,1], [0,0,0]]",
        "res = [[]]\nb = [[0,1,0],[0,0,1],[1,1,1],[0,0,0]]",
        "4 3\n0 1 0\n0 0 1\n1 1 1\n0 0 0",
        "3x4\n\n010\n001\n111\n000",
        "4\n3\n-*-\n--*\n***\n---",
        "# a glider\n4,3\n# rows\n.#.\n..#\n###\n...",
        "P1\n# a glider\n3 4\n010001111000",
        "```\nP2 3 4 15\n0 15 0 0 0 15\n15 15 15 0 0 0\n```",
    ] {
        let board = Pattern::load(text).unwrap_or_else(|error| panic!("{error} in {text:?}"));
        assert_eq!((&board, board.warnings()), (&glider_board(), &[][..]), "{text:?}");
    }
}

#[test]
fn the_input_is_taken_and_the_output_is_named() {
    let input = "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]";
    let output = "[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]";
    for text in [
        format!("Example 1:\nInput: board = {input}\nOutput: {output}"),
        format!("Input: {input} Output: {output}"),
        format!("{input}\n{output}"),
        format!("expected = {output}\nboard = {input}"),
        format!(r#"{{"expected": {output}, "input": {input}}}"#),
        "[0, 1, 0]\n[0, 0, 1]\n[1, 1, 1]\n[0, 0, 0]\n\n[0, 0, 0]\n[1, 0, 1]".into(),
    ] {
        assert_eq!(warned(&text, "more than one"), glider_board(), "{text}");
    }
    let kata = "Generation 1:\n4 3\n.*.\n..*\n***\n...\n\nGeneration 2:\n4 3\n...\n*.*\n.**\n.*.";
    assert_eq!(warned(kata, "line 11 could be a row"), glider_board());
}

#[test]
fn a_faulty_board_is_refused_where_it_is_faulty() {
    refused("board = [[0,1],[1,2]]", "line 1, column 19: row 1, column 1");
    refused("[[0 1 ... 0]\n [1 1 ... 0]]", "not printed");
    refused("[[0,,1]]", "missing");
    refused("{{0,1},{1,0]}", "expected '}'");
    refused("[[[0,1]],[[1,0]]]", "one board at a time");
    refused("[\n[x,1],\n[0,1],\n[0,1]\n]", "row 0, column 0");
    refused("4 3\n010\n001\n111", "do not agree with the 3 rows of 3 cells");
    refused("0,1\nab,cd\n1,0", "row 1, column 0");
    refused("..O\nQQ.\nOOO", "line 2, column 1");
    warned(r#"{"live": [[0,1],[1,0],[1,1]]}"#, "coordinates");
    warned("[(0, 1), (1, 0), (1, 1)]", "coordinates");
    warned(r#"{"rule": "B36/S23", "board": [[1]]}"#, "'B36/S23' on line 1 is ignored");
    warned("!Rule: 23/36\nOOO", "'23/36' on line 1 is ignored");
}

#[test]
fn a_pattern_under_comments_prose_and_markup() {
    for text in [
        "#N Glider\n#O\n#C\n#\n####\nx = 3, y = 3\nbo$2bo$3o!",
        "It costs $5!\n***\n[[ ZOOM 4\n THEME Poison ]]\nx = 3, y = 3\nbo$2bo$3o!\nThanks, Bob!",
        "> x = 3, y = 3\n> bo$2bo$\n> 3o!",
        ">> .O.\n>> ..O\n>> OOO",
        "`x = 3, y = 3`\n`bo$2bo$3o!`",
        "Try `bo$2bo$3o!` in `rpent`.",
        "~~~text\n.O.\n..O\nOOO\n~~~",
        "<pre>x = 3, y = 3\nbo$2bo$3o!</pre>",
        "#N Glider\n#O\n.O.\n..O\nOOO",
        "# Glider\n#\n# It moves\n.#.\n..#\n###",
        "#########\n# title #\n#########\n.#.\n..#\n###",
        "#########\n# title #\n#########\n.O.\n..O\nOOO\n#######\n# end #\n#######",
        "Glider\n------\n.O.\n..O\nOOO\n\nIt moves.",
        "Glider\n******\n.*.\n..*\n***",
        "10x10\n.O.\n..O\nOOO",
        "3x9\n.O.\n..O\nOOO",
        "A 3x3\n.O.\n..O\nOOO",
        "A2\nx = 3, y = 3\nbo$2bo$3o!",
        "[code]\nx = 3, y = 3\n#C see [/code]\nbo$2bo$3o!\n[/code]",
        "▫▪▫\n▫▫▪\n▪▪▪",
        "░▓░\n░░▓\n▓▓▓",
        "░▒░\n░░▒\n▒▒▒",
        "⬜\u{fe0f}🟩⬜\n⬜⬜🟩\n🟩🟩🟩",
        "0X0\n00X\nXXX",
        ".1.\n..1\n111",
    ] {
        let pattern = Pattern::load(text).unwrap_or_else(|error| panic!("{error} in {text:?}"));
        assert_eq!((cells(&pattern), pattern.is_board()), (GLIDER.into(), false), "{text:?}");
    }
    assert_eq!(cells(&parse("# Blinker\n###")).len(), 3);
    assert_eq!(cells(&parse("# Glider\n###\n#..\n.#.")).len(), 5);
    warned("██░░\n░░██", "twice");
}

#[test]
fn an_apgcode_with_its_rule() {
    let beehive = parse("x = 3, y = 4, rule = B36/S23\nbo$obo$obo$bo!");
    for text in [
        "xs6_696/b36s23",
        "#N Beehive\n#O\n#-----\nxs6_696/b36s23",
        "Beehive\n-------\nxs6_696/b36s23\n#",
        "b36s23/xs6_696",
        "xs6_696 (B36/S23)",
        "xs6_696 in HighLife",
        "xs6_696, rule = B36/S23",
        "catagolue.hatsya.com/object/xs6_696/b36s23/",
        "See <https://catagolue.hatsya.com/object/xs6_696/b36s23#comments>",
        "https://catagolue.hatsya.com/object?apgcode=xs6_696&rule=b36s23",
    ] {
        assert_eq!(Pattern::load(text).unwrap(), beehive, "{text}");
    }
    refused("xq1_3_c/g3b2s", "more than two states");
    assert!(Pattern::load("patterns/xs6_696").unwrap_err().to_string().contains("no file"));
    assert!(Pattern::load("boards[1].json").unwrap_err().to_string().contains("no file"));
}

#[test]
fn boards_in_pictures_and_arrays() {
    let board = Soup::new(3).size(70, 9).board().unwrap();
    for format in [Format::Pbm, Format::Pgm, Format::Npy] {
        let mut bytes = Vec::new();
        board.write(format, &mut bytes).unwrap();
        let back = Reader::new().read(&gzip(&bytes)[..]).unwrap();
        assert_eq!((&back, back.format(), back.warnings()), (&board, format, &[][..]));
        refused(&bytes[..bytes.len() - 4], "cut short");
        let twice = Reader::new().read(&bytes.repeat(2)[..]).unwrap();
        assert!(twice.warnings()[0].contains("goes on"), "{format}");
    }
    assert_eq!(Reader::new().read(&b"P4\n3 4\n\x40\x20\xe0\x00"[..]).unwrap(), glider_board());
    refused(b"P5\n3 1\n255\n\x00\xff\x80", "row 0, column 2");
    refused(b"P6\n1 2\n255\n\0\0\0\0\0\0", "colour");
    refused("P5\n2000000000 2000000000\n255\n", "at most");
    assert_eq!(cells(&parse("P2\n1 1 1\n0 0 0")).len(), 3);

    let npy = |fields: &str| [b"\x93NUMPY\x01\x00", &[fields.len() as u8, 0][..], fields.as_bytes(), &[0, 2]].concat();
    refused(npy("{'descr': '|u1', 'fortran_order': False, 'shape': (1, 2), }"), "row 0, column 1");
    refused(npy("{'descr': '|u1', 'fortran_order': False, 'shape': (2, 1, 1), }"), "two dimensions");
    refused(npy("{'descr': '|O', 'fortran_order': False, 'shape': (1, 2), }"), "dtype");
    refused(npy("{'descr': '|u1', 'fortran_order': False, 'shape': (9999999999, 0), }"), "at most");

    let kata = parse("2 3\n.*.\n**.");
    assert_eq!(kata.to_text(kata.format()).unwrap(), "2 3\n.O.\nOO.\n");
}

#[test]
fn a_zip_archive_with_one_pattern() {
    let glider = ("ships/glider.rle", "bo$2bo$3o!");
    let read = |bytes: Vec<u8>| Reader::new().read(&bytes[..]).unwrap();
    let from_a_mac = read(zip(&[glider, ("__MACOSX/ships/._glider.rle", "\0"), ("ships/.DS_Store", "\0")]));
    assert_eq!((cells(&from_a_mac), from_a_mac.warnings()), (GLIDER.into(), &[][..]));
    assert!(read(zip(&[("README.txt", "OOO"), glider])).warnings()[0].contains("'README.txt'"));
    refused(zip(&[glider, ("block.cells", "OO\nOO")]), "just one pattern");
    refused(zip(&[("bad.rle", "x = 1, y = 1\n?")]), "line 2, column 1: 'bad.rle' in the zip archive");
    refused(zip(&[("[Content_Types].xml", "<Types/>")]), "spreadsheet");
    refused(&zip(&[glider])[..50], "cut short");
}

#[test]
fn comments_and_scripts_are_kept_wherever_they_stand() {
    let pattern = parse("[[ GPS 5 ]]\n#C see [/code]\nx = 3, y = 1\n3o! [[ ZOOM 4\nT 9 ]]\n#C the end ```\nBye");
    assert_eq!(pattern.comments(), ["[[ GPS 5 ]]", "see [/code]", "[[ ZOOM 4", "T 9 ]]", "the end ```"]);
    assert_eq!(parse(&pattern.to_text(Format::Rle).unwrap()).comments(), pattern.comments());
    assert_eq!(parse("[code]3o!\n#C [[ ZOOM 4 ]][/code]").comments(), ["[[ ZOOM 4 ]]"]);
}

#[test]
fn code_is_not_run_but_that_is_said() {
    warned("int g[10][10] = {{0,1,0},{0,0,1}};", "declared with 10 rows of 10");
    warned("b = [[0,0],[0,0]]\nb[1][1] = 1", "line 2 sets cells");
    for text in ["[[0,1,0]]*3", "np.array([[0,1],[1,1]]).T", "np.pad([[0,1],[1,1]], 2)", "1 - np.array([[0,1]])"] {
        warned(text, "is not run");
    }
}

#[test]
fn what_is_half_understood_is_refused_or_brings_a_warning() {
    refused("[ ][X][ ]\n[ ][ ][X]", "brackets round each cell");
    refused("+-----+\n|     |\n| *** |\n+-----+", "line 2");
    refused("~*~\n~~*\n***", "'~' is not a cell");
    refused("[12:01] <bob> x = 3, y = 3\n", "middle of this line");
    refused(format!("x = 1, y = 1, rule = {}", "=".repeat(300_000)), "at most 64 fields");
    warned("x = 36, y = 9\n24bo$22bobo$...$12b2o!", "cut short");
    warned("x = 3, y = 3\nbo$2bo$3o\n\nbob", "past the header's size");
    warned("oOo\nooO\nOOO", "either could mean dead");
    warned("Input: 010\n001\n111", "line 1 could be a row");
    warned("3x3\n.O.\n..O\nOOO", "sizes of a board");
    assert_eq!(warned("4 3 10\n010\n001\n111\n000", "the 10 after the sizes"), glider_board());
}

#[test]
fn a_rule_or_a_position_is_applied_or_said_to_be_ignored() {
    for text in ["#r 23/36\n~~~~~~~~\nx = 3, y = 1\n3o!", "x = 3, y = 1,\nrule = B36/S23\n3o!"] {
        assert_eq!(parse(text).rule().to_string(), "B36/S23");
    }
    assert_eq!(summary(&parse("```\n#CXRLE Pos=5,5 Gen=7\n#C see [/code]\n3o!\n```")), "7 3 5 5 3 1");
    warned("#r 23/36\n```\n3o!\n```", "'23/36' on line 1 is ignored");
    warned("3o!\n#r 23/36", "'23/36' on line 2 is ignored");
    warned("#CXRLE Gen=7\n```\n3o!\n```", "#CXRLE on line 1");
    warned(r#"{"rulestring": "23/36", "board": [[1]]}"#, "'23/36' on line 1 is ignored");
}

#[test]
fn titles_and_column_names_that_look_like_something_else() {
    let table = parse("0,1\n1,1");
    for text in ["X1,X2\n0,1\n1,1", "A1 A2\n0 1\n1 1", "0,1\n1,1\n\nA 2 x 2 box", "10x10\n01\n11", "# 0\n01\n11"] {
        assert_eq!(parse(text), table, "{text}");
    }
    assert_eq!(parse("P3\n111\n101\n111"), parse("111\n101\n111"));
    assert_eq!(parse("# 1.\n#1\n1,0,1"), parse("1,0,1"));
    assert_eq!(parse("!Name: Blinker\n###\n!end"), parse("3o!"));
    assert_eq!(parse("##\n #\n# the end"), parse("2o$bo!"));
    assert_eq!(parse("10o!\n----"), parse("10o!"));
    assert_eq!(parse("# g\n#..#\n#\n.#.#"), parse("o2bo$o$bobo!"));
}
