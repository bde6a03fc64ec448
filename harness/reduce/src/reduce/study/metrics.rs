//! The measures of Christi and Weber's talk, from the counts of a test's statements.

use std::collections::BTreeMap;

use reprise_syntax::{Statements, TestBody};
use reprise_trial::{Metric, Observations, Outcome};
use serde_json::json;

pub(super) const METRICS: &[Metric] = &[
    Metric::new("source", "Whose row it is: `talk` or `ours`"),
    Metric::new("language", "The test's language"),
    Metric::new("project", "The project that the test is from"),
    Metric::new("fault", "Whether the fault is `real` or `seeded`"),
    Metric::new("statements", "The test's statements"),
    Metric::new("ntn", "Those with no statement in them"),
    Metric::new("tn", "Those with statements in them"),
    Metric::new("ars", "Statements removed").higher(),
    Metric::new("antrs", "Non-tree statements removed"),
    Metric::new("atrs", "Tree statements removed"),
    Metric::new("prs", "ARS, in percent of all statements").higher(),
    Metric::new("pntrs", "ANTRS, in percent of all statements"),
    Metric::new("ptrs", "ATRS, in percent of all statements"),
    Metric::new("prntrs", "ANTRS, in percent of the non-tree statements"),
    Metric::new("prtrs", "ATRS, in percent of the tree statements"),
    Metric::new("left", "Statements in the reduced test").lower(),
    Metric::new("evaluations", "Candidates that were run").lower(),
    Metric::new(
        "same_failure",
        "Whether the reduced test fails in the same way in a fresh process",
    )
    .higher(),
    Metric::new("passes_on_fixed", "Whether it passes on the fixed code").higher(),
    Metric::new("drawn_test", "The test of a drawn case"),
    Metric::new("drawn_fault", "Its fault"),
    Metric::new("refused", "Whether the search refused it").lower(),
    Metric::new("sealed", "Whether its subject was kept out of sight"),
    Metric::new(
        "labelled",
        "Whether the reference is `exhaustive` or by a `model`",
    ),
    Metric::new("reference_left", "Statements in the reference"),
    Metric::new("reference_removals", "Statements that the reference lacks"),
    Metric::new(
        "true_removals",
        "Removed statements that the nearest reference lacks too",
    )
    .higher(),
    Metric::new("precision", "True removals over removals").higher(),
    Metric::new("recall", "True removals over those of the reference").higher(),
    Metric::new("printed_prs", "PRS as the talk prints it"),
    Metric::new("printed_pntrs", "PNTRS as the talk prints it"),
    Metric::new("printed_ptrs", "PTRS as the talk prints it"),
    Metric::new("printed_prntrs", "PrNTRS as the talk prints it"),
    Metric::new("printed_prtrs", "PrTRS as the talk prints it"),
];

pub(super) const OBSERVATIONS: &[Observations] = &[
    Observations::new("categories", &["category", "members", "removed"]),
    Observations::new("contradictions", &["quantity", "printed", "counted"]),
    Observations::new("references", &["kept", "holds"]),
];

/// A test's statements and the removed ones, each as non-tree and tree statements.
pub(super) struct Counts {
    pub all: [usize; 2],
    pub removed: [usize; 2],
}

impl Counts {
    pub fn of(test: &TestBody, removed: &Statements) -> Self {
        let mut counts = Self {
            all: [0; 2],
            removed: [0; 2],
        };
        for id in test.program().ids() {
            let kind = usize::from(test.program()[id].height > 0);
            counts.all[kind] += 1;
            counts.removed[kind] += usize::from(removed.contains(id));
        }
        counts
    }

    pub fn record(&self, outcome: &mut Outcome) {
        let ([ntn, tn], [antrs, atrs]) = (self.all, self.removed);
        let (statements, ars) = (ntn + tn, antrs + atrs);
        for (name, count) in [
            ("statements", statements),
            ("ntn", ntn),
            ("tn", tn),
            ("ars", ars),
            ("antrs", antrs),
            ("atrs", atrs),
        ] {
            outcome.metric(name, count);
        }
        for (name, part, whole) in [
            ("prs", ars, statements),
            ("pntrs", antrs, statements),
            ("ptrs", atrs, statements),
            ("prntrs", antrs, ntn),
            ("prtrs", atrs, tn),
        ] {
            outcome.metric(name, 100.0 * part as f64 / whole as f64);
        }
        outcome.metric("left", statements.saturating_sub(ars));
    }
}

pub(super) fn observe_categories(outcome: &mut Outcome, test: &TestBody, removed: &Statements) {
    let mut counts: BTreeMap<_, [usize; 2]> = BTreeMap::new();
    for id in test.program().ids() {
        let [members, gone] = counts.entry(test.category(id)).or_default();
        *members += 1;
        *gone += usize::from(removed.contains(id));
    }
    for (category, [members, removed]) in counts {
        outcome.observe(
            "categories",
            json!({"category": category, "members": members, "removed": removed}),
        );
    }
}
