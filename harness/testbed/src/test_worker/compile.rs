//! The requests that compile: variants of a program, whole texts, and builds with javac.

use std::collections::BTreeSet;
use std::time::Duration;

use reprise_syntax::{Language, Program, StatementId, Statements};
use reprise_workers::{Reply, Request};

use super::{BUILD, CHECK, CHECK_BODY, LOAD, LOAD_BODY, TestWorker, as_latin_1};
use crate::{Error, Run};

const BUILD_LIMIT: Duration = Duration::from_secs(20 * 60);

/// What is compiled anew when one of its statements changes: a Java file, or a Python function's body.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Unit {
    file: usize,
    body: Option<usize>,
}

impl Unit {
    fn of(program: &Program, id: StatementId) -> Self {
        let (file, body) = (program[id].file, program[id].body);
        let is_python = program.files()[file].language == Language::Python;
        Self {
            file,
            body: is_python.then_some(body),
        }
    }

    fn around(program: &Program, statements: &Statements) -> BTreeSet<Self> {
        statements.iter().map(|id| Self::of(program, id)).collect()
    }

    fn part_of(self, program: &Program, statements: &Statements) -> Statements {
        match self.body {
            Some(body) => program
                .body(body)
                .filter(|&id| statements.contains(id))
                .collect(),
            None => statements
                .iter()
                .filter(|&id| program[id].file == self.file)
                .collect(),
        }
    }
}

impl TestWorker {
    /// Makes the worker run this variant from now on, unless it does not compile.
    pub fn load(&mut self, program: &Program, removed: &Statements) -> Result<Option<Run>, Error> {
        let (mut loaded, unchanged) = (
            self.loaded.clone().unwrap_or_default(),
            Statements::default(),
        );
        if self.loaded.is_none() {
            self.statements = program.ids().len();
            self.first_loads.clear();
            for file in 0..program.files().len() {
                match self.compile(program, Unit { file, body: None }, &unchanged, None)? {
                    Ok(request) => self.first_loads.push(request),
                    Err(failure) => return Ok(Some(failure)),
                }
            }
            self.loaded = Some(unchanged);
        }
        for unit in Unit::around(program, &loaded.differences(removed)) {
            let part = unit.part_of(program, removed);
            match self.compile(program, unit, &part, None)? {
                Ok(_) if part.is_empty() => drop(self.changes.remove(&unit)),
                Ok(request) => drop(self.changes.insert(unit, request)),
                Err(failure) => return Ok(Some(failure)),
            }
            loaded = loaded.without(&unit.part_of(program, &loaded));
            loaded.add_all(&part);
            self.loaded = Some(loaded.clone());
        }
        Ok(None)
    }

    /// Makes the worker run this text for a file from now on, or says why it does not compile.
    pub fn load_text(&mut self, path: &str, text: &[u8]) -> Result<Result<(), String>, Error> {
        let mut request = Request::default();
        request
            .integer(LOAD)
            .text(path)
            .text(&as_latin_1(text))
            .index(0);
        let mut reply = self.ask(&request)?;
        if !reply.flag() {
            return Ok(Err(format!("{path}:{}: {}", reply.wide(), reply.text())));
        }
        self.first_loads.push(request);
        Ok(Ok(()))
    }

    /// As [`Self::load_text`], for another text of the one file that was loaded.
    pub fn swap_text(&mut self, path: &str, text: &[u8]) -> Result<Result<(), String>, Error> {
        self.first_loads.truncate(1);
        // A thread that an earlier text left running can end the worker at any time.
        self.load_text(path, text)
            .or_else(|_| self.load_text(path, text))
    }

    /// Runs javac inside a Java worker, which leaves it warm.
    pub fn build(&mut self, arguments: &[String]) -> Result<Result<(), String>, Error> {
        self.start_build(arguments)?;
        let mut frame = Vec::new();
        for _ in 0..std::mem::take(&mut self.builds_under_way) {
            frame = self.process()?.receive(Some(BUILD_LIMIT))?;
        }
        let mut reply = Reply::from(frame);
        Ok(if reply.flag() {
            Ok(())
        } else {
            Err(reply.text())
        })
    }

    /// Starts a build whose outcome is of no interest. The next request must be a build too.
    pub fn start_build(&mut self, arguments: &[String]) -> Result<(), Error> {
        let mut request = Request::default();
        request
            .integer(BUILD)
            .list(arguments, |request, argument| request.text(argument));
        self.builds_under_way += 1;
        Ok(self.process()?.send(request.bytes())?)
    }

    /// Compiles only the bodies around the `changed` statements of a variant.
    pub fn check(
        &mut self,
        program: &Program,
        removed: &Statements,
        changed: &Statements,
    ) -> Result<Option<Run>, Error> {
        if self.loaded.is_none() {
            self.load(program, &Statements::default())?;
        }
        let bodies: Vec<_> = changed.iter().map(|id| program[id].body).collect();
        for unit in Unit::around(program, changed) {
            if let Err(failure) = self.compile(
                program,
                unit,
                &unit.part_of(program, removed),
                Some(&bodies),
            )? {
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }

    /// Loads a unit without its `removed` statements, or only checks some of its bodies.
    fn compile(
        &mut self,
        program: &Program,
        unit: Unit,
        removed: &Statements,
        checked: Option<&[usize]>,
    ) -> Result<Result<Request, Run>, Error> {
        let (path, is_wanted) = (&program.files()[unit.file].path, |body| {
            checked.is_none_or(|bodies| bodies.binary_search(&body).is_ok())
        });
        let (probed, [check, load]) = match unit.body {
            Some(body) => (program.probed_body(body, removed), [CHECK_BODY, LOAD_BODY]),
            None => (program.probed(unit.file, removed, is_wanted), [CHECK, LOAD]),
        };
        if self.loaded.is_none() {
            self.body_lines.extend(probed.first_lines());
        }
        let mut request = Request::default();
        request
            .integer(if checked.is_some() { check } else { load })
            .text(path)
            .text(&as_latin_1(&probed.text));
        request.list(removed.iter().collect::<Vec<_>>(), |request, id| {
            request.index(id.index())
        });
        if let Some(body) = unit.body {
            request.index(self.body_lines[&body]);
        }
        // A thread that an earlier variant left running can end the worker at any time.
        let mut reply = self.ask(&request).or_else(|_| self.ask(&request))?;
        if reply.flag() {
            return Ok(Ok(request));
        }
        let body = unit.body.or(probed.body_at(reply.wide().max(0) as usize));
        Ok(Err(Run::Unbuildable {
            log: format!("{path}: {}", reply.text()),
            body,
        }))
    }
}
