//! Arrays of boards. Every array here is flat and contiguous.

use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use rpent::BigUint;

use crate::bridge::{self, detached};

#[pyclass(module = "rpent._native")]
pub struct Batch(rpent::Batch);

#[pymethods]
impl Batch {
    #[new]
    fn new(
        py: Python,
        cells: PyReadonlyArray1<u8>,
        shape: (usize, usize),
        rule: &str,
        edges: &str,
        engine: &str,
        threads: Option<usize>,
    ) -> PyResult<Self> {
        let cells = cells.as_slice()?;
        let (height, width) = shape;
        let edges = bridge::edges(edges)?;
        let options = bridge::options(engine, threads, None)?;
        detached(py, None, |_| {
            Ok(Self(rpent::Batch::new(cells, width, height, &rule.parse()?, edges)?.options(options)))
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

    /// Fills `out` with the boards' populations, `every` generations apart.
    fn record_populations(&mut self, py: Python, mut out: PyReadwriteArray1<u64>, every: BigUint) -> PyResult<()> {
        let out = out.as_slice_mut()?;
        detached(py, None, |control| self.0.record_populations(every, out, control))
    }
}
