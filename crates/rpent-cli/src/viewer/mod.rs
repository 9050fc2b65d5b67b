//! The terminal viewer. The interface thread only draws and reads keys; another has the studio.

mod app;
mod cells;
mod draw;
mod input;
mod keys;
mod link;
#[cfg(test)]
mod tests;

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::path::Path;
use std::time::Duration;

use ratatui::crossterm::event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture};
use ratatui::crossterm::{cursor, execute};
use rpent::CancelHandle;
use rpent_studio::Studio;

use crate::checkpoint;
use crate::failure::{BAD_INPUT, Failure, INTERRUPTED, Outcome};
use app::App;

/// How long to wait for a key before looking for a new frame.
const IDLE_WAIT: Duration = Duration::from_millis(5);

/// Puts the terminal back as it was, however the viewer ends.
struct Restorer;

impl Drop for Restorer {
    fn drop(&mut self) {
        let _ = execute!(io::stdout(), DisableMouseCapture, DisableBracketedPaste, cursor::Show);
        let _ = ratatui::try_restore();
    }
}

pub fn run(studio: Studio, playing: bool, terminated: &CancelHandle) -> Outcome {
    let _restorer = Restorer;
    // This also installs a hook that leaves the alternate screen before a panic is printed.
    // Dropping it would print, and so panic, if the terminal has closed. The restorer does its work.
    let mut terminal = ManuallyDrop::new(ratatui::try_init()?);
    execute!(io::stdout(), EnableMouseCapture, EnableBracketedPaste)?;
    let [field, ..] = draw::layout(terminal.get_frame().area());
    let mut app = App::new(studio, field.as_size(), playing)?;
    let bursts = input::spawn()?;
    let mut stale = true;
    while !app.quit {
        // Where SIGHUP is ignored or never sent, only this shows that the terminal has closed.
        if terminated.is_cancelled() || !io::stdout().is_terminal() {
            return Err(interrupted(&mut app));
        }
        if !app.link.is_alive() {
            return Err(Failure::new(BAD_INPUT, "the stepping thread has failed"));
        }
        stale |= app.receive();
        if std::mem::take(&mut stale) {
            terminal.draw(|frame| draw::draw(&mut app, frame))?;
        }
        for burst in bursts.recv_timeout(IDLE_WAIT).into_iter().chain(bursts.try_iter()) {
            for event in burst? {
                if !app.quit {
                    app.handle(event);
                }
            }
            stale = true;
        }
    }
    Ok(())
}

/// There is nobody to ask about unsaved edits, so they are saved in the working folder.
fn interrupted(app: &mut App) -> Failure {
    let Some((pattern, edition)) = app.link.rescue() else { return Failure::new(INTERRUPTED, "interrupted") };
    let mut message = format!("interrupted at generation {}", pattern.generation());
    if !app.is_saved(edition) {
        message += &match checkpoint::save_beside(Path::new("rpent-view"), &pattern) {
            Ok(path) => format!("; the unsaved edits are in {}", path.display()),
            Err(error) => format!("; the unsaved edits are lost: {error}"),
        };
    }
    Failure::new(INTERRUPTED, message)
}
