//! What a language does that no query can say, as the `habits.toml` of its folder has it.

use serde::Deserialize;

/// The defaults are those of a language with braces and semicolons.
#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Habits {
    /// What people call the language.
    pub name: String,
    /// Macros or directives can make valid code look broken to a parser.
    pub(crate) is_preprocessed: bool,
    /// The extension whose grammar gets a try when its own cannot follow a file.
    pub(crate) second_grammar: Option<String>,
    /// Blocks are made by indentation, so none may be empty and no line may be broken freely.
    pub(crate) is_indented: bool,
    pub(crate) empty_statement: String,
    pub(crate) negation: String,
    /// Without its assignment, a variable does not exist.
    pub(crate) assignment_declares: bool,
    pub(crate) forbids_unused_variables: bool,
    /// What stands between an object and its member.
    pub(crate) member_marks: Vec<String>,
    /// What stands before a row's name in the name of its test.
    pub(crate) row_mark: Option<char>,
    /// What stands between the classes in a name that gives them all.
    pub(crate) class_mark: Option<String>,
    /// A runner prints a test's title with values filled in.
    pub(crate) fills_titles: bool,
    /// How a test that goes on in callbacks tells its runner that it has ended.
    pub endings: Option<Endings>,
}

/// Regular expressions over the start of a statement, unless they say otherwise.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Endings {
    /// It says how many assertions will run.
    pub plan: Pattern,
    /// A plan that also ends the test, unless a statement fits `no_final_plan`.
    pub final_plan: Pattern,
    /// See `final_plan`.
    pub no_final_plan: Pattern,
    /// An assertion that such a plan counts.
    pub planned: Pattern,
    /// It ends the test.
    pub end: Pattern,
    /// The name of a parameter that is called to go on.
    pub continuation: Pattern,
    /// It runs its callback at once.
    pub at_once: Pattern,
}

/// A regular expression.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(regex::Regex);

impl Pattern {
    /// Whether it is found in `text`.
    pub fn fits(&self, text: &str) -> bool {
        self.0.is_match(text)
    }
}

impl TryFrom<String> for Pattern {
    type Error = regex::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}

impl Default for Habits {
    fn default() -> Self {
        Self {
            name: String::new(),
            is_preprocessed: false,
            second_grammar: None,
            is_indented: false,
            empty_statement: ";".to_owned(),
            negation: "!".to_owned(),
            assignment_declares: false,
            forbids_unused_variables: false,
            member_marks: [".", "->", "::"].map(str::to_owned).into(),
            row_mark: None,
            class_mark: None,
            fills_titles: false,
            endings: None,
        }
    }
}
