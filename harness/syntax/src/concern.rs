//! Statements that serve the program as a whole, which tests seldom check.

use regex::{Regex, regex};
use serde::Serialize;

/// A duty that runs across a program's features, told from a statement's form and names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Concern {
    /// It writes to a log or to standard error.
    Logging,
    /// It throws, or stands in a handler.
    ExceptionHandling,
    /// It registers or notifies listeners.
    Notification,
    /// It is an assignment in a constructor.
    Initialisation,
}

fn logging_pattern() -> &'static Regex {
    regex!(
        r"(?x)
        (?i: (^|[._:]) (log|logger|logging|tracing|syslog) (_\w+ | \(\))? (\.|->|::|!?\() )
        | [a-z](Log|Logger)(\(\))?\. | ^(LOG|log)[A-Z_]\w*\( | ^Logger\.
        | ^(System\.err|Console\.Error|Debug|Trace|warnings|sys\.stderr)\. | \.printStackTrace\(
        | ^(std::)?(cerr|clog)\b | ^(perror\(|fprintf\(\s*stderr)
        | ^(trace|debug|info|warn|error|eprintln)!"
    )
}

fn notification_pattern() -> &'static Regex {
    regex!(r"(^|[._>])(fire|notify|Notify)([A-Z_]\w*)?\(|(?i:listener|observer|subscriber)")
}

impl Concern {
    /// The concern that the names in an expression statement show.
    pub(crate) fn of_call(text: &str) -> Option<Self> {
        if text.starts_with("fprintf") && logging_pattern().is_match(text) {
            return Some(Self::Logging);
        }
        // Arguments and assigned values say nothing about what the statement is for.
        let has_arguments = |at: usize| !text[at..].starts_with("().");
        let mut marks = text.match_indices(['(', '=']).map(|(at, _)| at);
        let end = marks
            .find(|&at| has_arguments(at))
            .map_or(text.len(), |at| at + 1);
        let (callee, is_call) = (&text[..end], !text[..end].ends_with('='));
        if is_call && logging_pattern().is_match(callee) {
            Some(Self::Logging)
        } else {
            notification_pattern()
                .is_match(callee)
                .then_some(Self::Notification)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn concerns_come_from_the_callee_alone() {
        let logging = [
            "LOG.fine(x);",
            "self._logger.debug(x)",
            "getLog().info(x);",
            "log_error(x);",
            "fprintf(stderr, x);",
            "std::cerr << x;",
            "log::warn!(x);",
            "e.printStackTrace();",
        ];
        for text in logging {
            assert_eq!(Concern::of_call(text), Some(Concern::Logging), "{text}");
        }
        for text in [
            "support.fireChange();",
            "listeners.add(l);",
            "self._notify(x)",
        ] {
            assert_eq!(
                Concern::of_call(text),
                Some(Concern::Notification),
                "{text}"
            );
        }
        for text in [
            "catalog.add(x);",
            "y = Math.log(x);",
            "login(x);",
            "put(listener);",
            "fprintf(f, x);",
        ] {
            assert_eq!(Concern::of_call(text), None, "{text}");
        }
    }
}
