//! A written report in short: for a terminal, and as a Markdown page.

use reprise_document::one_line;

use crate::Report;
use crate::headline::Headline;
use crate::page::PageFigure;
use crate::table::{Table, escape_markdown};

impl Report {
    /// The tables, the headline numbers and the verdicts, for a terminal.
    pub fn tables_as_text(&self) -> String {
        let line =
            |headline: &Headline| format!("{}: {}\n", one_line(&headline.text), headline.value());
        let headlines =
            (!self.headlines.is_empty()).then(|| self.headlines.iter().map(line).collect());
        let verdicts = self.tables.iter().flat_map(|table| &table.verdicts);
        let verdicts = verdicts.map(|verdict| {
            let [headline, evidence] =
                [&verdict.headline, &verdict.evidence].map(|text| one_line(text));
            format!("{headline}\n  {evidence}\n")
        });
        let findings = self.scorecard.findings().map(|finding| {
            let [text, why] = [&finding.text, &finding.why].map(|text| one_line(text));
            format!("{}: {text}\n  {why}\n", finding.verdict.in_words())
        });
        let tables = self.tables.iter().map(Table::text);
        Vec::from_iter(tables.chain(headlines).chain(verdicts).chain(findings)).join("\n")
    }

    /// A Markdown page, and the files of the results folder that it shows.
    pub fn markdown(&self, name: &str) -> (String, Vec<String>) {
        let mut parts = vec![format!("# {}\n", escape_markdown(name))];
        parts.extend(
            self.description
                .iter()
                .map(|text| escape_markdown(text) + "\n"),
        );
        let line = |headline: &Headline| {
            format!(
                "- {}: **{}**\n",
                escape_markdown(&headline.text),
                escape_markdown(&headline.value())
            )
        };
        parts.extend(
            (!self.headlines.is_empty()).then(|| self.headlines.iter().map(line).collect()),
        );
        parts.extend(
            self.warnings
                .iter()
                .map(|warning| format!("Note: {}.\n", escape_markdown(warning))),
        );
        parts.extend(self.tables.iter().map(Table::markdown));
        for PageFigure { title, stem, .. } in &self.figures {
            parts.push(format!(
                "**{0}**\n\n![{0}]({stem}.svg)\n",
                escape_markdown(title)
            ));
        }
        let tables = self
            .tables
            .iter()
            .map(|table| format!("{}.csv", table.stem));
        let figures = self
            .figures
            .iter()
            .map(|figure| format!("{}.svg", figure.stem));
        (parts.join("\n"), tables.chain(figures).collect())
    }
}
