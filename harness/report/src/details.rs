//! What a trial found, as Markdown.

use reprise_experiment::{Ended, Trial};
use reprise_trial::Block;

use crate::table::{escape_markdown, markdown_grid};

pub(crate) fn markdown(trial: &Trial, record: &Ended) -> String {
    let reason = record
        .reason
        .as_ref()
        .map(|reason| format!(": {}", escape_markdown(reason)));
    let mut parts = vec![
        format!("# {}\n", escape_markdown(&trial.label())),
        format!(
            "Seed {}, {}{}\n",
            trial.seed.get(),
            record.status,
            reason.unwrap_or_default()
        ),
    ];
    parts.extend(record.details.iter().filter_map(|block| {
        match block {
            Block::Text { text } => Some(
                text.lines()
                    .map(|line| escape_markdown(line) + "\n")
                    .collect(),
            ),
            Block::Code { language, code } => Some(fenced(language, code)),
            Block::Diff { diff } => Some(fenced("diff", diff)),
            Block::Table { columns, rows } => Some(markdown_grid(
                columns,
                &[],
                rows.iter()
                    .map(|row| row.iter().map(|cell| escape_markdown(cell)).collect()),
            )),
            _ => None,
        }
    }));
    parts.join("\n")
}

/// With a fence longer than any run of backticks in the code.
fn fenced(language: &str, code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!(
        "{fence}{language}\n{}\n{fence}\n",
        code.trim_end_matches('\n')
    )
}
