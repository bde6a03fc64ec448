//! Values inside the script of `sh -c`, quoted for the place where they stand. The rules are those
//! of POSIX's Shell Command Language, 2.2 and 2.6.

use regex::regex;

const SHELLS: [&str; 7] = ["sh", "bash", "dash", "ash", "ksh", "mksh", "zsh"];

/// The numbers of the words that a shell takes for its script: the first operand after `-c`.
pub(super) fn scripts(words: &[String]) -> Vec<usize> {
    let is_shell = |word: &str| SHELLS.contains(&word.rsplit('/').next().unwrap_or(word));
    let script = |shell: usize| {
        let (mut number, mut has_c) = (shell + 1, false);
        while let Some(option) = words
            .get(number)
            .filter(|word| word.starts_with(['-', '+']))
        {
            let is_short = !option.starts_with("--");
            has_c |= is_short && option.contains('c');
            let has_value = (is_short && option.ends_with(['o', 'O']))
                || ["--rcfile", "--init-file"].contains(&option.as_str());
            number += 1 + usize::from(has_value);
        }
        has_c.then_some(number)
    };
    let shells = (0..words.len()).filter(|&number| is_shell(&words[number]));
    shells.filter_map(script).collect()
}

/// What is open at some point of a script.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Single,
    Double,
    /// `(` or `$(`, in which quoting starts anew.
    Parenthesis,
    /// Something with rules of its own, up to this character.
    Special(char),
}

/// The text that makes `words` arrive as they are, after the part `before` of a script. In quotes
/// they become one word. There is none where no quoting is safe.
pub(super) fn quoted(before: &str, words: &[&str]) -> Option<String> {
    if words
        .iter()
        .all(|word| regex!(r"^[\w@%+:,./-]+$").is_match(word))
    {
        return Some(words.join(" "));
    }
    let in_single = |text: &str| text.replace('\'', r"'\''");
    let open = open_after(before)?;
    if open.iter().any(|open| matches!(open, Open::Special(_))) {
        return None;
    }
    Some(match open.last() {
        Some(Open::Single) => in_single(&words.join(" ")),
        Some(Open::Double) => format!("\"'{}'\"", in_single(&words.join(" "))),
        _ => Vec::from_iter(words.iter().map(|word| format!("'{}'", in_single(word)))).join(" "),
    })
}

/// None after an escape or a `$`, in a here-document, and in a command that a shell will read again.
fn open_after(script: &str) -> Option<Vec<Open>> {
    let (mut open, mut characters) = (Vec::new(), script.char_indices());
    // Where the command under way starts, and which documents have been announced.
    let (mut command, mut documents) = (0, Vec::new());
    while let Some((at, character)) = characters.next() {
        let (inner, before, rest) = (open.last().copied(), &script[..at], &script[at..]);
        let is_bare = matches!(inner, None | Some(Open::Parenthesis));
        match (inner, character) {
            (Some(Open::Single), '\'') | (Some(Open::Double), '"') => drop(open.pop()),
            (Some(Open::Single), _) => {}
            (_, '\\') => drop(characters.next()?),
            (Some(Open::Special(end)), _) if character == end => drop(open.pop()),
            (Some(Open::Special(_)), _) => {}
            (_, '$') if rest.len() == 1 => return None,
            (_, '`') => open.push(Open::Special('`')),
            (_, '{') if before.ends_with('$') => open.push(Open::Special('}')),
            (_, '(') if rest.starts_with("((") => open.push(Open::Special(')')),
            (_, '(') if is_bare || before.ends_with('$') => open.push(Open::Parenthesis),
            _ if !is_bare => {}
            (Some(_), ')') => drop(open.pop()),
            (_, '\'') if before.ends_with('$') => open.push(Open::Special('\'')),
            (_, '\'') => open.push(Open::Single),
            (_, '"') => open.push(Open::Double),
            (_, '#') if before.is_empty() || before.ends_with([' ', '\t', '\n', ';']) => {
                open.push(Open::Special('\n'));
            }
            (_, '<') if !before.ends_with('<') => {
                let end = regex!(r#"^<<-?\s*\\?['"]?([^\s'"<;&|)]+)"#).captures(rest);
                documents.extend(end.map(|end| end[1].to_owned()));
            }
            (_, ';' | '&' | '|' | '\n') => {
                command = at + 1;
                for end in documents.extract_if(.., |_| character == '\n') {
                    let mut line = String::new();
                    while !line.ends_with('\n') || line.trim() != end {
                        if line.ends_with('\n') {
                            line.clear();
                        }
                        line.push(characters.next()?.1);
                    }
                }
            }
            _ => {}
        }
    }
    let is_read_again = regex!(
        r"^\s*eval\s|\b(ba|da|a|k|mk|z)?sh\s+(-\S+\s+)*-\w*c\w*\s+(\S*|'[^']*|\x22[^\x22]*)$"
    );
    (!is_read_again.is_match(&script[command..])).then_some(open)
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn a_real_shell_gets_each_value_as_it_is() {
        let values = [
            "a b",
            "$(echo hi)",
            "it's \"x\"",
            "`id` \\ $HOME *",
            "a\n#b;",
            "x=~",
        ];
        for (before, after) in [
            ("printf %s ", ""),
            ("printf %s \"", "\""),
            ("printf %s '", "'"),
            ("printf %s \"$(printf %s \"", "\")\""),
            ("# it's\n: \\' \"'\" ${X:-\\'} $((1)); printf %s ", ""),
            (": <<END\n'\nEND\nprintf %s ", ""),
        ] {
            for value in values {
                let script = format!("{before}{}{after}", quoted(before, &[value]).unwrap());
                let output = Command::new("sh").args(["-c", &script]).output().unwrap();
                assert_eq!(String::from_utf8_lossy(&output.stdout), value, "{script}");
            }
        }
    }

    #[test]
    fn only_plain_words_stand_where_no_quoting_is_safe() {
        for before in [
            "echo `a ",
            "cat <<END\n",
            "eval ",
            "a; sh -c 'b ",
            "echo ${a:-",
            "a # ",
        ] {
            assert_eq!(quoted(before, &["$(echo hi)"]), None, "{before}");
            assert_eq!(quoted(before, &["a.py::b"]).unwrap(), "a.py::b");
        }
    }

    #[test]
    fn a_script_follows_the_options_of_a_shell() {
        for (command, expected) in [
            ("env A=1 /bin/bash -eo pipefail -c script a", &[6][..]),
            ("sh -ec script", &[2]),
            ("sh run.sh -c a", &[]),
            ("python3 -c code", &[]),
        ] {
            assert_eq!(
                scripts(&shlex::split(command).unwrap()),
                expected,
                "{command}"
            );
        }
    }
}
