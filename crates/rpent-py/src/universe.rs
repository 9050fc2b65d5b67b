//! The universe, and the patterns that it starts from.

use std::path::PathBuf;
use std::time::Duration;

use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rpent::{BigInt, BigUint, Bounds, Edges, Format, Options, Pattern, Picture, Reader, Rect, Rule, Seed, Soup};

use crate::bridge::{self, Corners, Lookup, about_file, corners, detached, raise};
use crate::pattern::{self, EditSpec};

/// A name, an author and comments.
type Labels = (Option<String>, Option<String>, Vec<String>);

#[derive(FromPyObject)]
enum Input<'py> {
    /// Flat cells, a height and a width.
    Board(PyReadonlyArray1<'py, u8>, usize, usize),
    /// A file's contents.
    Contents(Bound<'py, pyo3::types::PyBytes>),
    Universe(PyRef<'py, Universe>),
    Pattern(PyRef<'py, pattern::Pattern>),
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
enum Colour {
    Css(String),
    Rgb([u8; 3]),
}

impl Colour {
    fn rgb(self) -> PyResult<[u8; 3]> {
        match self {
            Self::Rgb(rgb) => Ok(rgb),
            Self::Css(name) => match csscolorparser::parse(&name) {
                Ok(colour) => Ok(std::array::from_fn(|i| colour.to_rgba8()[i])),
                Err(error) => Err(PyValueError::new_err(format!("{name:?} is not a CSS colour: {error}"))),
            },
        }
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Drawing {
    size: Option<(u32, u32)>,
    cell: Option<u32>,
    region: Option<Corners>,
    live: Option<Colour>,
    dead: Option<Colour>,
    frames: Option<u64>,
    step: BigUint,
    delay: Option<f64>,
    whole: bool,
    trails: bool,
    counter: bool,
    grid_lines: bool,
}

#[pyclass(module = "rpent._native")]
pub struct Universe {
    universe: rpent::Universe,
    options: Options,
    /// The pattern without its cells, as it was when its grid or its rule last changed.
    blank: Pattern,
    #[pyo3(get)]
    labels: Labels,
    #[pyo3(get)]
    warnings: Vec<String>,
}

impl Universe {
    fn starting(pattern: &Pattern, options: Options) -> rpent::Result<Self> {
        let universe = rpent::Universe::with_options(pattern, options)?;
        let labels =
            (pattern.name().map(String::from), pattern.author().map(String::from), pattern.comments().to_vec());
        Ok(Self { universe, options, blank: pattern.clone().cleared(), labels, warnings: pattern.warnings().to_vec() })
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
    fn new(py: Python, source: Input, settings: Bound<PyAny>, generation: Option<BigUint>) -> PyResult<Self> {
        let lookup: Lookup = settings.extract()?;
        let settings: Settings = settings.extract()?;
        let options = bridge::options(&settings.engine, settings.threads, settings.max_memory)?;
        let rule = settings.rule.as_deref();
        let reader = rule.into_iter().fold(lookup.reader().map_err(raise)?.options(options), Reader::rule_named);
        let under_rule = |pattern: Pattern| match rule {
            Some(text) => {
                let rule = reader.clone().knowing(pattern.rule()).find_rule(text)?;
                pattern.with_rule(&rule)
            }
            None => Ok(pattern),
        };
        let pattern = match &source {
            Input::Board(cells, height, width) => {
                let cells = cells.as_slice()?;
                let rows = (0..*height).map(|y| cells.get(y * width..(y + 1) * width).unwrap_or_default());
                detached(py, None, |_| match rule.map_or(Ok(Rule::life()), |text| reader.find_rule(text))? {
                    rule if rule.states() == 2 => Pattern::from_rows(rows)?.with_rule(&rule),
                    rule => Pattern::from_states(rows, &rule),
                })
            }
            Input::Contents(contents) => {
                let contents = contents.as_bytes();
                detached(py, None, |control| reader.read_with(contents, control))
            }
            Input::Universe(other) => other.with_pattern(py, |pattern, _| under_rule(pattern)),
            Input::Pattern(other) => under_rule(other.pattern.clone()).map_err(raise),
            Input::Named(path) => detached(py, None, |control| reader.load_with(path, control))
                .map_err(|error| about_file(py, error, path)),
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

    fn snapshot(&self, py: Python) -> PyResult<pattern::Pattern> {
        self.with_pattern(py, |pattern, _| Ok(pattern::Pattern { pattern, options: self.options }))
    }

    /// Gives warnings about cells that fell off the grid.
    fn edit(&mut self, py: Python, edit: EditSpec) -> PyResult<Vec<String>> {
        let may_change_shape = !matches!(edit, EditSpec::Combine(..));
        let edit = edit.edit()?;
        detached(py, None, |control| {
            let warnings = self.universe.edit(&edit, control)?;
            if may_change_shape {
                self.blank = self.universe.to_pattern()?.cleared();
            }
            Ok(warnings)
        })
    }

    fn clear(&mut self) {
        self.universe.clear();
    }

    fn set_rule(&mut self, py: Python, rule: &str, lookup: Lookup) -> PyResult<()> {
        detached(py, None, |_| {
            self.universe.set_rule(&lookup.reader()?.knowing(self.universe.rule()).find_rule(rule)?)?;
            self.blank = self.universe.to_pattern()?.cleared();
            Ok(())
        })
    }

    fn set_labels(&mut self, py: Python, labels: Labels) -> PyResult<()> {
        let (name, author, comments) = labels;
        *self = self.with_pattern(py, |mut pattern, _| {
            pattern = name.as_deref().into_iter().fold(pattern.without_labels(), Pattern::with_name);
            pattern = author.as_deref().into_iter().fold(pattern, Pattern::with_author);
            // The line break keeps a blank comment.
            pattern = comments.iter().fold(pattern, |pattern, line| pattern.with_comment(&format!("{line}\n")));
            Self::starting(&pattern, self.options)
        })?;
        Ok(())
    }

    fn edges(&self) -> Option<&'static str> {
        self.blank.edges().map(|edges| if edges == Edges::Wrap { "wrap" } else { "dead" })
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

    fn rule_file(&self) -> Option<&str> {
        self.universe.rule().rule_file()
    }

    fn states(&self) -> u16 {
        self.universe.rule().states()
    }

    fn colors(&self) -> Option<Vec<(u8, u8, u8)>> {
        self.universe.rule().colors().map(|colours| colours.iter().map(|&rgb| rgb.into()).collect())
    }

    fn state_counts(&self, py: Python) -> Vec<BigUint> {
        py.detach(|| self.universe.state_counts())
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

    /// Replaces the cells of a rectangle, all or none.
    fn copy_from(
        &mut self,
        py: Python,
        x: i64,
        y: i64,
        width: u64,
        height: u64,
        cells: PyReadonlyArray1<u8>,
    ) -> PyResult<()> {
        let cells = cells.as_slice()?;
        detached(py, None, |control| self.universe.copy_states_from(Rect::new(x, y, width, height), cells, control))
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
            Ok(rect) => self.universe.copy_states_to(rect, out),
            Err(_) => {
                out.copy_from_slice(&self.universe.to_pattern()?.sample_states(&x, &y, 0, width, height)?);
                Ok(())
            }
        })
    }

    /// The text, and warnings about what it does not keep.
    fn to_text(&self, py: Python, format: &str) -> PyResult<(String, Vec<String>)> {
        let format: Format = format.parse().map_err(raise)?;
        if !format.is_text() {
            return Err(PyValueError::new_err(format!("{format} is not text; save it to a file")));
        }
        self.with_pattern(py, |pattern, control| {
            let mut text = Vec::new();
            let warnings = pattern.write_with(format, &mut text, control)?;
            Ok((String::from_utf8(text).map_err(std::io::Error::other)?, warnings))
        })
    }

    /// A file that holds all but a board's rule, edges and generation.
    fn checkpoint(&self, py: Python) -> PyResult<Vec<u8>> {
        self.with_pattern(py, |pattern, control| {
            let mut bytes = Vec::new();
            pattern.write_checkpoint(&mut bytes, control)?;
            Ok(bytes)
        })
    }

    fn save(&self, py: Python, path: PathBuf, format: Option<&str>) -> PyResult<Vec<String>> {
        let format = format.map_or(Ok(self.blank.format().for_path(&path)), str::parse).map_err(raise)?;
        let saved = self.with_pattern(py, |pattern, control| pattern.save_with(&path, format, control));
        saved.map_err(|error| about_file(py, error, &path))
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
        picture = picture.whole(drawing.whole).trails(drawing.trails).counter(drawing.counter);
        // Unless they are refused, the picture decides by the size of a cell.
        picture = if drawing.grid_lines { picture } else { picture.grid_lines(false) };
        picture = drawing.size.into_iter().fold(picture, |picture, (width, height)| picture.size(width, height));
        picture = drawing.cell.into_iter().fold(picture, Picture::cell);
        picture = drawing
            .region
            .into_iter()
            .map(|(x, y, width, height)| Bounds::new(x, y, width, height))
            .fold(picture, Picture::region);
        picture = drawing.live.map(Colour::rgb).transpose()?.into_iter().fold(picture, Picture::live_color);
        picture = drawing.dead.map(Colour::rgb).transpose()?.into_iter().fold(picture, Picture::dead_color);
        picture = drawing.frames.into_iter().fold(picture, Picture::frames);
        picture = drawing
            .delay
            .into_iter()
            .map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or_default())
            .fold(picture, Picture::delay);
        let drawn = self.with_pattern(py, |pattern, control| {
            path.iter().try_for_each(rpent::check_writable)?;
            let mut bytes = Vec::new();
            match kind {
                "png" => picture.write_png_with(&pattern, &mut bytes, control),
                "svg" => picture.write_svg_with(&pattern, &mut bytes, control),
                _ => picture.write_gif(&pattern, &mut bytes, control),
            }?;
            path.iter().try_for_each(|path| rpent::write_file(path, |out| Ok(out.write_all(&bytes)?)))?;
            Ok(bytes)
        });
        drawn.map_err(|error| path.iter().fold(error, |error, path| about_file(py, error, path)))
    }
}

#[pyfunction]
pub fn builtins() -> Vec<(&'static str, &'static str)> {
    Pattern::builtins().collect()
}

/// A soup as RLE, or as JSON if it is a board.
#[pyfunction]
pub fn soup(
    py: Python,
    seed: &str,
    index: Option<u64>,
    size: (u64, u64),
    density: f64,
    symmetry: &str,
    is_board: bool,
) -> PyResult<Vec<u8>> {
    let (seed, named_index) = Seed::parse_with_index(seed).map_err(raise)?;
    if named_index.is_some() && index.is_some() {
        return Err(PyValueError::new_err("the seed has an index after its colon, so index cannot give another"));
    }
    detached(py, None, |control| {
        let soup = Soup::from_seed(seed).size(size.0, size.1).density(density).symmetry(symmetry.parse()?);
        let soup = index.or(named_index).map_or(soup, |index| soup.index(index));
        let mut text = Vec::new();
        if is_board {
            soup.board()?.write_with(Format::Json, &mut text, control)?;
        } else {
            soup.pattern_with(&Rule::life(), control)?.write_with(Format::Rle, &mut text, control)?;
        }
        Ok(text)
    })
}
