//! The arguments that several commands share, and how their values are read.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use rpent::{BigInt, BigUint, Bounds, Engine, Format, Options};

use crate::failure::{BAD_USAGE, Failure, Outcome};

pub const SYMMETRY_HELP: &str = "C1 (none); C2, C4, D2, D4 or D8 within the soup; or Catagolue's C2_1, C2_2, C2_4, C4_1, \
    C4_4, D2_+1, D2_+2, D2_x, D4_+1, D4_+2, D4_+4, D4_x1, D4_x4, D8_1 or D8_4 [default: C1]";
const LEAST_MEMORY: u64 = 64 << 10;

#[derive(Args)]
pub struct Input {
    /// A file; `-` or nothing for standard input; a built-in name (see `rpent patterns`); an
    /// apgcode; or a pasted pattern or board
    #[arg(value_name = "INPUT")]
    pub source: Option<PathBuf>,

    /// How far to advance: 1000, 1,000, 1e18, 10^18 or 2^64 [default: 1 for run, else 0]
    #[arg(short, long, value_name = "N", value_parser = rpent::parse_count, allow_negative_numbers = true)]
    pub generations: Option<BigUint>,

    #[command(flatten)]
    pub space: Space,

    #[command(flatten)]
    pub limits: Limits,
}

/// What `view` and `serve` start with.
#[derive(Args)]
pub struct StudioInput {
    /// Start with no live cells
    #[arg(long, conflicts_with = "source")]
    pub blank: bool,

    #[command(flatten)]
    pub input: Input,
}

#[derive(Args)]
pub struct Space {
    /// The rule, in place of the input's: B36/S23, HighLife, B2-a/S12, B3/S23:T64,64, /2/3, Bosco, WireWorld, or the
    /// name of a rule file
    #[arg(long)]
    pub rule: Option<String>,

    /// A folder of Golly's .rule files; it may be given again [also searched: the input's folder, RPENT_RULES, Golly's]
    #[arg(long, value_name = "DIR", value_parser = parse_folder)]
    pub rules: Vec<PathBuf>,

    /// Run a History or Super rule with all of its states, and not as its live cells
    #[arg(long)]
    pub keep_states: bool,

    /// What lies past the edges [default: dead for a board, infinite for a pattern]
    #[arg(long)]
    pub edges: Option<EdgeChoice>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum EdgeChoice {
    Dead,
    Wrap,
    Infinite,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Resources")]
pub struct Limits {
    /// The algorithm; the result is the same on each. gpu needs a build with `--features gpu`
    #[arg(long, default_value = "auto", value_parser = engine_parser())]
    engine: Engine,

    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// The most memory to use, such as 512M [default: half of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    max_memory: Option<usize>,

    /// Stop after this long, such as 30s or 5m
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub timeout: Option<Duration>,

    /// The widest vectors to use: 512 (AVX-512), 256 (AVX2), 128 (SSE, NEON) or 64 (portable)
    #[arg(long, value_name = "BITS", hide_short_help = true)]
    max_vector_bits: Option<u32>,
}

impl Limits {
    pub fn forces_engine(&self) -> bool {
        self.engine != Engine::Auto
    }

    pub fn forces_tiles(&self) -> bool {
        self.engine == Engine::Tiles
    }

    pub fn forces_gpu(&self) -> bool {
        self.engine == Engine::Gpu
    }

    /// The flags that ask for the same engine, threads and memory again.
    pub fn flags(&self) -> impl Iterator<Item = (&'static str, String)> {
        let engine = self.forces_engine().then(|| ("--engine", self.engine.name().to_owned()));
        let threads = self.threads.map(|threads| ("--threads", threads.to_string()));
        let memory = self.max_memory.map(|bytes| ("--max-memory", bytes.to_string()));
        [engine, threads, memory].into_iter().flatten()
    }

    pub fn options(&self) -> Options {
        let mut options = Options::new().engine(self.engine);
        options = self.threads.map_or(options, |threads| options.threads(threads.into()));
        options = self.max_memory.map_or(options, |bytes| options.max_memory(bytes));
        self.max_vector_bits.map_or(options, |bits| options.max_vector_bits(bits))
    }
}

/// Where a pattern is written.
#[derive(Args)]
pub struct Destination {
    /// The file to write, gzipped if it ends in .gz [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// rle, plaintext, life105, life106, macrocell, apgcode, json, csv, pbm, pgm or npy [default: by
    /// FILE's extension, else the input's]
    #[arg(long)]
    pub format: Option<Format>,
}

/// The names are listed so that the help and the shell's completion know them.
fn engine_parser() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(Engine::ALL.iter().map(|engine| engine.name())).try_map(|name| name.parse::<Engine>())
}

fn parse_folder(text: &str) -> Result<PathBuf, String> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or_else(|| "expected a folder that exists".into())
}

fn parse_memory(text: &str) -> Result<usize, String> {
    match parse_size::Config::new().with_binary().parse_size(text) {
        Ok(bytes) if bytes >= LEAST_MEMORY => Ok(usize::try_from(bytes).unwrap_or(usize::MAX)),
        _ => Err("expected a size of at least 64K, such as 512M or 2G".into()),
    }
}

/// A bare number is in seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let seconds = text
        .strip_suffix('s')
        .unwrap_or(text)
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .or_else(|| humantime::parse_duration(text).ok())
        .ok_or_else(|| "expected a time, such as 500ms, 30s or 2h".into())
}

/// A count that fits 64 bits, in any of the ways that generations are written.
pub fn parse_u64(text: &str) -> Result<u64, String> {
    u64::try_from(rpent::parse_count(text).map_err(|error| error.to_string())?)
        .map_err(|_| "expected a number below 2^64".into())
}

pub fn parse_density(text: &str) -> Result<f64, String> {
    let density =
        text.strip_suffix('%').map_or(text.parse(), |percent| percent.parse().map(|percent: f64| percent / 100.0));
    density
        .ok()
        .filter(|density| (0.0..=1.0).contains(density))
        .ok_or_else(|| "expected a number from 0 to 1, or a percentage".into())
}

/// `WxH`, or one number for a square.
pub fn parse_sides(text: &str) -> Result<(u32, u32), String> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    match (width.trim().parse(), height.trim().parse()) {
        (Ok(width @ 1..), Ok(height @ 1..)) => Ok((width, height)),
        _ => Err("expected a width and a height, such as 640x480".into()),
    }
}

/// A whole number with a sign, in any of the ways that generations are written.
fn coordinate(text: &str) -> Option<BigInt> {
    let text = text.trim();
    let (digits, sign) = text.strip_prefix('-').map_or((text, 1), |digits| (digits, -1));
    text.parse().ok().or_else(|| Some(BigInt::from(rpent::parse_count(digits).ok()?) * sign))
}

/// `X,Y`
pub fn parse_point(text: &str) -> Result<[BigInt; 2], String> {
    let point = || match text.split(',').collect::<Vec<_>>()[..] {
        [x, y] => Some([coordinate(x)?, coordinate(y)?]),
        _ => None,
    };
    point().ok_or_else(|| "expected X,Y, such as 10,-5 or 2^40,0".into())
}

/// `X,Y,W,H`
pub fn parse_region(text: &str) -> Result<Bounds, String> {
    let region = || {
        let [x, y, width, height] = text.split(',').collect::<Vec<_>>()[..] else { return None };
        let side = |text: &str| rpent::parse_count(text).ok().filter(|side| *side != BigUint::ZERO);
        Some(Bounds::new(coordinate(x)?, coordinate(y)?, side(width)?, side(height)?))
    };
    region().ok_or_else(|| "expected the top-left cell and a size, such as -20,-10,40,20".into())
}

/// Refuses a command that would read standard input twice.
pub fn check_one_standard_input<'a>(sources: impl IntoIterator<Item = Option<&'a Path>>) -> Outcome {
    match sources.into_iter().filter(|source| source.is_none_or(|path| path.as_os_str() == "-")).count() {
        0 | 1 => Ok(()),
        _ => Err(Failure::new(BAD_USAGE, "only one input can come from standard input")),
    }
}
