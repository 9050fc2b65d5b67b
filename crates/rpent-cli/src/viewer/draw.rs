//! Draws the viewer.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Block, Clear, Padding, Paragraph};

use super::app::{App, Mode, Question, Tool};
use super::cells;
use crate::failure::printable;

const HELP: &str = "\
space  play or pause             arrows  pan (Shift: further)
n  b   step forward, back        +  -    zoom in, out
]  [   faster, slower            f  F    fit, follow
e      exponential speed         mouse   drag pans, wheel zooms
g      go to a generation        Esc     stop; drop a selection

d      draw: Enter flips the middle cell; the left
       button draws, the right erases; < > choose a state
v  a   select with the arrows or the mouse; select all
c  X   copy, cut                 Del     delete the selection
p  m   paste the copy, move the selection: Enter places it
t  T   turn right, left          x  y    flip across, down
paste  RLE or a built-in name, with the terminal's own key
r      fill at random            C  N    clear, start anew
u  U   undo, redo                R       change the rule or grid

i      identify                  s       save
?      this help                 q       quit";

/// Larger powers of two are written as such.
const LARGEST_SPELLED_EXPONENT: u32 = 13;
/// Longer numbers are written with an exponent.
const MOST_SPELLED_DIGITS: usize = 12;
/// A longer rule would push the rest of the status off the screen.
const MOST_RULE_CHARACTERS: usize = 22;
/// The most columns, and the most lines, of text that a popup has room for.
const LONGEST_POPUP_SIDE: usize = 200;
const POPUP_BORDER: u16 = 1;
const POPUP_PADDING: u16 = 1;

/// The places of the cells, the status and the prompt.
pub fn layout(screen: Rect) -> [Rect; 3] {
    Layout::vertical([Constraint::Fill(1), Constraint::Length(1), Constraint::Length(1)]).areas(screen)
}

pub fn draw(app: &mut App, frame: &mut Frame) {
    let [field, status, prompt] = layout(frame.area());
    app.resize(field.as_size());
    cells::draw(app, field, frame.buffer_mut());
    frame.render_widget(Paragraph::new(printable(status_line(app))).style(Style::new().reversed()), status);
    frame.render_widget(Paragraph::new(printable(prompt_line(app))), prompt);
    match &app.mode {
        Mode::Help => popup(frame, field, " Keys ", HELP),
        Mode::Identity(text) if app.status.selection.is_some() => popup(frame, field, " The selection ", text),
        Mode::Identity(text) => popup(frame, field, " The pattern ", text),
        _ => {}
    }
}

fn short(digits: &str) -> String {
    if digits.len() <= MOST_SPELLED_DIGITS {
        return digits.into();
    }
    format!("{}.{}e{}", &digits[..1], &digits[1..4], digits.len() - 1)
}

fn power_of_two(exponent: u32) -> String {
    if exponent <= LARGEST_SPELLED_EXPONENT { (1u32 << exponent).to_string() } else { format!("2^{exponent}") }
}

fn status_line(app: &App) -> String {
    let status = &app.status;
    let speed = match status.exponent {
        0 => format!("{} gen/s", status.rate),
        exponent => format!("step {}", power_of_two(exponent)),
    };
    let state = match status.is_playing {
        true => "playing",
        false if app.is_settled() => "paused",
        false => "working",
    };
    let rule: String = status.rule.chars().take(MOST_RULE_CHARACTERS).collect();
    let zoom = format!("  1:{}", power_of_two(app.frame.zoom));
    let flags = [
        (app.frame.zoom > 0, zoom.as_str()),
        (status.is_exponential, "  exponential"),
        (status.is_following, "  following"),
        (!app.is_saved(status.edition), "  unsaved"),
    ];
    let flags = flags.map(|(is_set, text)| if is_set { text } else { "" }).concat();
    format!(" {rule}  gen {}  pop {}  {speed}  {state}{flags}", short(&status.generation), short(&status.population))
}

fn prompt_line(app: &App) -> String {
    match &app.mode {
        Mode::Typing(Question::GoTo, typed) => format!(" Go to generation (such as 1000 or 1e12): {typed}_"),
        Mode::Typing(Question::Rule, typed) => {
            format!(" Rule (B36/S23, Seeds), grid (:T64,64) or : for none: {typed}_")
        }
        Mode::Typing(Question::Save, typed) => format!(" Save as (.rle, .mc, .cells, .json): {typed}_"),
        Mode::Overwrite(path) => format!(" {} exists. Replace it? y/n", path.display()),
        Mode::Quit => " There are unsaved edits.  s save   y quit anyway   n stay".into(),
        Mode::Help | Mode::Identity(_) => " Press any key".into(),
        Mode::Normal if !app.message.is_empty() => format!(" {}", app.message),
        Mode::Normal => hints(app),
    }
}

fn hints(app: &App) -> String {
    let status = &app.status;
    match (app.tool, &status.selection) {
        _ if status.is_floating => {
            let open = if status.can_open_paste { "  o open alone" } else { "" };
            format!(" arrows move  t turn  x/y flip  Enter places{open}  Esc cancels")
        }
        (Tool::Draw, _) => {
            let name = app.rule.state_name(app.pen).map_or(String::new(), |name| format!(" ({name})"));
            let pen = if app.rule.states() > 2 { format!("< state {}{name} >  ", app.pen) } else { String::new() };
            let place = status.pointer.as_ref().map_or(String::new(), |[x, y]| format!("({x}, {y})  "));
            format!(" {place}{pen}arrows move  Enter flips  mouse draws/erases  u undo  d done")
        }
        (tool, Some([width, height])) => {
            let stretch = if tool == Tool::Select { "arrows stretch  " } else { "" };
            format!(" {}×{}  {stretch}c copy  X cut  m move  t turn  r fill  Del  Esc", short(width), short(height))
        }
        _ => " space play  n/b step  [ ] speed  +/- zoom  d draw  u undo  ? help  q quit".into(),
    }
}

fn popup(frame: &mut Frame, within: Rect, title: &str, text: &str) {
    let columns = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
    let width = columns.min(LONGEST_POPUP_SIDE) as u16 + 2 * (POPUP_BORDER + POPUP_PADDING);
    let height = text.lines().count().min(LONGEST_POPUP_SIDE) as u16 + 2 * POPUP_BORDER;
    let area = within.centered(Constraint::Length(width), Constraint::Length(height));
    frame.render_widget(Clear, area);
    frame.render_widget(
        Paragraph::new(text)
            .style(Style::reset())
            .block(Block::bordered().title(title).padding(Padding::horizontal(POPUP_PADDING))),
        area,
    );
}
