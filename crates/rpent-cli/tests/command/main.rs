//! Runs the built command from a shell, as a user would.
#![cfg(unix)]

mod gpu;
mod patterns;
mod released;
mod rules;
mod serve;
mod shell;
mod stopping;

use std::path::Path;
use std::time::Duration;

use shell::{EXPLOSIVE, Shell};

#[test]
fn the_manuals_commands_print_what_it_shows() {
    for page in ["README.md", "docs/commands.md", "docs/patterns.md"] {
        let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(page)).unwrap();
        let blocks = text.split("```console").skip(1).map(|block| block.split("\n```").next().unwrap());
        let examples: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
        assert!(examples.len() >= 5);
        let shell = Shell::new();
        for example in examples {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            assert_eq!(shell.output(command).trim_end(), shown, "{command}");
        }
    }
}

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
fn a_stopped_run_is_saved_and_its_command_resumes_it() {
    let shell = Shell::new();
    shell.output(&format!("{EXPLOSIVE}; echo old > 'the end.rle'; touch 'the end.partial.mc'"));
    let shown =
        shell.fails("rpent run wild.rle -g 1200 --max-memory 200K -o 'the end.rle'", 3, "stopped at generation");
    assert!(shown.contains("the end.partial-2.mc"));
    assert_eq!(shell.output("cat 'the end.rle'"), "old\n");
    shell.output(shown.lines().last().unwrap());
    assert!(shell.output("cat 'the end.rle'") == shell.output("rpent run wild.rle -g 1200"));
}

#[test]
fn a_stopped_board_is_saved_as_a_board() {
    let shell = Shell::new();
    let script = "rpent soup --size 99 --seed 1 -o in.csv; rpent run in.csv --rule B2/S --edges wrap -g 1e18 --timeout 0.5s -o out.txt";
    let shown = shell.fails(script, 3, "time limit");
    assert!(
        shown.contains("rpent run out.partial.csv -g 9999") && shown.ends_with("-o out.txt --rule B2/S --edges wrap\n"),
        "{shown}"
    );
    assert_eq!(shell.output("cat out.partial.csv").lines().count(), 99);
}

#[test]
fn signals_stop_a_run_and_a_census() {
    for (signal, command, expected) in [
        ("INT", "run wild.rle -g 1e18 --engine tiles -o out.mc", "out.partial.mc"),
        ("TERM", "census --soups 1e12 --seed 1", "soups of seed 1"),
    ] {
        let shell = Shell::new();
        let child = shell.command(&format!("{EXPLOSIVE}; exec rpent {command} > log 2>&1")).spawn().unwrap();
        // Either run says that it will take long, and by then it is surely listening.
        let warned = (0..300).any(|_| {
            std::thread::sleep(Duration::from_millis(100));
            shell.run("cat log").out.contains("at this pace")
        });
        shell.output(&format!("kill -{signal} {}", child.id()));
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
        assert!(warned && shell.output("cat log").contains(expected));
    }
}

#[test]
fn a_failed_write_damages_nothing() {
    let shell = Shell::new();
    shell.output("rpent soup --size 2000 --seed 1 -o big.rle; echo old > out.rle");
    // A limit on file size stands in for a full disk: first as an error, then as a kill.
    shell.fails("trap '' XFSZ; ulimit -f 8; rpent run big.rle -o out.rle", 1, "cannot write 'out.rle'");
    assert_eq!(shell.output("ls -A"), "big.rle\nout.rle\n");
    assert_ne!(shell.run("ulimit -c 0; ulimit -f 8; rpent run big.rle -o out.rle").status, 0);
    assert_eq!(shell.output("cat out.rle"), "old\n");
    shell.fails("rpent run glider -o nowhere/out.rle", 1, "cannot write");
    assert_eq!(shell.run("(rpent run big.rle; echo $? >&2) | head -n 1").err, "1\n");
    if cfg!(target_os = "linux") {
        shell.fails("rpent run glider > /dev/full", 1, "No space");
    }
}

#[test]
fn a_replaced_file_keeps_its_permissions_and_links() {
    let shell = Shell::new();
    shell.output("umask 022; rpent run glider -g 0 -o real.rle; cp real.rle new.rle; chmod 640 real.rle; ln -s real.rle link.rle");
    shell.output("umask 022; rpent run link.rle -g 4 -o link.rle; rm new.rle; rpent run glider -o new.rle");
    assert!(shell.output("cat real.rle").contains("Gen=4"));
    assert_eq!(
        shell.output("ls -l link.rle new.rle real.rle | cut -c 1-10").lines().skip(1).collect::<Vec<_>>(),
        ["-rw-r--r--", "-rw-r-----"]
    );
    shell.output("test -L link.rle");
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
    shell.fails("rpent census --soups 1 --seed 1 --engine dense", 0, "warning: a census always runs on the tiles");
    shell.fails("rpent identify glider --engine hashlife", 0, "warning: the search picks its own engine");
    assert_eq!(shell.run("rpent census --soups 1 --seed 1 --engine tiles").err, "");
}

/// The example is a file in the library's crate, which runs it as a test.
#[test]
fn the_readmes_rust_is_the_example_that_is_tested() {
    let read = |path: &str| std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap();
    let example = read("../rpent/examples/first_steps.rs");
    let (_, code) = example.split_once("\n\n").unwrap();
    assert!(read("../../README.md").contains(&format!("```rust\n{code}```")));
}
