//! A table of tests: for each metric, each pair of rivals.

use reprise_document::Problem;
use reprise_frame::Cell;
use reprise_trial::Better;

use super::{Entry, Heading, Table, TableSpec};
use crate::measure::{Behind, Between, Rivalry, Scope, complete};
use crate::number::Format;
use crate::statistics::{ALPHA, Contrast, Ranking, holm};

struct Line {
    /// The `by` values, the metric and the two rivals.
    labels: Vec<Cell>,
    contrast: Contrast,
    adjusted: f64,
    /// Friedman's p-value for all the rivals, and Nemenyi's for these two.
    ranked: Option<[f64; 2]>,
    better: Option<Better>,
    behind: Behind,
}

impl TableSpec {
    pub(super) fn of_significance(&self, scope: Scope) -> Result<Table, Problem> {
        let is_mixed = !self.columns.is_empty() || self.pivot.is_some() || self.total.is_some();
        Problem::first([(
            "significance",
            is_mixed,
            "a table of `significance` has no `columns`, `pivot` or `total`",
        )])?;
        let mut table = self.empty();
        let mut lines = self.lines(scope, &mut table.warnings)?;
        holm(lines.iter_mut().map(|line| &mut line.adjusted));
        let is_ranked = lines.iter().any(|line| line.ranked.is_some());
        let names = [
            "Metric", "A", "B", "Median A", "Median B", "Â12", "Test", "n", "p", "p (Holm)",
        ];
        let more = ["Friedman p", "Nemenyi p"]
            .into_iter()
            .filter(|_| is_ranked);
        table.headings.extend(
            names
                .into_iter()
                .chain(more)
                .chain(["Finding"])
                .map(Heading::plain),
        );
        table.rows = lines.iter().map(|line| line.entries(is_ranked)).collect();
        let shared = if self.pair_by.is_empty() {
            "a seed".to_owned()
        } else {
            format!("their {}", self.pair_by.join(" and "))
        };
        table.notes.push(format!(
            "Â12 is the chance that a value of A is larger than one of B. Trials that share {shared} are paired, and n counts the pairs. Holm's correction is over the whole table, and a finding needs a corrected p below {ALPHA}."
        ));
        if lines
            .iter()
            .any(|line| line.contrast.sizes[0].max(line.contrast.sizes[1]) < 6)
        {
            table.warnings.push(
                "fewer than six pairs can never be significant; add cases, or repetitions if the seed matters".to_owned(),
            );
        }
        Ok(table)
    }

    fn lines(&self, scope: Scope, warnings: &mut Vec<String>) -> Result<Vec<Line>, Problem> {
        let (source, selection) = scope.rows()?;
        let variants = Between {
            column: "variant".to_owned(),
            rivals: Vec::new(),
        };
        let between = scope.between.unwrap_or(&variants);
        let rivalry = |name: &String| {
            Rivalry::new(
                source,
                &selection,
                (name, "significance"),
                between,
                &self.pair_by,
            )
        };
        let rivalries = self
            .significance
            .iter()
            .map(rivalry)
            .collect::<Result<Vec<_>, _>>()?;
        if rivalries[0].rivals == [Cell::Null] {
            return Err(Problem::new(
                &["significance"],
                "there are no variants; name the rivals' column, as in between = \"search\"",
            ));
        }
        for (metric, rivalry) in self.significance.iter().zip(&rivalries) {
            if rivalry.only_repeats_itself(&selection) {
                warnings.push(format!("every repetition gave the same `{metric}`, so its p-values are too small; set pair_by = [\"subject\", \"case\"]"));
            }
        }
        let mut lines = Vec::new();
        for (key, mut rows) in source.split(&selection, &source.fields(&self.by, "by")?) {
            let failed = if scope.keeps_failed(&self.filter) {
                Vec::new()
            } else {
                source.retain_ok(&mut rows)
            };
            for (metric, rivalry) in self.significance.iter().zip(&rivalries) {
                let (groups, rivals) = (rivalry.groups(&rows), &rivalry.rivals);
                let ranking = Ranking::new(&complete(&groups)).filter(|_| rivals.len() > 2);
                for (a, b) in
                    (0..rivals.len()).flat_map(|a| (a + 1..rivals.len()).map(move |b| (a, b)))
                {
                    let Some(contrast) = Contrast::new(&Vec::from_iter(
                        groups.iter().map(|group| [group[a], group[b]]),
                    )) else {
                        continue;
                    };
                    let used = rows.rows.iter().filter(|&&row| {
                        rivalry
                            .values_in(row)
                            .any(|(rival, _)| rival == a || rival == b)
                    });
                    lines.push(Line {
                        labels: [
                            &key[..],
                            &[metric.as_str().into(), rivals[a].clone(), rivals[b].clone()],
                        ]
                        .concat(),
                        adjusted: contrast.p,
                        contrast,
                        ranked: ranking
                            .as_ref()
                            .map(|ranking| [ranking.friedman(), ranking.nemenyi(a, b)]),
                        better: source.better(metric),
                        behind: Behind::new(used.map(|&row| source.trial_of(row)), &failed),
                    });
                }
            }
        }
        Ok(lines)
    }
}

impl Line {
    fn entries(&self, is_ranked: bool) -> Vec<Entry> {
        let contrast = &self.contrast;
        let number = |format: Format, x: Option<f64>| Entry {
            behind: self.behind.clone(),
            ..Entry::number(format, x)
        };
        let medians = Format::fitting(contrast.medians.into_iter(), false);
        let sizes = match contrast.sizes {
            [pairs, _] if contrast.is_paired => Cell::Int(pairs as i64),
            [first, second] => format!("{first} and {second}").as_str().into(),
        };
        let finding = match (self.adjusted < ALPHA, self.better) {
            (false, _) if contrast.is_same => "identical",
            (false, _) => "within noise",
            (true, None) if contrast.first_is_larger => "A is larger",
            (true, None) => "B is larger",
            (true, Some(better)) if contrast.first_is_larger == (better == Better::Higher) => {
                "A is better"
            }
            (true, Some(_)) => "B is better",
        };
        let mut entries: Vec<_> = self.labels.iter().map(Entry::plain).collect();
        entries.extend(contrast.medians.map(|median| number(medians, Some(median))));
        entries.push(number(Format::decimals(2), Some(contrast.a12)));
        entries.extend([contrast.test().into(), sizes].iter().map(Entry::plain));
        entries.extend([contrast.p, self.adjusted].map(|p| number(Format::P_VALUE, Some(p))));
        entries.extend(
            (0..2)
                .filter(|_| is_ranked)
                .map(|i| number(Format::P_VALUE, self.ranked.map(|both| both[i]))),
        );
        entries.push(Entry::plain(&finding.into()));
        entries
    }
}
