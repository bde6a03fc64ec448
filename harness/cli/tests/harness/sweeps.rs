//! Ranges, exclusions, samples, scales, limits on memory, and fair timing.

use crate::lab::{Lab, assert_has};

const ECHO: &str = "params.run = ['sh', 'tool.sh', '{n}']\n";

#[test]
fn ranges_exclusions_and_samples_decide_the_trials() {
    let keys = "sweep.n = { from = 1, to = 8, factor = 2 }\nsweep.m = ['a', 'b']\n\
        variant = [{ name = 'x' }, { name = 'y' }]\nexclude = [{ n = [2, 4], m = 'b' }, { variant = 'y', m = 'a' }]";
    let lab = Lab::new(&format!("{ECHO}{keys}"), "");
    lab.expect(0, "run a.toml");
    let rows = lab.rows("out/a/trials.csv");
    let points = Vec::from_iter(
        rows.iter()
            .map(|row| format!("{}{}{}", row["variant"], row["n"], row["m"])),
    );
    assert_eq!(points.join(" "), "x1a x1b x2a x4a x8a x8b y1b y8b");

    lab.configure(&format!("{ECHO}sample = 5\nsweep = {{ n = {{ from = 1, to = 900000 }}, m = {{ from = 1, to = 900000 }} }}"));
    lab.expect(0, "run a.toml");
    assert_has(
        &lab.expect(0, "run a.toml --dry-run --set sample=8").stdout,
        "8 trials, 3 to run",
    );
    assert_has(
        &lab.expect(
            0,
            "run a.toml --dry-run --set sweep.n={from=1,to=2} --set sweep.m=1",
        )
        .stdout,
        "2 trials",
    );
}

#[test]
fn a_scale_replaces_keys_and_set_wins_over_it() {
    let keys = "scale = 'standard'\nrepetitions = 2\nsweep.n = [1, 2, 3]\n\
        [scales.standard]\n[scales.quick]\nrepetitions = 1\nparams = { n = 1, budget = 7 }\n[scales.wrong]\nrepetitions = 0";
    let lab = Lab::new(&format!("{ECHO}{keys}"), "");
    for (options, trials) in [
        ("", "6"),
        (" --scale quick", "1"),
        (" --set repetitions=4 --set scale=quick", "4"),
    ] {
        assert_has(
            &lab.expect(0, &format!("run a.toml --dry-run{options}"))
                .stdout,
            &format!("a: {trials} trials"),
        );
    }
    assert_has(
        &lab.expect(0, "run a.toml --scale quick").stdout,
        "Scale quick; 1 repetition; budget 7.",
    );
    assert_has(
        &lab.expect(2, "run a.toml --scale quik").stderr,
        "did you mean `quick`?",
    );
    assert_has(
        &lab.expect(2, "run a.toml --scale wrong").stderr,
        "a.toml:12: `repetitions`",
    );
}

#[test]
fn a_parameter_may_have_the_name_of_a_key() {
    let lab = Lab::new(
        "params = { run = ['echo', '{{\"got\": \"{scale} {memory}\"}}'], scale = 1, memory = 2 }",
        "",
    );
    lab.expect(0, "run a.toml --set scale=3 --set memory=4");
    assert_eq!(lab.column("got"), ["3 4"]);
}

#[test]
fn a_trial_over_its_memory_is_ended_and_runs_again_under_a_higher_limit() {
    let tool = "echo $$ >> log; exec python3 -c \"import os, time; kept = b'x' * ($1 << 20); time.sleep(600 if $1 > 1 and not os.path.exists('brief') else 0)\"";
    let lab = Lab::new(&format!("{ECHO}memory = '100MB'\nsweep.n = [1, 200]"), tool);
    assert_has(
        &lab.expect(1, "run a.toml").stderr,
        "passed the memory limit of 100.0 MB",
    );
    assert_eq!(lab.column("status"), ["ok", "failed"]);
    lab.assert_logged_processes_end();
    lab.write("brief", "");
    assert_has(
        &lab.expect(0, "run a.toml --set memory=1GB").stderr,
        "running 1 of 2",
    );
}

#[test]
fn fair_timing_runs_one_trial_at_a_time_in_shuffled_order() {
    let lab = Lab::new(
        &format!("{ECHO}sweep.n = {{ from = 1, to = 12 }}"),
        "echo $1 >> log; sleep 0.02; echo $1 >> log",
    );
    lab.expect(0, "run a.toml");
    lab.write("log", "");
    lab.expect(0, "run a.toml --fair-timing --jobs 4");
    let log: Vec<u32> = lab
        .read("log")
        .lines()
        .map(|line| line.parse().unwrap())
        .collect();
    assert!(
        log.len() == 24 && log.chunks(2).all(|ends| ends[0] == ends[1]) && !log.is_sorted(),
        "{log:?}"
    );
    assert_eq!(lab.column("n")[..3], ["1", "2", "3"]);
}
