//! Searches among many boxes without looking at every pair.

use std::cell::Cell;
use std::ops::{ControlFlow, RangeInclusive};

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

    /// The generation from which `others`, moving at any mixture of `velocities`, are out of reach of these boxes
    /// for good. An earlier one than `times` gives their start, and a later one gives `None`.
    pub fn clear_after(
        &self,
        others: &[Rect],
        velocities: &[Velocity],
        times: RangeInclusive<u64>,
        control: &mut Control,
    ) -> Result<Option<u64>> {
        let latest_so_far = Cell::new(*times.start());
        let mut unpolled = 0;
        for &other in others {
            let time_for = |rect: Rect| clear_after(other, rect, velocities).unwrap_or(u64::MAX);
            let mut may_be_later = |rect: Rect| {
                unpolled += 1;
                time_for(rect) > latest_so_far.get()
            };
            let mut wait_for = |rect: Rect, _| {
                latest_so_far.set(time_for(rect));
                if times.contains(&latest_so_far.get()) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            if self.search(&mut may_be_later, &mut wait_for).is_break() {
                return Ok(None);
            }
            if unpolled >= POLL_EVERY {
                unpolled = 0;
                control.poll()?;
            }
        }
        Ok(Some(latest_so_far.get()))
    }
}

/// Whether boxes with different velocities are out of each other's reach, now and for good.
pub fn are_all_apart(boxes: &[(Rect, Velocity)], control: &mut Control) -> Result<bool> {
    let mut convoys: Vec<(Velocity, Vec<Rect>)> = Vec::new();
    for &(rect, velocity) in boxes {
        match convoys.iter_mut().find(|(known, _)| known.relative_to(velocity).is_zero()) {
            Some((_, members)) => members.push(rect),
            None => convoys.push((velocity, vec![rect])),
        }
    }
    // The fewest boxes are then the ones that are gone through.
    convoys.sort_by_key(|(_, members)| members.len());
    while let Some((velocity, members)) = convoys.pop().filter(|_| !convoys.is_empty()) {
        let tree = BoxTree::new(members.into_iter().zip(0..).collect());
        for (other, others) in &convoys {
            if tree.clear_after(others, &[other.relative_to(velocity)], 0..=0, control)?.is_none() {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
