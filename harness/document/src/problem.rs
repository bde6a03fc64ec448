//! What is wrong with a value, in the words of someone who writes TOML.

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

/// A fault at some place in a value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    /// The keys and list positions that lead to it.
    pub path: Vec<String>,
    /// The cause, and what to do.
    pub message: String,
}

impl Problem {
    /// A fault at `path`.
    pub fn new(path: &[&str], message: impl Into<String>) -> Self {
        Self {
            path: path.iter().map(ToString::to_string).collect(),
            message: message.into(),
        }
    }

    /// The first of some possible faults. Each is a key, whether it is wrong, and what to say if so.
    pub fn first<const N: usize>(faults: [(&str, bool, &str); N]) -> Result<(), Self> {
        let fault = faults.into_iter().find(|(_, is_wrong, _)| *is_wrong);
        fault.map_or(Ok(()), |(key, _, message)| Err(Self::new(&[key], message)))
    }

    /// The same fault, seen from further out.
    pub fn under(mut self, prefix: &[&str]) -> Self {
        self.path
            .splice(..0, prefix.iter().map(ToString::to_string));
        self
    }
}

/// Reads a `T` from `value`.
pub fn deserialize<T: DeserializeOwned>(value: &Value) -> Result<T, Problem> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let mut path = Vec::new();
        let mut key = None;
        for segment in error.path() {
            match segment {
                Segment::Seq { index } => path.push(index.to_string()),
                Segment::Map { key: name } | Segment::Enum { variant: name } => {
                    path.push(name.clone());
                    key = Some(name);
                }
                Segment::Unknown => {}
            }
        }
        let text = error.inner().to_string();
        let mut quoted = text.split('`').skip(1).step_by(2);
        let name = quoted.next().unwrap_or_default();
        let message = if text.starts_with("unknown field") {
            if path.last().is_none_or(|last| last != name) {
                path.push(name.to_owned());
            }
            unknown("key", name, quoted)
        } else if text.starts_with("unknown variant") {
            unknown(key.map_or("value", String::as_str), name, quoted)
        } else if text.starts_with("missing field") {
            format!("the key `{name}` is missing")
        } else {
            let cause = plain_types(&text);
            key.map_or(cause.clone(), |key| format!("`{key}`: {cause}"))
        };
        Problem { path, message }
    })
}

/// Replaces the names of Rust types in one of serde's messages.
fn plain_types(message: &str) -> String {
    let Some((found, expected)) = message.rsplit_once(", expected ") else {
        return message.to_owned();
    };
    let expected = match expected {
        "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number, not negative or huge",
        "i8" | "i16" | "i32" | "i64" | "isize" => "a whole number",
        "a nonzero u32" | "a nonzero u64" | "a nonzero usize" => "a whole number from 1",
        "f32" | "f64" => "a number",
        "a boolean" => "true or false",
        "a string" => "text in quotes",
        "a sequence" => "a list in [brackets]",
        _ if expected == "a map" || expected.starts_with("struct ") => "a table",
        _ => expected,
    };
    let found = match found.split_once(": ").map_or(found, |(_, found)| found) {
        "sequence" => "a list",
        "map" => "a table",
        found => found,
    };
    format!("expected {expected}, found {found}")
}

/// Says that `name` is not a known `kind` of thing, which one is nearest, and what the choices are.
pub fn unknown(kind: &str, name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const LISTED: usize = 30;
    let known: Vec<String> = known.into_iter().map(|k| k.as_ref().to_owned()).collect();
    let lower = name.to_lowercase();
    let nearest = known
        .iter()
        .map(|k| (strsim::jaro_winkler(&lower, &k.to_lowercase()), k))
        .filter(|(similarity, _)| *similarity > 0.7)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    let hint = nearest.map_or(".".into(), |(_, k)| format!("; did you mean `{k}`?"));
    let choices = match known.len() {
        0 => "There are none.".to_owned(),
        1..=LISTED => format!("Choose from: {}", known.join(", ")),
        _ => format!("Choose from: {}, …", known[..LISTED].join(", ")),
    };
    format!("unknown {kind} `{name}`{hint} {choices}")
}
