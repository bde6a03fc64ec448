//! The public items of the four technique crates, as a program of the release would use them. The
//! compiler is the check. Every struct and enum of the release is `non_exhaustive` or has a private
//! field, so such a program has no literal of one and no match without a wildcard.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The type has these traits, and public fields of these types.
macro_rules! has {
    ($type:ty: [$($bound:path),*] $({ $($field:ident: $own:ty),* })?) => {
        const _: fn(&$type) = |value| {
            fn bounded<T: $($bound +)*>(_: &T) {}
            bounded(value);
            $($(let _: &$own = &value.$field;)*)?
        };
    };
}

/// An enum that can be copied and compared, with these further traits and these variants.
macro_rules! choice {
    ($type:ident: [$($bound:path),*] $($variant:ident)*) => {
        has!($type: [Debug, Copy, Eq $(, $bound)*]);
        const _: &[$type] = &[$($type::$variant),*];
    };
}

/// The function has this signature.
macro_rules! takes {
    ($function:expr, $($signature:tt)*) => {
        #[allow(clippy::type_complexity, reason = "it is the signature")]
        const _: $($signature)* = $function;
    };
}

trait Fault: std::error::Error + Send + Sync + 'static {}
impl<T: std::error::Error + Send + Sync + 'static> Fault for T {}

/// A choice that a config names.
trait Named: Default + Serialize + DeserializeOwned {}
impl<T: Default + Serialize + DeserializeOwned> Named for T {}

type Text = Option<String>;
type Texts = Vec<String>;

mod equiv {
    use reprise_equiv::{
        Check, Counterexample, Equivalence, Error, Findings, LeftOut, Library, Options, Recheck,
        Report, Search, Stopped, Synthesizer, Verdict,
    };

    use super::*;

    type Result<T> = std::result::Result<T, Error>;

    has!(Error: [Fault]);
    const _: [fn(String) -> Error; 6] = [
        Error::Class,
        Error::Method,
        Error::Compile,
        Error::File,
        Error::Jvm,
        Error::LeftOut,
    ];
    const _: fn(&Error) -> bool = |error| matches!(error, Error::Halted(_));
    choice!(Stopped: [Ord, Display, Serialize, DeserializeOwned] Complete Budget Time Interrupted);
    choice!(Verdict: [Display, Serialize, DeserializeOwned] Equivalent EquivalentWhenDefined Spurious Inconclusive);
    choice!(Search: [Named] Enumerative Genetic);
    has!(Library: [Clone, Debug, Default, Eq] { class_path: Vec<PathBuf>, scenarios: Option<PathBuf>, allow_io: bool });
    has!(Options: [Clone, Debug, Default] {
        search: Search, budget: u64, max_length: usize, max_results: usize, counterexamples: bool,
        oracles: bool, seed: u64, time_limit: Option<Duration>
    });
    has!(Findings: [Clone, Debug, Serialize, DeserializeOwned] {
        method: String, seconds: f64, equivalences: Vec<Equivalence>, stopped: Stopped, reason: Text,
        left_out: Vec<LeftOut>, evaluations: u64, discarded: usize, counterexamples: Vec<Counterexample>
    });
    has!(Equivalence: [Clone, Debug, Serialize, DeserializeOwned] { body: String, verdict: Verdict, scenarios: usize });
    has!(LeftOut: [Clone, Debug, Ord, Serialize, DeserializeOwned] { member: String, reason: String });
    has!(Check: [Clone, Debug, Serialize] { verdict: Verdict, counterexample: Text, reason: Text, scenarios: usize });
    has!(Counterexample: [Clone, Debug, Serialize, DeserializeOwned] { candidate: String, java: String });
    has!(Report: [Clone, Debug, Serialize, DeserializeOwned] { class: String, methods: Vec<Findings> });
    has!(Recheck: [Clone, Debug, Serialize] {
        method: String, body: String, was: Verdict, verdict: Option<Verdict>, broken: bool,
        counterexample: Text, reason: Text
    });
    takes!(Verdict::holds, fn(Verdict) -> bool);
    takes!(Report::new, fn(&str, Vec<Findings>) -> Report);
    takes!(Report::load, fn(&Path) -> Result<Report>);
    takes!(Report::save, fn(&Report, &Path) -> Result<()>);
    takes!(
        Report::write_junit,
        fn(&Report, &Library, &Path) -> Result<usize>
    );
    takes!(Synthesizer::new, fn(&Library) -> Result<Synthesizer>);
    takes!(
        Synthesizer::methods,
        fn(&Synthesizer, &str) -> Result<Texts>
    );
    takes!(
        Synthesizer::signature,
        fn(&Synthesizer, &str, &str) -> Result<String>
    );
    takes!(
        Synthesizer::synthesize,
        fn(&Synthesizer, &str, &str, &Options) -> Result<Findings>
    );
    takes!(
        Synthesizer::check,
        fn(&Synthesizer, &str, &str, &str, u64) -> Result<Check>
    );
    takes!(
        Synthesizer::recheck,
        fn(&Synthesizer, &str, &Findings, u64) -> Result<Vec<Recheck>>
    );
}

mod reduce {
    use reprise_reduce::{
        Adapt, Adaptation, Algorithm, Aspect, Concern, Cutoff, Error, Formula, Heuristic, Labels,
        Options, Progress, Reason, Reduce, Reduction, Remove, Removed, Request, Setup, Stopped,
        Strategy, adapt, reduce,
    };
    use reprise_trial::Technique;

    use super::*;

    type Result<T> = std::result::Result<T, Error>;

    has!(Error: [Fault]);
    const _: fn(&Error) -> bool = |error| matches!(error, Error::Input(_) | Error::Project(_));
    has!(Adapt: [Default, Technique]);
    has!(Reduce: [Default, Technique]);
    choice!(Algorithm: [Named, FromStr] Guided Hdd Ddmin);
    choice!(Aspect: [DeserializeOwned, FromStr] Type Message Statement Frame);
    choice!(Concern: [Serialize] Logging ExceptionHandling Notification Initialisation);
    choice!(Cutoff: [Named, FromStr, Display, TryFrom<String>, Into<String>] Guard);
    choice!(Formula: [Named, FromStr] Tarantula Barinel Op2 Ochiai Dstar);
    choice!(Heuristic: [Named, FromStr] None H1 H2 Cbls Adfl);
    choice!(Reason: [Serialize] SacrificedOnly Unchecked NeverReached);
    choice!(Remove: [Named, FromStr] Feature All);
    choice!(Strategy: [Named, FromStr] HddStar Greedy);
    takes!(Cutoff::Percent, fn(u8) -> Cutoff);
    has!(Progress: [Debug, Copy]);
    const _: [Progress; 3] = [
        Progress::Preparing,
        Progress::Warning(""),
        Progress::Confirming,
    ];
    const _: fn(Progress) -> [usize; 2] = |progress| match progress {
        Progress::Searching {
            evaluations,
            removed,
            ..
        } => [evaluations, removed],
        _ => [0; 2],
    };
    has!(Setup: [Clone, Debug, PartialEq] {
        project: PathBuf, targets: Vec<PathBuf>, class_path: Option<Vec<PathBuf>>, jvm_args: Texts,
        test_command: Text, tests: Texts, extra_files: Vec<(PathBuf, Vec<u8>)>, timeout: Duration, jobs: usize
    });
    has!(Labels: [Clone, Debug, Default, PartialEq] { sacrifice: Texts, file: Option<PathBuf>, max_priority: Option<f64> });
    has!(Options: [Clone, Debug, Default, PartialEq] {
        heuristic: Heuristic, formula: Formula, cutoff: Cutoff, search: Strategy, remove: Remove,
        time_limit: Option<Duration>, plain: bool, seed: u64
    });
    has!(Request: [Clone, Debug, PartialEq] {
        file: PathBuf, test: Text, project: Option<PathBuf>, search: Algorithm,
        class_path: Option<Vec<PathBuf>>, jvm_args: Texts, defines: Texts, test_command: Text,
        pattern: Text, ignored: Vec<Aspect>, test_timeout: Option<Duration>,
        time_limit: Option<Duration>, plain: bool, jobs: usize
    });
    has!(Removed: [Clone, Debug, Serialize] {
        file: String, lines: [usize; 2], text: String, reason: Option<Reason>, concern: Option<Concern>
    });
    has!(Adaptation: [Clone, Debug, Serialize] {
        statements: usize, evaluations: usize, minimal: bool, stopped: Stopped, seconds: f64,
        patch: Vec<u8>, removed: Vec<Removed>, retained: usize, sacrificed: Texts,
        still_passing: Texts, warnings: Texts
    });
    has!(Reduction: [Clone, Debug, Serialize] {
        statements: usize, removed: Vec<Removed>, evaluations: usize, failure: String, reduced: Vec<u8>,
        lines: Option<[usize; 2]>, stopped: Stopped, seconds: f64, warnings: Texts
    });
    takes!(Setup::new, fn(PathBuf, [&'static str; 1]) -> Setup);
    const _: fn(&Setup) -> bool = |setup| setup.program().is_ok();
    takes!(Request::new, fn(&'static str) -> Request);
    takes!(
        adapt,
        fn(&Setup, &Labels, &Options, &dyn Fn(Progress)) -> Result<Adaptation>
    );
    takes!(reduce, fn(&Request, &dyn Fn(Progress)) -> Result<Reduction>);
    takes!(Adaptation::apply, fn(&Adaptation, &Path) -> Result<()>);
    takes!(Reduction::apply, fn(&Reduction) -> Result<()>);
}

mod allocate {
    use reprise_allocate::{
        Covrel, Criterion, Error, Estimate, Failure, Faults, LiveOptions, LiveRun, MeasureOptions,
        Measurement, Options, Order, Profile, Simulation, Strategy, Suite, Update, measure, order,
        run_live, simulate,
    };
    use reprise_trial::Stopped;

    use super::*;

    type Result<T> = std::result::Result<T, Error>;

    has!(Error: [Fault]);
    has!(Suite: [Debug, Send, Sync]);
    has!(Faults: [Debug, Send, Sync]);
    has!(Profile: [Debug, Clone]);
    choice!(Strategy: [Named, Display] Adaptive Covrel Operational Random GreedyTotal GreedyAdditional Oracle);
    choice!(Update: [Named] Printed Intended);
    choice!(Criterion: [Hash, Display, Serialize, DeserializeOwned] Function Statement Branch);
    has!(Covrel: [Debug, Copy, Default, PartialEq] { gamma: f64, error: f64, confidence: f64, first_share: f64, update: Update });
    has!(Options: [Debug, Clone, Default, PartialEq] {
        strategy: Strategy, budget: Option<usize>, counts: bool, covrel: Covrel, seed: u64
    });
    has!(Order: [Debug, Clone, Serialize] { order: Texts, stopped: Stopped });
    has!(Simulation: [Debug, Clone, Serialize] {
        order: Texts, reliability: Vec<f64>, initial_reliability: f64,
        tests_to_max_reliability: Option<usize>, tests_to_full_coverage: Option<usize>,
        faults_revealed: usize, area: f64, apfd: Option<f64>, stopped: Stopped, warnings: Texts
    });
    has!(LiveOptions: [Debug, Clone, Default] { sample_share: f64, time_limit: Option<Duration>, timeout: Duration });
    has!(Failure: [Debug, Clone, Serialize] { test: String, partition: String, message: String });
    has!(Estimate: [Debug, Copy, Serialize] { reliability: f64, low: f64, high: f64, confidence: f64, sampled: usize });
    has!(LiveRun: [Debug, Clone, Serialize] {
        order: Texts, reliability: Vec<f64>, failures: Vec<Failure>, untested: Texts,
        estimate: Estimate, stopped: Stopped
    });
    has!(MeasureOptions: [Debug, Clone, Default] {
        sources: Vec<PathBuf>, tests: Texts, partitions: Texts, class_path: Option<Vec<PathBuf>>,
        test_command: Text, faults: usize, seed: u64, timeout: Duration
    });
    has!(Measurement: [Debug, Clone, Default, Serialize] {
        tests: usize, partitions: usize, functions: usize, statements: usize, branches: usize,
        faults: usize, mutants_tried: usize, warnings: Texts
    });
    takes!(Suite::open, fn(&Path, Option<Criterion>) -> Result<Suite>);
    takes!(Suite::criterion, fn(&Suite) -> Option<Criterion>);
    takes!(Suite::test_count, fn(&Suite) -> usize);
    takes!(Faults::open, fn(&Path, &Suite) -> Result<Option<Faults>>);
    takes!(Faults::hard, fn(&Faults) -> Faults);
    takes!(Faults::count, fn(&Faults) -> usize);
    takes!(Profile::random, fn(&Suite, u64) -> Profile);
    takes!(Profile::open, fn(&Path, &Suite) -> Result<Profile>);
    takes!(Profile::warnings, fn(&Profile) -> &[String]);
    const _: for<'a> fn(&'a Profile, &'a Suite) -> Vec<(&'a str, f64)> =
        |profile, suite| profile.partitions(suite).collect();
    takes!(order, fn(&Suite, &Profile, &Options) -> Result<Order>);
    takes!(
        simulate,
        fn(&Suite, &Faults, &Profile, &Options) -> Result<Simulation>
    );
    takes!(
        measure,
        fn(&Path, &Path, &MeasureOptions, &dyn Fn(&str)) -> Result<Measurement>
    );
    takes!(
        run_live,
        fn(
            &Suite,
            &Profile,
            &Options,
            &str,
            &LiveOptions,
            &dyn Fn(usize, usize),
        ) -> Result<LiveRun>
    );
}

mod explain {
    use reprise_explain::{
        Aligned, Error, Events, Explanation, Inference, Interpretation, LogEvent, Model, Options,
        PassingLines, Pattern, Ranking, Reading,
    };

    use super::*;

    type Result<T> = std::result::Result<T, Error>;

    has!(Error: [Fault]);
    choice!(Pattern: [Hash, Display, Serialize, DeserializeOwned]
        Deletion Insertion Replacement EarlyTermination Anticipation Postponement Swap);
    choice!(Ranking: [Named] Contrast Ava);
    choice!(Inference: [Named] KBehavior KTails);
    has!(Reading: [Debug, Clone, Eq, Named] { format: Text, split: Text, values: bool });
    has!(Options: [Debug, Clone, Default, PartialEq] {
        ranking: Ranking, inference: Inference, k: usize, per_component: bool, window: usize,
        deletion_cost: f64, insertion_cost: f64, replacement_cost: f64, gap_cost: f64
    });
    has!(Interpretation: [Debug, Clone, Serialize] {
        score: f64, pattern: Pattern, lines: [u32; 2], component: String, deleted: Texts,
        inserted: Texts, replaced: Texts, replacing: Texts, sentence: String, anomaly: usize,
        effect_of: Option<usize>, repeats: usize, passing: Option<PassingLines>, alignment: Vec<Aligned>
    });
    has!(PassingLines: [Debug, Clone, Serialize] { file: String, lines: [u32; 2] });
    has!(Aligned: [Debug, Clone, Default, Serialize] { expected: Text, observed: Text, line: Option<u32>, differs: bool });
    has!(Explanation: [Debug, Clone, Serialize] {
        interpretations: Vec<Interpretation>, omitted: usize, passing_runs: usize, warnings: Texts
    });
    has!(LogEvent: [] {
        lines: [u32; 2], event: usize, template: &str, time: &str, level: &str, thread: &str, component: &str
    });
    takes!(Model::learn, fn(&[PathBuf], &Reading) -> Result<Model>);
    takes!(Model::open, fn(&Path, &Reading) -> Result<Model>);
    takes!(Model::save, fn(&Model, &Path) -> Result<()>);
    takes!(Model::dot, fn(&Model, &Options) -> Result<String>);
    takes!(
        Model::explain,
        fn(&Model, &Path, &Options) -> Result<Explanation>
    );
    takes!(
        Model::interpret,
        fn(&Model, &Path, &[u32], &Options) -> Result<Explanation>
    );
    takes!(Explanation::failing, fn(&Explanation) -> &Path);
    takes!(
        Explanation::quotes,
        fn(&Explanation, usize) -> Result<Texts>
    );
    takes!(Explanation::page, fn(&Explanation) -> Result<String>);
    takes!(Events::read, fn(&Path, Option<&str>) -> Result<Events>);
    takes!(Events::warnings, fn(&Events) -> &[String]);
    takes!(
        Events::for_each,
        fn(&mut Events, fn(LogEvent) -> std::io::Result<()>) -> std::io::Result<()>
    );
    const _: fn(&Events) -> Vec<(&str, usize)> = |events| events.templates().collect();
    const _: fn(LogEvent) -> Vec<&str> = |event| event.parameters().collect();
}
