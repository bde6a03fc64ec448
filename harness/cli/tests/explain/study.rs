//! `explain` in the harness.

use std::collections::HashMap;

use crate::desk::{Desk, STEPS, log};

/// The values of a column, after running `config`.
fn column(desk: &Desk, config: &str, name: &str) -> Vec<String> {
    desk.write("c.toml", format!("name = 'c'\n{config}"));
    desk.text("run c.toml --out out");
    let mut trials = csv::Reader::from_path(desk.path("out/trials.csv")).unwrap();
    trials
        .deserialize()
        .map(|row: csv::Result<HashMap<String, String>>| {
            row.unwrap().remove(name).unwrap_or_default()
        })
        .collect()
}

fn own_subject() -> Desk {
    let desk = Desk::new();
    (1..=3).for_each(|i| desk.write(&format!("logs/passing/{i}.log"), log(&STEPS)));
    desk.write(
        "logs/failing/skip.log",
        log(&[&STEPS[..1], &["No error so far"], &STEPS[1..8], &STEPS[9..]].concat()),
    );
    desk.write("s.toml", "name = 's'\norigin = { kind = 'local', path = 'logs' }\n[technique.explain.failures.skip]\ncause = [[10, 10]]");
    desk
}

#[test]
fn rankings_and_baselines_are_scored_on_a_users_logs() {
    let config = "technique = 'explain'\nsubjects = ['s.toml']\ncases = ['failing/*']\nsweep.ranking = ['ava', 'diff', 'first-error', 'unseen-templates']";
    let desk = own_subject();
    assert_eq!(column(&desk, config, "rank"), ["2", "2", "", ""]);
    assert_eq!(column(&desk, config, "false_positives"), ["1"; 4]);
}

#[test]
fn injections_are_scored_by_type_and_place() {
    let patterns = "['deletion', 'insertion', 'replacement', 'early-termination', 'anticipation', 'postponement', 'swap']";
    let config = |ranking| {
        format!(
            "technique = 'explain'\nsubjects = ['s.toml']\ncases = ['passing/*']\nparams.ranking = '{ranking}'\nsweep.inject = {patterns}"
        )
    };
    let desk = own_subject();
    assert_eq!(column(&desk, &config("contrast"), "right"), ["true"; 21]);
    assert_eq!(
        column(&desk, &config("first-error"), "right"),
        ["false"; 21]
    );
}

#[test]
fn the_recorded_causes_are_found() {
    let config = "technique = 'explain'\nsubjects = ['tomcat-logs', 'glassfish-logs', 'redis-logs', 'nginx-logs']\ncases = ['failing/*']";
    assert_eq!(column(&Desk::new(), config, "top_three"), ["true"; 23]);
}

#[test]
fn templates_are_scored_when_their_folder_is_given() {
    let desk = Desk::new();
    // With a commit that no cache has.
    let manifest = include_str!("../../../../subjects/loghub.toml");
    desk.write("s.toml", manifest.replace("commit = \"dd", "commit = \"00"));
    let config = "technique = 'explain'\nsubjects = ['s.toml']\ncases = ['Mac']\n";
    assert_eq!(column(&desk, config, "grouping_accuracy"), [""]);
    assert!(desk.read("out/report.html").contains("params.data=FOLDER"));
    desk.write("data/Mac.log", log(&["Got 1", "Got 2", "Lost 1", "Kept 2"]));
    desk.write("data/Mac.events.csv", "line,event\n1,a\n2,a\n3,b\n4,b\n");
    assert_eq!(
        column(
            &desk,
            &format!("{config}params.data = 'data'"),
            "grouping_accuracy"
        ),
        ["0.5"]
    );
}

#[test]
fn an_outside_tool_is_scored_like_the_technique() {
    let run = [
        env!("CARGO_BIN_EXE_reprise"),
        "explain",
        "{log}",
        "--passing",
        "{passing}",
        "--json",
    ];
    let config = format!(
        "technique = 'command'\nsubjects = ['s.toml']\ncases = ['passing/*']\nparams = {{ score_as = 'explain', inject = 'swap', run = {run:?} }}"
    );
    assert_eq!(column(&own_subject(), &config, "right"), ["true"; 3]);
}

#[test]
fn a_label_that_fits_no_log_is_refused() {
    let desk = own_subject();
    let manifest = desk.read("s.toml");
    desk.write(
        "c.toml",
        "name = 'c'\ntechnique = 'explain'\nsubjects = ['s.toml']",
    );
    desk.write("s.toml", manifest.replace("skip", "skipp"));
    desk.refuses("run c.toml", "did you mean `skip`?");
    desk.write("s.toml", manifest.replace("10", "300"));
    let stderr = desk.run("run c.toml").stderr;
    assert!(String::from_utf8_lossy(&stderr).contains("no range of this log's lines"));
}
