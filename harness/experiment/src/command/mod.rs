//! The `command` technique, which runs any outside tool.

mod metrics;
mod template;

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use reprise_process::{End, Output};
use reprise_trial::{Block, Context, Metric, Outcome, Problem, Result, Row, Technique};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The placeholders that the harness fills.
const BUILT_IN: [&str; 3] = ["seed", "subject", "case"];
/// Programs whose first file argument is the real tool.
const INTERPRETERS: [&str; 9] = [
    "sh", "bash", "python", "node", "ruby", "perl", "Rscript", "julia", "java",
];

/// Runs `params.run` in the config's folder, and reads metrics from the last line that it prints.
#[derive(Debug, Default)]
pub struct CommandTechnique;

/// The parameters of `command`.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Params {
    /// The program and its arguments. `{name}` stands for a parameter, `{seed}`, `{subject}` or `{case}`.
    run: Vec<String>,
    /// Files and folders that the tool reads. When one changes, the trials run again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    depends_on: Vec<String>,
    /// The tool's own parameters.
    #[serde(flatten)]
    values: Row,
}

impl Params {
    fn expand(
        &self,
        words: &[String],
        built_in: impl Fn(&str) -> Result<Value>,
    ) -> Result<Vec<String>> {
        let value = |name: &str| match self.values.get(name) {
            Some(value) => Ok(value.clone()),
            None if BUILT_IN.contains(&name) => built_in(name),
            None => {
                let names = self.values.keys().map(String::as_str).chain(BUILT_IN);
                let unknown = reprise_document::unknown("placeholder", name, names);
                Err(format!("{unknown} (write {{{{ and }}}} for literal braces)").into())
            }
        };
        let words = words.iter().map(|word| template::expand(word, &value));
        Ok(words.collect::<Result<Vec<_>>>()?.concat())
    }

    /// The words, as far as they are known before a trial.
    fn expand_early(&self, words: &[String]) -> Result<Vec<String>> {
        self.expand(words, |name| Ok(format!("{{{name}}}").into()))
    }
}

fn find_program(name: &str, folder: &Path) -> Option<PathBuf> {
    if name.contains('/') {
        return Some(folder.join(name)).filter(|path| path.is_file());
    }
    let search_path = std::env::var_os("PATH")?;
    let mut candidates =
        std::env::split_paths(&search_path).map(|entry| folder.join(entry).join(name));
    candidates.find(|path| is_executable(path))
}

fn is_executable(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

impl Technique for CommandTechnique {
    type Params = Params;
    const NAME: &'static str = "command";
    const REVISION: u32 = 1;
    const METRICS: &'static [Metric] = &[];
    const EXTERNAL: bool = true;

    fn check(&self, params: &Params, folder: &Path) -> Result<(), Problem> {
        if let Some(name) = BUILT_IN
            .iter()
            .find(|name| params.values.contains_key(**name))
        {
            let message = format!(
                "the parameter `{name}` clashes with the placeholder {{{name}}}; rename it"
            );
            return Err(Problem::new(&[name], message));
        }
        let expand = |key, words| {
            params
                .expand_early(words)
                .map_err(|error| Problem::new(&[key], error.to_string()))
        };
        if let Some(path) = expand("depends_on", &params.depends_on)?
            .iter()
            .find(|path| !folder.join(path).exists())
        {
            return Err(Problem::new(
                &["depends_on"],
                format!("there is no `{path}` in {}", folder.display()),
            ));
        }
        let words = expand("run", &params.run)?;
        let message = match words.first().map(|name| (name, find_program(name, folder))) {
            None => "`run` is empty; list the program and its arguments".to_owned(),
            Some((name, None)) if name.contains('{') => return Ok(()),
            Some((_, Some(path))) if is_executable(&path) => return Ok(()),
            Some((name, Some(_))) => format!("`{name}` is not executable; try chmod +x"),
            Some((name, None)) if name.contains(' ') => {
                format!(
                    "there is no program `{name}`; no shell is involved, so make each argument an item of the list"
                )
            }
            Some((name, None)) if name.contains('/') => format!(
                "there is no program `{name}`; paths start at {}",
                folder.display()
            ),
            Some((name, None)) => format!(
                "there is no program `{name}` on the PATH; write `./{name}` for one beside the config"
            ),
        };
        Err(Problem::new(&["run"], message))
    }

    /// Other arguments that name files may be outputs, so only `depends_on` can add them.
    fn inputs(&self, params: &Params, folder: &Path) -> Vec<PathBuf> {
        let words = params.expand_early(&params.run).unwrap_or_default();
        let program = words.first().map_or("", String::as_str);
        let name = program.rsplit('/').next().unwrap_or(program);
        let interpreted =
            INTERPRETERS.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'));
        let tool = if interpreted {
            words[1..].iter().find(|word| !word.starts_with('-'))
        } else {
            words.first().filter(|program| program.contains('/'))
        };
        let tool = tool
            .map(|path| folder.join(path))
            .filter(|path| path.is_file());
        let listed = params.expand_early(&params.depends_on).unwrap_or_default();
        tool.into_iter()
            .chain(listed.iter().map(|path| folder.join(path)))
            .collect()
    }

    fn needs_subject(&self, params: &Params) -> bool {
        let only_seed = |name: &str| {
            if name == "seed" {
                Ok(0.into())
            } else {
                Err(name.into())
            }
        };
        params.expand(&params.run, only_seed).is_err()
    }

    fn run(&mut self, params: &Params, context: &Context) -> Result<Outcome> {
        let words = params.expand(&params.run, |name| match name {
            "subject" => {
                let subject = context.subject()?;
                Ok(context.setup(|| subject.path())?.to_string_lossy().into())
            }
            "case" => Ok(context.case()?.into()),
            _ => Ok(context.seed().get().into()),
        })?;
        let (program, arguments) = words.split_first().ok_or("`run` is empty")?;
        let folder = context.folder();
        let mut command = Command::new(if program.contains('/') {
            folder.join(program)
        } else {
            program.into()
        });
        let timeout = context
            .deadline()
            .map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let output = reprise_process::run(command.args(arguments).current_dir(folder), timeout)
            .map_err(|error| format!("cannot start `{program}`: {error}"))?;

        let mut outcome = metrics::read(&output.stdout_text());
        if output.success() {
            return Ok(outcome);
        }
        for (name, text) in [
            ("output", output.stdout_text()),
            ("error output", output.stderr_text()),
        ] {
            if !text.trim().is_empty() {
                outcome.detail(Block::text(format!("The end of the {name}:")));
                outcome.detail(Block::code("text", tail(text.trim_end(), 4000)));
            }
        }
        context.best_so_far(&outcome);
        Err(failure(&output).into())
    }
}

fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

fn failure(output: &Output) -> String {
    let end = match output.end {
        End::Exited(status) => status.code().map_or(format!("killed by {status}"), |code| {
            format!("exit status {code}")
        }),
        End::TimedOut => "timed out".to_owned(),
        End::Interrupted => "interrupted".to_owned(),
    };
    match output
        .stderr_text()
        .lines()
        .map(str::trim)
        .rfind(|line| !line.is_empty())
    {
        Some(line) => format!("{end}: {}", &line[..line.floor_char_boundary(300)]),
        None => end,
    }
}
