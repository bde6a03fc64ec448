//! The words of a user's command, and how values take the place of `{tests}`, `{file}` and `{report}`.

use regex::{Regex, regex};

use super::shell;
use crate::Error;

/// A name, and perhaps what joins its values: `{tests:,}`.
fn placeholder() -> &'static Regex {
    regex!(r"\{(tests|file|report)(?::([^{}]+))?\}")
}

/// The values of each placeholder, by its name. Any other stays as it is written.
pub(super) type Values<'a> = [(&'a str, &'a [&'a str])];

#[derive(Debug)]
pub(crate) struct CommandLine(Vec<String>);

impl CommandLine {
    /// Splits a command as a shell would.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let Some(words) = shlex::split(text).filter(|words| !words.is_empty()) else {
            return Err(Error::Setup(
                "the test command is empty, or a quote in it is not closed".to_owned(),
            ));
        };
        let is_operator = |word: &&String| ["&&", "||", "|", ";", ">"].contains(&word.as_str());
        if let Some(word) = words.iter().find(is_operator) {
            return Err(Error::Setup(format!(
                "the test command runs with no shell; for `{word}`, write sh -c '…'"
            )));
        }
        Ok(Self(words))
    }

    pub(super) fn words_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.0.iter_mut()
    }

    pub(super) fn has(&self, name: &str) -> bool {
        let mut found = self
            .0
            .iter()
            .flat_map(|word| placeholder().captures_iter(word));
        found.any(|found| &found[1] == name)
    }

    /// Whether a test's name would be the start of an argument somewhere.
    pub(super) fn starts_a_word_with_tests(&self) -> bool {
        let pattern = regex!(r#"(^|\s)['"]?\{tests[:}]"#);
        self.0.iter().any(|word| pattern.is_match(word))
    }

    /// The program and its arguments.
    pub(super) fn filled(&self, values: &Values) -> Result<(String, Vec<String>), Error> {
        let (scripts, mut words) = (shell::scripts(&self.0), Vec::new());
        for (number, word) in self.0.iter().enumerate() {
            match values
                .iter()
                .find(|(name, _)| *word == format!("{{{name}}}"))
            {
                Some((_, items)) => words.extend(items.iter().map(|item| item.to_string())),
                None => words.push(fill(word, values, scripts.contains(&number))?),
            }
        }
        if let Some(word) = words.iter().find(|word| word.contains('\0')) {
            return Err(Error::Setup(format!(
                "no program can be given {word:?}, which holds a NUL"
            )));
        }
        let mut words = words.into_iter();
        Ok((words.next().unwrap_or_default(), words.collect()))
    }
}

fn fill(word: &str, values: &Values, is_script: bool) -> Result<String, Error> {
    let (mut filled, mut copied) = (String::new(), 0);
    for found in placeholder().captures_iter(word) {
        let Some(&(_, items)) = values.iter().find(|(name, _)| *name == &found[1]) else {
            continue;
        };
        let (place, separator) = (found.get_match(), found.get(2));
        let joined = items.join(separator.map_or(" ", |separator| separator.as_str()));
        let value = match separator {
            _ if !is_script || items.is_empty() => Some(joined.clone()),
            Some(_) => shell::quoted(&word[..place.start()], &[&joined]),
            None => shell::quoted(&word[..place.start()], items),
        };
        filled += &word[copied..place.start()];
        filled += &value.ok_or_else(|| {
            Error::Setup(format!(
                "`{joined}` cannot be quoted where {0} stands in the script; give it as an argument, as in sh -c '… \"$@\"' sh {0}",
                &found[0]
            ))
        })?;
        copied = place.end();
    }
    Ok(filled + &word[copied..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_quoted_only_in_a_script() {
        let values = [("tests", &["a", "b; {file}"][..]), ("file", &["x y.c"][..])];
        for (command, expected) in [
            ("run {tests}", &["a", "b; {file}"][..]),
            (
                "run --in={file} -k={tests}",
                &["--in=x y.c", "-k=a b; {file}"],
            ),
            ("run -Dtest={tests:,}", &["-Dtest=a,b; {file}"]),
            (
                "sh -c 'cc {file} ${X}' {file}",
                &["-c", "cc 'x y.c' ${X}", "x y.c"],
            ),
            ("sh -c 'run {tests:|}'", &["-c", "run 'a|b; {file}'"]),
        ] {
            let line = CommandLine::parse(command).unwrap();
            assert_eq!(line.filled(&values).unwrap().1, expected, "{command}");
        }
    }
}
