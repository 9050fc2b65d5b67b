//! Pipes, messages, and what the simplest commands print.

use crate::shell::Shell;

#[test]
fn explain_names_the_rule_for_each_cell() {
    let shown = Shell::new().output("rpent run --explain '[[1,1,1],[1,1,0],[0,0,0]]'");
    for line in [
        "row 0, column 0: live with 3 live neighbours, survives (rule 2",
        "row 0, column 1: live with 4 live neighbours, dies (rule 3",
        "row 1, column 2: dead with 3 live neighbours, is born (rule 4",
        "[[1,0,1],[1,0,1],[0,0,0]]",
    ] {
        assert!(shown.contains(line), "{shown}");
    }
}

#[test]
fn commands_work_in_pipes() {
    let shell = Shell::new();
    let whole = shell.output("rpent soup --seed 4 | rpent run -g 100 --format mc | rpent identify --json");
    assert_eq!(whole, shell.output("rpent soup --seed 4 -o s.rle.gz && rpent identify s.rle.gz -g 100 --json"));
    let fresh = shell.run("rpent soup");
    assert_eq!(fresh.out, shell.output(&format!("rpent soup --{}", fresh.err)));
    assert!(shell.output("rpent completions bash").contains("--until-settled"));
    assert!(shell.output("rpent man").contains("RPENT CENSUS"));
    assert!(shell.output("rpent plot acorn -g 500").lines().count() > 15);
}

#[test]
fn errors_name_the_cause_and_the_place() {
    let shell = Shell::new();
    let shown = shell.fails(
        "printf 'x = 3, y = 1\\nbo?\\033[2J!' > bad.rle; rpent run bad.rle",
        1,
        "bad.rle, line 2, column 3",
    );
    assert!(shown.contains("  ^") && !shown.contains('\u{1b}'));
    shell.fails("rpent info bda.rle", 1, "did you mean 'bad.rle'");
    shell.fails("rpent info gosper-gnu", 1, "did you mean 'gosper-gun'");
    shell.fails("rpent info", 1, "empty");
    shell.fails("rpent run glider -g 1.5", 2, "whole number");
    shell.fails("rpent run glider --engine dense", 1, "finite boards");
    shell.fails("rpent run gosper-gun -g 1e18", 1, ".mc");
    shell.fails("rpent run gosper-gun --until-settled", 3, "never settles");
    shell.fails("rpent render glider -o glider.jpg", 2, ".png");
    shell.fails("rpent view glider", 1, "needs a terminal");
    assert_eq!(shell.output("ls -A"), "bad.rle\n");
}

#[test]
fn a_name_stays_text_in_a_chart() {
    let svg = Shell::new().output("printf '#N <script>&\\n3o!' | rpent plot -g 9 -o chart.svg; cat chart.svg");
    assert!(svg.contains("&lt;script&gt;&amp;") && svg.contains("generation") && svg.contains("population"));
    let svg = Shell::new().output("echo 3o! > 'a\u{ffff}.rle'; rpent plot a*.rle -g 9 -o chart.svg; cat chart.svg");
    assert!(svg.contains("a\u{fffd}.rle") && !svg.contains('\u{ffff}'));
}

#[test]
fn a_soup_is_made_to_fit_its_grid() {
    let shell = Shell::new();
    for grid in ["T16,16", "T20,20", "K8*,12", "T0,16"] {
        assert_eq!(shell.run(&format!("rpent soup --seed 1 --rule B3/S23:{grid}")).err, "", "{grid}");
    }
    assert!(shell.output("rpent soup --seed 1 --rule B3/S23:T16,16 | rpent info").contains("population  113"));
}

#[test]
fn an_engine_that_cannot_be_honoured_brings_a_warning() {
    let shell = Shell::new();
    shell.warns("rpent census --soups 1 --seed 1 --engine dense", "warning: a census always runs on the tiles");
    shell.warns("rpent identify glider --engine hashlife", "warning: the search picks its own engine");
    assert_eq!(shell.run("rpent census --soups 1 --seed 1 --engine tiles").err, "");
}
