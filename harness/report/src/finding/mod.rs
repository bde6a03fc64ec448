//! What a paper concludes, with a verdict and a reason that are computed from the evidence.

mod evidence;

use reprise_document::Problem;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::evidence::EvidenceSpec;
pub(crate) use self::evidence::{Bearing, Evidence, Reading};
use crate::source::Data;

/// Something that a paper concludes.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Finding")]
pub(crate) struct FindingSpec {
    /// A short name, by which claims are put beneath it.
    #[serde(default)]
    pub name: String,
    /// The finding in plain words.
    text: String,
    /// Its place among the findings of a paper that has several configs.
    place: Option<u32>,
    /// Where the paper says it.
    #[serde(default)]
    source: String,
    /// The measurements that decide it.
    #[serde(default)]
    evidence: Vec<EvidenceSpec>,
    /// In place of evidence: why it cannot be tested.
    untested: Option<String>,
    /// What else a reader should know, such as how our set-up differs.
    #[serde(default)]
    note: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Verdict {
    Holds,
    HoldsInPart,
    DoesNotHold,
    Untested,
}

#[derive(Debug, Clone)]
pub(crate) struct Finding {
    pub name: String,
    pub text: String,
    pub place: Option<u32>,
    pub source: String,
    pub verdict: Verdict,
    /// One sentence.
    pub why: String,
    pub note: String,
    pub evidence: Vec<Evidence>,
}

impl FindingSpec {
    pub(crate) fn judge(&self, data: &Data) -> Result<Finding, Problem> {
        let advice = "a finding needs either `evidence` or the reason why it is `untested`";
        Problem::first([(
            "evidence",
            self.evidence.is_empty() == self.untested.is_none(),
            advice,
        )])?;
        let weigh = |(i, spec): (usize, &EvidenceSpec)| {
            spec.weigh(data)
                .map_err(|problem| problem.under(&["evidence", &i.to_string()]))
        };
        let evidence: Vec<_> = self
            .evidence
            .iter()
            .enumerate()
            .map(weigh)
            .collect::<Result<_, _>>()?;
        let measured = Vec::from_iter(evidence.iter().flat_map(Evidence::measured));
        let verdict = match measured
            .iter()
            .filter(|row| row.bearing == Bearing::For)
            .count()
        {
            _ if measured.is_empty() => Verdict::Untested,
            0 => Verdict::DoesNotHold,
            count if count == measured.len() => Verdict::Holds,
            _ => Verdict::HoldsInPart,
        };
        Ok(Finding {
            name: self.name.clone(),
            text: self.text.clone(),
            place: self.place,
            source: self.source.clone(),
            why: self.untested.clone().unwrap_or_else(|| why(&evidence)),
            note: self.note.clone(),
            verdict,
            evidence,
        })
    }
}

/// What bears the finding out, then what does not, and whether any evidence is missing.
fn why(evidence: &[Evidence]) -> String {
    let clauses = |is_borne_out| {
        let own = evidence
            .iter()
            .filter(|one| one.is_borne_out() == is_borne_out);
        Vec::from_iter(own.filter_map(Evidence::clause)).join("; ")
    };
    let halves = [clauses(true), clauses(false)].into_iter();
    let sentence = Vec::from_iter(halves.filter(|half| !half.is_empty())).join("; but ");
    let lack = evidence
        .iter()
        .map(|one| &one.lack)
        .find(|lack| !lack.is_empty());
    match (sentence.chars().next(), lack) {
        (None, lack) => lack.cloned().unwrap_or_default(),
        (Some(first), lack) => {
            let rest = &sentence[first.len_utf8()..];
            let ending = if lack.is_some() {
                "; the other evidence was not measured."
            } else {
                "."
            };
            format!("{}{rest}{ending}", first.to_uppercase())
        }
    }
}

impl Verdict {
    pub(crate) fn in_words(self) -> String {
        self.to_string().replace('-', " ")
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}
