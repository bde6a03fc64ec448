//! Putting the simplest thing of its sort in a node's place.

use std::collections::HashMap;

use super::{Proposal, Source};

/// Each with its odds.
const FOR_STATEMENTS: [(&str, f64); 3] = [("{}", 1.0), (";", 0.5), ("0", 0.3)];
const FOR_TYPES: [(&str, f64); 2] = [("int", 1.0), ("char", 0.3)];
const FOR_THE_REST: [(&str, f64); 4] = [("0", 1.0), ("1", 0.3), ("a", 0.3), ("\"\"", 0.1)];

pub(super) fn simplest(source: &Source, least: usize) -> Vec<Proposal> {
    let (Some(shape), mut proposals) = (source.shape(), Vec::new()) else {
        return Vec::new();
    };
    // The file itself shows what else can stand in a place, such as a shorter type.
    let mut shortest = HashMap::<_, &[u8]>::new();
    for node in shape
        .nodes()
        .iter()
        .filter(|it| it.is_code() && !it.bytes.is_empty())
    {
        let text = &source.text[node.bytes.clone()];
        let known = shortest
            .entry(node.field.unwrap_or(node.kind))
            .or_insert(text);
        *known = std::cmp::min_by_key(*known, text, |it| it.len());
    }
    for node in shape
        .at_least(least + 1)
        .map(|it| &shape[it])
        .filter(|it| it.is_code())
    {
        let usual = if node.is_statement() {
            &FOR_STATEMENTS[..]
        } else if node.field == Some("type") {
            &FOR_TYPES[..]
        } else {
            &FOR_THE_REST
        };
        let usual = usual.iter().map(|&(text, odds)| (text.as_bytes(), odds));
        for (text, odds) in usual.chain([(shortest[node.field.unwrap_or(node.kind)], 0.5)]) {
            let edit = source.replace(node.bytes.clone(), text);
            proposals.push(Proposal::new([edit]).with_odds(odds));
        }
    }
    proposals
}
