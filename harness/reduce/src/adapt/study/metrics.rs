//! What a trial of `adapt` reports.

use reprise_trial::{Metric, Observations};

pub(super) const METRICS: &[Metric] = &[
    Metric::new("statements", "Statements in the targets"),
    Metric::new("tried", "Statements that the heuristic lets the search try"),
    Metric::new(
        "space_reduction",
        "The share of the statements that the heuristic leaves out",
    )
    .higher(),
    Metric::new("unreached", "Statements that no test reaches"),
    Metric::new(
        "labelled_reach",
        "Statements that a sacrificed test reaches",
    ),
    Metric::new(
        "labelled_only",
        "Statements that only sacrificed tests reach",
    ),
    Metric::new("removed", "Statements removed, nested ones too"),
    Metric::new("minimal", "Whether the result is known to be 1-minimal"),
    Metric::new("patch_checksum", "The start of the patch's SHA-256"),
    Metric::new("evaluations", "Candidates judged").lower(),
    Metric::new(
        "executions",
        "Candidates compiled or run, and not judged from memory",
    )
    .lower(),
    Metric::with_unit(
        "search_seconds",
        "s",
        "The search, without the confirmation",
    )
    .lower(),
    Metric::with_unit(
        "first_run_seconds",
        "s",
        "The build and the runs of the unchanged project",
    )
    .lower(),
    Metric::new("tests", "Tests that pass on the unchanged project"),
    Metric::new(
        "tests_set_aside",
        "Tests that fail or flake on the unchanged project",
    ),
    Metric::new("labelled", "Tests that are sacrificed"),
    Metric::new("labelled_disabled", "Sacrificed tests that no longer pass").higher(),
    Metric::new("labelled_passing", "Sacrificed tests that still pass").lower(),
    Metric::new("held_out", "Tests that are hidden from the search"),
    Metric::new("held_out_broken", "Hidden tests that no longer pass").lower(),
    Metric::new(
        "held_out_broken_share",
        "The share of the hidden tests that no longer pass",
    )
    .lower(),
    Metric::new(
        "ddu",
        "The diagnosability of the tests that the search sees",
    )
    .higher(),
    Metric::new(
        "true_statements",
        "Statements of the ground truth, or that the full search removes",
    ),
    Metric::new("true_removals", "Those of them that were removed").higher(),
    Metric::new(
        "missed_removals",
        "Those of them that stayed: Type 1 errors",
    )
    .lower(),
    Metric::new(
        "false_removals",
        "Other statements that were removed: Type 2 errors",
    )
    .lower(),
    Metric::new("precision", "The share of the removals that are true").higher(),
    Metric::new(
        "recall",
        "The share of the true statements that were removed",
    )
    .higher(),
    Metric::new("consuming", "Statements that use the resource"),
    Metric::new("consuming_removed", "Those of them that were removed").higher(),
    Metric::new(
        "efficiency",
        "The share of the full search's candidates that were saved",
    )
    .higher(),
    Metric::new(
        "exam",
        "The share of the formula's ranking down to the last true statement",
    )
    .lower(),
    Metric::with_unit("heap_before", "B", "The workload's heap before the patch"),
    Metric::with_unit("heap_after", "B", "The workload's heap after the patch").lower(),
];

pub(super) const OBSERVATIONS: &[Observations] = &[
    Observations::new("steps", &["elapsed", "step_size"]),
    Observations::new("labels", &["test", "is_disabled"]),
    Observations::new("removals", &["file", "line", "why", "concern", "role"]),
    Observations::new(
        "rankings",
        &[
            "ranked_by",
            "exam_score",
            "exam_of_reached",
            "exam_of_consuming",
        ],
    ),
];
