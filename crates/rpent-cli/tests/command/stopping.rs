//! Signals and limits: the command ends soon, and no work is lost.

use std::time::Duration;

use crate::shell::{EXPLOSIVE, Shell, eventually, resuming, status_of};

#[test]
fn a_resumed_run_writes_the_same_bytes_for_every_pairing_of_formats() {
    let shell = Shell::new();
    shell.output(
        r"printf '#N Pair\n#O Anon\n#C a comment\nx = 9, y = 7\n2$2b3o!\n#C after' > in.rle
        printf '# Name: Table\n# a comment\n0,0,0,0,0\n0,1,1,1,0\n0,0,0,0,0\n' > in.csv
        printf '!a comment\n3 5\n.....\n.OOO.\n.....\n' > sized.txt
        printf '#MCell 4.20\n#D a comment\n#L 3A\n' > in.mcl
        for e in mc cells lif apg; do rpent run in.rle -g 0 -o in.$e; done
        rpent run in.rle -g 0 --format life106 -o in106.lif
        for e in json pbm pgm npy; do rpent run in.csv -g 0 -o in.$e; done",
    );
    let inputs = shell.output("ls");
    assert_eq!(inputs.lines().count(), 13);
    let outputs =
        ["rle", "mc", "cells", "lif", "apg", "json", "csv", "pbm", "pgm", "npy", "txt", "txt --format life106"];
    let mut compared = 0;
    for input in inputs.lines() {
        for space in ["", "--edges infinite", "--edges wrap --rule B36/S23"] {
            for output in outputs {
                let name = output.split(' ').next().unwrap();
                let whole = shell.run(&format!("rpent run {input} {space} -g 1001 -o whole.{output}"));
                let first_part = format!("rpent run {input} {space} -g 1001 --timeout 0 -o out.{output}");
                let stopped = shell.fails(&first_part, 3, "time limit");
                let resumed = shell.run(resuming(&stopped));
                assert_eq!(resumed.status, whole.status, "{first_part}: {}", resumed.err);
                if whole.status == 0 {
                    shell.output(&format!("cmp whole.{name} out.{name} || {{ echo '{first_part}' >&2; false; }}"));
                    compared += 1;
                }
                shell.output("rm -f whole.* out.*");
            }
        }
    }
    // Only an apgcode, and a board that has no edges to wrap, may be refused.
    assert!(compared >= 12 * 3 * (outputs.len() - 1), "{compared}");
}

#[test]
fn a_run_goes_on_with_its_resources_unless_they_stopped_it() {
    let shell = Shell::new();
    shell.output(EXPLOSIVE);
    let run = "rpent run wild.rle -g 1e6 --engine tiles --threads 1 -o out.rle";
    let timed_out = shell.fails(&format!("{run} --max-memory 1G --timeout 0"), 3, "time limit");
    assert!(resuming(&timed_out).ends_with("--engine tiles --threads 1 --max-memory 1073741824"), "{timed_out}");
    let outgrown = shell.fails(&format!("{run} --max-memory 200K"), 3, "memory");
    assert!(resuming(&outgrown).ends_with("-o out.rle"), "{outgrown}");
}

#[test]
fn a_board_that_is_stopped_part_way_keeps_its_generation_and_its_frame() {
    let shell = Shell::new();
    shell.output("rpent soup --size 700 --seed 1 -o in.json; rpent soup --size 9 --seed 1 -o small.json");
    for (job, limit, output) in [
        ("in.json --rule B2/S --edges wrap -g 300001", "--timeout 50ms", "rle"),
        ("small.json --rule B2/S --edges infinite -g 500", "--max-memory 100K", "json"),
    ] {
        shell.output(&format!("rpent run {job} -o whole.{output}"));
        let stopped = shell.fails(&format!("rpent run {job} {limit} -o ./-out.{output}"), 3, "stopped at generation");
        shell.output(resuming(&stopped));
        shell.output(&format!("cmp whole.{output} ./-out.{output}"));
    }
    shell.output("rpent run '[[1,1,1]]' --from-generation 7 -g 2 --format rle | grep Gen=9");
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_during_a_write_leaves_a_checkpoint_and_no_temporary_file() {
    let shell = Shell::new();
    shell.output("rpent soup --size 5000 --seed 1 -o in.mc");
    for (command, left) in [
        ("run in.mc -g 0 --format life106 -o out.lif.gz", "in.mc\nout.partial.mc\n"),
        ("soup --size 5000 --seed 1 --format life106 -o out.lif.gz", "in.mc\n"),
    ] {
        let child = shell.command(&format!("exec rpent {command} 2> /dev/null")).spawn().unwrap();
        let has_written =
            |io: String| io.lines().any(|line| line.starts_with("wchar") && line.len() > "wchar: 99999".len());
        eventually(|| has_written(std::fs::read_to_string(format!("/proc/{}/io", child.id())).unwrap()));
        shell.output(&format!("kill -TERM {}", child.id()));
        assert_eq!(status_of(child), Some(130));
        assert_eq!(shell.output("ls -A"), left);
        shell.output("! test -e out.partial.mc || { cmp in.mc out.partial.mc && rm out.partial.mc; }");
    }
}

#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    let shell = Shell::new();
    let script = "trap '' HUP; exec rpent census --soups 1e12 --seed 1 > log 2>&1";
    let mut child = shell.command(script).spawn().unwrap();
    eventually(|| shell.run("cat log").out.contains("at this pace"));
    shell.output(&format!("kill -HUP {}; sleep 1", child.id()));
    assert!(child.try_wait().unwrap().is_none());
    shell.output(&format!("kill -TERM {}", child.id()));
    assert_eq!(status_of(child), Some(130));
}

#[test]
fn a_pipe_that_nobody_reads_does_not_hold_the_command() {
    let shell = Shell::new();
    shell.output("mkfifo f.rle; rpent soup --size 2000 --seed 1 -o big.rle");
    shell.fails("rpent run glider -o f.rle --timeout 0.3", 3, "while writing");
    shell.fails("rpent run f.rle --timeout 0.3", 3, "while reading");
    // The shell holds the pipe open, and never reads it.
    shell.fails("exec 3<> f.rle; rpent run big.rle -g 0 --timeout 2 > f.rle", 3, "time limit");
    for command in ["run glider -o f.rle", "soup --seed 1 -o f.rle", "info f.rle"] {
        let child = shell.command(&format!("exec rpent {command} 2> /dev/null")).spawn().unwrap();
        shell.output(&format!("sleep 1; kill -TERM {}", child.id()));
        assert_eq!(status_of(child), Some(130), "{command}");
    }
}

#[test]
fn a_second_signal_ends_the_command_whatever_it_is_doing() {
    let shell = Shell::new();
    // Its message about the first cannot be written, since the pipe is full.
    let script = format!(
        "{EXPLOSIVE}; mkfifo full; exec 3<> full; (yes > full & sleep 0.3; kill $!); touch ready
        exec rpent run wild.rle -g 1e18 --timeout 1h 2> full"
    );
    let mut child = shell.command(&script).spawn().unwrap();
    eventually(|| shell.path("ready").exists());
    shell.output(&format!("sleep 1; kill -TERM {}; sleep 1", child.id()));
    assert!(child.try_wait().unwrap().is_none());
    shell.output(&format!("kill -TERM {}", child.id()));
    assert_eq!(status_of(child), Some(130));
}

#[test]
#[ignore = "needs tmux"]
fn the_viewer_saves_its_edits_and_ends_when_its_terminal_closes() {
    let shell = Shell::new();
    let tmux = "tmux -S socket -f /dev/null";
    for before in ["true", "trap \"\" HUP"] {
        shell.output(&format!("{tmux} new-session -d '{before}; echo $$ > pid; exec rpent view glider'"));
        eventually(|| shell.run(&format!("{tmux} capture-pane -p")).out.contains("pop 5"));
        shell.output(&format!("{tmux} send-keys C"));
        eventually(|| shell.run(&format!("{tmux} capture-pane -p")).out.contains("pop 0"));
        shell.output(&format!("{tmux} kill-server"));
        eventually(|| !shell.run("ps -o stat= -p $(cat pid)").out.starts_with(['R', 'S', 'D']));
        shell.output("rpent info rpent-view.partial.mc | grep 'population  0' && rm rpent-view.partial.mc");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_plot_of_many_points_takes_no_room_for_them() {
    let shell = Shell::new();
    for output in ["", "-o chart.csv"] {
        let plot = format!("rpent plot glider -g 1e290 --points 10000000 --max-memory 16M --timeout 0.2 {output}");
        shell.fails(&format!("ulimit -v 600000; {plot}"), 3, "stopped at generation");
    }
    let svg = shell.output("rpent plot glider -g 200000 --points 200000 -o chart.svg; cat chart.svg");
    assert!((10_000..1_000_000).contains(&svg.len()));
}

#[test]
fn a_stopped_run_is_saved_and_its_command_resumes_it() {
    let shell = Shell::new();
    shell.output(&format!("{EXPLOSIVE}; echo old > 'the end.rle'; touch 'the end.partial.mc'"));
    let shown =
        shell.fails("rpent run wild.rle -g 1200 --max-memory 200K -o 'the end.rle'", 3, "stopped at generation");
    assert!(shown.contains("the end.partial-2.mc"));
    assert_eq!(shell.output("cat 'the end.rle'"), "old\n");
    shell.output(resuming(&shown));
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
