//! Signals, time limits and failed writes: the command ends soon, and no work is lost.

use std::process::Child;
use std::time::Duration;

use crate::shell::{EXPLOSIVE, Shell};

/// Waits for something that should come at once. The wait is long only so that a busy machine passes.
#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    let came = (0..3000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        holds()
    });
    assert!(came);
}

#[track_caller]
fn status_of(mut child: Child) -> Option<i32> {
    eventually(|| child.try_wait().unwrap().is_some());
    child.wait().unwrap().code()
}

/// The command that a stopped run prints on its last line.
fn resuming(message: &str) -> &str {
    message.lines().last().filter(|line| line.starts_with("  rpent run")).unwrap_or_else(|| panic!("{message}"))
}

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
                }
                shell.output("rm -f whole.* out.*");
            }
        }
    }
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

#[test]
fn descriptors_and_devices_are_written_in_place() {
    let shell = Shell::new();
    let result = shell.output("rpent run glider");
    shell.output("echo precious > log; ln -s /dev/stdout link; rpent run glider -o /dev/stdout >> log");
    shell.output("{ rpent run glider -o link; echo end; } >> log; rpent run glider -o /dev/fd/3 3>> log");
    assert_eq!(shell.output("cat log"), format!("precious\n{result}{result}end\n{result}"));
    shell.output("{ echo start; rpent run glider -o /dev/stdout; echo end; } > log");
    assert_eq!(shell.output("cat log"), format!("start\n{result}end\n"));
    let stopped = shell.fails("rpent run glider --timeout 0 -o link >> log", 3, "stopped at generation 0");
    assert!(!stopped.contains("partial"));
    assert_eq!(shell.output("ls"), "link\nlog\n");
}

/// Each of these runs would never end.
#[test]
fn arguments_and_the_outputs_place_are_checked_before_any_work() {
    let shell = Shell::new();
    shell.output(&format!("{EXPLOSIVE}; mkdir folder; rpent soup --size 99 --seed 1 -o in.csv"));
    for (arguments, status, cause) in [
        ("run wild.rle -o nodir/x.rle", 1, "there is no folder 'nodir'"),
        ("run wild.rle -o folder", 1, "directory"),
        ("run wild.rle -o wild.rle/x.rle", 1, "directory"),
        ("run wild.rle -o x.png", 2, "rpent render"),
        ("run wild.rle --explain", 2, "at most 100"),
        ("run in.csv --rule B02/S --edges wrap -o x.rle", 1, "cannot become a pattern"),
        ("run wild.rle --rule B02/S8 -o x.json", 1, "background is alive"),
        ("render wild.rle -o nodir/x.png", 1, "there is no folder"),
        ("render wild.rle -o x.png --size 9000x9000", 1, "at most 8192"),
        ("render wild.rle -o x.gif --frames 0", 1, "frames"),
        ("plot wild.rle -o nodir/x.svg", 1, "there is no folder"),
    ] {
        shell.fails(&format!("rpent {arguments} -g 1e18 --timeout 20s"), status, cause);
    }
    assert_eq!(shell.output("ls -A"), "folder\nin.csv\nwild.rle\n");
}

#[test]
fn a_result_that_cannot_be_written_is_saved() {
    let shell = Shell::new();
    shell.fails("rpent run gosper-gun -g 1e18 -o big.rle", 1, "saved in big.partial.mc");
    assert!(shell.output("rpent info big.partial.mc").contains("166666666666666713"));

    shell.output("rpent soup --size 200 --seed 1 --rule Seeds -o seeds.rle");
    shell.fails("rpent run seeds.rle -g 0 --format apgcode --timeout 100ms", 3, "time limit");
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
    eventually(|| shell.0.path().join("ready").exists());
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
