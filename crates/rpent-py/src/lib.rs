//! The native half of the Python package. `python/rpent` gives it its public face.

mod batch;
mod bridge;
mod census;
mod pattern;
mod universe;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::batch::Batch;
    #[pymodule_export]
    use crate::bridge::{most_states, start_gpu};
    #[pymodule_export]
    use crate::census::{
        SoupSearch, census_page, census_speeds, census_table, load_census, merge_censuses, save_census,
    };
    #[pymodule_export]
    use crate::pattern::Pattern;
    #[pymodule_export]
    use crate::universe::{Universe, builtins, soup};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
