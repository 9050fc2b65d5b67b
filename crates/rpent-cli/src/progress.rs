//! Shows how a long run is going, and says early if it will take hours.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, MultiProgress, ProgressBar, ProgressStyle};
use num_traits::ToPrimitive;
use rpent::{BigUint, Progress};

use crate::failure::say;

const QUIET_START: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);
/// The pace is measured from the end of the quiet start until this time.
const FORECAST_AT: Duration = Duration::from_millis(2000);
/// A run with more than this many seconds to go is warned about.
const LONG_RUN: f64 = 3600.0;
const SECONDS_IN_A_YEAR: f64 = 31_557_600.0;
/// From here on, years are written with an exponent.
const MANY_YEARS: f64 = 1e4;
const BAR_STEPS: u64 = 1000;

/// The foot of the terminal, where the bar is drawn. Off a terminal nothing is.
static FOOT: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Writes a line to standard error without breaking up the bar.
pub fn say_above_meter(line: &str) {
    FOOT.suspend(|| say(line));
}

pub struct Meter {
    unit: &'static str,
    started: Instant,
    next_update: Duration,
    bar: Option<ProgressBar>,
    first_reading: Option<(Duration, f64)>,
    /// The run has no time limit, and has not been warned about.
    may_forecast: bool,
    is_endless: bool,
}

fn as_f64(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::MAX)
}

impl Meter {
    pub fn new(unit: &'static str, may_forecast: bool) -> Self {
        let started = Instant::now();
        Self {
            unit,
            started,
            next_update: QUIET_START,
            bar: None,
            first_reading: None,
            may_forecast,
            is_endless: false,
        }
    }

    pub fn endless(unit: &'static str) -> Self {
        let mut meter = Self::new(unit, false);
        meter.is_endless = true;
        meter
    }

    pub fn update(&mut self, progress: &Progress) {
        let elapsed = self.started.elapsed();
        if elapsed < self.next_update {
            return;
        }
        self.next_update = elapsed + REFRESH;
        let bar = self.bar.get_or_insert_with(|| {
            let template = if self.is_endless { "{elapsed:>3} {wide_msg}" } else { "{elapsed:>3} {bar:24} {wide_msg}" };
            let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
            FOOT.add(ProgressBar::new(BAR_STEPS).with_style(style))
        });
        let done = as_f64(&progress.done);
        let total = as_f64(&progress.total);
        let (then, done_then) = *self.first_reading.get_or_insert((elapsed, done));
        let pace = (done - done_then) / (elapsed - then).as_secs_f64();
        let of_total = if self.is_endless { String::new() } else { format!(" of {}", progress.total) };
        // HashLife's pace so far says nothing of its pace now.
        let has_pace = pace >= 1.0 && !progress.accelerates;
        let rate = if has_pace { format!(", {pace:.0} a second") } else { String::new() };
        bar.set_message(format!("{}{of_total} {}{rate}", progress.done, self.unit));
        bar.set_position((BAR_STEPS as f64 * done / total) as u64);

        let seconds_left = (total - done) / pace;
        if self.may_forecast
            && elapsed >= FORECAST_AT
            && !progress.accelerates
            && done > done_then
            && seconds_left > LONG_RUN
        {
            self.may_forecast = false;
            let years = seconds_left / SECONDS_IN_A_YEAR;
            let left = if years < MANY_YEARS {
                HumanDuration(Duration::from_secs_f64(seconds_left)).to_string()
            } else {
                format!("{years:.0e} years")
            };
            say_above_meter(&format!(
                "note: at this pace the run will take about {left}; --timeout or Ctrl-C stops it"
            ));
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}
