//! Which generations an animation shows, and where its camera is.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::camera::Camera;
use crate::analysis::{Focus, Identity};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Point};
use crate::limits;
use crate::options::Options;
use crate::pattern::Pattern;
use crate::universe::Universe;

const USUAL_FRAMES: u64 = 120;
/// A pattern that soon settles is shown for this many frames more.
const FRAMES_AT_REST: u64 = 12;
/// It is soon if it takes fewer generations than this.
const SHORT_LIFESPAN: u64 = 2 * USUAL_FRAMES;
/// A gun of a longer period gets the usual frames, and no loop.
const LONGEST_GUN: u64 = 1000;
/// The laps that a gun is run for its stream to cross the frame.
const MOST_LAPS: u64 = 1024;

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Open,
    /// The first frame follows from the last.
    Loops,
    /// It would loop after this many frames, if its stream had crossed the picture.
    Gun {
        lap: u64,
    },
}

pub struct Film {
    start: Pattern,
    options: Options,
    pub frames: u64,
    step: BigUint,
    /// The camera moves by `camera_shift` cells in `camera_period` generations.
    camera_shift: Point,
    camera_period: u64,
    ending: Ending,
}

/// One moment of a film.
pub struct Shot<'a> {
    pub universe: &'a Universe,
    pub camera: Camera,
    /// The generation that it shows, unless it only leads in to the first frame.
    pub generation: Option<BigUint>,
}

impl Film {
    pub fn check(frames: u64, step: &BigUint) -> Result<()> {
        if !(1..=limits::FRAMES).contains(&frames) || *step == BigUint::ZERO {
            let most = limits::FRAMES;
            return Err(Error::invalid(format!("a GIF has from 1 to {most} frames, at least one generation apart")));
        }
        Ok(())
    }

    pub fn plan(
        pattern: &Pattern,
        frames: Option<u64>,
        step: &BigUint,
        follow: bool,
        options: Options,
        control: &mut Control,
    ) -> Result<Self> {
        let identity = if frames.is_none() { pattern.identify_briefly(options, control)? } else { None };
        let lap = |period: u64| period / step.gcd(&period.into()).to_u64().expect("it divides the period");
        let frames_in = |generations: u64| generations.div_ceil(step.to_u64().unwrap_or(u64::MAX).max(1));
        let mut camera_shift = (0, 0);
        let mut camera_period = 1;
        let mut ending = Ending::Open;
        let frames = frames.unwrap_or_else(|| match identity {
            Some(Identity::StillLife(object) | Identity::Oscillator(object) | Identity::Spaceship(object)) => {
                if follow || object.displacement == (0, 0) {
                    camera_shift = object.displacement;
                    camera_period = object.period;
                    ending = Ending::Loops;
                }
                lap(object.period)
            }
            Some(Identity::Repeats { lifespan: 0, period, .. }) => {
                ending = Ending::Loops;
                lap(period)
            }
            // Here it may be an oscillator with a stray cell, which has no other identity.
            Some(Identity::Repeats { lifespan, period, .. })
                if !pattern.rule().is_binary() && lifespan < USUAL_FRAMES =>
            {
                frames_in(lifespan) + lap(period).max(FRAMES_AT_REST)
            }
            Some(Identity::Gun(gun)) if gun.period <= LONGEST_GUN => {
                ending = Ending::Gun { lap: lap(gun.period) };
                // In its second lap at the latest, a ship is on its way out.
                USUAL_FRAMES.next_multiple_of(lap(gun.period)).max(2 * lap(gun.period))
            }
            Some(other) => other
                .lifespan()
                .filter(|&lifespan| lifespan < SHORT_LIFESPAN)
                .map_or(USUAL_FRAMES, |lifespan| frames_in(lifespan) + FRAMES_AT_REST),
            None => USUAL_FRAMES,
        });
        Self::check(frames, step)?;
        Ok(Self { start: pattern.clone(), options, frames, step: step.clone(), camera_shift, camera_period, ending })
    }

    /// No frame shows a later generation than this.
    pub fn latest_generation(&self) -> BigUint {
        let warming = if let Ending::Gun { lap } = self.ending { MOST_LAPS * lap } else { 0 };
        self.start.generation() + &self.step * (warming + self.frames - 1)
    }

    /// Cuts a gun's film to one lap, which starts once the cells that are `seen` are the same a lap later.
    pub fn close_the_loop(&mut self, seen: &Bounds, control: &mut Control) -> Result<()> {
        let Ending::Gun { lap } = self.ending else { return Ok(()) };
        let mut universe = Universe::with_options(&self.start, self.options)?;
        let mut start = self.start.clone();
        for _ in 0..MOST_LAPS {
            universe.advance_with(&self.step * lap, control)?;
            let end = universe.to_pattern()?;
            let mut cropped = |pattern: &Pattern| pattern.cells.cropped(seen, self.options.max_memory, control);
            if cropped(&start)?.same_cells(&cropped(&end)?) {
                self.start = start;
                self.frames = lap;
                self.ending = Ending::Loops;
                break;
            }
            start = end;
        }
        Ok(())
    }

    /// Runs the pattern, and shows `each` every frame. A loop is first run for at least `lead_in` frames.
    pub fn run(
        &self,
        lead_in: u64,
        control: &mut Control,
        mut each: impl FnMut(&Shot, &mut Control) -> Result<()>,
    ) -> Result<()> {
        let lead_in = if self.ending == Ending::Loops { lead_in.next_multiple_of(self.frames) } else { 0 };
        let mut universe = Universe::with_options(&self.start, self.options)?;
        let (dx, dy) = self.camera_shift;
        for frame in 0..lead_in + self.frames {
            if frame > 0 {
                let advanced = universe.advance_with(self.step.clone(), control);
                advanced.map_err(|error| error.during(format!("drawing generation {}", universe.generation())))?;
            }
            let time = BigInt::from(&self.step * frame);
            let generation = frame.checked_sub(lead_in).map(|frame| self.start.generation() + &self.step * frame);
            let camera = Camera { dx: &time * dx, dy: time * dy, denominator: self.camera_period.into() };
            each(&Shot { universe: &universe, camera, generation }, control)?;
        }
        Ok(())
    }

    /// The box that holds every frame as the camera sees it, or what is in `focus` of each.
    pub fn bounds(&self, focus: Option<Focus>, control: &mut Control) -> Result<Option<Bounds>> {
        // Nothing escapes from a loop.
        let mut focus = focus.filter(|_| self.ending != Ending::Loops);
        let mut all: Option<Bounds> = None;
        self.run(0, control, |Shot { universe, camera, .. }, control| {
            let seen = |bounds: Bounds, round: fn(&BigInt, &BigInt) -> BigInt| Bounds {
                x: &bounds.x - round(&camera.dx, &camera.denominator),
                y: &bounds.y - round(&camera.dy, &camera.denominator),
                ..bounds
            };
            let now = match focus.as_mut().filter(|_| Focus::can_judge(&universe.population())) {
                Some(focus) => focus.bounds(&universe.to_pattern()?, control)?,
                None => universe.bounds(),
            };
            let now =
                now.map(|bounds| seen(bounds.clone(), Integer::div_floor).union(&seen(bounds, Integer::div_ceil)));
            all = all.take().into_iter().chain(now).reduce(|a, b| a.union(&b));
            Ok(())
        })?;
        Ok(all)
    }
}
