//! The requests that compile: variants of a program, whole texts, and builds with javac.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use reprise_syntax::{Language, Probed, Program, StatementId, Statements};
use reprise_workers::{Reply, Request};

use super::splice::{self, Aim};
use super::{BUILD, CHECK, CHECK_BODY, LOAD, LOAD_BODY, TestWorker, as_latin_1};
use crate::{Error, Run};

const BUILD_LIMIT: Duration = Duration::from_secs(20 * 60);

/// What is compiled anew when one of its statements changes: a Java file, or a Python function's body.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Unit {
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
    pub fn load(
        &mut self,
        program: &Arc<Program>,
        removed: &Statements,
    ) -> Result<Option<Run>, Error> {
        if self.program.is_none() {
            self.first_loads.clear();
            for file in 0..program.files().len() {
                let (unit, unchanged) = (Unit { file, body: None }, Statements::default());
                let (request, probed) = self.request(program, unit, &unchanged, None);
                self.body_lines.extend(probed.first_lines());
                if let Some(failure) = self.compile(program, unit, &request, &probed)? {
                    return Ok(Some(failure));
                }
                self.first_loads.push(request);
            }
            self.program = Some(Arc::clone(program));
        }
        let changed = self.loaded.differences(removed);
        for unit in Unit::around(program, &changed) {
            let part = unit.part_of(program, removed);
            let failure = self.compile_change(program, unit, &part, &changed, Aim::Load)?;
            if failure.is_some() {
                return Ok(failure);
            }
            self.loaded = self.loaded.without(&unit.part_of(program, &self.loaded));
            self.loaded.add_all(&part);
        }
        Ok(None)
    }

    /// The requests that take a new worker from the unchanged program to the loaded variant.
    pub(super) fn changes(&self) -> Vec<Request> {
        let Some(program) = &self.program else {
            return Vec::new();
        };
        let units = Unit::around(program, &self.loaded).into_iter();
        let request = |unit: Unit| {
            let part = unit.part_of(program, &self.loaded);
            self.request(program, unit, &part, None).0
        };
        units.map(request).collect()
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
        program: &Arc<Program>,
        removed: &Statements,
        changed: &Statements,
    ) -> Result<Option<Run>, Error> {
        if self.program.is_none() {
            self.load(program, &Statements::default())?;
        }
        for unit in Unit::around(program, changed) {
            let part = unit.part_of(program, removed);
            let failure = self.compile_change(program, unit, &part, changed, Aim::Check)?;
            if failure.is_some() {
                return Ok(failure);
            }
        }
        Ok(None)
    }

    /// Compiles a unit without its `removed` statements. Only the bodies around `changed` are new.
    fn compile_change(
        &mut self,
        program: &Program,
        unit: Unit,
        removed: &Statements,
        changed: &Statements,
        aim: Aim,
    ) -> Result<Option<Run>, Error> {
        let changed = changed.iter().map(|id| &program[id]);
        let changed = changed.filter(|statement| statement.file == unit.file);
        let bodies = changed.map(|statement| statement.body).collect();
        if let Some((request, probed)) = splice::request(program, unit.file, removed, &bodies, aim)
        {
            match self.compile(program, unit, &request, &probed)? {
                // The fault is in no changed method, so it may come from what was left out.
                Some(Run::Unbuildable { body: None, .. }) => {}
                answer => return Ok(answer),
            }
        }
        let checked = (aim == Aim::Check).then_some(&bodies);
        let (request, probed) = self.request(program, unit, removed, checked);
        self.compile(program, unit, &request, &probed)
    }

    /// To load a unit without its `removed` statements, or only to check some of its bodies.
    fn request(
        &self,
        program: &Program,
        unit: Unit,
        removed: &Statements,
        checked: Option<&BTreeSet<usize>>,
    ) -> (Request, Probed) {
        let is_wanted = |body| checked.is_none_or(|bodies| bodies.contains(&body));
        let (probed, [check, load]) = match unit.body {
            Some(body) => (program.probed_body(body, removed), [CHECK_BODY, LOAD_BODY]),
            None => (program.probed(unit.file, removed, is_wanted), [CHECK, LOAD]),
        };
        let mut request = Request::default();
        request
            .integer(if checked.is_some() { check } else { load })
            .text(&program.files()[unit.file].path)
            .text(&as_latin_1(&probed.text));
        request.list(removed.iter().collect::<Vec<_>>(), |request, id| {
            request.index(id.index())
        });
        if let Some(body) = unit.body {
            request.index(self.body_lines[&body]);
        }
        (request, probed)
    }

    /// Sends a request for the `probed` text of a unit, and returns the failure if there is one.
    fn compile(
        &mut self,
        program: &Program,
        unit: Unit,
        request: &Request,
        probed: &Probed,
    ) -> Result<Option<Run>, Error> {
        // A thread that an earlier variant left running can end the worker at any time.
        let mut reply = self.ask(request).or_else(|_| self.ask(request))?;
        if reply.flag() {
            return Ok(None);
        }
        let body = unit.body.or(probed.body_at(reply.wide().max(0) as usize));
        Ok(Some(Run::Unbuildable {
            log: format!("{}: {}", program.files()[unit.file].path, reply.text()),
            body,
        }))
    }
}
