//! Tests of the public interface, in one program so that it is linked once.

mod analysis;
mod arrays;
mod bgolly;
mod faults;
mod formats;
mod hard_inputs;
mod pastes;
mod pictures;
mod released;
mod runs;
mod support;
mod wrapped;
