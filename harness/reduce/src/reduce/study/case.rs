//! A subject's failing tests: the table `[technique.reduce]`, and the two projects of a case.

use std::fs;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use reprise_subject::{Origin, Subject, cached, checksum_json};
use reprise_trial::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;
use walkdir::WalkDir;

use super::NAME;
use super::draw::{Drawn, Urn};
use crate::{Algorithm, Request};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Settings {
    /// The project's folder in the subject's.
    #[serde(default)]
    project: PathBuf,
    /// The release whose code fails the subject's tests.
    earlier: Option<Origin>,
    /// The folders that come from that release, except any `tests` in them.
    #[serde(default)]
    code: Vec<PathBuf>,
    #[serde(default)]
    defines: Vec<String>,
    /// A table of published counts, which stands in for code.
    pub published: Option<String>,
    /// How to draw cases by the seed, besides those that are listed.
    pub drawn: Option<Drawn>,
    #[serde(default)]
    pub cases: IndexMap<String, Case>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Case {
    file: PathBuf,
    /// The test's name, if that is not the case's.
    test: Option<String>,
    pub fault: Option<Fault>,
    /// The smallest tests that fail alike and pass on the fixed code, by the numbers of their statements.
    #[serde(default)]
    pub references: Vec<Vec<usize>>,
    pub labelled: Option<Labelled>,
}

/// Where references come from.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Labelled {
    Exhaustive,
    Model,
}

/// A seeded fault: on one line, one piece of text in place of another.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Fault {
    pub file: PathBuf,
    pub line: usize,
    pub from: String,
    pub to: String,
}

/// How to run a case's test on the faulty code, and on the fixed code if that is known.
pub(super) struct Versions {
    pub faulty: Request,
    pub fixed: Option<Request>,
    pub is_seeded: bool,
}

impl Case {
    pub fn seeded(file: PathBuf, test: String, fault: Fault) -> Self {
        Self {
            file,
            test: Some(test),
            fault: Some(fault),
            references: Vec::new(),
            labelled: None,
        }
    }
}

impl Settings {
    pub fn drawn_names(&self) -> impl Iterator<Item = String> + use<> {
        (1..=self.drawn.as_ref().map_or(0, |drawn| drawn.faults))
            .map(|number| format!("drawn-{number:02}"))
    }

    /// Lists the case of this name if it is one to draw, and says whether it is. A draw is kept in the
    /// cache, and `urn` holds the last subject that was drawn from.
    pub fn draw(
        &mut self,
        subject: &Subject,
        name: &str,
        seed: u64,
        urn: &mut Option<(String, Urn)>,
    ) -> Result<bool> {
        let Some(drawn) = self
            .drawn
            .as_ref()
            .filter(|_| !self.cases.contains_key(name))
        else {
            return Ok(false);
        };
        let checksum = subject.checksum(NAME)?;
        // A section each, since those who fill one section take turns, and a draw is slow.
        let section = format!("drawn/{}", &checksum_json(json!([checksum, seed]))[..16]);
        let folder = cached(&section, "case", |folder| -> Result<()> {
            let filled = match urn.take().filter(|(known, _)| *known == checksum) {
                Some((_, filled)) => filled,
                None => Urn::fill(&subject.path()?.join(&self.project), drawn)?,
            };
            let case = urn.insert((checksum.clone(), filled)).1.draw(seed)?;
            Ok(fs::write(
                folder.join("case.json"),
                serde_json::to_vec(&case)?,
            )?)
        })?;
        self.cases.insert(
            name.to_owned(),
            serde_json::from_slice(&fs::read(folder.join("case.json"))?)?,
        );
        Ok(true)
    }

    pub fn case(&self, name: &str) -> Result<&Case> {
        Ok(self
            .cases
            .get(name)
            .ok_or("the manifest has no such case")?)
    }

    pub fn versions(&self, subject: &Subject, name: &str, search: Algorithm) -> Result<Versions> {
        let (case, release) = (self.case(name)?, subject.path()?.join(&self.project));
        let request = |project: PathBuf| {
            let mut request = Request::new(project.join(&case.file));
            request.test = Some(case.test.clone().unwrap_or_else(|| name.to_owned()));
            request.project = Some(project);
            request.defines = self.defines.clone();
            request.search = search;
            request.jobs = 1;
            // The study, like the talk, is about statements.
            request.keeps_rows = true;
            request
        };
        let is_seeded = case.fault.is_some();
        if self.earlier.is_none() && !is_seeded {
            return Ok(Versions {
                faulty: request(release),
                fixed: None,
                is_seeded,
            });
        }
        let earlier = self.earlier.as_ref().map(Origin::source_tree).transpose()?;
        let key = checksum_json(json!([subject.checksum(NAME)?, case.fault]));
        let folder = cached("failing", &key[..16], |folder| -> Result<()> {
            let (faulty, fixed) = (folder.join("faulty"), folder.join("fixed"));
            let is_code = |path: &Path| {
                let is_test = path.iter().any(|part| part == "tests");
                earlier.is_some() && !is_test && self.code.iter().any(|code| path.starts_with(code))
            };
            copy(&release, &fixed, |_| true)?;
            copy(&release, &faulty, |path| !is_code(path))?;
            if let Some(earlier) = &earlier {
                copy(&earlier.join(&self.project), &faulty, is_code)?;
            }
            case.fault.iter().try_for_each(|fault| fault.seed(&faulty))
        })?;
        Ok(Versions {
            faulty: request(folder.join("faulty")),
            fixed: Some(request(folder.join("fixed"))),
            is_seeded,
        })
    }
}

impl Fault {
    fn seed(&self, project: &Path) -> Result<()> {
        let Self {
            file,
            line,
            from,
            to,
        } = self;
        let refusal = |why: &dyn std::fmt::Display| {
            format!("{}:{line}: cannot seed the fault: {why}", file.display())
        };
        let text = fs::read_to_string(project.join(file)).map_err(|error| refusal(&error))?;
        let mut lines: Vec<_> = text.split_inclusive('\n').map(str::to_owned).collect();
        let faulty = lines
            .get_mut(line.wrapping_sub(1))
            .filter(|text| text.contains(from));
        let faulty = faulty.ok_or_else(|| refusal(&format!("the line has no `{from}`")))?;
        *faulty = faulty.replacen(from, to, 1);
        Ok(fs::write(project.join(file), lines.concat())?)
    }
}

/// Leaves hidden files out, since a release's `.python-version` would choose another interpreter.
fn copy(from: &Path, to: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<()> {
    let is_shown =
        |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    for entry in WalkDir::new(from)
        .min_depth(1)
        .into_iter()
        .filter_entry(is_shown)
    {
        let entry = entry?;
        let path = entry.path().strip_prefix(from)?;
        if entry.path().is_file() && is_wanted(path) {
            fs::create_dir_all(to.join(path.parent().unwrap_or(path)))?;
            fs::copy(entry.path(), to.join(path))?;
        }
    }
    Ok(())
}
