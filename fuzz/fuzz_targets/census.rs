//! A stored census must come back the same.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(census) = rpent::Census::from_json(text) {
        assert_eq!(rpent::Census::from_json(&census.to_json()).unwrap(), census);
    }
});
