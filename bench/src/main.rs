//! Times one part of rpent's work, for `compare.py`. It prints `name value` lines.
//!
//!     rpent-bench ceiling VECTOR_BITS
//!     rpent-bench dense FILE RULE GENERATIONS THREADS VECTOR_BITS ENGINE
//!     rpent-bench png FILE.png
//!     rpent-bench algebra JOB FILE
//!     rpent-bench viewport FILE ENGINE ZOOM CELL VECTOR_BITS
//!     rpent-bench advance FILE GENERATIONS VECTOR_BITS
//!     rpent-bench studio FILE GENERATIONS ZOOM VECTOR_BITS

mod algebra;
mod studio;

use std::alloc::System;
use std::error::Error;
use std::fs::File;
use std::io::{BufReader, sink};
use std::time::Instant;

use rpent::{Edges, Options, Reader, Universe};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn timed<T>(work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    println!("seconds {}", start.elapsed().as_secs_f64());
    result
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["ceiling", bits] => {
            let bits = bits.parse()?;
            println!("cells {}", timed(|| (0..8).map(|_| rpent_bench::ceiling(bits)).sum::<u64>()));
        }
        ["dense", file, rule, generations, threads, bits, engine] => {
            let torus = Reader::new().rule(&rule.parse()?).load(file)?.with_edges(Edges::Wrap)?;
            let options =
                Options::new().engine(engine.parse()?).threads(threads.parse()?).max_vector_bits(bits.parse()?);
            let heap = Region::new(ALLOCATOR);
            let mut universe = Universe::with_options(&torus, options)?;
            // An edit moves the cells into their engine, which is loading and not stepping.
            universe.set(0, 0, universe.get(0, 0))?;
            let generations = generations.parse()?;
            timed(|| universe.advance(generations))?;
            println!("bytes {}", heap.change().bytes_allocated - heap.change().bytes_deallocated);
            println!("population {}", universe.population());
        }
        ["algebra", job, file] => {
            let (time, count) = algebra::time(job, Reader::new().load(file)?)?.ok_or("there is no such job")?;
            println!("seconds {}\npopulation {count}", time.as_secs_f64());
        }
        ["viewport", file, engine, zoom, cell, bits] => {
            let pattern = Reader::new().load(file)?;
            let pattern = if engine == "dense" { pattern.with_edges(Edges::Wrap)? } else { pattern };
            let options = Options::new().engine(engine.parse()?).threads(1).max_vector_bits(bits.parse()?);
            let mut universe = Universe::with_options(&pattern, options)?;
            let [narrow, wide] = algebra::time_frames(&mut universe, zoom.parse()?, cell.parse()?)?;
            println!("seconds {}\nwide {}", narrow.as_secs_f64(), wide.as_secs_f64());
        }
        ["advance", file, generations, bits] => {
            let options = Options::new().threads(1).max_vector_bits(bits.parse()?);
            let mut universe = Universe::with_options(&Reader::new().load(file)?, options)?;
            let generations = generations.parse()?;
            timed(|| universe.advance(generations))?;
            println!("population {}", universe.population());
        }
        ["studio", file, generations, zoom, bits] => {
            let options = Options::new().threads(1).max_vector_bits(bits.parse()?);
            studio::time(Reader::new().load(file)?, generations, zoom.parse()?, options)?;
        }
        ["png", file] => {
            let mut reader = png::Decoder::new(BufReader::new(File::open(file)?)).read_info()?;
            let mut pixels = vec![0; reader.output_buffer_size().ok_or("the picture is too large")?];
            reader.next_frame(&mut pixels)?;
            let mut encoder = png::Encoder::with_info(sink(), reader.info().clone())?;
            encoder.set_filter(png::Filter::NoFilter);
            timed(|| encoder.write_header()?.write_image_data(&pixels))?;
        }
        _ => return Err("unknown arguments; see the top of bench/src/main.rs".into()),
    }
    Ok(())
}
