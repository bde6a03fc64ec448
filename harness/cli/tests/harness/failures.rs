//! Trials that fail, crash or hang are rows with reasons.

use crate::lab::{Lab, assert_has};

#[test]
fn each_failure_has_its_reason_and_stays_out_of_the_means() {
    let script = r#"case $1 in
        works) echo '{"size": 2}';;
        exits) echo '{"size": 100}'; echo 'no space' >&2; exit 3;;
        crashes) kill -s KILL $$;;
        kills-runner) kill -s KILL $PPID; sleep 100;;
    esac"#;
    let keys = "params.run = ['sh', 'tool.sh', '{hazard}']\nsweep.hazard = ['exits', 'crashes', 'kills-runner', 'works']\n\
                [[table]]\nname = 't'\ncolumns = [{ mean = 'size' }]";
    let lab = Lab::new(keys, script);
    assert_has(
        &lab.expect(1, "run a.toml --jobs 1").stdout,
        "3 trials failed or timed out, and are left out.",
    );
    let reasons = [
        "exit status 3: no space",
        "killed by signal: 9 (SIGKILL)",
        "the runner process crashed (signal: 9 (SIGKILL))",
        "",
    ];
    assert_eq!(lab.column("reason"), reasons);
    assert_eq!(lab.column("size"), ["100", "", "", "2"]);
    assert_eq!(lab.read("out/a/tables/t.csv"), "mean size\n2\n");
    assert_has(
        lab.read(&format!("out/a/details/{}.md", lab.column("trial")[0])),
        "```text\nno space\n```",
    );
    let status: serde_json::Value =
        serde_json::from_str(&lab.expect(1, "status out/a --json").stdout).unwrap();
    assert_eq!(
        [&status["done"], &status["failed"], &status["pending"]],
        [1, 3, 0]
    );
    assert_eq!(status["failures"][0]["reason"], reasons[0]);
}

#[test]
fn a_timeout_ends_the_tree_and_a_longer_limit_tries_again() {
    let script = "[ -e log ] && exit 0\necho '{\"best\": 4}'; trap '' TERM; setsid sleep 100 & echo $$ $! >> log; wait";
    let lab = Lab::new("timeout = '1s'\nparams.run = ['sh', 'tool.sh']", script);
    lab.expect(1, "run a.toml");
    let row = [
        lab.column("status"),
        lab.column("reason"),
        lab.column("best"),
    ]
    .concat();
    assert_eq!(row, ["timeout", "passed the time limit of 1s", "4"]);
    lab.assert_logged_processes_end();
    lab.expect(1, "run a.toml");
    lab.expect(0, "run a.toml --set timeout=1m");
}

#[test]
fn failed_trials_run_again_only_on_request() {
    let lab = Lab::new(
        "params.run = ['sh', 'tool.sh', '{file}']\nsweep.file = ['a.toml', 'later']",
        "echo >> log; test -e $1",
    );
    lab.expect(1, "run a.toml");
    lab.write("later", "");
    lab.expect(1, "run a.toml");
    lab.expect(0, "run a.toml --retry-failed");
    assert_eq!(lab.logged(), 3);
    assert_has(&lab.expect(0, "status out/a").stdout, "2 done, 0 failed");
}

#[test]
fn a_run_in_which_all_trials_fail_still_gives_a_report() {
    let lab = Lab::new(
        "params.run = ['false']\n[[figure]]\nkind = 'box'\ny = 'size'\n[[table]]\nfrom = 'rows'",
        "",
    );
    lab.expect(1, "run a.toml");
    assert_has(lab.read("out/a/report.html"), "exit status 1");
}

#[test]
fn output_that_is_nearly_json_gets_a_warning() {
    let lab = Lab::new("params.run = ['sh', 'tool.sh']", r#"echo "{'size': 1}""#);
    assert_has(
        &lab.expect(0, "run a.toml").stderr,
        "in 1 of 1 trials, the last line looks like JSON but is not",
    );
}
