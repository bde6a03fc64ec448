//! `allocate` as a technique of the harness: a case is a suite, and a repetition is a profile.

mod conversation;
mod estimation;
mod fast;
mod outside;
mod params;
mod shelf;

use std::path::{Path, PathBuf};

use reprise_subject::Subject;
use reprise_trial::{
    Context, Metric, Observations, Outcome, Problem, Result, Rival, Row, Technique,
};
use serde_json::{Value, json};

use self::params::{Checkpoints, Params};
use self::shelf::{Shelf, Tables};
use crate::live::check_share;
use crate::simulation::Replay;
use crate::suite::TestId;
use crate::{Options, Profile, Strategy};

const CHECKPOINTS: [(&str, usize); 3] = [
    ("reliability_10", 10),
    ("reliability_50", 50),
    ("reliability_90", 90),
];
/// The points of a reliability curve, in percent of the suite.
const CURVE: [usize; 14] = [0, 1, 2, 3, 5, 7, 10, 15, 20, 30, 40, 50, 70, 100];

/// Runs a strategy against a suite's fault table.
#[derive(Default)]
pub struct AllocateTechnique {
    shelf: Shelf,
}

impl Technique for AllocateTechnique {
    type Params = Params;
    const NAME: &'static str = "allocate";
    const REVISION: u32 = 1;
    const METRICS: &'static [Metric] = &[
        Metric::new(
            "tests_to_max_reliability",
            "The tests until reliability is 1",
        )
        .lower(),
        Metric::new(
            "area",
            "The mean reliability after 1, 2, … tests, up to the whole suite",
        )
        .higher(),
        Metric::new("apfd", "The average share of faults detected").higher(),
        Metric::new(
            "reliability_10",
            "After 10% of the tests that operational testing needs, unless `checkpoints` says otherwise",
        )
        .higher(),
        Metric::new(
            "reliability_50",
            "After 50% of the tests that operational testing needs, unless `checkpoints` says otherwise",
        )
        .higher(),
        Metric::new(
            "reliability_90",
            "After 90% of the tests that operational testing needs, unless `checkpoints` says otherwise",
        )
        .higher(),
        Metric::new(
            "tests_to_full_coverage",
            "The tests until a greedy strategy has run every entity",
        )
        .lower(),
        Metric::new(
            "reliable_at_full_coverage",
            "Whether reliability was 1 by then",
        )
        .higher(),
        Metric::new("suite_tests", "The tests of the suite"),
        Metric::new("suite_faults", "The faults that count"),
        Metric::new("failures", "Live: the tests that failed").higher(),
        Metric::new(
            "estimate_error",
            "Live: the estimate less the true reliability",
        ),
        Metric::new(
            "interval_holds",
            "Live: whether the 95% interval holds the true reliability",
        )
        .higher(),
        Metric::new("interval_width", "Live: the width of that interval").lower(),
        Metric::new(
            "wilson_width",
            "Live: the width of Wilson's interval for as many draws by the profile",
        ),
    ];
    const OBSERVATIONS: &'static [Observations] =
        &[Observations::new("curve", &["percent", "reliability"])];
    const TASK: &'static [&'static str] = &["suite", "profile"];
    const CONVERSES: bool = true;

    fn check(&self, params: &Params, folder: &Path) -> Result<(), Problem> {
        if let Some((key, path)) = params.paths().find(|(_, path)| !folder.join(path).exists()) {
            return Err(Problem::new(
                &[key],
                format!("{} does not exist", folder.join(path).display()),
            ));
        }
        check_share(params.sample_share)?;
        params.options(0).check()
    }

    fn inputs(&self, params: &Params, folder: &Path) -> Vec<PathBuf> {
        params.paths().map(|(_, path)| folder.join(path)).collect()
    }

    fn needs_subject(&self, params: &Params) -> bool {
        params.suite.is_none()
    }

    /// A subject that lists no cases is itself one suite.
    fn cases(&self, subject: &Subject) -> Result<Vec<String>> {
        Ok(if subject.cases().is_empty() {
            vec![subject.name().to_owned()]
        } else {
            subject.cases().to_vec()
        })
    }

    fn run(&mut self, params: &Params, context: &Context) -> Result<Outcome> {
        match self.shelf.tables(params, context)? {
            Ok(tables) => trial(tables, params, context, None),
            Err(missing) => {
                let mut outcome = Outcome::default();
                outcome
                    .warnings
                    .push(format!("nothing was measured, since {missing}"));
                Ok(outcome)
            }
        }
    }

    fn task(&mut self, params: &Params, context: &Context, scratch: &Path) -> Result<Row> {
        let tables = self.shelf.tables(params, context)??;
        outside::task(tables, &profile(tables, params, context)?, scratch)
    }

    fn score(&mut self, params: &Params, context: &Context, answer: &Value) -> Result<Outcome> {
        let tables = self.shelf.tables(params, context)??;
        trial(
            tables,
            params,
            context,
            Some(outside::order(answer, &tables.suite)?),
        )
    }

    fn converse(
        &mut self,
        params: &Params,
        context: &Context,
        rival: &mut dyn Rival,
    ) -> Result<Outcome> {
        let tables = self.shelf.tables(params, context)??;
        let order = conversation::order(tables, &profile(tables, params, context)?, params, rival)?;
        context.setup(|| trial(tables, params, context, Some(order)))
    }
}

fn profile(Tables { suite, .. }: &Tables, params: &Params, context: &Context) -> Result<Profile> {
    Ok(match &params.profile {
        Some(path) => Profile::open(&context.folder().join(path), suite)?,
        None => Profile::random(suite, context.seed().get()),
    })
}

/// Scores the strategy of `params`, or else the `order` that an outside tool gave.
fn trial(
    tables: &Tables,
    params: &Params,
    context: &Context,
    order: Option<Vec<TestId>>,
) -> Result<Outcome> {
    let (suite, faults) = (&tables.suite, tables.faults(params));
    let mut options = params.options(context.seed().get());
    options.budget = options
        .budget
        .into_iter()
        .chain(order.as_ref().map(Vec::len))
        .min();
    let profile = profile(tables, params, context)?;
    if params.live && order.is_none() {
        return estimation::trial(suite, faults, &profile, &options, params.sample_share);
    }
    // The study's greedy strategies stop at full coverage, so they run at least that far.
    let is_greedy = order.is_none()
        && matches!(
            options.strategy,
            Strategy::GreedyTotal | Strategy::GreedyAdditional
        );
    let mut run = match order {
        Some(order) => Replay::of(order, suite, faults, &profile, &options),
        None => Replay::start(suite, faults, &profile, &options)?,
    };
    let stopped = run
        .until(|run| run.growth.is_over() && (!is_greedy || run.tests_to_full_coverage.is_some()));

    let needed_by = |strategy| -> Result<_> {
        let options = Options {
            strategy,
            budget: None,
            ..options.clone()
        };
        let mut reference = Replay::start(suite, faults, &profile, &options)?;
        reference.until(|run| run.growth.tests_to_max.is_some());
        Ok(reference.growth.tests_to_max)
    };
    let counted = match params.checkpoints {
        Checkpoints::Operational => needed_by(Strategy::Operational)?,
        Checkpoints::Covrel => needed_by(Strategy::Covrel)?,
        Checkpoints::Fewer => needed_by(Strategy::Operational)?.min(needed_by(Strategy::Covrel)?),
        Checkpoints::Own => run.growth.tests_to_max,
    };

    let (growth, mut outcome) = (&run.growth, Outcome::default());
    let after = |percent: usize, tests: usize| growth.after((tests * percent).div_ceil(100));
    outcome
        .metric("tests_to_max_reliability", growth.tests_to_max)
        .metric("area", growth.area())
        .metric("apfd", growth.apfd());
    for (name, percent) in CHECKPOINTS {
        outcome.metric(name, counted.map(|tests| after(percent, tests)));
    }
    if let Some(tests) = run.tests_to_full_coverage.filter(|_| is_greedy) {
        outcome.metric("tests_to_full_coverage", tests);
        outcome.metric(
            "reliable_at_full_coverage",
            growth.tests_to_max.is_some_and(|needed| needed <= tests),
        );
    }
    outcome
        .metric("suite_tests", suite.test_count())
        .metric("suite_faults", faults.count());
    for percent in CURVE {
        outcome.observe(
            "curve",
            json!({"percent": percent, "reliability": after(percent, suite.test_count())}),
        );
    }
    outcome.warnings = [&run.warnings, profile.warnings()].concat();
    outcome.stopped = Some(stopped);
    Ok(outcome)
}
