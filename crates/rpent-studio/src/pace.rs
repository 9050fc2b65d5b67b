//! How fast a pattern plays.

use std::time::Duration;

use rpent::BigUint;
use serde::{Deserialize, Serialize};

/// Steps a second at the slow speeds. Past these, each speed doubles the generations in a step.
const RATES: [u32; 6] = [1, 2, 5, 12, 30, 60];
const LAST_RATE: u32 = RATES.len() as u32 - 1;
/// Its steps are still far short of the last generation that can be counted.
const FASTEST: u32 = 900;
/// At exponential speed, the generation takes 2^this steps to double.
const STEPS_TO_DOUBLE_BITS: u64 = 4;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Pace {
    speed: u32,
    pub is_exponential: bool,
}

impl Pace {
    pub const GENTLE: Self = Self::at(3);
    pub const BRISK: Self = Self::at(4);
    pub const EVERY_FRAME: Self = Self::at(LAST_RATE);

    const fn at(speed: u32) -> Self {
        Self { speed, is_exponential: false }
    }

    /// A step in every frame, of 2^`exponent` generations.
    pub const fn with_step(exponent: u32) -> Self {
        Self::at(LAST_RATE + exponent)
    }

    pub fn speed(self) -> u32 {
        self.speed.min(FASTEST)
    }

    pub fn set_speed(&mut self, speed: u32) {
        self.speed = speed;
    }

    /// Steps a second.
    pub fn rate(self) -> u32 {
        RATES[self.speed.min(LAST_RATE) as usize]
    }

    pub fn interval(self) -> Duration {
        Duration::from_secs(1) / self.rate()
    }

    /// A step from this generation is 2^this generations.
    pub fn exponent(self, generation: &BigUint) -> u32 {
        let growing = if self.is_exponential { generation.bits().saturating_sub(STEPS_TO_DOUBLE_BITS + 1) } else { 0 };
        self.speed().saturating_sub(LAST_RATE).max(growing as u32)
    }

    pub fn step(self, generation: &BigUint) -> BigUint {
        BigUint::from(1u8) << self.exponent(generation)
    }
}
