//! What a front end shows: the view, its frames and the status.

use rpent::{Bounds, Universe};

use super::Studio;
use super::opening::exhibit_named;
use crate::camera::{Camera, Pixel};
use crate::fault::Result;
use crate::frame::Frame;
use crate::region::Cell;
use crate::status::Status;

/// A larger grid is mostly empty, so its live cells are fitted instead.
const LARGEST_FITTED_GRID: u64 = 8192;
const THUMBNAIL_WIDTH: u32 = 160;
const THUMBNAIL_HEIGHT: u32 = 120;

impl Studio {
    pub(super) fn pan(&mut self, right: f64, down: f64) {
        self.camera.pan(right, down);
        self.is_following = false;
    }

    pub(super) fn zoom(&mut self, by: f64, at: Pixel) {
        self.camera.zoom_at(by, at);
        // Following would undo a zoom that leaves cells out of view.
        if let Some(bounds) = self.is_following.then(|| self.live_bounds()).flatten() {
            self.is_following = by < 0.0 || self.camera.has_room_for(&bounds);
        }
    }

    pub(super) fn fit(&mut self) {
        let grid = self.blank.grid().filter(|grid| grid.width.max(grid.height) <= LARGEST_FITTED_GRID);
        let bounds = grid.map(Bounds::from).or_else(|| self.live_bounds());
        self.camera.fit(&bounds.unwrap_or_default());
    }

    /// What the screen should show, unless the last frame still does. Play goes on only as frames are taken.
    pub fn frame(&mut self) -> Result<Option<Frame>> {
        self.player.is_unseen = false;
        if !std::mem::take(&mut self.is_stale) {
            return Ok(None);
        }
        if let Some(bounds) = self.is_following.then(|| self.live_bounds()).flatten() {
            self.camera.follow(&bounds);
        }
        let camera = &self.camera;
        let mut frame = Frame::of(&self.universe, camera)?;
        if let Some(clip) = self.floating.as_ref().map(|floating| &floating.clip) {
            frame.float(&Universe::from_pattern(&clip.cells), &Cell::corner_of(&clip.area), camera)?;
            frame.paste = Some(camera.box_of(&clip.area));
        }
        frame.grid = self.blank.grid().map(|grid| camera.box_of(&grid.into()));
        frame.selection = self.selection.as_ref().map(|area| camera.box_of(area));
        frame.outlines = self.outlines();
        Ok(Some(frame))
    }

    /// Everything but the cells.
    pub fn status(&mut self) -> Status {
        let generation = self.universe.generation();
        let pace = self.player.pace;
        Status {
            edition: self.edition,
            revision: self.revision,
            is_welcome: self.is_welcome(),
            rule: self.rule().to_string(),
            generation: generation.to_string(),
            population: self.population.get_or_insert_with(|| self.universe.population()).to_string(),
            start: self.first_generation().to_string(),
            end: self.timeline.end.to_string(),
            is_playing: self.player.is_playing,
            goal: self.player.goal.as_ref().map(ToString::to_string),
            speed: pace.speed(),
            rate: pace.rate(),
            exponent: pace.exponent(generation),
            is_exponential: pace.is_exponential,
            is_following: self.is_following,
            undo: self.past.last().map(|moment| moment.action.name()),
            redo: self.future.last().map(|moment| moment.action.name()),
            pointer: self.pointer.as_ref().map(|cell| [cell.x.to_string(), cell.y.to_string()]),
            selection: self.selection.as_ref().map(|area| [area.width().to_string(), area.height().to_string()]),
            is_floating: self.is_floating(),
            can_open_paste: self.floating.as_ref().is_some_and(|floating| floating.file().is_some()),
            has_copy: self.copied.is_some(),
            notices: std::mem::take(&mut self.notices),
        }
    }

    /// A small frame of a pattern in the gallery, and its rule's colours.
    pub(crate) fn thumbnail(name: &str) -> Result<(Frame, Option<Vec<[u8; 3]>>)> {
        let exhibit = exhibit_named(name)?;
        let mut universe = Universe::from_pattern(&exhibit.pattern()?);
        universe.advance(exhibit.maturity)?;
        let mut camera = Camera::new();
        camera.resize(THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT, false);
        camera.fit(&universe.bounds().unwrap_or_default());
        Ok((Frame::of(&universe, &camera)?, universe.rule().colors().map(Vec::from)))
    }
}
