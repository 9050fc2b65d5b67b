//! Races the GPU against the processor, and prints a table. It needs nothing but Rust and a driver.
//!
//!     cargo run --release -p rpent-bench --features gpu --bin gpu [ROUNDS]

use std::error::Error;
use std::time::Instant;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rpent::{Batch, Control, Edges, Engine, GpuAdapter, Options, Pattern, Rect, Rule, Universe};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USUAL_ROUNDS: usize = 5;
/// A contender that takes more seconds than this runs only once.
const SLOW: f64 = 5.0;
const BOARD_SIDE: usize = 32;
/// A torus is filled this many rows at a time.
const BAND: usize = 256;

#[derive(Clone, Copy)]
enum Work {
    Torus { side: usize, generations: u64 },
    Batch { boards: usize, generations: u64 },
}

const WORK: [Work; 3] = [
    Work::Torus { side: 65536, generations: 4096 },
    Work::Torus { side: 8192, generations: 4096 },
    Work::Batch { boards: 1_000_000, generations: 1000 },
];
/// A software adapter would take hours over that.
const WORK_FOR_SOFTWARE: [Work; 2] =
    [Work::Torus { side: 2048, generations: 256 }, Work::Batch { boards: 1000, generations: 1000 }];

struct Timing {
    seconds: f64,
    population: u64,
}

fn random_cells(len: usize, dice: &mut SplitMix64) -> Vec<u8> {
    let mut cells = vec![0; len];
    dice.fill_bytes(&mut cells);
    cells.iter_mut().for_each(|cell| *cell &= 1);
    cells
}

/// It counts the upload and the download, but not starting the driver or compiling the shader.
fn time_torus(side: usize, generations: u64, options: Options) -> Result<Timing> {
    let empty = Pattern::from_cells([])?.with_rule(&format!("B3/S23:T{side},{side}").parse()?)?;
    let mut universe = Universe::with_options(&empty, options)?;
    universe.advance(1)?;
    let mut dice = SplitMix64::seed_from_u64(1);
    let corner = -(side as i64) / 2;
    for top in (corner..-corner).step_by(BAND) {
        let band = Rect::new(corner, top, side as u64, BAND as u64);
        universe.copy_from(band, &random_cells(side * BAND, &mut dice), &mut Control::new())?;
    }
    let start = Instant::now();
    universe.advance(generations)?;
    Ok(Timing { seconds: start.elapsed().as_secs_f64(), population: universe.population().try_into()? })
}

/// It counts everything from the caller's bytes and back to them.
fn time_batch(boards: usize, generations: u64, options: Options) -> Result<Timing> {
    let mut cells = random_cells(boards * BOARD_SIDE * BOARD_SIDE, &mut SplitMix64::seed_from_u64(1));
    let start = Instant::now();
    let mut batch = Batch::new(&cells, BOARD_SIDE, BOARD_SIDE, &Rule::life(), Edges::Wrap)?.options(options);
    batch.advance(generations)?;
    batch.copy_to(&mut cells)?;
    Ok(Timing { seconds: start.elapsed().as_secs_f64(), population: batch.populations().sum() })
}

impl Work {
    fn time(self, options: Options) -> Result<Timing> {
        match self {
            Self::Torus { side, generations } => time_torus(side, generations, options),
            Self::Batch { boards, generations } => time_batch(boards, generations, options),
        }
    }

    fn name(self) -> String {
        match self {
            Self::Torus { side, generations } => format!("{side}² torus × {generations}"),
            Self::Batch { boards, generations } => format!("{boards} tori of {BOARD_SIDE}² × {generations}"),
        }
    }

    fn cell_updates(self) -> f64 {
        match self {
            Self::Torus { side, generations } => (side as f64).powi(2) * generations as f64,
            Self::Batch { boards, generations } => (boards * BOARD_SIDE * BOARD_SIDE) as f64 * generations as f64,
        }
    }
}

/// Each contender's best time, from runs in turn. It fails if their populations disagree.
fn race<const N: usize>(work: Work, contenders: [Options; N], rounds: usize) -> Result<[f64; N]> {
    let mut best = [f64::INFINITY; N];
    let mut first_population = None;
    for round in 0..rounds {
        for (best, options) in best.iter_mut().zip(contenders).filter(|(best, _)| round == 0 || **best < SLOW) {
            let Timing { seconds, population } = work.time(options)?;
            if *first_population.get_or_insert(population) != population {
                return Err(format!("the populations disagree on {}", work.name()).into());
            }
            *best = best.min(seconds);
        }
    }
    Ok(best)
}

fn main() -> Result<()> {
    let rounds = std::env::args().nth(1).map_or(Ok(USUAL_ROUNDS), |rounds| rounds.parse())?;
    let adapter = GpuAdapter::find()?;
    let cores = std::thread::available_parallelism()?;
    println!("\n### {} against {cores} cores: 10^9 cell updates a second, with transfers\n", adapter.name);
    if adapter.is_software {
        println!("This adapter is software, so the work is smaller and the figures say nothing of any GPU.\n");
    }
    println!("| Work | GPU | All cores | Ratio | One core | Ratio |\n| --- | --- | --- | --- | --- | --- |");
    let dense = Options::new().engine(Engine::Dense);
    let contenders = [Options::new().engine(Engine::Gpu), dense, dense.threads(1)];
    for &work in if adapter.is_software { &WORK_FOR_SOFTWARE[..] } else { &WORK } {
        let [gpu, all, one] = race(work, contenders, rounds)?.map(|seconds| work.cell_updates() / seconds / 1e9);
        println!("| {} | {gpu:.1} | {all:.1} | {:.3}× | {one:.1} | {:.3}× |", work.name(), gpu / all, gpu / one);
    }
    Ok(())
}
