//! Which statement binds, reads and writes which variable. One set of tables serves all languages,
//! as their grammars seldom use one name for two things.
//!
//! A use that is missed costs a test run, whereas one that is made up keeps a statement for ever.
//! So a name counts only where it surely is a variable.

use std::collections::HashMap;
use std::ops::Range;

use tree_sitter::Node;

use crate::language::lists;
use crate::{Language, Program};

/// Each entry is a node and one of its fields; no field stands for its children that have none.
const BINDERS: &str = "variable_declarator.name variable_declarator. enhanced_for_statement.name \
    resource.name catch_formal_parameter.name formal_parameter.name lambda_expression.parameters \
    instanceof_expression.name class_declaration.name record_declaration.name \
    assignment.left for_statement.left for_in_clause.left as_pattern.alias named_expression.name \
    function_definition.name class_definition.name function_definition.parameters lambda.parameters \
    import_statement.name import_from_statement.name aliased_import.alias default_parameter.name \
    typed_default_parameter.name \
    foreach_statement.left parameter.name catch_declaration.name declaration_expression.name \
    declaration_pattern.name local_function_statement.name from_clause.name \
    declaration.declarator init_declarator.declarator pointer_declarator.declarator \
    array_declarator.declarator parameter_declaration.declarator for_range_loop.declarator \
    let_declaration.pattern for_expression.pattern closure_expression.parameters parameter.pattern \
    let_condition.pattern \
    function_declaration.name for_in_statement.left arrow_function.parameter catch_clause.parameter \
    formal_parameters. required_parameter.pattern optional_parameter.pattern \
    pair_pattern.value assignment_pattern.left \
    short_var_declaration.left range_clause.left var_spec.name const_spec.name parameter_declaration.name";
const ASSIGNERS: &str = "assignment_expression.left assignment_statement.left augmented_assignment.left \
    augmented_assignment_expression.left compound_assignment_expr.left update_expression. \
    update_expression.argument postfix_unary_expression. inc_statement. dec_statement.";
/// Their fieldless children are bound or assigned if they themselves are.
const PATTERNS: &str = "pattern_list tuple_pattern list_pattern list_splat_pattern as_pattern_target \
    dictionary_splat_pattern parameters lambda_parameters typed_parameter dotted_name tuple \
    inferred_parameters expression_list array_pattern object_pattern rest_pattern mut_pattern \
    closure_parameters reference_declarator structured_binding_declarator";
/// Names that are no variables, though no dot stands before them.
const LABELS: &str = "keyword_argument.name argument.name method_invocation.name method_declaration.name \
    import_from_statement.module_name aliased_import.name keyed_element.key labeled_statement. \
    break_statement. continue_statement. macro_invocation.macro";
const FUNCTION_SCOPES: &str = "function_definition class_definition lambda list_comprehension \
    set_comprehension dictionary_comprehension generator_expression";
const BLOCK_SCOPES: &str = "block statement_block compound_statement class_body for_statement \
    enhanced_for_statement foreach_statement for_in_statement for_range_loop for_expression \
    catch_clause try_with_resources_statement using_statement lambda_expression arrow_function \
    function_expression function_declaration func_literal closure_expression method_declaration \
    local_function_statement anonymous_method_expression query_expression if_expression";
const NAMES: &str = "identifier implicit_parameter shorthand_property_identifier \
    shorthand_property_identifier_pattern property_identifier";

/// A local variable, or a name from outside the test, such as a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable(usize);

impl Variable {
    /// Its number in its test.
    pub fn index(self) -> usize {
        self.0
    }
}

/// What one statement does with variables.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Variables {
    /// Those that it introduces. In Python every assignment does.
    pub binds: Vec<Variable>,
    /// Those that it gives a value which later statements can see.
    pub writes: Vec<Variable>,
    /// Those whose value it uses.
    pub reads: Vec<Variable>,
    /// Those for which it needs an earlier statement that binds them.
    pub needs: Vec<Variable>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Read,
    Bind,
    Write,
    Update,
}

struct Mention<'a> {
    name: &'a str,
    role: Role,
    /// None for a member of `self` or `this`.
    scope: Option<usize>,
    /// Its statement, and the scope that this stands in.
    statement: Option<(usize, usize)>,
    is_called: bool,
}

/// The name of each variable, and whether a statement binds it.
type Names = Vec<(String, bool)>;

/// The variables of each statement below `root`, their names, and the string literals of several lines.
pub(super) fn analyse(
    program: &Program,
    root: Node,
    source: &str,
) -> (Vec<Variables>, Names, Vec<Range<usize>>) {
    let language = program.files[0].language;
    let numbers: HashMap<_, _> = program
        .ids()
        .map(|id| (program[id].bytes.clone(), id.index()))
        .collect();
    let (mut outer_scopes, mut mentions, mut long_strings) = (vec![None], Vec::new(), Vec::new());
    let mut pending = vec![(root, Role::Read, 0, None)];
    while let Some((node, role, scope, around)) = pending.pop() {
        let (kind, bytes) = (node.kind(), node.byte_range());
        let statement = numbers
            .get(&bytes)
            .map(|&number| (number, scope))
            .or(around);
        if kind.contains("string") && node.start_position().row < node.end_position().row {
            long_strings.push(bytes.clone());
        }
        if lists(NAMES, kind) {
            let (name, before) = (&source[bytes.clone()], &source[..bytes.start]);
            let is_own = before.ends_with("self.") || before.ends_with("this.");
            let is_member = [".", "->", "::"].iter().any(|mark| before.ends_with(mark))
                && !before.ends_with("..")
                && !(language == Language::Java && before.ends_with("->"));
            if is_own || !(is_member || lists("self _", name) || kind == "property_identifier") {
                mentions.push(Mention {
                    name,
                    role,
                    scope: (!is_own).then_some(scope),
                    statement,
                    is_called: source[bytes.end..].starts_with('('),
                });
            }
            continue;
        }
        let opens_scope = match language {
            Language::Python => lists(FUNCTION_SCOPES, kind),
            Language::Go => lists(BLOCK_SCOPES, kind) || kind == "if_statement",
            _ => lists(BLOCK_SCOPES, kind),
        };
        outer_scopes.extend(opens_scope.then_some(Some(scope)));
        let inner = if opens_scope {
            outer_scopes.len() - 1
        } else {
            scope
        };
        let (first, mut cursor) = (pending.len(), node.walk());
        let (mut more, mut is_first) = (cursor.goto_first_child(), true);
        while more {
            let (child, field) = (cursor.node(), cursor.field_name().unwrap_or_default());
            let place = format!("{kind}.{field}");
            // In C#, a declarator's value has no field either.
            let is_value = place == "variable_declarator." && !is_first;
            let role = if lists(BINDERS, &place) && !is_value {
                Role::Bind
            } else if lists(ASSIGNERS, &place) {
                let is_plain = source[child.end_byte()..].trim_start().starts_with('=');
                if is_plain { Role::Write } else { Role::Update }
            } else if (lists(PATTERNS, kind) && field.is_empty()) || is_own_member(node, source) {
                role
            } else {
                Role::Read
            };
            if child.is_named() && !child.is_extra() && !lists(LABELS, &place) {
                let names_scope = field == "name" && kind != "enhanced_for_statement";
                pending.push((
                    child,
                    role,
                    if names_scope { scope } else { inner },
                    statement,
                ));
                is_first = false;
            }
            more = cursor.goto_next_sibling();
        }
        pending[first..].reverse();
    }
    let (variables, names) = resolve(&mentions, &outer_scopes, numbers.len());
    (variables, names, long_strings)
}

fn is_own_member(node: Node, source: &str) -> bool {
    lists(
        "attribute field_access member_access_expression member_expression",
        node.kind(),
    ) && node.child(0).is_some_and(|object| {
        object.byte_range().len() == 4 && lists("self this", &source[object.byte_range()])
    })
}

fn resolve(
    mentions: &[Mention],
    outer_scopes: &[Option<usize>],
    statements: usize,
) -> (Vec<Variables>, Names) {
    // Each variable, with the first statement that binds it; none for the test's parameters.
    let mut known: HashMap<_, (Variable, Option<usize>)> = HashMap::new();
    for mention in mentions
        .iter()
        .filter(|mention| mention.role == Role::Bind && mention.scope.is_some())
    {
        let new = (
            Variable(known.len()),
            mention.statement.map(|(number, _)| number),
        );
        known.entry((mention.scope, mention.name)).or_insert(new);
    }
    let mut all = vec![Variables::default(); statements];
    for mention in mentions {
        let Some((number, home)) = mention.statement else {
            continue;
        };
        let mut scopes = std::iter::successors(mention.scope, |&scope| outer_scopes[scope]);
        let local = scopes
            .find_map(|scope| known.get(&(Some(scope), mention.name)))
            .copied();
        if local.is_none() && mention.is_called {
            continue;
        }
        let new = (Variable(known.len()), None);
        let (variable, binder) =
            local.unwrap_or_else(|| *known.entry((None, mention.name)).or_insert(new));
        let own = &mut all[number];
        let binds = mention.role == Role::Bind && local.is_some();
        if binds {
            own.binds.push(variable);
        } else if binder.is_some_and(|binder| binder < number) {
            own.needs.push(variable);
        }
        if matches!(mention.role, Role::Read | Role::Update) {
            own.reads.push(variable);
        }
        if mention.role != Role::Read && (!binds || mention.scope == Some(home)) {
            own.writes.push(variable);
        }
    }
    let mut names = vec![Default::default(); known.len()];
    for ((_, name), (variable, binder)) in known {
        names[variable.0] = (name.to_owned(), binder.is_some());
    }
    (all, names)
}
