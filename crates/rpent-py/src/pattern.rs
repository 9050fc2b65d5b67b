//! The cells of a universe at one moment, and what can be asked of them.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rpent::{BigInt, BigUint, Bounds, Component, Edit, Options, Orientation, Reader};

use crate::bridge::{Corners, corners, detached, raise};

type Point = (i64, i64);
/// A box, a phase and an orientation.
type Match = (Corners, u64, String);
/// A box, the cells from its corner, an apgcode, a name, a period and a displacement.
type Object = (Corners, Vec<Point>, Option<String>, Option<&'static str>, Option<u64>, Point);
/// A result, and warnings about it.
type Warned<T> = (T, Vec<String>);

/// It never changes, so threads need not take turns at it.
#[pyclass(module = "rpent._native", frozen)]
pub struct Pattern {
    pub pattern: rpent::Pattern,
    pub options: Options,
}

/// An edit, as a tuple that starts with its name.
#[derive(FromPyObject)]
pub enum EditSpec<'py> {
    Combine(String, PyRef<'py, Pattern>),
    Orient(String, String),
    Rotate(String, i64),
    Crop(String, Corners),
    Shift(String, BigInt, BigInt),
}

impl EditSpec<'_> {
    pub fn edit(self) -> PyResult<Edit> {
        let orientation = |name: String| name.parse::<Orientation>().map_err(raise);
        Ok(match self {
            Self::Combine(name, other) if name == "union" => Edit::Union(other.pattern.clone()),
            Self::Combine(name, other) if name == "intersection" => Edit::Intersection(other.pattern.clone()),
            Self::Combine(name, other) if name == "difference" => Edit::Difference(other.pattern.clone()),
            Self::Combine(name, other) if name == "xor" => Edit::Xor(other.pattern.clone()),
            Self::Orient(name, how) if name == "orient" => Edit::Orient(orientation(how)?),
            Self::Orient(name, how) if name == "transform" => Edit::OrientAboutOrigin(orientation(how)?),
            Self::Rotate(name, degrees) if name == "rotate" => {
                Edit::Orient(Orientation::from_degrees(degrees).map_err(raise)?)
            }
            Self::Crop(name, (x, y, width, height)) if name == "crop" => Edit::Crop(Bounds::new(x, y, width, height)),
            Self::Shift(name, dx, dy) if name == "shift" => Edit::Shift(dx, dy),
            _ => return Err(PyValueError::new_err("there is no such edit")),
        })
    }
}

impl Pattern {
    fn holding(&self, pattern: rpent::Pattern) -> Self {
        Self { pattern, options: self.options }
    }
}

#[pymethods]
impl Pattern {
    /// Takes x and y by turns.
    #[staticmethod]
    fn from_coords(py: Python, coords: PyReadonlyArray1<i64>) -> PyResult<Self> {
        let cells = coords.as_slice()?.as_chunks::<2>().0.iter().map(|&[x, y]| (x, y));
        detached(py, None, |_| Ok(Self { pattern: rpent::Pattern::from_cells(cells)?, options: Options::new() }))
    }

    /// A path, a name or text, in which a board may have markers.
    #[staticmethod]
    fn load_answer(py: Python, source: std::path::PathBuf) -> PyResult<Warned<Self>> {
        let pattern = detached(py, None, |control| Reader::new().allow_markers().load_with(source, control))?;
        let warnings = pattern.warnings().to_vec();
        Ok((Self { pattern, options: Options::new() }, warnings))
    }

    /// Gives x and y by turns.
    fn coords<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let cells = detached(py, None, |_| self.pattern.cells())?;
        Ok(cells.into_iter().flat_map(<[i64; 2]>::from).collect::<Vec<_>>().into_pyarray(py))
    }

    fn placed_at(&self, py: Python, x: BigInt, y: BigInt) -> PyResult<Self> {
        detached(py, None, |control| Ok(self.holding(self.pattern.placed_at_with(x, y, self.options, control)?)))
    }

    fn places_of(&self, py: Python, live: &Self, dead: &Self) -> PyResult<Self> {
        detached(py, None, |control| {
            Ok(self.holding(self.pattern.places_of(&live.pattern, &dead.pattern, self.options, control)?))
        })
    }

    /// The count, and the matches unless there are more than `most`.
    fn find(
        &self,
        py: Python,
        needle: &Self,
        margin: u32,
        limit: Option<usize>,
        most: usize,
    ) -> PyResult<Warned<(BigUint, Vec<Match>)>> {
        detached(py, None, |control| {
            let matches = self.pattern.find_with(&needle.pattern, margin, self.options, control)?;
            let count = matches.count();
            let listed = matches.list(limit.unwrap_or(if count > most.into() { 0 } else { most }), control)?;
            let listed = listed.into_iter().map(|it| (corners(it.bounds), it.phase, it.orientation.to_string()));
            Ok(((count, listed.collect()), matches.warnings().to_vec()))
        })
    }

    fn objects(&self, py: Python) -> PyResult<Warned<Vec<Object>>> {
        let objects = detached(py, None, |control| self.pattern.objects_with(self.options, control))?;
        let fields = |Component { bounds, cells, apgcode, name, period, displacement, .. }| {
            (corners(bounds), cells, apgcode, name, period, displacement)
        };
        Ok((objects.list.into_iter().map(fields).collect(), objects.warnings))
    }

    /// Whether they are the same, the report, and the cells that only each has.
    fn diff(&self, py: Python, other: &Self) -> PyResult<(bool, String, Self, Self)> {
        detached(py, None, |control| {
            let difference = self.pattern.diff(&other.pattern, self.options, control)?;
            let [first, second] = [difference.only_a(), difference.only_b()].map(|it| self.holding(it.clone()));
            Ok((difference.is_same(), difference.to_string(), first, second))
        })
    }

    /// The verdict as JSON and in words.
    fn check(&self, py: Python, answer: &Self, generations: BigUint) -> PyResult<(String, String)> {
        detached(py, None, |control| {
            let verdict = self.pattern.check(&answer.pattern, generations, self.options, control)?;
            Ok((verdict.to_json(), verdict.to_string()))
        })
    }
}
