//! The studio, natively: a jump in its slices, and the frames that it sends to a page.

use std::error::Error;
use std::time::{Duration, Instant};

use rpent::{Options, Pattern, Reader};
use rpent_studio::{Command, Host, Opening, Studio};

const FRAMES: usize = 50;
const LOOK: &[u8] = br#"{"ask":"look"}"#;

struct Clock(Instant);

impl Host for Clock {
    fn now(&self) -> Duration {
        self.0.elapsed()
    }

    fn is_interrupted(&self) -> bool {
        false
    }
}

fn obey_to_the_end(studio: &mut Studio, command: Command, clock: &Clock) -> rpent_studio::Result {
    studio.obey(command, clock)?;
    while studio.work(clock).is_some() {}
    Ok(())
}

/// Prints the time of a jump; and then the middle time and the largest size of a 1920×1080 frame with its status,
/// with a generation between frames. The view is fitted and then magnified by 2^`zoom`.
pub fn time(pattern: Pattern, generation: &str, zoom: f64, options: Options) -> Result<(), Box<dyn Error>> {
    let clock = Clock(Instant::now());
    let mut studio = Studio::new(Opening::Pattern(Box::new(pattern)), Reader::new(), options)?;
    studio.obey(Command::Resize { width: 1920, height: 1080, is_coarse: false }, &clock)?;
    studio.start(None, &clock)?;
    crate::timed(|| obey_to_the_end(&mut studio, Command::GoTo { generation: generation.into() }, &clock))?;
    println!("population {}", studio.status().population);

    studio.obey(Command::Zoom { by: zoom, at: rpent_studio::Pixel { x: 960.0, y: 540.0 } }, &clock)?;
    let mut times = Vec::new();
    let mut bytes = 0;
    for _ in 0..FRAMES {
        obey_to_the_end(&mut studio, Command::Forward, &clock)?;
        let start = Instant::now();
        bytes = bytes.max(studio.answer(LOOK, &clock).len());
        times.push(start.elapsed());
    }
    times.sort();
    println!("frame {}\nbytes {bytes}", times[FRAMES / 2].as_secs_f64());
    Ok(())
}
