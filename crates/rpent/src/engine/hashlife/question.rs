//! What HashLife keeps in the store's notes.

use crate::quadtree::{Id, Note};

/// 2^`exponent` generations from one of this parity. An odd start counts only under B0, and
/// then only single generations may be asked for.
#[derive(Clone, Copy)]
pub struct Step {
    pub exponent: u32,
    pub odd: bool,
}

#[derive(Clone, Copy)]
pub enum Question {
    /// The future of two layers, as a node has one. Such a note also stands for the layers themselves.
    Future,
    /// Their centre after a step that is shorter than they determine.
    Early(Step),
    /// The square that has the live cells of both.
    Union,
    /// The survey of a leaf, which has no room for one itself.
    Survey,
}

impl Question {
    /// Whether it is about two layers, and not one square.
    pub fn is_of_layers(note: Note) -> bool {
        note.squares[1] != Id::EMPTY
    }

    #[inline(always)]
    pub fn about(self, squares: [Id; 2]) -> Note {
        let topic = match self {
            Self::Future => 0,
            Self::Union => 1,
            Self::Survey => 2,
            Self::Early(Step { exponent, odd }) => 3 + 2 * exponent + u32::from(odd),
        };
        Note { squares, topic }
    }
}
