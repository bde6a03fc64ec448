//! Groups shapes into templates. Those of the passing logs are fixed before the failing log is
//! read, so that an unusual message cannot widen a template until it fits.

mod mine;
mod phrase;
mod state;
pub(crate) mod token;

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use self::mine::{ANY, GRAMMAR, Pattern, SETTING, STATE, blank, words};
use self::token::{Class, Tokens, tokens};
use crate::log::Shape;

/// Only the first words of a message tell its template.
const MOST_WORDS: usize = 48;

#[derive(Debug, Clone)]
struct Template {
    pattern: Pattern,
    /// Its first shape, with a mask for each token that another lacks.
    text: String,
    /// The place of a parameter that may have several words.
    phrase: Option<usize>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Templates {
    all: Vec<Template>,
    pub of_shape: Vec<u32>,
    /// For each shape, a checksum of its words.
    pub wording: Vec<u32>,
    words: HashMap<String, u32>,
    of_pattern: HashMap<Pattern, u32>,
    /// For each length, the sets of places at which some template takes any word.
    blanks: HashMap<usize, Vec<u64>>,
    /// The length of each template with a phrase, and the place of that.
    phrases: BTreeSet<(usize, usize)>,
}

impl Templates {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn text(&self, template: u32) -> String {
        let text = &self.all[template as usize].text;
        if self.has_phrase(template) {
            token::display(&token::with_joined_masks(text))
        } else {
            token::display(text)
        }
    }

    /// Whether one of its parameters may have several words.
    pub fn has_phrase(&self, template: u32) -> bool {
        self.all[template as usize].phrase.is_some()
    }

    /// Gives a template to each shape that has none yet.
    pub fn extend(&mut self, shapes: &[Shape]) {
        let new = &shapes[self.of_shape.len()..];
        let patterns: Vec<_> = new.iter().map(|shape| self.pattern(&shape.text)).collect();
        let known = self.all.len();
        let mut unknown = Vec::new();
        let mut seen = HashSet::default();
        for pattern in patterns.iter().filter(|&pattern| seen.insert(pattern)) {
            match self.find(pattern).or_else(|| self.find_by_phrase(pattern)) {
                Some(template) => _ = self.of_pattern.insert(pattern.clone(), template),
                None => unknown.push(pattern.clone()),
            }
        }
        let mined = mine::generalise(unknown.clone());
        let phrases = phrase::find(&unknown, &mined);
        let forms = mined
            .iter()
            .map(|mined| phrases.get(mined).map_or(mined, |(form, _)| form));
        let general: HashMap<_, _> = unknown.iter().zip(forms).collect();
        let mut added = HashMap::default();
        for (shape, pattern) in new.iter().zip(&patterns) {
            let earlier = self.all.len();
            let template = match general.get(pattern) {
                Some(&general) => *added
                    .entry(general)
                    .or_insert_with(|| self.add(general, &shape.text)),
                None => self.of_pattern[pattern],
            };
            if (known..earlier).contains(&(template as usize)) {
                let text = &mut self.all[template as usize].text;
                *text = token::shared(text, &shape.text);
            }
            self.of_shape.push(template);
            self.wording
                .push(crc32fast::hash(bytemuck::cast_slice(pattern)));
        }
        for (&pattern, general) in &general {
            self.of_pattern.insert(pattern.clone(), added[general]);
        }
        for (form, at) in phrases.values() {
            let phrase = &mut self.all[added[form] as usize].phrase;
            *phrase = Some(*at).max(*phrase);
            self.phrases.insert((form.len(), *at));
        }
    }

    fn add(&mut self, pattern: &Pattern, text: &str) -> u32 {
        let id = self.all.len() as u32;
        self.all.push(Template {
            pattern: pattern.clone(),
            text: token::without_numbers(text),
            phrase: None,
        });
        self.of_pattern.entry(pattern.clone()).or_insert(id);
        let places = pattern
            .iter()
            .enumerate()
            .map(|(at, &word)| u64::from(word == ANY) << at)
            .sum();
        let blanks = self.blanks.entry(pattern.len()).or_default();
        if places != 0 && words(pattern) > 0 && blanks.len() < 256 && !blanks.contains(&places) {
            blanks.push(places);
        }
        id
    }

    fn find(&self, pattern: &Pattern) -> Option<u32> {
        if let Some(&template) = self.of_pattern.get(pattern) {
            return Some(template);
        }
        let candidates = self
            .blanks
            .get(&pattern.len())?
            .iter()
            .filter_map(|places| {
                let words = pattern.iter().enumerate();
                let blanked: Pattern = words
                    .map(|(at, &word)| if places >> at & 1 == 1 { ANY } else { word })
                    .collect();
                self.of_pattern.get(&blanked).copied()
            });
        candidates.max_by_key(|&template| words(&self.all[template as usize].pattern))
    }

    fn find_by_phrase(&self, pattern: &Pattern) -> Option<u32> {
        self.phrases.iter().find_map(|&(length, at)| {
            let more_words = pattern.len().checked_sub(length)?;
            let template = self.find(&phrase::collapsed(pattern, at..at + 1 + more_words)?)?;
            (self.all[template as usize].phrase == Some(at)).then_some(template)
        })
    }

    /// The number of a word, with the bits that tell its kind.
    fn word(&mut self, word: &str) -> u32 {
        if let Some(&known) = self.words.get(word) {
            return known;
        }
        let kind = if state::looks_like_state(word) {
            STATE
        } else if state::is_grammar(word) {
            GRAMMAR
        } else {
            0
        };
        let number = (self.words.len() as u32 + 1) | kind;
        self.words.insert(word.to_owned(), number);
        number
    }

    fn pattern(&mut self, text: &str) -> Pattern {
        let mut pattern = Pattern::with_capacity(text.len() / 4);
        for (span, class) in tokens(text) {
            let word = &text[span];
            match class {
                // As in `[FAILED]`, or `from "running" to "stopped"`.
                Class::Value if state::is_known_state(word) => pattern.push(self.word(word)),
                Class::Value if pattern.last().is_some_and(|&last| last != ANY) => {
                    pattern.push(ANY)
                }
                Class::Word | Class::Setting if word.contains(char::is_alphabetic) => {
                    let id = self.word(word);
                    pattern.push(if class == Class::Setting {
                        id | SETTING
                    } else {
                        id
                    });
                }
                _ => {}
            }
        }
        pattern.truncate(MOST_WORDS);
        pattern
    }

    /// For each later template, one of the first `known` that differs from it in one word, where
    /// those already have a choice of words: most likely a name that was too rare to be seen as one.
    pub fn siblings(&self, known: usize) -> HashMap<u32, u32> {
        let keys = |template: usize| {
            let pattern = &self.all[template].pattern;
            (1..pattern.len())
                .map(|at| blank(pattern, at))
                .filter(|key| words(key) >= 2)
        };
        let mut families: HashMap<Pattern, (u32, usize)> = (known..self.len())
            .flat_map(keys)
            .map(|key| (key, (0, 0)))
            .collect();
        for template in (0..known).rev() {
            for key in keys(template) {
                families
                    .entry(key)
                    .and_modify(|family| *family = (template as u32, family.1 + 1));
            }
        }
        let sibling = |template| {
            keys(template)
                .map(|key| families[&key])
                .find(|family| family.1 >= 2)
        };
        (known..self.len())
            .filter_map(|template| Some((template as u32, sibling(template)?.0)))
            .collect()
    }

    /// The tokens of each template. Any other token of one of its shapes is a parameter.
    pub fn tokens(&self) -> Vec<Tokens<'_>> {
        self.all
            .iter()
            .map(|template| Tokens::of(&template.text))
            .collect()
    }
}
