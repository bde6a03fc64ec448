//! An outside strategy asks, and `allocate` answers. The tests of `reduce` and `adapt` have theirs.

use crate::lab::{Lab, assert_has};
use crate::python::MODULE;
use crate::statistics::lines;

/// Forty tests in three partitions, and a rival that runs `words`.
fn with_rival(words: &str, keys: &str, script: &str) -> Lab {
    let rival = format!(
        "name = 'outside'\nparams = {{ run = [{words}], score_as = 'allocate', conversation = true }}"
    );
    let lab = Lab::new(
        &format!("params.suite = 'suite'\n{keys}\n[[variant]]\n{rival}"),
        script,
    );
    let tests: String = (0..40).map(|i| format!("t{i},p{}\n", i % 3)).collect();
    lab.write("suite/tests.csv", format!("test,partition\n{tests}"));
    lab.write("suite/faults.csv", "fault,test\nf,t7\nf,t8\ng,t21\n");
    let spectra: String = (0..40)
        .map(|i| format!("t{i},e{},{}\n", i % 11, i + 1))
        .collect();
    lab.write(
        "suite/spectra-branch.csv",
        format!("test,entity,count\n{spectra}"),
    );
    lab
}

#[test]
fn operational_testing_in_python_scores_as_ours_does() {
    let keys = "repetitions = 60\ntable = [{ name = 't', significance = ['tests_to_max_reliability', 'area'] }]\n\
        [[variant]]\nname = 'inside'\ntechnique = 'allocate'\nparams.strategy = 'operational'";
    let lab = with_rival(
        &format!("'python3', '{MODULE}/examples/operational.py'"),
        keys,
        "",
    );
    lab.expect(0, "run a.toml");
    assert_eq!(
        lines(&lab, "out/a/tables/t.csv", &["n", "Finding"]),
        ["60|within noise"; 2]
    );
}

#[test]
fn the_same_choices_give_the_same_count_and_scores() {
    let keys = "repetitions = 3\n[[variant]]\nname = 'inside'\ntechnique = 'allocate'\nparams.strategy = 'operational'";
    let lab = with_rival(
        &format!("'python3', 'replay.py', '{}'", crate::scratch::REPRISE),
        keys,
        "",
    );
    lab.write("replay.py", "import reprise, subprocess, sys\ntask = reprise.Allocation()\n\
        ours = [sys.argv[1], 'allocate', task.task['suite'], '--profile', task.task['profile'], '--seed', str(task.seed)]\n\
        print('this is no question')\n\
        for test in subprocess.check_output([*ours, '--strategy=operational'], text=True).split(): task.run(test)");
    lab.expect(0, "run a.toml");
    let scores = lines(
        &lab,
        "out/a/trials.csv",
        &["tests_to_max_reliability", "area", "apfd", "reliability_50"],
    );
    assert!(
        scores[..3] == scores[3..] && !scores[0].starts_with('|'),
        "{scores:?}"
    );
}

#[test]
fn a_rival_in_any_language_hears_outcomes_until_every_fault_is_found() {
    let tool = r#"read -r task; echo "$task" > task
        for question in '"spectrum": "t12"' '"run": "t7"' '"run": "t8"' '"run": "t21"' '"run": "t0"'; do
            echo "{$question}"; read -r answer; echo "$answer" >> log
        done"#;
    let lab = with_rival("'sh', 'tool.sh'", "params.own = 5", tool);
    lab.expect(0, "run a.toml");
    // The fault that t7 revealed is fixed by the time that t8 runs.
    let answers = r#"{"spectrum":[[1,13]]} {"failed":true} {"failed":false} {"failed":true} {"stop":"complete"} "#;
    assert_eq!(lab.read("log").replace('\n', " "), answers);
    assert_eq!(lab.column("tests_to_max_reliability"), ["3"]);
    let task: serde_json::Value = serde_json::from_str(&lab.read("task")).unwrap();
    assert_eq!(
        (&task["params"]["own"], &task["budget"]),
        (&5.into(), &40.into())
    );
    assert_eq!(task["partitions"][1]["tests"][0], "t1");
}

#[test]
fn a_rival_that_breaks_the_rules_fails_with_a_reason_and_is_ended() {
    let tool = r#"echo $$ >> log
        case $1 in
        1) echo hello;;
        2) echo '{"run": "t99"}';;
        3) echo '{"run": "t1"}'; echo '{"run": "t1"}';;
        4) echo '{"guess": 1}';;
        5) echo 'it broke' >&2; exit 3;;
        6) exec yes '{"spectrum": "t1"}';;
        esac
        exec sleep 100"#;
    let lab = with_rival(
        "'sh', 'tool.sh', '{n}'",
        "sweep.n = { from = 1, to = 6 }",
        tool,
    );
    lab.expect(1, "run a.toml --jobs 2");
    let reasons = [
        "`hello`, which is no JSON object",
        "no test of the suite",
        "twice",
        "`run` or `spectrum`",
        "it broke",
        "reads no answers",
    ];
    for (line, reason) in lines(&lab, "out/a/trials.csv", &["status", "reason"])
        .iter()
        .zip(reasons)
    {
        assert_has(line, reason);
    }
    lab.expect(1, "run a.toml --set sweep.n=[7] --set timeout=1s");
    assert_eq!(lab.column("status"), ["timeout"]);
    lab.assert_logged_processes_end();
    let refused = lab
        .expect(2, "run a.toml --set variant.0.params.score_as=explain")
        .stderr;
    assert_has(refused, "a conversation needs `score_as` to be one of:");
}
