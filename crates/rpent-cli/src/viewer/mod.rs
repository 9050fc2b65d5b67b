//! The terminal viewer. The interface thread only draws and reads keys; another thread steps.

mod app;
mod camera;
mod draw;
mod history;
mod simulation;
#[cfg(test)]
mod tests;

use std::io;
use std::time::Duration;

use ratatui::crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use ratatui::crossterm::{cursor, execute};
use rpent::{CancelHandle, Options, Pattern};

use crate::failure::{BAD_INPUT, Failure, INTERRUPTED, Outcome};
use app::App;

/// Puts the terminal back as it was, however the viewer ends.
struct Restorer;

impl Drop for Restorer {
    fn drop(&mut self) {
        let _ = execute!(io::stdout(), DisableMouseCapture, DisableBracketedPaste, cursor::Show);
        let _ = ratatui::try_restore();
    }
}

pub fn run(pattern: Pattern, options: Options, playing: bool, terminated: &CancelHandle) -> Outcome {
    let mut app = App::new(pattern, options, playing)?;
    let _restorer = Restorer;
    // This also installs a hook that leaves the alternate screen before a panic is printed.
    let mut terminal = ratatui::try_init()?;
    execute!(io::stdout(), EnableMouseCapture, EnableBracketedPaste)?;
    let mut stale = true;
    while !app.quit {
        if terminated.is_cancelled() {
            return Err(Failure::new(
                INTERRUPTED,
                format!("interrupted at generation {}", app.shown.pattern.generation()),
            ));
        }
        stale |= app.receive().ok_or_else(|| Failure::new(BAD_INPUT, "the stepping thread has failed"))?;
        if std::mem::take(&mut stale) {
            terminal.draw(|frame| draw::draw(&mut app, frame))?;
        }
        let mut wait = Duration::from_millis(10);
        while !app.quit && event::poll(std::mem::take(&mut wait))? {
            app.handle(event::read()?);
            stale = true;
        }
    }
    Ok(())
}
