//! What the cells are, and which objects are among them.

use std::collections::BTreeMap;

use rpent::{Bounds, Component, Control, Edges, Pattern};
use serde::Serialize;

use super::Studio;
use crate::clip::Clip;
use crate::fault::Result;
use crate::frame::Outline;
use crate::host::{self, Host};
use crate::region;
use crate::rules::name_and_grid;

/// More than this in one view could not be told apart.
const MOST_OUTLINES: usize = 4000;
/// An object that is visited is shown among this many cells.
const ROOM_TO_VISIT: u32 = 40;

/// The objects that were listed, while the cells stay as they were.
pub struct Found {
    /// The places of each kind.
    kinds: Vec<Vec<Bounds>>,
    visits: usize,
}

/// A row of the list.
#[derive(Serialize)]
pub struct Kind {
    count: usize,
    /// There is none for clusters that were not seen to repeat.
    apgcode: Option<String>,
    name: Option<&'static str>,
}

/// What changes only with the edition.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct About {
    name: Option<String>,
    author: Option<String>,
    comments: Vec<String>,
    /// A name for each state, where the rule has one.
    states: Vec<Option<String>>,
    colours: Option<Vec<[u8; 3]>>,
    /// As a rule would name it after its colon. A board's is that of the grid that evolves like it.
    grid: String,
    known_rules: Vec<String>,
}

impl Studio {
    /// The selected cells alone, or else the whole pattern. Play stops, so that what is said of them stays true.
    fn subject(&mut self, control: &mut Control) -> Result<Pattern> {
        self.player.stop();
        let pattern = self.pattern()?;
        let Some(area) = &self.selection else { return Ok(pattern) };
        let cells = Clip::of(&pattern, area, self.options, control)?.placed(self.options, control)?;
        // Under B0, an odd generation's cells go on differently.
        Ok(cells.with_generation(pattern.generation().clone())?)
    }

    /// What `rpent identify` says of the selection, or else of everything.
    pub fn identify(&mut self, host: &dyn Host) -> Result<String> {
        let control = &mut host::control(host);
        let subject = self.subject(control)?;
        Ok(subject.identify_with(None, self.options, control)?.describe(subject.rule()))
    }

    /// Lists the objects, the commonest first. Frames outline them until the cells change.
    pub(crate) fn list_objects(&mut self, host: &dyn Host) -> Result<Vec<Kind>> {
        let control = &mut host::control(host);
        let objects = self.subject(control)?.objects_with(self.options, control)?;
        self.notices.extend(objects.warnings);
        let mut by_kind = BTreeMap::<_, Vec<Bounds>>::new();
        for Component { apgcode, name, bounds, .. } in objects.list {
            by_kind.entry((apgcode, name)).or_default().push(bounds);
        }
        let mut sorted = Vec::from_iter(by_kind);
        sorted.sort_by_key(|((apgcode, _), places)| (apgcode.is_none(), std::cmp::Reverse(places.len())));
        let rows =
            sorted.into_iter().map(|((apgcode, name), places)| (Kind { count: places.len(), apgcode, name }, places));
        let (list, kinds) = rows.unzip();
        self.found = Some(Found { kinds, visits: 0 });
        self.is_stale = true;
        Ok(list)
    }

    pub(super) fn outlines(&self) -> Vec<Outline> {
        let kinds = self.found.iter().flat_map(|found| found.kinds.iter().enumerate().rev());
        // The rarest go first, since they are the ones to look for.
        let all = kinds.flat_map(|(kind, places)| {
            places.iter().map(move |place| Outline { kind, area: self.camera.box_of(place) })
        });
        all.filter(|outline| self.camera.shows_part_of(&outline.area)).take(MOST_OUTLINES).collect()
    }

    pub(super) fn visit(&mut self, kind: usize) {
        let Some(found) = &mut self.found else { return };
        let Some(places) = found.kinds.get(kind) else { return };
        self.camera.fit(&region::at_least(&places[found.visits % places.len()], ROOM_TO_VISIT));
        self.is_following = false;
        found.visits += 1;
    }

    pub(crate) fn about(&self) -> About {
        let Self { blank, known_rules, .. } = self;
        let rule = blank.rule();
        let grid = match blank.grid().filter(|_| blank.is_board()) {
            Some(board) => {
                let surface = if blank.edges() == Some(Edges::Dead) { 'P' } else { 'T' };
                format!("{surface}{},{}", board.width, board.height)
            }
            None => name_and_grid(&rule.to_string()).1.unwrap_or_default().into(),
        };
        About {
            name: blank.name().map(String::from),
            author: blank.author().map(String::from),
            comments: blank.comments().to_vec(),
            states: (0..rule.states()).map(|state| rule.state_name(state as u8).map(String::from)).collect(),
            colours: rule.colors().map(Vec::from),
            grid,
            known_rules: known_rules.iter().map(ToString::to_string).collect(),
        }
    }
}
