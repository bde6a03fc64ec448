//! A shape is a message with its numbers masked. A large log has few, so all later work on text is
//! done once for each shape and not for each line.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::field::Severity;
use super::mask::mask;
use super::memo::{self, Memo, Piece};
use super::record::Record;
use crate::counts::counts;
use crate::error::{Error, Result};
use crate::scan::{self, Window};
use crate::template::token;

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
    /// A shape, and its masked values.
    memo: Memo<(u32, Box<[Range<u16>]>)>,
    pieces: Vec<Piece>,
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

    /// Whether a new shape may lack more of its message than the masked values.
    pub fn is_crowded(&self) -> bool {
        self.all.len() >= CROWDED[0]
    }

    /// The shape of a record. `values` become the places of the masked values in its message.
    pub fn of(&mut self, record: &Record, values: &mut Vec<Range<u16>>) -> Result<u32> {
        let severity = record.severity();
        let texts = [head(&record.component), head(&record.message)];
        values.clear();
        if !self.memo.is_worth_asking() {
            return self.find_or_add(texts, severity, values);
        }
        self.pieces.clear();
        memo::extend(&mut self.pieces, texts[0], usize::MAX);
        memo::extend(&mut self.pieces, texts[1], usize::MAX);
        self.pieces.push(memo::number(severity as usize));
        if let Some((id, known)) = self.memo.get(&self.pieces) {
            values.extend(known.iter().cloned());
            return Ok(*id);
        }
        let id = self.find_or_add(texts, severity, values)?;
        // The digits of a status code do matter.
        let code = scan::find(self.key.as_bytes(), 1..self.key.len(), Window::digits);
        if code.is_none() && !self.is_crowded() {
            self.memo.insert(&self.pieces, (id, values[..].into()));
        }
        Ok(id)
    }

    fn find_or_add(
        &mut self,
        [component, message]: [&str; 2],
        severity: Severity,
        values: &mut Vec<Range<u16>>,
    ) -> Result<u32> {
        self.key.clear();
        self.key.push(char::from(b'0' + severity as u8));
        mask(component, &mut self.key, |_| {});
        self.key.push('\n');
        let start = self.key.len();
        mask(message, &mut self.key, |value| {
            values.push(value.start as u16..value.end as u16)
        });
        if let Some(&id) = self.ids.get(self.key.as_str()) {
            return Ok(id);
        }
        if self.is_crowded() {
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
    let texts = shapes.iter().map(|shape| &shape.text);
    let words = texts.flat_map(|text| token::spans(text).map(|span| &text[span]));
    let common = counts(words)
        .into_iter()
        .filter(|(_, count)| count * 100 >= shapes.len());
    common.map(|(word, _)| word.to_owned()).collect()
}

pub(crate) fn head(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_MESSAGE)]
}
