//! A failure's message, without what changes from run to run.

use std::time::{SystemTime, UNIX_EPOCH};

use regex::{Regex, regex};

/// Addresses, temporary paths, lines of source, and the numbers that compilers give out.
fn noise_pattern() -> &'static Regex {
    regex!(
        r#"(?x)
        \bat\ 0x[0-9a-fA-F]+ | \bid='\d+' | [\w;$]@[0-9a-f]{5,8}\b | \$TMPDIR[^\s'"<>)\]]*
        | \$\$Lambda\S* | [A-Za-z]\$\d+ | <local\d+> | __(DisplayClass|AnonStorey)\w+
        | >[a-z]__[0-9A-F_]+ | \[0x[0-9a-f]{5}\]\ in
        | \.(java|py|cs|[cm]?[jt]sx?|go|rs|c|cc|cpp|cxx)(:|:line\ |",\ line\ )\d+(:\d+)?"#
    )
}

/// A number, a time, an identifier or a word is one token, and so is any other character.
fn token_pattern() -> &'static Regex {
    regex!(r"(?s)datetime\([\d, ]+|-?\w+([.:+-]\w+)*|\s+|.")
}

/// Time zones differ by quarters of an hour.
const QUARTER: u64 = 15 * 60;
const JUST_NOW: u64 = 10;

/// The tokens of a message. Those that may be anything are none.
#[derive(Debug, Clone)]
pub(super) struct Template(Vec<Option<String>>);

impl Template {
    /// From a message of a moment ago. A time of day in it may stay the same for several runs.
    pub fn of(message: &str) -> Self {
        let now = SystemTime::now();
        let has_year = message.contains(&humantime::format_rfc3339(now).to_string()[..4]);
        let now = now.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let is_now = |token: &str| {
            let clock = regex!(r"\d\d?:(\d\d):(\d\d)")
                .captures(token)
                .filter(|_| has_year);
            let number = |digits: &str| digits.parse::<u64>().unwrap_or(0);
            let seconds = clock.map(|clock| number(&clock[1]) * 60 + number(&clock[2]));
            seconds.is_some_and(|seconds| now.abs_diff(seconds) % QUARTER <= JUST_NOW)
                || token
                    .get(..10)
                    .is_some_and(|digits| now.abs_diff(number(digits)) <= QUARTER)
        };
        let tokens = tokens(message).into_iter();
        Self(
            tokens
                .map(|token| (!is_now(&token)).then_some(token))
                .collect(),
        )
    }

    /// Lets go of the tokens in which another run differs, and returns them. Returns none if that
    /// run's message has another shape.
    pub fn widen(&mut self, message: &str) -> Option<Vec<String>> {
        let other = Some(tokens(message)).filter(|other| other.len() == self.0.len())?;
        let pairs = self.0.iter_mut().zip(other);
        Some(
            pairs
                .filter_map(|(own, other)| own.take_if(|own| *own != other))
                .collect(),
        )
    }

    pub fn matches(&self, message: &str) -> bool {
        let other = tokens(message);
        let agrees =
            |(own, other): (&Option<String>, &String)| own.as_ref().is_none_or(|own| own == other);
        other.len() == self.0.len() && self.0.iter().zip(&other).all(agrees)
    }
}

fn tokens(message: &str) -> Vec<String> {
    let message = noise_pattern().replace_all(message, "_");
    let tokens = token_pattern().find_iter(&message);
    tokens.map(|token| token.as_str().to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_paths_and_the_present_time_are_ignored() {
        let now = humantime::format_rfc3339_seconds(SystemTime::now());
        for (first, second) in [
            ("<Cart object at 0x7f01>", "<Cart object at 0x7e99a>"),
            ("was shop.Cart@1b6d3586", "was shop.Cart@4554617"),
            (
                "at T.<Cast>m__19 () [0x00006] in T.cs:80",
                "at T.<Cast>m__0 () [0x00001] in T.cs:9",
            ),
            ("no '$TMPDIR/pytest-0/a'", "no '$TMPDIR/pytest-12/a'"),
            (&format!("late at {now}"), "late at 2099-01-01T00:00:00Z"),
        ] {
            assert!(Template::of(first).matches(second), "{first}");
        }
    }

    #[test]
    fn values_are_not() {
        for (first, second) in [
            ("expected 3 but was 4", "expected 3 but was -4"),
            ("0xdeadbeef != 0", "0xcafebabe != 0"),
            ("'a b' != ''", "'a  b' != ''"),
            ("cost $5", "cost $6"),
            ("2001-01-01T10:00:00Z", "2001-01-01T10:00:01Z"),
        ] {
            assert!(!Template::of(first).matches(second), "{first}");
        }
    }

    #[test]
    fn only_what_changed_between_runs_is_let_go() {
        let mut template = Template::of("took 0.25 s for 3 items");
        assert_eq!(
            template.widen("took 1e-05 s for 3 items").unwrap(),
            ["0.25"]
        );
        assert!(template.matches("took 7 s for 3 items"));
        assert!(!template.matches("took 7 s for 2 items"));
        assert!(template.widen("no items").is_none());
    }
}
