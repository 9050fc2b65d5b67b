//! The command line, with one file for each command.

mod census;
mod check;
mod diff;
mod edit;
mod find;
mod identify;
mod info;
mod objects;
mod plot;
mod render;
mod run;
mod serve;
mod soup;
mod view;

use clap::{CommandFactory, Parser, Subcommand};
use rpent::Pattern;

use crate::failure::Outcome;
use crate::output;

const EXAMPLES: &str = "\
Examples:
  rpent serve
  rpent run '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]'
  rpent info gosper-gun -g 1e18
  rpent check '[[1,1,1],[0,0,0]]' '[[0,1,0],[0,0,0]]'
  rpent identify r-pentomino
  rpent edit glider --rotate 90 --add block@-10,8
  rpent render pulsar -o pulsar.gif
  rpent soup --seed 1 | rpent run -g 100 | rpent identify

Exit status: 0 done, 1 bad input or a failed write, 2 bad usage, 3 stopped by a limit,
4 different (diff) or wrong (check), 130 interrupted.";

/// An exact and fast engine for Conway's Game of Life, and for every rule that Golly runs
#[derive(Parser)]
#[command(name = "rpent", version, after_help = EXAMPLES, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Advance a board or a pattern, and write the result
    Run(run::Run),
    /// Check your own next generation, and see what is wrong with it
    Check(check::Check),
    /// Show the rule, generation, population, bounding box and comments
    Info(info::Info),
    /// Say what a pattern is, or what becomes of it
    Identify(identify::Identify),
    /// List the objects that are there, each with its place and apgcode
    Objects(objects::Objects),
    /// Find every isolated copy of a pattern, in any orientation and phase
    Find(find::Find),
    /// Turn, flip, move, crop or combine patterns
    Edit(edit::Edit),
    /// Show where two patterns differ
    Diff(diff::Diff),
    /// Draw a PNG, an SVG or a looping GIF
    Render(Box<render::Render>),
    /// Watch, draw and explore in your browser
    Serve(serve::Serve),
    /// Watch and edit a pattern in the terminal
    View(view::View),
    /// Chart the population against the generation
    Plot(plot::Plot),
    /// Write a seeded random pattern or board
    Soup(soup::Soup),
    /// Run many soups to stability, and count what they leave
    Census(census::Census),
    /// List the built-in patterns
    Patterns,
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, as roff
    Man,
}

impl Command {
    pub fn execute(self) -> Outcome {
        match self {
            Self::Run(command) => command.execute(),
            Self::Info(command) => command.execute(),
            Self::Identify(command) => command.execute(),
            Self::Check(command) => command.execute(),
            Self::Objects(command) => command.execute(),
            Self::Find(command) => command.execute(),
            Self::Edit(command) => command.execute(),
            Self::Diff(command) => command.execute(),
            Self::Render(command) => command.execute(),
            Self::Serve(command) => command.execute(),
            Self::View(command) => command.execute(),
            Self::Plot(command) => command.execute(),
            Self::Soup(command) => command.execute(),
            Self::Census(command) => command.execute(),
            Self::Patterns => output::print(
                Pattern::builtins().map(|(name, what)| format!("{name:19}{what}")).collect::<Vec<_>>().join("\n"),
            ),
            Self::Completions { shell } => {
                // The generator panics if a write fails, so it gets one that cannot.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "rpent", &mut script);
                output::print(String::from_utf8_lossy(&script).trim_end())
            }
            Self::Man => Ok(output::to_stdout(|out| Ok(write_manual(out)?))?),
        }
    }
}

/// One page for everything, with a section for each command.
fn write_manual(out: &mut dyn std::io::Write) -> std::io::Result<()> {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    let page = clap_mangen::Man::new(cli.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    for command in cli.get_subcommands() {
        let help = command.clone().render_long_help().to_string();
        writeln!(out, ".SH \"RPENT {}\"\n.nf", command.get_name().to_uppercase())?;
        help.lines().try_for_each(|line| writeln!(out, "\\&{}", line.replace('\\', "\\e").replace('-', "\\-")))?;
        writeln!(out, ".fi")?;
    }
    page.render_extra_section(out)
}
