//! The languages. Each is a grammar, and a folder in `queries/` that says what its nodes are
//! and what habits it has.

use std::path::Path;
use std::sync::OnceLock;

use serde::Deserialize;

use crate::Habits;
use crate::roles::Roles;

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
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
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

/// Whether `kind` is one of the words of `kinds`.
pub(crate) fn lists(kinds: &str, kind: &str) -> bool {
    kinds.split(' ').any(|listed| listed == kind)
}

/// A language with one grammar.
pub(crate) struct Dialect {
    language: Language,
    extensions: &'static str,
    grammar: fn() -> tree_sitter::Language,
    role_queries: &'static str,
    /// Finds the tables in a test.
    pub tables: &'static str,
    habit_table: &'static str,
    roles: OnceLock<Roles>,
    habits: OnceLock<Habits>,
}

/// The first folder has its tables and habits, and all have its roles.
macro_rules! dialect {
    ($language:ident, $extensions:literal, $grammar:path, $first:literal $(, $folder:literal)*) => {
        Dialect {
            language: Language::$language,
            extensions: $extensions,
            grammar: || $grammar.into(),
            role_queries: concat!(
                include_str!(concat!("../queries/", $first, "/roles.scm")),
                $(include_str!(concat!("../queries/", $folder, "/roles.scm"))),*
            ),
            tables: include_str!(concat!("../queries/", $first, "/tables.scm")),
            habit_table: include_str!(concat!("../queries/", $first, "/habits.toml")),
            roles: OnceLock::new(),
            habits: OnceLock::new(),
        }
    };
}

#[rustfmt::skip]
static DIALECTS: [Dialect; 10] = [
    dialect!(Java, "java", tree_sitter_java_orchard::LANGUAGE, "java"),
    dialect!(Python, "py", tree_sitter_python::LANGUAGE, "python"),
    dialect!(C, "c", tree_sitter_c::LANGUAGE, "c"),
    dialect!(Cpp, "C cc cpp cxx h hh hpp hxx", tree_sitter_cpp::LANGUAGE, "cpp", "c"),
    dialect!(CSharp, "cs", tree_sitter_c_sharp::LANGUAGE, "csharp"),
    dialect!(Rust, "rs", tree_sitter_rust::LANGUAGE, "rust"),
    dialect!(JavaScript, "js mjs cjs jsx", tree_sitter_javascript::LANGUAGE, "ecmascript", "javascript"),
    dialect!(JavaScript, "ts mts cts", tree_sitter_typescript::LANGUAGE_TYPESCRIPT, "ecmascript", "typescript"),
    dialect!(JavaScript, "tsx", tree_sitter_typescript::LANGUAGE_TSX, "ecmascript", "typescript"),
    dialect!(Go, "go", tree_sitter_go::LANGUAGE, "go"),
];

impl Dialect {
    /// An extension counts as it is written, or else in small letters.
    pub fn of(path: &Path) -> Option<&'static Self> {
        let extension = path.extension()?.to_str()?;
        let with = |extension: &str| DIALECTS.iter().find(|it| lists(it.extensions, extension));
        with(extension).or_else(|| with(&extension.to_ascii_lowercase()))
    }

    pub fn language(&self) -> Language {
        self.language
    }

    pub fn grammar(&self) -> tree_sitter::Language {
        (self.grammar)()
    }

    pub fn roles(&self) -> &Roles {
        self.roles.get_or_init(|| Roles::read(self.role_queries))
    }
}

impl Language {
    /// The language that a file's extension stands for.
    pub fn of(path: &Path) -> Option<Self> {
        Dialect::of(path).map(Dialect::language)
    }

    /// What it does that no query can say.
    pub fn habits(self) -> &'static Habits {
        let dialect = DIALECTS.iter().find(|it| it.language == self);
        let dialect = dialect.expect("each language has a grammar");
        let read = || toml::from_str(dialect.habit_table).expect("a test reads every table");
        dialect.habits.get_or_init(read)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tree_sitter_accepts_every_query_and_we_read_all_of_it() {
        for dialect in &DIALECTS {
            let compile = |text| tree_sitter::Query::new(&dialect.grammar(), text);
            let errors = [dialect.role_queries, dialect.tables].map(|text| compile(text).err());
            assert_eq!(errors, [None, None], "{}", dialect.extensions);
            assert_ne!(dialect.language.habits().name, "");
            let nodes = regex::regex!(r"\([a-z]").find_iter(dialect.role_queries);
            assert_eq!(
                dialect.roles().count(),
                nodes.count(),
                "{}",
                dialect.extensions
            );
        }
    }
}
