//! Arrays of boards. Every array here is flat and contiguous.

use std::collections::HashMap;

use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use rpent::{BigUint, Reader, Rule};

use crate::bridge::{self, Lookup, detached};

#[derive(FromPyObject)]
enum Rules {
    One(PyBackedStr),
    ForEachBoard(Vec<PyBackedStr>),
}

/// The distinct rules, and the number among them of each text's.
fn parse_each_once(texts: &[PyBackedStr], reader: &Reader) -> rpent::Result<(Vec<Rule>, Vec<usize>)> {
    let mut known: HashMap<&str, usize> = HashMap::new();
    let mut rules = Vec::new();
    let mut numbers = Vec::new();
    for text in texts {
        let number = *known.entry(text).or_insert(rules.len());
        if number == rules.len() {
            rules.push(reader.find_rule(text)?);
        }
        numbers.push(number);
    }
    Ok((rules, numbers))
}

/// The library counts a wrong cell's row through all of the boards.
fn naming_its_board(error: rpent::Error, height: usize) -> PyErr {
    match error.cell().zip(error.message().split_once(": ")) {
        Some(((row, column), (_, fault))) => {
            PyValueError::new_err(format!("board {}, row {}, column {column}: {fault}", row / height, row % height))
        }
        None => bridge::raise(error),
    }
}

#[pyclass(module = "rpent._native")]
pub struct Batch {
    batch: rpent::Batch,
    /// The most that any board's rule has.
    #[pyo3(get)]
    states: u16,
}

#[pymethods]
impl Batch {
    #[new]
    fn new(
        py: Python,
        cells: PyReadonlyArray1<u8>,
        shape: (usize, usize),
        rule: (Rules, Lookup),
        edges: &str,
        engine: &str,
        threads: Option<usize>,
    ) -> PyResult<Self> {
        let cells = cells.as_slice()?;
        let (height, width) = shape;
        let edges = bridge::edges(edges)?;
        let options = bridge::options(engine, threads, None)?;
        detached(py, None, |_| {
            let (texts, lookup) = &rule;
            let reader = lookup.reader()?;
            let (rules, numbers) = match texts {
                Rules::One(text) => (vec![reader.find_rule(text)?], Vec::new()),
                Rules::ForEachBoard(texts) => parse_each_once(texts, &reader)?,
            };
            let batch = match texts {
                Rules::One(_) => rpent::Batch::new(cells, width, height, &rules[0], edges),
                Rules::ForEachBoard(_) => {
                    rpent::Batch::with_rules(cells, width, height, numbers.iter().map(|&number| &rules[number]), edges)
                }
            };
            let states = rules.iter().map(Rule::states).fold(2, u16::max);
            Ok(batch.map(|batch| Self { batch: batch.options(options), states }))
        })?
        .map_err(|error| naming_its_board(error, height))
    }

    fn advance(&mut self, py: Python, generations: BigUint) -> PyResult<()> {
        detached(py, None, |control| self.batch.advance_with(generations, control))
    }

    /// Fills `out` with `states` copies of the boards, `every` generations apart.
    fn record_cells(
        &mut self,
        py: Python,
        mut out: PyReadwriteArray1<u8>,
        states: usize,
        every: BigUint,
    ) -> PyResult<()> {
        let out = out.as_slice_mut()?;
        let len = (out.len() / states.max(1)).max(1);
        detached(py, None, |control| {
            for (i, state) in out.chunks_mut(len).enumerate() {
                if i > 0 {
                    self.batch.advance_with(every.clone(), control)?;
                }
                self.batch.copy_to(state)?;
            }
            Ok(())
        })
    }

    /// Fills `out` with each board's lifespan and period by turns, and leaves those that were not found.
    fn record_lifespans(&self, py: Python, mut out: PyReadwriteArray1<i64>, limit: u64) -> PyResult<()> {
        let lifespans = detached(py, None, |control| self.batch.lifespans(limit, control))?;
        for (pair, lifespan) in out.as_slice_mut()?.as_chunks_mut::<2>().0.iter_mut().zip(lifespans) {
            *pair = lifespan.map_or(*pair, |found| [found.generations as i64, found.period as i64]);
        }
        Ok(())
    }

    /// Fills `out` with the boards' populations, `every` generations apart.
    fn record_populations(&mut self, py: Python, mut out: PyReadwriteArray1<u64>, every: BigUint) -> PyResult<()> {
        let out = out.as_slice_mut()?;
        detached(py, None, |control| self.batch.record_populations(every, out, control))
    }
}
