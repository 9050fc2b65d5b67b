//! The loop of a game: take the player's input, step, and draw into a buffer that is made once.
//!
//! The screen here is the terminal, so a pixel is a character. For a window it would be a `u32` or a `[u8; 4]`.
//!
//!     cargo run --release --example game_loop

use std::io::{IsTerminal, stdout};
use std::time::Duration;

use rpent::{Orientation, Pattern, Rule, Universe, Viewport};

const WIDTH: usize = 78;
const HEIGHT: usize = 22;
const FRAMES: u32 = 400;
const FRAME_TIME: Duration = Duration::from_millis(30);
const CLEAR_SCREEN: &str = "\x1b[H\x1b[J";

/// What a player might ask for.
enum Input {
    Place(&'static str, Orientation, i64, i64),
    Save,
    Restore,
    ChangeRule(&'static str),
    Zoom(u32),
    Clear,
}

/// A real game would read the keyboard and the mouse.
fn input_at(frame: u32) -> Option<Input> {
    match frame {
        0 => Some(Input::Place("gosper-gun", Orientation::Identity, 1, 1)),
        60 => Some(Input::Save),
        61 => Some(Input::Place("lwss", Orientation::Identity, 70, 15)),
        200 => Some(Input::Restore),
        260 => Some(Input::ChangeRule("HighLife")),
        300 => Some(Input::Clear),
        301 => Some(Input::Place("acorn", Orientation::Clockwise, 60, 20)),
        340 => Some(Input::Zoom(1)),
        _ => None,
    }
}

fn main() -> rpent::Result<()> {
    let mut universe = Universe::new(&Rule::life());
    let mut saved = universe.clone();
    let mut viewport = Viewport::new(WIDTH, HEIGHT);
    let mut screen = [' '; WIDTH * HEIGHT];
    for frame in 0..FRAMES {
        match input_at(frame) {
            Some(Input::Place(name, turn, x, y)) => universe.paste(&Pattern::builtin(name)?.orient(turn)?, x, y)?,
            Some(Input::Save) => saved = universe.clone(),
            Some(Input::Restore) => universe = saved.clone(),
            Some(Input::ChangeRule(rule)) => universe.set_rule(&rule.parse()?)?,
            Some(Input::Zoom(zoom)) => viewport = viewport.zoom_out(zoom),
            Some(Input::Clear) => universe.clear(),
            None => {}
        }
        universe.advance(1)?;
        universe.draw(&viewport, [' ', 'O'], &mut screen)?;
        if stdout().is_terminal() {
            let rows: Vec<String> = screen.chunks(WIDTH).map(String::from_iter).collect();
            println!("{CLEAR_SCREEN}{}\n{}, generation {}", rows.join("\n"), universe.rule(), universe.generation());
            std::thread::sleep(FRAME_TIME);
        }
    }
    println!("{} live cells after {FRAMES} frames", universe.population());
    Ok(())
}
