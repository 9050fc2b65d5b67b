//! An identity as JSON.

use serde_json::{Value, json};

use super::identity::{Identity, Object, Source};
use crate::analysis::speed::speed_in_a_period;

impl Identity {
    /// One JSON object, as `rpent identify --json` prints it.
    pub fn to_json(&self) -> String {
        let text = |number: u64| number.to_string();
        let moving = |mut fields: Value, displacement: (i64, i64), period: u64| {
            if displacement != (0, 0) {
                fields["displacement"] = json!([displacement.0.to_string(), displacement.1.to_string()]);
                fields["speed"] = speed_in_a_period(displacement, period).into();
            }
            fields
        };
        let object = |kind: &str, object: &Object| {
            let mut fields = json!({
                "kind": kind, "period": text(object.period), "apgcode": object.apgcode, "name": object.name,
                "min_population": text(object.min_population), "max_population": text(object.max_population),
                "heat": object.heat,
            });
            if object.is_sampled {
                fields["sampled"] = true.into();
            }
            moving(fields, object.displacement, object.period)
        };
        let source = |source: &Source| {
            let moves = source.displacement != (0, 0);
            let kind = if moves { "puffer" } else { "gun" };
            let mut fields =
                json!({"kind": kind, "period": text(source.period), "emits": source.emits, "growth": source.growth});
            if moves {
                fields["rake"] = source.is_rake.into();
            }
            moving(fields, source.displacement, source.period)
        };
        let fields = match self {
            Self::StillLife(found) => object("still_life", found),
            Self::Oscillator(found) => object("oscillator", found),
            Self::Spaceship(found) => object("spaceship", found),
            Self::Gun(found) | Self::Puffer(found) => source(found),
            Self::Sources(all) => json!({"kind": "sources", "sources": all.iter().map(source).collect::<Value>()}),
            Self::Dies { lifespan } => json!({"kind": "dies", "lifespan": text(*lifespan)}),
            Self::Settles { lifespan, population, census } => {
                json!({"kind": "settles", "lifespan": text(*lifespan), "population": text(*population), "census": census})
            }
            Self::Repeats { lifespan, population, period, displacement } => {
                let fields = json!({
                    "kind": "settles", "lifespan": text(*lifespan), "population": text(*population), "period": text(*period),
                });
                moving(fields, *displacement, *period)
            }
            Self::Unknown { searched, growth_estimate } => {
                let mut fields = json!({"kind": "unknown", "searched": text(*searched)});
                if let Some(estimate) = growth_estimate {
                    fields["growth_estimate"] = estimate.to_string().into();
                }
                fields
            }
        };
        fields.to_string()
    }
}
