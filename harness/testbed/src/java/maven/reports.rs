//! Surefire's reports, with each test named for its real class and method.

use std::fs;
use std::path::{Path, PathBuf};

use regex::regex;
use reprise_process::Output;

use super::mvn;
use crate::java::replay::Chosen;
use crate::junit_xml::{self, Case};
use crate::run::Results;
use crate::toolchain::Plain;
use crate::workspace::{Workspace, files_with_extension};
use crate::{TestResult, Verdict};

pub(super) fn files(copy: &Workspace) -> impl Iterator<Item = PathBuf> {
    let is_report = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default();
        name.as_encoded_bytes().starts_with(b"TEST-")
            && path.iter().any(|part| part == "surefire-reports")
    };
    files_with_extension(copy.root(), "xml")
        .into_iter()
        .filter(is_report)
}

/// The outcomes of a run. If it was of `one` test, failures are told in full.
pub(super) fn results(copy: &Workspace, output: &Output, one: Option<&Chosen>) -> Plain {
    if !output.success() {
        return Err(mvn::errors(copy, output));
    }
    let mut results = Results::default();
    for report in files(copy) {
        let unread =
            |cause| copy.without_place(&format!("the JUnit XML in {} {cause}", report.display()));
        for case in junit_xml::read(&report).map_err(unread)? {
            // As the worker names tests: all invocations of a parameterised method share a name.
            let method = case.name.split(['(', '[', '{']).next().unwrap_or_default();
            let result: TestResult = match (&case.verdict, one) {
                (Verdict::Failed(_), Some(test)) => test.failed(&case.details[1]),
                (verdict, _) => verdict.clone().into(),
            };
            for class in classes(&report, &case, method) {
                let is_of_class = method.is_empty() || method == class;
                let name = if is_of_class {
                    class
                } else {
                    format!("{class}#{method}")
                };
                results.add(name, result.clone());
            }
        }
    }
    Ok(results)
}

/// The class of a case. Surefire may write its display name, but names the report for the class or
/// for one around it. Where several classes in that one fit, the case counts for each.
fn classes(report: &Path, case: &Case, method: &str) -> Vec<String> {
    let build = report
        .ancestors()
        .find(|folder| folder.ends_with("surefire-reports"));
    let compiled = build.unwrap_or(report).with_file_name("test-classes");
    let file_of = |class: &str| compiled.join(class.replace('.', "/") + ".class");
    // `reportNameSuffix` follows in parentheses here, and after a dash in the report's name.
    let written = case.class.split('(').next().unwrap_or_default();
    let stem = report.file_stem().unwrap_or_default().to_string_lossy();
    let suite = stem.split('-').nth(1).unwrap_or_default();
    let outer = suite.split('$').next().unwrap_or_default();
    if file_of(written).is_file()
        || regex!(r"^(\w+\.)+[A-Z][\w$]*$").is_match(written)
        || !file_of(outer).is_file()
    {
        return vec![written.to_owned()];
    }
    let package = &outer[..outer.rfind('.').map_or(0, |at| at + 1)];
    let beside = files_with_extension(file_of(outer).parent().unwrap_or(&compiled), "class");
    let mut fitting: Vec<_> = beside
        .iter()
        .filter_map(|file| {
            let class = format!("{package}{}", file.file_stem()?.to_str()?);
            let is_inside = class.split('$').next() == Some(outer) && file_of(&class) == *file;
            Some((class, is_inside.then(|| fs::read(file))?.ok()?))
        })
        .collect();
    for text in [method, &case.class] {
        if fitting.iter().any(|(_, code)| has_constant(code, text)) {
            fitting.retain(|(_, code)| has_constant(code, text));
        } else if text == method
            && !fitting
                .iter()
                .any(|(_, code)| has_constant(code, &case.class))
        {
            return vec![suite.to_owned()];
        }
    }
    fitting.into_iter().map(|(class, _)| class).collect()
}

/// Whether a class file holds this text as a `CONSTANT_Utf8` (JVMS 4.4.7).
fn has_constant(code: &[u8], text: &str) -> bool {
    let constant = [
        &[1][..],
        &(text.len() as u16).to_be_bytes(),
        text.as_bytes(),
    ]
    .concat();
    code.windows(constant.len()).any(|bytes| bytes == constant)
}
