//! Counts from a tracefile of LCOV, as `man geninfo` describes it. Its statements are lines.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use reprise_syntax::Level;

use super::Count;

/// The paths in it start at `folder`, unless they are absolute.
pub(crate) fn read(text: &str, folder: &Path) -> Vec<Count> {
    let (mut counts, mut path) = (Vec::new(), PathBuf::new());
    // Functions may share a name, and then their counts come in their order.
    let mut starts = HashMap::<&str, Vec<&str>>::new();
    for (key, value) in text.lines().filter_map(|line| line.split_once(':')) {
        let (first, rest) = value.split_once(',').unwrap_or((value, ""));
        let (level, line, suffix, times) = match key {
            "SF" => {
                (path, starts) = (folder.join(value), HashMap::new());
                continue;
            }
            "FN" => {
                starts.entry(rest).or_default().insert(0, first);
                continue;
            }
            "FNDA" => {
                let line = starts.get_mut(rest).and_then(Vec::pop);
                (
                    Level::Function,
                    line.unwrap_or_default(),
                    format!(" {rest}"),
                    first,
                )
            }
            "DA" => (
                Level::Statement,
                first,
                String::new(),
                rest.split(',').next().unwrap_or(rest),
            ),
            "BRDA" => {
                let (branch, times) = rest.rsplit_once(',').unwrap_or_default();
                (Level::Branch, first, format!(" branch {branch}"), times)
            }
            _ => continue,
        };
        if let (Ok(line), Ok(times)) = (line.parse(), times.parse()) {
            let path = path.clone();
            counts.push(Count {
                path,
                level,
                line,
                suffix,
                times,
            });
        }
    }
    counts
}
