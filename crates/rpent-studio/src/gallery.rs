//! Patterns to start from: a few made here to show what there is to see, and then the built-in ones.

use rpent::{Bounds, Control, Edit, Options, Orientation, Pattern, Rule, Soup, Symmetry, Universe};
use serde::Serialize;

use crate::pace::Pace;
use crate::region;

/// What a page opens on.
pub const WELCOME: &str = "crossfire";

#[derive(Clone, Copy, Serialize)]
pub struct Exhibit {
    pub name: &'static str,
    pub about: &'static str,
    #[serde(skip)]
    recipe: Recipe,
    /// The fewest cells to show across, which leaves room for what it will do.
    #[serde(skip)]
    room: u32,
    #[serde(skip)]
    pub pace: Pace,
    /// The generations after which it looks typical.
    #[serde(skip)]
    pub maturity: u64,
}

#[derive(Clone, Copy)]
enum Recipe {
    Builtin,
    Rle(&'static str),
    /// A square of random cells in the middle.
    Soup {
        rule: &'static str,
        side: u64,
        density: f64,
        symmetry: Symmetry,
    },
    /// Four Gosper guns, each a quarter turn from this one's corner.
    Pinwheel {
        x: i64,
        y: i64,
    },
    /// A Gosper gun after 2^this generations.
    Stream(u32),
}

const fn soup(rule: &'static str, side: u64, density: f64) -> Recipe {
    Recipe::Soup { rule, side, density, symmetry: Symmetry::C1 }
}

/// Each has a name, a description, a recipe, its room, its pace and its maturity.
#[rustfmt::skip]
const SHOWPIECES: [(&str, &str, Recipe, u32, Pace, u64); 14] = [
    (WELCOME, "four Gosper guns that fire at each other", Recipe::Pinwheel { x: -66, y: -28 }, 0, Pace::BRISK, 200),
    ("kaleidoscope", "a soup with every symmetry of the square",
        Recipe::Soup { rule: "Life", side: 96, density: 0.4, symmetry: Symmetry::D8 }, 150, Pace::BRISK, 30),
    ("big-soup", "a million random cells", soup("Life", 1024, 0.5), 0, Pace::EVERY_FRAME, 200),
    ("long-stream", "a glider gun after four trillion generations, 2^40 cells wide",
        Recipe::Stream(42), 0, Pace::with_step(32), 0),
    ("replicator", "a pattern that copies itself, in HighLife (Nathan Thompson)",
        Recipe::Rle("x = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!"), 120, Pace::BRISK, 36),
    ("day-and-night", "a soup in the rule where live and dead are alike",
        soup("B3678/S34678:T256,192", 192, 0.5), 0, Pace::EVERY_FRAME, 120),
    ("maze", "a soup that grows corridors", soup("Maze:P160,120", 12, 0.5), 0, Pace::BRISK, 150),
    ("coral", "a soup that grows slowly outwards", soup("Coral:P240,180", 24, 0.6), 0, Pace::with_step(1), 600),
    ("brians-brain", "three states, and nearly everything moves",
        soup("Brian's Brain:T256,192", 96, 0.3), 0, Pace::BRISK, 60),
    ("star-wars", "four states, with ships that run along walls",
        soup("Star Wars:T256,192", 128, 0.4), 0, Pace::BRISK, 100),
    ("bosco", "Larger than Life: each cell counts 120 neighbours",
        soup("Bosco:T320,240", 200, 0.5), 0, Pace::BRISK, 40),
    ("wireworld-clock", "a loop of wire that sends an electron every eight generations",
        Recipe::Rle("x = 24, y = 3, rule = WireWorld\n.BAC$C3.20C$.3C!"), 0, Pace::GENTLE, 14),
    ("langtons-ant", "an ant that wanders for 10,000 steps, and then builds a highway",
        Recipe::Rle("x = 1, y = 1, rule = Langtons-Ant\nB!"), 120, Pace::with_step(4), 11_000),
    ("rule-30", "Wolfram's one-dimensional rule, with time running downwards",
        Recipe::Rle("x = 1, y = 1, rule = W30\no!"), 200, Pace::BRISK, 40),
];

/// The room for a built-in pattern whose description has one of these words, and so spreads.
const ROOM_TO_SPREAD: [(&str, u32); 4] = [("settles", 140), ("dies", 40), ("gun", 70), ("puffer", 200)];

pub fn exhibits() -> Vec<Exhibit> {
    let showpieces = SHOWPIECES.map(|(name, about, recipe, room, pace, maturity)| Exhibit {
        name,
        about,
        recipe,
        room,
        pace,
        maturity,
    });
    let mut builtins: Vec<Exhibit> = Pattern::builtins().map(builtin).collect();
    // The liveliest are listed last.
    builtins.reverse();
    [&showpieces[..], &builtins].concat()
}

fn builtin((name, about): (&'static str, &'static str)) -> Exhibit {
    let room = ROOM_TO_SPREAD.iter().find(|(word, _)| about.contains(word)).map(|&(_, room)| room);
    let pace = if room.is_some() { Pace::BRISK } else { Pace::GENTLE };
    Exhibit { name, about, recipe: Recipe::Builtin, room: room.unwrap_or(0), pace, maturity: 0 }
}

impl Exhibit {
    pub fn pattern(&self) -> rpent::Result<Pattern> {
        let gun = || Pattern::builtin("gosper-gun");
        let pattern = match self.recipe {
            Recipe::Builtin => Pattern::builtin(self.name)?,
            Recipe::Rle(text) => text.parse()?,
            Recipe::Soup { rule, side, density, symmetry } => {
                let soup = Soup::new(1).size(side, side).density(density).symmetry(symmetry);
                let corner = -(side as i64) / 2;
                soup.pattern()?.shift(corner, corner)?.with_rule(&rule.parse::<Rule>()?)?
            }
            Recipe::Pinwheel { x, y } => pinwheel(gun()?.shift(x, y)?)?,
            Recipe::Stream(exponent) => {
                let mut universe = Universe::from_pattern(&gun()?);
                universe.advance(1 << exponent)?;
                universe.to_pattern()?
            }
        };
        Ok(pattern.without_labels().with_name(self.name).with_comment(self.about))
    }

    /// What to show of a pattern that has these bounds.
    pub fn view(&self, bounds: &Bounds) -> Bounds {
        region::at_least(bounds, self.room)
    }

    /// Whether it would soon leave a camera that stood still.
    pub fn travels(&self) -> bool {
        ["spaceship", "one-dimensional"].iter().any(|word| self.about.contains(word))
    }
}

fn pinwheel(mut blade: Pattern) -> rpent::Result<Pattern> {
    let turn = Edit::OrientAboutOrigin(Orientation::Clockwise);
    let mut all = blade.clone();
    for _ in 1..4 {
        blade.edit(&turn, Options::new(), &mut Control::new())?;
        all = all.union(&blade)?;
    }
    Ok(all)
}
