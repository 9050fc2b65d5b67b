//! An identity as JSON.

use serde_json::{Value, json};

use super::identity::{Identity, Object, Source};
use super::words::speed;

impl Identity {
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
}
