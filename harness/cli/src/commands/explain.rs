//! `reprise explain`: what a failing log does differently from passing ones.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use reprise_document::{one_line, save_file};
use reprise_explain::{Explanation, Inference, Model, Options, Ranking, Reading};

use crate::{Exit, output};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  reprise explain failed.log --passing good/ --html failed.html
  reprise explain failed.log --passing catalina.out --split 'Server version name' --save-model tomcat.json
  reprise explain failed.log --model tomcat.json --ranking ava --json")]
pub struct Args {
    /// The log of the failing run; - is standard input
    failing: PathBuf,
    /// The logs of good runs, or folders of them
    #[arg(long, num_args = 1.., value_name = "PATH", required_unless_present = "model", conflicts_with = "model")]
    passing: Vec<PathBuf>,
    /// A saved model, or a specification in TOML
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// A line's parts, as groups named time, level, thread, component and message [default: detected]
    #[arg(long, value_name = "REGEX")]
    format: Option<String>,
    /// Cut each file into runs at the lines that match or, with a named group, by its value
    #[arg(long, value_name = "REGEX")]
    split: Option<String>,
    /// Ours, or the paper's
    #[arg(long, default_value = "contrast", value_parser = ["contrast", "ava"])]
    ranking: String,
    /// Write the model, for --model
    #[arg(long, value_name = "FILE")]
    save_model: Option<PathBuf>,
    /// Write a page on which to inspect and tag the interpretations
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the automaton, for Graphviz
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,
    /// Also check that parameter values recur as in the passing runs
    #[arg(long)]
    values: bool,
    /// Model each component on its own
    #[arg(long)]
    per_component: bool,
    /// How the automaton is inferred, for --ranking ava and --dot
    #[arg(long, default_value = "k-behavior", value_parser = ["k-behavior", "k-tails"])]
    inference: String,
    /// The k of that inference, and the events that must fit again after an anomaly
    #[arg(short, long, value_name = "N", default_value_t = Options::default().k)]
    k: usize,
    /// The most events after an anomaly that an alignment may take
    #[arg(long, value_name = "N", default_value_t = Options::default().window)]
    window: usize,
    /// How many interpretations to print; JSON and the page have all
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// Has no effect, since nothing here is random
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let (mut reading, mut options) = (Reading::default(), Options::default());
    (reading.format, reading.split, reading.values) =
        (args.format.clone(), args.split.clone(), args.values);
    (options.k, options.window, options.per_component) = (args.k, args.window, args.per_component);
    if args.ranking == "ava" {
        options.ranking = Ranking::Ava;
    }
    if args.inference == "k-tails" {
        options.inference = Inference::KTails;
    }
    check_paths(&args)?;
    let model = match &args.model {
        Some(path) => Model::open(path, &reading)?,
        None => Model::learn(&args.passing, &reading)?,
    };
    let explanation = model.explain(&args.failing, &options)?;
    explanation.warnings.iter().for_each(output::warning);
    if args.json {
        output::json(&explanation)?;
    } else {
        output::print(&text(&explanation, args.top)?)?;
    }
    let write = |path: &Path, text: String| {
        save_file(path, |file| {
            std::io::Write::write_all(file, text.as_bytes())
        })
        .with_context(|| format!("cannot write {}", path.display()))
    };
    if let Some(path) = &args.save_model {
        model.save(path)?;
    }
    if let Some(path) = &args.dot {
        write(path, model.dot(&options)?)?;
    }
    if let Some(path) = &args.html {
        write(path, explanation.page()?)?;
    }
    Ok(Exit::Done)
}

/// Finds a slip before the passing logs are read, and before a log is overwritten.
fn check_paths(args: &Args) -> anyhow::Result<()> {
    if args.failing != Path::new("-") {
        args.failing
            .metadata()
            .with_context(|| args.failing.display().to_string())?;
    }
    let inputs = args
        .passing
        .iter()
        .chain(&args.model)
        .chain([&args.failing]);
    let inputs: Vec<_> = inputs.filter_map(|path| path.canonicalize().ok()).collect();
    for path in [&args.save_model, &args.html, &args.dot]
        .into_iter()
        .flatten()
    {
        let folder = std::path::absolute(path)?.with_file_name("").canonicalize();
        let folder = folder.with_context(|| format!("cannot write {}", path.display()))?;
        let real = path.canonicalize().unwrap_or(folder);
        if inputs.iter().any(|input| real.starts_with(input)) {
            bail!(
                "{} would overwrite an input, or be read as a passing log next time; choose another place",
                path.display()
            );
        }
    }
    Ok(())
}

fn text(explanation: &Explanation, top: usize) -> anyhow::Result<String> {
    let all = &explanation.interpretations;
    let mut text = match all.first() {
        None => return Ok("No anomalies: the log does what is expected.".to_owned()),
        Some(best) if best.score <= 0.5 => {
            "Nothing stands out clearly. These differences are weak:\n\n".to_owned()
        }
        Some(_) => String::new(),
    };
    // Each anomaly is told once, by its best interpretation.
    let mut shown = Vec::new();
    for (found, quote) in all.iter().zip(explanation.quotes(all.len())?) {
        if shown.len() == top || shown.contains(&found.anomaly) {
            continue;
        }
        shown.push(found.anomaly);
        let effect = found
            .effect_of
            .map_or(String::new(), |cause| format!(", an effect of {cause}"));
        writeln!(text, "{}. {}", found.anomaly, one_line(&found.sentence))?;
        write!(
            text,
            "   {}, score {:.2}{effect}; {}",
            found.pattern,
            found.score,
            place(&explanation.failing().display().to_string(), found.lines)
        )?;
        if let Some(passing) = &found.passing {
            write!(text, ", compare {}", place(&passing.file, passing.lines))?;
        }
        writeln!(
            text,
            "\n   {} | {}\n",
            found.lines[0],
            one_line(&quote.chars().take(200).collect::<String>())
        )?;
    }
    let more = all.iter().map(|found| found.anomaly).max().unwrap_or(0) - shown.len();
    if more > 0 {
        writeln!(text, "{more} more; see --top, --json or --html.")?;
    }
    Ok(text.trim_end().to_owned())
}

fn place(file: &str, [first, last]: [u32; 2]) -> String {
    let file = one_line(file);
    if first == last {
        format!("{file}:{first}")
    } else {
        format!("{file}:{first}-{last}")
    }
}
