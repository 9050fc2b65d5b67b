//! Von Neumann's 29 states, and the 32 of Nobili and of Hutton.
//!
//! | States | What they are |
//! |---|---|
//! | 0 to 8 | The ground, and the sensitised states that a stream of pulses builds on it |
//! | 9 to 24 | Arrows, in fours that point east, north, west and south: ordinary, excited, special, and both |
//! | 25 to 28 | Confluent, with the pulse that it will send next in the low bit and the one it is sending above that |
//! | 29 to 31 | Crossings, which are sending across, up and down, or both |

use super::Square;
use super::place::{CENTRE, E, N, S, W};

#[derive(Clone, Copy, PartialEq)]
pub enum VonNeumann {
    Jvn29,
    Nobili32,
    Hutton32,
}

const LAST_SENSITISED: u8 = 8;
const FIRST_ARROW: u8 = 9;
const CONFLUENT: u8 = 25;
const FIRST_CROSSING: u8 = 29;
const DIRECTIONS: u8 = 4;

#[derive(Clone, Copy)]
struct Arrow {
    direction: u8,
    is_excited: bool,
    is_special: bool,
}

impl Arrow {
    fn of(state: u8) -> Option<Self> {
        let number = (FIRST_ARROW..CONFLUENT).contains(&state).then(|| state - FIRST_ARROW)?;
        let group = number / DIRECTIONS;
        Some(Self { direction: number % DIRECTIONS, is_excited: group % 2 == 1, is_special: group / 2 == 1 })
    }

    fn ordinary(direction: u8) -> Self {
        Self { direction: direction % DIRECTIONS, is_excited: false, is_special: false }
    }

    fn special(direction: u8) -> Self {
        Self { is_special: true, ..Self::ordinary(direction) }
    }

    fn state(self, is_excited: bool) -> u8 {
        FIRST_ARROW + self.direction + DIRECTIONS * (u8::from(is_excited) + 2 * u8::from(self.is_special))
    }
}

fn opposite(direction: u8) -> u8 {
    (direction + 2) % DIRECTIONS
}

fn is_horizontal(direction: u8) -> bool {
    direction.is_multiple_of(2)
}

/// The states in each direction from a cell.
#[derive(Clone, Copy)]
struct Sides([u8; 4]);

impl Sides {
    fn toward(self, direction: u8) -> u8 {
        self.0[usize::from(direction)]
    }

    /// The arrows that point at the cell: the one that points east first.
    fn inputs(self) -> impl Iterator<Item = Arrow> {
        (0..DIRECTIONS).filter_map(move |direction| {
            Arrow::of(self.toward(opposite(direction))).filter(|arrow| arrow.direction == direction)
        })
    }

    fn firing(self) -> impl Iterator<Item = Arrow> {
        self.inputs().filter(|arrow| arrow.is_excited)
    }

    fn is_fired_at_by(self, is_special: bool) -> bool {
        self.firing().any(|arrow| arrow.is_special == is_special)
    }

    /// The sides with an arrow that does not point at the cell.
    fn exits(self) -> impl Iterator<Item = u8> {
        (0..DIRECTIONS)
            .filter(move |&side| Arrow::of(self.toward(side)).is_some_and(|arrow| arrow.direction != opposite(side)))
    }

    /// Whether an arrow of its own kind fires at this one, other than head on.
    fn pushes(self, arrow: Arrow) -> bool {
        self.firing().any(|other| other.is_special == arrow.is_special && other.direction != opposite(arrow.direction))
    }

    /// Whether it is pushed, or a confluent cell sends it a pulse.
    fn feeds(self, arrow: Arrow) -> bool {
        let sends = |side: u8| match self.toward(side) {
            27 | 28 | 31 => true,
            29 => is_horizontal(side),
            30 => !is_horizontal(side),
            _ => false,
        };
        self.pushes(arrow) || (0..DIRECTIONS).any(|side| side != arrow.direction && sends(side))
    }

    /// Whether there is an ordinary input, and every one is excited.
    fn all_inputs_fire(self) -> bool {
        let mut ordinary = self.inputs().filter(|arrow| !arrow.is_special).peekable();
        ordinary.peek().is_some() && ordinary.all(|arrow| arrow.is_excited)
    }

    fn after_crossing(self) -> u8 {
        let [across, down] =
            [true, false].map(|axis| self.firing().any(|arrow| is_horizontal(arrow.direction) == axis));
        match (across, down) {
            (false, false) => CONFLUENT,
            (true, false) => FIRST_CROSSING,
            (false, true) => FIRST_CROSSING + 1,
            (true, true) => FIRST_CROSSING + 2,
        }
    }
}

impl VonNeumann {
    pub fn states(self) -> u16 {
        if self == Self::Jvn29 { 29 } else { 32 }
    }

    pub fn next(self, square: &Square) -> u8 {
        let state = square[CENTRE];
        let sides = Sides([E, N, W, S].map(|place| square[place]));
        match (Arrow::of(state), self) {
            (Some(arrow), Self::Hutton32) if arrow.is_special => hutton_special(arrow, sides),
            (Some(arrow), Self::Hutton32) => hutton_ordinary(arrow, sides),
            (Some(arrow), _) if sides.is_fired_at_by(!arrow.is_special) => 0,
            (Some(arrow), _) => arrow.state(sides.feeds(arrow)),
            (None, Self::Hutton32) if state <= LAST_SENSITISED => hutton_sensitised(state, sides),
            (None, _) if state <= LAST_SENSITISED => sensitised(state, sides),
            (None, _) if sides.is_fired_at_by(true) => 0,
            (None, Self::Jvn29) => confluent(state, sides),
            (None, Self::Nobili32) => nobili_confluent(state, sides),
            (None, Self::Hutton32) => hutton_confluent(state, sides),
        }
    }
}

fn sensitised(state: u8, sides: Sides) -> u8 {
    /// What each sequence of pulses builds.
    const BUILT: [u8; 9] = [11, 12, 17, 18, 19, 20, 25, 9, 10];
    match 2 * state + u8::from(sides.firing().next().is_some()) {
        pulses @ ..=LAST_SENSITISED => pulses,
        pulses => BUILT[usize::from(pulses - LAST_SENSITISED - 1)],
    }
}

fn confluent(state: u8, sides: Sides) -> u8 {
    CONFLUENT + u8::from(sides.all_inputs_fire()) + 2 * u8::from(matches!(state, 26 | 28))
}

fn nobili_confluent(state: u8, sides: Sides) -> u8 {
    let passes_along = |axis: bool| {
        sides.inputs().any(|arrow| !arrow.is_special && is_horizontal(arrow.direction) == axis)
            && sides.exits().any(|side| is_horizontal(side) == axis)
    };
    if passes_along(true) && passes_along(false) {
        return sides.after_crossing();
    }
    let state = if state >= FIRST_CROSSING { CONFLUENT } else { state };
    // Without an exit it is a cell of memory.
    if !sides.all_inputs_fire() && sides.exits().next().is_none() { state } else { confluent(state, sides) }
}

fn hutton_confluent(state: u8, sides: Sides) -> u8 {
    let becomes_crossing = state == CONFLUENT && sides.inputs().count() == 2 && sides.exits().count() == 2;
    if state >= FIRST_CROSSING || becomes_crossing { sides.after_crossing() } else { confluent(state, sides) }
}

/// What is built is turned to suit the arm that builds it.
fn hutton_sensitised(state: u8, sides: Sides) -> u8 {
    let arm = sides.firing().next();
    match (2 * state + u8::from(sides.is_fired_at_by(false)), arm) {
        (0, Some(arm)) => Arrow::ordinary(arm.direction).state(false),
        (pulses @ ..=LAST_SENSITISED, _) => pulses,
        (15, _) => CONFLUENT,
        (11, Some(arm)) if arm.is_special => CONFLUENT + arm.direction,
        (pulses @ (9 | 10), Some(arm)) => Arrow::ordinary(arm.direction + pulses - 7).state(false),
        (pulses @ 11..=14, Some(arm)) => Arrow::special(arm.direction + pulses - 11).state(false),
        (pulses, Some(arm)) => Arrow::ordinary(arm.direction + pulses - 16).state(false),
        (10, None) => 7,
        (12, None) => 17,
        (14, None) => 15,
        (_, None) => 8,
    }
}

fn hutton_ordinary(arrow: Arrow, sides: Sides) -> u8 {
    let target = sides.toward(arrow.direction);
    let is_fed = sides.feeds(arrow);
    let retracts = matches!((target, arrow.is_excited), (8 | 17..=20, _) | (4, true) | (5, false));
    match target {
        _ if sides.is_fired_at_by(true) => 0,
        7 if arrow.is_excited => is_fed.into(),
        _ if is_fed && retracts => 0,
        _ if is_fed => arrow.state(true),
        ..=3 if arrow.is_excited => Arrow::special(arrow.direction).state(true),
        _ => arrow.state(false),
    }
}

fn hutton_special(arrow: Arrow, sides: Sides) -> u8 {
    let is_on_an_arm = arrow.is_excited && sides.inputs().any(|input| !input.is_special);
    let is_pulsed = sides.is_fired_at_by(false);
    let ordinary = Arrow::ordinary(arrow.direction);
    match sides.toward(arrow.direction) {
        1..=4 if is_on_an_arm && is_pulsed => ordinary.state(true),
        1..=4 if is_on_an_arm => arrow.state(true),
        5..=8 if is_on_an_arm && !is_pulsed => ordinary.state(false),
        0 if arrow.is_excited => arrow.state(sides.pushes(arrow)),
        _ if is_pulsed => 0,
        _ => arrow.state(sides.feeds(arrow)),
    }
}
