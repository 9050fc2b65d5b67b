//! `rpent serve`

use std::time::Duration;

use clap::Args;
use rpent_studio::{Opening, Studio};

use crate::args::StudioInput;
use crate::failure::{BAD_INPUT, BAD_USAGE, Failure, INTERRUPTED, Outcome, say};
use crate::output;
use crate::server::Server;
use crate::session::Session;

const SIGNAL_POLL: Duration = Duration::from_millis(50);

#[derive(Args)]
#[command(mut_arg("source", |source| source.help(
    "A file; `-` for standard input; a built-in name (see `rpent patterns`); an apgcode; or a pasted pattern or board \
     [default: the work that the browser has kept]"
)))]
pub struct Serve {
    /// The port on 127.0.0.1, or 0 for any that is free [default: 3230, unless that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// Only print the address, and do not open a browser
    #[arg(long)]
    no_open: bool,

    #[command(flatten)]
    given: StudioInput,
}

impl Serve {
    pub fn execute(self) -> Outcome {
        let StudioInput { input, blank } = &self.given;
        let has_pattern = input.source.is_some() || *blank;
        if !has_pattern && (input.space.rule.is_some() || input.space.edges.is_some() || input.generations.is_some()) {
            return Err(Failure::new(BAD_USAGE, "--rule, --edges and -g need an INPUT, or --blank"));
        }
        let server = Server::bind(self.port)?;
        let session = Session::start(&input.limits);
        let opening = match has_pattern {
            true => Opening::Pattern(Box::new(session.studio_pattern(&self.given, None)?)),
            false => Opening::Welcome,
        };
        let address = server.address();
        let is_alive = server.spawn(Studio::new(opening, session.reader(&input.space), session.options)?)?;
        output::print(&address)?;
        say("rpent is serving that address to this machine only. Ctrl-C stops it.");
        if !self.no_open {
            // Some browsers do not return until they are closed.
            std::thread::Builder::new().spawn(move || {
                if open::that(address).is_err() {
                    say("warning: no browser could be opened; open the address yourself");
                }
            })?;
        }
        while !session.watchdog.cancel.is_cancelled() {
            if !is_alive() {
                return Err(Failure::new(BAD_INPUT, "the stepping thread has failed"));
            }
            std::thread::sleep(SIGNAL_POLL);
        }
        Err(Failure { status: INTERRUPTED, message: String::new() })
    }
}
