//! Holds the README and the manual to the command.

use std::path::Path;

use crate::shell::Shell;

fn read(path_from_root: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path_from_root)).unwrap()
}

#[test]
fn the_manuals_commands_print_what_it_shows() {
    for page in ["README.md", "docs/commands.md", "docs/patterns.md"] {
        let text = read(page);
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

/// The example is a file in the library's crate, which runs it as a test.
#[test]
fn the_readmes_rust_is_the_example_that_is_tested() {
    let example = read("crates/rpent/examples/first_steps.rs");
    let (_, code) = example.split_once("\n\n").unwrap();
    assert!(read("README.md").contains(&format!("```rust\n{code}```")));
}
