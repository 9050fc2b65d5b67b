//! WireWorld and Langton's ant, with their states numbered as in Golly.

use super::Square;
use super::place::{CENTRE, E, N, S, W};

pub const WIREWORLD_STATES: u16 = 4;
const HEAD: u8 = 1;
const TAIL: u8 = 2;
const WIRE: u8 = 3;

pub fn wireworld(square: &Square) -> u8 {
    let heads = square.iter().filter(|&&state| state == HEAD).count();
    match square[CENTRE] {
        HEAD => TAIL,
        TAIL => WIRE,
        WIRE if matches!(heads, 1 | 2) => HEAD,
        unchanged => unchanged,
    }
}

pub const ANT_STATES: u16 = 10;
/// The states below this are the two colours. Then come four ants on each, facing north, east, south and west.
const FIRST_ANT: u8 = 2;
const DIRECTIONS: u8 = 4;

/// The colour under an ant, and the direction in which it leaves: to the right on colour 0, and to the left on 1.
fn ant(state: u8) -> Option<(u8, u8)> {
    let ant = state.checked_sub(FIRST_ANT)?;
    let colour = ant / DIRECTIONS;
    let turn = if colour == 0 { 1 } else { DIRECTIONS - 1 };
    Some((colour, (ant + turn) % DIRECTIONS))
}

pub fn langtons_ant(square: &Square) -> u8 {
    /// Where an ant comes from if it arrives facing north, east, south or west.
    const ORIGINS: [usize; 4] = [S, W, N, E];
    let colour = ant(square[CENTRE]).map_or(square[CENTRE], |(colour, _)| 1 - colour);
    let arrives = |&direction: &u8| ant(square[ORIGINS[usize::from(direction)]]).is_some_and(|ant| ant.1 == direction);
    let mut arrivals = (0..DIRECTIONS).filter(arrives);
    match (arrivals.next(), arrivals.next()) {
        (Some(direction), None) => FIRST_ANT + colour * DIRECTIONS + direction,
        // Ants that arrive together vanish.
        _ => colour,
    }
}
