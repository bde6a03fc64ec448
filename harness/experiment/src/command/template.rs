//! `{name}` in the words of a command.

use reprise_trial::Result;
use serde_json::Value;

/// Fills in a word's placeholders. A word that is only the name of a list becomes its items.
/// What is filled in is never read again as a template.
pub(super) fn expand(word: &str, value: &dyn Fn(&str) -> Result<Value>) -> Result<Vec<String>> {
    let mut expanded = String::new();
    let mut rest = word;
    while let Some(at) = rest.find(['{', '}']) {
        expanded.push_str(&rest[..at]);
        rest = &rest[at..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            expanded.push_str(&rest[..1]);
            rest = &rest[2..];
            continue;
        }
        let Some((name, after)) = rest
            .strip_prefix('{')
            .and_then(|inner| inner.split_once('}'))
        else {
            return Err(format!(
                "`{word}` has a lone brace; write {{{{ and }}}} for literal braces"
            )
            .into());
        };
        match value(name)? {
            Value::Array(items) if word.len() == name.len() + 2 => {
                return Ok(items.iter().map(text).collect());
            }
            value => expanded.push_str(&text(&value)),
        }
        rest = after;
    }
    Ok(vec![expanded + rest])
}

fn text(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn words(word: &str) -> Result<Vec<String>> {
        let values = json!({"n": 3, "braced": "{n} $(x)", "flags": ["-a", 1]});
        expand(word, &|name| Ok(values[name].clone()))
    }

    #[test]
    fn fills_placeholders_once_and_keeps_doubled_braces() {
        assert_eq!(words("{{\"n\": {n}}}").unwrap(), ["{\"n\": 3}"]);
        assert_eq!(words("é{braced}").unwrap(), ["é{n} $(x)"]);
        assert_eq!(words("").unwrap(), [""]);
    }

    #[test]
    fn a_list_alone_becomes_several_words() {
        assert_eq!(words("{flags}").unwrap(), ["-a", "1"]);
        assert_eq!(words("x={flags}").unwrap(), ["x=[\"-a\",1]"]);
    }

    #[test]
    fn a_lone_brace_is_refused() {
        assert!(words("{n").is_err());
        assert!(words("n}").is_err());
    }
}
