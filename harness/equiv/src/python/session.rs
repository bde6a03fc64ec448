//! A class or module in a warm interpreter, and the search for one of its methods.

use std::cell::RefCell;
use std::collections::BTreeMap;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use reprise_trial::Stopped;
use serde::de::DeserializeOwned;

use super::compiler::PythonCompiler;
use super::interpreter::{Done, Interpreter, Role};
use super::lab::Lab;
use super::pytest::Oracle;
use super::requests::{Coverage, Request};
use super::vocabulary::PythonVocabulary;
use crate::clock::Clock;
use crate::error::{Error, Result};
use crate::findings::{Findings, LeftOut};
use crate::language::Language;
use crate::near::explore;
use crate::options::{Library, Options};

/// In how many blindly drawn scenarios the target should return, before the fuzzer begins.
const DRAWN: usize = 200;

pub(crate) struct Session {
    pub library: Library,
    /// The worker, and the subject that it has open.
    open: RefCell<Option<(String, Interpreter)>>,
}

pub(crate) struct Target {
    pub subject: String,
    pub name: String,
    /// How many positional arguments it is given.
    pub count: usize,
}

impl Target {
    pub fn signature(&self) -> String {
        signature(&self.name, self.count)
    }
}

fn signature(name: &str, count: usize) -> String {
    let parameters = Vec::from_iter((0..count).map(|index| format!("p{index}")));
    format!("{name}({})", parameters.join(","))
}

impl Session {
    pub fn open(library: &Library) -> Result<Self> {
        let mut paths = library.class_path.iter().chain(&library.scenarios);
        if let Some(missing) = paths.find(|entry| !entry.exists()) {
            return Err(Error::File(format!(
                "{}: no such file or folder",
                missing.display()
            )));
        }
        Ok(Self {
            library: library.clone(),
            open: RefCell::default(),
        })
    }

    pub(super) fn ask<T: DeserializeOwned>(
        &self,
        subject: &str,
        request: &Request,
    ) -> Result<Done<T>> {
        let warm = self.open.take().filter(|(open, _)| open == subject);
        let (subject, mut interpreter) = match warm {
            Some(warm) => warm,
            None => {
                let mut interpreter = Interpreter::start(&self.library, Role::Searching)?;
                interpreter
                    .ask::<()>(&Request::Open { subject })
                    .map_err(|error| match error {
                        Error::Halted(_) => {
                            Error::Class(format!("Python ended while it imported `{subject}`"))
                        }
                        other => other,
                    })?;
                (subject.to_owned(), interpreter)
            }
        };
        let done = interpreter.ask(request);
        if !matches!(done, Err(Error::Halted(_))) {
            self.open.replace(Some((subject, interpreter)));
        }
        done
    }

    fn members(&self, subject: &str, name: Option<&str>) -> Result<Vec<(String, usize)>> {
        Ok(self.ask(subject.trim(), &Request::Methods { name })?.answer)
    }

    pub fn methods(&self, subject: &str) -> Result<Vec<String>> {
        let members = self.members(subject, None)?.into_iter();
        Ok(members
            .map(|(name, count)| signature(&name, count))
            .collect())
    }

    /// The parameters may have any names.
    pub fn target(&self, subject: &str, method: &str) -> Result<Target> {
        let (name, parameters) = method.split_once('(').unwrap_or((method, ""));
        let parameters = parameters.trim().trim_end_matches(')').split(',');
        let count = parameters
            .filter(|it| !["", "self"].contains(&it.trim()))
            .count();
        let (subject, name) = (subject.trim().to_owned(), name.trim().to_owned());
        let known = self.members(&subject, Some(&name))?;
        if method.contains('(') && known.contains(&(name.clone(), count)) {
            return Ok(Target {
                subject,
                name,
                count,
            });
        }
        let others = Vec::from_iter(known.iter().map(|(name, count)| signature(name, *count)));
        Err(Error::Method(if others.is_empty() {
            let unknown =
                reprise_document::unknown("method", method.trim(), self.methods(&subject)?);
            format!("{subject}: {unknown}")
        } else {
            format!(
                "{subject} has no public method `{method}`; write one of {}",
                others.join(", ")
            )
        }))
    }

    pub fn synthesize(&self, target: &Target, options: &Options) -> Result<Findings> {
        let (clock, mut left_out) = (Clock::limited(options.time_limit), BTreeMap::new());
        let blank = || {
            Findings::none(
                target.signature(),
                clock.should_stop().unwrap_or(Stopped::Complete),
            )
        };
        let found = Lab::run(
            self,
            target,
            options.seed,
            (DRAWN, &[]),
            &mut left_out,
            |lab| {
                let mut findings = blank();
                findings.reason = lab.doubt()?;
                findings.inconclusive = findings.reason.is_some();
                if !findings.inconclusive {
                    search(lab, options, clock, &mut findings)?;
                }
                Ok((findings, lab.ask::<Coverage>(&Request::Coverage {})?))
            },
        );
        let mut findings = match found {
            Ok((findings, coverage)) => {
                left_out.extend(coverage.left_out);
                Findings {
                    branches: coverage.branches,
                    unreached: coverage.unreached,
                    ..findings
                }
            }
            Err(Error::LeftOut(reason)) => Findings {
                reason: Some(reason),
                ..blank()
            },
            Err(error) => return Err(error),
        };
        findings.left_out = Vec::from_iter(left_out.into_iter().map(|(member, hazard)| LeftOut {
            member,
            reason: hazard.describe().to_owned(),
        }));
        findings.seconds = clock.seconds();
        Ok(findings)
    }
}

fn search(lab: &Lab, options: &Options, clock: Clock, findings: &mut Findings) -> Result<()> {
    let (vocabulary, compiler) = (PythonVocabulary::new(lab), PythonCompiler::new(lab));
    let language = Language {
        vocabulary: &vocabulary,
        executor: lab,
        breeder: None,
        printer: lab,
    };
    let rng = ChaCha8Rng::seed_from_u64(options.seed);
    let confirmed = explore(language, &compiler, options, (clock, rng), findings)?;
    if options.oracles && !confirmed.is_empty() {
        findings.pytest = Some(Oracle::new(lab, &confirmed)?);
    }
    Ok(())
}
