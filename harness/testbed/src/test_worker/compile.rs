//! The requests that compile: variants of a program, whole texts, and builds with javac.

use std::time::Duration;

use reprise_syntax::{Program, Statements};
use reprise_workers::{Reply, Request};

use super::{BUILD, CHECK, LOAD, TestWorker, as_latin_1};
use crate::{Error, Run};

const BUILD_LIMIT: Duration = Duration::from_secs(20 * 60);

impl TestWorker {
    /// Makes the worker run this variant from now on, unless it does not compile.
    pub fn load(&mut self, program: &Program, removed: &Statements) -> Result<Option<Run>, Error> {
        if self.loaded.is_empty() {
            self.statements = program.ids().len();
            self.loaded.resize(program.files().len(), None);
            if let Some(failure) = self.load(program, &Statements::default())? {
                return Ok(Some(failure));
            }
            self.first_loads = self
                .loaded
                .iter()
                .flatten()
                .map(|(_, request)| request.clone())
                .collect();
        }
        for file in 0..self.loaded.len() {
            let part: Statements = removed
                .iter()
                .filter(|&id| program[id].file == file)
                .collect();
            if self.loaded[file]
                .as_ref()
                .is_none_or(|(loaded, _)| *loaded != part)
            {
                match self.compile(LOAD, program, file, &part, |_| true)? {
                    Ok(request) => self.loaded[file] = Some((part, request)),
                    Err(failure) => return Ok(Some(failure)),
                }
            }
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
        if self.loaded.is_empty() {
            self.load(program, &Statements::default())?;
        }
        let bodies: Vec<_> = changed.iter().map(|id| program[id].body).collect();
        for file in (0..program.files().len())
            .filter(|&file| changed.iter().any(|id| program[id].file == file))
        {
            if let Err(failure) = self.compile(CHECK, program, file, removed, |body| {
                bodies.binary_search(&body).is_ok()
            })? {
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }

    fn compile(
        &mut self,
        command: i32,
        program: &Program,
        file: usize,
        removed: &Statements,
        wanted: impl Fn(usize) -> bool,
    ) -> Result<Result<Request, Run>, Error> {
        let (path, probed) = (
            &program.files()[file].path,
            program.probed(file, removed, wanted),
        );
        let mut request = Request::default();
        request
            .integer(command)
            .text(path)
            .text(&as_latin_1(&probed.text));
        request.list(removed.iter().collect::<Vec<_>>(), |request, id| {
            request.index(id.index())
        });
        // A thread that an earlier variant left running can end the worker at any time.
        let mut reply = self.ask(&request).or_else(|_| self.ask(&request))?;
        if reply.flag() {
            return Ok(Ok(request));
        }
        let body = probed.body_at(reply.wide().max(0) as usize);
        Ok(Err(Run::Unbuildable {
            log: format!("{path}: {}", reply.text()),
            body,
        }))
    }
}
