//! A run that is stopped, changed or repeated loses no trial and doubles none.

use std::process::Command;
use std::time::Duration;

use rand::{Rng, SeedableRng};

use crate::lab::{Lab, assert_has, finish, wait_until};

const SWEEP: &str =
    "repetitions = 20\nparams.run = ['sh', 'tool.sh', '{n}', '{seed}']\nsweep.n = [1, 2, 3]";
const TOOL: &str = r#"echo $$ >> log; sleep 0.02; echo "{\"value\": $(($1 * $2 % 997)), \"rows\": [{\"n\": $1}]}""#;
const HANGS_WHILE_ASKED: &str = "[ -e hang ] || exit 0\n\
    setsid sh -c 'echo $$ >> log; exec sleep 100' &\nenv -i sleep 100 &\necho $$ $! $PPID >> log; wait";

fn journal_records(lab: &Lab) -> usize {
    let files = (1..110).map(|n| lab.read(&format!("out/a/journal/{n:06}.jsonl")));
    files
        .map(|text| text.matches('\n').count().saturating_sub(1))
        .sum()
}

#[test]
fn one_job_two_jobs_and_a_run_killed_at_100_random_moments_give_the_same_rows() {
    let mut lab = Lab::new(&SWEEP.replace("20", "50"), TOOL);
    let scratch = lab.path("tmp");
    std::fs::create_dir(&scratch).unwrap();
    lab.set_env("TMPDIR", scratch.to_str().unwrap());
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    for kill in 0..100 {
        let (before, mut run) = (lab.logged(), lab.start("run a.toml --jobs 2"));
        // Every other kill comes among the trials or in the report, and the rest at start-up.
        let is_due = || kill % 2 == 0 || lab.logged() > before || journal_records(&lab) == 150;
        wait_until(is_due);
        std::thread::sleep(Duration::from_micros(random.random_range(0..120_000)));
        run.kill().unwrap();
        run.wait().unwrap();
    }
    lab.expect(0, "run a.toml");
    assert_eq!(journal_records(&lab), 150);
    lab.expect(0, "run a.toml --jobs 1 --out one");
    lab.expect(0, "run a.toml --jobs 2 --out two");
    assert_eq!(lab.stable_rows("one").len(), 150);
    assert_eq!(lab.stable_rows("one"), lab.stable_rows("two"));
    assert_eq!(lab.stable_rows("one"), lab.stable_rows("out/a"));
    // Runners and tools have the folder in their environment, and watchdogs among their arguments.
    let mentions_it = |path: std::path::PathBuf| {
        String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default())
            .contains(scratch.to_str().unwrap())
    };
    let is_ours = |entry: std::fs::DirEntry| {
        ["environ", "cmdline"]
            .iter()
            .any(|name| mentions_it(entry.path().join(name)))
    };
    wait_until(|| !std::fs::read_dir("/proc").unwrap().flatten().any(is_ours));
}

#[test]
fn a_killed_run_leaves_no_temporary_folder() {
    let mut lab = Lab::new("params.run = ['sh', 'tool.sh']", HANGS_WHILE_ASKED);
    let scratch = lab.path("tmp");
    std::fs::create_dir(&scratch).unwrap();
    lab.set_env("TMPDIR", scratch.to_str().unwrap());
    lab.write("hang", "");
    let mut run = lab.start("run a.toml");
    wait_until(|| lab.logged() == 2);
    assert_eq!(scratch.read_dir().unwrap().count(), 1);
    run.kill().unwrap();
    run.wait().unwrap();
    wait_until(|| scratch.read_dir().unwrap().count() == 0);
}

#[test]
fn kill_9_ends_the_whole_tree() {
    let lab = Lab::new("params.run = ['sh', 'tool.sh']", HANGS_WHILE_ASKED);
    lab.write("hang", "");
    let mut run = lab.start("run a.toml");
    wait_until(|| lab.logged() == 2);
    run.kill().unwrap();
    run.wait().unwrap();
    lab.assert_logged_processes_end();
}

#[test]
fn a_busy_folder_is_refused_and_ctrl_c_leaves_its_trial_pending() {
    let lab = Lab::new("params.run = ['sh', 'tool.sh']", HANGS_WHILE_ASKED);
    lab.write("hang", "");
    let mut run = lab.start("run a.toml");
    wait_until(|| lab.logged() == 2);
    assert_has(
        &lab.expect(2, "run a.toml").stderr,
        "another run is writing to out/a",
    );
    assert_has(&lab.expect(0, "status out/a").stdout, "1 pending (running)");
    finish(Command::new("sh").args(["-c", &format!("kill -s INT {}", run.id())]));
    assert_eq!(run.wait().unwrap().code(), Some(130));
    lab.assert_logged_processes_end();
    assert_eq!(
        lab.expect(0, "status out/a").stdout,
        "a: 1 trial: 0 done, 0 failed, 1 pending\n"
    );
    std::fs::remove_file(lab.path("hang")).unwrap();
    lab.expect(0, "run a.toml");
    assert_eq!(lab.column("status"), ["ok"]);
}

#[test]
fn a_journal_that_cannot_grow_stops_the_run_and_it_resumes() {
    let lab = Lab::new("repetitions = 100\nparams.run = ['true']", "");
    // A limit on file size cuts a write short as a full disk does.
    let limited = "trap '' XFSZ; ulimit -f 16; exec \"$0\" run a.toml";
    let mut shell = Command::new("sh");
    let ran = finish(
        shell
            .args(["-c", limited, env!("CARGO_BIN_EXE_reprise")])
            .current_dir(lab.path("")),
    );
    assert_eq!(ran.status, 2, "{ran:?}");
    assert_has(&ran.stderr, "the trials so far are kept");
    assert!((1..100).contains(&journal_records(&lab)));
    assert!(!lab.expect(0, "run a.toml").stderr.contains("warning"));
    assert_eq!(
        (journal_records(&lab), lab.column("trial").len()),
        (100, 100)
    );
}

#[test]
fn only_new_trials_run_and_stale_ones_are_left_out() {
    let lab = Lab::new(SWEEP, TOOL);
    let runs = |arguments: &str| {
        let before = lab.logged();
        lab.expect(0, &format!("run a.toml --set repetitions=2 {arguments}"));
        (lab.logged() - before, lab.column("trial").len())
    };
    assert_eq!(runs("--jobs 1"), (6, 6));
    assert_eq!(runs("--jobs 2"), (0, 6));
    assert_eq!(runs("--set sweep.n=[4,3,2,1]"), (2, 8));
    assert_eq!(runs("--set repetitions=3"), (3, 9));
    assert_eq!(runs("--set sweep.n=[2]"), (0, 2));
    assert_eq!(runs("--seed 2"), (6, 6));
    lab.write("tool.sh", format!("{TOOL} # edited"));
    assert_eq!(runs("--jobs 1"), (6, 6));
    for input in ["old", "new"] {
        lab.write("input", input);
        assert_eq!(runs("--set params.depends_on=['input']"), (6, 6));
    }
}

#[test]
fn all_else_is_rebuilt_from_the_journal() {
    let lab = Lab::new(SWEEP, TOOL);
    let printed = lab.expect(0, "run a.toml --set repetitions=2").stdout;
    std::fs::create_dir(lab.path("copy")).unwrap();
    std::fs::rename(lab.path("out/a/journal"), lab.path("copy/journal")).unwrap();
    std::fs::remove_file(lab.path("a.toml")).unwrap();
    assert_eq!(lab.expect(0, "report copy").stdout, printed);
    for file in [
        "manifest.json",
        "trials.csv",
        "trials.parquet",
        "observations/rows.parquet",
        "report.html",
    ] {
        let bytes = |folder| std::fs::read(lab.path(folder).join(file)).unwrap();
        assert!(bytes("copy") == bytes("out/a"), "{file}");
    }
}

#[test]
fn other_peoples_folders_are_left_alone() {
    let lab = Lab::new("params.run = ['true']", "");
    lab.expect(0, "run a.toml");
    let trials = lab.read("out/a/trials.csv");
    assert_has(
        &lab.expect(2, "run a.toml --set name=b --out out/a").stderr,
        "holds the experiment `a`, not `b`",
    );
    assert_eq!(lab.read("out/a/trials.csv"), trials);
    lab.write("mine/trials.csv", "mine");
    assert_has(
        &lab.expect(2, "run a.toml --out mine").stderr,
        "holds files that are not results",
    );
    assert_eq!(std::fs::read_dir(lab.path("mine")).unwrap().count(), 1);
    assert_has(&lab.expect(2, "status mine").stderr, "not a results folder");
}

#[test]
fn another_build_is_named_and_a_newer_format_is_refused() {
    let lab = Lab::new("params.run = ['true']", "");
    lab.expect(0, "run a.toml");
    let edit = |from, to| {
        lab.write(
            "out/a/journal/manifest.json",
            lab.read("out/a/journal/manifest.json").replace(from, to),
        )
    };
    edit("\"build\": \"", "\"build\": \"old-");
    assert_has(
        &lab.expect(0, "run a.toml --set repetitions=2").stderr,
        "(build old-",
    );
    edit("\"format\": 1", "\"format\": 99");
    assert_has(
        &lab.expect(2, "report out/a").stderr,
        "has format 99; it needs a newer Reprise",
    );
}
