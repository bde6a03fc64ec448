//! A config with wrong values is reported on or refused, and never ends in a panic.
//! `FUZZ_FACTOR` lengthens the run.

use std::process::Command;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use reprise_document::Document;
use reprise_experiment::{CommandTechnique, Config, Plan, Run};
use reprise_report::{Layout, Report};
use reprise_trial::erase;
use serde_json::{Value, json};

const EXPERIMENT: &str = r#"
name = "a"
technique = "command"
repetitions = 3
params.run = ["echo", '{{"x": {n}, "y": {seed}, "none": null, "hits": [{{"at": {n}}}]}}']
sweep = { n = [0, 1, -5], m = ["a", "b"] }
"#;

/// One valid entry, and the keys that such an entry may have.
fn entries() -> Vec<(&'static str, Value, &'static str)> {
    let figure = "x y series facet facet_columns from where log_x log_y x_limits y_limits width height font_size point_size \
        legend names order aggregate value divide_by pair_by x_label y_label";
    let column = "per then from where pivot interval bold digits percent between pair_by holm formula terms published wins a12 friedman relative";
    let kinds = [
        "bar",
        "box",
        "line",
        "scatter",
        "heatmap",
        "cumulative",
        "critical-difference",
    ];
    let mut entries = kinds
        .map(|kind| {
            (
                "/figure/0",
                json!({"figure": [{"kind": kind, "x": "n", "y": "seconds"}]}),
                figure,
            )
        })
        .to_vec();
    let table = json!({"table": [{"by": "n", "pivot": "m", "total": "All", "columns": [{"mean": "y"}, {"wilcoxon": "y", "between": "m"}]}]});
    let claim = json!({"claim": [{"published": 1, "measured": {"ratio": ["x", "y"]}, "rule": {"within": 1}, "basis": "same"}]});
    entries.extend([
        (
            "/figure/0",
            json!({"figure": [{"kind": "ecdf", "x": "x"}]}),
            figure,
        ),
        (
            "/figure/0",
            json!({"figure": [{"kind": "cactus", "y": "x"}]}),
            figure,
        ),
        (
            "/table/0",
            table.clone(),
            "by pivot total from where rename counts between",
        ),
        ("/table/0/columns/0", table.clone(), column),
        ("/table/0/columns/1", table, column),
        (
            "/table/0",
            json!({"table": [{"significance": "y", "between": "n"}]}),
            "by from where between pair_by significance",
        ),
        (
            "/claim/0",
            claim.clone(),
            "by published from where ours rule digits",
        ),
        ("/claim/0/measured", claim, column),
    ]);
    entries
}

fn values() -> Value {
    json!([
        "n", "m", "x", "y", "none", "status", "trial", "hits", "at", "", "max", "count", "right", "single", true, 0, 1, 4, 30, 255, -1, 1e308,
        [], ["n", "m"], ["x", "y"], ["none", "none"], [0, 1], [1e-300, 1e300], [-1e308, 1e308], [1, 1.000_000_000_000_1], {},
        {"n": 7}, {"m": ["a", "b"]}, {"m": ["c", "d"]}, {"a": {"b": 1}}, {"max": "x"}, {"n": {"at_least": 1}},
    ])
}

fn main() {
    if std::env::args().any(|argument| argument == "as-runner") {
        return reprise_experiment::serve(vec![erase(CommandTechnique::default())]).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let (path, out) = (folder.path().join("a.toml"), folder.path().join("out"));
    std::fs::write(&path, EXPERIMENT).unwrap();
    let (config, techniques) = (
        Config::load(&path, &[]).unwrap(),
        [erase(CommandTechnique::default())],
    );
    let plan = Plan::new(&config, &techniques).unwrap();
    let mut run = Run::open(&config, &plan, &techniques, &out, false).unwrap();
    let runner = || {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.arg("as-runner");
        command
    };
    run.execute(1, &runner, |_| {}).unwrap();

    let factor: u64 = std::env::var("FUZZ_FACTOR").map_or(1, |factor| factor.parse().unwrap());
    let (entries, values, mut written) = (entries(), values(), 0);
    for seed in 0..800 * factor {
        let random = &mut rand_chacha::ChaCha8Rng::seed_from_u64(seed);
        let (place, mut keys, names) = entries.choose(random).unwrap().clone();
        for _ in 0..random.random_range(1..3) {
            let name = *Vec::from_iter(names.split_whitespace())
                .choose(random)
                .unwrap();
            keys.pointer_mut(place).unwrap()[name] =
                values.as_array().unwrap().choose(random).unwrap().clone();
        }
        // A figure that is refused at once, in place of the default ones, which are slow to draw.
        keys.as_object_mut()
            .unwrap()
            .entry("figure")
            .or_insert(json!([{"kind": "box"}]));
        let attempt = std::panic::AssertUnwindSafe(|| {
            let layout = Layout::read(&Document::from_value("a", keys.clone())).ok()?;
            Some(Report::write(&out, run.manifest(), run.results(), &layout).unwrap())
        });
        written += std::panic::catch_unwind(attempt)
            .unwrap_or_else(|_| panic!("with {keys}"))
            .iter()
            .count();
    }
    assert!(written > 100, "{written}");
}
