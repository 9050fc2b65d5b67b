//! The terminal's events, read on a thread of their own.
//!
//! crossterm's reader never returns once the terminal has closed, so the viewer must not wait in it.

use std::io;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use ratatui::crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use rpent::{BigUint, Pattern};

/// Keys closer together than this were not typed. Even a held key repeats more slowly.
const BURST_GAP: Duration = Duration::from_millis(5);
/// Fewer keys than this that happen to read as cells are still keys.
const SHORTEST_PASTE: usize = 3;

pub fn spawn() -> io::Result<Receiver<io::Result<Vec<Event>>>> {
    let (sender, bursts) = mpsc::channel();
    std::thread::Builder::new().spawn(move || while sender.send(read_burst().map(as_paste)).is_ok() {})?;
    Ok(bursts)
}

fn read_burst() -> io::Result<Vec<Event>> {
    let mut burst = vec![event::read()?];
    while matches!(burst.last(), Some(Event::Key(_))) && event::poll(BURST_GAP)? {
        burst.push(event::read()?);
    }
    Ok(burst)
}

/// Windows, and any terminal without bracketed paste, sends a paste as a burst of keys. A pattern
/// that comes so must not run as commands.
pub fn as_paste(burst: Vec<Event>) -> Vec<Event> {
    let is_release = |event: &&Event| event.as_key_event().is_some_and(|key| key.kind == KeyEventKind::Release);
    let text: Option<String> = burst.iter().filter(|event| !is_release(event)).map(typed_character).collect();
    let is_pattern = |text: &String| {
        // No key is bound to RLE's signs, so even a faulty pattern is known by them.
        let has_rows = text.trim().contains(['\n', '[']);
        let has_cells = || text.parse::<Pattern>().is_ok_and(|pattern| pattern.population() > BigUint::ZERO);
        text.contains(['$', '!']) || ((has_rows || text.starts_with('x')) && has_cells())
    };
    match text.filter(|text| text.len() >= SHORTEST_PASTE).filter(is_pattern) {
        Some(text) => vec![Event::Paste(text)],
        None => burst,
    }
}

fn typed_character(event: &Event) -> Option<char> {
    let key = event.as_key_event()?;
    match (key.code, key.modifiers == KeyModifiers::CONTROL) {
        // In raw mode a line feed arrives as Ctrl-J.
        (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => Some('\n'),
        (KeyCode::Tab, _) => Some('\t'),
        (KeyCode::Char(character), false) => Some(character),
        _ => None,
    }
}
