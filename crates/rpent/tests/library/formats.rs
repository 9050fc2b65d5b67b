//! Reading and writing each format, and the spellings of rules.

use std::io::Read;

use rpent::{Format, Pattern, Reader, Rule, Soup};

use crate::support::{Cells, GLIDER, after, cells, dice, gzip, parse, refused};

#[test]
fn every_format_keeps_what_it_can() {
    let mut roll = dice(1);
    for round in 0..60 {
        let x = roll(-200..200);
        let y = roll(-200..200);
        let width = roll(1..140);
        let height = roll(1..70);
        let live: Cells =
            (0..roll(1..width * height * 3 + 2)).map(|_| (x + roll(0..width), y + roll(0..height))).collect();
        let rule: Rule = ["B3/S23", "B2-a/S12", "B017/S01", "B36/S23:K900*+1,700"][round % 4].parse().unwrap();
        let pattern = Pattern::from_cells(live.iter().copied())
            .unwrap()
            .with_rule(&rule)
            .unwrap()
            .with_generation(2 * round)
            .unwrap();
        let pattern = pattern.with_name("Née! #1").with_comment("x = 1, y = 1\n\n  indented $!");

        let tight = pattern.bounds().unwrap().to_rect().unwrap();
        let corner = pattern.grid().unwrap_or(tight);

        for format in [
            Format::Rle,
            Format::Macrocell,
            Format::Life105,
            Format::Life106,
            Format::Plaintext,
            Format::Json,
            Format::Csv,
        ] {
            let text = pattern.to_text(format).unwrap();
            let back = Reader::new().read(&gzip(text.as_bytes())[..]).unwrap();
            assert_eq!((back.format(), back.warnings()), (format, &[][..]));
            let (dx, dy) = match format {
                Format::Plaintext => (tight.x, tight.y),
                Format::Json | Format::Csv => (corner.x, corner.y),
                _ => (0, 0),
            };
            assert_eq!(cells(&back).iter().map(|(x, y)| (x + dx, y + dy)).collect::<Cells>(), live, "{format}");
            if !back.is_board() && format != Format::Life106 {
                assert_eq!((back.name(), back.comments()), (pattern.name(), pattern.comments()), "{format}");
            }
            if let Format::Rle | Format::Macrocell | Format::Life105 = format {
                assert_eq!(back, pattern);
            }
            if let Format::Rle | Format::Macrocell = format {
                assert_eq!(back.generation(), pattern.generation());
            }
            assert!(format != Format::Rle || text.lines().all(|line| line.len() <= 70));
        }
    }
}

#[test]
fn apgcodes_round_trip() {
    let published = [
        ("xs6_696", "bo$obo$obo$bo!"),
        ("xp2_318c", "2o$o$3bo$2b2o!"),
        ("xq7_3nw17862z6952", "2o2b2o$2o3bob2o$bo3bobo$6bo$bo$b2o$o2bo$obo$bo!"),
        ("xp30_w33z8kqrqk8zzzx33", "2b2o$2b2o4$3bo$2b3o$bo3bo$ob3obo$b5o11$3b2o$3b2o!"),
        ("xs8_33yz033", "2o40b2o$2o40b2o!"),
        ("xs0_0", "!\nx = 0, y = 0\n!"),
    ];
    for (code, rle) in published {
        assert_eq!((parse(code), parse(code).warnings()), (parse(rle), &[][..]));
        assert_eq!(after(&parse(rle), "1").to_text(Format::Apgcode).unwrap().trim(), code);
    }
    assert!(Pattern::builtin("acorn").unwrap().to_text(Format::Apgcode).is_err());
}

#[test]
fn lines_longer_than_a_buffer() {
    let board = Soup::new(1).size(1_300_000, 2).board().unwrap();
    for format in [Format::Csv, Format::Json] {
        assert_eq!(parse(&board.to_text(format).unwrap()), board);
    }
    let pattern = Soup::new(1).size(3_000_000, 2).pattern().unwrap();
    let rle = pattern.to_text(Format::Rle).unwrap();
    let (header, data) = rle.split_once("S23\n").unwrap();
    assert_eq!(parse(&format!("{header}S23\n{}", data.replace('\n', ""))), pattern);
    assert_eq!(parse(&pattern.to_text(Format::Plaintext).unwrap()).population(), pattern.population());
}

#[test]
fn resaving_a_file_changes_nothing() {
    let samples = [
        "#N Glider\n#C caf\u{e9}\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n",
        "!Name: Glider\n.O.\n..O\nOOO\n",
        "[[0,1,0],\n [0,0,1],\n [1,1,1]]\n",
        "0,1,0\n0,0,1\n1,1,1\n",
        "#Life 1.05\n#P 0 0\n.*\n..*\n***\n",
        "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
        "[M2] (golly 3.3)\n#R B3/S23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
        "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$..A$3A\n",
    ];
    for sample in samples {
        let each_line = |change: fn(&str) -> String| sample.lines().map(change).collect::<String>();
        let utf16 = |bytes: fn(u16) -> [u8; 2], mark: &str| {
            format!("{mark}{sample}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
        };
        let texts = [
            sample.replace('\n', "\r\n"),
            sample.replace('\n', "\r"),
            sample.replace('\n', "\r\r\n"),
            sample.replace(' ', "\u{a0}"),
            sample.trim_end().to_owned(),
            each_line(|line| format!("    {line}\n")),
            each_line(|line| format!("{line} \t\n")),
            format!("\u{feff}{sample}"),
            format!("\n  \n{sample}\n\n"),
            format!("My first glider\n{sample}"),
            format!("Look at this:\n\n```rle\n{sample}```\nNice, no?\n"),
        ];
        let encodings = [
            utf16(u16::to_le_bytes, "\u{feff}"),
            utf16(u16::to_be_bytes, "\u{feff}"),
            utf16(u16::to_le_bytes, ""),
            sample.chars().map(|c| c as u8).collect(),
        ];
        for bytes in texts.map(String::into_bytes).into_iter().chain(encodings) {
            let shown = String::from_utf8_lossy(&bytes);
            let pattern = Reader::new().read(&bytes[..]).unwrap_or_else(|error| panic!("{error} in {shown:?}"));
            assert_eq!(cells(&pattern), GLIDER.into(), "{shown:?}");
            assert_eq!(pattern, parse(sample), "{shown:?}");
        }
    }
}

#[test]
fn a_glider_however_it_is_typed() {
    let spellings = [
        "X = 3, Y = 3, RULE = b3/s23\nbo$2bo$3o!",
        "x=3,y=3\nb o $ 2 b o $ 3 o !",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x = 3, y = 3 bo$2bo$3o!",
        ".A$2.A$3A!",
        "[code]x = 3, y = 3\nbo$2bo$3o![/code]",
        "Code: Select all bo$2bo$\n3o!",
        "```.O.\n..O\nOOO```",
        "```bo$2bo$\n3o!\n```\nbye",
        ".#.\n..#\n###",
        " X\n  X\nXXX",
        ". o .\n. . o\no o o",
        "_*_\n__*\n***",
        "0;1;0\n0;0;1\n1;1;1",
        "0\t1\t0\n0\t0\t1\n1\t1\t1",
        "0 1 0\n0  0 1\n1 1 1",
        "0, 1, 0,\n0, 0, 1,\n1, 1, 1,",
        "010\n001\n111",
        "\"0\",\"1\",\"0\"\n\"0\",\"0\",\"1\"\n\"1\",\"1\",\"1\"",
        "sep=;\n0,0;1,0;0,0\n0,0;0,0;1,0\n1,0;1,0;1,0",
        "a,b,c\nFALSE,TRUE,FALSE\n0,0,1\n1,1,1",
        "# saved\n0.000e+00 1.000e+00 0.000e+00\n0.000e+00 0.000e+00 1.000e+00\n1.000e+00 1.000e+00 1.000e+00",
        "[[false,true,false],[0,0,1],[1.0,1,1]]",
    ];
    for text in spellings {
        assert_eq!(cells(&parse(text)), GLIDER.into(), "{text:?}");
    }
}

#[test]
fn rules_in_every_spelling() {
    let life = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
    assert!(format!("{life}==:T9").parse::<Rule>().unwrap().is_life());
    for text in [
        "b3s23",
        "S23/B3",
        "S23B3",
        "B3/23",
        "3/S23",
        "23/3",
        "B33/S32",
        "B3 / S23",
        "life",
        "LifeHistory",
        "B3/S23:T0,0",
    ] {
        assert_eq!(text.parse::<Rule>().unwrap(), Rule::life(), "{text}");
    }
    let canonical = [
        ("/2", "B2/S"),
        ("b2", "B2/S"),
        ("Day & Night", "B3678/S34678"),
        ("B4-qjrtwz_S2-a", "B4aceikny/S2-a"),
        ("b2s34h", "B2/S34H"),
        ("w30", "W30"),
        ("23/3:k30,20", "B3/S23:K30,20*"),
        ("23/3:K30*+5,20", "B3/S23:K30*+1,20"),
        ("23/3:K31*+1,20", "B3/S23:K31*,20"),
        ("23/3:T10-12, 20", "B3/S23:T10-2,20"),
    ];
    for (text, expected) in canonical {
        assert_eq!(text.parse::<Rule>().unwrap().to_string(), expected);
    }
}

#[test]
fn a_history_rule_that_the_user_gives_reads_its_states() {
    let read = Reader::new().rule(&"LifeHistory".parse().unwrap()).read(&b"x = 3, y = 1\nABC!"[..]).unwrap();
    assert_eq!(cells(&read), [(0, 0), (2, 0)].into());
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
fn a_file_that_is_not_what_it_seems_brings_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let glider = crate::support::after(&Pattern::builtin("glider").unwrap(), "8");
    assert!(glider.save(folder.path().join("glider.PNG")).unwrap()[0].contains("not a picture"));
    let as_board = glider.save(folder.path().join("glider.json")).unwrap();
    assert!(as_board[0].contains("the position (2, 2) or the generation 8"), "{as_board:?}");
}

#[test]
fn an_object_is_built_in_under_the_name_that_a_census_gives_it() {
    let paperclip = Pattern::builtin("Paper clip").unwrap();
    assert_eq!((paperclip.name(), paperclip.population()), (Some("paperclip"), 14u8.into()));
    assert_eq!(paperclip.format(), Format::Rle);
    assert!(rpent::Reader::new().rule_named("Seeds").builtin("paperclip").unwrap().warnings().is_empty());
    assert!(Pattern::load("paperclp").unwrap_err().message().contains("did you mean 'paperclip'"));
}
