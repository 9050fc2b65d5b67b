//! What is done with a selection, and with a paste that floats until it is placed.

use rpent::{BigInt, BigUint, Bounds, Control, Edit, Format, Options, Pattern, Rule, Soup};

use super::Studio;
use crate::capped_buffer::CappedBuffer;
use crate::clip::{Clip, Turn, edited};
use crate::fault::{Fault, Result};
use crate::host::{self, Host};
use crate::region::{self, Cell};
use crate::rules::{has_markings, name_and_grid, without_markings};
use crate::undo::Action;

/// The side of the largest soup that is made without a selection.
const LONGEST_UNSELECTED_FILL: u32 = 1024;
/// The cells in the largest that is made with one.
const MOST_FILLED_CELLS: u64 = 1 << 26;
/// Past this, a macrocell file is tried in place of RLE.
const MOST_COPIED_BYTES: usize = 16 << 20;

pub struct Copied {
    clip: Clip,
    /// What the system's clipboard was given. If that comes back, the clip has its margins and its states.
    text: String,
}

pub struct Floating {
    pub clip: Clip,
    source: Source,
}

enum Source {
    Copy,
    /// The selection, which stays where it was until the clip is placed.
    Lifted(Clip),
    /// A whole file, which could be opened instead.
    File(Pattern),
}

impl Floating {
    pub fn centre_on(&mut self, cell: &Cell) {
        self.clip.area = region::around(cell, self.clip.area.width(), self.clip.area.height());
    }

    pub fn is_lifted(&self) -> bool {
        matches!(self.source, Source::Lifted(_))
    }

    pub fn file(&self) -> Option<&Pattern> {
        if let Source::File(pattern) = &self.source { Some(pattern) } else { None }
    }
}

/// `pattern` with the cells of one clip taken out, and those of another put in.
fn exchanged(
    pattern: Pattern,
    old: Option<&Clip>,
    new: Option<&Clip>,
    options: Options,
    control: &mut Control,
) -> Result<Pattern> {
    let mut edits = Vec::new();
    if let Some(old) = old {
        edits.push(Edit::Difference(old.placed(options, control)?));
    }
    if let Some(new) = new {
        edits.push(Edit::Union(new.placed(options, control)?));
    }
    edited(pattern, &edits, options, control)
}

fn as_text(cells: &Pattern, control: &mut Control) -> Result<String> {
    let mut write = |format| {
        let mut file = CappedBuffer::up_to(MOST_COPIED_BYTES);
        cells.write_with(format, &mut file, control).map(|_| file.bytes)
    };
    Ok(String::from_utf8_lossy(&write(Format::Rle).or_else(|_| write(Format::Macrocell))?).into())
}

impl Studio {
    /// The grid, or else the live cells.
    pub(super) fn everything(&mut self) -> Option<Bounds> {
        self.blank.grid().map(Bounds::from).or_else(|| self.live_bounds())
    }

    fn selected(&self) -> Result<Bounds> {
        self.selection.clone().ok_or_else(|| Fault::new("select some cells first"))
    }

    fn selected_or_everything(&mut self) -> Result<Bounds> {
        self.selection.clone().or_else(|| self.everything()).ok_or_else(|| Fault::new("there are no live cells"))
    }

    /// Whether there is a paste that has yet to be placed.
    pub fn is_floating(&self) -> bool {
        self.floating.is_some()
    }

    pub(super) fn dismiss(&mut self) {
        self.gesture = None;
        if self.floating.take().is_none() {
            self.selection = None;
        }
    }

    /// Replaces the cells of an area with what `make` makes of them.
    fn rework(
        &mut self,
        name: &'static str,
        area: &Bounds,
        control: &mut Control,
        make: impl FnOnce(&Clip, &mut Control) -> Result<Option<Clip>>,
    ) -> Result {
        let options = self.options;
        self.change(Action::Edit(name), |pattern| {
            let old = Clip::of(&pattern, area, options, control)?;
            let new = make(&old, control)?;
            exchanged(pattern, Some(&old), new.as_ref(), options, control)
        })
    }

    pub(super) fn delete(&mut self, control: &mut Control) -> Result {
        self.rework("deletion", &self.selected()?, control, |_, _| Ok(None))
    }

    pub(super) fn clear(&mut self) -> Result {
        self.change(Action::Clear, |pattern| Ok(pattern.cleared()))?;
        self.tell("cleared; undo brings the cells back");
        Ok(())
    }

    pub(super) fn fill(&mut self, density: f64, seed: u64, control: &mut Control) -> Result {
        let area = self.selection.clone().unwrap_or_else(|| self.area_to_fill());
        let width = area.width();
        let height = area.height();
        let sides = u64::try_from(width).ok().zip(u64::try_from(height).ok());
        let Some(sides) = sides.filter(|_| width * height <= MOST_FILLED_CELLS.into()) else {
            return Err(Fault::new(format!(
                "at most {MOST_FILLED_CELLS} cells can be filled, and not {width}×{height}"
            )));
        };
        let soup = Soup::new(seed).size(sides.0, sides.1).density(density);
        self.rework("random fill", &area, control, |_, control| {
            Ok(Some(Clip { cells: soup.pattern_with(&Rule::life(), control)?, area: area.clone() }))
        })
    }

    /// A small grid, or else the middle half of the view.
    fn area_to_fill(&self) -> Bounds {
        let longest = BigUint::from(LONGEST_UNSELECTED_FILL);
        let grid = self.blank.grid().map(Bounds::from).filter(|grid| *grid.width().max(grid.height()) <= longest);
        let side = |pixels: u32| {
            let cells = f64::from(pixels) / 2.0 / self.camera.scale.exp2();
            BigUint::from((cells as u32).clamp(1, LONGEST_UNSELECTED_FILL))
        };
        let middle = self.camera.cell_at(self.camera.middle());
        grid.unwrap_or_else(|| region::around(&middle, &side(self.camera.width), &side(self.camera.height)))
    }

    pub(super) fn turn(&mut self, turn: Turn, control: &mut Control) -> Result {
        let options = self.options;
        if let Some(floating) = &mut self.floating {
            floating.clip = floating.clip.turned(turn, options, control)?;
            return Ok(());
        }
        let mut area = self.selected_or_everything()?;
        self.rework("turn", &area.clone(), control, |old, control| {
            let new = old.turned(turn, options, control)?;
            area.clone_from(&new.area);
            Ok(Some(new))
        })?;
        if self.selection.is_some() {
            self.selection = Some(area);
        }
        Ok(())
    }

    /// Copies the selection, or else everything, and gives it as text for the system's clipboard.
    pub fn copy(&mut self, host: &dyn Host) -> Result<String> {
        let control = &mut host::control(host);
        let area = self.selected_or_everything()?;
        let clip = Clip::of(&self.pattern()?, &area, self.options, control)?;
        let cells = clip.cells.placed_at_with(0, 0, self.options, control)?;
        // Under B0, an odd generation's cells go on differently, and only then does the text need to say so.
        let in_step = cells.clone().with_generation(self.universe.generation() % 2u8)?;
        let text = as_text(if in_step == cells { &cells } else { &in_step }, control)?;
        self.copied = Some(Copied { clip, text: text.clone() });
        Ok(text)
    }

    /// The same, and deletes the selection.
    pub fn cut(&mut self, host: &dyn Host) -> Result<String> {
        self.selected()?;
        let text = self.copy(host)?;
        self.delete(&mut host::control(host))?;
        Ok(text)
    }

    pub(super) fn lift(&mut self, control: &mut Control) -> Result {
        let clip = Clip::of(&self.pattern()?, &self.selected()?, self.options, control)?;
        self.player.stop();
        self.floating = Some(Floating { clip: clip.clone(), source: Source::Lifted(clip) });
        Ok(())
    }

    /// Floats a pasted file or built-in name. Where there is nothing worth adding it to, it is opened instead.
    pub fn paste(&mut self, bytes: &[u8], host: &dyn Host) -> Result {
        self.touch();
        let control = &mut host::control(host);
        // A clipboard may change the ends of lines.
        let text = String::from_utf8_lossy(bytes);
        if self.copied.as_ref().is_some_and(|copied| copied.text.split_whitespace().eq(text.split_whitespace())) {
            return self.paste_copy(control);
        }
        let is_pristine = self.live_bounds().is_none() && *self.rule() == Rule::life() && !self.blank.is_board();
        if is_pristine || self.is_welcome() {
            return self.open_file(bytes, None, false, host);
        }
        let Some(pattern) = self.read(bytes, self.reader.clone().knowing(self.rule()), control)? else { return Ok(()) };
        let area = pattern.bounds().ok_or_else(|| Fault::new("the paste has no live cells"))?;
        let clip = Clip::of(&pattern, &area, self.options, control)?;
        self.notices.extend_from_slice(pattern.warnings());
        self.float(clip, Source::File(pattern), control)
    }

    pub(super) fn paste_copy(&mut self, control: &mut Control) -> Result {
        let copied = self.copied.as_ref().ok_or_else(|| Fault::new("nothing has been copied"))?;
        self.float(copied.clip.clone(), Source::Copy, control)
    }

    fn float(&mut self, mut clip: Clip, source: Source, control: &mut Control) -> Result {
        if has_markings(clip.cells.rule()) && !has_markings(self.rule()) {
            clip.cells = without_markings(&clip.cells, self.options, control)?;
        }
        let own = clip.cells.rule().to_string();
        let ours = self.rule().to_string();
        // Whatever names no rule is read as Life.
        if !clip.cells.rule().is_life() && name_and_grid(&ours).0 != own {
            self.tell(format!("the paste is in {own}, but here it would run under {ours}"));
        }
        let mut floating = Floating { clip, source };
        floating.centre_on(&self.camera.cell_at(self.camera.middle()));
        self.floating = Some(floating);
        self.is_following = false;
        self.player.stop();
        Ok(())
    }

    pub(super) fn nudge(&mut self, right: i32, down: i32) {
        let zoom = self.camera.zoom();
        if let Some(Floating { clip: Clip { area, .. }, .. }) = &mut self.floating {
            let x = area.x() + (BigInt::from(right) << zoom);
            let y = area.y() + (BigInt::from(down) << zoom);
            *area = Bounds::new(x, y, area.width().clone(), area.height().clone());
        }
    }

    pub(super) fn place(&mut self, control: &mut Control) -> Result {
        let floating = self.floating.as_ref().ok_or_else(|| Fault::new("there is nothing to place"))?;
        let new = floating.clip.clone();
        let old = if let Source::Lifted(old) = &floating.source { Some(old.clone()) } else { None };
        let options = self.options;
        let action = Action::Edit(if old.is_some() { "move" } else { "paste" });
        self.change(action, |pattern| exchanged(pattern, old.as_ref(), Some(&new), options, control))?;
        self.selection = old.is_some().then_some(new.area);
        Ok(())
    }
}
