//! Our default: remove the feature, and little else.
//!
//! That no retained test needs a statement is weak evidence, since tests miss so much. So a
//! statement goes only if there is evidence *for* its belonging to the feature: a sacrificed test
//! fails without it.

use reprise_syntax::{Kind, Program, StatementId, Statements};
use reprise_testbed::TestId;

use super::judge::Judge;
use super::{Spectrum, Strategy};
use crate::Reason;
use crate::search::{Halt, Oracle, Search, levels};

pub(super) struct Feature<'a> {
    pub sacrificed: &'a [TestId],
    pub spectrum: Option<&'a Spectrum>,
    pub strategy: Strategy,
}

/// A statement that the retained tests can do without, and the sacrificed tests that cannot.
struct Need {
    statement: StatementId,
    tests: Vec<TestId>,
}

impl Feature<'_> {
    /// Removes the feature, from among the statements of `plan`.
    pub fn remove(
        &self,
        search: &mut Search<Judge>,
        plan: &[Vec<StatementId>],
    ) -> Result<(), Halt> {
        let is_reached = |id| {
            self.spectrum
                .is_none_or(|spectrum| spectrum.is_reached_by_sacrificed(id))
        };
        let reached: Vec<_> = plan
            .concat()
            .into_iter()
            .filter(|&id| is_reached(id))
            .collect();
        let mut needs = Vec::new();
        for &statement in &reached {
            let Some(need) = self.need(search, statement)? else {
                continue;
            };
            // Taken at once, so that a search cut short has something to show.
            if self.is_core(search.tree, statement) {
                search.sweep(&[statement], 1)?;
            }
            needs.push(need);
        }
        if self.strategy == Strategy::HddStar {
            let core: Vec<_> = needs
                .iter()
                .map(|need| need.statement)
                .filter(|&id| self.is_core(search.tree, id))
                .collect();
            while search.sweep(&core, 1)? {}
        }
        self.disable_the_rest(search, &needs)?;
        tidy(search, &plan.iter().flatten().copied().collect())
    }

    /// Asks about the unchanged program, where one removal cannot hide the need for another.
    fn need(
        &self,
        search: &mut Search<Judge>,
        statement: StatementId,
    ) -> Result<Option<Need>, Halt> {
        let unchanged = Statements::default();
        if search
            .oracle
            .first_accepted(&unchanged, &[&[statement]])?
            .is_none()
        {
            return Ok(None);
        }
        let variant = search.tree.removing(&unchanged, &[statement]);
        let tests = search
            .oracle
            .failing(self.sacrificed, &unchanged, &variant)?;
        Ok((!tests.is_empty()).then_some(Need { statement, tests }))
    }

    /// Whether a needed statement can go without taking other duties with it.
    fn is_core(&self, program: &Program, id: StatementId) -> bool {
        let is_exclusive = self
            .spectrum
            .is_some_and(|spectrum| spectrum.reason(id) == Reason::SacrificedOnly);
        (program[id].height == 0 || is_exclusive)
            && program.subtree(id).all(|id| program[id].concern.is_none())
    }

    /// A sacrificed test that still passes is about what was spared, such as logging. The smallest
    /// statement that it needs goes.
    fn disable_the_rest(&self, search: &mut Search<Judge>, needs: &[Need]) -> Result<(), Halt> {
        let mut passing = self.sacrificed.to_vec();
        let mut needs: Vec<_> = needs.iter().collect();
        needs.sort_by_key(|need| search.tree.subtree(need.statement).count());
        let mut checked = Statements::default();
        for need in needs {
            let failing = search.oracle.failing(&passing, &checked, &search.removed)?;
            passing.retain(|test| !failing.contains(test));
            checked = search.removed.clone();
            if need.tests.iter().any(|test| passing.contains(test)) {
                search.sweep(&[need.statement], 1)?;
            }
        }
        Ok(())
    }
}

/// Removes what served only removed statements: emptied branches and loops, and unused variables.
fn tidy(search: &mut Search<Judge>, allowed: &Statements) -> Result<(), Halt> {
    loop {
        let (program, removed) = (search.tree, &search.removed);
        let is_leftover =
            |&id: &StatementId| is_hollow(program, removed, id) || is_orphan(program, removed, id);
        let leftovers = levels(program, allowed.without(removed).iter().filter(is_leftover));
        if !search.greedy(&leftovers)? {
            return Ok(());
        }
    }
}

fn is_hollow(program: &Program, removed: &Statements, id: StatementId) -> bool {
    let is_control = matches!(
        program[id].kind,
        Kind::If | Kind::Switch | Kind::Loop | Kind::Try
    );
    is_control
        && program[id].height > 0
        && program
            .subtree(id)
            .skip(1)
            .all(|inner| removed.contains(inner))
}

fn is_orphan(program: &Program, removed: &Statements, id: StatementId) -> bool {
    let uses_it = |other: &StatementId| {
        program[*other]
            .uses
            .iter()
            .any(|name| program[id].defines.contains(name))
    };
    let mut users = program
        .body(program[id].body)
        .filter(|&other| other != id)
        .filter(uses_it)
        .peekable();
    program[id].height == 0 && users.peek().is_some() && users.all(|user| removed.contains(user))
}
