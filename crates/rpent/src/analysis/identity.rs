//! What a pattern turned out to be, as a value, in words and as JSON.

use std::collections::BTreeMap;
use std::fmt;

use num_integer::Integer;
use serde_json::{Value, json};

use super::names::common_name;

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
    /// On a board or a bounded grid, it falls into a cycle.
    #[non_exhaustive]
    Repeats {
        /// The generations until the first state that recurs.
        lifespan: u64,
        /// The population then.
        population: u64,
        /// The length of the cycle.
        period: u64,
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
    },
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
    /// Its canonical apgcode, which starts with `ov_` if it is too large to spell out.
    pub apgcode: String,
    /// What it is called, if it is well known and the rule is Conway's.
    pub name: Option<&'static str>,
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
}

/// A speed as the field writes it: `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6`.
fn speed((dx, dy): (i64, i64), period: u64) -> String {
    let (far, near) = (dx.unsigned_abs().max(dy.unsigned_abs()), dx.unsigned_abs().min(dy.unsigned_abs()));
    if near != 0 && near != far {
        return format!("({far},{near})c/{period}");
    }
    let common = far.gcd(&period);
    let unless_one = |number: u64, prefix: &str| if number == 1 { String::new() } else { format!("{prefix}{number}") };
    let direction = if near == 0 { "orthogonal" } else { "diagonal" };
    format!("{}c{} {direction}", unless_one(far / common, ""), unless_one(period / common, "/"))
}

impl Identity {
    /// The generations until nothing new happens, if that time comes.
    pub fn lifespan(&self) -> Option<u64> {
        match self {
            Self::StillLife(_) | Self::Oscillator(_) | Self::Spaceship(_) => Some(0),
            Self::Dies { lifespan } | Self::Settles { lifespan, .. } | Self::Repeats { lifespan, .. } => {
                Some(*lifespan)
            }
            Self::Gun(_) | Self::Puffer(_) | Self::Unknown { .. } => None,
        }
    }

    /// One JSON object, as `rpent identify --json` prints it.
    pub fn to_json(&self) -> String {
        let text = |number: u64| number.to_string();
        let moving = |mut fields: Value, displacement: (i64, i64), period: u64| {
            if displacement != (0, 0) {
                fields["displacement"] = json!([displacement.0.to_string(), displacement.1.to_string()]);
                fields["speed"] = speed(displacement, period).into();
            }
            fields
        };
        let object = |kind: &str, object: &Object| {
            let fields = json!({
                "kind": kind, "period": text(object.period), "apgcode": object.apgcode, "name": object.name,
                "min_population": text(object.min_population), "max_population": text(object.max_population),
                "heat": object.heat,
            });
            moving(fields, object.displacement, object.period)
        };
        let source = |kind: &str, source: &Source| {
            let fields =
                json!({"kind": kind, "period": text(source.period), "emits": source.emits, "growth": source.growth});
            moving(fields, source.displacement, source.period)
        };
        let fields = match self {
            Self::StillLife(found) => object("still_life", found),
            Self::Oscillator(found) => object("oscillator", found),
            Self::Spaceship(found) => object("spaceship", found),
            Self::Gun(found) => source("gun", found),
            Self::Puffer(found) => source("puffer", found),
            Self::Dies { lifespan } => json!({"kind": "dies", "lifespan": text(*lifespan)}),
            Self::Settles { lifespan, population, census } => {
                json!({"kind": "settles", "lifespan": text(*lifespan), "population": text(*population), "census": census})
            }
            Self::Repeats { lifespan, population, period } => {
                json!({"kind": "settles", "lifespan": text(*lifespan), "population": text(*population), "period": text(*period)})
            }
            Self::Unknown { searched } => json!({"kind": "unknown", "searched": text(*searched)}),
        };
        fields.to_string()
    }

    /// A summary on the first line, and details below it. Objects get their common names if `rule`
    /// is Conway's.
    pub fn describe(&self, rule: &crate::Rule) -> String {
        Description { identity: self, is_life: rule.is_life() }.to_string()
    }
}

struct Description<'a> {
    identity: &'a Identity,
    is_life: bool,
}

fn generations(count: u64) -> String {
    format!("{count} generation{}", if count == 1 { "" } else { "s" })
}

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

impl Description<'_> {
    fn name(&self, code: &str) -> Option<&'static str> {
        common_name(code).filter(|_| self.is_life)
    }

    fn list(&self, f: &mut fmt::Formatter<'_>, counts: &BTreeMap<String, u64>) -> fmt::Result {
        let mut counts: Vec<_> = counts.iter().collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        counts.into_iter().try_for_each(|(code, count)| match self.name(code) {
            Some(name) => write!(f, "\n{count:>7}  {name} ({code})"),
            None => write!(f, "\n{count:>7}  {code}"),
        })
    }
}

impl fmt::Display for Description<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.identity {
            Identity::StillLife(object) | Identity::Oscillator(object) | Identity::Spaceship(object) => {
                let Object { period, displacement: (dx, dy), min_population: least, max_population: most, .. } =
                    *object;
                object.name.map_or(Ok(()), |name| write!(f, "{name}: "))?;
                match self.identity {
                    Identity::StillLife(_) => write!(f, "still life"),
                    Identity::Oscillator(_) => write!(f, "oscillator of period {period}"),
                    _ => write!(
                        f,
                        "{} spaceship of period {period}\ndisplacement  ({dx}, {dy})",
                        speed((dx, dy), period)
                    ),
                }?;
                write!(f, "\npopulation    {least}")?;
                if most > least {
                    write!(f, " to {most}")?;
                }
                write!(f, "\nheat          {}\napgcode       {}", rounded(object.heat), object.apgcode)
            }
            Identity::Gun(source) | Identity::Puffer(source) => {
                let only_product =
                    source.emits.keys().next().filter(|_| source.emits.len() == 1).and_then(|code| self.name(code));
                write!(f, "period-{} ", source.period)?;
                match (self.identity, only_product) {
                    (Identity::Puffer(_), _) => {
                        write!(f, "puffer, moving at {}", speed(source.displacement, source.period))
                    }
                    (_, Some(name)) => write!(f, "{name} gun"),
                    _ => write!(f, "gun"),
                }?;
                write!(f, "\neach period adds {} cells:", rounded(source.growth))?;
                self.list(f, &source.emits)
            }
            Identity::Dies { lifespan: 0 } => write!(f, "empty"),
            Identity::Dies { lifespan } => write!(f, "dies after {}", generations(*lifespan)),
            Identity::Settles { lifespan, population, census } => {
                write!(f, "settles after {}, with population {population}", generations(*lifespan))?;
                self.list(f, census)
            }
            Identity::Repeats { lifespan: 0, population, period: 1 } => {
                write!(f, "still life on its grid, with population {population}")
            }
            Identity::Repeats { lifespan, population, period: 1 } => {
                write!(
                    f,
                    "becomes a still life on its grid after {}, with population {population}",
                    generations(*lifespan)
                )
            }
            Identity::Repeats { lifespan, population, period } => {
                write!(f, "repeats with period {period} after {}, with population {population}", generations(*lifespan))
            }
            Identity::Unknown { searched } => write!(f, "not settled within {}", generations(*searched)),
        }
    }
}

#[test]
fn speeds_are_written_as_the_field_writes_them() {
    let speeds = [((1, -1), 4), ((-2, 0), 4), ((0, 2), 5), ((-1, 2), 6), ((1, 0), 1)]
        .map(|(shift, period)| speed(shift, period));
    assert_eq!(speeds, ["c/4 diagonal", "c/2 orthogonal", "2c/5 orthogonal", "(2,1)c/6", "c orthogonal"]);
}
