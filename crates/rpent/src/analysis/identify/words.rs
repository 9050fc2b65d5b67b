//! An identity in words.

use std::collections::BTreeMap;
use std::fmt;

use super::identity::{GrowthEstimate, Identity, Object, Source};
use crate::analysis::grower::Grower;
use crate::analysis::names::common_name;
use crate::analysis::speed::speed;
use crate::number::counted;
use crate::rule::Rule;

impl Identity {
    /// A summary on the first line, and details below it. Objects get their common names if `rule`
    /// is Conway's.
    pub fn describe(&self, rule: &Rule) -> String {
        Description { identity: self, is_life: rule.is_life(), is_binary: rule.is_binary() }.to_string()
    }
}

/// `linear` or `quadratic`.
impl fmt::Display for GrowthEstimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Linear => "linear",
            Self::Quadratic => "quadratic",
        })
    }
}

struct Description<'a> {
    identity: &'a Identity,
    is_life: bool,
    /// Under other rules a pattern is followed only as a whole, with or without a grid.
    is_binary: bool,
}

fn generations(count: u64) -> String {
    counted(count, "generation")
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

    fn source(&self, f: &mut fmt::Formatter<'_>, source: &Source) -> fmt::Result {
        let only_product = source.emits.keys().next().filter(|_| source.emits.len() == 1);
        let Source { period, displacement, is_rake, .. } = *source;
        match only_product.and_then(|code| self.name(code)).filter(|_| displacement == (0, 0)) {
            Some(name) => write!(f, "period-{period} {name} gun"),
            None => write!(f, "{}", Grower { period, displacement, is_rake }),
        }?;
        write!(f, "\neach period adds {} cells:", rounded(source.growth))?;
        self.list(f, &source.emits)
    }
}

impl fmt::Display for Description<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = if self.is_binary { " on its grid" } else { "" };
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
                let caveat = if object.is_sampled { " (in a sample of its phases)" } else { "" };
                write!(f, "{caveat}\nheat          {}{caveat}", rounded(object.heat))?;
                write!(f, "\napgcode       {}", object.apgcode)
            }
            Identity::Gun(source) | Identity::Puffer(source) => self.source(f, source),
            Identity::Sources(sources) => {
                write!(f, "set of {} guns or puffers that go different ways", sources.len())?;
                sources.iter().try_for_each(|source| writeln!(f, "\n").and_then(|()| self.source(f, source)))
            }
            Identity::Dies { lifespan: 0 } => write!(f, "empty"),
            Identity::Dies { lifespan } => write!(f, "dies after {}", generations(*lifespan)),
            Identity::Settles { lifespan, population, census } => {
                write!(f, "settles after {}, with population {population}", generations(*lifespan))?;
                self.list(f, census)
            }
            Identity::Repeats { lifespan, population, period, displacement } if *displacement != (0, 0) => {
                write!(f, "becomes a {} spaceship of period {period}", speed(*displacement, *period))?;
                write!(f, " after {}, with population {population}", generations(*lifespan))
            }
            Identity::Repeats { lifespan: 0, population, period: 1, .. } => {
                write!(f, "still life{place}, with population {population}")
            }
            Identity::Repeats { lifespan, population, period: 1, .. } => {
                write!(f, "becomes a still life{place} after {}, with population {population}", generations(*lifespan))
            }
            Identity::Repeats { lifespan, population, period, .. } => {
                write!(f, "repeats with period {period} after {}, with population {population}", generations(*lifespan))
            }
            Identity::Unknown { searched, growth_estimate } => {
                let verdict = if self.is_binary { "not settled" } else { "not shown to repeat" };
                write!(f, "{verdict} within {}", generations(*searched))?;
                growth_estimate.map_or(Ok(()), |law| write!(f, "\nestimate, not proved: its growth so far is {law}"))
            }
        }
    }
}
