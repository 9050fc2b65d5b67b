//! Holds the command to what release 52a2cdd did. Later releases may only add.

use serde_json::Value;

use crate::shell::Shell;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released");

/// Whether `now` is `then`, but for fields added to the outermost object.
fn keeps_every_field(then: &str, now: &str) -> bool {
    match (serde_json::from_str(then), serde_json::from_str(now)) {
        (Ok(Value::Object(then)), Ok(Value::Object(now))) => {
            then.iter().all(|(field, value)| now.get(field) == Some(value))
        }
        _ => then == now,
    }
}

#[test]
fn commands_print_the_same_and_exit_the_same() {
    let shell = Shell::new();
    shell.output(&format!("cp '{FOLDER}'/* ."));
    let transcript = format!("\n{}", include_str!("../released/transcript.txt"));
    let entries: Vec<&str> = transcript.split("\n$ ").skip(1).collect();
    assert_eq!(entries.len(), 58);
    for entry in entries {
        let (command, result) = entry.split_once('\n').unwrap();
        let (printed, status) = result.rsplit_once("[status ").unwrap();
        let ran = shell.run(command);
        assert_eq!(format!("{}]", ran.status), status.trim_end(), "{command}: {}", ran.err);
        assert!(keeps_every_field(printed, &ran.out), "{command} printed\n{}\nand not\n{printed}", ran.out);
    }
}

#[test]
fn every_flag_and_built_in_name_is_still_there() {
    let shell = Shell::new();
    for line in include_str!("../released/flags.txt").lines() {
        let (command, flags) = line.split_once(' ').unwrap();
        let help = shell.output(&format!("rpent {command} --help"));
        let listed: Vec<&str> = help.split([' ', ',', '\n']).collect();
        for flag in flags.split(' ') {
            assert!(listed.contains(&flag), "rpent {command} has lost {flag}");
        }
    }
    for name in include_str!("../released/patterns.txt").lines() {
        shell.output(&format!("rpent info {name}"));
    }
    shell.output("rpent man && rpent patterns && for s in bash zsh fish elvish powershell; do rpent completions $s || exit; done");
}
