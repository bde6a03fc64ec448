//! How far a run has come: a bar on a terminal, and otherwise an occasional line.

use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use reprise_experiment::{Record, Status};

use crate::output;

const LINE_INTERVAL: Duration = Duration::from_secs(30);

pub struct Progress {
    bar: ProgressBar,
    total: usize,
    ended: usize,
    failed: usize,
    started: Instant,
    last_line: Instant,
}

impl Progress {
    pub fn start(total: usize) -> Self {
        let style =
            ProgressStyle::with_template("{elapsed_precise} [{wide_bar}] {pos}/{len} {msg}");
        let style = style.expect("the template is valid").progress_chars("=> ");
        let bar = ProgressBar::new(total as u64).with_style(style);
        bar.enable_steady_tick(Duration::from_millis(250));
        Self {
            bar,
            total,
            ended: 0,
            failed: 0,
            started: Instant::now(),
            last_line: Instant::now(),
        }
    }

    pub fn advance(&mut self, record: &Record) {
        self.ended += 1;
        self.failed += usize::from(record.status != Status::Ok);
        // From the whole run, since trials of very different lengths come in streaks.
        let left = self
            .started
            .elapsed()
            .mul_f64((self.total - self.ended) as f64 / self.ended as f64);
        let state = format!("{} failed, about {} left", self.failed, HumanDuration(left));
        if self.bar.is_hidden() && self.last_line.elapsed() >= LINE_INTERVAL {
            output::message(&format!("{}/{} trials, {state}", self.ended, self.total));
            self.last_line = Instant::now();
        }
        self.bar.set_message(state);
        self.bar.inc(1);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
