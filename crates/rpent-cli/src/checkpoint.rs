//! Saves the state of a run that could not be finished, and words the command that goes on from it.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use rpent::{BigUint, Control, Format, Pattern};

use crate::args::{EdgeChoice, Limits, Space};
use crate::failure::{Failure, printable};

/// What a run was asked to do.
pub struct Job<'a> {
    pub goal: &'a BigUint,
    pub source: Option<&'a Path>,
    pub output: &'a Path,
    pub format: Format,
    pub space: &'a Space,
    /// Those to go on with, unless they are why it stopped.
    pub limits: Option<&'a Limits>,
}

impl Job<'_> {
    /// Saves `state` beside the output, and adds to the failure's message what became of it.
    pub fn save(&self, state: rpent::Result<Pattern>, mut failure: Failure) -> Failure {
        let saved = state.and_then(|state| save_beside(self.output, &state).map(|path| (state, path)));
        failure.message += &match saved {
            // The same command would be refused in the same way.
            Ok((_, path)) if !failure.is_stop() => format!("\nThe result is saved in {}.", printable(path.display())),
            Ok((state, path)) => format!(
                "\nThe state is saved in {}. To go on:\n  {}",
                printable(path.display()),
                printable(self.command(&state, &path))
            ),
            Err(error) => format!("\nerror: the state could not be saved: {error}"),
        };
        failure
    }

    fn command(&self, state: &Pattern, checkpoint: &Path) -> String {
        let mut words = vec!["rpent".into(), "run".into(), argument(checkpoint)];
        let mut add = |flag: &str, value: String| words.extend([flag.into(), value]);
        add("-g", (self.goal - state.generation()).to_string());
        // A board's file has no generation, rule or edges.
        let is_board = state.is_board();
        if is_board && *state.generation() != BigUint::ZERO {
            add("--from-generation", state.generation().to_string());
        }
        add("-o", argument(self.output));
        if self.format != state.checkpoint_format().for_path(self.output) {
            add("--format", self.format.to_string());
        }
        if let Some(rule) = self.space.rule.clone().filter(|_| is_board) {
            add("--rule", rule);
            // The rule's file may have been beside the input.
            let folders = self.space.rules.iter().map(PathBuf::as_path).chain(self.source.and_then(Path::parent));
            for folder in folders.filter(|_| state.rule().rule_file().is_some()) {
                add("--rules", argument(if folder.is_dir() { folder } else { Path::new(".") }));
            }
        }
        let edges = self.space.edges.filter(|&edges| is_board && edges != EdgeChoice::Infinite);
        if let Some(edges) = edges.and_then(|edges| edges.to_possible_value()) {
            add("--edges", edges.get_name().into());
        }
        self.limits.into_iter().flat_map(Limits::flags).for_each(|(flag, value)| add(flag, value));
        words.extend(self.space.keep_states.then(|| "--keep-states".into()));
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
    }
}

/// Saves a checkpoint under a name like that of `output`, and never over another file.
pub fn save_beside(output: &Path, state: &Pattern) -> rpent::Result<PathBuf> {
    let path = unused_path(output, extension(state.checkpoint_format()));
    rpent::write_file(&path, |out| state.write_checkpoint(out, &mut Control::new()))?;
    Ok(path)
}

/// A path that cannot be taken for a flag.
fn argument(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with('-') { format!("./{text}") } else { text.into() }
}

fn extension(format: Format) -> String {
    match format {
        Format::Macrocell => "mc".into(),
        Format::Plaintext => "cells".into(),
        other => other.to_string(),
    }
}

/// `out.partial.mc` for `out.rle`, or `out.partial-2.mc` if that is taken, and so on.
fn unused_path(output: &Path, extension: String) -> PathBuf {
    let plain =
        if output.extension().is_some_and(|last| last == "gz") { output.with_extension("") } else { output.to_owned() };
    let mut path = plain.with_extension(format!("partial.{extension}"));
    for number in 2.. {
        if path.symlink_metadata().is_err() {
            break;
        }
        path = plain.with_extension(format!("partial-{number}.{extension}"));
    }
    path
}
