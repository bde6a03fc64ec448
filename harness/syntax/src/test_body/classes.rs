//! Which classes a class inherits its tests from.

use std::collections::HashMap;

use regex::regex;

use crate::Error;
use crate::language::lists;
use crate::parse::{Parsed, code_children};
use crate::roles::Role;

/// A class of this file and those above it, the nearest first. The list has those too that the
/// file only names, and is empty if the file lacks the class.
pub fn bases_of(path: &str, text: &[u8], class: &str) -> Result<Vec<String>, Error> {
    Ok(lineage(&Parsed::new(path, text)?, class))
}

pub(super) fn lineage(parsed: &Parsed, class: &str) -> Vec<String> {
    let roles = parsed.dialect.roles();
    let (mut bases, mut pending) = (HashMap::new(), vec![parsed.tree.root_node()]);
    while let Some(node) = pending.pop() {
        pending.extend(code_children(node));
        if let Some(name) = node
            .child_by_field_name("name")
            .filter(|_| roles.is(node.kind(), Role::Class))
        {
            let named = code_children(node)
                .filter(|child| roles.is(child.kind(), Role::Bases))
                .flat_map(|list| {
                    let names = regex!(r"(\w+)(\.)?(<.*?>|\[.*?\])?")
                        .captures_iter(&parsed.source[list.byte_range()]);
                    names
                        .filter(|found| found.get(2).is_none())
                        .map(|found| found[1].to_owned())
                });
            let named = named.filter(|word| !lists("extends implements metaclass object", word));
            bases.insert(&parsed.source[name.byte_range()], Vec::from_iter(named));
        }
    }
    let mut order = Vec::new();
    if bases.contains_key(class) {
        visit(class, &bases, &mut order, &mut Vec::new());
    }
    order.reverse();
    order
}

/// Lists the bases from the last to the first, each before its heirs. Reversed, that is Python's order.
fn visit(
    class: &str,
    bases: &HashMap<&str, Vec<String>>,
    order: &mut Vec<String>,
    seen: &mut Vec<String>,
) {
    if seen.iter().all(|other| other != class) {
        seen.push(class.to_owned());
        for base in bases.get(class).into_iter().flatten().rev() {
            visit(base, bases, order, seen);
        }
        order.push(class.to_owned());
    }
}
