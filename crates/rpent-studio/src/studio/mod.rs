//! The studio's state, and which part of it obeys each command.

mod drawing;
mod editing;
mod history;
mod inspecting;
mod looking;
mod opening;
mod rule_and_grid;
mod running;

use rpent::{BigUint, Bounds, Options, Pattern, Reader, Rule, Universe};

pub use opening::Opening;

use crate::camera::Camera;
use crate::command::Command;
use crate::fault::Result;
use crate::host::{self, Host};
use crate::region::Cell;
use crate::timeline::Timeline;
use crate::undo::Moments;
use drawing::Gesture;
use editing::{Copied, Floating};
use inspecting::Found;
use running::Player;

/// A pattern, the view of it, and all that the user has done to it.
///
/// A host passes on each [`Command`], calls [`work`](Self::work) between them, and shows what
/// [`frame`](Self::frame) and [`status`](Self::status) give.
pub struct Studio {
    universe: Universe,
    /// The pattern without its cells, for its grid and its labels.
    blank: Pattern,
    /// The population and the bounds, if they have been measured since the cells last changed.
    population: Option<BigUint>,
    bounds: Option<Option<Bounds>>,
    options: Options,
    reader: Reader,
    /// The rules whose files the user has opened.
    known_rules: Vec<Rule>,
    /// What to open once a page has restored its earlier work.
    opening: Option<Opening>,

    player: Player,
    timeline: Timeline,
    past: Moments,
    future: Moments,
    /// See [`Status`](crate::Status). A new edition takes the number of its revision.
    edition: u64,
    revision: u64,
    /// Names a series of edits, until it is left by opening, clearing or going back. A page keeps the last state of each.
    draft: Option<u64>,
    /// The edition that the studio opened on by itself, which a paste replaces.
    welcome: Option<u64>,

    camera: Camera,
    is_following: bool,
    /// The last frame no longer shows what there is.
    is_stale: bool,
    pointer: Option<Cell>,
    gesture: Option<Gesture>,
    selection: Option<Bounds>,
    copied: Option<Copied>,
    floating: Option<Floating>,
    found: Option<Found>,
    notices: Vec<String>,
}

impl Studio {
    /// A studio that is empty until it is [started](Self::start). The reader finds the rules that users name.
    pub fn new(opening: Opening, reader: Reader, options: Options) -> Result<Self> {
        let blank = Pattern::from_cells([])?;
        Ok(Self {
            universe: Universe::from_pattern(&blank),
            blank,
            population: None,
            bounds: None,
            options,
            reader: reader.options(options),
            known_rules: Vec::new(),
            opening: Some(opening),
            player: Player::new(),
            timeline: Timeline::default(),
            past: Moments::default(),
            future: Moments::default(),
            edition: 0,
            revision: 0,
            draft: None,
            welcome: None,
            camera: Camera::new(),
            is_following: false,
            is_stale: true,
            pointer: None,
            gesture: None,
            selection: None,
            copied: None,
            floating: None,
            found: None,
            notices: Vec::new(),
        })
    }

    /// The cells as they are now.
    pub fn pattern(&self) -> Result<Pattern> {
        Ok(self.universe.to_pattern()?)
    }

    /// The rule that they run under.
    pub fn rule(&self) -> &Rule {
        self.universe.rule()
    }

    /// See [`Status::edition`](crate::Status::edition).
    pub fn edition(&self) -> u64 {
        self.edition
    }

    pub(crate) fn generation(&self) -> &BigUint {
        self.universe.generation()
    }

    pub(crate) fn options(&self) -> Options {
        self.options
    }

    /// Does as it is told. A step or a jump that is slow goes on in [`work`](Self::work).
    pub fn obey(&mut self, command: Command, host: &dyn Host) -> Result {
        if !matches!(command, Command::Point { .. }) {
            self.touch();
        }
        let control = &mut host::control(host);
        match command {
            Command::Resize { width, height, is_coarse } => self.camera.resize(width, height, is_coarse),
            Command::Pan { right, down } => self.pan(right, down),
            Command::PanSpots { right, down } => {
                self.pan(f64::from(right) * self.camera.spot(), f64::from(down) * self.camera.spot());
            }
            Command::Zoom { by, at } => self.zoom(by, at),
            Command::Fit => self.fit(),
            Command::Follow { on } => self.is_following = on,
            Command::Visit { kind } => self.visit(kind),

            Command::Play => self.play(),
            Command::Pause => self.player.stop(),
            Command::Forward => self.step_forward(host)?,
            Command::Back => self.step_back(host)?,
            Command::GoTo { generation } => self.go_to(rpent::parse_count(&generation)?, host)?,
            Command::Speed { speed } => self.player.set_speed(speed),
            Command::Faster => self.player.set_speed(self.player.pace.speed() + 1),
            Command::Slower => self.player.set_speed(self.player.pace.speed().saturating_sub(1)),
            Command::Exponential { on } => self.player.pace.is_exponential = on,

            Command::Point { at } => self.point(at),
            Command::Draw { at, state, toggles } => self.start_stroke(at, state, toggles)?,
            Command::Select { at } => self.start_selection(at),
            Command::Drag { at } => self.drag(at)?,
            Command::CancelDrag => self.cancel_drag()?,
            Command::SelectAll => self.selection = self.everything(),
            Command::Dismiss => self.dismiss(),

            Command::Delete => self.delete(control)?,
            Command::Clear => self.clear()?,
            Command::Fill { density, seed } => self.fill(density, seed, control)?,
            Command::Turn { turn } => self.turn(turn, control)?,
            Command::Lift => self.lift(control)?,
            Command::PasteCopy => self.paste_copy(control)?,
            Command::Nudge { right, down } => self.nudge(right, down),
            Command::Place => self.place(control)?,
            Command::OpenPaste => self.open_paste()?,
            Command::Undo => self.undo()?,
            Command::Redo => self.redo()?,

            Command::New => self.open(Pattern::from_cells([])?)?,
            Command::Gallery { name } => self.open_exhibit(&name)?,
            Command::Rule { rule } => self.change_rule(&rule, control)?,
            Command::Grid { grid } => self.change_grid(&grid, control)?,
        }
        Ok(())
    }

    /// Takes note that the view or the cells have changed.
    fn touch(&mut self) {
        self.is_stale = true;
        self.revision += 1;
    }

    fn forget_measures(&mut self) {
        self.population = None;
        self.bounds = None;
        self.found = None;
        self.touch();
    }

    fn live_bounds(&mut self) -> Option<Bounds> {
        self.bounds.get_or_insert_with(|| self.universe.bounds()).clone()
    }

    fn tell(&mut self, notice: impl Into<String>) {
        self.notices.push(notice.into());
    }
}
