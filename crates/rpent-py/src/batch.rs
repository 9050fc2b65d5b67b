//! Arrays of boards. Every array here is flat and contiguous.

use std::collections::HashMap;

use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use rpent::{BigUint, Rule};

use crate::bridge::{self, detached};

#[derive(FromPyObject)]
enum Rules {
    One(PyBackedStr),
    ForEachBoard(Vec<PyBackedStr>),
}

/// The distinct rules, and the number among them of each text's.
fn parse_each_once(texts: &[PyBackedStr]) -> rpent::Result<(Vec<Rule>, Vec<usize>)> {
    let mut known: HashMap<&str, usize> = HashMap::new();
    let mut rules = Vec::new();
    let mut numbers = Vec::new();
    for text in texts {
        let number = *known.entry(text).or_insert(rules.len());
        if number == rules.len() {
            rules.push(text.parse()?);
        }
        numbers.push(number);
    }
    Ok((rules, numbers))
}

#[pyclass(module = "rpent._native")]
pub struct Batch(rpent::Batch);

#[pymethods]
impl Batch {
    #[new]
    fn new(
        py: Python,
        cells: PyReadonlyArray1<u8>,
        shape: (usize, usize),
        rule: Rules,
        edges: &str,
        engine: &str,
        threads: Option<usize>,
    ) -> PyResult<Self> {
        let cells = cells.as_slice()?;
        let (height, width) = shape;
        let edges = bridge::edges(edges)?;
        let options = bridge::options(engine, threads, None)?;
        detached(py, None, |_| {
            let batch = match &rule {
                Rules::One(text) => rpent::Batch::new(cells, width, height, &text.parse()?, edges),
                Rules::ForEachBoard(texts) => {
                    let (rules, numbers) = parse_each_once(texts)?;
                    rpent::Batch::with_rules(cells, width, height, numbers.iter().map(|&number| &rules[number]), edges)
                }
            };
            Ok(Self(batch?.options(options)))
        })
    }

    fn advance(&mut self, py: Python, generations: BigUint) -> PyResult<()> {
        detached(py, None, |control| self.0.advance_with(generations, control))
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
                    self.0.advance_with(every.clone(), control)?;
                }
                self.0.copy_to(state)?;
            }
            Ok(())
        })
    }

    /// Fills `out` with each board's lifespan and period by turns, and leaves those that were not found.
    fn record_lifespans(&self, py: Python, mut out: PyReadwriteArray1<i64>, limit: u64) -> PyResult<()> {
        let lifespans = detached(py, None, |control| self.0.lifespans(limit, control))?;
        for (pair, lifespan) in out.as_slice_mut()?.as_chunks_mut::<2>().0.iter_mut().zip(lifespans) {
            *pair = lifespan.map_or(*pair, |found| [found.generations as i64, found.period as i64]);
        }
        Ok(())
    }

    /// Fills `out` with the boards' populations, `every` generations apart.
    fn record_populations(&mut self, py: Python, mut out: PyReadwriteArray1<u64>, every: BigUint) -> PyResult<()> {
        let out = out.as_slice_mut()?;
        detached(py, None, |control| self.0.record_populations(every, out, control))
    }
}
