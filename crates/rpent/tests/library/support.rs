//! What the tests share.

use std::collections::BTreeSet;
use std::ops::Range;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rpent::{Census, Engine, Options, Pattern, Reader, Soup, Universe};

pub type Cells = BTreeSet<(i64, i64)>;

pub const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

/// Gives numbers in a range, the same ones for the same seed.
pub fn dice(seed: u64) -> impl FnMut(Range<i64>) -> i64 {
    let mut random = SplitMix64::seed_from_u64(seed);
    move |range| range.start + (random.next_u64() % range.end.abs_diff(range.start)) as i64
}

/// Borrowed [`dice`].
pub type Roll<'a> = &'a mut dyn FnMut(Range<i64>) -> i64;

pub fn pick<T: Copy>(roll: Roll, items: &[T]) -> T {
    items[roll(0..items.len() as i64) as usize]
}

#[track_caller]
pub fn on_engine(engine: Engine, pattern: &Pattern) -> Universe {
    Universe::with_options(pattern, Options::new().engine(engine)).unwrap()
}

/// The nodes of a macrocell file of this level, in which the one leaf before them is repeated everywhere.
pub fn repeating_nodes(top_level: u32) -> String {
    (4..=top_level).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect()
}

pub fn parse(text: &str) -> Pattern {
    text.parse().unwrap_or_else(|error| panic!("{error} in {text:?}"))
}

pub fn cells(pattern: &Pattern) -> Cells {
    Universe::from_pattern(pattern).cells(pattern.bounds().unwrap_or_default().to_rect().unwrap()).unwrap().collect()
}

/// The pattern after a count of generations, written as a user would write it.
pub fn after(pattern: &Pattern, generations: &str) -> Pattern {
    let mut universe = Universe::from_pattern(pattern);
    universe.advance_by(&rpent::parse_count(generations).unwrap()).unwrap();
    universe.to_pattern().unwrap()
}

/// The generation, population, x, y, width and height.
pub fn summary(pattern: &Pattern) -> String {
    let bounds = pattern.bounds().unwrap_or_default();
    format!(
        "{} {} {} {} {} {}",
        pattern.generation(),
        pattern.population(),
        bounds.x(),
        bounds.y(),
        bounds.width(),
        bounds.height()
    )
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[track_caller]
pub fn refused(text: impl AsRef<[u8]>, cause: &str) {
    let error = Reader::new().read(text.as_ref()).expect_err("this should be refused").to_string();
    assert!(error.contains(cause), "{error:?} should mention {cause:?}");
}

#[track_caller]
pub fn warned(text: &str, warning: &str) -> Pattern {
    let pattern = parse(text);
    assert!(pattern.warnings().iter().any(|given| given.contains(warning)), "{:?}", pattern.warnings());
    pattern
}

pub fn named_soup(seed: &str) -> Soup {
    Soup::from_seed(seed.parse().unwrap())
}

pub fn census_of(soup: Soup, rule: &str, soups: Range<u64>) -> Census {
    let mut census = Census::of(soup, &rule.parse().unwrap()).unwrap();
    census.count(soups).unwrap();
    census
}
