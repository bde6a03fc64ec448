//! Which of the measured statements a change to one source file touches.

use std::collections::{HashMap, HashSet};

use reprise_syntax::{Program, Statement};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::suite::checksums;

/// How near a statement is to a change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Nearness {
    Changed,
    SameFunction,
    /// The file has a change that coverage cannot see.
    Suspected,
    SameFile,
    Elsewhere,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Reach {
    /// By the first line of a statement, in the file as it was measured.
    lines: HashMap<usize, Nearness>,
    /// The first changed line outside the bodies of functions, in the file as it is now.
    pub unseen: Option<usize>,
}

impl Reach {
    /// The change leads from `before` to `now`. `measured` has the checksums of a third version.
    pub fn new(path: &str, measured: &[u32], before: &[u8], now: &[u8]) -> Self {
        let (mut program, mut reach) = (Program::default(), Self::default());
        // In a file that cannot be parsed, every change is unseen.
        let _ = program.add(path, before.to_vec());
        let statements = Vec::from_iter(program.ids().map(|id| &program[id]));
        let (old, new) = (checksums(before), checksums(now));
        let (blank, mut changed, mut headed) =
            (checksums(b"")[0], Vec::<&Statement>::new(), Vec::new());
        let around = |line: usize| {
            statements
                .iter()
                .rfind(|it| it.lines[0] <= line && line <= it.lines[1])
        };
        for hunk in capture_diff_slices(Algorithm::Patience, &old, &new) {
            let (tag, gone, put) = hunk.as_tag_tuple();
            if tag == DiffTag::Equal
                || [&old[gone.clone()], &new[put.clone()]]
                    .concat()
                    .iter()
                    .all(|it| *it == blank)
            {
                continue;
            }
            let mut lines =
                Vec::from_iter(gone.clone().filter(|at| old[*at] != blank).map(|at| at + 1));
            if lines.is_empty() {
                // What is put in runs beside one of its neighbours.
                let neighbours = [gone.start, gone.end + 1];
                lines.extend(
                    neighbours
                        .into_iter()
                        .filter(|line| around(*line).is_some()),
                );
                lines.extend(lines.is_empty().then_some(gone.start));
            }
            for line in lines {
                let next = statements.partition_point(|it| it.lines[0] <= line);
                let (last, next) = (statements[..next].last(), statements.get(next));
                let is_between = last
                    .zip(next)
                    .is_some_and(|(last, next)| last.body == next.body);
                match around(line).or(next.filter(|_| is_between)) {
                    Some(statement) => changed.push(statement),
                    None => {
                        reach.unseen.get_or_insert(put.start + 1);
                        // It may be the head of the next function.
                        headed.extend(next.map(|it| it.body));
                    }
                }
            }
        }
        let bodies = HashSet::<_>::from_iter(changed.iter().map(|it| it.body).chain(headed));
        let beside = statements.iter().filter(|it| bodies.contains(&it.body));
        let beside = beside.map(|it| (*it, Nearness::SameFunction));
        let changed = changed.into_iter().map(|it| (it, Nearness::Changed));
        let places = measured_lines(&old, measured);
        let followed = beside
            .chain(changed)
            .filter_map(|(it, nearness)| Some((*places.get(&it.lines[0])?, nearness)));
        reach.lines.extend(followed);
        reach
    }

    pub fn has_changed_statement(&self) -> bool {
        self.lines.values().any(|it| *it == Nearness::Changed)
    }

    pub fn of(&self, line: usize) -> Nearness {
        let rest = self
            .unseen
            .map_or(Nearness::SameFile, |_| Nearness::Suspected);
        self.lines.get(&line).copied().unwrap_or(rest)
    }
}

/// For each line that was there when the suite was measured, its number then. One that has been
/// rewritten since takes the place of what it replaced.
fn measured_lines(now: &[u32], measured: &[u32]) -> HashMap<usize, usize> {
    let hunks = capture_diff_slices(Algorithm::Patience, now, measured);
    let pairs = hunks
        .iter()
        .flat_map(|hunk| hunk.old_range().zip(hunk.new_range()));
    pairs.map(|(now, then)| (now + 1, then + 1)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const MEASURED: &str = "RATE = 2\n\ndef f(x):\n    y = x\n    return max(\n        y, 1)\n\ndef g(x):\n    return x\n";

    /// The nearness of the statements at the measured lines 4, 5 and 9, after the code has moved down.
    fn nearness(old: &str, new: &str) -> ([Nearness; 3], Option<usize>) {
        let before = format!("import os\r\nimport re\n{MEASURED}");
        let now = before.replacen(old, new, 1);
        let reach = Reach::new(
            "a.py",
            &checksums(MEASURED.as_bytes()),
            before.as_bytes(),
            now.as_bytes(),
        );
        ([4, 5, 9].map(|line| reach.of(line)), reach.unseen)
    }

    #[test]
    fn a_change_is_followed_back_to_the_measured_lines() {
        use Nearness::*;
        assert_eq!(
            nearness("y, 1", "y, 2"),
            ([SameFunction, Changed, SameFile], None)
        );
        assert_eq!(
            nearness("    return x", "    x += 1\n    return x"),
            ([SameFile, SameFile, Changed], None)
        );
        assert_eq!(
            nearness("def g(x)", "def g(x=1)"),
            ([Suspected, Suspected, SameFunction], Some(10))
        );
        assert_eq!(nearness("RATE = 2", "RATE = 3").1, Some(3));
        assert_eq!(nearness("y = x\n", "y = x\n\n"), ([SameFile; 3], None));
    }
}
