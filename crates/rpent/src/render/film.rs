//! Which generations an animation shows, and where its camera is.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::analysis::Identity;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geometry::Bounds;
use crate::limits;
use crate::options::Options;
use crate::pattern::Pattern;
use crate::universe::Universe;

const USUAL_FRAMES: u64 = 120;

pub struct Film {
    pub frames: u64,
    step: BigUint,
    /// The camera moves this many cells in this many generations.
    velocity: ((i64, i64), u64),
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
        let mut velocity = ((0, 0), 1);
        let frames = frames.unwrap_or_else(|| match identity {
            Some(Identity::StillLife(object) | Identity::Oscillator(object) | Identity::Spaceship(object)) => {
                velocity = (if follow { object.displacement } else { (0, 0) }, object.period);
                lap(object.period)
            }
            Some(Identity::Repeats { lifespan: 0, period, .. }) => lap(period),
            Some(Identity::Gun(gun)) if gun.period <= 1000 => USUAL_FRAMES.next_multiple_of(lap(gun.period)),
            Some(other) => other
                .lifespan()
                .filter(|&lifespan| lifespan < 2 * USUAL_FRAMES)
                .map_or(USUAL_FRAMES, |lifespan| lifespan + 12),
            None => USUAL_FRAMES,
        });
        Self::check(frames, step)?;
        Ok(Self { frames, step: step.clone(), velocity })
    }

    /// Runs the pattern, and shows `each` every frame with the camera's position as a fraction.
    pub fn run(
        &self,
        pattern: &Pattern,
        options: Options,
        control: &mut Control,
        mut each: impl FnMut(&Universe, &([BigInt; 2], u64), &mut Control) -> Result<()>,
    ) -> Result<()> {
        let mut universe = Universe::with_options(pattern, options)?;
        let ((dx, dy), period) = self.velocity;
        for frame in 0..self.frames {
            if frame > 0 {
                let advanced = universe.advance_with(self.step.clone(), control);
                advanced.map_err(|error| error.during(format!("drawing generation {}", universe.generation())))?;
            }
            let time = BigInt::from(&self.step * frame);
            each(&universe, &([&time * dx, time * dy], period), control)?;
        }
        Ok(())
    }

    /// The box that holds every frame, as the camera sees them.
    pub fn bounds(&self, pattern: &Pattern, options: Options, control: &mut Control) -> Result<Option<Bounds>> {
        let mut all: Option<Bounds> = None;
        self.run(pattern, options, control, |universe, ([dx, dy], period), _| {
            let seen = |bounds: Bounds, round: fn(&BigInt, &BigInt) -> BigInt| Bounds {
                x: &bounds.x - round(dx, &(*period).into()),
                y: &bounds.y - round(dy, &(*period).into()),
                ..bounds
            };
            let now = universe
                .bounds()
                .map(|bounds| seen(bounds.clone(), Integer::div_floor).union(&seen(bounds, Integer::div_ceil)));
            all = all.take().into_iter().chain(now).reduce(|a, b| a.union(&b));
            Ok(())
        })?;
        Ok(all)
    }
}
