//! A page's requests to the studio, saved states among them, with a zero byte between each two.
#![no_main]

use std::cell::Cell;
use std::time::Duration;

use rpent::{Options, Pattern, Reader};
use rpent_studio::{Host, Opening, Studio};

/// Its clock runs as it is read, and its user stops whatever is slow.
struct Impatient(Cell<Duration>);

impl Host for Impatient {
    fn now(&self) -> Duration {
        self.0.replace(self.0.get() + Duration::from_millis(2))
    }

    fn is_interrupted(&self) -> bool {
        true
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let host = Impatient(Cell::default());
    let opening = Opening::Pattern(Box::new(Pattern::builtin("glider").unwrap()));
    let mut studio = Studio::new(opening, Reader::new(), Options::new().threads(1).max_memory(64 << 20)).unwrap();
    studio.start(None, &host).unwrap();
    for request in bytes.split(|&byte| byte == 0) {
        let reply = studio.answer(request, &host);
        assert!(reply.starts_with(b"{\"value\":") || reply.starts_with(b"{\"fault\":"));
        studio.work(&host);
    }
    studio.status();
});
