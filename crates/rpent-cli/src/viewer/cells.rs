//! Draws a frame in characters: two to a cell, or one to two cells, or Braille dots.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Color, Style};
use rpent_studio::Pixel;

use super::app::{App, DOTS_ACROSS, DOTS_DOWN, Tool, dot};

const BLANK_BRAILLE: u32 = 0x2800;
/// The dots of a Braille character, in the order of their bits.
const BRAILLE_DOTS: [(u16, u16); 8] = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
/// A dot in each of two cells that are one above the other.
const HALVES: [(u16, u16); 2] = [(0, 0), (0, DOTS_DOWN / 2)];
/// A character that is all in one cell is drawn as two halves that agree.
const WHOLE: [(u16, u16); 2] = [(0, 0); 2];

const SELECTED: Color = Color::Blue;
const PASTED: Color = Color::Magenta;
const CURSOR: Color = Color::Yellow;

pub fn draw(app: &App, area: Rect, buffer: &mut Buffer) {
    let frame = &app.frame;
    if let Some(colours) = app.rule.colors() {
        buffer.set_style(area, Style::new().bg(colours[0].into()));
    }
    let is_wide = frame.spot >= f64::from(DOTS_DOWN);
    let dots: &[(u16, u16)] = match frame.spot {
        _ if is_wide => &WHOLE,
        spot if spot >= f64::from(DOTS_ACROSS) => &HALVES,
        _ => &BRAILLE_DOTS,
    };
    for position in area.positions() {
        let corner = dot(position, 0, 0);
        let cell = &mut buffer[position];
        let colours: Vec<_> = dots.iter().map(|&(across, down)| colour_at(app, dot(position, across, down))).collect();
        if [frame.selection, frame.paste].iter().flatten().any(|area| area.contains(corner)) {
            cell.set_bg(SELECTED);
        }
        let lit: u32 = (0..).zip(&colours).map(|(bit, colour)| u32::from(colour.is_some()) << bit).sum();
        // A character has one colour, unless it is two cells and both are live.
        let first = colours.iter().flatten().next().copied().unwrap_or(Color::DarkGray);
        let symbol = match colours[..] {
            _ if lit == 0 && frame.grid.is_some_and(|grid| !grid.contains(corner)) => '░',
            _ if lit == 0 && is_wide && app.tool == Tool::Draw && position.x % 2 == 0 => '·',
            _ if lit == 0 => ' ',
            [Some(upper), Some(lower)] if upper != lower => {
                cell.set_bg(lower);
                '▀'
            }
            [_, _] => [' ', '▀', '▄', '█'][lit as usize],
            _ => char::from_u32(BLANK_BRAILLE + lit).unwrap_or(' '),
        };
        cell.set_char(symbol).set_fg(first);
        if let Some(bracket) = cursor_at(app, position).filter(|_| is_wide && app.tool == Tool::Draw) {
            cell.set_char(if lit == 0 { bracket } else { '▓' }).set_fg(CURSOR);
        }
    }
}

fn colour_at(app: &App, pixel: Pixel) -> Option<Color> {
    let state = app.frame.state_at(pixel);
    let of_state = || app.rule.colors().and_then(|colours| colours.get(usize::from(state)).copied());
    match state {
        _ if app.frame.is_pasted_at(pixel) => Some(PASTED),
        0 => None,
        _ => Some(of_state().map_or(Color::Green, Color::from)),
    }
}

/// The half of the cursor that a character is, if it is in the middle cell.
fn cursor_at(app: &App, character: Position) -> Option<char> {
    let cursor = app.frame.spot_at(app.cursor());
    let is_in_it = |character| app.frame.spot_at(dot(character, 0, 0)) == cursor;
    let to_the_right = Position::new(character.x + 1, character.y);
    is_in_it(character).then(|| if is_in_it(to_the_right) { '[' } else { ']' })
}
