//! The `command` technique, which runs any outside tool.

mod conversation;
mod imports;
mod metrics;
mod program;
mod sources;
mod template;
mod tool;

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use reprise_trial::{AnyTechnique, Context, Metric, Outcome, Problem, Result, Row, Technique};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::conversation::{Conversation, PythonModule};
pub(crate) use self::metrics::LOST_TO_NAN;

/// The placeholders that the harness fills.
const BUILT_IN: [&str; 3] = ["seed", "subject", "case"];
/// The parameter that names a scorer.
pub(crate) const SCORE_AS: &str = "score_as";

/// Runs `params.run` in the config's folder, and reads metrics from the last line that it prints.
#[derive(Default)]
pub struct CommandTechnique {
    scorers: Vec<Box<dyn AnyTechnique>>,
    module: PythonModule,
    /// What each script imports, since a sweep asks for each of its configurations.
    imports: RefCell<HashMap<PathBuf, Vec<PathBuf>>>,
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
    /// The tool asks that technique's oracle, in JSON lines, and prints no answer.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    conversation: bool,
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
        Self {
            scorers,
            ..Self::default()
        }
    }

    /// The tool's own files, and the modules that they import.
    fn sources(&self, words: &[String], folder: &Path) -> IndexSet<PathBuf> {
        let own = sources::own_files(words, folder);
        let (mut all, mut known) = (IndexSet::from_iter(own.clone()), self.imports.borrow_mut());
        for script in own.into_iter().filter(|file| sources::is_python(file)) {
            // `python -m` and `PYTHONPATH=.` look in the config's folder.
            let find =
                |script: &PathBuf| imports::of(script, [script.parent().unwrap_or(folder), folder]);
            all.extend(known.entry(script).or_insert_with_key(find).clone());
        }
        all
    }

    fn scorer(&self, params: &Params) -> Option<&dyn AnyTechnique> {
        let mut scorers = self.scorers.iter().map(Box::as_ref);
        scorers.find(|scorer| Some(scorer.name()) == params.score_as.as_deref())
    }

    fn task_names(&self, params: &Params) -> &'static [&'static str] {
        self.scorer(params).map_or(&[], AnyTechnique::task_names)
    }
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
        if params.conversation && !self.scorer(params).is_some_and(AnyTechnique::converses) {
            let able = self.scorers.iter().filter(|scorer| scorer.converses());
            let names = Vec::from_iter(able.map(|scorer| scorer.name())).join(", ");
            let message = format!("a conversation needs `score_as` to be one of: {names}");
            return Err(Problem::new(&["conversation"], message));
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
        program::check(&expand("run", &params.run)?, folder)
            .map_err(|message| Problem::new(&["run"], message))
    }

    /// Other arguments that name files may be outputs, so only `depends_on` can add them.
    fn inputs(&self, params: &Params, folder: &Path) -> Vec<PathBuf> {
        let words = params
            .expand_early(&params.run, self.task_names(params))
            .unwrap_or_default();
        let listed = params
            .expand_early(&params.depends_on, &[])
            .unwrap_or_default();
        let scored = self
            .scorer(params)
            .and_then(|scorer| scorer.resolve(&params.shared_with(scorer), folder).ok());
        let listed = Vec::from_iter(listed.iter().map(|path| folder.join(path)));
        // Whoever listed a file that release 0.1.0 did not find keeps their stored trials.
        let mut own = self.sources(&words, folder);
        own.retain(|file| {
            sources::is_obvious(file, &words, folder)
                || !listed.iter().any(|path| file.starts_with(path))
        });
        own.into_iter()
            .chain(listed)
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
            return Ok(metrics::read(&tool::run(params, context, &Row::new())?));
        };
        let (shared, scratch) = (params.shared_with(scorer.as_ref()), tempfile::tempdir()?);
        let task = context.setup(|| scorer.task(&shared, context, scratch.path()))?;
        if params.conversation {
            let mut rival = Conversation {
                python_path: context.setup(|| self.module.search_path())?,
                params,
                context,
                task: &task,
            };
            return scorer.converse(&shared, context, &mut rival);
        }
        let answer = metrics::answer(&tool::run(params, context, &task)?)?;
        let scored = context.setup(|| scorer.score(&shared, context, &answer));
        scored.map_err(|error| format!("the tool's answer cannot be scored: {error}").into())
    }
}
