//! Guesses the law of a population's growth, where nothing could be proved.

use std::ops::Range;

use super::identity::GrowthEstimate;

/// Fewer generations tell nothing.
const LEAST_SAMPLES: usize = 256;
/// The least share of the population that its latest growth must come to.
const LEAST_GROWTH: f64 = 0.1;
/// The powers of the time that pass for each law.
const LINEAR: Range<f64> = 0.8..1.25;
const QUADRATIC: Range<f64> = 1.7..2.3;
/// Earlier on, the start still shows, so the power need only be this near to the latest.
const MOST_DRIFT: f64 = 0.6;

/// The law that the population in each generation has kept to, if any.
///
/// It is averaged over the last half of the time, the quarter before, and so on. Under a power of the time, each
/// rise from one mean to the next is then two to that power times the one before, whatever the population started at.
pub fn growth(populations: &[u64]) -> Option<GrowthEstimate> {
    if populations.len() < LEAST_SAMPLES {
        return None;
    }
    let means: [f64; 4] = std::array::from_fn(|halvings| {
        let end = populations.len() >> halvings;
        let part = &populations[end / 2..end];
        part.iter().map(|&population| population as f64).sum::<f64>() / part.len() as f64
    });
    let rise = |i: usize| means[i] - means[i + 1];
    let [latest, earlier] = [0, 1].map(|i| (rise(i) / rise(i + 1)).log2());
    let is_regular = rise(0) >= LEAST_GROWTH * means[0] && (latest - earlier).abs() <= MOST_DRIFT;
    let laws = [(LINEAR, GrowthEstimate::Linear), (QUADRATIC, GrowthEstimate::Quadratic)];
    laws.into_iter().find(|(powers, _)| is_regular && powers.contains(&latest)).map(|(_, law)| law)
}
