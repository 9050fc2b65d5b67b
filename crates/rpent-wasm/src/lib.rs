//! The studio, for the worker of the static site. `scripts/build-site` builds it.

use std::time::Duration;

use rpent::{Options, Reader};
use rpent_studio::{Host, Opening};
use wasm_bindgen::prelude::*;

const MILLISECONDS_PER_SECOND: f64 = 1000.0;

#[wasm_bindgen]
extern "C" {
    /// What the worker lends to the studio.
    pub type Worker;

    /// In milliseconds.
    #[wasm_bindgen(method, js_name = now)]
    fn milliseconds(this: &Worker) -> f64;

    #[wasm_bindgen(method, js_name = isInterrupted)]
    fn has_been_interrupted(this: &Worker) -> bool;
}

impl Host for Worker {
    fn now(&self) -> Duration {
        Duration::from_secs_f64(self.milliseconds() / MILLISECONDS_PER_SECOND)
    }

    fn is_interrupted(&self) -> bool {
        self.has_been_interrupted()
    }
}

/// See [`rpent_studio::Studio`].
#[wasm_bindgen]
pub struct Studio(rpent_studio::Studio);

#[wasm_bindgen]
impl Studio {
    /// One that opens on something worth watching.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Self, JsError> {
        Ok(Self(rpent_studio::Studio::new(Opening::Welcome, Reader::new(), Options::new())?))
    }

    /// The reply to a request.
    pub fn answer(&mut self, request: &[u8], worker: &Worker) -> Vec<u8> {
        self.0.answer(request, worker)
    }

    /// Does a slice of work, and gives the milliseconds until the next, if there is one.
    pub fn work(&mut self, worker: &Worker) -> Option<f64> {
        self.0.work(worker).map(|wait| wait.as_secs_f64() * MILLISECONDS_PER_SECOND)
    }
}
