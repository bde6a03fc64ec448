//! The techniques that a config can name.

use reprise_trial::{AnyTechnique, erase};

fn own() -> Vec<Box<dyn AnyTechnique>> {
    vec![
        erase(reprise_reduce::Adapt::default()),
        erase(reprise_reduce::Reduce::default()),
        erase(reprise_allocate::AllocateTechnique::default()),
        erase(reprise_allocate::MeasureTechnique),
        erase(reprise_equiv::Equiv::default()),
        erase(reprise_explain::ExplainTechnique),
    ]
}

/// Ours, and `command`, which has a set of its own to score its tools with.
pub fn all() -> Vec<Box<dyn AnyTechnique>> {
    let mut all = own();
    all.push(erase(reprise_experiment::CommandTechnique::new(own())));
    all
}

pub fn find<'a>(
    all: &'a [Box<dyn AnyTechnique>],
    name: &str,
) -> anyhow::Result<&'a dyn AnyTechnique> {
    let found = all
        .iter()
        .map(Box::as_ref)
        .find(|technique| technique.name() == name);
    found.ok_or_else(|| {
        anyhow::anyhow!(reprise_document::unknown(
            "technique",
            name,
            all.iter().map(|technique| technique.name())
        ))
    })
}
