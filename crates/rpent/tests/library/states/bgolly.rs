//! Holds rpent to Golly, state for state and at absolute positions. Golly reads what rpent writes.

use std::process::Command;

use rpent::{Format, Pattern};

use super::families::{self, Case, Family};
use super::plain::{States, World};
use super::{pattern, soup, states_of, tables};
use crate::support::{after, dice, pick};

const GOLLYS_RULES: &str = "/usr/share/golly/Rules/";
const GRIDS: [&str; 9] = ["", "", "P30,9", "T25,24", "T9+2,7", "T0,5", "K24*,7", "C15,6", "S12"];
/// No cell gets further than this from the origin.
const REACH: i64 = 60;

/// The states that bgolly has after reading `text` and stepping it.
fn bgolly(algorithm: &str, text: &str, rule_file: Option<&str>, generations: i64) -> States {
    let folder = tempfile::tempdir().unwrap();
    let cells = || (-REACH..=REACH).flat_map(|x| (-REACH..=REACH).map(move |y| (x, y)));
    let gets: String = cells().map(|(x, y)| format!("get {x} {y}\n")).collect();
    std::fs::write(folder.path().join("script"), "step 1\n".repeat(generations as usize) + &gets).unwrap();
    std::fs::write(folder.path().join("pattern"), text).unwrap();
    std::fs::write(folder.path().join("Random.rule"), rule_file.unwrap_or_default()).unwrap();
    let rules = if rule_file.is_some() { "./" } else { GOLLYS_RULES };
    let arguments = ["-a", algorithm, "-s", rules, "--exec", "script", "pattern"];
    let output = Command::new("bgolly").args(arguments).current_dir(&folder).output();
    let output = String::from_utf8(output.expect("bgolly should be installed").stdout).unwrap();
    let states: Vec<i32> = output.lines().filter_map(|line| line.split_once(" -> ")?.1.parse().ok()).collect();
    assert_eq!(states.len(), cells().count(), "{text}\n{output:.900}");
    cells().zip(states).filter(|&(_, state)| state > 0).map(|(cell, state)| (cell, state as u8)).collect()
}

fn hold_to_golly(algorithm: &str, start: &Pattern, file: Option<&str>, formats: &[Format], generations: i64) {
    let expected = states_of(&after(start, &generations.to_string()));
    for &format in formats {
        let text = start.to_text(format).unwrap();
        assert!(bgolly(algorithm, &text, file, generations) == expected, "after {generations}:\n{text}");
    }
}

fn start_of(case: &Case, grid: &str, cells: &States) -> Pattern {
    pattern(&case.rule_on(grid), &World::new(&case.law, grid, cells).cells)
}

#[test]
#[ignore = "needs bgolly, from Debian's golly package"]
fn random_rules_on_the_three_by_three_square() {
    let mut roll = dice(1);
    let families: [(&str, Family, usize); 6] = [
        ("Generations", families::generations, 4),
        ("RuleLoader", tables::table, 8),
        ("RuleLoader", tables::tree, 2),
        ("RuleLoader", families::life_history, 1),
        ("RuleLoader", families::wireworld, 1),
        ("RuleLoader", families::langtons_ant, 1),
    ];
    for (algorithm, family, times) in families {
        for grid in GRIDS.repeat(times) {
            let case = family(&mut roll);
            let start = start_of(&case, grid, &soup(&mut roll, case.states, -21..15, -9..22));
            hold_to_golly(algorithm, &start, case.file.as_deref(), &[Format::Rle, Format::Macrocell], roll(1..30));
        }
    }
}

#[test]
#[ignore = "needs bgolly, from Debian's golly package"]
fn von_neumanns_rules() {
    let mut roll = dice(2);
    for (name, states) in [("JvN29", 29), ("Nobili32", 32), ("Hutton32", 32)].repeat(8) {
        // Arrows and confluent cells are where the rules differ.
        let least = pick(&mut roll, &[0, 9]);
        let cells = (-50..50).flat_map(|x| (-50..50).map(move |y| (x, y)));
        let cells = cells.map(|cell| (cell, roll(least..states) as u8)).collect();
        let start = pattern(&name.parse().unwrap(), &cells);
        hold_to_golly("JvN", &start, None, &[pick(&mut roll, &[Format::Rle, Format::Macrocell])], roll(1..4));
    }
}

#[test]
#[ignore = "needs bgolly, from Debian's golly package"]
fn random_larger_than_life() {
    let mut roll = dice(3);
    for grid in ["", "P", "T"].repeat(20) {
        let case = families::larger_than_life(&mut roll);
        let least = 2 * case.law.reach;
        let sides = format!("{},{}", least + roll(0..40), least + roll(0..40));
        let grid = if grid.is_empty() { String::new() } else { format!("{grid}{sides}") };
        let start = start_of(&case, &grid, &soup(&mut roll, case.states, -16..15, -9..16));
        hold_to_golly("Larger than Life", &start, None, &[Format::Rle], 44 / case.law.reach);
    }
}
