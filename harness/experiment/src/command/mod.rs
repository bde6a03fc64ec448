//! The `command` technique, which runs any outside tool.

mod metrics;
mod template;

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use reprise_process::{End, Output};
use reprise_trial::{
    AnyTechnique, Block, Context, Metric, Outcome, Problem, Result, Row, Technique,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The placeholders that the harness fills.
const BUILT_IN: [&str; 3] = ["seed", "subject", "case"];
/// The parameter that names a scorer.
pub(crate) const SCORE_AS: &str = "score_as";
/// Programs whose first file argument is the real tool.
const INTERPRETERS: [&str; 9] = [
    "sh", "bash", "python", "node", "ruby", "perl", "Rscript", "julia", "java",
];

/// Runs `params.run` in the config's folder, and reads metrics from the last line that it prints.
#[derive(Default)]
pub struct CommandTechnique {
    scorers: Vec<Box<dyn AnyTechnique>>,
}

/// The parameters of `command`.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Params {
    /// The program and its arguments. `{name}` stands for a parameter, `{seed}`, `{subject}` or `{case}`.
    run: Vec<String>,
    /// Files and folders that the tool reads. When one changes, the trials run again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    depends_on: Vec<String>,
    /// The tool prints the JSON of this technique's command, and is scored as the technique is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    score_as: Option<String>,
    /// The tool's own parameters.
    #[serde(flatten)]
    values: Row,
}

impl Params {
    fn expand(
        &self,
        words: &[String],
        task: &[&str],
        built_in: impl Fn(&str) -> Result<Value>,
    ) -> Result<Vec<String>> {
        let value = |name: &str| match self.values.get(name) {
            _ if BUILT_IN.contains(&name) || task.contains(&name) => built_in(name),
            Some(value) => Ok(value.clone()),
            None => {
                let names = self
                    .values
                    .keys()
                    .map(String::as_str)
                    .chain(BUILT_IN)
                    .chain(task.iter().copied());
                let unknown = reprise_document::unknown("placeholder", name, names);
                Err(format!("{unknown} (write {{{{ and }}}} for literal braces)").into())
            }
        };
        let words = words.iter().map(|word| template::expand(word, &value));
        Ok(words.collect::<Result<Vec<_>>>()?.concat())
    }

    /// The words, as far as they are known before a trial.
    fn expand_early(&self, words: &[String], task: &[&str]) -> Result<Vec<String>> {
        self.expand(words, task, |name| Ok(format!("{{{name}}}").into()))
    }

    /// Those of the tool's parameters that `scorer` has too.
    fn shared_with(&self, scorer: &dyn AnyTechnique) -> Value {
        let schema = scorer.schema();
        let mut shared = self.values.clone();
        shared.retain(|name, _| schema["properties"].get(name).is_some());
        shared.into()
    }
}

impl CommandTechnique {
    /// With the techniques that `score_as` may name.
    pub fn new(mut scorers: Vec<Box<dyn AnyTechnique>>) -> Self {
        scorers.retain(|scorer| !scorer.task_names().is_empty());
        Self { scorers }
    }

    fn scorer(&self, params: &Params) -> Option<&dyn AnyTechnique> {
        let mut scorers = self.scorers.iter().map(Box::as_ref);
        scorers.find(|scorer| Some(scorer.name()) == params.score_as.as_deref())
    }

    fn task_names(&self, params: &Params) -> &'static [&'static str] {
        self.scorer(params).map_or(&[], AnyTechnique::task_names)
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
        match (&params.score_as, self.scorer(params)) {
            (_, Some(scorer)) => drop(scorer.resolve(&params.shared_with(scorer), folder)?),
            (Some(name), None) => {
                let names = self.scorers.iter().map(|scorer| scorer.name());
                return Err(Problem::new(
                    &[SCORE_AS],
                    reprise_document::unknown("scorer", name, names),
                ));
            }
            (None, None) => {}
        }
        let expand = |key, words| {
            params
                .expand_early(words, self.task_names(params))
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
        let words = params
            .expand_early(&params.run, self.task_names(params))
            .unwrap_or_default();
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
        let listed = params
            .expand_early(&params.depends_on, &[])
            .unwrap_or_default();
        let scored = self
            .scorer(params)
            .and_then(|scorer| scorer.resolve(&params.shared_with(scorer), folder).ok());
        tool.into_iter()
            .chain(listed.iter().map(|path| folder.join(path)))
            .chain(scored.into_iter().flat_map(|(_, inputs)| inputs))
            .collect()
    }

    fn needs_subject(&self, params: &Params) -> bool {
        if let Some(scorer) = self.scorer(params) {
            return scorer.needs_subject(&params.shared_with(scorer));
        }
        let only_seed = |name: &str| {
            if name == "seed" {
                Ok(0.into())
            } else {
                Err(name.into())
            }
        };
        params.expand(&params.run, &[], only_seed).is_err()
    }

    fn run(&mut self, params: &Params, context: &Context) -> Result<Outcome> {
        let mut scorers = self.scorers.iter_mut();
        let Some(scorer) = scorers.find(|scorer| Some(scorer.name()) == params.score_as.as_deref())
        else {
            return Ok(metrics::read(&run_tool(params, context, &Row::new())?));
        };
        let (shared, scratch) = (params.shared_with(scorer.as_ref()), tempfile::tempdir()?);
        let task = context.setup(|| scorer.task(&shared, context, scratch.path()))?;
        let answer = metrics::answer(&run_tool(params, context, &task)?)?;
        let scored = context.setup(|| scorer.score(&shared, context, &answer));
        scored.map_err(|error| format!("the tool's answer cannot be scored: {error}").into())
    }
}

/// The tool's output, if it succeeds.
fn run_tool(params: &Params, context: &Context, task: &Row) -> Result<String> {
    let names: Vec<_> = task.keys().map(String::as_str).collect();
    let words = params.expand(&params.run, &names, |name| match name {
        "subject" => {
            let subject = context.subject()?;
            Ok(context.setup(|| subject.path())?.to_string_lossy().into())
        }
        "case" => Ok(context.case()?.into()),
        "seed" => Ok(context.seed().get().into()),
        _ => Ok(task[name].clone()),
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
    if output.success() {
        return Ok(output.stdout_text().into_owned());
    }
    let mut outcome = metrics::read(&output.stdout_text());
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
