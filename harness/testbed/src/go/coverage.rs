//! Counts from a profile of `go test -covermode=count`, which has a line for each basic block.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

use regex::regex;
use reprise_syntax::Level;

use crate::measure::Count;

/// Each block is a branch, and each of its lines that has code a statement.
pub(super) fn read(profile: &str, module: &str, root: &Path) -> Vec<Count> {
    let (mut counts, mut sources) = (Vec::new(), HashMap::new());
    let mut lines = BTreeMap::<_, u64>::new();
    for block in regex!(r"(?m)^(.+):(\d+)\.(\d+),(\d+)\.\d+ \d+ (\d+)$").captures_iter(profile) {
        let [first, column, last, times] = [2, 3, 4, 5].map(|at| block[at].parse().unwrap_or(0));
        let Some(file) = block[1].strip_prefix(module).filter(|_| times > 0) else {
            continue;
        };
        let path = root.join(file.trim_start_matches('/'));
        let source: &Vec<_> = sources.entry(path.clone()).or_insert_with(|| {
            let text = fs::read_to_string(&path).unwrap_or_default();
            text.lines().map(str::to_owned).collect()
        });
        let text = |line: usize| source.get(line.wrapping_sub(1)).map_or("", String::as_str);
        let count = |level, suffix| Count {
            path: path.clone(),
            level,
            line: first,
            suffix,
            times: times as u64,
        };
        counts.push(count(Level::Branch, format!(" block {column}")));
        let head = regex!(r"^func (?:\(.*?\) )?(\w+)[^{]*$")
            .captures(text(first).get(..column - 1).unwrap_or_default());
        counts.extend(head.map(|head| count(Level::Function, format!(" {}", &head[1]))));
        for line in (first..=last)
            .filter(|&line| !regex!(r"^\s*(\}?$|//)|^func .*\{$").is_match(text(line)))
        {
            // The line of an `if` is in the block before it, and in the one that it opens.
            let known = lines.entry((path.clone(), line)).or_default();
            *known = (times as u64).max(*known);
        }
    }
    counts.extend(lines.into_iter().map(|((path, line), times)| Count {
        path,
        level: Level::Statement,
        line,
        suffix: String::new(),
        times,
    }));
    counts
}
