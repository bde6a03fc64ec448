//! The values of one swept parameter.

use reprise_document::deserialize;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::space::MAX_CONFIGURATIONS;

/// A list of values, or a range.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
#[schemars(with = "Written")]
pub(crate) struct Values(pub Vec<Value>);

#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "it only describes `Values` to editors")]
enum Written {
    List(Vec<Value>),
    Range(Range),
}

/// Numbers from `from` up to and including `to`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Range {
    from: f64,
    to: f64,
    /// Added each time; 1 by default.
    step: Option<f64>,
    /// Multiplies each time, in place of a step.
    factor: Option<f64>,
}

impl TryFrom<Value> for Values {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let Some(parts) = value.as_object() else {
            let advice = "expected a list in [brackets], or a range such as { from = 1, to = 9 }";
            return Ok(Self(value.as_array().ok_or(advice)?.clone()));
        };
        let is_whole = parts.values().all(Value::is_i64);
        let Range {
            from,
            to,
            step,
            factor,
        } = deserialize(&value).map_err(|problem| problem.message)?;
        let steps = match (step, factor) {
            (Some(_), Some(_)) => return Err("a range has a `step` or a `factor`, not both".into()),
            (None, None) if !is_whole => return Err("a range of fractions needs a `step`".into()),
            (_, None) => (to - from) / step.unwrap_or(1.0),
            (_, Some(factor)) => (to / from).ln() / factor.ln(),
        };
        if !(steps >= 0.0 && steps.is_finite()) {
            return Err(format!("this range never gets from {from} to {to}"));
        }
        if steps >= MAX_CONFIGURATIONS as f64 {
            return Err(format!(
                "this range passes the limit of {MAX_CONFIGURATIONS} values"
            ));
        }
        let number = |i: i32| {
            let x = factor.map_or(from + f64::from(i) * step.unwrap_or(1.0), |f| {
                from * f.powi(i)
            });
            if is_whole {
                return Value::from(x.round() as i64);
            }
            // Rounded, so that 0.1 + 0.2 is written 0.3 and -0.3 + 3 × 0.1 is 0.
            let size = if factor.is_some() {
                x.abs()
            } else {
                from.abs().max(to.abs())
            };
            let decimals = (12.0 - size.log10().floor()).clamp(0.0, 300.0) as usize;
            Value::from(format!("{x:.decimals$}").parse::<f64>().unwrap_or(x) + 0.0)
        };
        Ok(Self((0..=(steps + 1e-9) as i32).map(number).collect()))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn range(written: Value) -> Result<Value, String> {
        Values::try_from(written).map(|Values(values)| values.into())
    }

    #[test]
    fn ranges_include_their_end_and_are_written_as_people_would() {
        let cases = [
            (json!({"from": 1, "to": 3}), json!([1, 2, 3])),
            (json!({"from": 9, "to": 2, "step": -3}), json!([9, 6, 3])),
            (
                json!({"from": -0.3, "to": 0.3, "step": 0.1}),
                json!([-0.3, -0.2, -0.1, 0.0, 0.1, 0.2, 0.3]),
            ),
            (
                json!({"from": 1, "to": 1000, "factor": 10}),
                json!([1, 10, 100, 1000]),
            ),
            (
                json!({"from": 1e-20, "to": 1e-18, "factor": 10}),
                json!([1e-20, 1e-19, 1e-18]),
            ),
        ];
        for (written, values) in cases {
            assert_eq!(range(written), Ok(values));
        }
    }

    #[test]
    fn endless_and_huge_ranges_are_refused() {
        for written in [
            json!({"from": 1, "to": 3, "step": 0}),
            json!({"from": 3, "to": 1}),
            json!({"from": 0, "to": 8, "factor": 2}),
            json!({"from": 1, "to": 8, "factor": 1}),
            json!({"from": 0.0, "to": 1.0}),
            json!({"from": 0, "to": 4_000_000_000_i64}),
        ] {
            assert!(range(written.clone()).is_err(), "{written}");
        }
    }
}
