//! Which C# files a test needs. Nothing ties a type to its file, so this goes by the names in them.
//! A folder often holds samples and other tests that do not compile with Mono.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use regex::{Regex, regex};

use crate::Error;
use crate::workspace::files_with_extension;

/// Comments, literals and directives, which are skipped; then words and what structures them.
fn token_pattern() -> &'static Regex {
    regex!(
        r#"(?s)//[^\n]*|/\*.*?\*/|\#[^\n]*|@"(?:[^"]|"")*"|\$"(?:[^"\\\n]|\\.)*"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\[^\n][^'\n]*)'|\w+|[{}(;]"#
    )
}

#[derive(Default)]
struct Source {
    path: PathBuf,
    /// Each word, with those that stand just before it somewhere.
    words: HashMap<String, HashSet<String>>,
    /// Its outermost types and its extension methods, each with its namespace.
    declares: Vec<(String, String)>,
    namespaces: Vec<String>,
    usings: Vec<String>,
}

/// The files that a test needs, by whether they can be compiled without it.
pub(super) struct Needed {
    pub library: Vec<PathBuf>,
    pub tests: Vec<PathBuf>,
    /// The namespaces that they use.
    pub usings: BTreeSet<String>,
    /// Those of them that are the project's own, though perhaps in none of these files.
    pub namespaces: BTreeSet<String>,
}

pub(super) fn needed(root: &Path, test: &Path) -> Result<Needed, Error> {
    let mut sources = Vec::new();
    for path in files_with_extension(root, "cs") {
        let text = fs::read(&path).map_err(Error::at(&path))?;
        let path = path.strip_prefix(root).unwrap_or(&path);
        if path == test || !path.iter().any(|part| part == "obj" || part == "bin") {
            sources.push(scan(path, &encoding_rs::UTF_8.decode(&text).0));
        }
    }
    let mut declared: HashMap<&str, Vec<_>> = HashMap::new();
    for (number, source) in sources.iter().enumerate() {
        for (name, namespace) in &source.declares {
            declared.entry(name).or_default().push((number, namespace));
        }
    }
    let refers_to = |number: usize| -> BTreeSet<usize> {
        let source = &sources[number];
        let places = source.words.iter().flat_map(|(word, before)| {
            let places = declared.get(word.as_str()).into_iter().flatten();
            places.filter(|(_, namespace)| source.sees(namespace, before))
        });
        places.map(|(other, _)| *other).collect()
    };
    let first = sources.iter().position(|source| source.path == test);
    let (mut found, mut pending) = (HashMap::new(), Vec::from_iter(first));
    while let Some(number) = pending.pop() {
        pending.extend(&*found.entry(number).or_insert_with(|| refers_to(number)));
        pending.retain(|other| !found.contains_key(other));
    }
    let mut tests: BTreeSet<_> = first.into_iter().collect();
    while let Some((number, _)) = found
        .iter()
        .find(|(number, others)| !tests.contains(*number) && !others.is_disjoint(&tests))
    {
        tests.insert(*number);
    }
    let library: BTreeSet<_> = found
        .keys()
        .copied()
        .filter(|number| !tests.contains(number))
        .collect();
    let usings = found
        .keys()
        .flat_map(|&number| sources[number].usings.clone());
    let usings: BTreeSet<_> = usings.collect();
    let paths = |numbers: BTreeSet<usize>| {
        numbers
            .into_iter()
            .map(|number| sources[number].path.clone())
    };
    let own = sources.iter().flat_map(|source| source.namespaces.clone());
    Ok(Needed {
        library: paths(library).collect(),
        tests: paths(tests).collect(),
        namespaces: own.filter(|namespace| usings.contains(namespace)).collect(),
        usings,
    })
}

impl Source {
    /// Whether a word that follows one of those `before` it can be a name in this namespace.
    fn sees(&self, namespace: &str, before: &HashSet<String>) -> bool {
        let (inside, relative) = (format!("{namespace}."), format!(".{namespace}"));
        namespace.is_empty()
            || self
                .namespaces
                .iter()
                .any(|own| format!("{own}.").starts_with(&inside))
            || self
                .usings
                .iter()
                .any(|using| relative.ends_with(&format!(".{using}")))
            || namespace
                .rsplit('.')
                .next()
                .is_some_and(|last| before.contains(last))
    }
}

fn scan(path: &Path, text: &str) -> Source {
    // An interpolated string may name types.
    let tokens = token_pattern()
        .find_iter(text)
        .map(|token| token.as_str())
        .flat_map(|token| {
            token.split(move |c: char| token.starts_with('$') && !c.is_alphanumeric() && c != '_')
        });
    let is_code =
        |token: &&str| !token.is_empty() && !token.starts_with(['/', '#', '@', '"', '\'']);
    let tokens: Vec<_> = tokens.filter(is_code).collect();
    let mut source = Source {
        path: path.to_owned(),
        ..Source::default()
    };
    // Each open brace, with the namespace that it begins, if it does.
    let mut open: Vec<Option<String>> = Vec::new();
    let mut next_namespace = None;
    for (at, &token) in tokens.iter().enumerate() {
        let rest = &tokens[at + 1..];
        let head = || {
            rest.split(|token| ["{", "(", ";"].contains(token))
                .next()
                .unwrap_or_default()
        };
        let is_outermost = open.iter().all(Option::is_some);
        let declared = match token {
            "{" => {
                open.push(next_namespace.take());
                None
            }
            "}" => open.pop().and(None),
            "namespace" => {
                let names = open
                    .iter()
                    .flatten()
                    .map(String::as_str)
                    .chain(head().iter().copied());
                source.namespaces.push(names.collect::<Vec<_>>().join("."));
                next_namespace = Some(head().join("."));
                None
            }
            "using" if is_outermost => {
                source.usings.push(head().join("."));
                None
            }
            "class" | "struct" | "interface" | "enum" | "record" if is_outermost => {
                rest.first().copied()
            }
            "delegate" if is_outermost => before_type_parameters(head()),
            "(" if rest.first() == Some(&"this")
                && open.iter().filter(|brace| brace.is_none()).count() == 1 =>
            {
                before_type_parameters(&tokens[..at])
            }
            _ => None,
        };
        if let Some(name) = declared {
            let namespace = source.namespaces.last().cloned().unwrap_or_default();
            let names = [name, name.trim_end_matches("Attribute")];
            source
                .declares
                .extend(names.map(|name| (name.to_owned(), namespace.clone())));
        }
    }
    let pairs: HashSet<_> = tokens.windows(2).collect();
    for pair in pairs {
        let before = source.words.entry(pair[1].to_owned()).or_default();
        before.insert(pair[0].to_owned());
    }
    source
}

/// The last word that is not named like a type parameter, such as `T` or `TKey`.
fn before_type_parameters<'a>(words: &[&'a str]) -> Option<&'a str> {
    let is_parameter = |word: &&str| {
        let mut letters = word.chars();
        word.len() == 1
            || (letters.next() == Some('T')
                && letters.next().is_some_and(|next| !next.is_lowercase()))
    };
    words.iter().rev().copied().find(|word| !is_parameter(word))
}
