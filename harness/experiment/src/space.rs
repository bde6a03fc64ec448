//! The combinations of a sweep: all of them or a sample, less the exclusions.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use reprise_document::{Problem, unknown};
use reprise_frame::Cell;
use reprise_trial::Row;
use serde_json::Value;

use crate::frames::is_reserved;
use crate::keys::{Keys, Variant};
use crate::values::Values;

pub(crate) const MAX_CONFIGURATIONS: usize = 1_000_000;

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
    use reprise_document::deserialize;
    use serde_json::json;

    use super::*;

    fn points(mut config: Value) -> Vec<Row> {
        config["name"] = "a".into();
        let keys: Keys = deserialize(&config).unwrap();
        Space::new(&keys)
            .unwrap()
            .points(&Variant::default(), &|_| true)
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
