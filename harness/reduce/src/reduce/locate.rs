//! From a test's id, as its runner prints it, to the file that holds its statements.

use std::collections::{HashSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use regex::bytes::Regex;
use regex::regex;
use reprise_syntax::{TestBody, bases_of};
use reprise_testbed::sources_around;
use walkdir::WalkDir;

use super::Request;

/// The request with a file and a test in place of `tests/test_a.py::TestB::test_c[d]`,
/// `a.test.ts > Cart > adds`, `shop.CartTest#total`, `shop.CartTest.total` or `total(shop.CartTest)`.
pub(super) fn split_id(request: &Request) -> Option<Request> {
    let project = request.project.as_deref().unwrap_or(Path::new("."));
    if request.test.is_some() || request.file.exists() || project.join(&request.file).exists() {
        return None;
    }
    let id = request.file.to_str()?;
    let (file, test) = match id.split_once("::").or_else(|| id.split_once(" > ")) {
        Some((file, test)) => (file.into(), test.to_owned()),
        None => {
            let id = regex!(r"^(\w+)(?:\[.*\])?\(([\w.$]+)\)$").replace(id, "$2#$1");
            let found = regex!(r"^((?:[a-z_]\w*\.)*[A-Z]\w*)([$.#][\w$.#]+)").captures(&id)?;
            let path = found[1].replace('.', "/") + ".java";
            let file = sources(project, "java").find(|file| file.ends_with(&path))?;
            (
                file,
                format!("{}{}", found[1].rsplit('.').next()?, &found[2]),
            )
        }
    };
    Some(Request {
        file,
        test: Some(test),
        ..request.clone()
    })
}

/// The test that a class in the file `heir` inherits from another file, and that file.
pub(super) fn inherited(
    heir: &Path,
    name: &str,
    project: Option<&Path>,
) -> Option<(PathBuf, TestBody)> {
    let name = name.split_once(".py::").map_or(name, |(_, rest)| rest);
    let (name, case) = name.split_at(name.find(['[', '(']).unwrap_or(name.len()));
    let mut classes = Vec::from_iter(
        regex!(r"\w+")
            .find_iter(name)
            .map(|word| word.as_str().to_owned()),
    );
    let (function, extension) = (classes.pop()?, heir.extension()?.to_str()?);
    if extension != "py" {
        classes = vec![
            classes
                .pop()
                .unwrap_or(heir.file_stem()?.to_str()?.to_owned()),
        ];
    }
    let above = |file: &Path, class: &str| {
        let bases = fs::read(file)
            .ok()
            .and_then(|text| bases_of(&file.to_string_lossy(), &text, class).ok());
        bases.into_iter().flatten().skip(1)
    };
    let (mut pending, mut seen) = (
        VecDeque::from_iter(above(heir, classes.last()?)),
        HashSet::new(),
    );
    let mut files = Vec::from_iter(sources(project.unwrap_or(sources_around(heir)), extension));
    // Of several classes with one name, the nearest is the likeliest to be meant.
    files.sort_by_key(|file| heir.ancestors().position(|folder| file.starts_with(folder)));
    while let Some(base) = pending.pop_front() {
        let declares = Regex::new(&format!(r"\b(class|interface)\s+{base}\b")).ok()?;
        let declaring = |file: &PathBuf| {
            Some((
                file.clone(),
                fs::read(file).ok().filter(|text| declares.is_match(text))?,
            ))
        };
        let Some((file, text)) = files
            .iter()
            .find_map(declaring)
            .filter(|_| seen.insert(base.clone()))
        else {
            continue;
        };
        if let Ok(mut test) = TestBody::find(
            &file.to_string_lossy(),
            text,
            &format!("{base}.{function}{case}"),
        ) {
            test.set_heir(classes);
            return Some((fs::canonicalize(file).ok()?, test));
        }
        pending.extend(above(&file, &base));
    }
    None
}

fn sources(folder: &Path, extension: &str) -> impl Iterator<Item = PathBuf> {
    let is_own = |entry: &walkdir::DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0 || !(is_hidden || entry.path().join("pyvenv.cfg").exists())
    };
    let entries = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_own);
    let paths = entries.flatten().map(walkdir::DirEntry::into_path);
    paths.filter(move |path| path.extension().is_some_and(|own| own == extension))
}
