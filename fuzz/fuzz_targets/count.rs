//! A count in plain digits must mean the same count.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(count) = rpent::parse_count(text) {
        assert_eq!(rpent::parse_count(&count.to_string()).unwrap(), count);
    }
});
