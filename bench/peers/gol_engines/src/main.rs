//! Runs one of gol_engines' library engines: `gol-engines-driver ENGINE FILE [LOG2_GENERATIONS]`.

use std::error::Error;
use std::time::Instant;

use gol_engines::{
    GoLEngine, HashLifeEngineSmall, HashLifeEngineSync, Pattern, SIMDEngine, StreamLifeEngineSmall, Topology,
};

fn run<E: GoLEngine>(pattern: Pattern, topology: Topology, exponent: u32) -> Result<Pattern, Box<dyn Error>> {
    let mut engine = E::new(384);
    engine.load_pattern(&pattern, topology)?;
    let start = Instant::now();
    engine.update(exponent)?;
    println!("seconds {}", start.elapsed().as_secs_f64());
    Ok(engine.current_state())
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let pattern = Pattern::from_file(&arguments[2])?;
    let exponent = arguments.get(3).map_or(Ok(0), |text| text.parse())?;
    let result = match arguments[1].as_str() {
        "read" => pattern,
        "simd" => run::<SIMDEngine>(pattern, Topology::Torus, exponent)?,
        "small" => run::<HashLifeEngineSmall>(pattern, Topology::Unbounded, exponent)?,
        "sync" => run::<HashLifeEngineSync>(pattern, Topology::Unbounded, exponent)?,
        "stream" => run::<StreamLifeEngineSmall>(pattern, Topology::Unbounded, exponent)?,
        _ => return Err("no such engine".into()),
    };
    println!("population {}", result.population());
    Ok(())
}
