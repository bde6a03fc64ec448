//! A guess, from the variables alone, at the statements that some others depend on.

use std::collections::HashSet;

use reprise_syntax::{Category, Kind, StatementId, Statements, TestBody, Variable};

/// How far a slice reaches.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// To what gives the variables their values.
    Values,
    /// Also to what uses the same variables, and so may change their objects. Assertions seldom do.
    Effects,
}

/// The `seeds`, the statements around them, and those that they seem to depend on.
pub(super) fn slice(test: &TestBody, seeds: &Statements, reach: Reach) -> Statements {
    let locals = test
        .program()
        .ids()
        .flat_map(|id| &test.variables(id).binds);
    let mut slicer = Slicer {
        test,
        reach,
        locals: locals.copied().collect(),
        end: end_of_run(test, seeds),
        kept: Statements::default(),
        live: HashSet::new(),
        unbound: HashSet::new(),
    };
    for id in seeds.iter() {
        slicer.kept.extend(test.ancestors(id).chain([id]));
    }
    slicer.pass();
    if reach == Reach::Effects {
        // An object may be changed after it has been handed to another.
        let read = slicer.kept.iter().flat_map(|id| &test.variables(id).reads);
        slicer.live = read.copied().collect();
        slicer.pass();
    }
    slicer.kept
}

/// The last statement that can have run before the last seed: that itself, unless a loop holds it.
pub(super) fn end_of_run(test: &TestBody, seeds: &Statements) -> Option<StatementId> {
    let (program, last) = (test.program(), seeds.iter().next_back()?);
    let loops = test
        .ancestors(last)
        .filter(|&id| program[id].kind == Kind::Loop);
    program.subtree(loops.last().unwrap_or(last)).last()
}

struct Slicer<'a> {
    test: &'a TestBody,
    reach: Reach,
    locals: HashSet<Variable>,
    end: Option<StatementId>,
    kept: Statements,
    /// The variables whose value a kept statement further down reads.
    live: HashSet<Variable>,
    /// The variables that a kept statement further down needs a definition of.
    unbound: HashSet<Variable>,
}

impl Slicer<'_> {
    /// Goes up through the test. Inside one outermost statement, values can also flow backwards.
    fn pass(&mut self) {
        let test = self.test;
        for top in Vec::from_iter(test.children(None)).into_iter().rev() {
            let inside: Vec<_> = test
                .program()
                .subtree(top)
                .filter(|&id| Some(id) <= self.end)
                .collect();
            let is_check = self.is_check(top);
            loop {
                let before = (self.live.len(), self.unbound.len());
                for &id in inside.iter().rev() {
                    if !self.kept.contains(id) && self.is_wanted(id, is_check) {
                        self.keep(id);
                    }
                    if self.kept.contains(id) {
                        self.live.extend(&test.variables(id).reads);
                        self.unbound.extend(&test.variables(id).needs);
                    }
                }
                if before == (self.live.len(), self.unbound.len()) {
                    break;
                }
            }
            let variables = test.variables(top);
            let is_certain = matches!(
                test.program()[top].kind,
                Kind::Expression | Kind::Declaration
            );
            if is_certain && self.kept.contains(top) {
                for variable in variables
                    .writes
                    .iter()
                    .filter(|variable| !variables.reads.contains(variable))
                {
                    self.live.remove(variable);
                }
                for variable in variables
                    .binds
                    .iter()
                    .filter(|variable| !variables.needs.contains(variable))
                {
                    self.unbound.remove(variable);
                }
            }
        }
    }

    /// Whether an outermost statement only checks for an error that is beside the point.
    fn is_check(&self, top: StatementId) -> bool {
        !self.kept.contains(top) && self.test.expects_error(top)
    }

    fn is_wanted(&self, id: StatementId, is_in_check: bool) -> bool {
        let variables = self.test.variables(id);
        let is_live = |variable| self.live.contains(variable);
        if variables.writes.iter().any(|variable| {
            is_live(variable)
                || (self.unbound.contains(variable) && variables.binds.contains(variable))
        }) {
            return true;
        }
        if self.reach == Reach::Values || is_in_check || !variables.reads.iter().any(is_live) {
            return false;
        }
        match self.test.category(id) {
            Category::Call | Category::Assignment | Category::Other => true,
            // Many declarations name one class or module.
            Category::Declaration => variables
                .reads
                .iter()
                .any(|variable| is_live(variable) && self.locals.contains(variable)),
            _ => false,
        }
    }

    /// A function or an object that is defined on the spot is taken whole.
    fn keep(&mut self, id: StatementId) {
        let (test, program) = (self.test, self.test.program());
        let holds_code =
            |&id: &StatementId| matches!(program[id].kind, Kind::Expression | Kind::Declaration);
        let around = || [id].into_iter().chain(test.ancestors(id));
        if let Some(whole) = around()
            .filter(|&id| !self.kept.contains(id))
            .filter(holds_code)
            .last()
        {
            for inner in program.subtree(whole) {
                self.kept.insert(inner);
                self.live.extend(&test.variables(inner).reads);
                self.unbound.extend(&test.variables(inner).needs);
            }
        }
        self.kept.extend(around());
    }
}
