//! The claims of one or more experiments, as CSV and as a Markdown page.

use std::io::{self, Write};

use indexmap::IndexMap;
use reprise_frame::{Cell, FrameBuilder};

use super::{Claim, Verdict};
use crate::table::{escape_markdown, markdown_grid};

const VERDICTS: [Verdict; 4] = [
    Verdict::Reproduced,
    Verdict::Replicated,
    Verdict::Differs,
    Verdict::NotReproducible,
];

type Extract = fn(&Section, &Claim) -> Cell;

/// The first four are those that scripts know by position.
const COLUMNS: [(&str, Extract); 21] = [
    ("claim", |_, c| c.id.as_str().into()),
    ("published", |_, c| c.published.to_string().as_str().into()),
    ("measured", |_, c| c.measured.value.into()),
    ("verdict", |_, c| c.verdict.to_string().as_str().into()),
    ("paper", |s, _| s.paper.as_str().into()),
    ("source", |_, c| c.source.as_str().into()),
    ("text", |_, c| c.label().as_str().into()),
    ("low", |_, c| c.measured.interval.map(|[low, _]| low).into()),
    ("high", |_, c| {
        c.measured.interval.map(|[_, high]| high).into()
    }),
    ("rule", |_, c| c.rule.as_str().into()),
    ("basis", |_, c| {
        c.basis.map(|basis| basis.to_string()).as_deref().into()
    }),
    ("differences", |_, c| c.differences.as_str().into()),
    ("reason", |_, c| c.reason.as_str().into()),
    ("ours", |_, c| c.ours.value.into()),
    ("ours_low", |_, c| {
        c.ours.interval.map(|[low, _]| low).into()
    }),
    ("ours_high", |_, c| {
        c.ours.interval.map(|[_, high]| high).into()
    }),
    ("gain", |_, c| c.gain().into()),
    ("trials", |_, c| {
        Cell::Int(c.measured.behind.used.len() as i64)
    }),
    ("failed", |_, c| {
        Cell::Int(c.measured.behind.failed.len() as i64)
    }),
    ("experiment", |s, _| s.experiment.as_str().into()),
    ("effort", |s, _| s.effort.as_str().into()),
];

/// Published claims with their verdicts.
#[derive(Debug, Clone, Default)]
pub struct Scorecard(Vec<Section>);

/// The claims of one experiment.
#[derive(Debug, Clone)]
struct Section {
    paper: String,
    experiment: String,
    effort: String,
    claims: Vec<Claim>,
}

impl Scorecard {
    pub(crate) fn of(paper: &str, experiment: &str, effort: &str, claims: Vec<Claim>) -> Self {
        Self(vec![Section {
            paper: paper.to_owned(),
            experiment: experiment.to_owned(),
            effort: effort.to_owned(),
            claims,
        }])
    }

    pub(crate) fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.0.iter().flat_map(|section| &section.claims)
    }

    /// Whether it has no claim.
    pub fn is_empty(&self) -> bool {
        self.claims().next().is_none()
    }

    /// Adds the claims of another experiment.
    pub fn extend(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    /// Writes a row for each claim, unrounded.
    pub fn write_csv(&self, to: impl Write) -> io::Result<()> {
        let mut rows = FrameBuilder::default();
        COLUMNS.iter().for_each(|(name, _)| _ = rows.declare(name));
        for section in &self.0 {
            for claim in &section.claims {
                rows.push(COLUMNS.map(|(name, extract)| (name, extract(section, claim))));
            }
        }
        rows.finish().write_csv(to)
    }

    fn papers(&self) -> IndexMap<&str, Vec<&Section>> {
        let mut papers = IndexMap::<_, Vec<_>>::new();
        for section in &self.0 {
            papers
                .entry(section.paper.as_str())
                .or_default()
                .push(section);
        }
        papers
    }

    /// A Markdown table of each paper's verdicts.
    pub fn summary(&self) -> String {
        let mut papers = self.papers();
        if papers.len() > 1 {
            papers.insert("All", self.0.iter().collect());
        }
        let row = |(paper, sections): (&str, Vec<&Section>)| {
            let verdicts: Vec<_> = sections
                .iter()
                .flat_map(|section| &section.claims)
                .map(|claim| claim.verdict)
                .collect();
            let counts = VERDICTS.map(|wanted| {
                verdicts
                    .iter()
                    .filter(|&&verdict| verdict == wanted)
                    .count()
                    .to_string()
            });
            [escape_markdown(paper), verdicts.len().to_string()]
                .into_iter()
                .chain(counts)
                .collect()
        };
        let headings = [
            "Paper",
            "Claims",
            "Reproduced",
            "Replicated",
            "Differs",
            "Not reproducible",
        ]
        .map(str::to_owned);
        markdown_grid(
            &headings,
            &[false, true, true, true, true, true],
            papers.into_iter().map(row),
        )
    }

    /// The whole page. An experiment's tables and figures are in the folder of its name.
    pub fn markdown(&self) -> String {
        let mut page = include_str!("scorecard.md").replace("{summary}", self.summary().trim_end());
        for (paper, sections) in self.papers() {
            page += &format!("\n## {}\n", escape_markdown(paper));
            for section in sections {
                let (name, folder) = (
                    escape_markdown(&section.experiment),
                    crate::file_stem(&section.experiment),
                );
                page += &format!(
                    "\n### [{name}]({folder})\n\n{}\n",
                    escape_markdown(&section.effort)
                );
                page += &section.markdown();
            }
        }
        page
    }
}

impl Section {
    /// Remarks stand below the table, once each, to keep it narrow.
    fn markdown(&self) -> String {
        if self.claims.is_empty() {
            return String::new();
        }
        let mut remarks = indexmap::IndexSet::new();
        let mut previous = "";
        let rows = self.claims.iter().map(|claim| {
            let label = match std::mem::replace(&mut previous, &claim.text) == claim.text
                && !claim.keys.is_empty()
            {
                true => format!("… {}", claim.keys),
                false => claim.label(),
            };
            // The difference of two p-values says nothing.
            let gain = claim.gain().filter(|_| !claim.format.is_p_value());
            let gain = gain.map(|gain| {
                format!(
                    " ({}{})",
                    if gain < 0.0 { "−" } else { "+" },
                    claim.format.number(gain.abs())
                )
            });
            let ours = claim
                .ours
                .value
                .map(|value| claim.format.number(value) + &gain.unwrap_or_default());
            let remark = remarks.insert_full(claim.remarks()).0 + 1;
            let cells = [
                label,
                claim.source.clone(),
                claim.format.cell(&claim.published),
                claim.shown(&claim.measured),
                claim.verdict.to_string(),
                ours.unwrap_or_default(),
                remark.to_string(),
            ];
            cells.iter().map(|cell| escape_markdown(cell)).collect()
        });
        let headings = [
            "Claim",
            "Source",
            "Published",
            "Measured [95%]",
            "Verdict",
            "Our default (gain)",
            "Note",
        ]
        .map(str::to_owned);
        let grid = markdown_grid(
            &headings,
            &[false, false, true, true, false, true, true],
            rows,
        );
        let notes: String = (1..)
            .zip(remarks)
            .map(|(number, remark)| format!("{number}. {}\n", escape_markdown(&remark)))
            .collect();
        format!("\n{grid}\n{notes}")
    }
}
