//! An input through a script of C-Reduce's convention: status 0 says that it is still wanted.

use std::path::Path;
use std::time::Duration;

use regex::regex;
use reprise_process::End;

use super::CommandLine;
use crate::toolchain::{Build, Built, Listing, Plain, Project, Toolchain};
use crate::workspace::Workspace;
use crate::{Ending, Error, Failure};

pub(crate) struct Interesting;

impl Toolchain for Interesting {
    fn recognises(&self, project: &Project, _: &Workspace) -> bool {
        project.replay.is_some_and(|it| it.interesting.is_some())
    }

    fn build(&self, project: &Project, _: &Workspace) -> Result<Built, Error> {
        let replay = project.replay.expect("it was recognised");
        let mut command = CommandLine::parse(replay.interesting.unwrap_or_default())?;
        // The script stays where it is, as the command's program or as an interpreter's.
        for (number, word) in command.words_mut().take(2).enumerate() {
            let path = Path::new(word);
            let is_input = path.components().any(|it| it.as_os_str() == replay.file);
            let is_script = number == 0 || regex!(r"\.(sh|bash|py|pl|rb|[cm]?js)$").is_match(word);
            if is_script && !is_input && path.is_file() {
                let path = std::path::absolute(path).map_err(Error::at(path))?;
                *word = path.to_string_lossy().into_owned();
            }
        }
        let file = replay.file.to_owned();
        Ok(Built::new(
            Script { command, file },
            Listing::Named(Vec::new()),
        ))
    }
}

struct Script {
    command: CommandLine,
    file: String,
}

impl Build for Script {
    /// A script leaves files that must not decide for the next candidate.
    fn needs_new_copy(&self) -> bool {
        true
    }

    fn run(&self, copy: &Workspace, _: &[&str], limit: Duration) -> Result<Plain, Error> {
        let files = std::slice::from_ref(&self.file);
        let output = self.command.run_in(copy, files, &[], limit)?.output;
        Ok(match output.end {
            End::TimedOut => Ending::Hung,
            _ if output.success() => Ending::Failed(Failure {
                message: "the script ends with status 0".to_owned(),
                ..Failure::default()
            }),
            _ => Ending::Passed,
        }
        .into())
    }
}
