//! Times operations on patterns that have been read. `lifelib_driver.cpp` does the same ones.

use std::time::{Duration, Instant};

use rpent::{BigUint, Control, Edit, Options, Pattern, Result, Universe, Viewport};

/// The second pattern of a union is the first, moved so that no leaf of either engine lines up.
const SHIFT: (i64, i64) = (1001, 777);
/// Small patterns are added along a line, at this step.
const ADDITIONS: i64 = 1000;
const STRIDE: (i64, i64) = (37, 11);
/// Or each is added to the same pattern, in rows. They are enough to fill its store several times.
const TRIALS: i64 = 20_000;
const TRIALS_IN_A_ROW: i64 = 50;

const SCREEN: (usize, usize) = (1920, 1080);
const FRAMES: u32 = 50;

/// The time of a job, and a count that every contender must agree on.
pub fn time(job: &str, mut pattern: Pattern) -> Result<Option<(Duration, BigUint)>> {
    let glider = Pattern::builtin("glider")?;
    let moved = || pattern.shift(SHIFT.0, SHIFT.1);
    let other = if job == "union" { moved()? } else { glider.clone() };
    let start = Instant::now();
    let result = match job {
        "shift" => moved()?,
        "union" | "union-small" => pattern.union(&other)?,
        "additions" => {
            for i in 0..ADDITIONS {
                let glider = glider.shift(i * STRIDE.0, i * STRIDE.1)?;
                pattern.edit(&Edit::Union(glider), Options::new(), &mut Control::new())?;
            }
            pattern
        }
        "trials" => {
            let mut result = pattern.clone();
            for i in 0..TRIALS {
                result =
                    pattern.union(&glider.shift(i % TRIALS_IN_A_ROW * STRIDE.0, i / TRIALS_IN_A_ROW * STRIDE.1)?)?;
            }
            result
        }
        "match" => {
            let halo: Pattern = "#CXRLE Pos=-1,-1\nx = 4, y = 4\n4o$o2bo$o2bo$4o!".parse()?;
            pattern.places_of(&Pattern::builtin("block")?, &halo, Options::new(), &mut Control::new())?
        }
        "find" => {
            let matches = pattern.find(&glider)?;
            return Ok(Some((start.elapsed(), matches.count())));
        }
        _ => return Ok(None),
    };
    Ok(Some((start.elapsed(), result.population())))
}

/// The middle time of drawing a frame of bytes, and one of `u32`s, with a generation between frames.
pub fn time_frames(universe: &mut Universe, zoom: u32, cell: usize) -> Result<[Duration; 2]> {
    let bounds = universe.bounds().unwrap_or_default().to_rect()?;
    let corner = |start: i64, cells: u64, pixels: usize| start + (cells as i64 - ((pixels / cell) << zoom) as i64) / 2;
    let viewport = Viewport::new(SCREEN.0, SCREEN.1).zoom_out(zoom).cell(cell);
    let viewport = viewport.at(corner(bounds.x, bounds.width, SCREEN.0), corner(bounds.y, bounds.height, SCREEN.1));
    Ok([median_frame(universe, &viewport, [0, u8::MAX])?, median_frame(universe, &viewport, [0, u32::MAX])?])
}

fn median_frame<T: Copy>(universe: &mut Universe, viewport: &Viewport, colours: [T; 2]) -> Result<Duration> {
    let mut pixels = vec![colours[0]; SCREEN.0 * SCREEN.1];
    let mut times = Vec::new();
    for _ in 0..FRAMES {
        universe.advance(1)?;
        let start = Instant::now();
        universe.draw(viewport, colours, &mut pixels)?;
        times.push(start.elapsed());
    }
    times.sort();
    Ok(times[times.len() / 2])
}
