//! A shape is a message with its numbers masked. A large log has few, so all later work on text is
//! done once for each shape and not for each line.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::field::Severity;
use super::memo::Memo;
use super::record::Record;
use crate::error::{Error, Result};
use crate::template::token::{self, MASK};

/// The rest of a message plays no part in its shape.
const LONGEST_MESSAGE: usize = 1000;
/// Past so many shapes a new one loses its names, then all but its first words, and is then refused.
const CROWDED: [usize; 3] = [100_000, 250_000, 500_000];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Shape {
    pub text: String,
    pub component: String,
    pub severity: Severity,
}

impl Shape {
    /// The stated severity, or a warning if the words tell of trouble.
    pub fn alarm(&self) -> Severity {
        const STEMS: [&str; 19] = [
            "error",
            "fail",
            "exception",
            "refused",
            "denied",
            "cannot",
            "can't",
            "could not",
            "unable",
            "timed out",
            "fatal",
            "panic",
            "abort",
            "invalid",
            "corrupt",
            "unexpected",
            "not found",
            "no such",
            "warning",
        ];
        let text = self.text.to_lowercase();
        let tells = STEMS.iter().any(|stem| text.contains(stem));
        self.severity.max(if tells {
            Severity::Warning
        } else {
            Severity::Normal
        })
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Shapes {
    pub all: Vec<Shape>,
    ids: HashMap<Box<str>, u32>,
    key: String,
    /// A shape, and where its masked values start.
    memo: Memo<(u32, Vec<usize>)>,
    /// The words of many shapes, known once there are too many shapes.
    common: Option<HashSet<String>>,
}

impl Shapes {
    pub fn from_saved(all: Vec<Shape>) -> Self {
        let key = |shape: &Shape| {
            format!(
                "{}{}\n{}",
                shape.severity as u8, shape.component, shape.text
            )
            .into()
        };
        Self {
            ids: all.iter().map(key).zip(0..).collect(),
            all,
            ..Self::default()
        }
    }

    /// The shape of a record. `parameter` is called with the rest of the message at each masked value.
    pub fn of(&mut self, record: &Record, mut parameter: impl FnMut(&str)) -> Result<u32> {
        let (severity, message) = (record.severity(), head(&record.message));
        if let Some((id, starts)) = self
            .memo
            .get(severity as u32, &[head(&record.component), message])
        {
            starts
                .iter()
                .for_each(|&start| parameter(&message[start..]));
            return Ok(*id);
        }
        let mut starts = Vec::new();
        let id = self.find_or_add(record, severity, |rest| {
            starts.push(message.len() - rest.len())
        })?;
        starts
            .iter()
            .for_each(|&start| parameter(&message[start..]));
        // The digits of a status code do matter.
        if self.all.len() < CROWDED[0] && !self.key[1..].bytes().any(|byte| byte.is_ascii_digit()) {
            self.memo.set(|| (id, starts));
        }
        Ok(id)
    }

    fn find_or_add(
        &mut self,
        record: &Record,
        severity: Severity,
        parameter: impl FnMut(&str),
    ) -> Result<u32> {
        self.key.clear();
        self.key.push(char::from(b'0' + severity as u8));
        mask(head(&record.component), &mut self.key, |_| {});
        self.key.push('\n');
        let start = self.key.len();
        mask(head(&record.message), &mut self.key, parameter);
        if let Some(&id) = self.ids.get(self.key.as_str()) {
            return Ok(id);
        }
        if self.all.len() >= CROWDED[0] {
            let common = self
                .common
                .get_or_insert_with(|| common_words(&self.all[..CROWDED[0]]));
            let text = &self.key[start..];
            let words = || token::spans(text).map(|span| &text[span]);
            let is_familiar =
                words().filter(|&word| common.contains(word)).count() * 2 >= words().count();
            let most = if !is_familiar && self.all.len() >= CROWDED[1] {
                3
            } else {
                usize::MAX
            };
            let plain =
                token::without_names(text, most, |word| is_familiar && !common.contains(word));
            self.key.replace_range(start.., &plain);
            if let Some(&id) = self.ids.get(self.key.as_str()) {
                return Ok(id);
            }
        }
        if self.all.len() >= CROWDED[2] {
            let message = "the logs have more than 500,000 kinds of message; give a format that leaves their header out of the message";
            return Err(Error(message.to_owned()));
        }
        let id = self.all.len() as u32;
        self.ids.insert(self.key.as_str().into(), id);
        self.all.push(Shape {
            text: self.key[start..].to_owned(),
            component: self.key[1..start - 1].to_owned(),
            severity,
        });
        Ok(id)
    }
}

/// The words that one shape in a hundred has.
fn common_words(shapes: &[Shape]) -> HashSet<String> {
    let mut counts: HashMap<&str, usize> = HashMap::default();
    for text in shapes.iter().map(|shape| &shape.text) {
        token::spans(text).for_each(|span| *counts.entry(&text[span]).or_default() += 1);
    }
    let common = counts
        .into_iter()
        .filter(|(_, count)| count * 100 >= shapes.len());
    common.map(|(word, _)| word.to_owned()).collect()
}

pub(crate) fn head(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_MESSAGE)]
}

/// Copies `text`, with a mask for each run of letters and digits that is a number or an id.
pub(crate) fn mask(text: &str, out: &mut String, mut parameter: impl FnMut(&str)) {
    let bytes = text.as_bytes();
    let (mut at, mut copied) = (0, 0);
    while at < bytes.len() {
        let (start, mut digits, mut hex) = (at, 0, true);
        while at < bytes.len()
            && (bytes[at].is_ascii_alphanumeric() || token::separates_thousands(bytes, at))
        {
            digits += usize::from(bytes[at].is_ascii_digit());
            hex &= bytes[at].is_ascii_hexdigit();
            at += 1;
        }
        let run = &bytes[start..at];
        let in_uuid = || {
            run.len() == 4 && start > 0 && bytes[start - 1] == b'-' && bytes.get(at) == Some(&b'-')
        };
        if digits > 0 && !(digits == run.len() && is_status(&text[..start], digits))
            || hex && (run.len() >= 8 || in_uuid())
        {
            // `worker7` keeps its name.
            let letters = run.len() - digits;
            let is_named =
                !hex && letters >= 3 && run[..letters].iter().all(u8::is_ascii_alphabetic);
            out.push_str(&text[copied..start + if is_named { letters } else { 0 }]);
            out.push(MASK);
            parameter(&text[start..]);
            copied = at;
        }
        at += 1;
    }
    out.push_str(&text[copied..]);
}

/// Whether a number is an outcome, such as an exit code, and so stays in the shape.
fn is_status(before: &str, digits: usize) -> bool {
    if digits > 3 {
        return false;
    }
    let name = before.trim_end_matches([' ', '=', ':', '"']);
    let follows_request = digits == 3 && before.ends_with("\" ");
    follows_request
        || name.len() < before.len()
            && ["tatus", "code", "Code", "errno"]
                .iter()
                .any(|end| name.ends_with(end))
}
