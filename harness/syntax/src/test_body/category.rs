//! What a statement is for, told from its form and names.

use regex::{Regex, regex};
use serde::Serialize;

use super::TestBody;
use crate::{Kind, StatementId};

/// The finer categories that Christi and Weber's talk leaves to future work, those that are the
/// likeliest to go first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Category {
    /// It checks something, or fails outright.
    Assertion,
    /// A `try`.
    Try,
    /// An `if` or a `switch`.
    Branch,
    /// Any loop.
    Loop,
    /// Any other expression.
    Call,
    /// It gives a new value to a variable, a field or an element.
    Assignment,
    /// Anything else, such as `with`, `using` or `return`.
    Other,
    /// It introduces a name.
    Declaration,
}

fn assertion_pattern() -> &'static Regex {
    regex!(
        r"(?x)
        ^((await|with|async\ with|return)\s+)? [\w.:]*
        ( [aA]ssert | ASSERT | \b(expect|verify|raises|warns|then)\s*\( | EXPECT_ | \bCHECK | \bREQUIRE
        | \brequire\. | \bt\.(Error|Fatal|Fail) | \.[fF]ail\w*\( )
        | ^fail\s*\( | \.[sS]hould\w*[.(<]"
    )
}

fn bare_failure_pattern() -> &'static Regex {
    regex!(
        r"(?x)
        ^[\w.]* (\b(fail|Fail|FAIL|ADD_FAILURE)\w*|\bt\.(Error|Fatal)f?|panic!?|unreachable!) \s*\(
        | ^[\w.]* (assert|Assert)[\w.!]* [\s(]+ (false|False|0) \s* ([,):;]|$)
        | ^(throw|raise)\b"
    )
}

fn expects_error_pattern() -> &'static Regex {
    regex!(
        r"(?i)^[^({]*(raises|throw|warns|assertlogs|rejects|panics|exception)[^({]*\(|\.to\w*\.?throw"
    )
}

impl TestBody {
    /// The category of a statement.
    pub fn category(&self, id: StatementId) -> Category {
        let (variables, head) = (self.variables(id), self.head(id));
        match self.program[id].kind {
            Kind::Assertion => Category::Assertion,
            Kind::Declaration => Category::Declaration,
            Kind::If | Kind::Switch => Category::Branch,
            Kind::Loop => Category::Loop,
            Kind::Try => Category::Try,
            Kind::Expression if variables.writes.iter().any(|v| variables.binds.contains(v)) => {
                Category::Declaration
            }
            _ if assertion_pattern().is_match(&head) => Category::Assertion,
            Kind::Expression
                if !variables.writes.is_empty()
                    || regex!(r"^[^(=]*[^(=!]=[^=>]").is_match(&head) =>
            {
                Category::Assignment
            }
            Kind::Expression => Category::Call,
            _ => Category::Other,
        }
    }

    /// Whether a statement fails whenever it is reached, as `fail()` does.
    pub fn always_fails(&self, id: StatementId) -> bool {
        bare_failure_pattern().is_match(&self.head(id))
    }

    /// Whether a statement expects an error of the code in it, as `assertThrows` does, or a `try`
    /// that fails outright unless a handler is reached.
    pub fn expects_error(&self, id: StatementId) -> bool {
        if self.program[id].kind == Kind::Try {
            let mut inner = self.children(Some(id));
            let fails = |id| {
                self.always_fails(id)
                    && (self.program[id].kind != Kind::Throw || self.head(id).contains("Assert"))
            };
            return inner.any(|id| !self.program[id].in_handler && fails(id));
        }
        let head = self.head(id);
        let is_assigned = self.category(id) == Category::Declaration;
        match head.split_once('=').filter(|_| is_assigned) {
            Some((_, value)) => {
                assertion_pattern().is_match(value.trim())
                    && expects_error_pattern().is_match(value)
            }
            None => assertion_pattern().is_match(&head) && expects_error_pattern().is_match(&head),
        }
    }
}
