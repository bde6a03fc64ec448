//! A tool as a rival: its questions and the oracle's answers, a line of JSON each.

use std::ffi::OsString;
use std::fs;

use reprise_process::{Run, Turn};
use reprise_trial::{Context, Outcome, Reply, Result, Rival, Row, Stopped};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Params, tool};

/// Raised only by a change that an older tool would misread.
const PROTOCOL: u32 = 1;
/// The bytes of answers that may pile up.
const MOST_UNREAD: usize = 4 << 20;
const MODULE: [(&str, &str); 3] = [
    (
        "__init__.py",
        include_str!("../../../../python/reprise/__init__.py"),
    ),
    (
        "conversation.py",
        include_str!("../../../../python/reprise/conversation.py"),
    ),
    (
        "results.py",
        include_str!("../../../../python/reprise/results.py"),
    ),
];

/// A copy of the Python module, so that a rival needs nothing installed, on a cluster either.
#[derive(Default)]
pub(super) struct PythonModule(Option<TempDir>);

impl PythonModule {
    /// The user's `PYTHONPATH`, and then the copy.
    pub(super) fn search_path(&mut self) -> Result<OsString> {
        let folder = match self.0.take() {
            Some(folder) => folder,
            None => {
                let folder = tempfile::tempdir()?;
                fs::create_dir(folder.path().join("reprise"))?;
                for (name, source) in MODULE {
                    fs::write(folder.path().join("reprise").join(name), source)?;
                }
                folder
            }
        };
        let own = std::env::var_os("PYTHONPATH").filter(|paths| !paths.is_empty());
        let paths = own.iter().flat_map(std::env::split_paths);
        Ok(std::env::join_paths(
            paths.chain([self.0.insert(folder).path().to_owned()]),
        )?)
    }
}

pub(super) struct Conversation<'a> {
    pub params: &'a Params,
    pub context: &'a Context<'a>,
    /// The values of the technique's placeholders.
    pub task: &'a Row,
    pub python_path: OsString,
}

fn line(message: &Value) -> Vec<u8> {
    format!("{message}\n").into_bytes()
}

fn question(line: &[u8]) -> Result<Value> {
    serde_json::from_slice::<Row>(line).map(Value::Object).map_err(|_| {
        let text = String::from_utf8_lossy(&line[..line.len().min(200)]);
        format!("the tool printed `{text}`, which is no JSON object; stdout is for questions, so log to stderr").into()
    })
}

impl Rival for Conversation<'_> {
    fn converse(
        &mut self,
        task: Row,
        oracle: &mut dyn FnMut(&Value) -> Result<Reply>,
    ) -> Result<Stopped> {
        let Self {
            params, context, ..
        } = *self;
        let mut opening = json!({
            "protocol": PROTOCOL,
            "technique": params.score_as,
            "seed": context.seed(),
            "case": context.case().ok(),
            "params": params.values,
        });
        for (name, value) in self.task.clone().into_iter().chain(task) {
            opening[name] = value;
        }
        let opening = line(&opening);
        let most_unread = opening.len() + MOST_UNREAD;
        let mut ending = Ok(Stopped::Complete);
        let mut reply = |heard: &[u8], unread: usize| {
            if heard.trim_ascii().is_empty() {
                return Turn::Say(Vec::new());
            }
            if unread > most_unread {
                ending = Err("the tool asks on, and reads no answers".into());
                return Turn::Abort;
            }
            match question(heard).and_then(|question| oracle(&question)) {
                Ok(Reply::Answer(answer)) => Turn::Say(line(&answer)),
                Ok(Reply::Stop(stopped)) => {
                    ending = Ok(stopped);
                    Turn::Close(line(&json!({"stop": stopped})))
                }
                Err(error) => {
                    ending = Err(error);
                    Turn::Abort
                }
            }
        };
        let output = tool::start(params, context, self.task, |command, timeout| {
            Run::new(command.env("PYTHONPATH", &self.python_path))
                .timeout(timeout)
                .converse(opening, &mut reply)
        })?;
        if output.success() && ending.is_ok() {
            return ending;
        }
        let failure = tool::failed(&output, Outcome::default(), context);
        ending.and(Err(failure))
    }
}
