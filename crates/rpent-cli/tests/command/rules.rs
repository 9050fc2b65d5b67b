//! Rules with more states, and their files.

use crate::shell::{Shell, resuming};

/// State 1 spreads and stays, so a run soon needs more memory.
const RULE_FILE: &str = "mkdir rules; printf '@RULE Spread\\n@TABLE\\nn_states:3\\nneighborhood:vonNeumann\\nsymmetries:permute\\n\
                         var a={0,2}\\nvar b=a\\nvar c=a\\n0,1,a,b,c,1\\n1,1,1,a,b,2\\n' > rules/Spread.rule; \
                         printf 'x = 5, y = 2, rule = Spread\\nA.B.A$2.A!' > seed.rle";

#[test]
fn a_rule_file_is_found_by_the_flag_or_the_variable() {
    let shell = Shell::new();
    shell.output(RULE_FILE);
    let shown = shell.fails("rpent info seed.rle", 1, "'Spread.rule'");
    assert!(shown.contains("--rules"), "{shown}");
    let report = shell.output("rpent info seed.rle --json --rules rules");
    assert!(report.contains(r#""population":"4""#) && report.contains(r#""states":{"1":"3","2":"1"}"#), "{report}");
    assert_eq!(shell.output("RPENT_RULES=nowhere:rules rpent info seed.rle --json"), report);
    assert!(!shell.output("rpent info glider --json --keep-states").contains("states"));
    shell.fails("rpent info glider --rule Spraed --rules rules", 1, "did you mean 'Spread'");
    shell.fails("rpent info glider --rules nowhere", 2, "nowhere");
}

#[test]
fn a_stopped_run_goes_on_without_its_rule_file() {
    let shell = Shell::new();
    shell.output(RULE_FILE);
    let expected = shell.output("rpent run seed.rle --rules rules -g 900");
    let shown = shell.fails(
        "rpent run seed.rle --rules rules -g 900 --engine tiles --max-memory 300K -o end.rle",
        3,
        "stopped at",
    );
    shell.output(&format!("rm -r rules; {}", resuming(&shown)));
    assert!(shell.output("cat end.rle") == expected);
}

#[test]
fn a_stopped_run_goes_on_with_its_markings() {
    let shell = Shell::new();
    let start = "printf 'x = 5, y = 4, rule = B2/SHistory\\n.A2.A$2AD$3.A$A2.2A!' > wild.rle; rpent run wild.rle --keep-states -g 700";
    let shown = shell.fails(&format!("{start} --max-memory 300K -o end.rle"), 3, "stopped at");
    shell.output(resuming(&shown));
    assert!(shell.output("cat end.rle") == shell.output(start));
}

#[test]
fn patterns_that_differ_only_in_their_states() {
    let shell = Shell::new();
    shell.output("echo 'x = 2, y = 1, rule = WireWorld\nAC!' > a.rle; sed s/AC/BC/ a.rle > b.rle");
    assert_eq!(shell.run("rpent diff a.rle a.rle").status, 0);
    assert!(shell.run("rpent diff a.rle b.rle").out.contains("differ in 1 cell"));
}

#[test]
fn another_pattern_is_read_as_the_inputs_rule_needs() {
    let shell = Shell::new();
    assert_eq!(shell.output("rpent edit '[[2,1,3]]' --rule WireWorld --add '[[0,0,2]]'"), "[[2,1,2]]\n");
    let marked = "rpent edit '[[0,0]]' --keep-states --add 'x = 2, y = 1, rule = LifeHistory\nAB!'";
    assert_eq!(shell.output(marked), "[[1,0]]\n");
    shell.warns("rpent run glider --rule LifeHistory", "--keep-states");
}

#[test]
fn a_plot_can_count_one_state() {
    let shell = Shell::new();
    let plot = "rpent plot '[[2,1,3,3]]' --rule WireWorld -g 3";
    let heads = shell.output(&format!("{plot} --state 1 -o heads.csv; cat heads.csv"));
    assert_eq!(heads, "generation,population\n0,1\n1,1\n2,1\n3,0\n");
    shell.fails(&format!("{plot} --state 4"), 1, "no state 4");
}
