//! The viewer's state, and what it learns from the studio.

use std::io;
use std::path::PathBuf;

use ratatui::layout::{Position, Size};
use rpent::Rule;
use rpent_studio::{Command, Frame, Pixel, Status, Studio};

use super::link::{Link, Report, Snapshot};

/// The studio's pixels are the dots of Braille characters.
pub const DOTS_ACROSS: u16 = 2;
pub const DOTS_DOWN: u16 = 4;

/// What has the keyboard.
#[derive(Clone, Debug, PartialEq)]
pub enum Mode {
    Normal,
    Help,
    Identity(String),
    Typing(Question, String),
    Overwrite(PathBuf),
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question {
    GoTo,
    Rule,
    Save,
}

/// What the mouse and the cursor do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Pan,
    Draw,
    /// The arrows stretch the selection.
    Select,
}

pub struct App {
    pub link: Link,
    pub status: Status,
    pub frame: Frame,
    pub rule: Rule,
    /// The characters that show cells.
    pub screen: Size,
    pub mode: Mode,
    pub tool: Tool,
    pub message: String,
    /// The state that is drawn.
    pub pen: u8,
    pub quit: bool,
    pub quit_when_saved: bool,
    pub dragged_from: Position,
    /// The edition that was opened, or last saved.
    saved_edition: Option<u64>,
    /// Something has been asked since the last look.
    is_behind: bool,
}

/// The dot that is so many across and down in a character.
pub fn dot(character: Position, across: u16, down: u16) -> Pixel {
    let middle = |character: u16, dots: u16, dot: u16| f64::from(character) * f64::from(dots) + f64::from(dot) + 0.5;
    Pixel { x: middle(character.x, DOTS_ACROSS, across), y: middle(character.y, DOTS_DOWN, down) }
}

impl App {
    pub fn new(studio: Studio, screen: Size, playing: bool) -> io::Result<Self> {
        let mut app = Self {
            link: Link::new(studio)?,
            status: Status::default(),
            frame: Frame::default(),
            rule: Rule::life(),
            screen: Size::default(),
            mode: Mode::Normal,
            tool: Tool::Pan,
            message: String::new(),
            pen: 1,
            quit: false,
            quit_when_saved: false,
            dragged_from: Position::ORIGIN,
            saved_edition: None,
            is_behind: true,
        };
        app.resize(screen);
        app.link.ask(|studio, host| {
            studio.start(None, host)?;
            // What has just been opened has no edits to lose.
            Ok(Report::Saved { message: String::new(), edition: studio.edition() })
        });
        if playing {
            app.obey(Command::Play);
        }
        Ok(app)
    }

    pub fn resize(&mut self, screen: Size) {
        if std::mem::replace(&mut self.screen, screen) != screen {
            let width = u32::from(screen.width) * u32::from(DOTS_ACROSS);
            let height = u32::from(screen.height) * u32::from(DOTS_DOWN);
            self.obey(Command::Resize { width, height, is_coarse: true });
        }
    }

    pub fn obey(&mut self, command: Command) {
        self.link.obey(command);
    }

    /// The middle of the screen.
    pub fn cursor(&self) -> Pixel {
        let middle = |characters: u16, dots: u16| f64::from(characters) * f64::from(dots) / 2.0;
        Pixel { x: middle(self.screen.width, DOTS_ACROSS), y: middle(self.screen.height, DOTS_DOWN) }
    }

    pub fn is_saved(&self, edition: u64) -> bool {
        self.saved_edition.is_none_or(|saved| saved == edition)
    }

    /// Whether the screen shows the end of all that was asked.
    pub fn is_settled(&self) -> bool {
        self.link.pending == 0 && !self.is_behind && self.status.goal.is_none()
    }

    /// Takes in what the studio has reported, and says whether there was anything.
    pub fn receive(&mut self) -> bool {
        let mut is_news = false;
        while let Some(report) = self.link.next_report() {
            self.is_behind = !matches!(report, Report::Shown(_));
            is_news |= self.take(report);
        }
        if self.link.pending == 0 && (self.is_behind || self.status.is_playing || self.status.goal.is_some()) {
            self.link.look();
        }
        is_news
    }

    fn take(&mut self, report: Report) -> bool {
        match report {
            Report::Done => return false,
            Report::Failed(message) => {
                self.message = message;
                self.quit_when_saved = false;
            }
            Report::Shown(snapshot) => self.show(*snapshot),
            Report::Saved { message, edition } => {
                self.message = message;
                self.saved_edition = Some(edition);
                self.quit = self.quit_when_saved;
            }
            Report::Identity(text) => self.mode = Mode::Identity(text),
            Report::Copied => {
                self.message = "copied; p pastes it".into();
                self.tool = Tool::Pan;
            }
            Report::Leaving { edition } if self.is_saved(edition) => self.quit = true,
            Report::Leaving { .. } => self.mode = Mode::Quit,
        }
        true
    }

    fn show(&mut self, Snapshot { status, rule, frame }: Snapshot) {
        if !status.notices.is_empty() {
            self.message = status.notices.join("; ");
        }
        if let Some(frame) = frame {
            self.frame = frame;
        }
        self.pen = self.pen.min((rule.states() - 1) as u8);
        self.status = status;
        self.rule = rule;
    }
}
