//! The requests that the worker answers, one method each. `Worker.java` has the other side.

use std::borrow::Borrow;
use std::path::{Path, PathBuf};

use reprise_workers::{Reply, Request};

use super::connection::{named, request};
use super::{Hazard, Jvm, Role};
use crate::error::Result;
use crate::java::{Class, Literal, Name};
use crate::language::{Bits, Comparison, Observation, ScenarioId};
use crate::program::Program;
use crate::scenario::Scenario;

/// How a step of drawn set-up code fared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(crate) enum StepStatus {
    Works,
    /// It works, and changes its first operand.
    Changes,
    Throws,
    /// It needs a value that is missing.
    Skipped,
    /// It works, and gives nothing or `null`.
    Null,
    Unstable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Returns,
    Throws,
    Unbuildable,
    Unruly(Hazard),
}

/// What the target does in a scenario.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Admission {
    pub standing: Standing,
    pub is_extreme: bool,
    pub changes_state: bool,
    /// Whether the result is `null` or one of the roots.
    pub gives_nothing_new: bool,
    /// Hashes of the result, and of all that the target does.
    pub value: i64,
    pub outcome: i64,
    pub work: u64,
}

/// A counterexample in words.
pub(crate) struct Account {
    pub roots: Vec<String>,
    pub target: String,
    pub other: String,
    /// How the other program was unruly, if it was.
    pub hazard: Option<Hazard>,
    /// A place, and what the target and the other program leave there; or empty.
    pub difference: Vec<String>,
}

/// A method, constructor or field that a body uses.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Use {
    pub owner: String,
    pub signature: String,
    pub on_self: bool,
    pub is_static: bool,
}

/// What javac says of a source file.
pub(crate) struct Compiled {
    /// Each is a line number, a colon and a message.
    pub errors: Vec<String>,
    pub package: Option<String>,
    pub uses: Vec<Use>,
    pub literals: Vec<Literal>,
}

impl Jvm {
    pub fn describe(&self, class: &Name) -> Result<Class> {
        self.ask(request("describe").text(class), |reply| {
            Class::read(class.clone(), reply)
        })
    }

    /// Asks a question about classes whose answer is a list of names: `subtypes`, `makers`, `factories`,
    /// `utilities` or `names`.
    pub fn look_up(&self, question: &str, classes: &[&str]) -> Result<Vec<String>> {
        let mut asked = request(question);
        for class in classes {
            asked.text(class);
        }
        self.ask(&asked, |reply| reply.list(Reply::text))
    }

    pub fn class_file(&self, class: &str) -> Result<Vec<u8>> {
        self.ask(request("bytes").text(class), |reply| {
            reply.text().chars().map(|byte| byte as u8).collect()
        })
    }

    pub fn compile(&self, sources: &[PathBuf], classes: &Path) -> Result<Vec<Compiled>> {
        let mut asked = request("compile");
        asked
            .text(&classes.to_string_lossy())
            .list(sources, |asked, path| asked.text(&path.to_string_lossy()));
        self.ask(&asked, |reply| {
            sources.iter().map(|_| read_compiled(reply)).collect()
        })
    }

    pub fn set_target(&self, target: &Program) -> Result<()> {
        self.tell(target.write(&mut request("target")))
    }

    pub fn ignore_observers(&self, keys: &[String]) -> Result<()> {
        self.tell(request("ignore").list(keys, |asked, key| asked.text(key)))
    }

    pub fn draft(&self, drafts: &[&Program], survey: bool) -> Result<Vec<Vec<StepStatus>>> {
        let status = |reply: &mut Reply| named(reply.text());
        self.ask(programs(request("draft").flag(survey), drafts), |reply| {
            drafts.iter().map(|_| reply.list(status)).collect()
        })
    }

    /// How the results of programs print, where that says something.
    pub fn print(&self, makers: &[Program]) -> Result<Vec<String>> {
        self.ask(programs(&mut request("print"), makers), |reply| {
            reply.list(Reply::text)
        })
    }

    /// The observers that cannot be trusted, each with its hazard, or none if it changes the object.
    pub fn calibrate(&self, scenarios: &[Scenario]) -> Result<Vec<(String, Option<Hazard>)>> {
        self.ask(
            self.scenarios(
                request("calibrate").flag(self.launch.role == Role::Plain),
                scenarios,
            ),
            |reply| reply.list(|reply| (reply.text(), Hazard::read(reply))),
        )
    }

    /// The worker numbers scenarios in the order of their admission.
    pub fn admit(&self, scenarios: &[Scenario]) -> Result<Vec<Admission>> {
        let mut asked = request("admit");
        self.scenarios(&mut asked, scenarios);
        let admissions = self.ask(&asked, |reply| {
            scenarios.iter().map(|_| read_admission(reply)).collect()
        })?;
        self.remember(asked);
        Ok(admissions)
    }

    pub fn compare(
        &self,
        candidates: &[Program],
        scenarios: &[ScenarioId],
    ) -> Result<Vec<Comparison>> {
        let id = |reply: &mut Reply| usize::try_from(reply.integer()).ok().map(ScenarioId);
        let read = |reply: &mut Reply| Comparison {
            differs: id(reply),
            throws_otherwise: id(reply),
            agreed: reply.index(),
        };
        self.ask(
            programs(&mut on("compare", scenarios), candidates),
            |reply| candidates.iter().map(|_| read(reply)).collect(),
        )
    }

    /// For each scenario: whether the program does what the target does, and a hash of what it does.
    pub fn agreement(
        &self,
        program: &Program,
        scenarios: &[ScenarioId],
    ) -> Result<Vec<(bool, i64)>> {
        self.ask(program.write(&mut on("agreement", scenarios)), |reply| {
            scenarios
                .iter()
                .map(|_| (reply.flag(), reply.wide()))
                .collect()
        })
    }

    pub fn explain(
        &self,
        program: &Program,
        scenario: ScenarioId,
        names: &[String],
        returns: bool,
    ) -> Result<Account> {
        let mut asked = request("explain");
        program
            .write(asked.index(scenario.0))
            .list(names, |asked, name| asked.text(name))
            .flag(returns);
        self.ask(&asked, |reply| Account {
            roots: reply.list(Reply::text),
            target: reply.text(),
            other: reply.text(),
            hazard: Hazard::read(reply),
            difference: reply.list(Reply::text),
        })
    }

    /// With `repeat`, programs whose value varies between runs are marked.
    pub fn observe(
        &self,
        batch: &[Program],
        scenarios: &[ScenarioId],
        repeat: bool,
    ) -> Result<Vec<Observation>> {
        let read = |reply: &mut Reply| Observation {
            bits: Bits(reply.integer()),
            values: reply.wide(),
            states: reply.wide(),
        };
        self.ask(
            programs(on("observe", scenarios).flag(repeat), batch),
            |reply| batch.iter().map(|_| read(reply)).collect(),
        )
    }

    /// Whether each program reaches the goal. It stops at the first scenario that says no.
    pub fn probe(
        &self,
        batch: &[Program],
        scenarios: &[ScenarioId],
        needs_value: bool,
    ) -> Result<Vec<bool>> {
        self.ask(
            programs(on("probe", scenarios).flag(needs_value), batch),
            |reply| batch.iter().map(|_| reply.flag()).collect(),
        )
    }

    /// How far each program's states and values are from the target's, in thousandths of a part.
    /// If `graded`, a wrong number that is near the right one counts for less.
    pub fn distance(
        &self,
        batch: &[Program],
        scenarios: &[ScenarioId],
        graded: bool,
    ) -> Result<Vec<(u64, u64)>> {
        self.ask(
            programs(on("distance", scenarios).flag(graded), batch),
            |reply| {
                batch
                    .iter()
                    .map(|_| (reply.wide() as u64, reply.wide() as u64))
                    .collect()
            },
        )
    }

    fn tell(&self, request: &Request) -> Result<()> {
        self.ask(request, |_| ())?;
        self.remember(request.clone());
        Ok(())
    }
}

fn on(verb: &str, scenarios: &[ScenarioId]) -> Request {
    let mut asked = request(verb);
    asked.list(scenarios, |asked, id| asked.index(id.0));
    asked
}

fn programs<'a>(asked: &'a mut Request, programs: &[impl Borrow<Program>]) -> &'a mut Request {
    asked.list(programs, |asked, program| program.borrow().write(asked))
}

fn read_admission(reply: &mut Reply) -> Admission {
    let standing = match (reply.integer(), Hazard::read(reply)) {
        (_, Some(hazard)) => Standing::Unruly(hazard),
        (0, _) => Standing::Returns,
        (1, _) => Standing::Throws,
        _ => Standing::Unbuildable,
    };
    Admission {
        standing,
        is_extreme: reply.flag(),
        changes_state: reply.flag(),
        gives_nothing_new: reply.flag(),
        value: reply.wide(),
        outcome: reply.wide(),
        work: reply.wide() as u64,
    }
}

fn read_compiled(reply: &mut Reply) -> Compiled {
    let errors = reply.list(Reply::text);
    let package = Some(reply.text()).filter(|name| !name.is_empty());
    let uses = reply.list(|reply| Use {
        owner: reply.text(),
        signature: reply.text(),
        on_self: reply.flag(),
        is_static: reply.flag(),
    });
    let literals = reply.list(|reply| match (reply.text().as_str(), reply.text()) {
        ("Integer", text) => text.parse().ok().map(Literal::Int),
        ("Long", text) => text.parse().ok().map(Literal::Long),
        ("Float" | "Double", text) => text.parse().ok().map(Literal::double),
        ("Character", text) => text.encode_utf16().next().map(Literal::Char),
        ("String", text) => Some(Literal::text(&text)),
        _ => None,
    });
    Compiled {
        errors,
        package,
        uses,
        literals: literals.into_iter().flatten().collect(),
    }
}
