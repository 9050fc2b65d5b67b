//! An identity in words.

use std::collections::BTreeMap;
use std::fmt;

use num_integer::Integer;

use super::identity::{Identity, Object};
use crate::analysis::names::common_name;
use crate::rule::Rule;

impl Identity {
    /// A summary on the first line, and details below it. Objects get their common names if `rule`
    /// is Conway's.
    pub fn describe(&self, rule: &Rule) -> String {
        Description { identity: self, is_life: rule.is_life(), is_binary: rule.is_binary() }.to_string()
    }
}

/// A speed as the field writes it: `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6`.
pub fn speed((dx, dy): (i64, i64), period: u64) -> String {
    let far = dx.unsigned_abs().max(dy.unsigned_abs());
    let near = dx.unsigned_abs().min(dy.unsigned_abs());
    if near != 0 && near != far {
        return format!("({far},{near})c/{period}");
    }
    let common = far.gcd(&period);
    let unless_one = |number: u64, prefix: &str| if number == 1 { String::new() } else { format!("{prefix}{number}") };
    let direction = if near == 0 { "orthogonal" } else { "diagonal" };
    format!("{}c{} {direction}", unless_one(far / common, ""), unless_one(period / common, "/"))
}

struct Description<'a> {
    identity: &'a Identity,
    is_life: bool,
    /// Under other rules a pattern is followed only as a whole, with or without a grid.
    is_binary: bool,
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
                write!(f, "still life{place}, with population {population}")
            }
            Identity::Repeats { lifespan, population, period: 1 } => {
                write!(f, "becomes a still life{place} after {}, with population {population}", generations(*lifespan))
            }
            Identity::Repeats { lifespan, population, period } => {
                write!(f, "repeats with period {period} after {}, with population {population}", generations(*lifespan))
            }
            Identity::Unknown { searched } if !self.is_binary => {
                write!(f, "not shown to repeat within {}", generations(*searched))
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
