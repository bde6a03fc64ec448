//! A Python worker: how it is started, and asked.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use include_dir::{Dir, include_dir};
use reprise_workers::Worker;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use super::requests::Request;
use crate::confinement::Confinement;
use crate::error::{Error, Result};
use crate::hazard::{Halt, Hazard};
use crate::options::Library;
use crate::program::OpId;

pub(super) static WORKER: Dir = include_dir!("$CARGO_MANIFEST_DIR/python");

/// The worker keeps the number of the op under way in this file, or -1.
const PROGRESS: &str = "progress";

/// The search's texts always hash alike. The confirmation's hash otherwise, and it is elsewhere in the world.
#[derive(Clone, Copy)]
pub(super) enum Role {
    Searching,
    Confirming,
}

pub(super) struct Interpreter {
    worker: Worker,
    scratch: TempDir,
}

#[derive(Deserialize)]
pub(super) struct Done<T> {
    pub answer: T,
    pub work: u64,
    pub unruly: Vec<(OpId, Hazard)>,
    /// How many the worker has kept for this target.
    pub scenarios: usize,
}

#[derive(Deserialize)]
enum Reply<T> {
    Done(Done<T>),
    Refused(String),
    Failed(String),
}

impl Interpreter {
    pub fn start(library: &Library, role: Role) -> Result<Self> {
        let scratch =
            TempDir::with_prefix("reprise-").map_err(Error::file(&std::env::temp_dir()))?;
        let (sources, work) = (scratch.path().join("worker"), scratch.path().join("work"));
        let absolute = |path: &PathBuf| std::path::absolute(path).map_err(Error::file(path));
        let ready = fs::create_dir(&work).and_then(|()| fs::create_dir(&sources));
        let ready = ready.and_then(|()| fs::write(work.join(PROGRESS), (-1i32).to_ne_bytes()));
        ready
            .and_then(|()| WORKER.extract(&sources))
            .map_err(Error::file(scratch.path()))?;
        let inherited = std::env::var_os("PYTHONPATH").unwrap_or_default();
        let inherited = std::env::split_paths(&inherited).filter(|it| !it.as_os_str().is_empty());
        let path = [sources]
            .into_iter()
            .chain(library.class_path.clone())
            .chain(inherited);
        let path = path.map(|it| absolute(&it)).collect::<Result<Vec<_>>>()?;
        let path = std::env::join_paths(path).map_err(|error| Error::File(error.to_string()))?;
        let program = match library.interpreter() {
            bare if bare.components().count() == 1 => bare,
            path => absolute(&path)?,
        };
        let (hashes, zone) = match role {
            Role::Searching => ("0", "UTC"),
            Role::Confirming => ("1", "America/Sao_Paulo"),
        };
        let mut python = Command::new(&program);
        python
            .current_dir(&work)
            .env("PYTHONPATH", path)
            .env("TMPDIR", &work);
        python.envs([
            ("PYTHONHASHSEED", hashes),
            ("TZ", zone),
            ("PYTHONUTF8", "1"),
        ]);
        python.args(["-B", "-m", "reprise_equiv", &library.allow_io.to_string()]);
        python.args(
            library
                .scenarios
                .iter()
                .map(absolute)
                .collect::<Result<Vec<_>>>()?,
        );
        // An environment's packages may lie anywhere.
        let confinement = Confinement {
            programs: "/".as_ref(),
            code: &[],
            scratch: scratch.path(),
            allow_io: library.allow_io,
        };
        let failed = |error: &dyn std::fmt::Display| {
            Error::Python(format!(
                "{} did not start: {error}; give the path of Python 3.9 or later with --python",
                program.display()
            ))
        };
        confinement
            .impose(&mut python)
            .map_err(|error| failed(&error))?;
        let worker = Worker::start(&mut python).map_err(|error| failed(&error))?;
        Ok(Self { worker, scratch })
    }

    /// After [`Error::Halted`] it is dead. A refusal is an [`Error::Class`].
    pub fn ask<T: DeserializeOwned>(&mut self, request: &Request) -> Result<Done<T>> {
        let frame = serde_json::to_vec(request).expect("a request is plain data");
        let Ok(reply) = self
            .worker
            .send(&frame)
            .and_then(|()| self.worker.receive(None))
        else {
            let progress = fs::read(self.scratch.path().join("work").join(PROGRESS));
            let op = progress
                .ok()
                .and_then(|it| it.try_into().ok())
                .map(i32::from_ne_bytes);
            return Err(Error::halted(Halt {
                hazard: Hazard::Crashes,
                in_scenario: true,
                op: op.and_then(|it| it.try_into().ok()).map(OpId),
                observer: None,
            }));
        };
        match serde_json::from_slice(&reply) {
            Ok(Reply::Done(done)) => Ok(done),
            Ok(Reply::Refused(why)) => Err(Error::Class(why)),
            Ok(Reply::Failed(trace)) => {
                Err(Error::Python(format!("the Python worker failed:\n{trace}")))
            }
            Err(error) => Err(Error::Python(format!(
                "the Python worker's answer is unreadable: {error}"
            ))),
        }
    }
}
