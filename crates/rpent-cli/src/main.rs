//! The `rpent` command.

mod args;
mod chart;
mod checkpoint;
mod commands;
mod failure;
mod output;
mod progress;
mod server;
mod session;
mod signals;
mod studio_thread;
mod viewer;
mod watchdog;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    match commands::Cli::parse().command.execute() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
