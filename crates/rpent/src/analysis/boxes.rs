//! Searches among many boxes without looking at every pair.

use std::ops::ControlFlow;

use super::motion::{Velocity, clear_after};
use crate::control::Control;
use crate::error::Result;
use crate::geometry::Rect;

/// So few boxes are quicker to go through than to split.
const LEAF_BOXES: usize = 16;
/// The comparisons between two polls.
const POLL_EVERY: u64 = 1 << 14;

/// Numbered boxes, halved again and again, with a box round each half.
pub struct BoxTree {
    bounds: Rect,
    contents: Contents,
}

enum Contents {
    Boxes(Vec<(Rect, usize)>),
    Halves(Box<[BoxTree; 2]>),
}

impl BoxTree {
    pub fn new(mut boxes: Vec<(Rect, usize)>) -> Self {
        let bounds = boxes.iter().map(|&(rect, _)| rect).reduce(Rect::union).unwrap_or_default();
        if boxes.len() <= LEAF_BOXES {
            return Self { bounds, contents: Contents::Boxes(boxes) };
        }
        let middle = boxes.len() / 2;
        boxes
            .select_nth_unstable_by_key(middle, |(rect, _)| if bounds.width > bounds.height { rect.x } else { rect.y });
        let far = boxes.split_off(middle);
        boxes.shrink_to_fit();
        Self { bounds, contents: Contents::Halves(Box::new([Self::new(boxes), Self::new(far)])) }
    }

    /// Gives `found` each box that `matters`, until it breaks. Any box round one that matters must matter too.
    pub fn search(
        &self,
        matters: &mut impl FnMut(Rect) -> bool,
        found: &mut impl FnMut(Rect, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if !matters(self.bounds) {
            return ControlFlow::Continue(());
        }
        match &self.contents {
            Contents::Boxes(boxes) => {
                boxes.iter().filter(|&&(rect, _)| matters(rect)).try_for_each(|&(rect, number)| found(rect, number))
            }
            Contents::Halves(halves) => halves.iter().try_for_each(|half| half.search(matters, found)),
        }
    }
}

/// The generation from which boxes with different velocities are out of each other's reach for good,
/// if that is no later than `latest`.
pub fn all_apart_after(boxes: &[(Rect, Velocity)], latest: u64, control: &mut Control) -> Result<Option<u64>> {
    let mut convoys: Vec<(Velocity, Vec<(Rect, usize)>)> = Vec::new();
    for (number, &(rect, velocity)) in boxes.iter().enumerate() {
        match convoys.iter_mut().find(|(known, _)| known.relative_to(velocity).is_zero()) {
            Some((_, members)) => members.push((rect, number)),
            None => convoys.push((velocity, vec![(rect, number)])),
        }
    }
    let convoys: Vec<_> = convoys.into_iter().map(|(velocity, members)| (velocity, BoxTree::new(members))).collect();
    let mut apart_after = 0;
    let mut unpolled = 0;
    for &(ship, velocity) in boxes.iter().filter(|(_, velocity)| !velocity.is_zero()) {
        for (other, members) in &convoys {
            let relative = [velocity.relative_to(*other)];
            if relative[0].is_zero() {
                continue;
            }
            let mut may_meet = |rect: Rect| {
                unpolled += 1;
                clear_after(ship, rect, &relative) != Some(0)
            };
            let mut wait_for = |rect: Rect, _| match clear_after(ship, rect, &relative) {
                Some(time) if time <= latest => {
                    apart_after = apart_after.max(time);
                    ControlFlow::Continue(())
                }
                _ => ControlFlow::Break(()),
            };
            if members.search(&mut may_meet, &mut wait_for).is_break() {
                return Ok(None);
            }
        }
        if unpolled >= POLL_EVERY {
            unpolled = 0;
            control.poll()?;
        }
    }
    Ok(Some(apart_after))
}
