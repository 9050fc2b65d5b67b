//! A stored census must come back the same, and have a report. So must a seed.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(seed) = text.parse::<rpent::Seed>() {
        assert_eq!(seed.to_string().parse::<rpent::Seed>().unwrap(), seed);
    }
    if let Ok(census) = rpent::Census::from_json(text) {
        assert_eq!(rpent::Census::from_json(&census.to_json()).unwrap(), census);
        assert!(census.report().to_string().starts_with(&census.soups().to_string()));
    }
});
