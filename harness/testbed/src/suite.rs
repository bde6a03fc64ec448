//! A project's tests, and what they did before any change.

use std::ops::Index;
use std::time::Duration;

use indexmap::IndexMap;
use reprise_syntax::Statements;
use wildmatch::WildMatch;

/// A test's place in its suite.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TestId(pub(crate) usize);

impl TestId {
    /// Its number, counted from 0.
    pub fn index(self) -> usize {
        self.0
    }
}

/// How a test fares on the unchanged project.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    /// It passes every time.
    Passes,
    /// It passes the plain way, but not alone in a warm worker.
    PassesPlainly,
    /// It is skipped.
    Skipped,
    /// It fails, with this message.
    Fails(String),
    /// It has both passed and failed.
    Flaky,
}

/// A test.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Test {
    /// `package.Class#method` in Java, and pytest's own name in Python.
    pub name: String,
    /// How it fares on the unchanged project.
    pub standing: Standing,
    /// The statements that it runs when it is alone, class and module initialisers included.
    pub reach: Statements,
    /// Whether it passes only in a run of all tests, as when another group sets its stage.
    pub(crate) needs_suite: bool,
    pub(crate) steps: u64,
    /// The time of its whole group.
    pub(crate) time: Duration,
}

impl Test {
    /// Whether it passes on the unchanged project, and so can judge a variant.
    pub fn passes(&self) -> bool {
        matches!(self.standing, Standing::Passes | Standing::PassesPlainly)
    }

    /// Its class in Java and its file in Python: what runs together.
    pub fn group(&self) -> &str {
        group_of(&self.name)
    }
}

/// The file or class that starts a test's name.
pub fn group_of(name: &str) -> &str {
    let file = name.split_once("::").map(|(file, _)| file);
    file.unwrap_or_else(|| name.split(['#', '$']).next().unwrap_or(name))
}

/// The tests of a project, in the order in which they first ran.
#[derive(Debug, Clone, Default)]
pub struct Suite(pub(crate) IndexMap<String, Test>);

impl Suite {
    /// Every test.
    pub fn ids(&self) -> impl Iterator<Item = TestId> + use<> {
        (0..self.0.len()).map(TestId)
    }

    /// The test with exactly this name.
    pub fn find(&self, name: &str) -> Option<TestId> {
        self.0.get_index_of(name).map(TestId)
    }

    /// The tests that `pattern` picks. It is a name or a glob, and is compared with each test's own
    /// name. If none matches, it is compared with the classes, files and packages around them, so
    /// `test_undo*` picks the file `test_undo.py` only if no test has such a name.
    pub fn matching(&self, pattern: &str) -> Vec<TestId> {
        let pattern = pattern.trim().trim_start_matches("./");
        let glob = WildMatch::new(&dotted(pattern.trim_end_matches(".py")));
        let is_qualified = pattern.starts_with('*') || dotted(pattern).contains('.');
        let pick = |around: bool| {
            let matches = |id: &TestId| {
                parts(&dotted(&self[*id].name), around).any(|part| glob.matches(part))
            };
            self.ids().filter(matches).collect::<Vec<_>>()
        };
        let own = if is_qualified {
            Vec::new()
        } else {
            pick(false)
        };
        if own.is_empty() { pick(true) } else { own }
    }

    /// These tests by group, with the groups in the order of their first test.
    pub(crate) fn grouped(&self, tests: &[TestId]) -> IndexMap<&str, Vec<TestId>> {
        let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
        for &id in tests {
            groups.entry(self[id].group()).or_default().push(id);
        }
        groups
    }
}

impl Index<TestId> for Suite {
    type Output = Test;

    fn index(&self, id: TestId) -> &Test {
        &self.0[id.0]
    }
}

/// A name with a dot for each separator, so that `A#b`, `A::b` and `A.b` are alike.
fn dotted(name: &str) -> String {
    let (name, parameters) = name.split_at(name.find('[').unwrap_or(name.len()));
    name.replace(".py::", ".")
        .replace("::", ".")
        .replace(" > ", ".")
        .replace(" › ", ".")
        .replace("()", "")
        .replace(['#', '/', '$'], ".")
        + parameters
}

/// The last part of a dotted name, with and without its parameters; or any run of its parts.
fn parts(name: &str, around: bool) -> impl Iterator<Item = &str> {
    let parameters = name.find('[').unwrap_or(name.len());
    let dots = || name[..parameters].match_indices('.').map(|(at, _)| at);
    let starts: Vec<_> = [0].into_iter().chain(dots().map(|at| at + 1)).collect();
    let ends: Vec<_> = dots().chain([parameters, name.len()]).collect();
    let skipped = if around { 0 } else { starts.len() - 1 };
    let from = move |start| {
        ends.clone()
            .into_iter()
            .filter(move |&end| end > start)
            .map(move |end| &name[start..end])
    };
    starts.into_iter().skip(skipped).flat_map(from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_pick_tests_as_people_write_them() {
        let names = [
            "tests/test_undo.py::test_undo_twice[a.b]",
            "tests/test_undo.py::TestRedo::test_redo",
            "org.app.UndoRedoTest#testUndo",
            "org.app.UndoRedoTest$Inner#testUndoTwice",
        ];
        let test = |name: &str| Test {
            name: name.to_owned(),
            standing: Standing::Passes,
            reach: Statements::default(),
            needs_suite: false,
            steps: 0,
            time: Duration::ZERO,
        };
        let suite = Suite(
            names
                .iter()
                .map(|name| (name.to_string(), test(name)))
                .collect(),
        );
        let cases: [(&str, &[usize]); 12] = [
            ("test_undo*", &[0]),
            ("test_undo_twice", &[0]),
            ("test_undo_twice[a.b]", &[0]),
            ("tests/test_undo.py", &[0, 1]),
            ("tests/test_undo.py::TestRedo::test_redo", &[1]),
            ("TestRedo", &[1]),
            ("*UndoRedoTest*", &[2, 3]),
            ("UndoRedoTest", &[2, 3]),
            ("UndoRedoTest.testUndo", &[2]),
            (" testUndo() ", &[2]),
            ("testUndo*", &[2, 3]),
            ("Undo", &[]),
        ];
        for (pattern, expected) in cases {
            let picked: Vec<_> = suite.matching(pattern).iter().map(|id| id.0).collect();
            assert_eq!(picked, expected, "{pattern}");
        }
    }
}
