//! The text of a test that tells, as it runs, what its statements do to their objects.

use super::TestBody;
use crate::program::Slot;
use crate::{Kind, Language, StatementId};

impl TestBody {
    /// The file with a call before each statement that names the variables which it reads. There is
    /// one for Java and Python.
    pub fn render_watched(&self) -> Option<Vec<u8>> {
        let (source, is_python) = (&self.file().text, self.file().language == Language::Python);
        if !is_python && self.file().language != Language::Java {
            return None;
        }
        let (mut text, mut copied) = (Vec::new(), 0);
        for id in self.program.ids() {
            let start = self.program[id].bytes.start;
            if self.holder(id).is_some() || !matches!(self.program[id].slot, Slot::Block { .. }) {
                continue;
            }
            let line = source[..start]
                .rsplit(|&byte| byte == b'\n')
                .next()
                .unwrap_or_default();
            text.extend(&source[copied..start]);
            text.extend(
                if is_python {
                    self.python_call(id)
                } else {
                    self.java_call(id)
                }
                .bytes(),
            );
            if is_python && line.trim_ascii().is_empty() {
                text.extend([b"\n", line].concat());
            } else {
                text.push(b';');
            }
            copied = start;
        }
        text.extend(&source[copied..]);
        Some(text)
    }

    /// The outermost statement that holds this one in a function or class of its own, which may run
    /// at any later time.
    pub fn holder(&self, id: StatementId) -> Option<StatementId> {
        self.holders(id).last()
    }

    /// Every statement that holds this one in such a way, the innermost first.
    pub fn holders(&self, id: StatementId) -> impl Iterator<Item = StatementId> {
        let holds_code = |&around: &StatementId| {
            matches!(
                self.program[around].kind,
                Kind::Expression | Kind::Declaration | Kind::Return
            )
        };
        self.ancestors(id).filter(holds_code)
    }

    fn python_call(&self, id: StatementId) -> String {
        let reads = self.variables(id).reads.iter();
        let reads =
            reads.map(|&variable| format!("{}: '{}'", variable.index(), self.name_of(variable)));
        let reads = Vec::from_iter(reads).join(", ");
        format!(
            "__import__('reprise_watch').at({}, {{{reads}}})",
            id.index()
        )
    }

    fn java_call(&self, id: StatementId) -> String {
        let variables = self.variables(id);
        let mut reads = variables.reads.clone();
        reads.sort();
        reads.dedup();
        let reads = reads.into_iter().filter_map(|variable| {
            let (number, name) = (variable.index(), self.name_of(variable));
            // What the statement itself assigns may have no value yet.
            let has_value =
                variables.needs.contains(&variable) && !variables.writes.contains(&variable);
            match self.is_local(variable) {
                true => has_value.then(|| format!("{number}, {name}")),
                false => Some(format!("~{number}, \"{name}\"")),
            }
        });
        let reads = Vec::from_iter(reads).join(", ");
        format!(
            "reprise.tests.Watch.at({}, this, new Object[] {{{reads}}})",
            id.index()
        )
    }
}
