//! The colours of a picture, by number.

use crate::rule::Rule;

pub type Rgb = [u8; 3];

pub const DEAD: u8 = 0;
pub const LINE: u8 = 1;
pub const OUTSIDE: u8 = 2;
/// In a GIF, a pixel that is as it was in the frame before.
pub const UNCHANGED: u8 = 3;
/// Where a cell has been, from long ago to just now.
pub const OLDEST_TRAIL: u8 = 4;
pub const NEWEST_TRAIL: u8 = 9;
/// From a pixel with very few live cells to one that is full. Any states after the first come next.
pub const FAINTEST: u8 = 10;
pub const LIVE: u8 = 31;

const USUAL_LIVE: Rgb = [0x16, 0x32, 0x4f];
const USUAL_DEAD: Rgb = [0xff; 3];
/// The usual live colour is nearly black, and its own trail would be a dull grey.
const USUAL_TRAIL: Rgb = [0x1e, 0x88, 0xe5];

/// How far each is from the dead colour.
const LINE_SHARE: f32 = 0.1;
const OUTSIDE_SHARE: f32 = 0.2;
const NEWEST_TRAIL_SHARE: f32 = 0.5;

pub struct Palette {
    pub colours: Vec<Rgb>,
    /// The number of each state's colour, unless all live cells are alike and are drawn by their density.
    pub of_states: Option<Vec<u8>>,
}

impl Palette {
    /// The user's colours come before the rule's.
    pub fn new(rule: &Rule, live: Option<Rgb>, dead: Option<Rgb>) -> Self {
        let own = rule.colors().unwrap_or(&[USUAL_DEAD, USUAL_LIVE]);
        let shades = shades(live.unwrap_or(own[1]), dead.unwrap_or(own[0]));
        if live.is_some() || own.len() == 2 {
            return Self { colours: shades, of_states: None };
        }
        (0..=u8::MAX)
            .find_map(|tolerance| Self::with_states(shades.clone(), own, tolerance))
            .expect("at last all are alike")
    }

    /// There are too few numbers for 256 states and the shades. So colours within `tolerance` share one.
    fn with_states(mut colours: Vec<Rgb>, own: &[Rgb], tolerance: u8) -> Option<Self> {
        let mut numbers = vec![DEAD];
        for colour in &own[1..] {
            let is_near = |other: &Rgb| colour.iter().zip(other).all(|(a, b)| a.abs_diff(*b) <= tolerance);
            let number = (LIVE.into()..colours.len()).find(|&number| is_near(&colours[number])).unwrap_or_else(|| {
                colours.push(*colour);
                colours.len() - 1
            });
            numbers.push(u8::try_from(number).ok()?);
        }
        Some(Self { colours, of_states: Some(numbers) })
    }
}

fn shades(live: Rgb, dead: Rgb) -> Vec<Rgb> {
    let blend = |towards: Rgb, share: f32| {
        std::array::from_fn(|i| (f32::from(dead[i]) * (1.0 - share) + f32::from(towards[i]) * share).round() as u8)
    };
    let trail = if live == USUAL_LIVE { USUAL_TRAIL } else { live };
    let colour = |number| match number {
        LINE => blend(live, LINE_SHARE),
        OUTSIDE => blend(live, OUTSIDE_SHARE),
        OLDEST_TRAIL..=NEWEST_TRAIL => {
            let freshness = f32::from(number - OLDEST_TRAIL + 1) / f32::from(NEWEST_TRAIL - OLDEST_TRAIL + 1);
            blend(trail, NEWEST_TRAIL_SHARE * freshness)
        }
        _ => blend(live, f32::from(number) / f32::from(LIVE)),
    };
    (0..=LIVE).map(colour).collect()
}
