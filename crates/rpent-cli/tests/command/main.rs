//! Runs the built command from a shell, as a user would.
#![cfg(unix)]

mod basics;
mod census;
mod docs;
mod gpu;
mod output;
mod patterns;
mod released;
mod rules;
mod serve;
mod shell;
mod stopping;
