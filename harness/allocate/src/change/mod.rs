//! A suite as it is for one change to its project: which tests exist now, and which come first.

mod git;
mod rank;
mod reach;
pub(crate) mod test_files;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::Path;

use reprise_testbed::group_of;

use self::git::Revision;
use self::reach::{Nearness, Reach};
use self::test_files::{group_for, is_named_as_tests};
use crate::suite::{Folder, Lines, checksums, description, read_lines};
use crate::{Criterion, Error, Suite};

/// A warning names this many files at most.
const MOST_NAMED: usize = 5;

impl Suite {
    /// As [`open`](Self::open), for what has changed in the working tree of `project` since a git
    /// `revision`. Every order then starts with the new, changed and unmeasured tests, whatever its
    /// budget, and goes on with those that run the change. The folder needs spectra of statements.
    pub fn open_for_change(
        folder: &Path,
        criterion: Option<Criterion>,
        project: &Path,
        revision: &str,
    ) -> Result<Self, Error> {
        let statements = Self::open(folder, Some(Criterion::Statement))?;
        let mut change = Change {
            revision: Revision::new(project, revision)?,
            project,
            measured: read_lines(&Folder::open(folder)?)?,
            warnings: Vec::new(),
        };
        if change.measured.is_none() {
            change.warnings.push(format!("the suite has no table `lines`, so it is taken to be of `{revision}`; `reprise measure` writes one"));
        }
        let mut touched = change.touched(folder)?;
        let (stale, mut required) = change.test_files(&statements, &mut touched)?;
        let nearness = change.nearness(&statements, touched);

        let is_stale = |test: &str| stale.contains(group_of(test));
        let unmeasured = statements
            .ids()
            .filter(|it| statements.spectra.of(*it).is_empty());
        let left_out = description(folder)["left_out"].clone();
        let left_out: Vec<String> = serde_json::from_value(left_out).unwrap_or_default();
        let unmeasured = unmeasured
            .map(|it| statements.name(it).to_owned())
            .chain(left_out);
        required.extend(unmeasured.filter(|test| !is_stale(test)));
        let affected = rank::affected(&statements, &nearness);
        let affected = affected.iter().map(|it| statements.name(*it));

        let mut suite = Self::open(folder, criterion)?.renewed(&is_stale, &required)?;
        let mut seen = HashSet::new();
        let mut once = |name: &str| suite.known(name).ok().filter(|test| seen.insert(*test));
        let mut first = Vec::from_iter(required.iter().filter_map(|name| once(name)));
        let required = first.len();
        first.extend(affected.filter_map(once));
        (suite.first, suite.required, suite.warnings) = (first, required, change.warnings);
        Ok(suite)
    }
}

struct Change<'a> {
    revision: Revision<'a>,
    project: &'a Path,
    measured: Option<Lines>,
    warnings: Vec<String>,
}

/// A file's text in the revision and now. One that is missing is empty.
type Versions = (Vec<u8>, Vec<u8>);

impl Change<'_> {
    fn now(&self, file: &str) -> Vec<u8> {
        fs::read(self.project.join(file)).unwrap_or_default()
    }

    /// The files that differ from the revision, apart from those of the suite itself.
    fn touched(&self, suite: &Path) -> Result<HashMap<String, Versions>, Error> {
        let real = |path: &Path| path.canonicalize().map_err(|error| Error::at(path, error));
        let (suite, project) = (real(suite)?, real(self.project)?);
        let files = self.revision.touched()?.into_iter();
        let files = files.filter(|file| !project.join(file).starts_with(&suite));
        let versions = |file: &str| (self.revision.text(file).unwrap_or_default(), self.now(file));
        let files = files.map(|file| (versions(&file), file));
        let differing = files.filter(|((before, now), _)| checksums(before) != checksums(now));
        Ok(differing.map(|(versions, file)| (file, versions)).collect())
    }

    /// The groups whose measured tests may no longer be theirs, and the names that run them now.
    /// Their files leave `touched`.
    fn test_files(
        &mut self,
        suite: &Suite,
        touched: &mut HashMap<String, Versions>,
    ) -> Result<(HashSet<String>, Vec<String>), Error> {
        let groups = BTreeSet::from_iter(suite.tests.iter().map(group_of));
        let mut files = BTreeSet::from_iter(self.revision.tracked()?);
        files.extend(touched.keys().cloned());
        files.extend(self.measured.iter().flat_map(|it| it.keys().cloned()));
        let by_file = test_files::groups_by_file(&groups, &files);
        let (mut stale, mut names, mut nameless) = (HashSet::new(), Vec::new(), Vec::new());
        for file in &files {
            let (group, path) = (by_file.get(file.as_str()), Path::new(file));
            let is_new = || is_named_as_tests(path) && reprise_syntax::Language::of(path).is_some();
            if group.is_none() && !is_new() {
                continue;
            }
            let now = self.now(file);
            let is_older = self
                .measured
                .as_ref()
                .is_some_and(|lines| lines.get(file) != Some(&checksums(&now)));
            if touched.remove(file).is_none() && !is_older {
                continue;
            }
            stale.extend(group.map(|it| (*it).to_owned()));
            match group_for(file, &now) {
                _ if now.is_empty() => {}
                Some(name) => names.push(name),
                None => nameless.push(file.clone()),
            }
        }
        self.warn(nameless, "these files of tests have changed, and their new tests cannot be named; run them too, or measure again");
        Ok((stale, names))
    }

    /// For each of the suite's statements, how near it is to the change.
    fn nearness(&mut self, suite: &Suite, touched: HashMap<String, Versions>) -> Vec<Nearness> {
        let places = Vec::from_iter(suite.spectra.names.iter().map(place_of));
        let counted = HashSet::<&str>::from_iter(places.iter().flatten().map(|(file, _)| *file));
        let (mut reaches, mut unseen) = (HashMap::new(), Vec::new());
        for (file, (before, now)) in touched {
            if !counted.contains(file.as_str()) {
                unseen.push(file);
                continue;
            }
            let measured = self
                .measured
                .as_ref()
                .and_then(|lines| lines.get(&file).cloned());
            let reach = Reach::new(
                &file,
                &measured.unwrap_or_else(|| checksums(&before)),
                &before,
                &now,
            );
            unseen.extend(reach.unseen.map(|line| format!("{file}:{line}")));
            reaches.insert(file, reach);
        }
        let of = |&(file, line): &(&str, usize)| Some(reaches.get(file)?.of(line));
        let nearness = Vec::from_iter(
            places
                .iter()
                .map(|it| it.as_ref().and_then(of).unwrap_or(Nearness::Elsewhere)),
        );
        let is_run = |(place, nearness): (&Option<(&str, usize)>, &Nearness)| {
            place
                .filter(|_| *nearness == Nearness::Changed)
                .map(|(file, _)| file.to_owned())
        };
        let run = HashSet::<String>::from_iter(places.iter().zip(&nearness).filter_map(is_run));
        let unrun = reaches
            .iter()
            .filter(|(file, reach)| reach.has_changed_statement() && !run.contains(*file));
        self.warn(
            unrun.map(|(file, _)| file.clone()).collect(),
            "no measured test runs the statements that changed in these files",
        );
        self.warn(
            unseen,
            "coverage cannot tell which tests these changes affect, so any test may fail for them",
        );
        nearness
    }

    fn warn(&mut self, mut places: Vec<String>, what: &str) {
        places.sort();
        let more = places.len().saturating_sub(MOST_NAMED);
        places.truncate(MOST_NAMED);
        places.extend((more > 0).then(|| format!("and {more} more")));
        self.warnings
            .extend((!places.is_empty()).then(|| format!("{what}: {}", places.join(", "))));
    }
}

/// An entity's name starts with `FILE:LINE`.
fn place_of(entity: &str) -> Option<(&str, usize)> {
    entity.match_indices(':').find_map(|(at, _)| {
        let line = entity[at + 1..].split([':', ' ']).next()?;
        Some((&entity[..at], line.parse().ok()?))
    })
}
