//! The rows of a reduced test's tables, and its cases if it is parameterised.
//!
//! A row can prepare for a later one, and the test may fail alike without it and yet be wrong. So
//! earlier rows go only where no round of the loop can leave anything for the next.

use std::ops::Range;

use regex::{Regex, regex};
use reprise_syntax::{Edit, Place, Rendered, StatementId, Statements, Table, TestBody, Variable};
use reprise_testbed::Error;
use reprise_trial::Stopped;

use super::baseline::Baseline;
use super::parts::Text;
use super::runner::Runner;
use super::signature::Location;
use super::{Aspect, Round};
use crate::search::{Flat, Halt, OneByOne, Search};

/// A test with fewer rows.
pub(super) struct Fewer {
    pub text: Vec<u8>,
    pub lines: [usize; 2],
    pub removed: Vec<String>,
    pub evaluations: usize,
}

/// A table, and the numbers of its rows among those of all tables.
struct Numbered {
    table: Table,
    numbers: Range<usize>,
    /// Whether only its last rows may go.
    keeps_start: bool,
}

/// Every candidate gets a fresh process, since a warm one has collected the cases already.
pub(super) fn reduce(
    runner: &mut Runner,
    baseline: &Baseline,
    reduced: &Text,
    round: &Round,
) -> Result<Option<(Fewer, Stopped)>, Error> {
    let (Text::Test(rendered), target) = (reduced, runner.target) else {
        return Ok(None);
    };
    let (text, tables) = (&rendered.text, tables(runner, baseline, rendered));
    let edits = |gone: &Statements| {
        let edits = tables.iter().flat_map(|Numbered { table, numbers, .. }| {
            table.keeping(text, |row| {
                !gone.contains(StatementId::new(numbers.start + row))
            })
        });
        Edit::in_order(edits.collect())
    };
    let mut fresh = baseline.in_fresh_process(runner.timeout());
    fresh.signature.forget_passing_cases();
    let mut evaluations = 0;
    let mut oracle = OneByOne(|gone: &Statements| {
        round.deadline.check()?;
        if !tables.iter().all(|table| table.allows(gone)) {
            return Ok(false);
        }
        evaluations += 1;
        let edits = edits(gone);
        let candidate = Edit::apply(&edits, text);
        let Some(mut failure) = runner.failure(&fresh, &candidate)? else {
            return Ok(false);
        };
        for frame in failure
            .frames
            .iter_mut()
            .filter(|it| it.file == target.file)
        {
            frame.line = line_before(text, &edits, frame.line);
        }
        let is_accepted = fresh
            .signature
            .is_at(&Location::of(&failure, target, reduced))
            && runner
                .good
                .as_mut()
                .map_or(Ok(true), |good| good.confirms(&candidate))?;
        if is_accepted {
            runner.best.keep(&candidate)?;
        }
        Ok(is_accepted)
    });
    let mut search = Search::new(&Flat, &mut oracle);
    let later_first =
        |table: &Numbered| table.numbers.clone().rev().map(StatementId::new).collect();
    let ended = search.hdd_star(&Vec::from_iter(tables.iter().map(later_first)));
    let (gone, stopped) = (search.removed, Halt::reason(ended)?);
    let rows = tables.iter().flat_map(|it| it.table.rows()).enumerate();
    let rows = rows.filter(|(number, _)| gone.contains(StatementId::new(*number)));
    let (fewer, [first, last]) = (Edit::apply(&edits(&gone), text), rendered.lines());
    let changed = tables
        .iter()
        .filter(|it| it.gone(&gone).any(|is_gone| is_gone));
    let first = changed.map(|it| it.table.line).fold(first, usize::min);
    let fewer = Fewer {
        lines: [first, last + line_ends(&fewer) - line_ends(text)],
        text: fewer,
        removed: rows
            .map(|(_, row)| String::from_utf8_lossy(&text[row]).into_owned())
            .collect(),
        evaluations,
    };
    Ok(Some((fewer, stopped)))
}

impl Numbered {
    fn gone(&self, gone: &Statements) -> impl Iterator<Item = bool> {
        self.numbers
            .clone()
            .map(|number| gone.contains(StatementId::new(number)))
    }

    fn allows(&self, gone: &Statements) -> bool {
        self.gone(gone).any(|is_gone| !is_gone)
            && (!self.keeps_start || self.gone(gone).is_sorted())
    }
}

/// The tables from which rows may go.
fn tables(
    runner: &Runner,
    Baseline { signature, .. }: &Baseline,
    rendered: &Rendered,
) -> Vec<Numbered> {
    let original = runner.target.parts.test();
    let found = original.and_then(|test| Some((test, test.tables_in(rendered.text.clone())?)));
    let Some((original, (test, tables))) = found else {
        return Vec::new();
    };
    let is_free = runner.good.is_some()
        || signature.ignores(Aspect::State)
        || signature.ignores(Aspect::Statement);
    let Location {
        statements,
        callers,
        ..
    } = &signature.location;
    let failing = statements.iter().chain(callers);
    let around_failure: Statements = failing
        .flat_map(|&id| original.ancestors(id).chain([id]))
        .collect();
    let (mut numbered, mut next) = (Vec::new(), 0);
    for table in tables {
        let bound = table
            .looped_by
            .filter(|&id| !is_free && (table.is_counted || carries_state(&test, id)));
        if let Some(id) = bound {
            let holds_failure = matches!(rendered.place(test.program()[id].lines[0]),
                Place::Test(ids) if ids.iter().any(|&id| around_failure.contains(id)));
            if !holds_failure || test.children(None).last() != Some(id) {
                continue;
            }
        }
        let numbers = next..next + table.rows().len();
        next = numbers.end;
        numbered.push(Numbered {
            table,
            numbers,
            keeps_start: bound.is_some(),
        });
    }
    numbered
}

/// Whether a loop's body names anything that outlives a round and could change.
fn carries_state(test: &TestBody, looping: StatementId) -> bool {
    let (program, file) = (test.program(), String::from_utf8_lossy(&test.file().text));
    let inside: Statements = program.subtree(looping).collect();
    let is_own = |variable: Variable| {
        let mut binders = program
            .ids()
            .filter(|&id| test.variables(id).binds.contains(&variable));
        test.is_local(variable) && binders.all(|id| inside.contains(id))
    };
    let is_harmless = |variable: Variable| {
        let name = test.name_of(variable);
        let imports = format!(
            r#"(?m)^\s*(import\s.*\b{0}\b|"(.*/)?{0}"\s*$)"#,
            regex::escape(name)
        );
        let is_module = || Regex::new(&imports).is_ok_and(|imports| imports.is_match(&file));
        let is_class = regex!("^[A-Z].*[a-z]").is_match(name);
        // `t` is how Go and Node hand a test its reporter.
        !test.is_local(variable) && (name == "t" || is_class || is_module())
    };
    let body = inside.iter().skip(1).map(|id| test.variables(id));
    let mut named = body.flat_map(|it| it.reads.iter().chain(&it.writes));
    let text = program.text(looping);
    let mut members = regex!(r"\b(?:self|this)\.(\w+)").captures_iter(&text);
    named.any(|&variable| !is_own(variable) && !is_harmless(variable))
        || members.any(|found| !regex!("^(assert|fail|subTest)").is_match(&found[1]))
}

fn line_ends(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte == b'\n').count()
}

/// The line of `text` that is `line` after `edits`, none of which adds one.
fn line_before(text: &[u8], edits: &[Edit], mut line: usize) -> usize {
    let (mut at, mut reached) = (0, 1);
    for Edit { bytes, .. } in edits {
        reached += line_ends(&text[at..bytes.start]);
        at = bytes.start;
        if reached < line {
            line += line_ends(&text[bytes.clone()]);
        }
    }
    line
}
