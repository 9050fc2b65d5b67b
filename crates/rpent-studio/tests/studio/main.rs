//! Drives a studio as a page does, and holds its cells to the library's and to plain arithmetic.

mod editing;
mod keeping;
mod running;

use std::cell::Cell;
use std::collections::BTreeSet;
use std::time::Duration;

use rpent::{Options, Pattern, Reader, Universe};
use rpent_studio::{Host, Opening, Studio};
use serde_json::{Value, json};

type Cells = BTreeSet<(i64, i64)>;

/// Each reading takes `tick`, so slices are as short as a test likes, and the same on every machine.
#[derive(Default)]
struct Clock {
    time: Cell<Duration>,
    tick: Duration,
}

impl Host for Clock {
    fn now(&self) -> Duration {
        self.time.replace(self.time.get() + self.tick)
    }

    fn is_interrupted(&self) -> bool {
        false
    }
}

struct Page {
    studio: Studio,
    clock: Clock,
}

impl Page {
    fn on(pattern: Pattern) -> Self {
        let studio = Studio::new(Opening::Pattern(Box::new(pattern)), Reader::new(), Options::new().threads(1));
        let mut page = Self { studio: studio.unwrap(), clock: Clock::default() };
        page.ask(json!({"ask": "start"}), b"").unwrap();
        page
    }

    fn open(source: &str) -> Self {
        Self::on(load(source))
    }

    /// The reply's value and body, or the fault's message.
    fn ask(&mut self, head: Value, body: &[u8]) -> Result<(Value, Vec<u8>), String> {
        let reply = self.studio.answer(&[head.to_string().as_bytes(), b"\n", body].concat(), &self.clock);
        let end = reply.iter().position(|&byte| byte == b'\n').unwrap();
        let head: Value = serde_json::from_slice(&reply[..end]).unwrap();
        match head.get("value") {
            Some(value) => Ok((value.clone(), reply[end + 1..].into())),
            None => Err(head["fault"]["message"].as_str().unwrap().into()),
        }
    }

    fn attempt(&mut self, command: Value) -> Result<(), String> {
        let command = if command.is_string() { json!({"do": command}) } else { command };
        self.ask(json!({"ask": "obey", "command": command}), b"")?;
        while self.studio.work(&self.clock) == Some(Duration::ZERO) {}
        Ok(())
    }

    /// A command without fields may be given by its name.
    #[track_caller]
    fn obey(&mut self, command: impl Into<Value>) {
        self.attempt(command.into()).unwrap();
    }

    fn go_to(&mut self, generation: impl ToString) {
        self.obey(json!({"do": "goTo", "generation": generation.to_string()}));
    }

    /// The frame's head and its packed spots.
    fn frame(&mut self) -> (Value, Vec<u8>) {
        self.obey(json!({"do": "nudge", "right": 0, "down": 0}));
        let (value, packed) = self.ask(json!({"ask": "look"}), b"").unwrap();
        (value["frame"].clone(), packed)
    }

    /// The middle of a cell, as a frame places it.
    fn pixel(&mut self, (x, y): (i64, i64)) -> Value {
        let (frame, _) = self.frame();
        let along = |cell: i64, first: &str, origin: &str| {
            let first: i64 = frame[first].as_str().unwrap().parse().unwrap();
            frame[origin].as_f64().unwrap() + ((cell - first) as f64 + 0.5) * frame["spot"].as_f64().unwrap()
        };
        json!({"x": along(x, "left", "x"), "y": along(y - 1, "top", "y")})
    }

    fn draw(&mut self, cell: (i64, i64)) {
        let at = self.pixel(cell);
        self.obey(json!({"do": "draw", "at": at, "state": 1, "toggles": true}));
    }

    fn select(&mut self, from: (i64, i64), to: (i64, i64)) {
        let [from, to] = [from, to].map(|cell| self.pixel(cell));
        self.obey(json!({"do": "select", "at": from}));
        self.obey(json!({"do": "drag", "at": to}));
    }

    fn pattern(&self) -> Pattern {
        self.studio.pattern().unwrap()
    }

    fn cells(&self) -> Cells {
        self.pattern().cells().unwrap().into_iter().collect()
    }

    fn notices(&mut self) -> String {
        self.studio.status().notices.join("; ")
    }
}

fn load(source: &str) -> Pattern {
    Reader::new().keep_states().load(source).unwrap()
}

fn after(pattern: &Pattern, generations: u64) -> Pattern {
    let mut universe = Universe::from_pattern(pattern);
    universe.advance(generations).unwrap();
    universe.to_pattern().unwrap()
}

fn dice(mut seed: u64) -> impl FnMut(i64) -> i64 {
    move |sides| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as i64 % sides
    }
}

#[test]
fn a_packed_frame_holds_the_states_in_view_at_any_scale() {
    let mut roll = dice(1);
    for rule in ["Life", "345/2/6"] {
        let soup = rpent::Soup::new(3).size(90, 70).pattern().unwrap().with_rule(&rule.parse().unwrap()).unwrap();
        let mut page = Page::on(soup);
        page.go_to(5);
        let universe = Universe::from_pattern(&page.pattern());
        let cells = page.cells();
        for _ in 0..30 {
            page.obey(json!({"do": "resize", "width": 1 + roll(300), "height": 1 + roll(200), "isCoarse": false}));
            page.obey("fit");
            page.obey(json!({"do": "zoom", "by": roll(70) as f64 / 10.0 - 4.0, "at": {"x": roll(99), "y": roll(99)}}));
            let (frame, packed) = page.frame();
            let [columns, rows, zoom] = ["columns", "rows", "zoom"].map(|field| frame[field].as_i64().unwrap());
            let [left, top] = ["left", "top"].map(|field| frame[field].as_str().unwrap().parse::<i64>().unwrap());
            let live: Cells = cells.iter().map(|&(x, y)| ((x >> zoom) - left, ((y - 1) >> zoom) - top)).collect();
            let (bits, states) = packed.split_at(((columns * rows) as usize).div_ceil(8));
            let mut states = states.iter();
            for spot in 0..columns * rows {
                let x = spot % columns;
                let y = spot / columns;
                let is_live = bits[spot as usize / 8] >> (spot % 8) & 1 == 1;
                assert_eq!(is_live, live.contains(&(x, y)));
                let state = if is_live && rule != "Life" { *states.next().unwrap() } else { is_live.into() };
                assert!(zoom > 0 || state == universe.state(left + x, top + y + 1));
            }
            assert_eq!(states.len(), 0);
        }
    }
}

#[test]
fn a_zoom_keeps_its_cell_under_the_pointer_even_far_from_the_origin() {
    let mut page = Page::on(load("glider").shift(rpent::BigInt::from(1) << 900, -77).unwrap());
    let at = json!({"x": 417.0, "y": 283.0});
    let mut pointer_after = |by: f64| {
        page.obey(json!({"do": "zoom", "by": by, "at": at}));
        page.obey(json!({"do": "point", "at": at}));
        page.studio.status().pointer.unwrap()
    };
    let first = pointer_after(0.0);
    assert_eq!(first[0], ((rpent::BigInt::from(1) << 900u32) + 2u8).to_string());
    for by in [2.3, -9.7, -1000.0, 1000.0, 7.4] {
        assert_eq!(pointer_after(by), first);
    }
}

#[test]
fn every_exhibit_opens_lives_and_has_a_thumbnail() {
    let mut page = Page::open("block");
    let (exhibits, _) = page.ask(json!({"ask": "gallery"}), b"").unwrap();
    assert!(exhibits.as_array().unwrap().len() > Pattern::builtins().count());
    for name in exhibits.as_array().unwrap().iter().map(|exhibit| &exhibit["name"]) {
        let (_, packed) = page.ask(json!({"ask": "thumbnail", "name": name}), b"").unwrap();
        assert!(packed.iter().any(|&byte| byte != 0), "{name}");
        page.obey(json!({"do": "gallery", "name": name}));
        assert_eq!(page.notices(), "", "{name}");
        page.go_to(page.pattern().generation() + 100u8);
        assert_ne!(page.studio.status().population, "0", "{name}");
    }
}

#[test]
fn a_glider_without_edges_takes_its_lesson_along() {
    let mut page = Page::open("block");
    let mut board = "[[0,1,0],[0,0,1],[1,1,1]]".to_string();
    for generation in 1..=150 {
        let (rows, _) = page.ask(json!({"ask": "lesson", "board": board, "edges": "infinite"}), b"").unwrap();
        let next =
            |row: &Value| Vec::from_iter(row.as_array().unwrap().iter().map(|cell| u8::from(cell["willLive"] == true)));
        board = json!(Vec::from_iter(rows.as_array().unwrap().iter().map(next))).to_string();
        let [ours, right] = [load(&board), after(&load("glider"), generation)].map(|it| it.placed_at(0, 0).unwrap());
        assert_eq!(ours, right);
    }
    for (board, cause) in [("30o!", "needs 30×1"), ("[]", "from 1 to 24"), ("x=1,y=1,rule=B2/S\no!", "Conway's")] {
        let fault = page.ask(json!({"ask": "lesson", "board": board, "edges": "dead"}), b"").unwrap_err();
        assert!(fault.contains(cause), "{fault}");
    }
}
