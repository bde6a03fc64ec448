//! The techniques that a config can name.

use reprise_trial::{AnyTechnique, erase};

pub fn all() -> Vec<Box<dyn AnyTechnique>> {
    vec![
        erase(reprise_reduce::Adapt::default()),
        erase(reprise_allocate::AllocateTechnique::default()),
        erase(reprise_allocate::MeasureTechnique),
        erase(reprise_experiment::CommandTechnique),
        erase(reprise_equiv::Equiv::default()),
    ]
}
