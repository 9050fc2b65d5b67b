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
        height: usize,
        width: usize,
        rule: &str,
        edges: &str,
        threads: Option<usize>,
    ) -> PyResult<Self> {
        let cells = cells.as_slice()?;
        let edges = bridge::edges(edges)?;
        let options = bridge::options("auto", threads, None)?;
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
        self.record(py, out.as_slice_mut()?, states, every, rpent::Batch::copy_to)
    }

    /// Fills `out` with the populations of `states` generations, `every` apart.
    fn record_populations(
        &mut self,
        py: Python,
        mut out: PyReadwriteArray1<i64>,
        states: usize,
        every: BigUint,
    ) -> PyResult<()> {
        self.record(py, out.as_slice_mut()?, states, every, |batch, out| {
            out.iter_mut().zip(batch.populations()).for_each(|(slot, population)| *slot = population as i64);
            Ok(())
        })
    }
}

impl Batch {
    fn record<T: Send>(
        &mut self,
        py: Python,
        out: &mut [T],
        states: usize,
        every: BigUint,
        look: impl Fn(&rpent::Batch, &mut [T]) -> rpent::Result<()> + Send + Sync,
    ) -> PyResult<()> {
        let len = (out.len() / states.max(1)).max(1);
        detached(py, None, |control| {
            for (i, state) in out.chunks_mut(len).enumerate() {
                if i > 0 {
                    self.0.advance_with(every.clone(), control)?;
                }
                look(&self.0, state)?;
            }
            Ok(())
        })
    }
}
