//! Techniques behind one type, with their parameters as JSON.

use std::path::{Path, PathBuf};

use reprise_document::deserialize;
use reprise_subject::Subject;
use serde_json::Value;

use crate::{Context, Metric, Need, Observations, Outcome, Problem, Result, Rival, Row, Technique};

/// Hides a technique's type, so that it can stand in a list with others.
pub fn erase(technique: impl Technique) -> Box<dyn AnyTechnique> {
    Box::new(Erased(technique))
}

/// A [`Technique`] as the harness sees it.
#[allow(
    missing_docs,
    reason = "each method is the item of that name in `Technique`"
)]
pub trait AnyTechnique {
    fn name(&self) -> &'static str;
    fn revision(&self) -> u32;
    fn metrics(&self) -> &'static [Metric];
    fn observations(&self) -> &'static [Observations];
    fn tools(&self) -> &'static [(&'static str, &'static str)];
    fn needs(&self) -> &'static [Need];
    fn external(&self) -> bool;
    /// [`Technique::TASK`].
    fn task_names(&self) -> &'static [&'static str];
    fn converses(&self) -> bool;
    /// The JSON Schema of the parameters.
    fn schema(&self) -> Value;
    /// Checks parameters, and returns them with their defaults filled in, and their inputs.
    fn resolve(&self, params: &Value, folder: &Path) -> Result<(Value, Vec<PathBuf>), Problem>;
    fn needs_subject(&self, params: &Value) -> bool;
    fn cases(&self, subject: &Subject) -> Result<Vec<String>>;
    fn run(&mut self, params: &Value, context: &Context) -> Result<Outcome>;
    fn task(&mut self, params: &Value, context: &Context, scratch: &Path) -> Result<Row>;
    fn score(&mut self, params: &Value, context: &Context, answer: &Value) -> Result<Outcome>;
    fn converse(
        &mut self,
        params: &Value,
        context: &Context,
        rival: &mut dyn Rival,
    ) -> Result<Outcome>;
}

struct Erased<T>(T);

impl<T: Technique> AnyTechnique for Erased<T> {
    fn name(&self) -> &'static str {
        T::NAME
    }

    fn revision(&self) -> u32 {
        T::REVISION
    }

    fn metrics(&self) -> &'static [Metric] {
        T::METRICS
    }

    fn observations(&self) -> &'static [Observations] {
        T::OBSERVATIONS
    }

    fn tools(&self) -> &'static [(&'static str, &'static str)] {
        T::TOOLS
    }

    fn needs(&self) -> &'static [Need] {
        T::NEEDS
    }

    fn external(&self) -> bool {
        T::EXTERNAL
    }

    fn task_names(&self) -> &'static [&'static str] {
        T::TASK
    }

    fn converses(&self) -> bool {
        T::CONVERSES
    }

    fn schema(&self) -> Value {
        schemars::schema_for!(T::Params).to_value()
    }

    fn resolve(&self, params: &Value, folder: &Path) -> Result<(Value, Vec<PathBuf>), Problem> {
        let params: T::Params = deserialize(params)?;
        self.0.check(&params, folder)?;
        let resolved =
            serde_json::to_value(&params).map_err(|e| Problem::new(&[], e.to_string()))?;
        Ok((resolved, self.0.inputs(&params, folder)))
    }

    fn needs_subject(&self, params: &Value) -> bool {
        deserialize(params).is_ok_and(|params| self.0.needs_subject(&params))
    }

    fn cases(&self, subject: &Subject) -> Result<Vec<String>> {
        self.0.cases(subject)
    }

    fn run(&mut self, params: &Value, context: &Context) -> Result<Outcome> {
        let params = deserialize(params).map_err(|problem| problem.message)?;
        self.0.run(&params, context)
    }

    fn task(&mut self, params: &Value, context: &Context, scratch: &Path) -> Result<Row> {
        let params = deserialize(params).map_err(|problem| problem.message)?;
        self.0.task(&params, context, scratch)
    }

    fn score(&mut self, params: &Value, context: &Context, answer: &Value) -> Result<Outcome> {
        let params = deserialize(params).map_err(|problem| problem.message)?;
        self.0.score(&params, context, answer)
    }

    fn converse(
        &mut self,
        params: &Value,
        context: &Context,
        rival: &mut dyn Rival,
    ) -> Result<Outcome> {
        let params = deserialize(params).map_err(|problem| problem.message)?;
        self.0.converse(&params, context, rival)
    }
}
