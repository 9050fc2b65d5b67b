//! Draws the viewer.

use num_traits::ToPrimitive;
use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style};
use ratatui::widgets::{Block, Clear, Padding, Paragraph};
use rpent::BigUint;

use super::app::{App, Mode};
use super::camera::{self, Scale};
use crate::failure::printable;

const HELP: &str = "\
space      play or pause          arrows  pan (Shift: further)
n  b       step forward, back     +  -    zoom in, out
]  [       faster, slower         f       fit the pattern
g          go to a generation     F       follow the pattern
Esc        stop a long step       mouse   drag pans, wheel zooms

d          draw: Enter flips the middle cell; the left
           button draws, and the right one erases
<  >       choose the state to draw, if there are more
r          fill the middle of the screen at random
C          clear
paste      add RLE, or a built-in name, in the middle

i          identify               s       save
?          this help              q       quit";

/// The dots of a Braille character, in the order of their bits.
const DOTS: [(i64, i64); 8] = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];

pub fn draw(app: &mut App, frame: &mut Frame) {
    let [field, status, prompt] =
        Layout::vertical([Constraint::Fill(1), Constraint::Length(1), Constraint::Length(1)]).areas(frame.area());
    app.camera.screen = field.as_size();
    if std::mem::take(&mut app.needs_fit) {
        app.fit();
    }
    if let Some(bounds) = app.shown.bounds.as_ref().filter(|_| app.following) {
        app.camera.follow(bounds);
    }
    cells(app, field, frame.buffer_mut());
    frame.render_widget(Paragraph::new(status_line(app)).style(Style::new().reversed()), status);
    frame.render_widget(Paragraph::new(printable(prompt_line(app))), prompt);
    match &app.mode {
        Mode::Help => popup(frame, field, " Keys ", HELP),
        Mode::Identity(text) => {
            popup(frame, field, &format!(" {} ", app.shown.pattern.name().unwrap_or("Pattern")), text)
        }
        _ => {}
    }
}

fn cells(app: &App, area: Rect, buffer: &mut Buffer) {
    let camera = &app.camera;
    let pattern = &app.shown.pattern;
    let (left, top) = camera.cell_at(0, 0);
    let (across, down) = camera.dots();
    let states =
        pattern.sample_states(&left, &top, camera.scale.zoom(), across as usize, down as usize).unwrap_or_default();
    let state = |x: i64, y: i64| states.get((y * across + x) as usize).filter(|_| x < across).copied().unwrap_or(0);
    let lit = |x: i64, y: i64| state(x, y) != 0;
    let colours = pattern.rule().colors();
    let colour = |state: u8| colours.map_or(Color::Green, |colours| colours[usize::from(state)].into());
    if colours.is_some() {
        buffer.set_style(area, Style::new().bg(colour(0)));
    }
    let grid = pattern.grid();
    for position in area.positions() {
        let (x, y) = camera.scale.dots(position.x.into(), position.y.into());
        // A character has one colour, unless it is two cells and both are live.
        let dots_in_it = match camera.scale {
            Scale::Wide => &DOTS[..1],
            Scale::Half => &DOTS[..2],
            Scale::Braille(_) => &DOTS[..],
        };
        let first_state =
            dots_in_it.iter().map(|(dx, dy)| state(x + dx, y + dy)).find(|&state| state != 0).unwrap_or(1);
        let symbol = match camera.scale {
            Scale::Wide if lit(x, y) => '█',
            Scale::Wide => {
                if app.drawing && position.x % 2 == 0 {
                    '·'
                } else {
                    ' '
                }
            }
            Scale::Half => [' ', '▀', '▄', '█'][usize::from(lit(x, y)) + 2 * usize::from(lit(x, y + 1))],
            Scale::Braille(_) => {
                let dots: u32 = (0..).zip(DOTS).map(|(bit, (dx, dy))| u32::from(lit(x + dx, y + dy)) << bit).sum();
                char::from_u32(0x2800 + dots).filter(|_| dots != 0).unwrap_or(' ')
            }
        };
        let is_outside = grid.is_some_and(|grid| {
            let within = |at: i64, start: i64, len: u64| (start..start + len as i64).contains(&at);
            camera::small(camera.cell_at(position.x, position.y))
                .is_none_or(|(x, y)| !within(x, grid.x, grid.width) || !within(y, grid.y, grid.height))
        });
        let cell = &mut buffer[position];
        match symbol {
            ' ' | '·' if is_outside => cell.set_char('░').set_fg(Color::DarkGray),
            '·' => cell.set_char('·').set_fg(Color::DarkGray),
            '█' if camera.scale == Scale::Half && state(x, y + 1) != first_state => {
                cell.set_char('▀').set_fg(colour(first_state)).set_bg(colour(state(x, y + 1)))
            }
            _ => cell.set_char(symbol).set_fg(colour(first_state)),
        };
        if app.drawing && (x, y) == (across / 2, down / 2) {
            cell.set_fg(Color::Yellow).set_char(if lit(x, y) {
                '▓'
            } else {
                ['[', ']'][usize::from(position.x % 2)]
            });
        }
    }
}

/// A number in at most about twelve characters.
fn short(number: &BigUint) -> String {
    let digits = number.to_string();
    if digits.len() <= 12 { digits } else { format!("{}.{}e{}", &digits[..1], &digits[1..4], digits.len() - 1) }
}

fn status_line(app: &App) -> String {
    let pattern = &app.shown.pattern;
    let (rate, exponent) = app.speed();
    let power = |exponent: usize| if exponent < 14 { (1u32 << exponent).to_string() } else { format!("2^{exponent}") };
    let speed = if exponent == 0 { format!("{rate} gen/s") } else { format!("step {}", power(exponent)) };
    let state = match (app.playing, app.pending) {
        (true, _) => "playing",
        (false, 0) => "paused",
        (false, _) => "working",
    };
    let rule: String = pattern.rule().to_string().chars().take(22).collect();
    let zoom = app
        .camera
        .scale
        .zoom()
        .to_usize()
        .filter(|&zoom| zoom > 0)
        .map_or(String::new(), |zoom| format!("  1:{}", power(zoom)));
    let flags = [(app.following, "  following"), (app.unsaved, "  unsaved")]
        .map(|(set, text)| if set { text } else { "" })
        .concat();
    format!(
        " {rule}  gen {}  pop {}  {speed}  {state}{zoom}{flags}",
        short(pattern.generation()),
        short(&app.shown.population)
    )
}

fn prompt_line(app: &App) -> String {
    match &app.mode {
        Mode::GoTo(typed) => format!(" Go to generation (such as 1000 or 1e12): {typed}_"),
        Mode::Save(typed) => format!(" Save as (.rle, .mc, .cells, .json): {typed}_"),
        Mode::Overwrite(path) => format!(" {} exists. Replace it? y/n", path.display()),
        Mode::Quit => " There are unsaved edits.  s save   y quit anyway   n stay".into(),
        Mode::Help | Mode::Identity(_) => " Press any key".into(),
        Mode::Normal if !app.message.is_empty() => format!(" {}", app.message),
        Mode::Normal if app.drawing => {
            let rule = app.shown.pattern.rule();
            let name = rule.state_name(app.pen).map_or(String::new(), |name| format!(" ({name})"));
            let pen = if rule.states() > 2 { format!("< state {}{name} >  ", app.pen) } else { String::new() };
            format!(" ({}, {})  {pen}arrows move  Enter flips  mouse draws/erases  d done", app.camera.x, app.camera.y)
        }
        Mode::Normal => " space play  n/b step  [ ] speed  +/- zoom  f fit  d draw  ? help  q quit".into(),
    }
}

fn popup(frame: &mut Frame, within: Rect, title: &str, text: &str) {
    let width = text.lines().map(|line| line.chars().count()).max().unwrap_or(0).min(200) as u16;
    let area =
        within.centered(Constraint::Length(width + 4), Constraint::Length(text.lines().count().min(200) as u16 + 2));
    frame.render_widget(Clear, area);
    frame.render_widget(
        Paragraph::new(text)
            .style(Style::reset())
            .block(Block::bordered().title(title).padding(Padding::horizontal(1))),
        area,
    );
}
