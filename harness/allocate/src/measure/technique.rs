//! `measure` as a technique of the harness, so that a config can remake many suites, and resume.

use std::path::PathBuf;

use reprise_subject::Subject;
use reprise_trial::{Context, Metric, Need, Outcome, Result, Technique};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{MeasureOptions, measure};

/// The parameters of `measure` in a config.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Params {
    /// The folder that gets a suite for each subject, under the subject's name.
    pub out: PathBuf,
    /// How many faults to seed.
    pub faults: usize,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            out: "suites".into(),
            faults: 0,
        }
    }
}

/// `[technique.measure]` in a manifest.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    sources: Vec<PathBuf>,
    tests: Vec<String>,
    partitions: Vec<String>,
    test_command: Option<String>,
}

/// Measures a subject's suite.
pub struct MeasureTechnique;

impl Technique for MeasureTechnique {
    type Params = Params;
    const NAME: &'static str = "measure";
    const NEEDS: &'static [Need] = &[
        Need::JDK.only_for("Java projects"),
        Need::MAVEN.only_for("Maven projects"),
        Need::PYTEST.only_for("Python projects"),
        Need::GCOV.only_for("C projects"),
    ];
    const REVISION: u32 = 2;
    const METRICS: &'static [Metric] = &[
        Metric::new("tests", "The tests that pass before any change"),
        Metric::new("partitions", "The partitions"),
        Metric::new("functions", "The functions that some test runs"),
        Metric::new("statements", "The statements that some test runs"),
        Metric::new("branches", "The branches that some test takes"),
        Metric::new("faults", "The faults that were kept"),
        Metric::new("mutants_tried", "The mutants that were tried for them"),
    ];

    fn cases(&self, subject: &Subject) -> Result<Vec<String>> {
        subject.settings::<Settings>(Self::NAME)?;
        Ok(vec![subject.name().to_owned()])
    }

    fn run(&mut self, params: &Params, context: &Context) -> Result<Outcome> {
        let subject = context.subject()?;
        let Settings {
            sources,
            tests,
            partitions,
            test_command,
        } = subject.settings(Self::NAME)?;
        let (faults, seed) = (params.faults, context.seed().get());
        let options = MeasureOptions {
            sources,
            tests,
            partitions,
            test_command,
            faults,
            seed,
            ..MeasureOptions::default()
        };
        let out = context
            .folder()
            .join(&params.out)
            .join(subject.name().replace('/', "-"));
        let measurement = measure(&context.setup(|| subject.path())?, &out, &options, &|_| {})?;
        let mut outcome = Outcome::default();
        outcome.metrics = serde_json::from_value(serde_json::to_value(&measurement)?)?;
        outcome.metrics.remove("warnings");
        outcome.warnings = measurement.warnings;
        Ok(outcome)
    }
}
