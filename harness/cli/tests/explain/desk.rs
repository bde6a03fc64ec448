//! A folder of logs, and the command run in it.

use std::ops::Deref;
use std::process::Output;

use serde_json::Value;

use crate::scratch::{REPRISE, Scratch};

pub const STEPS: [&str; 12] = [
    "Reading the settings",
    "Opening the database",
    "Schema is up to date",
    "Warming caches",
    "Plugins registered",
    "Listening on port 8080",
    "Ready for requests",
    "Received a signal",
    "Draining connections",
    "Journal flushed",
    "Locks released",
    "Goodbye",
];

pub fn repository(path: &str) -> String {
    format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))
}

pub fn fixture(name: &str) -> String {
    repository(&format!("harness/cli/tests/explain/fixtures/{name}"))
}

/// The messages as a log, each with a header.
pub fn log(messages: &[impl AsRef<str>]) -> String {
    let line = |(i, message): (usize, &_)| {
        format!(
            "2024-05-01 10:{:02}:{:02},123 INFO [main] shop.Server: {}\n",
            i / 60 % 60,
            i % 60,
            AsRef::<str>::as_ref(message)
        )
    };
    messages.iter().enumerate().map(line).collect()
}

pub struct Desk(Scratch);

impl Deref for Desk {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

impl Desk {
    /// It has four passing logs of `STEPS` in `good/`.
    pub fn new() -> Self {
        let desk = Self(Scratch::empty());
        (1..=4).for_each(|i| desk.write(&format!("good/{i}.log"), log(&STEPS)));
        desk
    }

    pub fn run(&self, line: &str) -> Output {
        let mut command = self.tool(REPRISE);
        command.env("REPRISE_CACHE", self.path("cache"));
        command.args(shlex::split(line).unwrap()).output().unwrap()
    }

    pub fn text(&self, line: &str) -> String {
        let output = self.run(line);
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --json"))).unwrap()
    }

    /// The interpretations of `explain` with these arguments.
    pub fn explain(&self, arguments: &str) -> Vec<Value> {
        self.json(&format!("explain {arguments}"))["interpretations"]
            .as_array()
            .unwrap()
            .clone()
    }

    /// Some fields of each event of a log.
    pub fn events(&self, log: &str, fields: &[&str]) -> Value {
        let answer = self.json(&format!("events {log}"));
        let pick = |event: &Value| -> Value { fields.iter().map(|&f| event[f].clone()).collect() };
        answer["events"]
            .as_array()
            .unwrap()
            .iter()
            .map(pick)
            .collect()
    }

    /// The templates of a log, each once.
    pub fn templates(&self, log: &str) -> Vec<Value> {
        let mut templates = Vec::new();
        for event in self.events(log, &["template"]).as_array().unwrap() {
            if !templates.contains(&event[0]) {
                templates.push(event[0].clone());
            }
        }
        templates
    }

    pub fn refuses(&self, line: &str, cause: &str) {
        let output = self.run(line);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && message.contains(cause),
            "{line}: {message}"
        );
    }
}

/// Such as `deletion 3-3`.
pub fn gist(found: &Value) -> String {
    format!(
        "{} {}-{}",
        found["type"].as_str().unwrap(),
        found["lines"][0],
        found["lines"][1]
    )
}

pub fn alarms(all: &[Value]) -> Vec<String> {
    all.iter()
        .filter(|found| found["score"].as_f64() > Some(0.5))
        .map(gist)
        .collect()
}
