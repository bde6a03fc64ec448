//! The outcome that a tool prints as its last line.

use regex::{Captures, regex};
use reprise_trial::{Outcome, Row};
use serde_json::Value;

/// Deeper objects are kept as JSON text.
const MAX_DEPTH: usize = 4;

/// How earlier releases marked a trial whose metrics one NaN had cost it.
pub(crate) const LOST_TO_NAN: &str = "the last line looks like JSON but is not, so it gave no metrics; \
    print one object on one line, with double quotes, and null for NaN";

/// A JSON object, and whether it had numbers that JSON lacks. Those become null, whether they are
/// spelled as Python, R or C prints them, or are too large.
pub(super) fn parse(text: &str) -> Option<(Row, bool)> {
    if let Ok(object) = serde_json::from_str(text) {
        return Some((object, false));
    }
    let token = regex!(r#""(?:[^"\\]|\\.)*"|[-+.\w]+"#);
    let finite = token.replace_all(text, |found: &Captures| match found[0].parse::<f64>() {
        Ok(number) if !number.is_finite() => "null".to_owned(),
        _ => found[0].to_owned(),
    });
    Some((serde_json::from_str(&finite).ok()?, true))
}

pub(super) fn read(output: &str) -> Outcome {
    let mut outcome = Outcome::default();
    let mut lines = output
        .trim_start_matches('\u{feff}')
        .trim_end()
        .rsplit(['\n', '\r']);
    let last = lines.next().unwrap_or_default().trim();
    let object = match parse(last) {
        Some((object, had_unknown)) => {
            let warning = "a value was NaN or infinite, and counts as unknown";
            outcome
                .warnings
                .extend(had_unknown.then(|| warning.to_owned()));
            object
        }
        None if last.starts_with('{') || last.ends_with('}') => {
            let warning = "the last line looks like JSON but is not, so it gave no metrics; \
                           print one object on one line, with double quotes";
            outcome.warnings.push(warning.to_owned());
            return outcome;
        }
        None => return outcome,
    };
    for (name, value) in flatten(object, 1) {
        match value {
            Value::Array(items) if items.iter().all(Value::is_object) => {
                let rows = items.into_iter().filter_map(|item| match item {
                    Value::Object(row) => Some(flatten(row, 1)),
                    _ => None,
                });
                outcome.observations.insert(name, rows.collect());
            }
            value => drop(outcome.metrics.insert(name, value)),
        }
    }
    outcome
}

/// The JSON object that ends the output. It starts a line, and may take several.
pub(super) fn answer(output: &str) -> Result<Value, &'static str> {
    let output = output.trim_start_matches('\u{feff}');
    let last_start = output.rfind("\n{").unwrap_or(0);
    [output, &output[last_start..]]
        .into_iter()
        .find_map(parse)
        .map(|(object, _)| Value::Object(object))
        .ok_or("the tool's output does not end with a JSON object")
}

/// Turns `{"time": {"user": 1}}` into `{"time.user": 1}`.
fn flatten(object: Row, depth: usize) -> Row {
    let mut flat = Row::new();
    for (name, value) in object {
        match value {
            Value::Object(inner) if depth < MAX_DEPTH => {
                let inner = flatten(inner, depth + 1).into_iter();
                flat.extend(inner.map(|(key, value)| (format!("{name}.{key}"), value)));
            }
            value => drop(flat.insert(name, value)),
        }
    }
    flat
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_last_line_gives_metrics_and_observations() {
        let outcome = read(
            "{\"early\": 1}\r\n{\"a\": {\"b\": 2}, \"list\": [1], \"rows\": [{\"x\": 1}]}\r\n\r\n",
        );
        assert_eq!(json!(outcome.metrics), json!({"a.b": 2, "list": [1]}));
        assert_eq!(json!(outcome.observations), json!({"rows": [{"x": 1}]}));
    }

    #[test]
    fn a_number_that_json_lacks_is_null_for_that_value_alone() {
        for word in [
            "NaN",
            "Infinity",
            "-Infinity",
            "-nan",
            "inf",
            "Inf",
            "1e999",
        ] {
            let line = format!(
                r#"{{"a": {word}, "NaN": "\" {word}", "b": -1e3, "r": [{{"x": {word}}}]}}"#
            );
            let outcome = read(&line);
            let kept = json!({"a": null, "NaN": format!("\" {word}"), "b": -1000.0});
            assert_eq!(json!(outcome.metrics), kept);
            assert_eq!(json!(outcome.observations), json!({"r": [{"x": null}]}));
            assert_eq!(answer(&line).unwrap()["b"], -1000.0);
        }
    }

    #[test]
    fn an_answer_may_follow_other_output_and_take_several_lines() {
        for output in [
            "{\"a\": [{}]}",
            "{ log\n{\n  \"a\": [\n  {}]\n}\n",
            "{\"a\": [\n{}]}",
        ] {
            assert_eq!(answer(output), Ok(json!({"a": [{}]})), "{output}");
        }
        assert!(answer("{\"a\": 1}\ndone").is_err());
    }

    #[test]
    fn other_output_gives_nothing_and_near_misses_give_a_warning() {
        assert_eq!(read("{\"a\": 1}\ndone\n"), Outcome::default());
        for output in ["{'a': 1}", "{\"a\": Nancy}", "{\n \"a\": 1\n}"] {
            assert_eq!(read(output).warnings.len(), 1, "{output}");
        }
    }
}
