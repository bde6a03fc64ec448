//! Puts effects behind their cause, and adds the other ways to read each anomaly.

use foldhash::HashMap;

use crate::Pattern;
use crate::finding::{Evidence, Finding};
use crate::log::{Event, Severity};
use crate::model::Alphabet;

/// What follows an anomaly within so many events is taken for its effect. An error reaches farther.
const NEAR: usize = 3;
const AFTER_ERROR: usize = 30;
/// A long stretch of new events is shown by so many.
const LONGEST_INSERTION: usize = 10;
/// Findings below this are not worth a reader's time.
const FAINT: f64 = 0.02;

struct Cause {
    anomaly: usize,
    score: f64,
    alarm: Severity,
    is_plain_news: bool,
    is_loss: bool,
    /// Where it or its latest effect ends.
    end: usize,
}

impl Cause {
    /// Of two anomalies the earlier is more often the cause, unless it is only a new remark, or a
    /// success that is missing just before the error that says why.
    fn outranks(&self, later: &Finding, alarm: Severity) -> bool {
        let is_told_why =
            self.is_loss && alarm == Severity::Error && later.start() <= self.end + AFTER_ERROR / 3;
        self.score > 0.7
            && !self.is_plain_news
            && !is_told_why
            && (self.alarm >= alarm || self.alarm == Severity::Normal)
    }

    fn explains(&self, finding: &Finding, alarm: Severity) -> bool {
        let is_loss = matches!(
            finding.pattern,
            Pattern::Deletion | Pattern::EarlyTermination
        );
        let reach = match self.alarm {
            Severity::Error => AFTER_ERROR,
            Severity::Warning if is_loss => AFTER_ERROR,
            _ if finding.pattern == Pattern::EarlyTermination && !self.is_plain_news => {
                AFTER_ERROR / 3
            }
            _ if self.is_plain_news => 1,
            _ => NEAR,
        };
        alarm <= self.alarm
            && self.score >= 0.7 * finding.score
            && finding.start() <= self.end + reach
    }
}

/// `findings` are in the order of the run.
pub(super) fn fold(
    mut findings: Vec<Finding>,
    events: &[Event],
    alphabet: &Alphabet,
) -> Vec<Finding> {
    findings.retain(|finding| finding.score > FAINT);
    findings.sort_by_key(Finding::start);
    let (mut folded, mut causes) = (Vec::<Finding>::new(), Vec::<Cause>::new());
    let mut firsts: HashMap<_, usize> = HashMap::default();
    for mut finding in findings {
        let (alarm, end) = (finding.alarm(events, alphabet), finding.end());
        let raised = [0.0, 0.45, 0.8][alarm as usize] * finding.score.min(0.7) / 0.7;
        finding.score += (1.0 - finding.score) * raised;

        let mut symbols: Vec<_> = finding
            .observed()
            .map(|at| alphabet.symbol(&events[at]))
            .collect();
        if finding.evidence != Evidence::Novelty {
            symbols.extend(finding.missing.iter().map(|event| event.symbol));
        }
        symbols.sort_unstable();
        symbols.dedup();
        let kind = (finding.evidence != Evidence::Novelty).then_some(finding.pattern);
        let first = firsts.entry((kind, symbols)).or_insert(folded.len());
        if let Some(first) = folded
            .get_mut(*first)
            .filter(|first| first.score >= 0.45 * finding.score)
        {
            first.repeats += 1;
            continue;
        }
        *first = folded.len();

        finding.anomaly = folded.len();
        if let Some(cause) = causes
            .iter_mut()
            .rev()
            .take(8)
            .filter(|cause| cause.explains(&finding, alarm))
            .last()
        {
            cause.end = cause.end.max(end);
            finding.cause = Some(cause.anomaly);
            finding.score = 0.5 * finding.score.min(cause.score);
        } else {
            if causes.iter().any(|cause| cause.outranks(&finding, alarm)) {
                finding.score *= 0.88;
            }
            let is_plain_news = finding.pattern == Pattern::Insertion
                && finding.evidence == Evidence::Novelty
                && alarm < Severity::Error;
            causes.push(Cause {
                anomaly: finding.anomaly,
                score: finding.score,
                alarm,
                is_plain_news,
                is_loss: finding.pattern == Pattern::Deletion,
                end,
            });
        }
        shorten(&mut finding, events, alphabet);
        folded.push(finding);
    }
    let others: Vec<_> = folded
        .iter()
        .filter(|finding| finding.cause.is_none())
        .flat_map(|finding| other_readings(finding, events, alphabet))
        .collect();
    folded.extend(others);
    folded
}

/// Keeps the start of a long insertion, or the part that ends with its first gravest event.
fn shorten(finding: &mut Finding, events: &[Event], alphabet: &Alphabet) {
    if matches!(finding.pattern, Pattern::Insertion | Pattern::Replacement)
        && finding.extra.len() > LONGEST_INSERTION
    {
        let gravest = (0..finding.extra.len())
            .rev()
            .max_by_key(|&i| alphabet.alarm(&events[finding.extra[i]]))
            .unwrap_or(0);
        finding
            .extra
            .drain(..gravest.saturating_sub(LONGEST_INSERTION / 2));
        finding.extra.truncate(LONGEST_INSERTION);
        finding.gap = finding.extra[0];
    }
}

/// The simpler patterns that fit a part of the same anomaly.
fn other_readings(finding: &Finding, events: &[Event], alphabet: &Alphabet) -> Vec<Finding> {
    let (evidence, score, gap) = (finding.evidence, 0.25 * finding.score, finding.gap);
    let (extra, missing) = (finding.extra.clone(), finding.missing.clone());
    let readings = match finding.pattern {
        Pattern::Replacement if !matches!(evidence, Evidence::Value | Evidence::Recurrence) => {
            vec![
                Finding::insertion(evidence, score, extra),
                Finding::deletion(evidence, score, missing, gap),
            ]
        }
        Pattern::Anticipation | Pattern::Postponement => {
            let missing = extra
                .iter()
                .map(|&at| alphabet.expected(&events[at]))
                .collect();
            vec![
                Finding::insertion(evidence, score, extra),
                Finding::deletion(evidence, score, missing, gap),
            ]
        }
        Pattern::Swap => vec![
            Finding::moved(evidence, score, extra, finding.end()),
            Finding::moved(evidence, score, finding.swapped.clone(), gap),
        ],
        _ => Vec::new(),
    };
    readings
        .into_iter()
        .filter(|_| score > FAINT)
        .map(|reading| Finding {
            anomaly: finding.anomaly,
            ..reading
        })
        .collect()
}
