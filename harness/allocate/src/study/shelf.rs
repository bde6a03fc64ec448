//! Finds the suite of a trial, and keeps the last one read.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use reprise_subject::Subject;
use reprise_trial::{Context, Result};

use super::fast;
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
    /// By subject and case; none if the subject lacks it.
    own: HashMap<(String, String), Option<PathBuf>>,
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
            return Ok(Err(context.subject()?.absence()));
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
        let copy = params
            .data
            .as_ref()
            .map(|data| context.folder().join(data).join(case));
        if copy.is_some() && subject.replaced_by().is_some() {
            return Ok(copy);
        }
        let key = (subject.name().to_owned(), case.to_owned());
        if !self.own.contains_key(&key) {
            self.own
                .insert(key.clone(), context.setup(|| own_folder(subject, case))?);
        }
        Ok(self.own[&key].clone().or(copy))
    }
}

fn own_folder(subject: &Subject, case: &str) -> Result<Option<PathBuf>> {
    if !subject.is_at_hand() {
        return Ok(None);
    }
    let home = subject.path()?;
    let plain = if subject.cases().is_empty() {
        home.clone()
    } else {
        home.join(case)
    };
    Ok(fast::converted(subject, &home, case)?.or(plain.exists().then_some(plain)))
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
