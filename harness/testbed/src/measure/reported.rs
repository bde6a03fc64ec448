//! Counts from the coverage tool of a toolchain.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexMap;
use reprise_syntax::{Entity, Level};

use crate::workspace::Workspace;
use crate::{Counted, Counter, Error, Test, Testbed};

/// How often something in a file has run.
pub(crate) struct Count {
    pub path: PathBuf,
    pub level: Level,
    pub line: usize,
    /// What tells it from others of its level on its line.
    pub suffix: String,
    pub times: u64,
}

pub(super) struct Reported<'a> {
    testbed: &'a Testbed,
    workspace: Workspace,
    /// The number of each source file, by its real path.
    files: HashMap<PathBuf, usize>,
}

impl<'a> Reported<'a> {
    pub fn new(testbed: &'a Testbed, workspace: Workspace) -> Result<Self, Error> {
        let mut files = HashMap::new();
        for (number, file) in testbed.program().files().iter().enumerate() {
            // Objects from an earlier build lack the counters, or write them to another folder.
            workspace.write(Path::new(&file.path), &file.text)?;
            files.insert(workspace.root().join(&file.path), number);
        }
        Ok(Self {
            testbed,
            workspace,
            files,
        })
    }
}

impl Counter for Reported<'_> {
    fn count(&mut self, test: &Test, limit: Duration) -> Result<Counted, Error> {
        let (run, found) = self
            .testbed
            .build
            .count(&self.workspace, &test.name, limit)?;
        let results = run.unwrap_or_default();
        // A header, or a file that is compiled twice, is reported several times.
        let (mut counts, mut numbers) = (IndexMap::<Entity, u64>::new(), HashMap::new());
        for Count {
            path,
            level,
            line,
            suffix,
            times,
        } in found.into_iter().filter(|it| it.times > 0)
        {
            let number = numbers
                .entry(path)
                .or_insert_with_key(|path| self.files.get(&fs::canonicalize(path).ok()?).copied());
            if let Some(file) = *number {
                let path = &self.testbed.program().files()[file].path;
                let name = format!("{path}:{line}{suffix}").into();
                *counts
                    .entry(Entity {
                        level,
                        file,
                        line,
                        name,
                    })
                    .or_default() += times;
            }
        }
        Ok(Counted {
            passed: results.0.get(&test.name).is_some_and(|it| it.passed()),
            counts: counts.into_iter().collect(),
            time: None,
        })
    }
}
