//! Random rules of each family: how one is written, and what it does by its definition.

use rpent::{Reader, Rule};

use super::plain::{Cell, Law, Sight, lives};
use super::tables;
use crate::support::{Roll, pick};

pub const RING: [Cell; 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
pub const HEXAGON: [Cell; 6] = [(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)];
pub const CROSS: [Cell; 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];

pub type Family = fn(Roll) -> Case;

pub const LOCAL: [Family; 9] = [
    generations,
    history_or_super,
    investigator,
    wireworld,
    langtons_ant,
    jvn29,
    isotropic_hexagonal,
    tables::table,
    tables::tree,
];
pub const LONG_RANGE: [Family; 3] = [larger_than_life, hrot, weighted];

pub struct Case {
    pub name: String,
    pub file: Option<String>,
    pub states: u16,
    pub law: Law,
}

impl Case {
    fn new(name: impl Into<String>, states: u16, law: Law) -> Self {
        Self { name: name.into(), file: None, states, law }
    }

    pub fn name_on(&self, grid: &str) -> String {
        if grid.is_empty() { self.name.clone() } else { format!("{}:{grid}", self.name) }
    }

    pub fn rule_on(&self, grid: &str) -> Rule {
        let known = self.file.iter().map(|file| Rule::from_rule_file(file).unwrap_or_else(|e| panic!("{e}\n{file}")));
        let reader = known.fold(Reader::new().keep_states(), |reader, rule| reader.knowing(&rule));
        reader.find_rule(&self.name_on(grid)).unwrap()
    }
}

/// A two-state rule that the plain stepper knows, and its neighbours.
fn base(roll: Roll) -> (String, &'static [Cell]) {
    let kind = roll(0..6);
    let mut some = |digits: &str| digits.chars().filter(|_| roll(0..5) < 2).collect::<String>();
    match kind {
        0 => (format!("B2{}/S{}V", some("34"), some("01234")), &CROSS),
        1 => (format!("B2{}/S{}H", some("3456"), some("0123456")), &HEXAGON),
        2 => ("B2-a/S12".into(), &RING),
        3 => ("B3/S2-i34q".into(), &RING),
        _ => (format!("B{}3{}/S{}", some("12"), some("45678"), some("012345678")), &RING),
    }
}

fn aged(state: u8, states: u16, lives_on: bool) -> u8 {
    match state {
        0 | 1 if lives_on => 1,
        0 => 0,
        _ => ((u16::from(state) + 1) % states) as u8,
    }
}

pub fn generations(roll: Roll) -> Case {
    let (base, _) = base(roll);
    let states = pick(roll, &[3, 4, 5, 9, 16, 17, 200, 256]);
    let counts = base.trim_end_matches(['V', 'H']);
    let (birth, survival) = counts[1..].split_once("/S").unwrap();
    let name = format!("{survival}/{birth}/{states}{}", &base[counts.len()..]);
    let next = move |sight: &Sight| aged(sight.at(0, 0), states, lives(&base, sight.square(|state| state == 1)));
    Case::new(name, states, Law::new(1, next))
}

pub fn life_history(_: Roll) -> Case {
    Case::new("LifeHistory", 7, Law::new(1, |sight| super_state("B3/S23", &RING, sight)))
}

fn history_or_super(roll: Roll) -> Case {
    let (base, neighbours) = base(roll);
    let (word, states) = pick(roll, &[("History", 7), ("Super", 26), ("Super", 26)]);
    Case::new(format!("{base}{word}"), states, Law::new(1, move |sight| super_state(&base, neighbours, sight)))
}

fn super_state(base: &str, neighbours: &[Cell], sight: &Sight) -> u8 {
    let state = sight.at(0, 0);
    let around: Vec<u8> = neighbours.iter().map(|&(dx, dy)| sight.at(dx, dy)).collect();
    let mut live: Vec<u8> = around.iter().copied().filter(|state| state % 2 == 1).collect();
    live.sort();
    live.dedup();
    let dead = [(1, 2), (3, 4), (5, 4), (7, 8), (9, 10), (11, 12)]
        .iter()
        .find(|pair| pair.0 == state)
        .map_or(0, |pair| pair.1);
    let is_beside = |state: u8| around.contains(&state);
    match (state, lives(base, sight.square(|state| state % 2 == 1))) {
        (7 | 8 | 13.., _) if is_beside(6) => 0,
        (_, lives_on) if state % 2 == 1 => [dead, state][usize::from(lives_on && !is_beside(6))],
        (4, true) => 3,
        (6, true) => 6,
        (8, true) => 7,
        (_, true) => match live[..] {
            [state @ (9..)] | [3, state @ (13..)] | [7, state @ (9 | 11)] => state,
            _ if live.iter().all(|&state| state == 7 || state >= 13) => 13,
            _ => 1,
        },
        (14, _) => 0,
        (16, _) if !live.is_empty() || is_beside(14) => 14,
        (24, _) if !live.is_empty() || is_beside(14) || is_beside(18) => 18,
        (18, _) if is_beside(22) => 22,
        (22, _) if is_beside(20) => 20,
        (20, _) if is_beside(18) => 18,
        _ => state,
    }
}

fn investigator(roll: Roll) -> Case {
    const ON: [u8; 9] = [1, 2, 4, 6, 8, 10, 12, 15, 16];
    let (base, neighbours) = base(roll);
    let name = format!("{base}Investigator");
    let next = move |sight: &Sight| {
        let is_beside = |states: &[u8]| neighbours.iter().any(|&(dx, dy)| states.contains(&sight.at(dx, dy)));
        let by_base = |also: [u8; 2]| u8::from(lives(&base, sight.square(|it| ON.contains(&it) || also.contains(&it))));
        match sight.at(0, 0) {
            1 if is_beside(&[2, 3, 6, 7, 14, 16]) => 0,
            1 => by_base([18, 20]),
            0 if is_beside(&[8, 9, 12, 13, 14]) => 1,
            0 if is_beside(&[15, 16]) && !is_beside(&[1]) => 0,
            0 => by_base([17, 19]),
            state @ (6 | 10 | 12 | 19) => state + 1,
            state @ (7 | 11 | 13 | 20) => state - 1,
            state => state,
        }
    };
    Case::new(name, 21, Law::new(1, next))
}

pub fn wireworld(_: Roll) -> Case {
    let next = |sight: &Sight| match (sight.at(0, 0), RING.iter().filter(|&&(dx, dy)| sight.at(dx, dy) == 1).count()) {
        (0, _) => 0,
        (1, _) => 2,
        (3, 1 | 2) => 1,
        _ => 3,
    };
    Case::new("WireWorld", 4, Law::new(1, next))
}

pub fn langtons_ant(_: Roll) -> Case {
    let next = |sight: &Sight| {
        let colour = [0, 1, 1, 1, 1, 1, 0, 0, 0, 0][usize::from(sight.at(0, 0))];
        let heading = |state: u8| match state {
            2..=5 => Some((state - 2 + 1) % 4),
            6..=9 => Some((state - 6 + 3) % 4),
            _ => None,
        };
        let arrivals = (0..).zip(CROSS).filter(|&(way, (dx, dy))| heading(sight.at(-dx, -dy)) == Some(way));
        match arrivals.collect::<Vec<_>>()[..] {
            [(way, _)] => 2 + 4 * colour + way,
            _ => colour,
        }
    };
    Case::new("Langtons-Ant", 10, Law::new(1, next))
}

pub fn jvn29(_: Roll) -> Case {
    const WAYS: [Cell; 4] = [(1, 0), (0, -1), (-1, 0), (0, 1)];
    // Its direction, and whether it is special and excited.
    let arrow = |state: u8| (9..=24).contains(&state).then(|| ((state - 9) % 4, state >= 17, (state - 9) % 8 >= 4));
    let next = move |sight: &Sight| {
        let state = sight.at(0, 0);
        let sides = (0..).zip(WAYS).map(|(side, (dx, dy)): (u8, _)| (side, sight.at(dx, dy)));
        let pointing_in = sides.clone().filter_map(|(side, state)| {
            arrow(state)
                .filter(|&(way, ..)| way == (side + 2) % 4)
                .map(|(_, special, excited)| (side, special, excited))
        });
        let firing: Vec<_> = pointing_in.clone().filter(|&(.., excited)| excited).collect();
        let is_fired_at_by = |kind: bool| firing.iter().any(|&(_, special, _)| special == kind);
        if let Some((way, special, _)) = arrow(state) {
            let is_fed = firing.iter().any(|&(side, ..)| side != way)
                || sides.clone().any(|(side, state)| side != way && state >= 27);
            return if is_fired_at_by(!special) { 0 } else { 9 + way + 8 * u8::from(special) + 4 * u8::from(is_fed) };
        }
        if state <= 8 {
            let sensitised = 2 * state + u8::from(!firing.is_empty());
            return sensitised
                .checked_sub(9)
                .map_or(sensitised, |it| [11, 12, 17, 18, 19, 20, 25, 9, 10][usize::from(it)]);
        }
        let all_excited = is_fired_at_by(false) && pointing_in.clone().all(|(_, special, excited)| special || excited);
        if is_fired_at_by(true) { 0 } else { 25 + u8::from(all_excited) + 2 * u8::from(matches!(state, 26 | 28)) }
    };
    Case::new("JvN29", 29, Law::new(1, next))
}

fn isotropic_hexagonal(roll: Roll) -> Case {
    let mut classes = || -> Vec<String> {
        let all = ["1", "2o", "2m", "2p", "3o", "3m", "3p", "4o", "4m", "4p", "5", "6"];
        all.into_iter().filter(|_| roll(0..5) < 2).map(String::from).collect()
    };
    let sets = [classes(), classes()];
    let spell = |set: &[String]| {
        let of_count = |count: char| {
            let letters: String = set.iter().filter_map(|class| class.strip_prefix(count)).collect();
            set.iter().any(|class| class.starts_with(count)).then(|| format!("{count}{letters}"))
        };
        ('1'..='6').filter_map(of_count).collect::<String>()
    };
    let name = format!("B{}/S{}H", spell(&sets[0]), spell(&sets[1]));
    let next = move |sight: &Sight| {
        let ring = HEXAGON.map(|(dx, dy)| sight.at(dx, dy));
        let count: u8 = ring.iter().sum();
        // Four are named for the two that are missing.
        let is_marked = |place: usize| ring[place % 6] == u8::from(count != 4);
        let pairs = |apart: usize| (0..6).filter(|&place| is_marked(place) && is_marked(place + apart)).count();
        let letter = match (count, pairs(1)) {
            (2 | 4, 1) | (3, 2) => "o",
            (2 | 4, _) if pairs(3) > 0 => "p",
            (3, 0) => "p",
            (2..=4, _) => "m",
            _ => "",
        };
        sets[usize::from(sight.at(0, 0))].contains(&format!("{count}{letter}")).into()
    };
    Case::new(name, 2, Law::new(1, next))
}

/// A weighted sum, and the runs of it that give birth and survival.
struct Counting {
    weights: Vec<(Cell, i64)>,
    values: Vec<i64>,
    is_triangular: bool,
    runs: [Vec<(i64, i64)>; 2],
}

impl Counting {
    fn of_shape(shape: char, range: i64, states: u16) -> Self {
        let r = range;
        let weight = |(x, y): Cell| match shape {
            'G' => (r + 1 - x.abs()) * (r + 1 - y.abs()),
            _ if (x, y) == (0, 0) => 0,
            'M' => 1,
            'N' => (x.abs() + y.abs() <= r).into(),
            'C' => (x * x + y * y <= r * r + r).into(),
            '2' => (x * x + y * y <= r * r).into(),
            'B' => ((x + y) % 2 != 0).into(),
            'D' => ((x + y) % 2 == 0).into(),
            '+' => (x == 0 || y == 0).into(),
            'X' => (x.abs() == y.abs()).into(),
            '*' => (x == 0 || y == 0 || x.abs() == y.abs()).into(),
            '#' => (x.abs() == 1 || y.abs() == 1).into(),
            'H' => ((x - y).abs() <= r).into(),
            'A' => (x == 0 || y == 0 || x == y).into(),
            '3' => ((x == 0 && y < 0) || (y == 0 && x < 0) || (x == y && x > 0)).into(),
            'L' => (x.abs() <= if y >= 0 { 2 * r - y } else { 2 * r + 1 + y }).into(),
            _ => panic!("there is no neighbourhood {shape}"),
        };
        let across = if shape == 'L' { 2 * r } else { r };
        let steps = (-r..=r).flat_map(|y| (-across..=across).map(move |x| (x, y)));
        Self {
            weights: steps.map(|step| (step, weight(step))).collect(),
            values: (0..states).map(|state| (state == 1).into()).collect(),
            is_triangular: shape == 'L',
            runs: Default::default(),
        }
    }

    fn most(&self) -> i64 {
        self.weights.iter().map(|&(_, weight)| weight.max(0)).sum::<i64>() * self.values.iter().max().unwrap()
    }

    /// Runs from 1 up, mostly where a soup's sums lie.
    fn choose_runs(&mut self, roll: Roll, most_runs: i64) {
        let most = self.most();
        self.runs = [0; 2].map(|_| {
            let count = roll(1..most_runs + 1);
            let mut next = 1;
            let mut run = || {
                let first = next + roll(0..2 + most / 5 / count);
                let last = first + roll(0..2 + most / 3 / count);
                next = last + 2;
                (first, last)
            };
            let runs: Vec<_> = (0..count).map(|_| run()).collect();
            let kept = runs.iter().enumerate().filter(|&(number, run)| number == 0 || run.1 <= most);
            kept.map(|(_, &(first, last))| (first.min(most), last.min(most))).collect()
        });
    }

    fn as_hrot(&self, range: i64, neighbourhood: &str) -> String {
        let list = |runs: &[(i64, i64)]| runs.iter().map(|(first, last)| format!("{first}-{last}")).collect::<Vec<_>>();
        let [birth, survival] = self.runs.each_ref().map(|runs| list(runs).join(","));
        format!("R{range},C{},S{survival},B{birth},N{neighbourhood}", self.values.len())
    }

    fn named(mut self, name: String) -> Case {
        let states = self.values.len() as u16;
        let reach = self.weights.iter().map(|((x, _), _)| x.abs()).max().unwrap();
        self.weights.retain(|&(_, weight)| weight != 0);
        let next = move |sight: &Sight| {
            let flip = if self.is_triangular && sight.is_odd { -1 } else { 1 };
            let term = |&((x, y), weight): &(Cell, i64)| weight * self.values[usize::from(sight.at(x, flip * y))];
            let sum: i64 = self.weights.iter().map(term).sum();
            let state = sight.at(0, 0);
            aged(state, states, self.runs[usize::from(state.min(1))].iter().any(|run| (run.0..=run.1).contains(&sum)))
        };
        Case::new(name, states, Law::new(reach, next))
    }
}

/// Of the kinds that bgolly has.
pub fn larger_than_life(roll: Roll) -> Case {
    let range = pick(roll, &[1, 2, 3, 5, 8, 11]);
    let states = pick(roll, &[2, 2, 3, 7, 256]);
    let shape = pick(roll, &['M', 'M', 'N', 'C']);
    let middle = roll(0..2);
    let mut rule = Counting::of_shape(shape, range, states);
    rule.weights.push(((0, 0), middle));
    rule.choose_runs(roll, 1);
    let [(least_birth, most_birth), (least, most)] = rule.runs.each_ref().map(|runs| runs[0]);
    rule.named(format!("R{range},C{states},M{middle},S{least}..{most},B{least_birth}..{most_birth},N{shape}"))
}

fn hrot(roll: Roll) -> Case {
    let range = pick(roll, &[1, 2, 3, 4, 6]);
    let states = pick(roll, &[2, 2, 2, 4]);
    let shape = char::from(pick(roll, b"MNC2BD+X*#HA3LLGG"));
    let mut rule = Counting::of_shape(shape, range, states);
    let most_runs = pick(roll, &[1, 3, 60]);
    rule.choose_runs(roll, most_runs);
    if states == 2 && roll(0..3) == 0 {
        rule.runs[0][0].0 = 0;
        if roll(0..2) == 0 {
            let most = rule.most();
            rule.runs[1].last_mut().unwrap().1 = most;
        }
    }
    let name = rule.as_hrot(range, &shape.to_string());
    rule.named(name)
}

fn weighted(roll: Roll) -> Case {
    let range = roll(1..4);
    let states = pick(roll, &[2, 3, 5]);
    let mut rule = Counting::of_shape('M', range, states);
    let digits = roll(0..3) as usize;
    let mut spelling = String::from(if digits == 0 { "@" } else { "W" });
    if digits == 0 {
        let cells = rule.weights.iter_mut().filter(|(step, _)| *step != (0, 0));
        for four in cells.collect::<Vec<_>>().chunks_mut(4) {
            let bits = roll(1..16);
            (0..4).for_each(|place| four[place].1 = bits >> (3 - place) & 1);
            spelling += &format!("{bits:x}");
        }
    } else {
        let sign = 1 << (4 * digits - 1);
        for (place, (_, weight)) in rule.weights.iter_mut().enumerate() {
            let size = roll(1..sign);
            let is_negative = place > 0 && roll(0..4) == 0;
            *weight = if is_negative { -size } else { size };
            spelling += &format!("{:0digits$x}", size + sign * i64::from(is_negative));
        }
        if roll(0..2) == 0 {
            rule.values[1..].fill_with(|| roll(1..16));
            spelling += &format!(",{}", rule.values.iter().map(|value| format!("{value:x}")).collect::<String>());
        }
    }
    rule.is_triangular = roll(0..4) == 0;
    spelling += if rule.is_triangular { "L" } else { "" };
    rule.choose_runs(roll, 3);
    let name = rule.as_hrot(range, &spelling);
    rule.named(name)
}
