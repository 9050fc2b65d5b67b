//! A census and its file.

use crate::shell::{Shell, eventually};

/// The moments of the kills are as random as the machine's load. Each comes once the file has changed.
#[test]
fn a_census_that_is_killed_and_restarted_equals_an_unbroken_one() {
    let shell = Shell::new();
    let census = "rpent census --rule B368/S245 --threads 1 -o c.json";
    for _ in 0..2 {
        let soups = || shell.run("rpent census --merge c.json").out.split(' ').next().unwrap().parse().unwrap_or(0u64);
        let before = soups();
        let mut child = shell.command(&format!("exec {census} 2> log")).spawn().unwrap();
        eventually(|| soups() > before);
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let stored: serde_json::Value = serde_json::from_str(&shell.output("cat c.json")).unwrap();
    let soups = stored["soups"].as_u64().unwrap() + 100;
    let seed = stored["seed"].as_str().unwrap();
    shell.output(&format!("{census} --soups {soups}"));
    shell.output(&format!("rpent census --rule B368/S245 --seed {seed} --soups {soups} --json | cmp - c.json"));
}

#[test]
fn a_census_without_end_keeps_to_the_range_of_its_file() {
    let shell = Shell::new();
    shell.output("rpent census --seed 1 --start 1000 --soups 5 -o c.json");
    shell.fails("rpent census -o c.json --timeout 200ms", 3, "run the same command to go on");
    assert!(shell.output("cat c.json").contains(r#""ranges":[["1000","#));
    assert_eq!(shell.output("rpent soup --seed 1:1000"), shell.output("rpent soup --seed 1 --index 1000"));
}

#[test]
fn a_census_never_writes_over_what_it_would_lose() {
    let shell = Shell::new();
    shell.output("echo notes > notes.txt; for s in 1 2; do rpent census --soups 5 --seed $s -o $s.json; done");
    let before = shell.output("cat notes.txt 1.json");
    shell.fails("rpent census --soups 5 -o notes.txt", 1, "not a census");
    shell.fails("rpent census --soups 9 --rule HighLife -o 1.json", 1, "its census has rule B3/S23");
    shell.fails("rpent census --merge 2.json -o 1.json", 1, "soups that this census lacks");
    shell.fails("rpent census --merge 2.json --html 1.json", 2, "over a census");
    shell.fails("rpent census --soups 5 -o new.json --html ./new.json", 2, "over a census");
    assert_eq!(shell.output("cat notes.txt 1.json"), before);
    assert!(shell.output("rpent census --merge 1.json 2.json -o 1.json").starts_with("10 soups of 2 seeds"));
}

#[test]
fn only_a_census_with_a_count_takes_a_stop_for_an_error() {
    let shell = Shell::new();
    assert!(!shell.fails("rpent census --seed 1 --timeout 0", 3, "stopped after").contains("error"));
    shell.fails("rpent census --seed 1 --soups 1e9 --timeout 0", 3, "error: stopped after");
    assert!(shell.output("rpent census --seed 1 --soups 1").starts_with("1 soup of"));
}
