//! How likely one event is to follow another.

use foldhash::HashMap;

use super::skeleton::Key;

/// An event, as exactly as the skeleton knows it. `None` starts and ends a sequence.
pub(super) type Token = Option<Key>;

#[derive(Default)]
pub(super) struct Bigrams {
    pairs: HashMap<(Token, Token), usize>,
    /// For each token, its count and the number of different ones that follow it.
    tokens: HashMap<Token, [usize; 2]>,
    total: usize,
}

impl Bigrams {
    pub fn add(&mut self, sequence: impl Iterator<Item = Token>) {
        let mut last = None;
        for token in sequence.chain([None]) {
            let count = self.pairs.entry((last, token)).or_default();
            let [total, followers] = self.tokens.entry(last).or_default();
            *followers += usize::from(*count == 0);
            (*count, *total, self.total) = (*count + 1, *total + 1, self.total + 1);
            last = token;
        }
    }

    pub fn knows(&self, token: Token) -> bool {
        self.tokens.contains_key(&token)
    }

    pub fn has(&self, last: Token, token: Token) -> bool {
        self.pairs.contains_key(&(last, token))
    }

    pub fn frequency(&self, token: Token) -> f64 {
        let count = self.tokens.get(&token).map_or(0, |counts| counts[0]);
        (count + 1) as f64 / (self.total + 1) as f64
    }

    /// In nats, with the smoothing of Witten and Bell.
    pub fn cost(&self, last: Token, token: Token) -> f64 {
        let [total, followers] = self.tokens.get(&last).copied().unwrap_or([0, 1]);
        let count = self.pairs.get(&(last, token)).copied().unwrap_or(0);
        let smoothed = count as f64 + followers as f64 * self.frequency(token);
        ((total + followers) as f64 / smoothed).ln()
    }
}
