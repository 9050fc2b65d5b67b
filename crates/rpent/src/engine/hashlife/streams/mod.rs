//! Streams of ships, which HashLife alone is slow on.
//!
//! A stream that carries data never repeats, so HashLife solves each piece of it at some thirty places in its
//! grid. Where two streams pass each other, every pairing of their pieces is new again. So:
//!
//! 1. A square is *surveyed* before it is solved. If all of its cells lie in bands of parallel lanes, each band
//!    moves as one, and no two are within reach of each other, then its future is those bands, moved.
//! 2. Ships that head back go to a second *layer*, as in Goucher's StreamLife. The layers are two ordinary trees,
//!    so streams that pass each other make no new nodes until the step ends.
//!
//! The cells are always the union of the layers. Squares below `LEAST_LEVEL` have one layer and no shortcut, so a
//! machine is solved by plain HashLife, and nothing rests on which layer a cell is in.
//!
//! A survey is a proof. It shows that one period moves each band's cells, wherever the square determines them, and
//! that they keep to its lanes meanwhile. Later periods then do the same, since they start from the same cells moved.

mod lanes;
mod layers;
mod probe;
mod review;
mod sampler;
mod survey;

pub use lanes::Draft;
pub use layers::union;
pub use review::{Mode, Reviewer, Tally};
pub use sampler::Sampler;

use super::context::{Context, Halt};
use super::question::Question;
use crate::engine::Work;
use crate::quadtree::Id;
use lanes::{Axis, Band, Heading, PERIOD, Survey};
use layers::Cut;

/// Below level 9 a glider would move by less than a leaf, and at 9 moving saves less than it costs near a machine.
pub const LEAST_LEVEL: u32 = 10;
/// Lanes are numbered in 32 bits.
const MOST_LEVEL: u32 = 29;
/// The work of moving a square, without the nodes that it makes.
const MOVE_WORK: Work = 200;

/// The future of two layers, if they hold only streams that never meet.
pub fn future(context: &mut Context, layers: [Id; 2], level: u32) -> Result<Option<Id>, Halt> {
    if level > MOST_LEVEL {
        return Ok(None);
    }
    let found = future_as_they_are(context, layers, level)?;
    if found.is_some() || level > LEAST_LEVEL || layers.contains(&Id::EMPTY) {
        return Ok(found);
    }
    // A ship that has just left a machine may be partly in each layer. Here it is made whole.
    let top = context.stack.len();
    let united = union(context, layers, level)?;
    context.hold(united);
    let found = future_as_they_are(context, [united, Id::EMPTY], level)?;
    context.stack.truncate(top);
    Ok(found)
}

fn future_as_they_are(context: &mut Context, layers: [Id; 2], level: u32) -> Result<Option<Id>, Halt> {
    let Some(first) = survey::survey(context, layers[0], level)? else { return Ok(None) };
    let Some(second) = survey::survey(context, layers[1], level)? else { return Ok(None) };
    let Some(axis) = first.axis_apart_from(&second) else { return Ok(None) };

    context.tally.moves += 1;
    context.spend_on_streams(MOVE_WORK)?;
    let top = context.stack.len();
    let mut by_heading = [Id::EMPTY; 2];
    for (heading, centre) in Heading::BOTH.into_iter().zip(&mut by_heading) {
        let parts = [
            moved(context, layers[0], &first, axis, heading, level)?,
            moved(context, layers[1], &second, axis, heading, level)?,
        ];
        *centre = union(context, parts, level - 1)?;
        context.hold(*centre);
    }
    let future = match by_heading {
        [forward, Id::EMPTY] => forward,
        both => context.writer.note(Question::Future.about(both))?,
    };
    context.stack.truncate(top);
    Ok(Some(future))
}

/// What a layer's bands of one heading bring to its centre.
fn moved(
    context: &mut Context,
    layer: Id,
    survey: &Survey,
    axis: Axis,
    heading: Heading,
    level: u32,
) -> Result<Id, Halt> {
    // A band that agrees with both headings goes back only if all do, which spares a cut.
    let all_go_back = survey.bands(axis).all(|band| band.may_head(Heading::Back));
    let goes_back = |band: &Band| all_go_back || !band.may_head(Heading::Forward);
    let bands = survey.bands(axis).filter(|band| goes_back(band) == (heading == Heading::Back));
    let count = bands.clone().count();
    if count == 0 {
        return Ok(Id::EMPTY);
    }
    // The centre starts a quarter of the side in, and that is also the generations that pass.
    let quarter: i32 = 1 << (level - 2);
    let (dx, dy) = heading.velocity(axis);
    let [x, y] = [dx, dy].map(|speed| quarter - speed * (quarter / PERIOD as i32));
    let source = layers::window(context, context.store.children(layer), level - 1, x as u32, y as u32)?;
    context.hold(source);
    if count == survey.bands(axis).count() {
        return Ok(source);
    }
    let kept = Cut::new(axis, bands.collect()).apply(context, source, level - 1, axis.lane(x, y))?;
    Ok(context.hold(kept))
}
