//! Patterns that come in, and states and files that go out.

use rpent::{Bounds, Control, ErrorKind, Pattern, Reader, Rule};
use serde::Serialize;

use super::Studio;
use crate::camera::Pixel;
use crate::export::{Export, Scene};
use crate::fault::{Fault, Result};
use crate::gallery::{self, Exhibit};
use crate::host::{self, Host};
use crate::pace::Pace;
use crate::region;
use crate::saved::Saved;
use crate::undo::Action;

/// No built-in name is longer.
const LONGEST_NAME: usize = 64;

/// What a studio starts with.
pub enum Opening {
    /// Something worth watching, unless there is earlier work.
    Welcome,
    /// The user's own pattern. Undo goes back from it to any earlier work.
    Pattern(Box<Pattern>),
}

#[derive(Serialize)]
pub struct Label {
    draft: Option<u64>,
    name: Option<String>,
    generation: String,
}

pub fn exhibit_named(name: &str) -> Result<Exhibit> {
    let found = gallery::exhibits().into_iter().find(|exhibit| exhibit.name == name);
    found.ok_or_else(|| Fault::new("the gallery has no such pattern"))
}

impl Studio {
    /// Restores any earlier work, and then opens what it was made with. Only the first call does anything, so a page
    /// that comes back finds all as it was.
    pub fn start(&mut self, saved: Option<&[u8]>, host: &dyn Host) -> Result {
        let Some(opening) = self.opening.take() else { return Ok(()) };
        let restored = saved.map(|saved| self.restore(saved, host));
        let has_work = matches!(restored, Some(Ok(())));
        if let Some(Err(fault)) = restored {
            self.tell(format!("your earlier work was not restored ({fault}); the Open panel still lists it"));
        }
        self.past.clear();
        match opening {
            Opening::Welcome if has_work => {}
            Opening::Welcome => {
                self.open_exhibit(gallery::WELCOME)?;
                self.welcome = Some(self.edition);
            }
            Opening::Pattern(pattern) => self.open(*pattern)?,
        }
        if !has_work {
            self.past.clear();
        }
        Ok(())
    }

    pub(super) fn is_welcome(&self) -> bool {
        self.welcome == Some(self.edition)
    }

    pub(super) fn open(&mut self, pattern: Pattern) -> Result {
        self.change(Action::Open, |_| Ok(pattern))?;
        self.selection = None;
        self.pointer = None;
        self.is_following = false;
        self.player.pace = Pace::GENTLE;
        self.fit();
        Ok(())
    }

    pub(super) fn open_exhibit(&mut self, name: &str) -> Result {
        let exhibit = exhibit_named(name)?;
        self.open(exhibit.pattern()?)?;
        let view = exhibit.view(&self.everything().unwrap_or_default());
        self.camera.fit(&view);
        self.is_following = exhibit.travels();
        self.player.pace = exhibit.pace;
        self.play();
        Ok(())
    }

    pub(super) fn open_paste(&mut self) -> Result {
        let file = self.floating.as_ref().and_then(|floating| floating.file()).cloned();
        self.open(file.ok_or_else(|| Fault::new("no pattern has been pasted"))?)
    }

    /// A pattern that has no name of its own gets its file's.
    pub(crate) fn open_file(
        &mut self,
        bytes: &[u8],
        name: Option<&str>,
        keeps_states: bool,
        host: &dyn Host,
    ) -> Result {
        let reader = if keeps_states { self.reader.clone().keep_states() } else { self.reader.clone() };
        let Some(mut pattern) = self.read(bytes, reader, &mut host::control(host))? else { return Ok(()) };
        if let Some(name) = name.filter(|_| pattern.name().is_none()) {
            pattern = pattern.with_name(name);
        }
        self.open(pattern)
    }

    /// Reads a pattern or a built-in name. A rule file is no pattern, but is kept for those that need it.
    pub(super) fn read(&mut self, bytes: &[u8], reader: Reader, control: &mut Control) -> Result<Option<Pattern>> {
        let mut read = reader.read_with(bytes, control);
        // To know a rule changes how other files are read, so that is only a last resort.
        if read.as_ref().is_err_and(|error| error.kind() == ErrorKind::Unsupported) {
            read = self.known_rules.iter().fold(reader.clone(), Reader::knowing).read_with(bytes, control);
        }
        let error = match read {
            Ok(pattern) => return Ok(Some(pattern)),
            Err(error) => error,
        };
        let text = String::from_utf8_lossy(bytes);
        let text = text.trim_start_matches('\u{feff}').trim();
        if let Some(Ok(pattern)) = (text.len() <= LONGEST_NAME).then(|| reader.builtin(text)) {
            return Ok(Some(pattern));
        }
        let is_rule_file = error.place().is_some_and(|place| place.column == 1 && place.excerpt.starts_with("@RULE"));
        if !is_rule_file {
            return Err(error.into());
        }
        let rule = Rule::from_rule_file(text)?;
        self.tell(format!("{rule} is now known: choose it as the rule, or open a pattern that needs it"));
        self.known_rules.retain(|known| known.to_string() != rule.to_string());
        self.known_rules.push(rule);
        Ok(None)
    }

    /// The whole state but for undo, as [`restore`](Self::restore) takes it.
    pub(crate) fn save_state(&self, host: &dyn Host) -> Result<Vec<u8>> {
        let saved = Saved {
            pattern: self.pattern()?,
            start: self.timeline.start().filter(|start| start.generation() < self.universe.generation()).cloned(),
            camera: self.camera.clone(),
            selection: self.selection.clone(),
            pace: self.player.pace,
            is_playing: self.player.is_playing,
            is_following: self.is_following,
        };
        saved.to_bytes(&mut host::control(host))
    }

    /// What a list of saved states would say of this one.
    pub(crate) fn label(&self) -> Label {
        Label {
            draft: self.draft,
            name: self.blank.name().map(String::from),
            generation: self.generation().to_string(),
        }
    }

    pub(crate) fn restore(&mut self, bytes: &[u8], host: &dyn Host) -> Result {
        let saved = Saved::read(bytes, self.camera.clone(), self.options, &mut host::control(host))?;
        let before = self.moment(Action::Open)?;
        self.install(&saved.pattern, saved.start)?;
        self.remember(before);
        self.camera = saved.camera;
        self.selection = saved.selection;
        self.is_following = saved.is_following;
        self.player.pace = saved.pace;
        self.player.is_playing = saved.is_playing;
        Ok(())
    }

    pub(crate) fn export(&mut self, export: &Export, host: &dyn Host) -> Result<Vec<u8>> {
        let scene = Scene {
            region: export.is_of_view.then(|| self.cells_in_view()),
            step: self.player.pace.step(self.universe.generation()),
            options: self.options,
        };
        let (bytes, warnings) = export.write(&self.pattern()?, scene, &mut host::control(host))?;
        self.notices.extend(warnings);
        Ok(bytes)
    }

    fn cells_in_view(&self) -> Bounds {
        let last = Pixel { x: f64::from(self.camera.width - 1), y: f64::from(self.camera.height - 1) };
        region::between(&self.camera.cell_at(Pixel { x: 0.0, y: 0.0 }), &self.camera.cell_at(last))
    }
}
