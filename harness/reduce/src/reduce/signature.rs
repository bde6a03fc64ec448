//! What makes a failure the same as another: its type, its message, the statement of the test that
//! it comes from, and its top frame in the project.

use regex::Regex;
use reprise_syntax::{Place, StatementId};
use reprise_testbed::{Failure, Frame};

use super::Aspect;
use super::message::Template;
use super::parts::Text;
use super::target::Target;

/// Where a stack runs out is a matter of chance, and the message may tell.
const OVERFLOWS: [&str; 3] = [
    "StackOverflowError",
    "StackOverflowException",
    "RecursionError",
];

/// The type of the failure that is to be still running.
pub(super) const HANG: &str = "hang";

/// Where a failure comes from, in terms of the unchanged file.
#[derive(Debug, Clone, Default)]
pub(super) struct Location {
    /// It comes from one of these statements. There are several if the evidence is no sharper.
    pub statements: Vec<StatementId>,
    /// The statements further down the stack, such as the call of a failing lambda.
    pub callers: Vec<StatementId>,
    /// The top frame, unless that is in the test. If the order is unknown, all outside the test.
    pub frames: Vec<Frame>,
}

impl Location {
    pub fn of(failure: &Failure, target: &Target, text: &Text) -> Self {
        let (mut location, Text::Test(rendered)) = (Self::default(), text) else {
            return Self::default();
        };
        for frame in &failure.frames {
            let is_own = frame.file == target.file;
            let is_inner = location.statements.is_empty();
            match if is_own {
                rendered.place(frame.line)
            } else {
                Place::Line(frame.line)
            } {
                Place::Test(ids) if is_inner || failure.is_unordered => {
                    location.statements.extend(ids)
                }
                Place::Test(ids) => location.callers.extend(ids),
                Place::Line(_) if failure.is_unordered && failure.kind.is_empty() && is_own => {}
                Place::Line(line)
                    if failure.is_unordered || (is_inner && location.frames.is_empty()) =>
                {
                    let file = frame.file.clone();
                    location.frames.push(Frame { file, line });
                }
                Place::Line(_) => {}
            }
        }
        location.statements.sort();
        location.statements.dedup();
        location.frames.sort();
        location.frames.dedup();
        location
    }
}

/// The failure of the unchanged test, and how closely another must agree with it.
#[derive(Debug, Clone)]
pub(super) struct Signature {
    pub location: Location,
    /// The failure in words.
    pub text: String,
    /// The tokens of the message that differed between runs.
    pub unstable: Vec<String>,
    kind: String,
    message: Template,
    passing_cases: Vec<usize>,
    pattern: Option<Regex>,
    ignored: Vec<Aspect>,
}

impl Signature {
    pub fn new(
        failure: &Failure,
        location: Location,
        pattern: Option<&Regex>,
        ignored: &[Aspect],
    ) -> Self {
        let mut ignored = ignored.to_vec();
        if pattern.is_some() {
            ignored.extend([Aspect::Type, Aspect::Message, Aspect::Frame]);
        }
        if OVERFLOWS.iter().any(|kind| failure.kind.ends_with(kind)) {
            ignored.extend([Aspect::Message, Aspect::Frame]);
        }
        Self {
            location,
            text: failure.to_string(),
            unstable: Vec::new(),
            kind: failure.kind.clone(),
            message: Template::of(&failure.message),
            passing_cases: failure.passing_cases.clone(),
            pattern: pattern.cloned(),
            ignored,
        }
    }

    pub fn ignores(&self, aspect: Aspect) -> bool {
        self.ignored.contains(&aspect)
    }

    pub fn is_hang(&self) -> bool {
        self.kind == HANG
    }

    /// For variants that have fewer cases.
    pub fn forget_passing_cases(&mut self) {
        self.passing_cases.clear();
    }

    /// Takes in another run of the unchanged test, and says whether it failed alike.
    pub fn widen(&mut self, failure: &Failure, location: &Location) -> bool {
        self.passing_cases
            .retain(|case| failure.passing_cases.contains(case));
        if !self.ignores(Aspect::Message) {
            self.unstable
                .extend(self.message.widen(&failure.message).unwrap_or_default());
        }
        self.says_the_same(failure) && self.is_at(location)
    }

    pub fn says_the_same(&self, failure: &Failure) -> bool {
        let is_found = |pattern: &Regex| {
            pattern.is_match(&failure.message) || pattern.is_match(&failure.to_string())
        };
        self.pattern.as_ref().is_none_or(is_found)
            && self
                .passing_cases
                .iter()
                .all(|case| failure.passing_cases.binary_search(case).is_ok())
            && (self.ignores(Aspect::Type) || failure.kind == self.kind)
            && (self.ignores(Aspect::Message) || self.message.matches(&failure.message))
    }

    pub fn is_at(&self, other: &Location) -> bool {
        let own = &self.location;
        let shares_statement = own.statements == other.statements
            || own
                .statements
                .iter()
                .any(|id| other.statements.contains(id));
        (self.ignores(Aspect::Statement) || shares_statement)
            && (self.ignores(Aspect::Frame) || own.frames == other.frames)
    }
}
