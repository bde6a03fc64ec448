//! Process trees end, and what they used is counted.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use reprise_process::{Child, End, Run, run};

const LONG: Duration = Duration::from_secs(60);

fn shell(script: &str) -> Command {
    let mut command = Command::new("sh");
    command
        .args(["-c", script])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    command
}

fn assert_ends(pid: &str) {
    let is_alive = || {
        std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z"))
    };
    for _ in 0..1000 {
        if !is_alive() {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("process {pid} is still running");
}

#[test]
fn dropping_a_child_ends_descendants_that_left_its_group_or_its_environment() {
    let report = "sh -c 'echo $$; exec sleep 100'";
    let mut child = Child::spawn(&mut shell(&format!(
        "setsid {report} & env -i {report} & wait"
    )))
    .unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let pids: Vec<_> = lines.take(2).map(Result::unwrap).collect();
    assert_eq!(pids.len(), 2);
    drop(child);
    pids.iter().for_each(|pid| assert_ends(pid));
}

#[test]
fn a_run_does_not_wait_for_what_its_command_left_behind() {
    let output = run(&mut shell("sleep 100 & echo $!"), Some(LONG)).unwrap();
    assert!(output.success());
    assert_ends(output.stdout_text().trim());
}

#[test]
fn a_child_outlives_the_thread_that_started_it() {
    let start = || Child::spawn(&mut shell("read line; exit $line")).unwrap();
    let mut child = std::thread::spawn(start).join().unwrap();
    assert_eq!(child.wait_timeout(Duration::from_millis(100)), None);
    writeln!(child.stdin.as_ref().unwrap(), "7").unwrap();
    assert_eq!(child.wait_timeout(LONG).unwrap().code(), Some(7));
}

#[test]
fn a_killer_breaks_a_blocked_read() {
    let mut child = Child::spawn(&mut shell("sleep 100; echo late")).unwrap();
    let killer = child.killer();
    std::thread::spawn(move || killer.kill());
    assert_eq!(
        BufReader::new(child.stdout.take().unwrap()).lines().count(),
        0
    );
}

#[test]
fn a_timeout_keeps_the_output_and_counts_the_time_of_grandchildren() {
    let mut command = shell("echo early; sh -c 'while :; do :; done' & wait");
    let output = run(&mut command, Some(Duration::from_secs(1))).unwrap();
    assert_eq!(
        (output.end, &*output.stdout_text()),
        (End::TimedOut, "early\n")
    );
    assert!(
        output.usage.cpu >= Duration::from_millis(20),
        "{:?}",
        output.usage
    );
}

#[test]
fn large_input_and_output_do_not_block() {
    let input = vec![b'x'; 3 << 20];
    let output = Run::new(&mut shell("cat; head -c 1000000 /dev/zero >&2"))
        .input(&input)
        .finish()
        .unwrap();
    assert!(output.stdout == input);
    assert_eq!(output.stderr.len(), 1_000_000);
}
