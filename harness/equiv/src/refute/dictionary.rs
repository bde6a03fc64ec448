//! Values worth trying: the constants in the bytecode of what runs, and how objects have printed.

use std::collections::VecDeque;

use indexmap::IndexSet;
use rand::Rng;
use rustc_hash::FxHashSet;

use crate::java::bytecode::Callee;
use crate::java::{Literal, Op, Text};
use crate::session::Session;

/// How many calls away a constant may stand, and how many methods are read for one member.
const MOST_DEPTH: usize = 3;
const MOST_METHODS: usize = 40;
const LONGEST_TEXT: usize = 80;
const MOST_PRINTED: usize = 300;

/// Each kind of value comes nearest first.
#[derive(Default)]
pub(super) struct Dictionary {
    integers: IndexSet<i64>,
    reals: IndexSet<u64>,
    characters: IndexSet<u16>,
    words: IndexSet<Text>,
    printed: IndexSet<Text>,
    read: FxHashSet<Callee>,
}

impl Dictionary {
    /// Adds the constants of a member, and of what it calls.
    pub fn read_member(&mut self, session: &Session, op: &Op) {
        if let Some((class, code)) = session.code_of(op) {
            self.read(
                session,
                Callee {
                    class,
                    name: code.name.clone(),
                    descriptor: code.descriptor.clone(),
                },
            );
        }
    }

    pub fn read(&mut self, session: &Session, start: Callee) {
        let in_jdk = |class: &str| session.universe.load(class).is_ok_and(|class| class.in_jdk);
        let mut queue = VecDeque::from([(start, 0)]);
        let mut methods = 0..MOST_METHODS;
        while let Some((callee, depth)) = queue.pop_front() {
            if !self.read.insert(callee.clone()) {
                continue;
            }
            let Some((class, code)) =
                session.resolve(&callee.class, &callee.name, &callee.descriptor)
            else {
                continue;
            };
            code.constants
                .iter()
                .for_each(|constant| self.add(constant));
            if methods.next().is_none() {
                break;
            }
            // The JDK is followed one call deep from a library: its insides are the same for all.
            let next = code.calls.iter().map(|next| {
                let leaves = in_jdk(&next.class) && !in_jdk(&class);
                (
                    next.clone(),
                    if leaves {
                        MOST_DEPTH.max(depth + 1)
                    } else {
                        depth + 1
                    },
                )
            });
            queue.extend(next.filter(|(next, depth)| {
                *depth <= MOST_DEPTH
                    && !(next.name == "<clinit>" && in_jdk(&next.class) && !in_jdk(&class))
            }));
        }
    }

    pub fn add(&mut self, constant: &Literal) {
        if let Some(value) = constant.integer() {
            self.integers.insert(value);
            self.characters.extend(
                u16::try_from(value)
                    .ok()
                    .filter(|unit| *unit >= u16::from(b'\t')),
            );
        } else if let Some(value) = constant.real() {
            self.reals.insert(value.to_bits());
        } else if let Some(text) = constant.units().filter(|text| !text.is_empty()) {
            self.words
                .extend((text.len() <= LONGEST_TEXT).then(|| text.clone()));
            // A pattern or a table holds the characters and the words that the code looks for.
            let is_letter =
                |unit: &u16| char::from_u32((*unit).into()).is_some_and(char::is_alphanumeric);
            self.characters.extend(
                text.iter()
                    .filter(|unit| !is_letter(unit) || text.len() <= 2),
            );
            if !text.contains(&u16::from(b' ')) {
                self.words.extend(
                    text.split(|unit| !is_letter(unit))
                        .filter(|word| !word.is_empty())
                        .map(Text::from),
                );
            }
        }
    }

    pub fn add_printed(&mut self, text: &str) {
        if self.printed.len() < MOST_PRINTED {
            self.printed.insert(text.encode_utf16().collect());
        }
    }

    pub fn integer(&self, rng: &mut impl Rng) -> Option<i64> {
        early(&self.integers, rng)
    }

    pub fn real(&self, rng: &mut impl Rng) -> Option<f64> {
        early(&self.reals, rng).map(f64::from_bits)
    }

    pub fn character(&self, rng: &mut impl Rng) -> Option<u16> {
        early(&self.characters, rng)
    }

    pub fn word(&self, rng: &mut impl Rng) -> Option<Text> {
        early(&self.words, rng)
    }

    pub fn printed(&self, rng: &mut impl Rng) -> Option<Text> {
        early(&self.printed, rng)
    }
}

/// Any item, but an early one more often.
fn early<T: Clone>(items: &IndexSet<T>, rng: &mut impl Rng) -> Option<T> {
    items
        .get_index((rng.random::<f64>().powi(2) * items.len() as f64) as usize)
        .cloned()
}
