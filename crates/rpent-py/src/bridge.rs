//! Errors, signals and settings, between Python and Rust.

use std::cell::Cell;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyTimeoutError, PyValueError};
use pyo3::prelude::*;
use rpent::{
    BigInt, BigUint, Bounds, CancelHandle, Control, Edges, Engine, Error, ErrorKind, GpuAdapter, Options, Reader, Rule,
};

/// Taking the GIL is slow when other threads want it, so signals are checked only this often.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

pub type Corners = (BigInt, BigInt, BigUint, BigUint);

pub fn corners(bounds: Bounds) -> Corners {
    (bounds.x().clone(), bounds.y().clone(), bounds.width().clone(), bounds.height().clone())
}

pub fn raise(error: Error) -> PyErr {
    match (error.kind(), error.io_kind()) {
        // Given a number, `OSError` picks its own subclass. On Windows the number is not an `errno`.
        _ if cfg!(unix) && error.raw_os_error().is_some() => {
            PyOSError::new_err((error.raw_os_error(), error.to_string()))
        }
        (_, Some(kind)) => io::Error::new(kind, error.to_string()).into(),
        (ErrorKind::OutOfMemory, _) => PyMemoryError::new_err(error.to_string()),
        (ErrorKind::TimedOut, _) => PyTimeoutError::new_err(error.to_string()),
        (ErrorKind::GpuFailed, _) => PyRuntimeError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

/// Gives an `OSError` the name of its file.
pub fn about_file(py: Python, error: PyErr, path: &Path) -> PyErr {
    if error.is_instance_of::<PyOSError>(py) && cfg!(unix) {
        // The first error matters more than any in describing it.
        let _ = error.value(py).setattr("filename", path.as_os_str());
    }
    error
}

/// Runs `work` without the GIL. Ctrl-C stops it, as does a `timeout` in seconds.
pub fn detached<T: Send>(
    py: Python,
    timeout: Option<f64>,
    work: impl FnOnce(&mut Control) -> rpent::Result<T> + Send,
) -> PyResult<T> {
    detached_with_callbacks(py, timeout, |control, _| work(control))
}

/// The same for work that calls back into Python. It is given a function for what that raises, which stops it too.
pub fn detached_with_callbacks<T: Send>(
    py: Python,
    timeout: Option<f64>,
    work: impl FnOnce(&mut Control, &dyn Fn(PyErr)) -> rpent::Result<T> + Send,
) -> PyResult<T> {
    let timeout = timeout
        .map(Duration::try_from_secs_f64)
        .transpose()
        .map_err(|error| PyValueError::new_err(error.to_string()))?;
    py.detach(|| {
        let cancel = CancelHandle::new();
        let mut checked = Instant::now();
        let exception = Cell::new(None);
        let stop = |raised: PyErr| {
            exception.set(Some(raised));
            cancel.cancel();
        };
        let mut control =
            Control::new().cancel_on(&cancel).timeout(timeout.unwrap_or(Duration::MAX)).on_progress(|_| {
                if checked.elapsed() >= SIGNAL_INTERVAL {
                    checked = Instant::now();
                    // A daemon thread may outlive the interpreter.
                    if let Some(Err(raised)) = Python::try_attach(|py| py.check_signals()) {
                        stop(raised);
                    }
                }
            });
        let result = work(&mut control, &stop);
        exception.take().map_or_else(|| result.map_err(raise), Err)
    })
}

pub fn options(engine: &str, threads: Option<usize>, max_memory: Option<usize>) -> PyResult<Options> {
    let engine: Engine = engine.parse().map_err(raise)?;
    let options = threads.into_iter().fold(Options::new().engine(engine), Options::threads);
    Ok(max_memory.into_iter().fold(options, Options::max_memory))
}

/// Starts the GPU's driver, and gives any warnings about its adapter.
#[pyfunction]
pub fn start_gpu(py: Python) -> PyResult<Vec<String>> {
    detached(py, None, |_| Ok(GpuAdapter::find()?.warning().into_iter().collect()))
}

pub fn edges(name: &str) -> PyResult<Edges> {
    match name {
        "dead" => Ok(Edges::Dead),
        "wrap" => Ok(Edges::Wrap),
        _ => {
            Err(PyValueError::new_err(format!("edges is 'dead', 'wrap' or, for a Universe, 'infinite'; not {name:?}")))
        }
    }
}

/// How rules are found. A setting that was not given is left out, so that pickles have only those that were.
pub struct Lookup {
    rules: Vec<PathBuf>,
    keep_states: bool,
    /// The text of a rule file that need not be looked for.
    rule_file: Option<String>,
}

// The derived conversion refuses a struct whose every field has a default.
impl FromPyObject<'_, '_> for Lookup {
    type Error = PyErr;

    fn extract(settings: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let get = |name: &str| settings.call_method1("get", (name,));
        Ok(Self {
            rules: get("rules")?.extract::<Option<_>>()?.unwrap_or_default(),
            keep_states: get("keep_states")?.is_truthy()?,
            rule_file: get("rule_file")?.extract()?,
        })
    }
}

impl Lookup {
    pub fn reader(&self) -> rpent::Result<Reader> {
        let known = self.rule_file.as_deref().map(Rule::from_rule_file).transpose()?;
        let reader = known.iter().fold(Reader::new(), Reader::knowing);
        let reader = self.rules.iter().fold(reader, Reader::rules);
        Ok(if self.keep_states { reader.keep_states() } else { reader })
    }
}

/// The most states that any of these rules has.
#[pyfunction]
pub fn most_states(py: Python, rules: Vec<String>, lookup: Lookup) -> PyResult<u16> {
    detached(py, None, |_| {
        let reader = lookup.reader()?;
        rules.iter().try_fold(2, |most, text| Ok(reader.find_rule(text)?.states().max(most)))
    })
}
