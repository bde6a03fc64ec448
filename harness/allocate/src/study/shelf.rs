//! Finds the suite of a trial, and keeps the last one read.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use reprise_trial::{Context, Result};

use super::params::{Matrix, Params};
use crate::suite::Folder;
use crate::{Criterion, Faults, Suite};

pub(super) struct Tables {
    pub folder: PathBuf,
    pub suite: Suite,
    all: Faults,
    hard: Faults,
}

impl Tables {
    /// Those that count in a trial.
    pub fn faults(&self, params: &Params) -> &Faults {
        match params.faults {
            Matrix::All => &self.all,
            Matrix::Hard => &self.hard,
        }
    }
}

#[derive(Default)]
pub(super) struct Shelf {
    subjects: HashMap<String, PathBuf>,
    last: Option<(PathBuf, Option<Criterion>, Option<Tables>)>,
}

impl Shelf {
    /// The tables, or what is missing if the rest of an experiment can do without them.
    pub fn tables(
        &mut self,
        params: &Params,
        context: &Context,
    ) -> Result<Result<&Tables, String>> {
        let Some(folder) = self.folder(params, context)? else {
            let subject = context.subject()?.name();
            return Ok(Err(format!(
                "the suites of `{subject}` are not part of Reprise; give their folder with --set params.data=FOLDER"
            )));
        };
        if !self
            .last
            .as_ref()
            .is_some_and(|(last, criterion, _)| *last == folder && *criterion == params.criterion)
        {
            let tables = context.setup(|| read(&folder, params.criterion))?;
            self.last = Some((folder, params.criterion, tables));
        }
        let tables = self.last.as_ref().and_then(|(.., tables)| tables.as_ref());
        Ok(tables.ok_or_else(|| {
            format!(
                "the suite `{}` has no spectra of this criterion",
                context.case().unwrap_or("in `params.suite`")
            )
        }))
    }

    fn folder(&mut self, params: &Params, context: &Context) -> Result<Option<PathBuf>> {
        if let Some(suite) = &params.suite {
            return Ok(Some(context.folder().join(suite)));
        }
        let (subject, case) = (context.subject()?, context.case()?);
        if !self.subjects.contains_key(subject.name()) {
            self.subjects
                .insert(subject.name().to_owned(), context.setup(|| subject.path())?);
        }
        let home = &self.subjects[subject.name()];
        let own = if subject.cases().is_empty() {
            home.clone()
        } else {
            home.join(case)
        };
        Ok(if own.exists() {
            Some(own)
        } else {
            params
                .data
                .as_ref()
                .map(|data| context.folder().join(data).join(case))
        })
    }
}

fn read(folder: &Path, criterion: Option<Criterion>) -> Result<Option<Tables>> {
    let files = Folder::open(folder)?;
    files.required("faults")?;
    if criterion
        .map(|criterion| files.table(&criterion.table()))
        .transpose()?
        == Some(None)
    {
        return Ok(None);
    }
    let suite = Suite::open(folder, criterion)?;
    Ok(Faults::open(folder, &suite)?.map(|all| Tables {
        folder: folder.to_owned(),
        hard: all.hard(),
        all,
        suite,
    }))
}
