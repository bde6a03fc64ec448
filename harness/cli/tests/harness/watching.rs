//! No row outlives the tool that made it.

use crate::lab::{Lab, assert_has, wait_until};
use crate::statistics::{cases, lines};

#[test]
fn nan_costs_only_its_metric_and_an_edit_behind_an_option_is_noticed() {
    let lab = cases();
    let run = || lab.expect(0, "run not-a-number.toml --out out").stderr;
    assert_has(run(), "watching tool.py");
    assert_eq!(
        lines(&lab, "out/trials.csv", &["status", "share"]),
        ["ok|", "ok|0.5"]
    );
    assert!(!lines(&lab, "out/trials.csv", &["cost"]).contains(&String::new()));
    assert_has(run(), "running 0 of 2");
    lab.write("tool.py", lab.read("tool.py").replace("0.5", "0.25"));
    let said = run();
    assert_has(&said, "tool.py has changed, so its trials run again");
    assert_has(&said, "running 2 of 2");
    assert_eq!(lines(&lab, "out/trials.csv", &["share"]), ["", "0.25"]);
}

#[test]
fn an_edit_is_noticed_behind_wrappers() {
    for words in [
        "'bash', '-o', 'pipefail'",
        "'env', 'A=1', 'sh'",
        "'timeout', '60', 'sh'",
    ] {
        let lab = Lab::new(&format!("params.run = [{words}, 'tool.sh']"), "");
        for version in ["1", "2"] {
            lab.write("tool.sh", format!("echo '{{\"version\": {version}}}'"));
            lab.expect(0, "run a.toml");
            assert_eq!(lab.column("version"), [version], "{words}");
        }
    }
    let unknown = Lab::new("params.run = ['cat', 'tool.sh']", "");
    assert_has(
        unknown.expect(0, "run a.toml").stderr,
        "watching no file of `cat`",
    );
}

#[test]
fn an_edit_during_a_run_stops_it_and_mixes_no_versions() {
    let tool = "echo >> log; while [ $(wc -l < log) = 3 ] && [ ! -e go ]; do sleep 0.02; done\n. ./version.sh";
    let lab = Lab::new(
        "repetitions = 5\nparams = { run = ['sh', 'tool.sh'], depends_on = ['version.sh'] }",
        tool,
    );
    let set_version =
        |version: u8| lab.write("version.sh", format!("echo '{{\"version\": {version}}}'"));
    set_version(1);
    let mut command = lab.command("run a.toml --jobs 1");
    let stopped = std::thread::spawn(move || crate::scratch::exits_with(2, &mut command));
    wait_until(|| lab.logged() == 3);
    set_version(2);
    lab.write("go", "");
    assert_has(
        stopped.join().unwrap().stderr,
        "version.sh changed during the run",
    );

    set_version(1);
    assert_has(lab.expect(0, "run a.toml").stderr, "running 3 of 5");
    assert_eq!(lab.column("version"), ["1"; 5]);
}

#[test]
fn stored_trials_that_lost_their_metrics_to_nan_open_and_run_again() {
    let lab = Lab::new("params.run = ['sh', 'tool.sh']", "echo \"{'cost': 1}\"");
    lab.expect(0, "run a.toml");
    assert_has(lab.expect(0, "run a.toml").stderr, "running 0 of 1");
    // As release 0.1.0 recorded a line with NaN.
    let journal = "out/a/journal/000001.jsonl";
    lab.write(
        journal,
        lab.read(journal)
            .replace("with double quotes", "with double quotes, and null for NaN"),
    );
    assert_has(lab.expect(0, "report out/a").stderr, "1 done");
    let said = lab.expect(0, "run a.toml").stderr;
    assert_has(&said, "NaN has become readable");
    assert_has(&said, "running 1 of 1");
}

#[test]
fn an_imported_module_is_watched_and_counts_once_if_it_is_listed_too() {
    let keys = "params.run = ['python3', '-B', 'tool.py']";
    let lab = Lab::new(keys, "");
    lab.write("tool.py", "import helper");
    for version in ["1", "2"] {
        lab.write("helper.py", format!("print('{{\"version\": {version}}}')"));
        assert_has(
            lab.expect(0, "run a.toml").stderr,
            "watching tool.py, helper.py",
        );
        assert_eq!(lab.column("version"), [version]);
    }
    // Release 0.1.0 had each checksum once for such a config.
    lab.configure(&format!("{keys}\nparams.depends_on = ['helper.py']"));
    lab.expect(0, "run a.toml");
    let manifest: serde_json::Value =
        serde_json::from_str(&lab.read("out/a/journal/manifest.json")).unwrap();
    let inputs = &manifest["plan"]["configurations"][0]["inputs"];
    assert_eq!(inputs.as_array().map(Vec::len), Some(2));
}
