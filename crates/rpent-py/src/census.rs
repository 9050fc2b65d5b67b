//! Censuses, which cross to Python and between machines as JSON.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::prelude::*;
use rpent::{Census, Reader, SoupSearchPlan};

use crate::bridge::{self, about_file, detached, detached_with_callbacks, raise};

#[pyclass(module = "rpent._native")]
pub struct SoupSearch(rpent::SoupSearch);

#[pymethods]
impl SoupSearch {
    #[new]
    fn new(
        seed: Option<&str>,
        rule: Option<&str>,
        symmetry: Option<&str>,
        size: Option<(u64, u64)>,
        density: Option<f64>,
        path: Option<PathBuf>,
        random: u64,
    ) -> PyResult<Self> {
        let mut plan = SoupSearchPlan::default();
        plan.seed = seed.map(str::parse).transpose().map_err(raise)?;
        plan.rule = rule.map(|rule| Reader::new().find_rule(rule)).transpose().map_err(raise)?;
        plan.symmetry = symmetry.map(str::parse).transpose().map_err(raise)?;
        plan.size = size;
        plan.density = density;
        plan.file = path;
        rpent::SoupSearch::start(plan, random).map(Self).map_err(raise)
    }

    fn seed(&self) -> String {
        self.0.seed().to_string()
    }

    fn to_json(&self) -> String {
        self.0.census().to_json()
    }

    fn missing(&self, start: u64, end: u64) -> Vec<(u64, u64)> {
        self.0.missing(start..end).into_iter().map(|gap| (gap.start, gap.end)).collect()
    }

    fn run(
        &mut self,
        py: Python,
        soups: (u64, u64),
        threads: Option<usize>,
        max_memory: Option<usize>,
        timeout: Option<f64>,
        tell: Py<PyAny>,
    ) -> PyResult<()> {
        let (start, end) = soups;
        let options = bridge::options("auto", threads, max_memory)?;
        detached_with_callbacks(py, timeout, |control, stop| {
            self.0.run(start..end, options, control, |line| {
                if let Some(Err(raised)) = Python::try_attach(|py| tell.call1(py, (line,))) {
                    stop(raised);
                }
            })
        })
    }

    /// Gives the part's news.
    fn add(&mut self, py: Python, part: &str) -> PyResult<Vec<String>> {
        let mut news = Vec::new();
        detached(py, None, |_| self.0.add(&Census::from_json(part)?, |line| news.push(line.to_owned())))?;
        Ok(news)
    }

    fn unlock(&mut self) {
        self.0.unlock();
    }

    fn save(&mut self, py: Python) -> PyResult<()> {
        detached(py, None, |_| self.0.save())
    }
}

#[pyfunction]
pub fn merge_censuses(first: &str, others: Vec<String>) -> PyResult<String> {
    let mut census = Census::from_json(first).map_err(raise)?;
    others.iter().try_for_each(|other| census.merge(&Census::from_json(other)?)).map_err(raise)?;
    Ok(census.to_json())
}

#[pyfunction]
pub fn load_census(py: Python, path: PathBuf) -> PyResult<String> {
    detached(py, None, |_| Ok(Census::load(&path)?.to_json())).map_err(|error| about_file(py, error, &path))
}

#[pyfunction]
pub fn save_census(py: Python, text: &str, path: PathBuf) -> PyResult<()> {
    detached(py, None, |_| Census::from_json(text)?.save(&path)).map_err(|error| about_file(py, error, &path))
}

#[pyfunction]
pub fn census_speeds(py: Python, text: &str) -> PyResult<BTreeMap<String, String>> {
    detached(py, None, |_| {
        Ok(Census::from_json(text)?.speeds().into_iter().map(|(code, speed)| (code.to_owned(), speed)).collect())
    })
}

#[pyfunction]
pub fn census_table(py: Python, text: &str, is_rare_first: bool) -> PyResult<String> {
    detached(py, None, |_| Ok(Census::from_json(text)?.report().rare_first(is_rare_first).to_string()))
}

#[pyfunction]
pub fn census_page(py: Python, text: &str, is_rare_first: bool) -> PyResult<String> {
    let mut page = Vec::new();
    detached(py, None, |control| {
        Census::from_json(text)?.report().rare_first(is_rare_first).write_html(&mut page, control)
    })?;
    Ok(String::from_utf8(page)?)
}
