//! The thing that is reduced, and the project in which it runs.

use std::ffi::OsStr;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use regex::{Regex, RegexBuilder};
use reprise_syntax::{Input, StatementId};
use reprise_testbed::{Member, Replay, Replayer, Setup, Version, project_of};
use tempfile::TempDir;

use super::parts::Parts;
use super::{Request, locate};
use crate::{Error, Removed};

/// More than any file that is accepted, so that a device with no end is refused too.
const READ_LIMIT: u64 = 17 << 20;

/// A file or folder that has been read and parsed.
pub(super) struct Target {
    pub parts: Parts,
    /// Its path in a copy of the project.
    pub file: String,
    /// Where it really lies.
    pub path: PathBuf,
    pub original: Vec<u8>,
    pub is_folder: bool,
    pub pattern: Option<Regex>,
    pub warnings: Vec<String>,
    /// The file of the class that inherits the test, if that is another.
    heir: Option<String>,
    setup: Setup,
    request: Request,
    /// The project of a script, which sees only the candidate.
    _empty: Option<TempDir>,
}

impl Target {
    pub fn read(request: &Request) -> Result<Self, Error> {
        let split = locate::split_id(request);
        let request = split.as_ref().unwrap_or(request);
        let (named, mut original) = read_file(request)?;
        let shown = request.file.display().to_string();
        let pattern = request.pattern.as_ref().map(|pattern| {
            let regex = RegexBuilder::new(pattern)
                .multi_line(true)
                .crlf(true)
                .build();
            regex.map_err(|error| {
                Error::Input(format!("--match is not a regular expression: {error}"))
            })
        });
        let mut warnings = Vec::new();
        let name = request.test.as_deref();
        let is_folder = named.is_dir();
        if name.is_some() && (is_folder || request.interesting.is_some()) {
            return Err(Error::Input(format!(
                "{shown}: a test is reduced in its file and by its runner; leave out the test's name to reduce an input"
            )));
        }
        let parsed = match is_folder {
            true => {
                let lengths = Member::all_in(&original).map(|member| member.packed().len());
                Ok(Parts::Input(Input::by_lengths(original.clone(), lengths)))
            }
            false => Parts::parse(&shown, original.clone(), name, &mut warnings),
        };
        let (path, mut parts) = match parsed {
            Ok(parts) => (named.clone(), parts),
            Err(error) => {
                let is_missing = matches!(error, reprise_syntax::Error::NoTest { .. });
                let inherited = name
                    .filter(|_| is_missing)
                    .and_then(|name| locate::inherited(&named, name, request.project.as_deref()));
                let (path, test) = inherited.ok_or(reprise_testbed::Error::from(error))?;
                original.clone_from(&test.file().text);
                (path, Parts::Test(Box::new(test)))
            }
        };
        let empty = request.interesting.as_ref().map(|_| TempDir::new());
        let empty = empty
            .transpose()
            .map_err(|error| unreadable(&std::env::temp_dir(), &error))?;
        let project = match empty
            .as_ref()
            .map(TempDir::path)
            .or(request.project.as_deref())
        {
            Some(project) => {
                fs::canonicalize(project).map_err(|error| unreadable(project, &error))?
            }
            None => project_of(&path, parts.test(), request.test_command.is_some())?,
        };
        let file = match (path.strip_prefix(&project), &parts) {
            _ if path == project => Path::new("."),
            (Ok(inside), _) => inside,
            (Err(_), Parts::Input(_)) => Path::new(path.file_name().unwrap_or_default()),
            (Err(_), Parts::Test(_)) => {
                let project = project.display();
                return Err(Error::Input(format!(
                    "{shown} lies outside the project, {project}"
                )));
            }
        };
        let refusal = || Error::Input(format!("{shown} has a name that is not UTF-8"));
        let file = file.to_str().ok_or_else(refusal)?.to_owned();
        if let Parts::Test(test) = &mut parts {
            test.set_path(&file);
        }
        let heir = named.strip_prefix(&project).ok().filter(|_| named != path);
        let heir = heir.map(|heir| heir.to_string_lossy().into_owned());
        let mut setup = Setup::new(project, [&file]);
        setup.class_path = request.class_path.clone();
        setup.jvm_args = request.jvm_args.clone();
        setup.test_command = request.test_command.clone();
        setup.jobs = if request.plain || parts.test().is_none() {
            1
        } else {
            request.jobs
        };
        setup.tests = Vec::from_iter(request.test.clone());
        Ok(Self {
            pattern: pattern.transpose()?,
            request: request.clone(),
            _empty: empty,
            is_folder,
            heir,
            parts,
            file,
            path,
            original,
            warnings,
            setup,
        })
    }

    /// The code of a folder or a git revision, with today's tests.
    pub fn version(&self, name: &OsStr) -> Result<Version, reprise_testbed::Error> {
        Version::open(&self.setup, name, &self.file)
    }

    /// Copies and builds the project, or another version of it.
    pub fn replayer(&self, version: Option<&Version>) -> Result<Replayer, reprise_testbed::Error> {
        let replay = Replay {
            version,
            heir: self.heir.as_deref(),
            setup: &self.setup,
            file: &self.file,
            test: self.parts.test(),
            pattern: self.pattern.as_ref(),
            defines: &self.request.defines,
            is_folder: self.is_folder,
            interesting: self.request.interesting.as_deref(),
            wants_hang: self.request.hang.is_some(),
        };
        Replayer::open(replay, &self.original)
    }

    pub fn has_command(&self) -> bool {
        self.setup.test_command.is_some() || self.request.interesting.is_some()
    }

    /// The bytes of a variant's files.
    pub fn size_of(&self, text: &[u8]) -> usize {
        match self.is_folder {
            true => Member::all_in(text).map(|member| member.text.len()).sum(),
            false => text.len(),
        }
    }

    /// The suite of the tests in these files and folders, and those in its own file.
    pub fn suite(&self, paths: &[PathBuf]) -> Result<Setup, Error> {
        let mut setup = self.setup.clone();
        setup.tests.clear();
        let mut has_own = false;
        for given in paths {
            let path =
                fs::canonicalize(given).or_else(|_| fs::canonicalize(setup.project.join(given)));
            let path = path.map_err(|error| unreadable(given, &error))?;
            let inside = path.strip_prefix(&setup.project).map_err(|_| {
                let (given, project) = (given.display(), setup.project.display());
                Error::Input(format!("{given} lies outside the project, {project}"))
            })?;
            has_own |= self.path.starts_with(&path);
            setup.tests.push(format!("./{}", inside.display()));
        }
        setup
            .tests
            .extend((!has_own).then(|| format!("./{}", self.file)));
        Ok(setup)
    }

    /// How messages speak of it.
    pub fn name(&self) -> String {
        match self.parts.test() {
            Some(test) => format!("the test `{}`", test.name()),
            None => "the command".to_owned(),
        }
    }

    pub fn describe(&self, id: StatementId) -> Removed {
        let mut file = self.file.clone();
        let (lines, text) = match &self.parts {
            Parts::Input(input) if self.is_folder => {
                let member = Member::all_in(&self.original[input.bytes(id)]).next();
                let member = member.expect("each part of a folder is a member");
                let text = String::from_utf8_lossy(member.text).into_owned();
                file = format!("{file}/{}", member.path);
                ([1, text.lines().count().max(1)], text)
            }
            Parts::Test(test) => (test.program()[id].lines, test.program().text(id)),
            Parts::Input(input) => (input.lines(id), input.text(id)),
        };
        Removed {
            file,
            lines,
            text,
            reason: None,
            concern: None,
        }
    }
}

fn unreadable(path: &Path, error: &std::io::Error) -> Error {
    Error::Input(format!("{}: {error}", path.display()))
}

/// A path that does not start at the current folder may start at the project, as `adapt`'s do.
fn read_file(request: &Request) -> Result<(PathBuf, Vec<u8>), Error> {
    let in_project = request
        .project
        .iter()
        .map(|project| project.join(&request.file));
    let path = in_project
        .filter(|_| !request.file.exists())
        .find(|path| path.exists());
    let failed = |error| unreadable(&request.file, &error);
    let path = fs::canonicalize(path.as_ref().unwrap_or(&request.file)).map_err(failed)?;
    if path.is_dir() {
        let packed = Member::pack_folder(&path)?;
        return Ok((path, packed));
    }
    let mut text = Vec::new();
    let read = fs::File::open(&path).and_then(|file| file.take(READ_LIMIT).read_to_end(&mut text));
    read.map_err(failed)?;
    Ok((path, text))
}
