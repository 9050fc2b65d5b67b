//! What a front end shows beside the cells.

use serde::Serialize;

/// The state of a [`Studio`](crate::Studio). Numbers of any size are decimal strings.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct Status {
    /// It changes when the cells are edited or replaced, and not when they run. Undo brings the old one back.
    pub edition: u64,
    /// It changes with anything that a saved state holds.
    pub revision: u64,
    /// It is still what the studio opened on by itself, which is not worth keeping.
    pub is_welcome: bool,
    pub rule: String,
    pub generation: String,
    pub population: String,
    /// The first and last generations of the timeline.
    pub start: String,
    pub end: String,

    pub is_playing: bool,
    /// The generation that is being worked towards.
    pub goal: Option<String>,
    pub speed: u32,
    /// Steps a second, each of 2^`exponent` generations.
    pub rate: u32,
    pub exponent: u32,
    pub is_exponential: bool,
    pub is_following: bool,

    /// What undo would take back, and what redo would do again.
    pub undo: Option<&'static str>,
    pub redo: Option<&'static str>,
    /// The cell at the pointer.
    pub pointer: Option<[String; 2]>,
    /// The selection's width and height.
    pub selection: Option<[String; 2]>,
    pub is_floating: bool,
    pub can_open_paste: bool,
    pub has_copy: bool,
    /// What the user should be told. Each is given once.
    pub notices: Vec<String>,
}
