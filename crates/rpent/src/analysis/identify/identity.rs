//! What a pattern turned out to be.

use std::collections::BTreeMap;

/// What a pattern is, or what becomes of it. All but [`Unknown`](Self::Unknown) are proved.
///
/// Objects are counted by their apgcodes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Identity {
    /// It never changes.
    StillLife(Object),
    /// It repeats in place.
    Oscillator(Object),
    /// It repeats somewhere else.
    Spaceship(Object),
    /// Nothing is left.
    #[non_exhaustive]
    Dies {
        /// The generations until then.
        lifespan: u64,
    },
    /// It ends as periodic objects that never meet again.
    #[non_exhaustive]
    Settles {
        /// The generations until then.
        lifespan: u64,
        /// The population then.
        population: u64,
        /// The objects, escaping spaceships included.
        census: BTreeMap<String, u64>,
    },
    /// On a board or a bounded grid, it falls into a cycle. So it may on the plane, under a rule with more states or a
    /// longer range, and there it may also turn into one giant spaceship.
    #[non_exhaustive]
    Repeats {
        /// The generations until the first state that recurs.
        lifespan: u64,
        /// The population then.
        population: u64,
        /// The length of the cycle.
        period: u64,
        /// How far it moves in one period, which is nowhere unless it has become a giant spaceship.
        displacement: (i64, i64),
    },
    /// It stays where it is, and makes spaceships for ever.
    Gun(Source),
    /// It moves, and leaves objects behind for ever.
    Puffer(Source),
    /// None of these was shown in time.
    #[non_exhaustive]
    Unknown {
        /// The generations that were run.
        searched: u64,
        /// How the population seemed to grow in them, if that fits a simple law. This is not proved.
        growth_estimate: Option<GrowthEstimate>,
    },
    /// It ends as several guns or puffers that go different ways.
    Sources(Vec<Source>),
}

/// A law that a growing population has kept to so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GrowthEstimate {
    /// In proportion to the time, as a gun's or a puffer's does.
    Linear,
    /// With the square of the time, as a breeder's or an explosion's does.
    Quadratic,
}

/// A still life, an oscillator or a spaceship.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// The generations until it looks the same.
    pub period: u64,
    /// How far it moves in one period, rightwards and downwards.
    pub displacement: (i64, i64),
    /// The population of its smallest phase.
    pub min_population: u64,
    /// The population of its largest phase.
    pub max_population: u64,
    /// The cells that change in a generation, on average.
    pub heat: f64,
    /// Its canonical apgcode, which starts with `ov_` if it is too large to spell out, or if its rule has more states or
    /// a longer range.
    pub apgcode: String,
    /// What it is called, if it is well known and the rule is Conway's.
    pub name: Option<&'static str>,
    /// Whether the populations and the heat come from only some of its phases, as they do if going through all would
    /// take minutes. Its period and displacement are proved all the same.
    pub is_sampled: bool,
}

impl Object {
    pub(super) fn into_identity(self) -> Identity {
        match self.period {
            _ if self.displacement != (0, 0) => Identity::Spaceship(self),
            1 => Identity::StillLife(self),
            _ => Identity::Oscillator(self),
        }
    }
}

/// A gun or a puffer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Source {
    /// The generations until it looks the same, apart from what it has made.
    pub period: u64,
    /// How far it moves in one period, rightwards and downwards.
    pub displacement: (i64, i64),
    /// The cells that one period adds, on average.
    pub growth: f64,
    /// The objects that one period adds.
    pub emits: BTreeMap<String, u64>,
    /// Whether it is a puffer that makes nothing but spaceships.
    pub is_rake: bool,
}

impl Identity {
    /// The generations until nothing new happens, if that time comes.
    pub fn lifespan(&self) -> Option<u64> {
        match self {
            Self::StillLife(_) | Self::Oscillator(_) | Self::Spaceship(_) => Some(0),
            Self::Dies { lifespan } | Self::Settles { lifespan, .. } | Self::Repeats { lifespan, .. } => {
                Some(*lifespan)
            }
            Self::Gun(_) | Self::Puffer(_) | Self::Sources(_) | Self::Unknown { .. } => None,
        }
    }
}
