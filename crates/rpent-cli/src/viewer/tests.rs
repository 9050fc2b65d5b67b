//! Drives the viewer's keys against a test back end.

use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use rpent::{Options, Pattern, Reader, Universe};
use rpent_studio::{Opening, Studio};

use super::app::App;
use super::draw::{draw, layout};
use super::input::as_paste;

struct Viewer {
    app: App,
    terminal: Terminal<TestBackend>,
}

impl Viewer {
    fn open(source: &str) -> Self {
        let opening = Opening::Pattern(Box::new(Pattern::load(source).unwrap()));
        let studio = Studio::new(opening, Reader::new(), Options::new()).unwrap();
        let mut terminal = Terminal::new(TestBackend::new(80, 24)).unwrap();
        let app = App::new(studio, layout(terminal.get_frame().area())[0].as_size(), false).unwrap();
        let mut viewer = Self { app, terminal };
        viewer.settle();
        viewer
    }

    fn screen(&mut self) -> String {
        self.terminal.draw(|frame| draw(&mut self.app, frame)).unwrap();
        self.terminal.backend().to_string()
    }

    /// The screen once every command has been obeyed.
    fn settle(&mut self) -> String {
        while !self.app.is_settled() {
            assert!(self.app.link.is_alive());
            self.app.receive();
            std::thread::yield_now();
        }
        self.screen()
    }

    fn pattern(&mut self) -> Pattern {
        self.app.link.rescue().unwrap().0
    }

    fn press(&mut self, keys: &str) {
        for key in keys.chars() {
            self.app.handle(Event::Key(if key == '\n' { KeyCode::Enter } else { KeyCode::Char(key) }.into()));
        }
    }

    fn keys(&mut self, keys: &str) -> String {
        self.press(keys);
        self.settle()
    }

    fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) -> String {
        self.app.handle(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }));
        self.settle()
    }
}

#[test]
fn steps_forward_and_back() {
    let mut viewer = Viewer::open("glider");
    let start = viewer.screen();
    assert!(start.contains("B3/S23  gen 0  pop 5") && start.contains("██████"));
    assert!(viewer.keys("nnn").contains("gen 3 "));
    assert_eq!(viewer.keys("bbb"), start);
}

#[test]
fn goes_to_a_generation_and_back_from_it() {
    let mut viewer = Viewer::open("r-pentomino");
    assert!(viewer.keys("g1104\nb").contains("gen 1103  pop 116"));
    let mut expected = Universe::from_pattern(&Pattern::builtin("r-pentomino").unwrap());
    expected.advance(1103).unwrap();
    assert_eq!(viewer.pattern(), expected.to_pattern().unwrap());
    assert!(viewer.keys("gten\n").contains("not a whole number"));
}

#[test]
fn fits_a_pattern_2_to_the_40_wide() {
    let mut viewer = Viewer::open("2o1099511627776b2o$2o1099511627776b2o!");
    let dots = |screen: String| screen.chars().filter(|c| ('\u{2801}'..='\u{28ff}').contains(c)).count();
    assert!(viewer.screen().contains("1:2^33"));
    // Each block has a row on either side of the line between two characters.
    assert_eq!(dots(viewer.screen()), 4);
    assert_eq!(dots(viewer.keys("++")), 0);
    assert_eq!(dots(viewer.keys("f")), 4);
}

#[test]
fn a_key_interrupts_an_endless_step() {
    let mut viewer = Viewer::open("x = 5, y = 4, rule = B2/S\nbo2bo$2o$3bo$o2b2o!");
    viewer.press("g1e30\n?");
    assert!(viewer.screen().contains("step forward, back"));
    viewer.press("x");
    viewer.app.handle(Event::Key(KeyCode::Esc.into()));
    assert!(viewer.settle().contains("paused"));
}

#[test]
fn draws_erases_pastes_and_identifies() {
    let mut viewer = Viewer::open("block");
    assert!(viewer.keys("Cd\nl\nl\n").contains("pop 3"));
    assert!(viewer.mouse(MouseEventKind::Down(MouseButton::Left), 4, 2).contains("pop 4"));
    assert!(viewer.mouse(MouseEventKind::Down(MouseButton::Right), 3, 2).contains("pop 3"));
    assert!(viewer.keys("di").contains("blinker: oscillator of period 2"));
    viewer.keys("xC");
    viewer.app.handle(Event::Paste("x = 3, y = 3\rbo$2bo$3o!".into()));
    assert!(viewer.keys("i").contains("glider: c/4 diagonal"));
    viewer.keys("xr");
    assert!(viewer.pattern().population() > 30u8.into());
}

#[test]
fn unsaved_edits_are_not_lost_without_asking() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.rle");
    let mut viewer = Viewer::open("block");
    assert!(viewer.keys("dll\nq").contains("unsaved edits"));
    viewer.keys("n");
    assert!(!viewer.app.quit);
    viewer.keys("q");
    viewer.keys(&format!("s{}\n", path.display()));
    assert!(viewer.app.quit);
    assert_eq!(Pattern::load(&path).unwrap().population(), 5u8.into());
}

#[test]
fn survives_any_size_of_screen() {
    let mut viewer = Viewer::open("[[0,1,0],[0,1,0],[0,1,0]]");
    for (width, height) in [(1, 1), (3, 2), (81, 3), (300, 100)] {
        viewer.terminal.backend_mut().resize(width, height);
        viewer.screen();
        ["f", "F", "?", "x--", "n"].into_iter().for_each(|keys| drop(viewer.keys(keys)));
    }
    assert!(viewer.screen().contains("gen 4  pop 3"));
}

#[test]
fn a_paste_that_arrives_as_keys_is_not_run_as_commands() {
    let burst = |text: &str| {
        let code = |key| if key == '\r' { KeyCode::Enter } else { KeyCode::Char(key) };
        // Windows reports each release too.
        let kinds = [KeyEventKind::Press, KeyEventKind::Release];
        let events = |key| kinds.map(|kind| Event::Key(KeyEvent::new_with_kind(code(key), KeyModifiers::NONE, kind)));
        as_paste(text.chars().flat_map(events).collect())
    };
    for paste in
        ["#C quite small\rx = 3, y = 3, rule = B3/S23\rbo$2bo$3o!\r", ".O.\r..O\rOOO", "[[0,1,0],[0,0,1],[1,1,1]]"]
    {
        let mut viewer = Viewer::open("x = 0, y = 0\n!");
        burst(paste).into_iter().for_each(|event| viewer.app.handle(event));
        assert!(viewer.settle().contains("gen 0  pop 5") && !viewer.app.quit, "{paste}");
    }
    for keys in ["nnnn", "g1104\r", "....", "]]]", "---", "+++", "1000\r", "sout.rle\r"] {
        assert_eq!(burst(keys).len(), 2 * keys.len(), "{keys}");
    }
}

#[test]
fn draws_and_shows_states_in_the_rules_colours() {
    let mut viewer = Viewer::open("x = 3, y = 1, rule = /2/3\n3A!");
    let has_colour = |viewer: &Viewer, colour: [u8; 3]| {
        viewer.terminal.backend().buffer().content().iter().any(|cell| cell.fg == colour.into())
    };
    assert!(has_colour(&viewer, [255, 0, 0]) && !has_colour(&viewer, [255, 255, 0]));
    viewer.keys("d>>");
    viewer.mouse(MouseEventKind::Down(MouseButton::Left), 2, 2);
    assert_eq!(viewer.pattern().state_counts(), [0u8, 3, 1].map(Into::into));
    assert!(has_colour(&viewer, [255, 255, 0]));
}

#[test]
fn neither_clearing_nor_stepping_back_loses_a_drawing() {
    let mut viewer = Viewer::open("block");
    assert!(viewer.keys("nnndlll\n").contains("gen 3  pop 5"));
    let drawing = viewer.pattern();
    assert!(viewer.keys("C").contains("undo brings the cells back"));
    assert!(viewer.keys("u").contains("gen 3  pop 5"));
    let screen = viewer.keys("b");
    assert!(screen.contains("gen 2  pop 4") && screen.contains("before your edit at generation 3; undo"), "{screen}");
    assert_eq!(viewer.pattern(), drawing, "a signal would save the drawing");
    assert!(viewer.keys("u").contains("gen 3  pop 5"));
    assert_eq!(viewer.pattern(), drawing);
    assert!(viewer.keys("U").contains("gen 2  pop 4"));
}

#[test]
fn selects_copies_and_places_a_paste_that_was_moved_and_turned() {
    let mut viewer = Viewer::open("3o!");
    assert!(viewer.keys("dhdvll").contains("3×1"));
    viewer.keys("c");
    assert!(viewer.keys("ptjjjl").contains("Enter places"));
    assert_eq!(viewer.pattern().population(), 3u8.into());
    viewer.keys("\n");
    assert_eq!(viewer.pattern(), Pattern::from_cells([(0, 0), (1, 0), (2, 0), (3, 2), (3, 3), (3, 4)]).unwrap());
}

#[test]
fn changes_the_rule_and_the_grid_and_starts_anew() {
    let mut viewer = Viewer::open("glider");
    assert!(viewer.keys("RHighLife\n").contains("B36/S23  gen 0  pop 5"));
    assert!(viewer.keys("R:T8,8\n").contains("B36/S23:T8,8"));
    assert!(viewer.keys("RB9\n").contains("B36/S23:T8,8"));
    assert!(viewer.keys("R:\n").contains("B36/S23  gen"));
    assert!(viewer.keys("N").contains("B3/S23  gen 0  pop 0"));
    assert!(viewer.keys("u").contains("B36/S23  gen 0  pop 5"));
}
