//! The work that the tiles have ahead of them, for a pattern that may be growing.

/// A pattern that fills its light cone grows as the square of its age.
const FASTEST_GROWTH: f64 = 2.0;
/// Counts of leaves are padded with this many, so that a small pattern's changing shape is not taken for growth.
const PADDING: f64 = 16.0;

/// How many times a pattern has grown.
pub fn growth(leaves_before: u64, leaves: u64) -> f64 {
    (leaves as f64 + PADDING) / (leaves_before as f64 + PADDING)
}

/// A pattern's size at some generation, and the power of its age as which it had been growing.
#[derive(Clone, Copy, Default)]
pub struct Forecast {
    generation: f64,
    leaves: u64,
    pub power: f64,
}

impl Forecast {
    pub fn update(&mut self, generation: f64, leaves: u64) {
        let is_comparable = self.generation > 0.0 && generation > self.generation;
        let power = if is_comparable { growth(self.leaves, leaves).log(generation / self.generation) } else { 0.0 };
        *self = Self { generation, leaves, power: power.clamp(0.0, FASTEST_GROWTH) };
    }

    /// The work of this many more generations, if it has this rate now and goes on growing as it has.
    pub fn work(&self, rate: f64, generations: f64) -> f64 {
        if self.power == 0.0 {
            return rate * generations;
        }
        let ageing = 1.0 + generations / self.generation;
        let if_growing = rate * self.generation * (ageing.powf(self.power + 1.0) - 1.0) / (self.power + 1.0);
        if_growing.max(rate * generations)
    }
}
