//! The lists of what the release offered, a line for each thing.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::scratch::REPRISE;

pub type Offered = BTreeSet<String>;

/// Checks that today's program offers all that is in the list `name`. With `$RELEASED` as the path
/// of a released binary, a list that is missing is first recorded from that.
pub fn still_offers(name: &str, offered: fn(&str) -> Offered) {
    let list =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/released/0.1.0/{name}.txt"));
    if let Ok(released) = std::env::var("RELEASED")
        && !list.exists()
    {
        let lines = offered(&released).into_iter().map(|line| line + "\n");
        fs::write(&list, lines.collect::<String>()).unwrap();
    }
    let (recorded, today) = (fs::read_to_string(list).unwrap(), offered(REPRISE));
    let lost = Vec::from_iter(recorded.lines().filter(|line| !today.contains(*line)));
    assert!(!recorded.is_empty() && lost.is_empty(), "gone: {lost:#?}");
}
