//! The universe, and the patterns that it starts from.

use std::path::PathBuf;
use std::time::Duration;

use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rpent::{BigInt, BigUint, Bounds, Format, Options, Pattern, Picture, Reader, Rule, Soup};

use crate::bridge::{self, detached, raise};

type Corners = (BigInt, BigInt, BigUint, BigUint);

fn corners(bounds: Bounds) -> Corners {
    (bounds.x().clone(), bounds.y().clone(), bounds.width().clone(), bounds.height().clone())
}

#[derive(FromPyObject)]
enum Source<'py> {
    /// Flat cells, a height and a width.
    Board(PyReadonlyArray1<'py, u8>, usize, usize),
    /// A file's contents.
    Contents(Bound<'py, pyo3::types::PyBytes>),
    /// A path, a name, or text.
    Named(PathBuf),
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Settings {
    rule: Option<String>,
    edges: Option<String>,
    engine: String,
    threads: Option<usize>,
    max_memory: Option<usize>,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Drawing {
    size: Option<(u32, u32)>,
    cell: Option<u32>,
    region: Option<Corners>,
    live: Option<[u8; 3]>,
    dead: Option<[u8; 3]>,
    frames: Option<u64>,
    step: BigUint,
    delay: Option<f64>,
}

#[pyclass(module = "rpent._native")]
pub struct Universe {
    universe: rpent::Universe,
    options: Options,
    /// The pattern at the start, without its cells.
    blank: Pattern,
    #[pyo3(get)]
    warnings: Vec<String>,
}

impl Universe {
    fn starting(pattern: &Pattern, options: Options) -> rpent::Result<Self> {
        let universe = rpent::Universe::with_options(pattern, options)?;
        Ok(Self { universe, options, blank: pattern.clone().cleared(), warnings: pattern.warnings().to_vec() })
    }

    fn with_pattern<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(Pattern, &mut rpent::Control) -> rpent::Result<T> + Send,
    ) -> PyResult<T> {
        detached(py, None, |control| work(self.universe.to_pattern()?, control))
    }
}

#[pymethods]
impl Universe {
    #[new]
    fn new(py: Python, source: Source, settings: Settings, generation: Option<BigUint>) -> PyResult<Self> {
        let options = bridge::options(&settings.engine, settings.threads, settings.max_memory)?;
        let rule: Option<Rule> = settings.rule.map(|rule| rule.parse()).transpose().map_err(raise)?;
        let reader = rule.iter().fold(Reader::new().options(options), Reader::rule);
        let pattern = match &source {
            Source::Board(cells, height, width) => {
                let cells = cells.as_slice()?;
                let rows = (0..*height).map(|y| cells.get(y * width..(y + 1) * width).unwrap_or_default());
                detached(py, None, |_| Pattern::from_rows(rows)?.with_rule(&rule.unwrap_or_default()))
            }
            Source::Contents(contents) => {
                let contents = contents.as_bytes();
                detached(py, None, |control| reader.read_with(contents, control))
            }
            Source::Named(path) => detached(py, None, |control| reader.load_with(path, control)),
        }?;
        let pattern = match settings.edges.as_deref() {
            Some("infinite") => pattern.without_edges(),
            Some(edges) => pattern.with_edges(bridge::edges(edges)?),
            None => Ok(pattern),
        };
        let pattern = pattern.and_then(|pattern| generation.into_iter().try_fold(pattern, Pattern::with_generation));
        pattern.and_then(|pattern| Self::starting(&pattern, options)).map_err(raise)
    }

    fn copy(&self, py: Python) -> PyResult<Self> {
        self.with_pattern(py, |pattern, _| Self::starting(&pattern, self.options))
    }

    fn equals(&self, py: Python, other: &Self) -> PyResult<bool> {
        self.with_pattern(py, |pattern, _| Ok(pattern == other.universe.to_pattern()?))
    }

    fn advance(&mut self, py: Python, generations: BigUint, timeout: Option<f64>) -> PyResult<()> {
        detached(py, timeout, |control| self.universe.advance_with(generations, control))
    }

    fn rule(&self) -> String {
        self.universe.rule().to_string()
    }

    fn generation(&self) -> BigUint {
        self.universe.generation().clone()
    }

    fn population(&self, py: Python) -> BigUint {
        py.detach(|| self.universe.population())
    }

    fn bounds(&self, py: Python) -> Option<Corners> {
        py.detach(|| self.universe.bounds()).map(corners)
    }

    fn grid(&self) -> Option<Corners> {
        self.blank.grid().map(|grid| corners(grid.into()))
    }

    fn is_board(&self) -> bool {
        self.blank.is_board()
    }

    /// Sets the cell (`x`, `y`) and those after it, from rows of this width.
    fn set(&mut self, py: Python, x: i64, y: i64, width: usize, cells: PyReadonlyArray1<u8>) -> PyResult<()> {
        let (cells, width) = (cells.as_slice()?, width.max(1));
        let place = |i: usize| (x.saturating_add((i % width) as i64), y.saturating_add((i / width) as i64));
        detached(py, None, |_| {
            // Trying both far corners first means that a refusal changes nothing.
            for (x, y) in [0, cells.len().saturating_sub(1)].map(place).into_iter().filter(|_| !cells.is_empty()) {
                self.universe.set(x, y, self.universe.get(x, y))?;
            }
            cells.iter().enumerate().try_for_each(|(i, &cell)| self.universe.set(place(i).0, place(i).1, cell == 1))
        })
    }

    fn copy_to(
        &self,
        py: Python,
        x: BigInt,
        y: BigInt,
        width: usize,
        height: usize,
        mut out: PyReadwriteArray1<u8>,
    ) -> PyResult<()> {
        let out = out.as_slice_mut()?;
        detached(py, None, |_| match Bounds::new(x.clone(), y.clone(), width, height).to_rect() {
            Ok(rect) => self.universe.copy_to(rect, out),
            Err(_) => {
                let shares = self.universe.to_pattern()?.density(&x, &y, 0, width, height)?;
                out.iter_mut().zip(shares).for_each(|(cell, share)| *cell = u8::from(share > 0.0));
                Ok(())
            }
        })
    }

    /// The text, and warnings about what it does not keep.
    fn to_text(&self, py: Python, format: &str) -> PyResult<(String, Vec<String>)> {
        self.with_pattern(py, |pattern, _| {
            let mut text = Vec::new();
            let warnings = pattern.write(format.parse()?, &mut text)?;
            Ok((String::from_utf8_lossy(&text).into_owned(), warnings))
        })
    }

    fn save(&self, py: Python, path: PathBuf, format: Option<&str>) -> PyResult<Vec<String>> {
        self.with_pattern(py, |pattern, _| match format {
            Some(format) => pattern.save_as(path, format.parse()?),
            None => pattern.save(path),
        })
    }

    /// The answer as JSON and in words.
    fn identify(&self, py: Python, limit: Option<u64>) -> PyResult<(String, String)> {
        self.with_pattern(py, |pattern, control| {
            let identity = pattern.identify_with(limit, self.options, control)?;
            Ok((identity.to_json(), identity.describe(pattern.rule())))
        })
    }

    /// The picture's bytes, which are also saved if there is a path.
    fn render(&self, py: Python, kind: &str, drawing: Drawing, path: Option<PathBuf>) -> PyResult<Vec<u8>> {
        if !["png", "svg", "gif"].contains(&kind) {
            return Err(PyValueError::new_err(format!("a picture is 'png', 'svg' or 'gif', not {kind:?}")));
        }
        let mut picture = Picture::new().options(self.options).step(drawing.step);
        picture = drawing.size.into_iter().fold(picture, |picture, (width, height)| picture.size(width, height));
        picture = drawing.cell.into_iter().fold(picture, Picture::cell);
        picture = drawing
            .region
            .into_iter()
            .map(|(x, y, width, height)| Bounds::new(x, y, width, height))
            .fold(picture, Picture::region);
        picture = drawing.live.into_iter().fold(picture, Picture::live_color);
        picture = drawing.dead.into_iter().fold(picture, Picture::dead_color);
        picture = drawing.frames.into_iter().fold(picture, Picture::frames);
        picture = drawing
            .delay
            .into_iter()
            .map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or_default())
            .fold(picture, Picture::delay);
        self.with_pattern(py, |pattern, control| {
            let mut bytes = Vec::new();
            match kind {
                "png" => picture.write_png(&pattern, &mut bytes),
                "svg" => picture.write_svg(&pattern, &mut bytes),
                _ => picture.write_gif(&pattern, &mut bytes, control),
            }?;
            path.iter().try_for_each(|path| rpent::write_file(path, |out| Ok(out.write_all(&bytes)?)))?;
            Ok(bytes)
        })
    }
}

#[pyfunction]
pub fn builtins() -> Vec<(&'static str, &'static str)> {
    Pattern::builtins().collect()
}

/// A soup as RLE.
#[pyfunction]
pub fn soup(
    py: Python,
    seed: u64,
    index: u64,
    width: u64,
    height: u64,
    density: f64,
    symmetry: &str,
) -> PyResult<String> {
    detached(py, None, |_| {
        Soup::new(seed)
            .index(index)
            .size(width, height)
            .density(density)
            .symmetry(symmetry.parse()?)
            .pattern()?
            .to_text(Format::Rle)
    })
}
