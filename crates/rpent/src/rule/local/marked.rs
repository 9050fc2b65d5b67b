//! History, Super and Investigator: a two-state rule, with states that mark, colour or constrain its cells.

use super::place::CENTRE;
use super::{Square, cells_where};
use crate::geometry::AROUND;
use crate::rule::definition::Binary;

#[derive(Clone, Copy, PartialEq)]
pub enum Marking {
    /// Super, with only its first seven states.
    History,
    Super,
    Investigator,
}

impl Marking {
    pub const ALL: [Self; 3] = [Self::History, Self::Super, Self::Investigator];

    pub fn suffix(self) -> &'static str {
        match self {
            Self::History => "History",
            Self::Super => "Super",
            Self::Investigator => "Investigator",
        }
    }

    pub fn states(self) -> u16 {
        match self {
            Self::History => 7,
            Self::Super => 26,
            Self::Investigator => 21,
        }
    }
}

#[derive(PartialEq)]
pub struct Marked {
    pub base: Binary,
    pub marking: Marking,
}

/// A bit for each state.
type States = u32;

fn set_of(states: &[u8]) -> States {
    states.iter().fold(0, |set, state| set | 1 << state)
}

/// Under Super these are alive.
const ODD: States = 0xaaaa_aaaa;
/// It kills its live neighbours.
const BOUNDARY: u8 = 6;
/// The live states from here on leave no trail.
const FIRST_WITHOUT_TRAIL: u8 = 13;

impl Marked {
    pub fn next(&self, square: &Square) -> u8 {
        let neighbours = square.iter().zip(AROUND).filter(|&(_, step)| self.base.neighbours.has(step));
        let near = neighbours.fold(0, |near, (state, _)| near | 1 << state);
        let lives_among = |alive: States| self.base.table.next(cells_where(square, |state| alive >> state & 1 == 1));
        match self.marking {
            Marking::History | Marking::Super => under_super(square[CENTRE], near, lives_among(ODD)),
            Marking::Investigator => under_investigator(square[CENTRE], near, lives_among),
        }
    }
}

/// `near` is the states of the neighbours, and `lives` is what the base rule says.
fn under_super(state: u8, near: States, lives: bool) -> u8 {
    let is_beside_boundary = near >> BOUNDARY & 1 == 1;
    match state {
        7 | 8 | FIRST_WITHOUT_TRAIL.. if is_beside_boundary => 0,
        _ if state % 2 == 1 && lives && !is_beside_boundary => state,
        _ if state % 2 == 1 => after_dying(state),
        4 | 8 if lives => state - 1,
        BOUNDARY => state,
        _ if lives => born_among(near & ODD),
        _ => while_dead(state, near),
    }
}

fn after_dying(state: u8) -> u8 {
    match state {
        5 => 4,
        FIRST_WITHOUT_TRAIL.. => 0,
        _ => state + 1,
    }
}

/// A cell takes its parents' colour if they agree on one.
fn born_among(parents: States) -> u8 {
    let highest = parents.checked_ilog2().unwrap_or(0) as u8;
    let others = parents & !(1 << highest);
    let leave_no_trail = 1 << 7 | States::MAX << FIRST_WITHOUT_TRAIL;
    match highest {
        9.. if others == 0 => highest,
        FIRST_WITHOUT_TRAIL.. if others == 1 << 3 => highest,
        9 | 11 if others == 1 << 7 => highest,
        _ if parents & !leave_no_trail == 0 => FIRST_WITHOUT_TRAIL,
        _ => 1,
    }
}

/// The even states from 14 on are labels, which react to what is beside them.
fn while_dead(state: u8, near: States) -> u8 {
    let is_beside = |states: States| near & states != 0;
    match state {
        14 => 0,
        16 if is_beside(ODD | set_of(&[14])) => 14,
        24 if is_beside(ODD | set_of(&[14, 18])) => 18,
        18 if is_beside(set_of(&[22])) => 22,
        22 if is_beside(set_of(&[20])) => 20,
        20 if is_beside(set_of(&[18])) => 18,
        _ => state,
    }
}

fn under_investigator(state: u8, near: States, lives_among: impl Fn(States) -> bool) -> u8 {
    let is_beside = |states: &[u8]| near & set_of(states) != 0;
    let always_alive = set_of(&[1, 2, 4, 6, 8, 10, 12, 15, 16]);
    match state {
        1 if is_beside(&[2, 3, 6, 7, 14, 16]) => 0,
        1 => lives_among(always_alive | set_of(&[18, 20])).into(),
        0 if is_beside(&[8, 9, 12, 13, 14]) => 1,
        0 if is_beside(&[15, 16]) && !is_beside(&[1]) => 0,
        0 => lives_among(always_alive | set_of(&[17, 19])).into(),
        // These swap in pairs.
        6 | 10 | 12 | 19 => state + 1,
        7 | 11 | 13 | 20 => state - 1,
        _ => state,
    }
}
