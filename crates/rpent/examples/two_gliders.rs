//! Every way in which two gliders can collide, and what each collision leaves.
//!
//!     cargo run --release --example two_gliders

use std::collections::{BTreeMap, BTreeSet};

use rpent::{Format, Identity, Orientation, Pattern, Result, Universe, common_name};

/// The number that the field has long known.
const KNOWN_COLLISIONS: usize = 71;
const GLIDER_PERIOD: u64 = 4;
/// How far apart the gliders start, and how far from a direct hit the second is aimed.
const DISTANCE: i64 = 16;
const MOST_MISS: i64 = 8;
/// By this generation they have met, or have passed each other.
const LAST_CHANCE: u64 = 80;

fn advanced(pattern: &Pattern, generations: u64) -> Result<Pattern> {
    let mut universe = Universe::from_pattern(pattern);
    universe.advance(generations)?;
    universe.to_pattern()
}

/// The two gliders in the last generation in which neither has affected the other, unless they miss.
fn moment_of_impact(mut first: Pattern, mut second: Pattern) -> Result<Option<Pattern>> {
    for _ in 0..LAST_CHANCE {
        let both = first.union(&second)?;
        first = advanced(&first, 1)?;
        second = advanced(&second, 1)?;
        if advanced(&both, 1)? != first.union(&second)? {
            return Ok(Some(both));
        }
    }
    Ok(None)
}

/// A line of RLE that is the same wherever a pattern is, and however it is turned.
fn canonical(pattern: &Pattern) -> Result<String> {
    let mut forms = BTreeSet::new();
    for orientation in Orientation::all() {
        let text = pattern.orient(orientation)?.to_text(Format::Rle)?;
        forms.extend(text.lines().last().map(String::from));
    }
    Ok(forms.pop_first().unwrap_or_default())
}

fn outcome(pattern: &Pattern) -> Result<String> {
    let Identity::Settles { census, .. } = pattern.identify()? else { return Ok("nothing".into()) };
    let count = |(code, count): (&String, &u64)| format!("{count} {}", common_name(code).unwrap_or(code));
    Ok(census.iter().map(count).collect::<Vec<_>>().join(", "))
}

fn main() -> Result<()> {
    // It flies to the south-east. The other comes head on, or at a right angle from the north-east.
    let glider = Pattern::builtin("glider")?;
    let approaches = [("head on", Orientation::HalfTurn, DISTANCE), ("right angle", Orientation::FlipX, 0)];
    let mut collisions = BTreeMap::new();
    for (angle, turn, y) in approaches {
        for phase in 0..GLIDER_PERIOD {
            let other = advanced(&glider, phase)?.orient(turn)?;
            // One column further changes the colour of the square on which they meet.
            for x in [DISTANCE, DISTANCE + 1] {
                for miss in -MOST_MISS..=MOST_MISS {
                    if let Some(impact) = moment_of_impact(glider.clone(), other.placed_at(x, y + miss)?)? {
                        collisions.insert((angle, canonical(&impact)?), impact);
                    }
                }
            }
        }
    }
    for ((angle, rle), impact) in &collisions {
        println!("{angle:13}{rle:36}{}", outcome(impact)?);
    }
    println!("{} collisions", collisions.len());
    assert_eq!(collisions.len(), KNOWN_COLLISIONS);
    Ok(())
}
