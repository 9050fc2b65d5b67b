//! A page's requests to the studio, saved states among them, with a zero byte between each two.
#![no_main]

use std::cell::Cell;
use std::time::Duration;

use rpent::{Options, Pattern, Reader};
use rpent_studio::{Host, Opening, Studio};

const TICK: Duration = Duration::from_millis(2);
/// Enough for small jobs to run to their end.
const POLLS_PER_REQUEST: u32 = 100;

/// Its clock runs as it is read, and its user stops whatever is slow.
#[derive(Default)]
struct Impatient {
    time: Cell<Duration>,
    polls: Cell<u32>,
}

impl Host for Impatient {
    fn now(&self) -> Duration {
        self.time.replace(self.time.get() + TICK)
    }

    fn is_interrupted(&self) -> bool {
        self.polls.replace(self.polls.get() + 1) >= POLLS_PER_REQUEST
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let host = Impatient::default();
    let opening = Opening::Pattern(Box::new(Pattern::builtin("glider").unwrap()));
    let mut studio = Studio::new(opening, Reader::new(), Options::new().threads(1).max_memory(64 << 20)).unwrap();
    studio.start(None, &host).unwrap();
    for request in bytes.split(|&byte| byte == 0) {
        host.polls.set(0);
        let reply = studio.answer(request, &host);
        assert!(reply.starts_with(b"{\"value\":") || reply.starts_with(b"{\"fault\":"));
        studio.work(&host);
    }
    studio.status();
});
