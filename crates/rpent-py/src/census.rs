//! Censuses, which cross to Python and between machines as JSON.

use pyo3::prelude::*;
use rpent::Census;

use crate::bridge::{self, detached, raise};

#[pyfunction]
pub fn count_soups(
    py: Python,
    start: u64,
    end: u64,
    seed: u64,
    rule: &str,
    symmetry: &str,
    threads: Option<usize>,
) -> PyResult<String> {
    let options = bridge::options("auto", threads, None)?;
    detached(py, None, |control| {
        let mut census = Census::new(seed, &rule.parse()?, symmetry.parse()?)?;
        census.count_with(start..end, options, control)?;
        Ok(census.to_json())
    })
}

#[pyfunction]
pub fn merge_censuses(first: &str, others: Vec<String>) -> PyResult<String> {
    let mut census = Census::from_json(first).map_err(raise)?;
    others.iter().try_for_each(|other| census.merge(&Census::from_json(other)?)).map_err(raise)?;
    Ok(census.to_json())
}
