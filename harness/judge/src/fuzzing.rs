//! Runs Jazzer on compiled claims, and reads its rulings.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use reprise_process::{End, Output};

use crate::bodies::{CLASSES, Numbered, class_name};
use crate::tools::{Tools, write_agent};
use crate::{Error, Method, Result, Ruling};

/// A later seed is only used if the run before it got stuck.
const SEEDS: [u32; 2] = [1, 2];
/// A backstop: the work is bounded by counting.
const TIME_LIMIT: Duration = Duration::from_secs(240);
/// The file that a run leaves if it met a hang which the leash cannot see. The exit status tells
/// nothing, since libFuzzer replaces it.
const STUCK: &str = "stuck";
const AGENT: &str = "agent.jar";
const LINES_OF_A_FAILURE: usize = 12;

const JVM_OPTIONS: &[&str] = &[
    // A run is too short to repay the optimising compiler, or checks of classes that javac made.
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    // Enough to see that a hook of Jazzer threw.
    "-XX:MaxJavaStackTraceDepth=16",
    "-Xms128m",
    "-Xmn32m",
    "-Xmx320m",
    "-Xss512k",
    "-Djava.awt.headless=true",
    "-Djava.io.tmpdir=.",
    "-Duser.language=en",
    // It has summer time and an odd offset, so a body that assumes UTC shows.
    "-Duser.timezone=America/St_Johns",
];

pub(crate) struct Fuzzed {
    pub(crate) rulings: Vec<(usize, Ruling)>,
    /// False if time ran out, which another machine might not see.
    pub(crate) is_complete: bool,
}

pub(crate) fn run(
    tools: &Tools,
    method: &Method,
    claims: &[Numbered],
    scratch: &Path,
) -> Result<Fuzzed> {
    let complete = |rulings| Fuzzed {
        rulings,
        is_complete: true,
    };
    if claims.is_empty() {
        return Ok(complete(Vec::new()));
    }
    write_agent(&scratch.join(AGENT))?;
    for seed in SEEDS {
        let mut java = command(tools, method, claims, scratch, seed)?;
        let output = reprise_process::run(&mut java, Some(TIME_LIMIT))?;
        match output.end {
            End::Interrupted => return Err(Error::Interrupted),
            End::TimedOut => break,
            End::Exited(_) if fs::remove_file(scratch.join(STUCK)).is_ok() => {}
            End::Exited(_) => {
                let text = fs::read_to_string(scratch.join("rulings")).ok();
                let rulings = text.and_then(|text| read(&text, claims));
                return rulings.map(complete).ok_or_else(|| failure(&output));
            }
        }
    }
    let ruling = Ruling::NotExercised {
        reason: "the method or one of its claims hangs".to_owned(),
    };
    Ok(Fuzzed {
        rulings: claims
            .iter()
            .map(|(index, _)| (*index, ruling.clone()))
            .collect(),
        is_complete: false,
    })
}

fn command(
    tools: &Tools,
    method: &Method,
    claims: &[Numbered],
    scratch: &Path,
    seed: u32,
) -> Result<Command> {
    let class_path = [
        &tools.class_path[..],
        &[scratch.join(CLASSES)],
        &method.class_path,
    ]
    .concat();
    let mut leash = OsString::from("-Xbootclasspath/a:");
    leash.push(&tools.leash);
    let mut java = tools.jdk.java(&class_path)?;
    java.current_dir(scratch)
        .args(JVM_OPTIONS)
        .arg(leash)
        .arg(format!("-javaagent:{AGENT}"))
        .args(["reprise.judge.Main", &seed.to_string(), &method.class])
        .arg(if method.self_type.is_some() {
            "instance"
        } else {
            "static"
        });
    for (index, claim) in claims {
        java.arg(class_name(*index) + if claim.also_throws_alike { "!" } else { "" });
    }
    Ok(java)
}

/// A line has a claim's class, the kind of its ruling, and a detail with tabs for line breaks.
fn read(text: &str, claims: &[Numbered]) -> Option<Vec<(usize, Ruling)>> {
    let ruling = |(line, &(index, _)): (&str, &Numbered)| {
        let (kind, detail) = line
            .strip_prefix(&(class_name(index) + " "))?
            .split_once(' ')?;
        let detail = detail.replace('\t', "\n");
        let ruling = match kind {
            "stands" => Ruling::Stands {
                exercised: detail.parse().ok()?,
                returned: None,
            },
            "refuted" | "throws" => Ruling::Refuted {
                input: detail,
                only_when_it_throws: kind == "throws",
            },
            "unexercised" => Ruling::NotExercised { reason: detail },
            _ => return None,
        };
        Some((index, ruling))
    };
    text.lines().zip(claims).map(ruling).collect()
}

fn failure(output: &Output) -> Error {
    let text = output.stderr_text();
    let lines: Vec<_> = text.lines().collect();
    let last = &lines[lines.len().saturating_sub(LINES_OF_A_FAILURE)..];
    Error::Jazzer(format!("{}\n{}", output.end, last.join("\n")))
}
