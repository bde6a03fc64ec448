//! Simulated and live runs for the terminal.

use std::fmt::Write;

use reprise_allocate::{LiveRun, Simulation};
use reprise_document::one_line;

/// The tests that raised reliability, and the totals.
pub fn simulation(run: &Simulation, faults: usize) -> String {
    let mut reliability = run.initial_reliability;
    let mut text = format!(
        " Tests  Reliability  Raised by\n{:>6}  {reliability:>11.4}\n",
        0
    );
    for ((test, &after), number) in run.order.iter().zip(&run.reliability).zip(1..) {
        if after > std::mem::replace(&mut reliability, after) {
            let _ = writeln!(text, "{number:>6}  {after:>11.4}  {test}");
        }
    }
    let reached = run
        .tests_to_max_reliability
        .map_or("not reached".to_owned(), |tests| tests.to_string());
    let _ = writeln!(text, "\nTests to maximum reliability: {reached}");
    let _ = writeln!(
        text,
        "Faults revealed: {} of {faults}, in {} tests",
        run.faults_revealed,
        run.order.len()
    );
    let _ = writeln!(text, "Area under the reliability curve: {:.4}", run.area);
    if let Some(apfd) = run.apfd {
        let _ = writeln!(text, "APFD: {apfd:.4}");
    }
    text
}

pub fn live(run: &LiveRun, tests: usize) -> String {
    let mut text = String::new();
    for failure in &run.failures {
        let _ = writeln!(text, "FAILED {}", failure.test);
        let lines: Vec<_> = failure.message.lines().collect();
        for line in &lines[lines.len().saturating_sub(3)..] {
            let _ = writeln!(text, "    {}", one_line(line));
        }
    }
    let (ran, failed, estimate) = (run.order.len(), run.failures.len(), run.estimate);
    let _ = writeln!(
        text,
        "{ran} of {tests} tests ran and {failed} failed (stopped: {})",
        run.stopped
    );
    let _ = writeln!(
        text,
        "Reliability: {:.4}, with a 95% interval of {:.4} to {:.4}",
        estimate.reliability, estimate.low, estimate.high
    );
    text
}
