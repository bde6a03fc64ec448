//! The combinations of a sweep: lists and ranges, less the exclusions, all of them or a sample.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use reprise_document::{Problem, deserialize, unknown};
use reprise_frame::Cell;
use reprise_trial::Row;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::frames::is_reserved;
use crate::keys::{Keys, Variant};

const MAX_CONFIGURATIONS: usize = 1_000_000;

/// A list of values, or a range.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
#[schemars(with = "Written")]
pub(crate) struct Values(Vec<Value>);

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

/// For each swept parameter, the position of its value.
type Point = Vec<usize>;

pub(crate) struct Space<'a> {
    sweep: &'a IndexMap<String, Values>,
    exclusions: &'a [Row],
    sample: Option<Vec<Point>>,
}

/// Whether `value` is `wanted`, or among its items.
fn is_among(value: &Value, wanted: &Value) -> bool {
    let is = |wanted: &Value| {
        value.is_boolean() == wanted.is_boolean() && Cell::from(value) == Cell::from(wanted)
    };
    is(wanted) || wanted.as_array().is_some_and(|items| items.iter().any(is))
}

impl<'a> Space<'a> {
    pub(crate) fn new(keys: &'a Keys) -> Result<Self, Problem> {
        check_sweep(keys)?;
        check_exclusions(keys)?;
        let mut space = Self {
            sweep: &keys.sweep,
            exclusions: &keys.exclude,
            sample: None,
        };
        space.sample = keys
            .sample
            .map(|size| space.draw(size.get(), keys.seed.unwrap_or(1)));
        Ok(space)
    }

    /// Distinct points that not every variant excludes. A larger sample holds the smaller ones.
    fn draw(&self, size: usize, seed: u64) -> Vec<Point> {
        let lengths = || self.sweep.values().map(|Values(values)| values.len());
        let all = lengths().fold(1, usize::saturating_mul);
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let (mut seen, mut drawn) = (HashSet::new(), Vec::new());
        while drawn.len() < size && seen.len() < all.min(4 * MAX_CONFIGURATIONS) {
            let point: Point = lengths()
                .map(|n| random.random_range(0..n as u32) as usize)
                .collect();
            let everyone = Variant::default();
            if seen.insert(point.clone())
                && !self.is_excluded(&self.values(&point, &everyone, |_| true), "")
            {
                drawn.push(point);
            }
        }
        drawn.sort();
        drawn
    }

    /// The swept values of each of a variant's configurations. It ignores what it does not take.
    pub(crate) fn points(&self, variant: &Variant, takes: &impl Fn(&str) -> bool) -> Vec<Row> {
        let is_free: Vec<_> = self
            .sweep
            .keys()
            .map(|name| takes(name) && !variant.params.contains_key(name))
            .collect();
        let points: IndexSet<Point> = match &self.sample {
            Some(sample) => {
                let own = |point: &Point| {
                    point
                        .iter()
                        .zip(&is_free)
                        .map(|(&i, &is_free)| if is_free { i } else { 0 })
                        .collect()
                };
                sample.iter().map(own).collect()
            }
            None => {
                let mut points = vec![Point::new()];
                for (Values(values), &is_free) in self.sweep.values().zip(&is_free) {
                    let choices = 0..if is_free { values.len() } else { 1 };
                    let longer = |point: &Point| {
                        choices
                            .clone()
                            .map(|i| [point, &[i][..]].concat())
                            .collect::<Vec<_>>()
                    };
                    points = points.iter().flat_map(longer).collect();
                }
                points.into_iter().collect()
            }
        };
        let rows = points
            .iter()
            .map(|point| self.values(point, variant, takes));
        rows.filter(|row| !self.is_excluded(row, &variant.name))
            .collect()
    }

    fn values(&self, point: &Point, variant: &Variant, takes: impl Fn(&str) -> bool) -> Row {
        let entry = |((name, Values(values)), &i): ((&String, &Values), &usize)| {
            let value = variant
                .params
                .get(name)
                .or(takes(name).then(|| &values[i]))?;
            Some((name.clone(), value.clone()))
        };
        self.sweep.iter().zip(point).filter_map(entry).collect()
    }

    fn is_excluded(&self, values: &Row, variant: &str) -> bool {
        let holds = |(name, wanted): (&String, &Value)| match name.as_str() {
            "variant" => is_among(&variant.into(), wanted),
            _ => values
                .get(name)
                .is_some_and(|value| is_among(value, wanted)),
        };
        self.exclusions
            .iter()
            .any(|exclusion| exclusion.iter().all(holds))
    }
}

fn check_sweep(keys: &Keys) -> Result<(), Problem> {
    let variants = keys.variant.len().max(1);
    let most = keys.sample.map_or(usize::MAX, usize::from);
    let mut size = 1_usize;
    for (name, Values(values)) in &keys.sweep {
        let mut seen = HashSet::new();
        size = size.saturating_mul(values.len());
        let message = if is_reserved(name) {
            format!("the parameter `{name}` clashes with a fixed column of the results; rename it")
        } else if keys.params.contains_key(name) {
            format!("`{name}` is in both [params] and [sweep]; keep one")
        } else if values.is_empty() {
            format!("the sweep of `{name}` has no values")
        } else if let Some(value) = values
            .iter()
            .find(|v| !seen.insert((v.is_boolean(), Cell::from(*v))))
        {
            format!("the sweep of `{name}` has {value} twice; use `repetitions` to repeat trials")
        } else if size.min(most).saturating_mul(variants) > MAX_CONFIGURATIONS {
            format!(
                "the sweep passes the limit of {MAX_CONFIGURATIONS} combinations; split it, or draw some with `sample`"
            )
        } else {
            continue;
        };
        return Err(Problem::new(&["sweep", name], message));
    }
    Ok(())
}

/// A value that the sweep lacks is let pass, as `--set` and scales narrow sweeps.
fn check_exclusions(keys: &Keys) -> Result<(), Problem> {
    let variants = keys.variant.iter().map(|variant| variant.name.as_str());
    let known = || keys.sweep.keys().map(String::as_str).chain(["variant"]);
    for (i, exclusion) in keys.exclude.iter().enumerate() {
        let here = |key: &str, message| Problem::new(&["exclude", &i.to_string(), key], message);
        if let Some(name) = exclusion
            .keys()
            .find(|name| !known().any(|known| known == *name))
        {
            return Err(here(name, unknown("swept parameter", name, known())));
        }
        let named = exclusion.get("variant").map_or(&[][..], |value| {
            value
                .as_array()
                .map_or(std::slice::from_ref(value), Vec::as_slice)
        });
        let mut named = named.iter().map(|name| Cell::from(name).to_string());
        if let Some(name) = named.find(|name| !variants.clone().any(|known| known == name)) {
            return Err(here("variant", unknown("variant", &name, variants)));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn range(written: Value) -> Result<Value, String> {
        Values::try_from(written).map(|Values(values)| values.into())
    }

    fn points(mut config: Value) -> Vec<Row> {
        config["name"] = "a".into();
        let keys: Keys = deserialize(&config).unwrap();
        Space::new(&keys)
            .unwrap()
            .points(&Variant::default(), &|_| true)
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

    #[test]
    fn a_sample_of_a_vast_space_obeys_exclusions_and_grows_by_adding() {
        let wide = json!({"from": 1, "to": 100_000});
        let sample = |size| {
            points(
                json!({"sample": size, "sweep": {"a": wide, "b": wide, "c": wide, "d": wide, "e": [1, 2, 3]}, "exclude": [{"e": [1, 3]}]}),
            )
        };
        let (small, large) = (sample(20), sample(50));
        assert_eq!((small.len(), large.len()), (20, 50));
        assert!(
            small
                .iter()
                .all(|point| large.contains(point) && point["e"] == 2)
        );
    }

    #[test]
    fn a_sample_larger_than_its_space_is_the_whole_grid() {
        let config =
            json!({"sweep": {"a": [1, 2, 3], "b": ["x", "y"]}, "exclude": [{"a": 2, "b": "y"}]});
        let mut sampled = config.clone();
        sampled["sample"] = 100.into();
        assert_eq!(points(sampled), points(config.clone()));
        assert_eq!(points(config).len(), 5);
    }
}
