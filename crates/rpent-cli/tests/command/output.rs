//! Where results go, and what a write that fails leaves behind.

use crate::shell::{EXPLOSIVE, Shell};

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
fn a_result_that_cannot_be_written_is_saved() {
    let shell = Shell::new();
    shell.fails("rpent run gosper-gun -g 1e18 -o big.rle", 1, "saved in big.partial.mc");
    assert!(shell.output("rpent info big.partial.mc").contains("166666666666666713"));

    shell.output("rpent soup --size 200 --seed 1 --rule Seeds -o seeds.rle");
    shell.fails("rpent run seeds.rle -g 0 --format apgcode --timeout 100ms", 3, "time limit");
}
