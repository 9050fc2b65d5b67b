//! Puts random comments, banners, titles and markup round each format. The cells must be the same,
//! or else there must be a message.

use rpent::{Format, Pattern, Soup};

use crate::support::{Roll, cells, dice, parse, pick};

const ROUNDS: usize = 30_000;

/// Text that no reader has an excuse to take for cells.
const COMMENTS: [&str; 6] =
    ["# A small ship", "#C found in 1970 [1]", "#N Ship", "# see [[0,1],[1,0]]", "#C x = 3, y = 3", "#O Anon"];
const PROSE: [&str; 7] = [
    "My first board",
    "Generation 0:",
    "Look at this, it costs $5!",
    "[quote]Hello[/quote]",
    "**Example 1**",
    "Why does it die (on the 3rd step)?",
    "https://example.org/life",
];
/// Text that could be cells.
const DECORATIONS: [&str; 15] = [
    "#",
    "#O",
    "##",
    "############",
    "# # #",
    "#-----",
    "# ----",
    "-----",
    "---",
    "=====",
    "*****",
    "...",
    "1",
    "2024",
    "[[ ZOOM 4 ]]",
];

/// A random pattern in a random form. Each row has both kinds of cell, and its corner is (0, 0).
fn body(roll: Roll) -> String {
    let width = roll(3..9) as u64;
    let height = roll(2..6) as u64;
    let board = Soup::new(roll(0..1 << 40) as u64).size(width, height).board().unwrap();
    let text = |pattern: &Pattern, format: Format| pattern.to_text(format).unwrap();
    let digits = text(&board, Format::Csv).replace(',', "");
    if !digits.lines().all(|row| row.contains('0') && row.contains('1'))
        || !digits.lines().any(|row| row.starts_with('1'))
    {
        return body(roll);
    }
    let pattern = Pattern::from_cells(cells(&board)).unwrap();
    let json = text(&board, Format::Json);
    let drawn = |marks: &str| {
        let (dead, live) = marks.split_once(' ').unwrap();
        digits.replace('0', dead).replace('1', live)
    };
    match roll(0..15) {
        0 => format!("#r 23/36\n{}", text(&pattern, Format::Rle).replace(", rule = B3/S23", "")),
        1 => text(&pattern, Format::Rle).split_once("S23\n").unwrap().1.into(),
        2 => text(&pattern, Format::Macrocell),
        3 => text(&pattern, Format::Life105),
        4 => text(&pattern, Format::Life106),
        5 => text(&board, Format::Pbm),
        6 => json,
        7 => json.replace("],", "]\n ").replace(',', " "),
        8 => format!("int[][] b = {}", json.replace('[', "{\n").replace(']', "}")),
        9 => json.replace("[[", "[").replace("]]", "]").replace("],", "]\n"),
        10 => text(&board, Format::Csv).replace(',', pick(roll, &[",", " ", ";", ""])),
        11 => format!("{height} {width}\n{}", drawn(pick(roll, &[". *", "0 1", ". #"]))),
        12 => format!("{}\n", pick(roll, &["xq4_153", "xs6_696/b36s23"])),
        _ => drawn(pick(roll, &[". O", ". #", ". #", ". *", "- X", "░ █"])),
    }
}

fn lines(roll: Roll, sorts: &[&[&str]]) -> String {
    let line = |roll: Roll| {
        let sort = pick(roll, sorts);
        format!("{}\n", pick(roll, sort))
    };
    (0..roll(0..4)).map(|_| line(roll)).collect()
}

fn in_markup(roll: Roll, text: &str) -> String {
    match roll(0..9) {
        0 => format!("{}\n```{}\n{text}```\n{}", pick(roll, &PROSE), pick(roll, &["", "rle"]), pick(roll, &PROSE)),
        1 => format!("[code]{}[/code]", text.trim_end()),
        2 => text.lines().map(|line| format!("> {line}\n")).collect(),
        3 => text.lines().map(|line| format!("    {line}\r\n")).collect(),
        4 => format!("Code: Select all\n{text}"),
        _ => text.into(),
    }
}

#[test]
fn comments_titles_and_markup_change_nothing() {
    let roll = &mut dice(1);
    for _ in 0..ROUNDS {
        let body = body(roll);
        let above = lines(roll, &[&COMMENTS, &PROSE, &[""]]);
        let text = format!("{above}{body}{}", lines(roll, &[&COMMENTS[..2], &[""]]));
        let text = in_markup(roll, &text);
        assert_eq!(parse(&text), parse(&body), "\n{text}");
    }
}

#[test]
fn banners_and_rules_change_nothing_without_a_message() {
    let roll = &mut dice(2);
    let mut same = 0;
    for _ in 0..ROUNDS {
        let body = body(roll);
        // A line in the picture's own marks is simply a row of it, unless a comment stands beside it.
        let is_foreign = |line: &&str| !line.chars().all(|mark| mark == ' ' || body.contains(mark));
        let foreign: Vec<&str> = DECORATIONS.into_iter().filter(is_foreign).collect();
        let banners = [
            "#\n# Ship\n#",
            "########\n# Ship #\n########",
            "# Ship\n#",
            "###\n# a\n###",
            "#O\n#C b",
            "# c\n#####\n# d",
        ];
        let sorts: [&[&str]; 5] = [&COMMENTS, &PROSE, &foreign, &banners, &[""]];
        let text = format!("{}{body}{}", lines(roll, &sorts), lines(roll, &sorts));
        let text = in_markup(roll, &text);
        if let Ok(pattern) = text.parse::<Pattern>() {
            let is_same = pattern == parse(&body);
            // That a title was left out is no excuse for other cells.
            assert!(is_same || pattern.warnings().iter().any(|warning| !warning.contains("no cells")), "\n{text}");
            same += usize::from(is_same);
        }
    }
    assert!(same > ROUNDS * 9 / 10, "a message should be the exception, but only {same} were read the same");
}

#[test]
fn a_second_pattern_is_never_dropped_without_a_message() {
    let roll = &mut dice(3);
    for _ in 0..ROUNDS {
        let first = body(roll);
        let second = body(roll);
        let text = format!("{}\n{}\n{}", in_markup(roll, &first), pick(roll, &PROSE), in_markup(roll, &second));
        let is_silent = text.parse::<Pattern>().is_ok_and(|pattern| {
            !pattern.warnings().iter().any(|warning| warning.contains("second") || warning.contains("goes on"))
        });
        assert!(!is_silent, "\n{text}");
    }
}
