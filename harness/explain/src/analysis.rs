//! Explains a failing log by a model.

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::{HashMap, HashSet};

use crate::automaton::Automaton;
use crate::automaton::check::{MOST_ANOMALIES, differences};
use crate::contrast::{self, Contrast};
use crate::describe::Describer;
use crate::error::{Error, Result};
use crate::finding::{Evidence, Finding};
use crate::lanes::Lanes;
use crate::log::{Event, Reader, Run, Source};
use crate::model::Alphabet;
use crate::recurrence::Recurrence;
use crate::{Explanation, Model, Options, Ranking, ava};

const MOST_INTERPRETATIONS: usize = 1000;

impl Model {
    /// Finds the anomalies of a failing log, and ranks their interpretations. `-` is standard input.
    pub fn explain(&self, failing: &Path, options: &Options) -> Result<Explanation, Error> {
        self.analyse(failing, options, None)
    }

    /// Interprets the anomalies that another detector found at these lines of a failing log, as
    /// AVA-core does: by the automaton and the paper's scores, whatever [`Options::ranking`] says.
    /// A line past the last event stands for the end of the run.
    pub fn interpret(
        &self,
        failing: &Path,
        anomalies: &[u32],
        options: &Options,
    ) -> Result<Explanation, Error> {
        self.analyse(
            failing,
            &Options {
                ranking: Ranking::Ava,
                ..options.clone()
            },
            Some(anomalies),
        )
    }

    fn analyse(
        &self,
        path: &Path,
        options: &Options,
        chosen: Option<&[u32]>,
    ) -> Result<Explanation> {
        options.check()?;
        let (failing, mut shapes, mut warnings) = (
            Source::open(path)?,
            self.shapes.clone(),
            self.warnings.clone(),
        );
        let runs = Reader::new(&self.reading)?.read(&failing, 0, &mut shapes, &mut warnings)?;
        if runs.is_empty() {
            return Err(Error::at(
                path,
                "the failing log is empty; the program may not have started, or may log elsewhere",
            ));
        }
        let passing = self.passing_runs(path, &mut warnings);
        let alphabet = Alphabet::new(&shapes.all, self);
        let mut findings: Vec<(usize, Finding)> = Vec::new();
        let mut omitted = 0;
        let judge = Judge::learn(self, &passing, &alphabet, options)?;
        for (number, run) in runs.iter().enumerate() {
            if reprise_process::interrupted() {
                return Err(Error("interrupted".to_owned()));
            }
            findings.extend(
                judge
                    .findings(&run.events, chosen, &mut warnings)
                    .into_iter()
                    .map(|finding| (number, finding)),
            );
            if findings.len() > 4 * MOST_INTERPRETATIONS || number + 1 == runs.len() {
                findings.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
                omitted += findings.len().saturating_sub(MOST_INTERPRETATIONS);
                findings.truncate(MOST_INTERPRETATIONS);
            }
        }
        if self.is_foreign(&runs, &passing, &alphabet) {
            warnings.push(format!("{}: hardly any of its events are expected, so it comes from another program, or from a run that failed at once; all scores are halved", path.display()));
            findings
                .iter_mut()
                .for_each(|(_, finding)| finding.score *= 0.5);
        }

        let mut numbers = HashMap::default();
        for (run, finding) in &mut findings {
            let next = numbers.len() + 1;
            finding.anomaly = *numbers.entry((*run, finding.anomaly)).or_insert(next);
        }
        let describer = Describer::new(&alphabet, &passing, &self.files);
        let interpretations = findings.into_iter().map(|(run, mut finding)| {
            finding.cause = finding
                .cause
                .and_then(|cause| numbers.get(&(run, cause)).copied());
            describer.describe(&finding, &runs[run].events)
        });
        warnings.dedup();
        Ok(Explanation {
            interpretations: interpretations.collect(),
            omitted,
            passing_runs: passing.len(),
            warnings,
            failing,
        })
    }

    /// The runs to compare with. A folder of passing logs may hold the failing one too.
    fn passing_runs(&self, failing: &Path, warnings: &mut Vec<String>) -> Vec<&Run> {
        let real = failing
            .canonicalize()
            .ok()
            .filter(|_| failing != Path::new("-"));
        let own = self.files.iter().position(|file| {
            file.source.is_some() && real.is_some() && file.path.canonicalize().ok() == real
        });
        let runs: Vec<_> = self
            .runs
            .iter()
            .filter(|run| Some(run.file) != own || self.files.len() == 1)
            .collect();
        if own.is_some() {
            let fate = if self.files.len() == 1 {
                "is compared with itself"
            } else {
                "is left out of them"
            };
            warnings.push(format!(
                "{}: the failing log is among the passing logs, and {fate}",
                failing.display()
            ));
        }
        if runs.len() == 1 {
            warnings.push("there is only one passing run, so what varies between good runs cannot be told from a fault; give more, or --split a file that holds many".to_owned());
        }
        runs
    }

    fn is_foreign(&self, failing: &[Run], passing: &[&Run], alphabet: &Alphabet) -> bool {
        let symbols = |runs: &mut dyn Iterator<Item = &Run>| {
            runs.flat_map(|run| &run.events)
                .map(|event| alphabet.symbol(event))
                .collect::<HashSet<_>>()
        };
        let (observed, usual) = (
            symbols(&mut failing.iter()),
            symbols(&mut passing.iter().copied()),
        );
        let is_known = |symbol| {
            usual.contains(&symbol)
                || self
                    .specification
                    .as_ref()
                    .is_some_and(|specification| specification.has(symbol))
        };
        let known = observed.iter().filter(|&&symbol| is_known(symbol)).count();
        let starts_as_usual = failing[0]
            .events
            .iter()
            .take(3)
            .any(|event| is_known(alphabet.symbol(event)));
        known == 0 || known * 5 < observed.len() && known * 2 < usual.len() && !starts_as_usual
    }
}

enum Method<'a> {
    Contrast(Box<Contrast<'a>>),
    Automata(BTreeMap<u32, Automaton>, Option<Recurrence>),
}

struct Judge<'a> {
    model: &'a Model,
    alphabet: &'a Alphabet<'a>,
    options: &'a Options,
    method: Method<'a>,
}

impl<'a> Judge<'a> {
    fn learn(
        model: &'a Model,
        passing: &[&'a Run],
        alphabet: &'a Alphabet,
        options: &'a Options,
    ) -> Result<Self> {
        let values = model.reading.values;
        let method = if options.ranking == Ranking::Contrast && model.specification.is_none() {
            Method::Contrast(Box::new(Contrast::learn(
                passing, values, alphabet, options,
            )))
        } else {
            Method::Automata(
                model.automata(passing, alphabet, options)?,
                values.then(|| Recurrence::learn(passing)),
            )
        };
        Ok(Self {
            model,
            alphabet,
            options,
            method,
        })
    }

    fn findings(
        &self,
        events: &[Event],
        chosen: Option<&[u32]>,
        warnings: &mut Vec<String>,
    ) -> Vec<Finding> {
        let (automata, recurrence) = match &self.method {
            Method::Contrast(contrast) => return contrast.interpret(events),
            Method::Automata(automata, recurrence) => (automata, recurrence),
        };
        let anomalies = self.anomalies(automata, events, chosen);
        if anomalies.len() >= MOST_ANOMALIES / 2 {
            warnings.push(format!("the automaton rejects the log in very many places, and only the first {MOST_ANOMALIES} are looked at"));
        }
        if self.options.ranking == Ranking::Contrast {
            let halves = anomalies.into_iter().flat_map(|anomaly| {
                let is_new = anomaly.extra.iter().any(|&at| {
                    self.model
                        .specification
                        .as_ref()
                        .is_some_and(|known| !known.has(self.alphabet.symbol(&events[at])))
                });
                let deletion =
                    Finding::deletion(Evidence::Sequence, 0.9, anomaly.missing, anomaly.gap);
                let (evidence, score) = if is_new {
                    (Evidence::Novelty, 0.8)
                } else {
                    (Evidence::Sequence, 0.9)
                };
                [
                    deletion,
                    Finding::edit(evidence, score, anomaly.extra, Vec::new(), anomaly.gap),
                ]
            });
            return contrast::rank(
                halves.filter(|half| half.size() > 0).collect(),
                events,
                self.alphabet,
            );
        }
        let mut findings = ava::interpret(&anomalies, events.len(), |at| {
            self.alphabet.symbol(&events[at])
        });
        let values = recurrence
            .iter()
            .filter(|_| chosen.is_none())
            .flat_map(|habits| habits.check(events, |event| self.alphabet.symbol(event)));
        findings.extend(
            values
                .zip(anomalies.len()..)
                .map(|(finding, anomaly)| Finding { anomaly, ..finding }),
        );
        findings
    }

    /// The stretches in which the run differs from what the automata expect, in its order.
    fn anomalies(
        &self,
        automata: &BTreeMap<u32, Automaton>,
        events: &[Event],
        chosen: Option<&[u32]>,
    ) -> Vec<Finding> {
        let is_ignored = |at: usize| {
            self.model
                .specification
                .as_ref()
                .is_some_and(|specification| {
                    specification.ignores(self.alphabet.symbol(&events[at]))
                })
        };
        let lanes = Lanes::new(self.model.view(self.options), events, self.alphabet, |at| {
            !is_ignored(at)
        });
        let mut unknown = Automaton::with_states(1);
        unknown.accepting[0] = true;
        let (mut anomalies, mut silent) = (Vec::new(), automata.iter().collect::<BTreeMap<_, _>>());
        for lane in lanes.iter() {
            let trace = lane.symbols(events, self.alphabet);
            let chosen = chosen.map(|lines| {
                let is_chosen = |event: &Event| {
                    lines
                        .iter()
                        .any(|line| (event.line..=event.last_line()).contains(line))
                };
                let places = lane
                    .places()
                    .enumerate()
                    .filter(|&(_, at)| is_chosen(&events[at]))
                    .map(|(i, _)| i);
                places
                    .chain(
                        lines
                            .iter()
                            .any(|&line| line > events[events.len() - 1].last_line())
                            .then_some(trace.len()),
                    )
                    .collect::<Vec<_>>()
            });
            for hunk in differences(
                silent.remove(&lane.id()).unwrap_or(&unknown),
                &trace,
                self.options,
                chosen.as_deref(),
            ) {
                let (extra, gap) = (
                    hunk.extra.clone().map(|i| lane.place(i)).collect(),
                    lane.place(hunk.extra.start),
                );
                anomalies.push(Finding::edit(
                    Evidence::Sequence,
                    1.0,
                    extra,
                    hunk.missing.into_iter().map(Into::into).collect(),
                    gap,
                ));
            }
        }
        for hunk in silent
            .into_values()
            .filter(|_| chosen.is_none())
            .flat_map(|automaton| differences(automaton, &[], self.options, None))
        {
            anomalies.push(Finding::deletion(
                Evidence::Sequence,
                1.0,
                hunk.missing.into_iter().map(Into::into).collect(),
                events.len(),
            ));
        }
        anomalies.sort_by_key(Finding::start);
        anomalies
    }
}
