//! What each key and click does.

use std::path::PathBuf;

use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Position;
use rpent_studio::{Command, Turn};

use super::app::{App, DOTS_ACROSS, DOTS_DOWN, Mode, Question, Tool, dot};
use super::link::Report;

const FILL_DENSITY: f64 = 0.4;
/// The presses of an arrow that cross the screen, without Shift and with it.
const NEAR_PRESSES: u16 = 8;
const FAR_PRESSES: u16 = 2;
/// The spots that a paste moves with Shift.
const FAR_NUDGE: i32 = 10;
/// It zooms in as far as the studio will go.
const ALL_THE_WAY: f64 = f64::MAX;

impl App {
    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => {
                self.message.clear();
                self.key(key);
            }
            Event::Mouse(mouse) if self.mode == Mode::Normal => self.mouse(mouse),
            Event::Paste(text) => match &mut self.mode {
                Mode::Typing(_, typed) => typed.extend(text.chars().filter(|c| !c.is_control())),
                _ => self.link.ask(move |studio, host| {
                    let pasted = studio.paste(text.as_bytes(), host);
                    Ok(pasted.map_or_else(|fault| Report::Failed(format!("cannot paste: {fault}")), |()| Report::Done))
                }),
            },
            _ => {}
        }
    }

    fn key(&mut self, key: KeyEvent) {
        let has_control = key.modifiers.contains(KeyModifiers::CONTROL);
        let is_interrupt = has_control && key.code == KeyCode::Char('c');
        match (std::mem::replace(&mut self.mode, Mode::Normal), key.code) {
            (Mode::Quit, _) if is_interrupt => self.quit = true,
            (_, _) if is_interrupt => self.ask_to_quit(),
            (Mode::Normal, KeyCode::Char('z')) if has_control => self.obey(Command::Undo),
            (Mode::Normal, KeyCode::Char('y' | 'r')) if has_control => self.obey(Command::Redo),
            (Mode::Normal, _) => self.command_key(key),
            (Mode::Quit, KeyCode::Char('y')) => self.quit = true,
            (Mode::Quit, KeyCode::Char('s')) => self.ask_for_path(true),
            (Mode::Overwrite(path), KeyCode::Char('y')) => self.link.save(path),
            (Mode::Typing(question, typed), KeyCode::Enter) => self.answer(question, typed),
            (Mode::Typing(question, mut typed), code) if code != KeyCode::Esc => {
                match code {
                    KeyCode::Char('u') if has_control => typed.clear(),
                    KeyCode::Char(c) => typed.push(c),
                    KeyCode::Backspace => _ = typed.pop(),
                    _ => {}
                }
                self.mode = Mode::Typing(question, typed);
            }
            _ => {}
        }
    }

    fn answer(&mut self, question: Question, typed: String) {
        match question {
            Question::GoTo => self.obey(Command::GoTo { generation: typed }),
            // A colon alone leaves a grid for the infinite plane.
            Question::Rule => self.obey(match typed.trim().strip_prefix(':') {
                Some(grid) => Command::Grid { grid: grid.into() },
                None => Command::Rule { rule: typed },
            }),
            Question::Save => match PathBuf::from(typed.trim()) {
                path if path.exists() => self.mode = Mode::Overwrite(path),
                path => self.link.save(path),
            },
        }
    }

    fn pause(&mut self) {
        self.link.interrupt();
        self.obey(Command::Pause);
        self.status.is_playing = false;
    }

    /// An edit may still be on its way, so only the studio knows whether there is any to lose.
    fn ask_to_quit(&mut self) {
        self.pause();
        self.link.ask(|studio, _| Ok(Report::Leaving { edition: studio.edition() }));
    }

    fn ask_for_path(&mut self, then_quit: bool) {
        self.quit_when_saved = then_quit;
        self.pause();
        self.mode = Mode::Typing(Question::Save, String::new());
    }

    fn command_key(&mut self, key: KeyEvent) {
        let is_far =
            key.modifiers.contains(KeyModifiers::SHIFT) || matches!(key.code, KeyCode::Char('H' | 'J' | 'K' | 'L'));
        match key.code {
            KeyCode::Left | KeyCode::Char('h' | 'H') => self.arrow(-1, 0, is_far),
            KeyCode::Right | KeyCode::Char('l' | 'L') => self.arrow(1, 0, is_far),
            KeyCode::Up | KeyCode::Char('k' | 'K') => self.arrow(0, -1, is_far),
            KeyCode::Down | KeyCode::Char('j' | 'J') => self.arrow(0, 1, is_far),
            KeyCode::Enter => self.enter(),
            KeyCode::Esc => {
                self.tool = Tool::Pan;
                self.pause();
                self.obey(Command::Dismiss);
            }
            KeyCode::Delete | KeyCode::Backspace => self.obey(Command::Delete),
            KeyCode::F(1) => self.mode = Mode::Help,
            KeyCode::Char(letter) => match self.command_for(letter) {
                Some(command) => self.obey(command),
                None => self.letter(letter),
            },
            _ => {}
        }
    }

    /// For the keys that only tell the studio something.
    fn command_for(&self, letter: char) -> Option<Command> {
        Some(match letter {
            'n' | '.' => Command::Forward,
            'b' | ',' => Command::Back,
            '+' | '=' => Command::Zoom { by: 1.0, at: self.cursor() },
            '-' | '_' => Command::Zoom { by: -1.0, at: self.cursor() },
            'f' => Command::Fit,
            'F' => Command::Follow { on: !self.status.is_following },
            'e' => Command::Exponential { on: !self.status.is_exponential },
            ']' => Command::Faster,
            '[' => Command::Slower,
            'u' => Command::Undo,
            'U' => Command::Redo,
            'a' => Command::SelectAll,
            'm' => Command::Lift,
            'p' => Command::PasteCopy,
            'o' => Command::OpenPaste,
            't' => Command::Turn { turn: Turn::Clockwise },
            'T' => Command::Turn { turn: Turn::Anticlockwise },
            'x' => Command::Turn { turn: Turn::FlipX },
            'y' => Command::Turn { turn: Turn::FlipY },
            'r' => Command::Fill { density: FILL_DENSITY, seed: getrandom::u64().unwrap_or(0) },
            'C' => Command::Clear,
            'N' => Command::New,
            _ => return None,
        })
    }

    fn letter(&mut self, letter: char) {
        match letter {
            ' ' if self.status.is_playing => self.pause(),
            ' ' => {
                self.obey(Command::Play);
                self.status.is_playing = true;
            }
            'd' if self.tool == Tool::Draw => self.tool = Tool::Pan,
            'd' => {
                self.tool = Tool::Draw;
                self.pause();
                self.obey(Command::Follow { on: false });
                self.obey(Command::Zoom { by: ALL_THE_WAY, at: self.cursor() });
                self.obey(Command::Point { at: self.cursor() });
            }
            'v' if self.tool == Tool::Select => self.tool = Tool::Pan,
            'v' => {
                self.tool = Tool::Select;
                self.obey(Command::Select { at: self.cursor() });
            }
            'c' => self.link.ask(|studio, host| studio.copy(host).map(|_| Report::Copied)),
            'X' => self.link.ask(|studio, host| studio.cut(host).map(|_| Report::Copied)),
            '<' => self.pen = (self.pen - 1).max(1),
            '>' => self.pen += u8::from(u16::from(self.pen) + 1 < self.rule.states()),
            'g' => self.mode = Mode::Typing(Question::GoTo, String::new()),
            'R' => self.mode = Mode::Typing(Question::Rule, String::new()),
            'i' => self.link.ask(|studio, host| studio.identify(host).map(Report::Identity)),
            's' => self.ask_for_path(false),
            '?' => self.mode = Mode::Help,
            'q' => self.ask_to_quit(),
            _ => {}
        }
    }

    /// Whether a paste floats may not have reached the screen yet, so the studio is asked.
    fn if_floating(&mut self, then: Command, otherwise: Vec<Command>) {
        self.link.ask(|studio, host| {
            let commands = if studio.is_floating() { vec![then] } else { otherwise };
            commands.into_iter().try_for_each(|command| studio.obey(command, host)).map(|()| Report::Done)
        });
    }

    fn arrow(&mut self, right: i32, down: i32, is_far: bool) {
        let spots = if is_far { FAR_NUDGE } else { 1 };
        let nudge = Command::Nudge { right: right * spots, down: down * spots };
        let presses = if is_far { FAR_PRESSES } else { NEAR_PRESSES };
        let stride = f64::from((self.screen.height / presses).max(1) * DOTS_DOWN);
        let at = self.cursor();
        let mut moves = vec![match self.tool == Tool::Pan || is_far {
            true => Command::Pan { right: f64::from(right) * stride, down: f64::from(down) * stride },
            false => Command::PanSpots { right, down },
        }];
        moves.push(if self.tool == Tool::Select { Command::Drag { at } } else { Command::Point { at } });
        self.if_floating(nudge, moves);
    }

    fn enter(&mut self) {
        let flip = Command::Draw { at: self.cursor(), state: self.pen, toggles: true };
        self.if_floating(Command::Place, Vec::from_iter((self.tool == Tool::Draw).then_some(flip)));
        if self.tool == Tool::Select {
            self.tool = Tool::Pan;
        }
    }

    fn mouse(&mut self, MouseEvent { kind, column, row, .. }: MouseEvent) {
        let character = Position::new(column, row);
        let at = dot(character, 0, 0);
        let from = std::mem::replace(&mut self.dragged_from, character);
        let pans = |button| self.tool == Tool::Pan || button == MouseButton::Middle;
        let command = match kind {
            MouseEventKind::ScrollUp => Command::Zoom { by: 1.0, at },
            MouseEventKind::ScrollDown => Command::Zoom { by: -1.0, at },
            _ if row >= self.screen.height => return,
            MouseEventKind::Down(MouseButton::Left) | MouseEventKind::Drag(MouseButton::Left)
                if self.status.is_floating =>
            {
                Command::Point { at }
            }
            MouseEventKind::Drag(button) if pans(button) => Command::Pan {
                right: (f64::from(from.x) - f64::from(column)) * f64::from(DOTS_ACROSS),
                down: (f64::from(from.y) - f64::from(row)) * f64::from(DOTS_DOWN),
            },
            MouseEventKind::Drag(_) => Command::Drag { at },
            MouseEventKind::Down(button) if pans(button) => return,
            MouseEventKind::Down(_) if self.tool == Tool::Select => Command::Select { at },
            MouseEventKind::Down(button) => {
                Command::Draw { at, state: if button == MouseButton::Left { self.pen } else { 0 }, toggles: false }
            }
            _ => return,
        };
        self.obey(command);
    }
}
