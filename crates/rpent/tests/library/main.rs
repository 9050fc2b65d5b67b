//! Tests of the public interface, in one program so that it is linked once.

mod algebra;
mod analysis;
mod arrays;
mod bgolly;
mod calls;
mod check;
mod faults;
mod formats;
mod growth;
mod hard_inputs;
mod layers;
mod pastes;
mod pictures;
mod released;
mod runs;
mod search;
mod states;
mod support;
mod wrapped;
