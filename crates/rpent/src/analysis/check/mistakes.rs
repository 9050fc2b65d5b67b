//! The classic mistakes, and what to say of each.

use std::fmt;

/// A classic mistake in writing a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mistake {
    /// The board was given back as it came.
    Unchanged,
    /// The markers of an in-place step, such as -1 and 2, were not turned into 0 and 1.
    MarkersLeftIn,
    /// Cells were overwritten while their neighbours still needed them.
    UpdatedInPlace,
    /// A cell was counted among its own neighbours.
    CountedItself,
    /// Edges were joined that should not be.
    WrappedEdges,
    /// Only the top and the left were joined to the far side, as an index of -1 does in Python.
    NegativeIndex,
    /// Nothing past the edges was looked at, on a torus or the infinite plane.
    DeadEdges,
    /// The first row and column, or the last, were never counted as neighbours.
    OffByOne,
    /// The diagonal neighbours were not counted.
    FourNeighbours,
    /// Every row of the new board was one and the same list.
    SharedRows,
    /// The counts were right, but one of the rule's numbers was not.
    WrongRule,
}

impl Mistake {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unchanged => "unchanged",
            Self::MarkersLeftIn => "markers_left_in",
            Self::UpdatedInPlace => "updated_in_place",
            Self::CountedItself => "counted_itself",
            Self::WrappedEdges => "wrapped_edges",
            Self::NegativeIndex => "negative_index",
            Self::DeadEdges => "dead_edges",
            Self::OffByOne => "off_by_one",
            Self::FourNeighbours => "four_neighbours",
            Self::SharedRows => "shared_rows",
            Self::WrongRule => "wrong_rule",
        }
    }
}

/// What went wrong, and then how to mend it.
impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unchanged => {
                "the board is unchanged.\n\
                 If the step builds a new board, return that one or copy it into the old one."
            }
            Self::MarkersLeftIn => {
                "markers were left in.\n\
                 Every cell was decided rightly, but a last pass must turn each marker into 0 or 1."
            }
            Self::UpdatedInPlace => {
                "updating in place, so that cells saw their neighbours' future.\n\
                 Every count must be of the cells as they were: write to a copy, or keep the old state in a marker."
            }
            Self::CountedItself => {
                "counting the cell itself among its neighbours.\n\
                 Skip the middle of the 3x3 square."
            }
            Self::WrappedEdges => {
                "wrapping the edges.\n\
                 Opposite edges do not meet here, so leave out any neighbour that is off the board."
            }
            Self::NegativeIndex => {
                "wrapping the edges at the top and the left.\n\
                 An index of -1 reads from the far side in Python, so check that each index is at least 0."
            }
            Self::DeadEdges => {
                "taking every cell past the edges to be dead.\n\
                 Here the edges wrap, or there are none. If they should be dead, check with dead edges (--edges dead)."
            }
            Self::OffByOne => {
                "never counting the first row and column, or the last.\n\
                 An index is on the board if 0 <= index < size."
            }
            Self::FourNeighbours => {
                "leaving out the diagonal neighbours.\n\
                 A cell has eight."
            }
            Self::SharedRows => {
                "making every row of the new board the same list, as [[0] * n] * m does in Python.\n\
                 Make each row anew: [[0] * n for _ in range(m)]."
            }
            Self::WrongRule => {
                "a wrong number in the rule.\n\
                 The neighbours were counted rightly, so check what the code does with the counts named above."
            }
        })
    }
}
