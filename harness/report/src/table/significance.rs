//! A table of tests: for each metric, each pair of configurations that are rivals in one setting.

use indexmap::IndexMap;
use reprise_document::{Problem, unknown};
use reprise_frame::Cell;

use super::duel::{COLUMNS, Duel};
use super::{Entry, Heading, Table, TableSpec};
use crate::filter::matches;
use crate::measure::{Between, Contender, Rivalry, Scope, blocks, is_key};
use crate::number::Format;
use crate::source::{Selection, Source};
use crate::statistics::{ALPHA, Ranking, holm};
use crate::verdict::Verdict;

const MAX_ROWS: usize = 10_000;
/// More configurations than this get no Friedman's test.
const MAX_RANKED: usize = 100;
const ON_REQUEST: [&str; 7] = [
    "Mean A",
    "Mean B",
    "Difference",
    "Change",
    "Wins",
    "Ties",
    "Losses",
];
const RANKED: [&str; 2] = ["Friedman p", "Nemenyi p"];

impl TableSpec {
    /// The table, and the failed trials that it is about.
    pub(super) fn of_significance(&self, scope: Scope) -> Result<(Table, Vec<usize>), Problem> {
        let variants = Between::all("variant");
        let between = scope.between.unwrap_or(&variants);
        let (source, selection) = scope.rows()?;
        let mut table = self.empty();
        self.check_significance(source, between, &mut table.warnings)?;
        let rivalry = |name: &String| {
            Rivalry::new(
                source,
                &selection,
                (name, "significance"),
                between,
                &self.pair_by,
            )
        };
        let rivalries = self.significance.iter().map(rivalry);
        let rivalries = rivalries.collect::<Result<Vec<_>, _>>()?;
        if rivalries[0].rivals == [Cell::Null] {
            return Err(Problem::new(
                &["significance"],
                "there are no variants; name the rivals' column, as in between = \"search\"",
            ));
        }
        for (metric, rivalry) in self.significance.iter().zip(&rivalries) {
            if rivalry.only_repeats_itself(&selection) {
                table.warnings.push(format!("every repetition gave the same `{metric}`, so its p-values are too small; set pair_by = [\"subject\", \"case\"]"));
            }
        }
        let mut duels = self.duels(scope, source, &selection, &rivalries)?;
        holm(duels.iter_mut().filter_map(|duel| duel.adjusted.as_mut()));
        let columns = self.fill(&mut table, &duels);
        let mut contrasts = duels.iter().filter_map(|duel| duel.contrast.as_ref());
        if contrasts.clone().next().is_none() {
            self.explain_empty(
                &mut table,
                source,
                "no two rivals have values in the same setting",
            );
        } else {
            table
                .notes
                .push(self.legend(&columns, &duels, &rivalries[0].unit()));
        }
        if self.is_default {
            table.verdicts = Verdict::of(&duels, !self.pair_by.is_empty());
        } else if contrasts.any(|contrast| contrast.sizes[0].max(contrast.sizes[1]) < 6) {
            table.warnings.push(
                "fewer than six pairs can never be significant; add cases, or repetitions if the seed matters".to_owned(),
            );
        }
        Ok((table, self.filter.among(Some(between)).failures(source)))
    }

    fn check_significance(
        &self,
        source: Source,
        between: &Between,
        warnings: &mut Vec<String>,
    ) -> Result<(), Problem> {
        let is_mixed = !self.columns.is_empty() || self.pivot.is_some() || self.total.is_some();
        Problem::first([(
            "significance",
            is_mixed,
            "a table of `significance` has no `columns`, `pivot` or `total`; `show` chooses its columns",
        )])?;
        if let Some(name) = self.show.iter().find(|name| column(name).is_none()) {
            return Err(Problem::new(&["show"], unknown("column", name, COLUMNS)));
        }
        let planned = source.plan().values(&between.column);
        let rivals = if between.rivals.is_empty() {
            &planned
        } else {
            &between.rivals
        };
        // A baseline that lacks the parameter goes by its variant's name.
        let baselines = source.plan().variants_fixing(&between.column);
        let is_rival = |one: &Cell| {
            rivals
                .iter()
                .chain(&baselines)
                .any(|rival| matches(one, rival))
        };
        let against = self.against.as_ref().map(Cell::from);
        if let Some(one) = against.filter(|one| !rivals.is_empty() && !is_rival(one)) {
            let message = unknown(
                "rival",
                &one.to_string(),
                rivals.iter().map(Cell::to_string),
            );
            return Err(Problem::new(&["against"], message));
        }
        let columns = self
            .by
            .iter()
            .chain(&*self.significance)
            .chain(source.plan().swept());
        let is_known = |name: &&String| {
            column(name).is_some()
                || columns.clone().any(|known| known == *name)
                || rivals.is_empty()
                || rivals.iter().any(|rival| is_key(name, rival))
        };
        // No error, since `--set` and scales narrow sweeps.
        let strays = self.rename.keys().filter(|name| !is_known(name));
        warnings.extend(
            strays
                .map(|name| format!("`rename` has `{name}`, which is no column, metric or rival")),
        );
        Ok(())
    }

    fn renamed(&self, value: &Cell) -> Option<String> {
        let found = self
            .rename
            .iter()
            .find(|(name, _)| is_key(column(name).unwrap_or(name), value));
        found.map(|(_, new)| new.clone())
    }

    fn shown(&self, value: &Cell) -> String {
        self.renamed(value)
            .unwrap_or_else(|| Entry::plain(value).text)
    }

    fn name_of(&self, contender: &Contender) -> Cell {
        if contender.parameters.is_empty() && self.renamed(&contender.name).is_none() {
            return contender.name.clone();
        }
        contender.label(|name| self.shown(name)).as_str().into()
    }

    fn duels(
        &self,
        scope: Scope,
        source: Source,
        selection: &Selection,
        rivalries: &[Rivalry],
    ) -> Result<Vec<Duel>, Problem> {
        let knows = |name: &str| self.by.iter().any(|by| by == name) || self.filter.mentions(name);
        let against = self.against.as_ref().map(Cell::from);
        let (source, mut duels) = (source.spreading(true), Vec::new());
        for (key, all) in source.split(selection, &source.fields(&self.by, "by")?) {
            let mut kept = all.clone();
            if !scope.keeps_failed(&self.filter) {
                source.retain_ok(&mut kept);
            }
            for (metric, rivalry) in self.significance.iter().zip(rivalries) {
                let lineup = rivalry.lineup(&all, &kept, knows)?;
                let ranked = Vec::from_iter((0..lineup.len()).filter(|&i| lineup[i].has_values()));
                let ranking = (3..=MAX_RANKED)
                    .contains(&ranked.len())
                    .then(|| {
                        Ranking::new(&blocks(&Vec::from_iter(ranked.iter().map(|&i| &lineup[i]))))
                    })
                    .flatten();
                let leads = |a: usize, b: usize| match &against {
                    Some(one) => {
                        matches(one, &rivalry.rivals[lineup[a].rival]) || *one == lineup[a].name
                    }
                    None => a < b,
                };
                let pairs = (0..lineup.len()).flat_map(|a| (0..lineup.len()).map(move |b| [a, b]));
                for pair in pairs.filter(|&[a, b]| lineup[a].meets(&lineup[b]) && leads(a, b)) {
                    if duels.len() == MAX_ROWS {
                        let message = format!(
                            "over {MAX_ROWS} comparisons are too many; narrow them with `where` or `against`"
                        );
                        return Err(Problem::new(&["significance"], message));
                    }
                    let tests = |ranking: &Ranking| {
                        let [a, b] = pair.map(|i| ranked.binary_search(&i).ok());
                        Some([ranking.friedman(), ranking.nemenyi(a?, b?)])
                    };
                    duels.push(Duel {
                        key: key.clone(),
                        metric: self.shown(&metric.as_str().into()),
                        names: pair.map(|i| self.name_of(&lineup[i])),
                        ranked: ranking.as_ref().and_then(tests),
                        better: source.better(metric).or(self.better),
                        ..Duel::new(pair.map(|i| &lineup[i]), metric)
                    });
                }
            }
        }
        Ok(duels)
    }

    /// Adds the headings and the rows, and returns the columns that it chose.
    fn fill(&self, table: &mut Table, duels: &[Duel]) -> Vec<&'static str> {
        let is_ranked = duels.iter().any(|duel| duel.ranked.is_some());
        let is_usual =
            |name: &&str| !ON_REQUEST.contains(name) && (is_ranked || !RANKED.contains(name));
        let columns: Vec<_> = match &*self.show {
            [] => COLUMNS.into_iter().filter(is_usual).collect(),
            names => names.iter().filter_map(|name| column(name)).collect(),
        };
        table.labels += columns
            .iter()
            .take_while(|name| COLUMNS[..3].contains(name))
            .count();
        let heading = |name: &&str| Heading::plain(&self.shown(&(*name).into()));
        table.headings.extend(columns.iter().map(heading));
        // A metric has the same decimals in all its rows, so that they align.
        let mut values = IndexMap::<&str, Vec<f64>>::new();
        for duel in duels {
            let own = columns
                .iter()
                .filter(|name| name.starts_with("Me") || **name == "Difference");
            values
                .entry(&duel.metric)
                .or_default()
                .extend(own.filter_map(|name| duel.number(name)));
        }
        let format =
            |(metric, values): (_, Vec<f64>)| (metric, Format::fitting(values.into_iter(), false));
        let formats = IndexMap::<_, _>::from_iter(values.into_iter().map(format));
        let sides = ["A", "B"].map(|side| self.shown(&side.into()));
        let row = |duel: &Duel| {
            let entries = columns
                .iter()
                .map(|name| duel.entry(name, formats[duel.metric.as_str()], &sides));
            duel.key.iter().map(Entry::plain).chain(entries).collect()
        };
        table.rows = duels.iter().map(row).collect();
        columns
    }

    /// How to read the columns that are shown.
    fn legend(&self, columns: &[&str], duels: &[Duel], unit: &str) -> String {
        let name = |column: &str| self.shown(&column.into());
        let has = |column: &str| columns.contains(&column);
        let mut contrasts = duels.iter().filter_map(|duel| duel.contrast.as_ref());
        let are_paired = contrasts.clone().any(|contrast| contrast.is_paired);
        let are_unpaired = contrasts.any(|contrast| !contrast.is_paired);
        let (a, b, n) = (name("A"), name("B"), name("n"));
        let sentences = [
            (has("Â12"), format!("{} is the chance that a value of {a} is larger than one of {b}.", name("Â12"))),
            (has("Change"), format!("{} is that of the median, from {b} to {a}.", name("Change"))),
            (has("Wins") && duels.iter().any(|duel| duel.better.is_none()), format!("With no better direction, {a} wins where it is larger.")),
            (are_paired && has("n"), format!("Trials that share {unit} are paired for Wilcoxon's test, and {n} counts the pairs.")),
            (are_paired && !has("n"), format!("Trials that share {unit} are paired for Wilcoxon's test.")),
            (are_unpaired, "Where fewer than half of a rival's values have a partner, the test is Mann and Whitney's, on all values and unpaired.".to_owned()),
            (RANKED.into_iter().any(has), "Friedman's and Nemenyi's tests rank all configurations where each has a value.".to_owned()),
            (has("p (Holm)") || has("Finding"), format!("Holm's correction is over the whole table, and a finding needs a corrected p below {ALPHA}.")),
        ];
        Vec::from_iter(
            sentences
                .into_iter()
                .filter_map(|(holds, text)| holds.then_some(text)),
        )
        .join(" ")
    }
}

/// The one of [`COLUMNS`] that a config names. Few keyboards have the hat.
fn column(name: &str) -> Option<&'static str> {
    COLUMNS
        .into_iter()
        .find(|known| *known == name || known.replace('Â', "A") == name)
}
