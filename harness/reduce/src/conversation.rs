//! An outside tool as the search of a reduction or an adaptation. It proposes removals, and the
//! oracle of our own searches judges and counts them.

use reprise_syntax::{Program, StatementId, Tree};
use reprise_trial::{Reply, Result, Rival, Row, Stopped};
use serde_json::{Value, json};

use crate::search::{Halt, Oracle, Search};

/// What a rival is told of each statement, in the order of their ids.
pub(crate) fn statements(program: &Program) -> Vec<Value> {
    let describe = |id: StatementId| {
        json!({
            "id": id.index(),
            "depth": program.depth(id),
            "file": program.files()[program[id].file].path,
            "lines": program[id].lines,
            "text": program.text(id),
        })
    };
    program.ids().map(describe).collect()
}

/// Lets `rival` drive `search` over `statements`, and says why it ended.
pub(crate) fn converse<O: Oracle, T: Tree>(
    rival: &mut dyn Rival,
    mut task: Row,
    statements: Vec<Value>,
    search: &mut Search<O, T>,
) -> Result<Stopped> {
    let count = statements.len();
    task.insert("statements".to_owned(), statements.into());
    rival.converse(task, &mut |question| {
        let keeps = question.get("remove").is_some();
        let listed = question[if keeps { "remove" } else { "check" }].as_array();
        let listed = listed.ok_or("a question has `remove` or `check`, with a list of ids")?;
        let id = |id: &Value| match id.as_u64() {
            Some(index) if index < count as u64 => Ok(StatementId::new(index as usize)),
            _ => Err(format!(
                "the tool asked about {id}, which is no statement's id"
            )),
        };
        let ids = listed.iter().map(id).collect::<Result<Vec<_>, _>>()?;
        Ok(match answer(search, ids, keeps) {
            Ok(answer) => Reply::Answer(answer),
            Err(halt) => Reply::Stop(Halt::reason(Err(halt))?),
        })
    })
}

fn answer<O: Oracle, T: Tree>(
    search: &mut Search<O, T>,
    mut ids: Vec<StatementId>,
    keeps: bool,
) -> Result<Value, Halt> {
    let before = search.removed.clone();
    ids.retain(|&id| !before.contains(id));
    let accepted = if ids.is_empty() {
        true
    } else if keeps {
        search.attempt(&ids)?
    } else {
        search.oracle.first_accepted(&before, &[&ids])?.is_some()
    };
    let removed = Vec::from_iter(
        search
            .removed
            .without(&before)
            .iter()
            .map(StatementId::index),
    );
    Ok(json!({"accepted": accepted, "removed": removed}))
}
