//! The findings and the published numbers of one or more experiments.

mod csv;
mod markdown;

use crate::claim::Claim;
use crate::finding::Finding;

/// Papers' findings and numbers, with their verdicts.
#[derive(Debug, Clone, Default)]
pub struct Scorecard(Vec<Section>);

/// Those of one experiment.
#[derive(Debug, Clone)]
pub(crate) struct Section {
    pub paper: String,
    pub experiment: String,
    pub effort: String,
    pub findings: Vec<Finding>,
    pub claims: Vec<Claim>,
}

impl Scorecard {
    pub(crate) fn of(section: Section) -> Self {
        Self(vec![section])
    }

    /// A paper's findings stand together, each in its place.
    fn ordered(&self) -> Vec<(&Section, &Finding)> {
        let first = |paper: &String| self.0.iter().position(|section| section.paper == *paper);
        let mut all = Vec::from_iter(
            self.0
                .iter()
                .flat_map(|s| s.findings.iter().map(move |f| (s, f))),
        );
        all.sort_by_key(|(section, finding)| {
            (first(&section.paper), finding.place.unwrap_or(u32::MAX))
        });
        all
    }

    pub(crate) fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.0.iter().flat_map(|section| &section.findings)
    }

    pub(crate) fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.0.iter().flat_map(|section| &section.claims)
    }

    /// Whether it has no finding and no claim.
    pub fn is_empty(&self) -> bool {
        self.claims().next().is_none() && self.findings().next().is_none()
    }

    /// Adds those of another experiment.
    pub fn extend(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }
}
