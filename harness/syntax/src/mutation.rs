//! Small changes that make a program faulty, with the operators that mutation testing commonly uses.

use std::ops::Range;

use crate::parse::children;
use crate::roles::Role;
use crate::visit::Visit;
use crate::{Habits, Kind, Program, StatementId};

const SWAPS: [[&str; 2]; 12] = [
    ["<", "<="],
    [">", ">="],
    ["==", "!="],
    ["===", "!=="],
    ["+", "-"],
    ["*", "/"],
    ["&&", "||"],
    ["and", "or"],
    ["is", "is not"],
    ["in", "not in"],
    ["true", "false"],
    ["True", "False"],
];

/// One change to one statement.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Mutant {
    /// The statement that it changes.
    pub statement: StatementId,
    /// Its place and what it does, such as `a.py:3:9 replace < with <=`.
    pub name: String,
    bytes: Range<usize>,
    replacement: String,
}

impl Program {
    /// Every mutant, in the order of the text. The headers of loops are left alone, since a change
    /// there mostly hangs.
    pub fn mutants(&self) -> Vec<Mutant> {
        let mut mutants = Vec::new();
        for (file, source) in self.files.iter().enumerate() {
            self.walk(file, |visit| {
                let Some(statement) = visit
                    .statement
                    .filter(|&id| !matches!(self[id].kind, Kind::Loop | Kind::Throw))
                else {
                    return;
                };
                for (node, what, replacement) in changes(visit, source.language.habits()) {
                    let at = node.start_position();
                    let name = format!("{}:{}:{} {what}", source.path, at.row + 1, at.column + 1);
                    mutants.push(Mutant {
                        statement,
                        name,
                        bytes: node.byte_range(),
                        replacement,
                    });
                }
            });
        }
        mutants
    }

    /// The text of the file that `mutant` changes.
    pub fn mutated(&self, mutant: &Mutant) -> Vec<u8> {
        let text = &self.files[self[mutant.statement].file].text;
        [
            &text[..mutant.bytes.start],
            mutant.replacement.as_bytes(),
            &text[mutant.bytes.end..],
        ]
        .concat()
    }
}

/// Each node to replace, with a description and the new text.
fn changes<'t>(visit: Visit<'t>, habits: &Habits) -> Vec<(tree_sitter::Node<'t>, String, String)> {
    let (node, mut changes) = (visit.node, Vec::new());
    let tokens: Vec<_> = match node.kind() {
        "true" | "false" => vec![node],
        kind if visit.roles.is(kind, Role::Operation) => {
            children(node).filter(|child| !child.is_named()).collect()
        }
        _ => Vec::new(),
    };
    for (token, old) in tokens.into_iter().map(|token| (token, visit.text(token))) {
        let new = SWAPS
            .iter()
            .find(|pair| pair.contains(&old))
            .map(|pair| pair[usize::from(pair[0] == old)]);
        changes.extend(new.map(|new| (token, format!("replace {old} with {new}"), new.to_owned())));
    }
    if let Some(number) = visit
        .text(node)
        .parse::<u16>()
        .ok()
        .filter(|_| visit.roles.is(node.kind(), Role::Number))
    {
        changes.push((
            node,
            "add 1".to_owned(),
            (u32::from(number) + 1).to_string(),
        ));
    }
    if let Some(condition) = visit.condition() {
        let not = &habits.negation;
        changes.push((
            condition,
            "negate".to_owned(),
            format!("{not}({})", visit.text(condition)),
        ));
    }
    // Without its declaration, a statement would only miss the name.
    if node.kind() == "expression_statement"
        && !(habits.assignment_declares
            && node
                .child(0)
                .is_some_and(|inner| inner.kind() == "assignment"))
    {
        changes.push((node, "delete".to_owned(), habits.empty_statement.clone()));
    }
    changes
}
