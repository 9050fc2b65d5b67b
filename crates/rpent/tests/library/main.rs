//! Tests of the public interface, in one program so that it is linked once.

mod algebra;
mod analysis;
mod arrays;
mod bgolly;
mod calls;
mod cancelling;
mod cell_sets;
mod census;
mod check;
mod find;
mod formats;
mod growth;
mod hard_inputs;
mod layers;
mod objects;
mod pastes;
mod pictures;
mod released;
mod runs;
mod soup_search;
mod soups;
mod states;
mod support;
mod wrapped;
