//! A counterexample for a person to read.

use reprise_document::one_line;

use crate::error::Result;
use crate::lab::Lab;
use crate::language::ScenarioId;
use crate::program::Program;
use crate::scenario::Pool;

/// A scenario as Java, with comments on what the target and `program` do in it.
pub(crate) fn narrate(lab: &Lab, pool: &Pool, program: &Program, id: ScenarioId) -> Result<String> {
    let (names, method) = (lab.target.names(), lab.target.op.signature());
    let account = pool
        .jvm
        .explain(program, id, &names, lab.target.returns())?;
    let scenario = pool.scenario(id);
    let mut comments: Vec<_> = names
        .iter()
        .zip(&account.roots)
        .map(|(name, value)| format!("{name} is {value}"))
        .collect();
    comments.push(format!("{method} {}", account.target));
    comments.push(format!("the body {}", account.other));
    comments.extend(
        scenario
            .later_source(lab)
            .iter()
            .map(|line| format!("then: {line}")),
    );
    if let Some(difference) = account
        .difference
        .filter(|_| account.target == account.other)
    {
        comments.push(format!(
            "{} is {} after {method}, but {} after the body",
            difference.place, difference.of_target, difference.of_other
        ));
    }
    // The values are the subject's own text, and javac reads \u escapes even in comments.
    let comment = |text: String| format!("// {}", one_line(&text).replace("\\u", "\\ u"));
    Ok(scenario
        .source(lab)
        .into_iter()
        .chain(comments.into_iter().map(comment))
        .collect::<Vec<_>>()
        .join("\n"))
}
