//! Finding a test in a file by the name that its user, or its framework, calls it.

use std::fmt;

use regex::{Regex, regex};
use tree_sitter::Node;

use super::classes::lineage;
use crate::Error;
use crate::language::lists;
use crate::parse::{MAX_DEPTH, Parsed, children, code_children, lines_of};
use crate::roles::Role;

const SEPARATORS: [char; 9] = [':', '#', '.', '$', '+', '/', '>', '›', ' '];
const SHOWN_CHOICES: usize = 10;

/// A function's name and arguments, just before its body.
fn c_head_pattern() -> &'static Regex {
    regex!(r#"(\w+)\s*\(((?:"[^"]*"|[^()])*)\)[^()]*$"#)
}

/// The full name of a test.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TestName {
    /// Its package or namespace, with dots.
    pub namespace: String,
    /// The classes, modules or suites around it, the outermost first.
    pub classes: Vec<String>,
    /// Those of `classes` that are the titles of suites.
    pub suites: Vec<String>,
    /// The name of its function, or its title.
    pub function: String,
    /// The one case of a parameterised test that was asked for, with its brackets.
    pub case: String,
}

impl TestName {
    /// The namespace and the classes, with `nesting` between the classes.
    pub fn class(&self, nesting: &str) -> String {
        let dot = if self.namespace.is_empty() { "" } else { "." };
        format!("{}{dot}{}", self.namespace, self.classes.join(nesting))
    }

    fn words(&self) -> Vec<&str> {
        let parts = [&self.namespace].into_iter().chain(&self.classes);
        parts
            .chain([&self.function])
            .flat_map(|part| words(part))
            .collect()
    }
}

impl fmt::Display for TestName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.classes
            .iter()
            .try_for_each(|class| write!(f, "{class}."))?;
        write!(f, "{}{}", self.function, self.case)
    }
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    let words = name.split(|c| SEPARATORS.contains(&c));
    words.filter(|word| !word.is_empty())
}

/// What a string literal stands for.
fn unquoted(literal: &str) -> String {
    let inside = literal
        .get(1..literal.len().saturating_sub(1))
        .unwrap_or_default();
    let meant = |escape: &regex::Captures| match (
        escape.get(1),
        escape.get(2).map_or("", |it| it.as_str()),
    ) {
        (Some(digits), _) => {
            let code = u32::from_str_radix(digits.as_str().trim_matches(['u', 'x', '{', '}']), 16);
            code.ok()
                .and_then(char::from_u32)
                .unwrap_or_default()
                .to_string()
        }
        (_, "n") => "\n".to_owned(),
        (_, "t") => "\t".to_owned(),
        (_, "r") => "\r".to_owned(),
        (_, other) => other.to_owned(),
    };
    let escapes = regex!(r"\\(?:(u[[:xdigit:]]{4}|u\{[[:xdigit:]]+\}|x[[:xdigit:]]{2})|(.))");
    escapes.replace_all(inside, meant).into_owned()
}

/// A regular expression for what a title may become in JavaScript, where a template or a runner
/// fills in `${name}`, `%s` or `$name`.
pub fn title_pattern(title: &str) -> String {
    let fixed = regex!(r"\$\{.*?\}+|%[psdifjoO#$%]|\$\w[\w.]*").split(title);
    Vec::from_iter(fixed.map(regex::escape)).join(r"[\s\S]*")
}

/// Whether another test of the file has the same name.
pub(super) fn has_namesake(parsed: &Parsed, node: Node) -> bool {
    let tests = all(parsed);
    let own = tests.iter().find(|(_, other)| *other == node);
    own.is_some_and(|(name, _)| tests.iter().filter(|(other, _)| other == name).count() > 1)
}

type Found<'t> = (TestName, Node<'t>);

pub(super) fn find<'t>(parsed: &'t Parsed, wanted: &str) -> Result<Found<'t>, Error> {
    let tests = all(parsed);
    let (path, name) = (parsed.path.clone(), wanted.to_owned());
    let mut found = matching(parsed, &tests, wanted);
    if found.iter().any(|(_, node)| is_marked(parsed, *node)) {
        found.retain(|(_, node)| is_marked(parsed, *node));
    }
    match (found.len(), parsed.unparsed_line) {
        (1, _) => Ok(found.remove(0)),
        (0, Some(line)) if !parsed.language.habits().is_preprocessed => {
            Err(Error::Syntax { path, line })
        }
        (0, _) => {
            let distance = |(test, _): &&Found| strsim::levenshtein(&test.function, wanted);
            let advice = tests.iter().min_by_key(distance).map_or_else(
                || "; it has no function at all".to_owned(),
                |(nearest, _)| format!("; the nearest name is `{nearest}`"),
            );
            Err(Error::NoTest { path, name, advice })
        }
        _ => {
            let choice =
                |(test, node): &Found| match matching(parsed, &tests, &test.to_string()).len() {
                    1 => format!("`{test}`"),
                    _ => format!("`{test}:{}`", node.start_position().row + 1),
                };
            let choices: Vec<_> = found.iter().take(SHOWN_CHOICES).map(choice).collect();
            let choices = choices.join(", ");
            Err(Error::Ambiguous {
                path,
                name,
                choices,
            })
        }
    }
}

/// Tries the readings of a name in turn: as it stands, with a line, with a case, and with a class
/// that inherits the test.
fn matching<'t>(parsed: &Parsed, tests: &[Found<'t>], wanted: &str) -> Vec<Found<'t>> {
    let (wanted, habits) = (wanted.trim(), parsed.language.habits());
    let wanted = wanted.split_once(".py::").map_or(wanted, |(_, rest)| rest);
    let ending = |name: &str| -> Vec<Found> {
        let asked: Vec<_> = words(name).collect();
        let fits = |test: &TestName| {
            let is_whole = asked.len() >= words(&test.function).count().max(1);
            // Go prints the spaces in a title as underscores.
            let as_go = [&test.classes[..], &[test.function.replace(' ', "_")]].concat();
            (is_whole && test.words().ends_with(&asked)) || as_go.join("/") == name
        };
        tests
            .iter()
            .filter(|(test, _)| fits(test))
            .cloned()
            .collect()
    };
    let mut found = ending(wanted);
    if found.is_empty()
        && let Some((name, line)) = wanted.rsplit_once(':')
        && let Ok(line) = line.parse::<usize>()
    {
        found = matching(parsed, tests, name);
        found.retain(|(_, node)| {
            let [first, last] = lines_of(*node);
            (first..=last).contains(&line)
        });
        return found;
    }
    if !found.is_empty() {
        return found;
    } else if let Some(mark) = habits.row_mark
        && let Some((name, row)) = wanted.rsplit_once(mark)
    {
        // A subtest whose title comes from a table is a case of the test around it.
        found = matching(parsed, tests, name);
        for (test, _) in &mut found {
            test.case = format!("{}{mark}{row}", test.case);
        }
        return found;
    } else if habits.fills_titles {
        let (suites, title) =
            regex!("^(.*) [>›] (.*)$")
                .captures(wanted)
                .map_or(("", wanted), |it| {
                    let (_, [suites, title]) = it.extract();
                    (suites, title)
                });
        let fits = |(test, _): &&Found| {
            let pattern = Regex::new(&format!("^{}$", title_pattern(&test.function)));
            let is_inside = |suite: &String| {
                Regex::new(&title_pattern(suite)).is_ok_and(|it| it.is_match(suites))
            };
            pattern.is_ok_and(|it| it.is_match(title))
                && (suites.is_empty() || test.suites.iter().all(is_inside))
        };
        found = tests.iter().filter(fits).cloned().collect();
        found
            .iter_mut()
            .for_each(|(test, _)| title.clone_into(&mut test.function));
        if !found.is_empty() {
            return found;
        }
    }
    let (name, case) = wanted.split_at(wanted.find(['[', '(']).unwrap_or(wanted.len()));
    found = ending(name);
    let asked = Vec::from_iter(words(name));
    if let ([.., heir, function], true) = (&asked[..], found.is_empty()) {
        found = ending(function);
        found.retain(|(test, _)| !test.classes.is_empty() && !name.contains(' '));
        // If the heir stands in another file, any class here may be its base.
        let bases = lineage(parsed, heir);
        let rank = |(test, _): &Found| {
            bases
                .iter()
                .position(|base| Some(base) == test.classes.last())
        };
        let nearest = found.iter().filter_map(rank).min();
        found.retain(|test| bases.is_empty() || (nearest.is_some() && rank(test) == nearest));
        let is_nested = habits.class_mark.iter().any(|mark| name.contains(mark));
        let classes = if is_nested {
            &asked[..asked.len() - 1]
        } else {
            std::slice::from_ref(heir)
        };
        for (test, _) in &mut found {
            test.classes = classes.iter().map(|class| class.to_string()).collect();
        }
    }
    found
        .iter_mut()
        .for_each(|(test, _)| test.case = case.to_owned());
    found
}

/// Whether a method has a test framework's annotation, unlike a helper of the same name.
fn is_marked(parsed: &Parsed, node: Node) -> bool {
    let marks = children(node).filter(|child| lists("modifiers attribute_list", child.kind()));
    marks
        .map(|mark| &parsed.source[mark.byte_range()])
        .any(|mark| {
            ["Test", "Fact", "Theory"]
                .iter()
                .any(|word| mark.contains(word))
        })
}

/// Every function that could be a test.
pub(super) fn all(parsed: &Parsed) -> Vec<Found<'_>> {
    let text = |node: Node| &parsed.source[node.byte_range()];
    let name_of = |node: Node| {
        node.child_by_field_name("name")
            .map(text)
            .map(str::to_owned)
    };
    let roles = parsed.dialect.roles();
    let mut found = Vec::new();
    let mut pending = vec![(parsed.tree.root_node(), TestName::default())];
    while let Some((parent, mut around)) = pending.pop() {
        let (mut head_start, mut inner) = (parent.start_byte(), Vec::new());
        for node in code_children(parent) {
            let (kind, mut inside) = (node.kind(), around.clone());
            let mut test = None;
            if lists(
                "package_declaration file_scoped_namespace_declaration",
                kind,
            ) {
                let mut names = children(node).filter(|child| {
                    lists("identifier scoped_identifier qualified_name", child.kind())
                });
                around.namespace = names.next().map(text).unwrap_or_default().to_owned();
                inside = around.clone();
            } else if kind == "namespace_declaration" {
                inside.classes = name_of(node).into_iter().collect();
                inside.namespace = inside.class("");
                inside.classes.clear();
            } else if roles.is(kind, Role::Class) {
                inside.classes.extend(name_of(node));
            } else if roles.is(kind, Role::TestBlock) {
                let start = if parent.kind() == "function_definition" {
                    parent.start_byte()
                } else {
                    head_start
                };
                let mut names = c_names(&parsed.source[start..node.start_byte()]);
                test = names.pop().map(|function| (function, node));
                inside.classes.extend(names);
            } else if roles.is(kind, Role::TestFunction)
                && node.child_by_field_name("body").is_some()
            {
                test = name_of(node).map(|function| (function, node));
            } else if lists("arguments argument_list", kind) {
                let title = node
                    .named_child(0)
                    .filter(|first| first.kind().contains("string"));
                let title = title.map(|title| unquoted(text(title)));
                test = title
                    .zip(children(node).find(|child| roles.is(child.kind(), Role::TestCallback)));
            }
            head_start = node.start_byte();
            let is_leaf = test.is_some() && !roles.has(Role::TestCallback);
            if let Some((function, body)) = test {
                let name = TestName {
                    function: function.clone(),
                    ..inside.clone()
                };
                found.push((name, body));
                inside.suites.extend(
                    roles
                        .is(body.kind(), Role::TestCallback)
                        .then(|| function.clone()),
                );
                inside.classes.push(function);
            }
            if !is_leaf && node.named_child_count() > 0 && inside.classes.len() < MAX_DEPTH {
                inner.push((node, inside));
            }
        }
        pending.extend(inner.into_iter().rev());
    }
    found.sort_by_key(|(_, node)| node.start_byte());
    found
}

/// `void check()` is named for itself, `TEST(Suite, Name)` and `TEST_CASE("title", "[tag]")` for
/// their arguments.
fn c_names(head: &str) -> Vec<String> {
    let Some(found) = c_head_pattern().captures(head) else {
        return Vec::new();
    };
    let (name, arguments) = (&found[1], &found[2]);
    let is_macro = name == "Test" || !name.contains(|c: char| c.is_lowercase());
    match arguments.split('"').nth(1) {
        _ if !is_macro => vec![name.to_owned()],
        Some(title) => vec![title.to_owned()],
        None => arguments
            .split(',')
            .take(2)
            .map(|name| name.trim().to_owned())
            .collect(),
    }
}
