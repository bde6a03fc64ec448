//! Which trials run, and the rows that they give.

use crate::lab::{Lab, assert_has};

const ECHO: &str = r#"echo noise; echo "{\"first\": \"$1\", \"second\": \"$2\"}""#;

#[test]
fn a_sweep_gives_the_documented_folder_and_columns() {
    let keys =
        "repetitions = 2\nparams.run = ['./tool.sh', '{level}', '{seed}']\nsweep.level = [1, 9]";
    let script = r#"#!/bin/sh
        echo "{\"size\": $(($1 * 10)), \"got\": $2, \"level\": 0, \"seconds\": 7, \"points\": [{\"x\": 1}]}""#;
    let lab = Lab::new(keys, script);
    lab.make_executable("tool.sh");
    assert_has(&lab.expect(0, "run a.toml").stdout, "mean size");
    let header = "trial,variant,technique,subject,case,repetition,seed,status,reason,seconds,cpu_seconds,peak_bytes,\
                  level,size,got,metric_level,metric_seconds,reprise_setup_seconds\n";
    assert!(lab.read("out/a/trials.csv").starts_with(header));
    assert_eq!(lab.column("size"), ["10", "10", "90", "90"]);
    let seeds = lab.column("seed");
    assert_eq!(lab.column("got"), seeds);
    assert!(seeds[..2] == seeds[2..] && seeds[0] != seeds[1]);
    for file in [
        "manifest.json",
        "trials.parquet",
        "observations/points.parquet",
        "tables/summary.tex",
        "figures/size.pdf",
        "report.html",
    ] {
        assert!(lab.path("out/a").join(file).is_file(), "{file}");
    }
}

#[test]
fn identities_and_seeds_never_change_between_releases() {
    let lab = Lab::new("seed = 5\nparams.run = ['true']\nsweep.n = [1]", "");
    lab.expect(0, "run a.toml");
    assert_eq!(
        [lab.column("trial"), lab.column("seed")].concat(),
        ["b418f4222022e52a", "1683028420"]
    );
}

#[test]
fn cpu_time_and_memory_are_the_tools() {
    let script = "sleep 0.3; big=$(head -c $1 /dev/zero | tr '\\0' x)";
    let lab = Lab::new(
        "params.run = ['sh', 'tool.sh', '{bytes}']\nsweep.bytes = [100000000, 1]",
        script,
    );
    lab.expect(0, "run a.toml --jobs 1");
    let numbers = |name| {
        lab.column(name)
            .iter()
            .map(|x| x.parse().unwrap())
            .collect::<Vec<f64>>()
    };
    let (wall, cpu, peak) = (
        numbers("seconds"),
        numbers("cpu_seconds"),
        numbers("peak_bytes"),
    );
    assert!(peak[0] > 1e8 && peak[1] < 5e7, "{peak:?}");
    assert!(
        wall[1] >= 0.3 && cpu[1] < 0.2 && cpu[0] > cpu[1],
        "{wall:?} {cpu:?}"
    );
}

#[test]
fn variants_override_parameters_and_pin_swept_ones() {
    let keys = "params = { run = ['sh', 'tool.sh', '{mode}', '{n}'], mode = 'plain' }\nsweep.n = [1, 2]\n\
                [[variant]]\nname = 'ours'\n[[variant]]\nname = 'same'\n\
                [[variant]]\nname = 'rival'\nparams = { mode = 'fast', n = 7 }";
    let lab = Lab::new(keys, ECHO);
    lab.expect(0, "run a.toml");
    assert_eq!(
        lab.column("variant"),
        ["ours", "ours", "same", "same", "rival"]
    );
    assert_eq!(
        lab.column("first"),
        ["plain", "plain", "plain", "plain", "fast"]
    );
    assert_eq!(lab.column("n"), ["1", "2", "1", "2", "7"]);
    assert_eq!(lab.column("second"), lab.column("n"));
    assert_eq!(
        std::collections::HashSet::<String>::from_iter(lab.column("trial")).len(),
        5
    );
}

#[test]
fn arguments_reach_the_tool_with_no_shell() {
    let lab = Lab::new(
        "params = { run = ['sh', 'tool.sh', '{text}', '{{x}}'], text = 'a; $(touch x) *' }",
        ECHO,
    );
    lab.expect(0, "run a.toml");
    assert_eq!(
        [lab.column("first"), lab.column("second")].concat(),
        ["a; $(touch x) *", "{x}"]
    );
}

#[test]
fn set_overrides_any_key() {
    let lab = Lab::new(
        "params = { run = ['sh', 'tool.sh', '{mode}', '{n}'], mode = 'a' }\nsweep.n = [1, 2]",
        ECHO,
    );
    lab.expect(
        0,
        "run a.toml --set repetitions=2 --set params.mode=b --set params.n=5 --set timeout=9s",
    );
    assert_eq!(
        [lab.column("first"), lab.column("n")].concat(),
        ["b", "b", "5", "5"]
    );
    let refused = lab.expect(2, "run a.toml --set repetitons=2").stderr;
    assert_has(
        &refused,
        "--set repetitons=2: unknown key `repetitons`; did you mean `repetitions`?",
    );
}

#[test]
fn a_dry_run_counts_and_writes_nothing() {
    let lab = Lab::new(
        "repetitions = 4\nparams.run = ['sh', 'tool.sh']\nsweep.n = [1, 2, 3]",
        "echo >> log",
    );
    assert_eq!(
        lab.expect(0, "run a.toml --dry-run").stdout,
        "a: 12 trials, 12 to run into out/a\n"
    );
    assert!(!lab.path("out").exists() && lab.logged() == 0);
}

#[test]
fn jobs_run_side_by_side() {
    let script = "echo >> log; while [ $(wc -l < log) -lt 3 ]; do sleep 0.01; done";
    let lab = Lab::new(
        "repetitions = 3\ntimeout = '60s'\nparams.run = ['sh', 'tool.sh']",
        script,
    );
    lab.expect(0, "run a.toml --jobs 3");
}

#[test]
fn every_bundled_config_is_valid() {
    let lab = Lab::new("", "");
    lab.write("draws.csv", "");
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../configs")).unwrap() {
        if let Some(name) = entry
            .unwrap()
            .file_name()
            .to_str()
            .unwrap()
            .strip_suffix(".toml")
        {
            // Other people's data is not bundled, so any file stands in for it here.
            let data = match name {
                "adapt-published-draws" | "adapt-published-heuristics" => {
                    " --set params.draws=draws.csv"
                }
                _ => "",
            };
            assert_has(
                &lab.expect(0, &format!("run {name} --dry-run{data}")).stdout,
                " to run into out/",
            );
        }
    }
}
