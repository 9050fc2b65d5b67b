//! What a front end can tell the studio to do.

use serde::Deserialize;

use crate::camera::Pixel;
use crate::clip::Turn;

/// One thing that the user has done. A command that changes the cells also pauses them, and can be undone.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "do", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[allow(missing_docs)]
pub enum Command {
    /// A coarse screen is a terminal's, in Braille dots.
    Resize {
        width: u32,
        height: u32,
        is_coarse: bool,
    },
    /// Moves the view by so many pixels.
    Pan {
        right: f64,
        down: f64,
    },
    /// The same, by so many spots.
    PanSpots {
        right: i32,
        down: i32,
    },
    /// Magnifies by 2^`by`.
    Zoom {
        by: f64,
        at: Pixel,
    },
    Fit,
    Follow {
        on: bool,
    },
    /// Moves the view to the next of the objects of this kind that were listed.
    Visit {
        kind: usize,
    },

    Play,
    /// Also gives up a step or a jump, wherever it has come to.
    Pause,
    Forward,
    Back,
    /// The generation is written as for `-g`.
    GoTo {
        generation: String,
    },
    Speed {
        speed: u32,
    },
    Faster,
    Slower,
    Exponential {
        on: bool,
    },

    /// The pointer is here, and so is a floating paste.
    Point {
        at: Pixel,
    },
    /// Starts a stroke. One that `toggles` erases if its first cell has the state already.
    Draw {
        at: Pixel,
        state: u8,
        toggles: bool,
    },
    /// Starts a selection.
    Select {
        at: Pixel,
    },
    /// Takes the stroke or the selection further.
    Drag {
        at: Pixel,
    },
    /// Takes back the stroke or the selection, which was only the start of a pinch.
    CancelDrag,
    SelectAll,
    /// Gives up the floating paste, or else the selection.
    Dismiss,

    /// Kills the selected cells.
    Delete,
    /// Kills every cell, and keeps the rule and the generation.
    Clear,
    /// Replaces the selection, or else the middle of the view, with a soup.
    Fill {
        density: f64,
        seed: u64,
    },
    /// Turns the floating paste, or else the selection, or else everything.
    Turn {
        turn: Turn,
    },
    /// Floats the selection, so that it can be moved.
    Lift,
    /// Floats what was last copied.
    PasteCopy,
    /// Moves the floating paste by so many spots.
    Nudge {
        right: i32,
        down: i32,
    },
    /// Adds the floating paste to the cells.
    Place,
    /// Opens the floating paste as a pattern of its own, under its own rule.
    OpenPaste,
    Undo,
    Redo,

    /// Starts again from an empty plane under Conway's rule.
    New,
    Gallery {
        name: String,
    },
    /// One that names no grid keeps the present grid.
    Rule {
        rule: String,
    },
    /// What follows a rule's colon, or nothing for the infinite plane.
    Grid {
        grid: String,
    },
}
