//! The viewer's state, and what each key and click does to it.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, TryRecvError};
use std::time::Duration;

use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use rpent::{BigUint, Options, Pattern, Reader};

use super::camera::{self, Camera, Scale};
use super::simulation::{self, Command, Pace, Report, Snapshot};

/// Frames a second at the slow speeds. Past these, each speed doubles the generations in a frame.
const RATES: [u32; 5] = [1, 2, 5, 12, 30];
const FASTEST: usize = 900;

/// What has the keyboard.
#[derive(Clone, Debug, PartialEq)]
pub enum Mode {
    Normal,
    Help,
    Identity(String),
    GoTo(String),
    Save(String),
    Overwrite(PathBuf),
    Quit,
}

pub struct App {
    pub shown: Snapshot,
    pub camera: Camera,
    pub mode: Mode,
    pub message: String,
    pub playing: bool,
    pub following: bool,
    /// The mouse draws instead of panning.
    pub drawing: bool,
    /// The state that is drawn.
    pub pen: u8,
    /// Finds the rules of pasted patterns.
    pub reader: Reader,
    pub unsaved: bool,
    /// Commands that the stepping thread has not finished.
    pub pending: usize,
    pub quit: bool,
    /// The first frame has yet to fit the pattern to the screen.
    pub needs_fit: bool,
    speed: usize,
    quit_when_saved: bool,
    dragged_from: (u16, u16),
    commands: Sender<Command>,
    reports: Receiver<Report>,
}

impl App {
    pub fn new(pattern: Pattern, options: Options, playing: bool) -> rpent::Result<Self> {
        let (commands, reports) = simulation::spawn(&pattern, options)?;
        let mut app = Self {
            shown: Snapshot::of(pattern),
            camera: Camera { x: 0.into(), y: 0.into(), scale: Scale::Wide, screen: Default::default() },
            mode: Mode::Normal,
            message: String::new(),
            playing: false,
            following: false,
            drawing: false,
            pen: 1,
            reader: Reader::new(),
            unsaved: false,
            pending: 0,
            quit: false,
            needs_fit: true,
            speed: 3,
            quit_when_saved: false,
            dragged_from: (0, 0),
            commands,
            reports,
        };
        app.play(playing);
        Ok(app)
    }

    /// Takes in what the stepping thread has reported, and says whether there was anything; or
    /// gives `None` if that thread is gone.
    pub fn receive(&mut self) -> Option<bool> {
        let mut any = false;
        loop {
            match self.reports.try_recv() {
                Ok(Report::State(state)) => self.shown = *state,
                Ok(Report::Done) => self.pending -= 1,
                Ok(Report::Saved(message)) => {
                    self.message = message;
                    self.unsaved = self.pending > 1;
                    self.quit = self.quit_when_saved;
                }
                Ok(Report::Identity(text)) => self.mode = Mode::Identity(text),
                Ok(Report::Fault(message)) => {
                    self.message = message;
                    self.playing = false;
                    self.quit_when_saved = false;
                }
                Ok(Report::Note(message)) => self.message = message,
                Err(TryRecvError::Empty) => return Some(any),
                Err(TryRecvError::Disconnected) => return None,
            }
            any = true;
        }
    }

    fn send(&mut self, command: Command) {
        self.pending += usize::from(self.commands.send(command).is_ok());
    }

    /// The frames a second, and the generations in a frame as a power of two.
    pub fn speed(&self) -> (u32, usize) {
        (RATES[self.speed.min(RATES.len() - 1)], self.speed.saturating_sub(RATES.len() - 1))
    }

    fn step(&self) -> BigUint {
        BigUint::from(1u8) << self.speed().1
    }

    fn play(&mut self, playing: bool) {
        self.playing = playing;
        self.send(Command::Play(
            playing.then(|| Pace { step: self.step(), interval: Duration::from_secs(1) / self.speed().0 }),
        ));
    }

    fn paused(&mut self, command: Command) {
        if self.playing {
            self.play(false);
        }
        self.send(command);
    }

    fn edit(&mut self, command: Option<Command>) {
        match command {
            Some(command) => {
                self.unsaved = true;
                self.following = false;
                self.paused(command);
            }
            None => self.message = "cells this far from the origin cannot be edited".into(),
        }
    }

    pub fn fit(&mut self) {
        let grid = self.shown.pattern.grid().filter(|grid| grid.width.max(grid.height) <= 8192);
        if let Some(bounds) = grid.map(Into::into).or(self.shown.bounds.clone()) {
            self.camera.scale = Scale::Wide;
            self.camera.follow(&bounds);
        }
    }

    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => {
                self.message.clear();
                self.key(key);
            }
            Event::Mouse(mouse) if self.mode == Mode::Normal => self.mouse(mouse),
            Event::Paste(text) => match &mut self.mode {
                Mode::GoTo(typed) | Mode::Save(typed) => typed.extend(text.chars().filter(|c| !c.is_control())),
                _ => match self.read_paste(&text) {
                    Ok(pattern) => {
                        self.message = pattern.warnings().join("; ");
                        self.edit(self.camera.cursor().map(|(x, y)| Command::Paste(Box::new(pattern), x, y)))
                    }
                    Err(error) => self.message = format!("cannot paste: {error}"),
                },
            },
            _ => {}
        }
    }

    fn read_paste(&self, text: &str) -> rpent::Result<Pattern> {
        let reader = self.reader.clone().knowing(self.shown.pattern.rule());
        reader.read(text.as_bytes()).or_else(|error| Pattern::builtin(text.trim()).map_err(|_| error))
    }

    fn key(&mut self, key: KeyEvent) {
        let is_interrupt = key.modifiers.contains(KeyModifiers::CONTROL) && key.code == KeyCode::Char('c');
        match (std::mem::replace(&mut self.mode, Mode::Normal), key.code) {
            (Mode::Quit, _) if is_interrupt => self.quit = true,
            (_, _) if is_interrupt => self.ask_to_quit(),
            (Mode::Normal, _) => self.command_key(key),
            (Mode::Quit, KeyCode::Char('y')) => self.quit = true,
            (Mode::Quit, KeyCode::Char('s')) => self.ask_for_path(true),
            (Mode::Overwrite(path), KeyCode::Char('y')) => self.send(Command::Save(path)),
            (Mode::GoTo(typed), KeyCode::Enter) => match rpent::parse_count(&typed) {
                Ok(generation) => self.paused(Command::GoTo(generation)),
                Err(error) => self.message = error.to_string(),
            },
            (Mode::Save(typed), KeyCode::Enter) => match PathBuf::from(typed.trim()) {
                path if path.exists() => self.mode = Mode::Overwrite(path),
                path => self.send(Command::Save(path)),
            },
            (mode @ (Mode::GoTo(_) | Mode::Save(_)), code) if code != KeyCode::Esc => {
                self.mode = mode;
                let (Mode::GoTo(typed) | Mode::Save(typed)) = &mut self.mode else { return };
                match code {
                    KeyCode::Char('u') if key.modifiers.contains(KeyModifiers::CONTROL) => typed.clear(),
                    KeyCode::Char(c) => typed.push(c),
                    KeyCode::Backspace => _ = typed.pop(),
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn ask_to_quit(&mut self) {
        if self.unsaved { self.mode = Mode::Quit } else { self.quit = true }
    }

    fn ask_for_path(&mut self, then_quit: bool) {
        self.quit_when_saved = then_quit;
        self.play(false);
        self.mode = Mode::Save(String::new());
    }

    fn command_key(&mut self, key: KeyEvent) {
        let far =
            key.modifiers.contains(KeyModifiers::SHIFT) || matches!(key.code, KeyCode::Char('H' | 'J' | 'K' | 'L'));
        let stride = if self.drawing && !far { 1 } else { (self.camera.dots().1 / if far { 2 } else { 8 }).max(1) };
        let mut pan = |dx: i64, dy: i64| {
            self.following = false;
            self.camera.pan(dx * stride, dy * stride);
        };
        match key.code {
            KeyCode::Left | KeyCode::Char('h' | 'H') => pan(-1, 0),
            KeyCode::Right | KeyCode::Char('l' | 'L') => pan(1, 0),
            KeyCode::Up | KeyCode::Char('k' | 'K') => pan(0, -1),
            KeyCode::Down | KeyCode::Char('j' | 'J') => pan(0, 1),
            KeyCode::Char(' ') => self.play(!self.playing),
            KeyCode::Esc => {
                self.drawing = false;
                self.play(false);
            }
            KeyCode::Char('n' | '.') => self.paused(Command::Forward(self.step())),
            KeyCode::Char('b' | ',') => self.paused(Command::Back(self.step())),
            KeyCode::Char(key @ (']' | '[')) => {
                self.speed = if key == ']' { FASTEST.min(self.speed + 1) } else { self.speed.saturating_sub(1) };
                if self.playing {
                    self.play(true);
                }
            }
            KeyCode::Char('g') => self.mode = Mode::GoTo(String::new()),
            KeyCode::Char('+' | '=') => {
                self.camera.scale = self.camera.scale.closer();
                self.following = false;
            }
            KeyCode::Char('-' | '_') => self.camera.scale = self.camera.scale.further(),
            KeyCode::Char('f') => self.fit(),
            KeyCode::Char('F') => self.following = !self.following,
            KeyCode::Char('d') => {
                self.drawing = !self.drawing;
                if self.drawing {
                    self.camera.scale = Scale::Wide;
                    self.following = false;
                    self.play(false);
                }
            }
            KeyCode::Enter if self.drawing => {
                self.edit(self.camera.cursor().map(|(x, y)| Command::Toggle(x, y, self.pen)))
            }
            KeyCode::Char('<') => self.pen = (self.pen - 1).max(1),
            KeyCode::Char('>') => self.pen += u8::from(u16::from(self.pen) + 1 < self.shown.pattern.rule().states()),
            KeyCode::Char('r') => self.edit(self.camera.middle().map(Command::Fill)),
            KeyCode::Char('C') => self.edit(Some(Command::Clear)),
            KeyCode::Char('p' | 'v') => {
                self.message = "paste RLE with the terminal's own paste key, often Ctrl-Shift-V".into()
            }
            KeyCode::Char('i') => self.paused(Command::Identify),
            KeyCode::Char('s') => self.ask_for_path(false),
            KeyCode::Char('?') | KeyCode::F(1) => self.mode = Mode::Help,
            KeyCode::Char('q') => self.ask_to_quit(),
            _ => {}
        }
    }

    fn mouse(&mut self, MouseEvent { kind, column, row, .. }: MouseEvent) {
        let camera = &mut self.camera;
        match kind {
            MouseEventKind::ScrollUp => camera.rescale_at(camera.scale.closer(), column, row),
            MouseEventKind::ScrollDown => camera.rescale_at(camera.scale.further(), column, row),
            MouseEventKind::Down(button) | MouseEventKind::Drag(button)
                if self.drawing && button != MouseButton::Middle =>
            {
                let cell = camera::small(camera.cell_at(column, row));
                if row < camera.screen.height {
                    let state = if button == MouseButton::Left { self.pen } else { 0 };
                    self.edit(cell.map(|(x, y)| Command::Set(x, y, state)));
                }
            }
            MouseEventKind::Drag(_) => {
                let from = camera.scale.dots(self.dragged_from.0.into(), self.dragged_from.1.into());
                let to = camera.scale.dots(column.into(), row.into());
                camera.pan(from.0 - to.0, from.1 - to.1);
            }
            MouseEventKind::Down(_) => {}
            _ => return,
        }
        self.dragged_from = (column, row);
        self.following = false;
    }
}
