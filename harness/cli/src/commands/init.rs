//! `reprise init`.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, anyhow};
use minijinja::{Environment, context};
use reprise_experiment::Config;
use reprise_trial::AnyTechnique;
use serde_json::Value;

use crate::{Exit, output, techniques};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  reprise init && reprise run experiment.toml\n  reprise init mine.toml --technique allocate"
)]
pub struct Args {
    /// The file to write, which must be new
    #[arg(default_value = "experiment.toml")]
    file: PathBuf,
    /// List the parameters and metrics of this technique
    #[arg(long, value_name = "NAME", default_value = "command")]
    technique: String,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let techniques = techniques::all();
    let text = match techniques::find(&techniques, &args.technique)? {
        technique if technique.external() => {
            include_str!("../../templates/command.toml").to_owned()
        }
        technique => describe(technique)?,
    };
    let path = args.file.display();
    let mut file = File::create_new(&args.file).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => anyhow!("{path} exists; name another file"),
        _ => anyhow!("{path}: {error}"),
    })?;
    file.write_all(text.as_bytes())
        .with_context(|| path.to_string())?;
    output::message(&format!("wrote {path}; run it with `reprise run {path}`"));
    Ok(Exit::Done)
}

fn describe(technique: &dyn AnyTechnique) -> anyhow::Result<String> {
    // The subjects of a bundled config, and at its quick scale if there is one that has scales.
    let load = |overrides: &[(String, String)]| {
        Vec::from_iter(
            Config::bundled_names().filter_map(|name| Config::load(name.as_ref(), overrides).ok()),
        )
    };
    let configs = load(&[("scale".to_owned(), "quick".to_owned())])
        .into_iter()
        .chain(load(&[]));
    let mut examples = configs.map(|config| config.document().root().clone());
    let example = examples
        .find(|config| config["technique"] == technique.name())
        .unwrap_or_default();
    let [subjects, cases] = ["subjects", "cases"].map(|key| example.get(key).map(Value::to_string));
    let schema = technique.schema();
    let params = schema["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, property)| {
            let description = property["description"]
                .as_str()
                .unwrap_or_default()
                .replace('\n', " ");
            let default = Some(&property["default"])
                .filter(|value| !value.is_null())
                .map_or("…".to_owned(), Value::to_string);
            context! { name, description, default }
        });
    let values = context! { technique => technique.name(), subjects, cases, params => Vec::from_iter(params), metrics => technique.metrics() };
    Ok(
        Environment::new().render_str(include_str!("../../templates/technique.toml.j2"), values)?
            + "\n",
    )
}
