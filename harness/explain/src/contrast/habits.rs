//! Learns all kinds of evidence, and lets each check build on what the earlier ones have found.

use foldhash::HashSet;

use super::balance::Balance;
use super::census::Census;
use super::grammar::{Grammar, Known};
use super::skeleton::Skeleton;
use crate::counts::counts;
use crate::finding::{Evidence, Finding};
use crate::log::{Event, Run};
use crate::model::Alphabet;
use crate::recurrence::Recurrence;
use crate::{Options, Pattern};

/// What some passing runs agree on.
pub(super) struct Habits<'a> {
    pub alphabet: &'a Alphabet<'a>,
    options: &'a Options,
    pub census: Census,
    pub skeleton: Skeleton<'a>,
    pub grammar: Grammar,
    balance: Balance,
    recurrence: Option<Recurrence>,
    /// How far that many passing runs can be trusted.
    pub trust: f64,
}

impl<'a> Habits<'a> {
    pub fn learn(
        runs: &[&'a Run],
        trust: f64,
        values: bool,
        alphabet: &'a Alphabet,
        options: &'a Options,
    ) -> Self {
        let census = Census::take(runs, alphabet);
        Self {
            skeleton: Skeleton::learn(runs, false, &census, alphabet),
            grammar: Grammar::learn(runs, alphabet, options),
            balance: Balance::learn(runs, &census, alphabet),
            recurrence: values.then(|| Recurrence::learn(runs)),
            alphabet,
            options,
            census,
            trust,
        }
    }

    pub fn differences(&self, events: &[Event]) -> Vec<Finding> {
        let (mut findings, keyed) = self.skeleton.check(events, &self.census, self.trust);
        for finding in &mut findings {
            // One more turn of what looks like a loop.
            if finding.pattern == Pattern::Insertion
                && self
                    .grammar
                    .tolerates(&finding.extra, events, self.alphabet)
            {
                finding.score *= 0.55;
            }
        }
        let ends_early = findings.iter().any(|finding| {
            finding.gap == events.len() && finding.extra.is_empty() && finding.score > 0.5
        });
        let is_misplaced = |finding: &&Finding| finding.evidence != Evidence::Value;
        let misplaced: HashSet<_> = findings
            .iter()
            .filter(is_misplaced)
            .flat_map(Finding::observed)
            .collect();
        let lost = findings
            .iter()
            .filter(is_misplaced)
            .flat_map(|finding| &finding.missing)
            .map(|event| event.symbol);
        let moved = findings
            .iter()
            .filter(|finding| finding.evidence == Evidence::Order)
            .flat_map(Finding::observed);
        let owed = lost
            .chain(moved.map(|at| self.alphabet.symbol(&events[at])))
            .collect();
        let known = Known {
            census: &self.census,
            misplaced: &misplaced,
            owed: &owed,
            keyed: &keyed,
            ends_early,
        };
        let counts = counts(events.iter().map(|event| self.alphabet.symbol(event)));
        for mut finding in self
            .grammar
            .check(events, &known, self.alphabet, self.options)
        {
            let symbols: Vec<_> = finding.symbols(events, self.alphabet).collect();
            finding.is_tentative |=
                !finding.is_move() && self.balance.contradicts(&symbols, &counts);
            findings.push(finding);
        }
        if !ends_early {
            let firm = findings
                .iter()
                .filter(|finding| finding.score > 0.6 * self.trust);
            let explained: HashSet<_> = firm
                .flat_map(|finding| finding.symbols(events, self.alphabet))
                .collect();
            findings.extend(self.balance.check(
                events,
                self.alphabet,
                &self.census,
                0.9 * self.trust,
                |symbol| explained.contains(&symbol),
            ));
        }
        findings.extend(
            self.census
                .check(events, &misplaced, self.alphabet, self.trust),
        );
        findings.extend(
            self.recurrence
                .iter()
                .flat_map(|habits| habits.check(events, self.alphabet)),
        );
        findings
    }
}
