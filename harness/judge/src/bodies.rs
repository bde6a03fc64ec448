//! Compiles the call of the method, and each claim, as a class of its own.

use std::fs;
use std::path::Path;
use std::time::Duration;

use reprise_process::{End, command_with_locale};
use reprise_workers::join_class_path;

use crate::{Claim, Error, Method, Result, Ruling};

/// The folder of the classes, in the scratch folder.
pub(crate) const CLASSES: &str = "classes";
const ORIGINAL: &str = "JudgedOriginal";
const TIME_LIMIT: Duration = Duration::from_secs(300);

/// A claim, and its place among those that the judge was given.
pub(crate) type Numbered<'a> = (usize, &'a Claim);

pub(crate) struct Compiled<'a> {
    pub(crate) accepted: Vec<Numbered<'a>>,
    pub(crate) rejected: Vec<(usize, Ruling)>,
}

pub(crate) fn class_name(index: usize) -> String {
    format!("JudgedClaim{index}")
}

pub(crate) fn compile<'a>(
    method: &Method,
    mut accepted: Vec<Numbered<'a>>,
    scratch: &Path,
) -> Result<Compiled<'a>> {
    let write = |class: &str, body: &str| {
        fs::write(scratch.join(file_name(class)), source(method, class, body))
    };
    write(ORIGINAL, &call(method))?;
    for (index, claim) in &accepted {
        // An error of the JVM makes the judge pass over an input.
        let guard = claim.condition.as_ref().map(|condition| {
            format!("{{ boolean holds; try {{ holds = {condition}; }} catch (RuntimeException e) {{ holds = false; }} if (!holds) throw new UnknownError(); }} ")
        });
        write(
            &class_name(*index),
            &(guard.unwrap_or_default() + &claim.body),
        )?;
    }
    let mut rejected = Vec::new();
    while let Some(messages) = javac(method, &accepted, scratch)? {
        let before = accepted.len();
        accepted.retain(|&(index, _)| {
            let error = first_error(&messages, &class_name(index));
            let reason = error.map(|error| format!("the body does not compile: {error}"));
            rejected.extend(reason.map(|reason| (index, Ruling::NotExercised { reason })));
            error.is_none()
        });
        if accepted.len() == before {
            let method = format!("{}#{}", method.class, method.signature);
            return Err(Error::Compile { method, messages });
        }
    }
    Ok(Compiled { accepted, rejected })
}

fn file_name(class: &str) -> String {
    format!("{class}.java")
}

pub(crate) fn call(method: &Method) -> String {
    let receiver = match method.self_type {
        Some(_) => "self".to_owned(),
        None => method.class.replace('$', "."),
    };
    let arguments: Vec<_> = (0..method.parameter_types.len())
        .map(|index| format!("p{index}"))
        .collect();
    let keyword = if method.return_type == "void" {
        ""
    } else {
        "return "
    };
    format!(
        "{keyword}{receiver}.{}({});",
        method.name,
        arguments.join(", ")
    )
}

fn source(method: &Method, class: &str, body: &str) -> String {
    let receiver = method.self_type.iter().map(|kind| format!("{kind} self"));
    let arguments = method.parameter_types.iter().enumerate();
    let parameters: Vec<_> = receiver
        .chain(arguments.map(|(index, kind)| format!("{kind} p{index}")))
        .collect();
    let head = format!("{} run({})", method.return_type, parameters.join(", "));
    format!(
        "import java.util.*; public class {class} {{ public static {head} throws Throwable {{\n{body}\n}} }}"
    )
}

/// What javac said, if it failed.
fn javac(method: &Method, claims: &[Numbered], scratch: &Path) -> Result<Option<String>> {
    let mut javac = command_with_locale("javac");
    javac
        .current_dir(scratch)
        .args([
            "-J-XX:TieredStopAtLevel=1",
            "-J-XX:+UseSerialGC",
            "-J-XX:-UsePerfData",
        ])
        .args([
            "-J-Duser.language=en",
            "-proc:none",
            "-nowarn",
            "-implicit:none",
        ])
        .args([
            "-XDstringConcat=inline",
            "-encoding",
            "UTF-8",
            "-d",
            CLASSES,
            "-cp",
        ])
        .arg(join_class_path(&method.class_path)?)
        .arg(file_name(ORIGINAL))
        .args(
            claims
                .iter()
                .map(|(index, _)| file_name(&class_name(*index))),
        );
    if let Some(scenarios) = &method.scenarios {
        javac.arg(std::path::absolute(scenarios)?);
    }
    let output = reprise_process::run(&mut javac, Some(TIME_LIMIT))?;
    if output.end == End::Interrupted {
        return Err(Error::Interrupted);
    }
    Ok((!output.success()).then(|| output.stderr_text().into_owned()))
}

fn first_error<'a>(messages: &'a str, class: &str) -> Option<&'a str> {
    let file = file_name(class);
    let about_it = messages.lines().filter(|line| line.starts_with(&file));
    let mut errors = about_it.filter_map(|line| line.split_once(": error: "));
    errors.next().map(|(_, error)| error)
}
