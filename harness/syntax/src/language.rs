//! What each language's grammar calls its statements. A new language is one more table.

use std::path::Path;

/// A language whose statements can be removed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants are the languages' names")]
pub enum Language {
    Java,
    Python,
    C,
    Cpp,
    CSharp,
    Rust,
    /// TypeScript too, which has the same statements.
    JavaScript,
    Go,
}

/// What sort of statement it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A call, an assignment or another expression.
    Expression,
    /// It introduces a local variable, function or type.
    Declaration,
    /// An `if`.
    If,
    /// A `switch` or `match`.
    Switch,
    /// Any loop.
    Loop,
    /// A `try`.
    Try,
    /// A `return`.
    Return,
    /// A `throw` or `raise`.
    Throw,
    /// A `break`, `continue`, `goto` or `yield`.
    Jump,
    /// An `assert`.
    Assertion,
    /// Anything else, such as `with` or `synchronized`.
    Other,
}

/// The node kinds of one grammar. Each string lists kinds, separated by spaces.
pub(crate) struct Grammar {
    pub statements: &'static [(Kind, &'static str)],
    /// Statements only when they stand directly in a block, and not in a loop's header, say.
    pub only_in_blocks: &'static str,
    /// The outermost of these is a function's body.
    pub bodies: &'static str,
    /// Nodes that hold any number of statements.
    pub blocks: &'static str,
    /// Nodes whose direct child looks like a statement but cannot go alone.
    pub wrappers: &'static str,
    /// A node, and its field that holds the name which it introduces.
    pub binders: &'static [(&'static str, &'static str)],
}

impl Grammar {
    pub fn kind(&self, node: &str) -> Option<Kind> {
        let mut statements = self.statements.iter();
        statements
            .find(|(_, nodes)| lists(nodes, node))
            .map(|(kind, _)| *kind)
    }
}

/// Whether `kind` is one of the words of `kinds`.
pub(crate) fn lists(kinds: &str, kind: &str) -> bool {
    kinds.split(' ').any(|listed| listed == kind)
}

impl Language {
    /// The language that a file's extension stands for.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?;
        Some(match extension.to_ascii_lowercase().as_str() {
            "java" => Self::Java,
            "py" => Self::Python,
            "c" if extension == "c" => Self::C,
            "c" | "cc" | "cpp" | "cxx" | "h" | "hh" | "hpp" | "hxx" => Self::Cpp,
            "cs" => Self::CSharp,
            "rs" => Self::Rust,
            "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" => Self::JavaScript,
            "go" => Self::Go,
            _ => return None,
        })
    }

    /// Whether macros or directives can make valid code look broken to a parser.
    pub(crate) fn is_preprocessed(self) -> bool {
        matches!(self, Self::C | Self::Cpp | Self::CSharp)
    }

    pub(crate) fn tree_sitter(self, path: &Path) -> tree_sitter::Language {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let language = match self {
            Self::Java => tree_sitter_java_orchard::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::C => tree_sitter_c::LANGUAGE,
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
            Self::CSharp => tree_sitter_c_sharp::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
            Self::JavaScript if extension == "tsx" => tree_sitter_typescript::LANGUAGE_TSX,
            Self::JavaScript if extension.as_encoded_bytes().ends_with(b"ts") => {
                tree_sitter_typescript::LANGUAGE_TYPESCRIPT
            }
            Self::JavaScript => tree_sitter_javascript::LANGUAGE,
            Self::Go => tree_sitter_go::LANGUAGE,
        };
        language.into()
    }

    pub(crate) fn grammar(self) -> &'static Grammar {
        match self {
            Self::Java => &JAVA,
            Self::Python => &PYTHON,
            Self::C | Self::Cpp => &C_AND_CPP,
            Self::CSharp => &C_SHARP,
            Self::Rust => &RUST,
            Self::JavaScript => &JAVASCRIPT,
            Self::Go => &GO,
        }
    }
}

const JAVA: Grammar = Grammar {
    statements: &[
        (Kind::Expression, "expression_statement"),
        (
            Kind::Declaration,
            "local_variable_declaration class_declaration record_declaration",
        ),
        (Kind::If, "if_statement"),
        (Kind::Switch, "switch_expression"),
        (
            Kind::Loop,
            "for_statement enhanced_for_statement while_statement do_statement",
        ),
        (Kind::Try, "try_statement try_with_resources_statement"),
        (Kind::Return, "return_statement"),
        (Kind::Throw, "throw_statement"),
        (
            Kind::Jump,
            "break_statement continue_statement yield_statement",
        ),
        (Kind::Assertion, "assert_statement"),
        (Kind::Other, "synchronized_statement labeled_statement"),
    ],
    only_in_blocks: "local_variable_declaration class_declaration record_declaration switch_expression",
    bodies: "block constructor_body",
    blocks: "block constructor_body switch_block_statement_group",
    wrappers: "labeled_statement switch_rule",
    binders: &[
        ("variable_declarator", "name"),
        ("class_declaration", "name"),
        ("record_declaration", "name"),
    ],
};

const PYTHON: Grammar = Grammar {
    statements: &[
        (Kind::Expression, "expression_statement delete_statement"),
        (
            Kind::Declaration,
            "function_definition class_definition decorated_definition",
        ),
        (
            Kind::Declaration,
            "import_statement import_from_statement global_statement nonlocal_statement",
        ),
        (Kind::If, "if_statement"),
        (Kind::Switch, "match_statement"),
        (Kind::Loop, "for_statement while_statement"),
        (Kind::Try, "try_statement"),
        (Kind::Return, "return_statement"),
        (Kind::Throw, "raise_statement"),
        (Kind::Jump, "break_statement continue_statement"),
        (Kind::Assertion, "assert_statement"),
        (Kind::Other, "with_statement"),
    ],
    only_in_blocks: "",
    bodies: "block",
    blocks: "block",
    wrappers: "decorated_definition",
    binders: &[
        ("assignment", "left"),
        ("function_definition", "name"),
        ("class_definition", "name"),
    ],
};

const C_AND_CPP: Grammar = Grammar {
    statements: &[
        (Kind::Expression, "expression_statement"),
        (Kind::Declaration, "declaration"),
        (Kind::If, "if_statement"),
        (Kind::Switch, "switch_statement"),
        (
            Kind::Loop,
            "for_statement for_range_loop while_statement do_statement",
        ),
        (Kind::Try, "try_statement"),
        (Kind::Return, "return_statement co_return_statement"),
        (Kind::Throw, "throw_statement"),
        (
            Kind::Jump,
            "break_statement continue_statement goto_statement co_yield_statement",
        ),
    ],
    only_in_blocks: "declaration",
    bodies: "compound_statement",
    blocks: "compound_statement case_statement preproc_if preproc_ifdef preproc_else preproc_elif",
    wrappers: "init_statement",
    binders: &[
        ("declaration", "declarator"),
        ("init_declarator", "declarator"),
        ("pointer_declarator", "declarator"),
        ("array_declarator", "declarator"),
    ],
};

const C_SHARP: Grammar = Grammar {
    statements: &[
        (Kind::Expression, "expression_statement"),
        (
            Kind::Declaration,
            "local_declaration_statement local_function_statement",
        ),
        (Kind::If, "if_statement"),
        (Kind::Switch, "switch_statement"),
        (
            Kind::Loop,
            "for_statement foreach_statement while_statement do_statement",
        ),
        (Kind::Try, "try_statement"),
        (Kind::Return, "return_statement"),
        (Kind::Throw, "throw_statement"),
        (
            Kind::Jump,
            "break_statement continue_statement goto_statement yield_statement",
        ),
        (
            Kind::Other,
            "using_statement lock_statement checked_statement unsafe_statement fixed_statement",
        ),
    ],
    only_in_blocks: "",
    bodies: "block",
    blocks: "block switch_section preproc_if preproc_else preproc_elif",
    wrappers: "",
    binders: &[
        ("variable_declarator", "name"),
        ("local_function_statement", "name"),
    ],
};

/// Rust's control flow is expressions, so an expression statement takes the kind of what it holds.
const RUST: Grammar = Grammar {
    statements: &[
        (
            Kind::Expression,
            "expression_statement call_expression macro_invocation",
        ),
        (
            Kind::Expression,
            "assignment_expression compound_assignment_expr",
        ),
        (Kind::Declaration, "let_declaration"),
        (Kind::If, "if_expression"),
        (Kind::Switch, "match_expression"),
        (
            Kind::Loop,
            "for_expression while_expression loop_expression",
        ),
        (Kind::Return, "return_expression"),
        (Kind::Jump, "break_expression continue_expression"),
    ],
    only_in_blocks: "call_expression macro_invocation assignment_expression compound_assignment_expr \
        if_expression match_expression for_expression while_expression loop_expression \
        return_expression break_expression continue_expression",
    bodies: "block",
    blocks: "block",
    wrappers: "",
    binders: &[("let_declaration", "pattern")],
};

const JAVASCRIPT: Grammar = Grammar {
    statements: &[
        (Kind::Expression, "expression_statement"),
        (
            Kind::Declaration,
            "lexical_declaration variable_declaration using_declaration class_declaration \
            function_declaration generator_function_declaration",
        ),
        (Kind::If, "if_statement"),
        (Kind::Switch, "switch_statement"),
        (
            Kind::Loop,
            "for_statement for_in_statement while_statement do_statement",
        ),
        (Kind::Try, "try_statement"),
        (Kind::Return, "return_statement"),
        (Kind::Throw, "throw_statement"),
        (Kind::Jump, "break_statement continue_statement"),
        (Kind::Other, "labeled_statement with_statement"),
    ],
    only_in_blocks: "lexical_declaration variable_declaration using_declaration",
    bodies: "statement_block",
    blocks: "statement_block switch_case switch_default",
    wrappers: "labeled_statement",
    binders: &[
        ("variable_declarator", "name"),
        ("function_declaration", "name"),
        ("class_declaration", "name"),
    ],
};

const GO: Grammar = Grammar {
    statements: &[
        (
            Kind::Expression,
            "expression_statement assignment_statement inc_statement dec_statement send_statement \
            go_statement defer_statement",
        ),
        (
            Kind::Declaration,
            "short_var_declaration var_declaration const_declaration type_declaration",
        ),
        (Kind::If, "if_statement"),
        (
            Kind::Switch,
            "expression_switch_statement type_switch_statement select_statement",
        ),
        (Kind::Loop, "for_statement"),
        (Kind::Return, "return_statement"),
        (
            Kind::Jump,
            "break_statement continue_statement goto_statement fallthrough_statement",
        ),
        (Kind::Other, "labeled_statement"),
    ],
    only_in_blocks: "expression_statement assignment_statement inc_statement dec_statement \
        send_statement short_var_declaration",
    bodies: "block",
    blocks: "statement_list",
    wrappers: "labeled_statement",
    binders: &[("var_spec", "name"), ("const_spec", "name")],
};
