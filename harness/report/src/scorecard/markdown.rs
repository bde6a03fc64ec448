//! The scorecard as a page: the findings, and beneath each its evidence and the published numbers.

use indexmap::IndexMap;

use super::{Scorecard, Section};
use crate::claim::{Claim, Verdict};
use crate::finding::Finding;
use crate::table::{escape_markdown, markdown_grid};

const VERDICTS: [Verdict; 7] = [
    Verdict::Reproduced,
    Verdict::Replicated,
    Verdict::Differs,
    Verdict::NotReproducible,
    Verdict::Better,
    Verdict::Recomputed,
    Verdict::Context,
];

impl Scorecard {
    /// Markdown tables of the findings, and of the verdicts on the published numbers.
    pub fn summary(&self) -> String {
        format!("{}\n{}", self.overview(), self.counts())
            .trim_start()
            .to_owned()
    }

    /// The whole page. An experiment's tables and figures are in the folder of its name.
    pub fn markdown(&self) -> String {
        let (head, rest) = include_str!("legend.md")
            .split_once("{findings}")
            .unwrap_or_default();
        let mut page = [
            head,
            self.overview().trim_end(),
            &rest.replace("{summary}", self.counts().trim_end()),
        ]
        .concat();
        for (paper, sections) in self.papers() {
            page += &format!("\n## {}\n", escape_markdown(paper));
            let own = self
                .ordered()
                .into_iter()
                .filter(|(section, _)| section.paper == paper);
            page.extend(own.map(|(section, finding)| section.finding(finding)));
            page.extend(sections.iter().map(|section| section.other_numbers()));
        }
        page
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

    fn overview(&self) -> String {
        let (mut rows, mut previous) = (Vec::new(), "");
        for (Section { paper, .. }, finding) in self.ordered() {
            let is_first = std::mem::replace(&mut previous, paper) != paper;
            rows.push(vec![
                escape_markdown(if is_first { paper } else { "" }),
                escape_markdown(&finding.text),
                format!("**{}**", finding.verdict.in_words()),
                escape_markdown(&finding.why),
            ]);
        }
        if rows.is_empty() {
            return String::new();
        }
        markdown_grid(
            &["Paper", "It claims", "Verdict", "Why"].map(str::to_owned),
            &[false; 4],
            rows.into_iter(),
        )
    }

    /// A Markdown table of the verdicts on each paper's numbers.
    fn counts(&self) -> String {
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
            "Numbers",
            "Reproduced",
            "Replicated",
            "Differs",
            "Not reproducible",
            "Better",
            "Recomputed",
            "Context",
        ]
        .map(str::to_owned);
        markdown_grid(
            &headings,
            &std::array::from_fn::<_, 9, _>(|column| column > 0),
            papers.into_iter().map(row),
        )
    }
}

impl Section {
    /// A link to its results, and how much was run.
    fn method(&self) -> String {
        let (name, folder) = (
            escape_markdown(&self.experiment),
            crate::file_stem(&self.experiment),
        );
        format!("From [{name}]({folder}). {}", escape_markdown(&self.effort))
    }

    fn finding(&self, finding: &Finding) -> String {
        let [text, why, note, source] =
            [&finding.text, &finding.why, &finding.note, &finding.source]
                .map(|text| escape_markdown(text));
        let source = if source.is_empty() {
            source
        } else {
            format!(" ({source})")
        };
        let mut page = format!(
            "\n### {text}{source}\n\n**Verdict: {}.** {why}\n",
            finding.verdict.in_words()
        );
        let rows = finding.evidence.iter().flat_map(|evidence| {
            evidence.rows.iter().map(|row| {
                let cells = [
                    evidence.label(row),
                    evidence.format.cell(&evidence.published.into()),
                    evidence.format.estimate(&row.estimate),
                    evidence.rule(),
                    row.bearing.to_string(),
                ];
                Vec::from_iter(cells.iter().map(|cell| escape_markdown(cell)))
            })
        });
        if !finding.evidence.is_empty() {
            let headings = [
                "Evidence",
                "Published",
                "Measured [95%]",
                "Must be",
                "Bearing",
            ]
            .map(str::to_owned);
            let grid = markdown_grid(&headings, &[false, true, true, false, false], rows);
            page += &format!(
                "\n{grid}\n{}\n",
                [note, self.method()].join(" ").trim_start()
            );
        } else if !note.is_empty() {
            page += &format!("\n{note}\n");
        }
        page + &self.numbers(Some(&finding.name))
    }

    fn other_numbers(&self) -> String {
        match self.numbers(None) {
            table if table.is_empty() && !self.findings.is_empty() => table,
            table => format!(
                "\n### More from {}\n\n{}\n{table}",
                escape_markdown(&self.experiment),
                self.method()
            ),
        }
    }

    /// Those beneath a finding. Remarks stand below the table, once each, to keep it narrow.
    fn numbers(&self, finding: Option<&String>) -> String {
        let claims: Vec<&Claim> = self
            .claims
            .iter()
            .filter(|claim| claim.finding.as_ref() == finding)
            .collect();
        if claims.is_empty() {
            return String::new();
        }
        let mut remarks = indexmap::IndexSet::new();
        let mut previous = "";
        let rows = claims.iter().map(|claim| {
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
                claim.format.estimate(&claim.measured),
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
