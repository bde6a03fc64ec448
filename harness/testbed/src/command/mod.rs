//! Testing through a command that the user gives: a whole suite, one test on many texts of its
//! file, or one test in the user's own folder.

mod live;
mod replay;
mod suite;

use std::time::Duration;

use reprise_process::Output;

pub use live::TestCommand;
pub(crate) use replay::CommandPlayer;
pub(crate) use suite::CommandSuite;

use crate::Error;
use crate::junit_xml::{self, Case};
use crate::tool::execute;
use crate::workspace::Workspace;

/// The exit status that says "cannot be tested", as for `git bisect`.
const UNTESTABLE: i32 = 125;

/// The words of a command, with `{tests}`, `{file}` and `{report}` still in them.
#[derive(Debug)]
pub(crate) struct CommandLine(Vec<String>);

/// What came of a command in a copy of the project.
struct Ran {
    output: Output,
    /// If the command has `{report}`, the cases in it, or why it cannot be read.
    report: Option<Result<Vec<Case>, String>>,
}

impl CommandLine {
    /// Splits a command as a shell would.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let Some(words) = shlex::split(text).filter(|words| !words.is_empty()) else {
            return Err(Error::Setup(
                "the test command is empty, or a quote in it is not closed".to_owned(),
            ));
        };
        let is_operator = |word: &&String| ["&&", "||", "|", ";", ">"].contains(&word.as_str());
        if let Some(word) = words.iter().find(is_operator) {
            return Err(Error::Setup(format!(
                "the test command runs with no shell; for `{word}`, write sh -c '…'"
            )));
        }
        Ok(Self(words))
    }

    fn has(&self, placeholder: &str) -> bool {
        self.0.iter().any(|word| word.contains(placeholder))
    }

    /// The program and its arguments.
    fn filled(&self, lists: &[(&str, &[&str])]) -> (String, Vec<String>) {
        let mut words = self.0.iter().flat_map(|word| expand(word, lists));
        (words.next().unwrap_or_default(), words.collect())
    }

    fn run_in(
        &self,
        copy: &Workspace,
        files: &[String],
        tests: &[&str],
        limit: Duration,
    ) -> Result<Ran, Error> {
        let report = copy.beside("report.xml");
        if report.exists() {
            std::fs::remove_file(&report).map_err(Error::at(&report))?;
        }
        let as_argument =
            |file: &String| format!("{}{file}", if file.starts_with('-') { "./" } else { "" });
        let files: Vec<_> = files.iter().map(as_argument).collect();
        let (program, arguments) = self.filled(&[
            ("{tests}", tests),
            ("{file}", &Vec::from_iter(files.iter().map(String::as_str))),
            ("{report}", &[&report.to_string_lossy()]),
        ]);
        let program = match program.contains('/') {
            true => copy.root().join(program),
            false => program.into(),
        };
        Ok(Ran {
            output: execute(copy.command(program).args(arguments), limit)?,
            report: self.has("{report}").then(|| junit_xml::read(&report)),
        })
    }
}

/// A placeholder that is a whole word becomes a word for each item. Inside a word, which a shell
/// may read, the items are joined by spaces and quoted where they need it.
fn expand(word: &str, lists: &[(&str, &[&str])]) -> Vec<String> {
    if let Some((_, items)) = lists.iter().find(|(placeholder, _)| *placeholder == word) {
        return items.iter().map(|item| item.to_string()).collect();
    }
    let pieces = word.split_inclusive('}').map(|piece| {
        let list = lists
            .iter()
            .find_map(|(placeholder, items)| Some((piece.strip_suffix(placeholder)?, items)));
        let Some((before, items)) = list else {
            return piece.to_owned();
        };
        before.to_owned() + &shlex::try_join(items.iter().copied()).unwrap_or_default()
    });
    vec![pieces.collect()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text() {
        let lists = [
            ("{tests}", &["a", "b; {file}"][..]),
            ("{file}", &["x.c"][..]),
        ];
        assert_eq!(expand("{tests}", &lists), ["a", "b; {file}"]);
        assert_eq!(
            expand("cc {file} && ./run {tests} ${X}", &lists),
            ["cc x.c && ./run a 'b; {file}' ${X}"]
        );
    }
}
