//! How often a test, run alone, executes each function, statement and branch.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::time::Duration;

use reprise_syntax::Entity;

use super::reported::Reported;
use crate::test_worker::{Order, TestWorker};
use crate::toolchain::Build;
use crate::workspace::Workspace;
use crate::{Error, Test, Testbed};

/// What one test executed.
#[derive(Debug)]
#[non_exhaustive]
pub struct Counted {
    /// Whether it passed alone and with the counters in place. If not, the counts may be partial.
    pub passed: bool,
    /// The entities that ran, and how often.
    pub counts: Vec<(Entity, u64)>,
    /// Its own time, without that of starting its runner, if the two can be told apart.
    pub time: Option<Duration>,
}

/// A build of the project that counts.
pub trait Counter {
    /// Runs one test, for at most `limit`.
    fn count(&mut self, test: &Test, limit: Duration) -> Result<Counted, Error>;
}

impl Testbed {
    /// Counters in a warm worker for Java and Python, where a file that cannot take them earns a
    /// warning. Elsewhere the toolchain counts; a test command needs [`with_coverage`](crate::with_coverage).
    pub fn counter(&self, warnings: &mut Vec<String>) -> Result<Box<dyn Counter + '_>, Error> {
        let workspace = Workspace::copy(self.pristine.root())?;
        let Some(mut command) = self.build.coverage_worker(&workspace)? else {
            return Ok(Box::new(Reported::new(self, workspace)?));
        };
        let (texts, entities) = self.program().counted();
        let file = workspace.beside("counters");
        // An empty file cannot be mapped.
        fs::write(&file, vec![0; 8 * (entities.len() + 1)]).map_err(Error::at(&file))?;
        command.env("REPRISE_COUNTERS", &file);
        let mut worker = TestWorker::new(command);
        for (source, text) in self.program().files().iter().zip(texts) {
            if let Err(log) = worker.load_text(&source.path, &text)? {
                warnings.push(format!(
                    "nothing is counted in a file that does not compile with counters in it: {log}"
                ));
            }
        }
        Ok(Box::new(Probes {
            build: &*self.build,
            worker,
            entities,
            file,
            has_imported: false,
            workspace,
        }))
    }
}

struct Probes<'a> {
    build: &'a dyn Build,
    worker: TestWorker,
    /// What each counter of `file` stands for.
    entities: Vec<Vec<Entity>>,
    file: PathBuf,
    has_imported: bool,
    workspace: Workspace,
}

impl Counter for Probes<'_> {
    fn count(&mut self, test: &Test, time: Duration) -> Result<Counted, Error> {
        let order = |name: &str| Order::unbounded(test.group(), vec![name.to_owned()], time);
        if let Some(folder) = self.build.folder_of(test.group()) {
            self.worker.move_to(&self.workspace.root().join(folder));
        }
        // A new Python worker first imports the project, which is no part of a test.
        if !self.has_imported {
            self.worker.run(order(""))?;
        }
        let file = File::options().write(true).open(&self.file);
        file.and_then(|file| file.write_all_at(&vec![0; 8 * self.entities.len()], 0))
            .map_err(Error::at(&self.file))?;
        let result = self
            .worker
            .run(order(&test.name))?
            .0
            .swap_remove(&test.name);
        let passed = result.as_ref().is_some_and(|result| result.passed());
        self.has_imported = passed;
        let bytes = fs::read(&self.file).map_err(Error::at(&self.file))?;
        let times = bytes
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| u64::from_ne_bytes(bytes));
        let ran = self
            .entities
            .iter()
            .zip(times)
            .filter(|(_, times)| *times > 0);
        let counts = ran.flat_map(|(entities, times)| {
            entities.iter().map(move |entity| (entity.clone(), times))
        });
        Ok(Counted {
            passed,
            counts: counts.collect(),
            time: result.map(|result| result.time),
        })
    }
}
