//! Techniques that panic, abort, hang, print and keep a worker warm. This program is also the
//! runner that they run in.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use reprise_experiment::{Config, Plan, Record, Run, Status};
use reprise_process::Child;
use reprise_trial::{Context, Metric, Outcome, Result, Technique, erase};

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Params {
    hazard: String,
}

#[derive(Default)]
struct Unruly {
    worker: Option<Child>,
}

impl Unruly {
    /// Has a warm shell run one line, and returns the shell's id.
    fn ask(&mut self, line: &str) -> Result<u32> {
        if self.worker.is_none() {
            self.worker = Some(Child::spawn(
                Command::new("sh")
                    .stdin(Stdio::piped())
                    .stdout(Stdio::piped()),
            )?);
        }
        let worker = self.worker.as_mut().unwrap();
        writeln!(worker.stdin.as_mut().unwrap(), "{line}; echo")?;
        BufReader::new(worker.stdout.as_mut().unwrap()).read_line(&mut String::new())?;
        Ok(worker.id())
    }
}

const BUSY: &str = "i=0; while [ $i -lt 200000 ]; do i=$((i + 1)); done";

impl Technique for Unruly {
    type Params = Params;
    const NAME: &'static str = "unruly";
    const REVISION: u32 = 1;
    const METRICS: &'static [Metric] = &[Metric::new("step", "How far it got")];

    fn needs_subject(&self, _: &Params) -> bool {
        false
    }

    fn run(&mut self, params: &Params, context: &Context) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        context.best_so_far(outcome.metric("step", 1));
        let mut worker = None;
        match params.hazard.as_str() {
            "panics" => panic!("a deliberate panic"),
            "exits" => std::process::exit(3),
            "fails" => return Err("no luck".into()),
            "hangs" => std::thread::sleep(Duration::MAX),
            "returns late" => std::thread::sleep(Duration::from_millis(3100)),
            "prints" => println!("noise on standard output"),
            "sets up" => context.setup(|| self.ask(&format!("{BUSY}; sleep 5.5")).map(drop))?,
            "works" => {
                worker = Some(self.ask(&format!(
                    "{BUSY}; big=$(head -c 60000000 /dev/zero | tr '\\0' x)"
                ))?)
            }
            _ => worker = Some(self.ask("true")?),
        }
        outcome.metric("step", 2).metric("worker", worker);
        Ok(outcome)
    }
}

fn records(keys: &str) -> Vec<Record> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("config.toml");
    std::fs::write(&path, format!("name = 'u'\ntechnique = 'unruly'\n{keys}")).unwrap();
    let techniques = [erase(Unruly::default())];
    let config = Config::load(&path, &[]).unwrap();
    let plan = Plan::new(&config, &techniques).unwrap();
    let mut run = Run::open(
        &config,
        &plan,
        &techniques,
        &folder.path().join("out"),
        false,
    )
    .unwrap();
    let runner = || {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.arg("as-runner").stderr(Stdio::null());
        command
    };
    let mut records = Vec::new();
    run.execute(1, &runner, |record| records.push(record.clone()))
        .unwrap();
    records
}

fn a_bad_end_is_a_row_with_the_best_result_so_far() {
    let records = records(
        "timeout = '3s'\nsweep.hazard = ['panics', 'exits', 'fails', 'hangs', 'returns late', 'prints']",
    );
    let rows: Vec<_> = records
        .iter()
        .map(|r| {
            (
                r.status,
                r.reason.as_deref(),
                r.outcome.metrics["step"].as_u64(),
            )
        })
        .collect();
    let expected = [
        (
            Status::Failed,
            Some("the technique panicked: a deliberate panic"),
            Some(1),
        ),
        (
            Status::Failed,
            Some("the runner process crashed (exit status: 3)"),
            Some(1),
        ),
        (Status::Failed, Some("no luck"), Some(1)),
        (
            Status::Timeout,
            Some("passed the time limit of 3s"),
            Some(1),
        ),
        (
            Status::Timeout,
            Some("passed the time limit of 3s"),
            Some(2),
        ),
        (Status::Ok, None, Some(2)),
    ];
    assert_eq!(rows, expected);
}

fn setup_is_outside_the_trials_time_and_its_limit() {
    let record = &records("timeout = '3s'\nparams.hazard = 'sets up'")[0];
    assert_eq!(record.status, Status::Ok);
    assert!(
        record.setup_seconds >= 5.5 && record.cpu_seconds.unwrap() < 0.05,
        "{record:?}"
    );
}

fn a_warm_worker_counts_toward_the_trial_that_uses_it() {
    let [idle, busy, idle_again] = &records("sweep.hazard = ['idles', 'works', 'idles again']")[..]
    else {
        panic!("three trials were planned");
    };
    assert_eq!(
        idle.outcome.metrics["worker"],
        idle_again.outcome.metrics["worker"]
    );
    assert!(
        busy.cpu_seconds.unwrap() > 0.1 && idle_again.cpu_seconds.unwrap() < 0.05,
        "{busy:?} {idle_again:?}"
    );
    assert!(
        busy.peak_bytes.unwrap() > idle.peak_bytes.unwrap() + 50_000_000,
        "{idle:?} {busy:?}"
    );
}

fn main() {
    if std::env::args().any(|argument| argument == "as-runner") {
        return reprise_experiment::serve(vec![erase(Unruly::default())]).unwrap();
    }
    std::thread::scope(|scope| {
        scope.spawn(a_bad_end_is_a_row_with_the_best_result_so_far);
        scope.spawn(setup_is_outside_the_trials_time_and_its_limit);
        scope.spawn(a_warm_worker_counts_toward_the_trial_that_uses_it);
    });
    println!("unruly techniques: ok");
}
