//! Experiments on a real Slurm with two nodes.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::lab::{Lab, assert_has, wait_until};

/// It runs until its input is closed.
struct Cluster {
    script: Child,
    _folder: tempfile::TempDir,
}

impl Cluster {
    fn start(lab: &mut Lab) -> Self {
        Self::with(&[], lab)
    }

    fn with(options: &[&str], lab: &mut Lab) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut script = Command::new(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../../scripts/slurm.sh"
        ))
        .args(options)
        .arg(folder.path().join("slurm"))
        .args(["sh", "-c", "echo \"$SLURM_CONF\"; cat"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
        let line = BufReader::new(script.stdout.take().unwrap()).lines().next();
        let cluster = Self {
            script,
            _folder: folder,
        };
        lab.set_env("SLURM_CONF", &line.expect("the cluster starts").unwrap());
        cluster
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.script.stdin = None;
        self.script.wait().unwrap();
    }
}

/// While the file `hold` exists, the trials of n = 5 note their task and wait.
const TOOL: &str = r#"echo "$1 $2 $SLURMD_NODENAME" >> log
    if [ "$1" = 5 ] && [ -e hold ]; then
        echo "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID" > task; echo $$ > pid
        while [ -e hold ]; do sleep 0.1; done
    fi
    sleep 0.1
    echo "{\"sum\": $(($1 + $2)), \"parts\": [{\"part\": $1}]}""#;

const SWEEP: &str = "params.run = ['sh', 'tool.sh', '{n}', '{seed}']\nsweep.n = { from = 1, to = 18 }\n\
    [slurm]\npartition = 'main'\ntime = '5m'\nmemory = '200MB'\ntrials_per_task = 3\n";

fn held_task(lab: &Lab) -> String {
    wait_until(|| lab.read("pid").ends_with('\n'));
    std::fs::remove_file(lab.path("pid")).unwrap();
    lab.read("task").trim().to_owned()
}

fn slurm(lab: &Lab, words: &[&str]) {
    assert!(
        lab.tool(words[0])
            .args(&words[1..])
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn a_sweep_gives_the_local_rows_also_after_a_task_is_cancelled_and_retried() {
    let mut lab = Lab::new(SWEEP, TOOL);
    lab.expect(0, "run a.toml --out local");
    let _cluster = Cluster::start(&mut lab);
    // Slurm reads % in some paths, and a shell would read the rest.
    let out = "out/%j$(x)'";
    lab.write("log", "");
    lab.write("hold", "");
    lab.expect(
        0,
        &format!("run a.toml --executor slurm --detach --out {out}"),
    );
    let task = held_task(&lab);
    assert_has(&lab.expect(0, &format!("status {out}")).stdout, "6 tasks");
    assert_has(
        &lab.expect(2, &format!("run a.toml --out {out}")).stderr,
        "Slurm still has tasks",
    );

    slurm(&lab, &["scancel", &task]);
    wait_until(|| {
        !crate::lab::finish(&mut lab.command(&format!("status {out}")))
            .stdout
            .contains("(running)")
    });
    let status = lab.expect(1, &format!("status {out}")).stdout;
    assert_has(&status, "16 done, 1 failed, 1 pending");
    assert_has(&status, &format!("Slurm task {task} ended as CANCELLED"));

    std::fs::remove_file(lab.path("hold")).unwrap();
    lab.expect(
        0,
        &format!("run a.toml --executor slurm --retry-failed --out {out}"),
    );
    assert_eq!(lab.stable_rows(out), lab.stable_rows("local"));
    assert_eq!(lab.logged(), 18 + 1);
    assert!(lab.read("log").contains(" one\n") && lab.read("log").contains(" two\n"));
}

#[test]
fn cancelling_keeps_what_has_ended_and_a_refusal_is_passed_on() {
    let mut lab = Lab::new(&format!("{SWEEP}max_running = 1"), TOOL);
    let _cluster = Cluster::start(&mut lab);
    let refused = lab.expect(
        2,
        "run a.toml --executor slurm --set slurm.partition=nowhere",
    );
    assert_has(&refused.stderr, "invalid partition");

    lab.write("hold", "");
    lab.expect(0, "run a.toml --executor slurm --detach");
    held_task(&lab);
    assert_has(
        &lab.expect(0, "status out/a").stdout,
        "4 pending, 1 running",
    );
    lab.expect(0, "cancel out/a");
    assert_has(
        &lab.expect(0, "report out/a").stderr,
        "4 done, 0 failed, 14 pending",
    );
    assert_eq!(lab.logged(), 5);
}

#[test]
fn a_requeued_task_goes_on_where_it_was() {
    let mut lab = Lab::new(&SWEEP.replace("18", "6"), TOOL);
    let _cluster = Cluster::start(&mut lab);
    lab.write("hold", "");
    lab.expect(0, "run a.toml --executor slurm --detach");
    let task = held_task(&lab);
    slurm(&lab, &["scontrol", "requeue", &task]);
    wait_until(|| lab.expect(0, "status out/a").stdout.contains("1 pending ("));
    std::fs::remove_file(lab.path("hold")).unwrap();
    // Slurm holds a requeued job for two minutes.
    slurm(
        &lab,
        &[
            "scontrol",
            "update",
            &format!("JobId={task}"),
            "StartTime=now",
        ],
    );
    assert_has(
        &lab.expect(0, "run a.toml --executor slurm").stderr,
        "6 done, 0 failed, 0 pending",
    );
    assert_eq!(lab.logged(), 6 + 1);
}

#[test]
fn tasks_on_another_cluster_are_followed_there_and_not_submitted_twice() {
    let mut lab = Lab::new(&format!("{SWEEP}max_running = 1"), TOOL);
    let _clusters = Cluster::with(&["--remote"], &mut lab);
    lab.write("hold", "");
    let mut by_variable = lab.command("run a.toml --executor slurm --detach");
    crate::scratch::exits_with(0, by_variable.env("SBATCH_CLUSTERS", "remote"));
    held_task(&lab);
    // These commands have no such variable, as after logging in again.
    assert_has(
        &lab.expect(0, "status out/a").stdout,
        "on remote: 6 tasks, 1 ended, 4 pending, 1 running",
    );
    assert_has(&lab.expect(2, "run a.toml").stderr, "Slurm still has tasks");
    lab.expect(0, "cancel out/a");
    assert_has(
        &lab.expect(0, "report out/a").stderr,
        "4 done, 0 failed, 14 pending",
    );
    assert_eq!(lab.logged(), 5);

    std::fs::remove_file(lab.path("hold")).unwrap();
    lab.configure(&format!("{SWEEP}options = ['--clusters=remote']"));
    assert_has(
        &lab.expect(0, "run a.toml --executor slurm").stderr,
        "18 done, 0 failed, 0 pending",
    );
    assert_eq!(lab.logged(), 18 + 1);
    let at_home = crate::lab::finish(lab.tool("squeue").args(["--noheader", "--states=all"]));
    assert_eq!((at_home.status, at_home.stdout.as_str()), (0, ""));
}
