//! A parsed file that remembers the line of each key.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::{Map, Number, Value};
use toml::de::{DeTable, DeValue};

use crate::{Error, Problem, check_format, decode, deserialize};

const MAX_BYTES: u64 = 16 << 20;

/// Writes a table as TOML.
pub fn to_toml(content: &Value) -> Result<String, String> {
    toml::to_string_pretty(content).map_err(|error| error.to_string())
}

/// The content of a TOML file, and where each part of it came from.
#[derive(Debug, Clone)]
pub struct Document {
    name: String,
    root: Value,
    places: HashMap<Vec<String>, String>,
}

impl Document {
    /// Reads a file of at most 16 MiB.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| Error::new(&name, error))?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(Error::new(name, "the file is over the limit of 16 MiB"));
        }
        Self::from_bytes(&name, &bytes)
    }

    /// Parses the content of the file `name`.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        Self::parse(name, &decode(name, bytes)?)
    }

    /// Parses `text`. Messages call it `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        let mut reader = Reader {
            name,
            line_ends: text.match_indices('\n').map(|(at, _)| at).collect(),
            path: Vec::new(),
            places: HashMap::new(),
        };
        let table = DeTable::parse(text).map_err(|error| {
            let at = error.span().map_or(0, |span| span.start);
            let line = text.lines().nth(reader.line(at) - 1).unwrap_or_default();
            // Two causes cannot be seen in the line.
            let cause = if line.contains('\r') {
                "a line ends in a lone carriage return; save the file with LF or CRLF"
            } else if text
                .get(at..)
                .is_some_and(|rest| rest.starts_with('\u{a0}'))
            {
                "a no-break space stands where a plain one should"
            } else {
                error.message()
            };
            let shown = line.trim().chars().take_while(|&c| c != '\r').take(120);
            let message = format!("not valid TOML: {cause}, in `{}`", String::from_iter(shown));
            Error::new(reader.place(at), message)
        })?;
        Ok(Self {
            name: name.to_owned(),
            root: reader.table(table.get_ref())?,
            places: reader.places,
        })
    }

    /// A document that was stored as JSON, and so has no lines.
    pub fn from_value(name: &str, root: Value) -> Self {
        Self {
            name: name.to_owned(),
            root,
            places: HashMap::new(),
        }
    }

    /// The whole content.
    pub fn root(&self) -> &Value {
        &self.root
    }

    /// The value at `path`, if there is one.
    pub fn value(&self, path: &[&str]) -> Option<&Value> {
        path.iter().try_fold(&self.root, |value, key| match value {
            Value::Array(items) => items.get(key.parse::<usize>().ok()?),
            _ => value.get(key),
        })
    }

    /// Reads the value at `path` as a `T`. A missing value reads as an empty table.
    pub fn get<T: DeserializeOwned>(&self, path: &[&str]) -> Result<T, Error> {
        deserialize(self.value(path).unwrap_or(&Value::Object(Map::new())))
            .map_err(|problem| self.locate(problem.under(path)))
    }

    /// Refuses a `format` above `known`. The document is a `what`, such as a config.
    pub fn expect_format(&self, what: &str, known: u32) -> Result<(), Error> {
        check_format(what, self.root["format"].as_u64().unwrap_or(0), known)
            .map_err(|message| self.error(&["format"], message))
    }

    /// Refuses `[key]` where `[[key]]` is meant.
    pub fn expect_lists(&self, keys: &[&str]) -> Result<(), Error> {
        match keys.iter().find(|key| self.root[**key].is_object()) {
            Some(key) => Err(self.error(&[key], format!("write [[{key}]], with two brackets"))),
            None => Ok(()),
        }
    }

    /// An error at the line of `path`.
    pub fn error(&self, path: &[&str], message: impl Into<String>) -> Error {
        self.locate(Problem::new(path, message))
    }

    /// Gives a problem its line, or that of the nearest table around it.
    pub fn locate(&self, problem: Problem) -> Error {
        let mut prefixes = (1..=problem.path.len()).rev().map(|n| &problem.path[..n]);
        let place = prefixes.find_map(|path| self.places.get(path));
        Error::new(place.unwrap_or(&self.name), problem.message)
    }

    /// Puts `value` at `path`. Errors in it will be said to be at `place`.
    pub fn set(&mut self, path: &[&str], value: Value, place: &str) -> Result<(), Error> {
        let mut slot = &mut self.root;
        let mut walked = Vec::new();
        for key in path {
            if slot.is_null() {
                *slot = Value::Object(Map::new());
            }
            let next = match slot {
                Value::Object(table) => Some(table.entry(*key).or_insert(Value::Null)),
                Value::Array(items) => key.parse().ok().and_then(|i: usize| items.get_mut(i)),
                _ => None,
            };
            let missing = || Error::new(place, format!("`{}` has no `{key}`", walked.join(".")));
            slot = next.ok_or_else(missing)?;
            walked.push(key.to_string());
            self.places.entry(walked.clone()).or_insert(place.into());
        }
        *slot = value;
        self.places.retain(|path, _| !path.starts_with(&walked));
        self.places.insert(walked, place.into());
        Ok(())
    }

    /// Puts the value at `from` at `to` as well. Errors in it will be said to be at its own line.
    pub fn copy(&mut self, from: &[&str], to: &[&str]) -> Result<(), Error> {
        let place = self.error(from, "").place;
        self.set(to, self.value(from).cloned().unwrap_or_default(), &place)
    }

    /// Takes away the key of a table at `path`, if it is there.
    pub fn remove(&mut self, path: &[&str]) {
        let Some((key, tables)) = path.split_last() else {
            return;
        };
        let table = tables
            .iter()
            .try_fold(&mut self.root, |value, key| value.get_mut(key));
        if let Some(Value::Object(table)) = table {
            table.shift_remove(*key);
        }
    }
}

struct Reader<'a> {
    name: &'a str,
    line_ends: Vec<usize>,
    path: Vec<String>,
    places: HashMap<Vec<String>, String>,
}

impl Reader<'_> {
    fn line(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }

    fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.name, self.line(offset))
    }

    fn table(&mut self, table: &DeTable) -> Result<Value, Error> {
        let entries = table.iter().map(|(key, value)| {
            let name = key.get_ref().to_string();
            Ok((
                name.clone(),
                self.entry(name, key.span().start, value.get_ref())?,
            ))
        });
        entries.collect::<Result<_, _>>().map(Value::Object)
    }

    fn entry(&mut self, key: String, offset: usize, value: &DeValue) -> Result<Value, Error> {
        self.path.push(key);
        self.places.insert(self.path.clone(), self.place(offset));
        let value = match value {
            DeValue::String(text) => Some(text.as_ref().into()),
            DeValue::Boolean(flag) => Some((*flag).into()),
            DeValue::Datetime(time) => Some(time.to_string().into()),
            DeValue::Integer(n) => i64::from_str_radix(n.as_str(), n.radix())
                .ok()
                .map(Value::from),
            DeValue::Float(x) => x
                .as_str()
                .parse()
                .ok()
                .and_then(Number::from_f64)
                .map(Value::Number),
            DeValue::Table(table) => Some(self.table(table)?),
            DeValue::Array(items) => {
                let items = items.iter().enumerate();
                let items =
                    items.map(|(i, v)| self.entry(i.to_string(), v.span().start, v.get_ref()));
                Some(Value::Array(items.collect::<Result<_, _>>()?))
            }
        };
        self.path.pop();
        let message = "this number is not finite or does not fit in 64 bits; put it in quotes";
        value.ok_or_else(|| Error::new(self.place(offset), message))
    }
}
