//! A rule's canonical spelling must mean the same rule.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(rule) = text.parse::<rpent::Rule>() {
        assert_eq!(rule.to_string().parse::<rpent::Rule>().unwrap(), rule);
    }
});
