//! The Python worker and its scenarios, as the searches' [`Executor`] and [`Printer`].

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::lab::Lab;
use super::requests::{Narration, Request, Source};
use crate::error::Result;
use crate::language::{
    Comparison, Distance, Executor, Notation, Observation, Printer, Reading, ScenarioId,
    ScenarioSet,
};
use crate::program::{OpId, Program};

/// A scenario whose source is longer than this tells no more calls apart, and slows them all.
const AMPLE_SIZE: usize = 90;

static NOTATION: Notation = Notation {
    not: |text| match text.split_once(" in ") {
        Some((item, container)) => format!("{item} not in {container}"),
        None => format!("not {text}"),
    },
    equal: |left, right| format!("{left} == {right}"),
    and: " and ",
    is_null: "is None",
    is_not_null: "is not None",
    null: "None",
    comment: "#",
};

impl Executor for Lab<'_> {
    fn returning(&self) -> Vec<ScenarioId> {
        let mut ids = self.usable();
        ids.retain(|id| self.returns(*id));
        ids.sort_by_key(|id| self.admission(*id).size);
        ids
    }

    fn usable(&self) -> Vec<ScenarioId> {
        let all = (0..self.admissions.borrow().len()).map(ScenarioId);
        all.filter(|id| self.admission(*id).is_steady).collect()
    }

    fn drawn(&self) -> Vec<ScenarioId> {
        let drawn = self.survey.drawn.iter().copied();
        drawn
            .filter(|id| self.returns(*id) && self.admission(*id).is_steady)
            .collect()
    }

    fn returns(&self, scenario: ScenarioId) -> bool {
        self.admission(scenario).returns
    }

    /// The large and plain ones come first, and among them those in which the target does something new.
    fn first_scenarios(&self, among: &[ScenarioId], count: usize) -> Vec<ScenarioId> {
        let mut ids = among.to_vec();
        ids.sort_by_key(|id| {
            let admission = self.admission(*id);
            (
                !admission.is_light,
                !self.survey.guides.contains(id),
                admission.size.abs_diff(AMPLE_SIZE),
            )
        });
        let mut times = FxHashMap::<_, usize>::default();
        ids.sort_by_cached_key(|id| {
            let admission = self.admission(*id);
            let seen = times
                .entry((admission.changes_state, admission.value))
                .or_default();
            *seen += 1;
            (
                !admission.is_light,
                *seen + 2 * usize::from(!self.survey.guides.contains(id)),
            )
        });
        ids.truncate(count);
        ids.sort_by_key(|id| Reverse(self.changes_state(*id)));
        ids
    }

    /// That it uses up an iterator is none.
    fn has_effect(&self) -> bool {
        self.admissions
            .borrow()
            .iter()
            .any(|it| it.changes_state && it.is_light)
    }

    fn changes_state(&self, scenario: ScenarioId) -> bool {
        self.admission(scenario).changes_state && self.is_light(scenario)
    }

    fn is_light(&self, scenario: ScenarioId) -> bool {
        self.admission(scenario).is_light
    }

    /// The survey has already left out the members that vary between runs.
    fn observe(
        &self,
        programs: &[Program],
        scenarios: &[ScenarioId],
        _: bool,
    ) -> Result<Vec<Observation>> {
        self.ask(&Request::Observe {
            programs,
            scenarios,
        })
    }

    fn probe(
        &self,
        programs: &[Program],
        scenarios: &[ScenarioId],
        needs_value: bool,
    ) -> Result<Vec<bool>> {
        self.ask(&Request::Probe {
            programs,
            scenarios,
            needs_value,
        })
    }

    fn distance(
        &self,
        programs: &[Program],
        scenarios: &[ScenarioId],
        _: bool,
    ) -> Result<Vec<Distance>> {
        self.ask(&Request::Distance {
            programs,
            scenarios,
        })
    }

    fn compare(&self, programs: &[Program], scenarios: &[ScenarioId]) -> Result<Vec<Comparison>> {
        self.ask(&Request::Compare {
            programs,
            scenarios,
        })
    }

    fn agreement(&self, program: &Program, scenarios: &[ScenarioId]) -> Result<ScenarioSet> {
        self.ask(&Request::Agreement { program, scenarios })
    }

    fn read(&self, programs: &[Program], scenarios: &[ScenarioId]) -> Result<Vec<Vec<Reading>>> {
        self.ask(&Request::Read {
            programs,
            scenarios,
        })
    }

    fn attack(&self, programs: &[Program]) -> Result<Vec<Comparison>> {
        self.ask(&Request::Attack {
            programs,
            effort: 1,
        })
    }

    fn shrink(&self, program: &Program, scenario: ScenarioId) -> Result<ScenarioId> {
        self.ask(&Request::Shrink { program, scenario })
    }

    fn work(&self) -> u64 {
        self.work.get()
    }

    fn take_unruly(&self) -> Vec<OpId> {
        self.unruly.borrow().iter().map(|(op, _)| *op).collect()
    }

    fn distrust(&self, _: OpId) {}
}

impl Source {
    /// On one line.
    pub fn body(&self) -> String {
        [&self.imports[..], &self.lines].concat().join("; ")
    }
}

impl Printer for Lab<'_> {
    fn body(&self, program: &Program) -> String {
        let source = self.ask_or_defer::<Source>(&Request::Write { program });
        source.map(|it| it.body()).unwrap_or_default()
    }

    fn counterexample(&self, program: &Program, scenario: ScenarioId) -> Result<String> {
        Ok(self
            .ask::<Narration>(&Request::Narrate { program, scenario })?
            .text)
    }

    /// One that needs an import is none.
    fn expression(&self, program: &Program) -> Option<String> {
        Some(self.body(program).strip_prefix("return ")?.to_owned())
    }

    fn notation(&self) -> &'static Notation {
        &NOTATION
    }
}
