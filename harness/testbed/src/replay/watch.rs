//! What each statement of a test did to the objects that it names, as `reprise_watch.py` and
//! `Watch.java` tell it: a line `EFFECT STATEMENT VARIABLE` for each fact, and `calls`.

use std::collections::HashMap;
use std::fs;

use reprise_syntax::{StatementId, Variable};

use crate::workspace::Workspace;

/// What a statement did to a variable's object. Of several rounds, the last one listed here counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// The variable holds a number, a text, a class or a module.
    Value,
    /// Nothing in the object changed.
    Same,
    /// Nothing changed in those of its parts that can be seen.
    Opaque,
    /// Something in it changed.
    Changed,
}

/// What a watched run showed.
#[derive(Debug, Default)]
pub struct Effects {
    effects: HashMap<(usize, usize), Effect>,
    calls_code: bool,
}

impl Effects {
    pub(super) fn take(copy: &Workspace) -> Self {
        let (text, mut seen) = (
            fs::read_to_string(copy.watch_file()).unwrap_or_default(),
            Self::default(),
        );
        for line in text.lines() {
            let words = Vec::from_iter(line.split(' '));
            let effect = match words[0] {
                "value" => Effect::Value,
                "same" => Effect::Same,
                "opaque" => Effect::Opaque,
                _ => Effect::Changed,
            };
            if let [_, statement, variable] = words[..]
                && let (Ok(statement), Ok(variable)) = (statement.parse(), variable.parse())
            {
                let known = seen.effects.entry((statement, variable)).or_insert(effect);
                *known = effect.max(*known);
            }
            seen.calls_code |= line == "calls";
        }
        _ = fs::remove_file(copy.watch_file());
        seen
    }

    /// None if the statement did not run to its end, or could not be watched.
    pub fn of(&self, statement: StatementId, variable: Variable) -> Option<Effect> {
        self.effects
            .get(&(statement.index(), variable.index()))
            .copied()
    }

    /// Whether the test ran more than its own statements, built-in types and its framework.
    pub fn calls_code(&self) -> bool {
        self.calls_code
    }
}
