//! Conditions, on the tiny language of the searches' tests.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::conditions::Conditions;
use crate::language::fake::Counter;
use crate::language::{Executor, ScenarioSet};
use crate::program::Program;

#[test]
fn a_magnitude_is_the_count_unless_that_is_negative() {
    let counter = Counter::new("magnitude");
    let conditions = Conditions::new(counter.language(), &[]).unwrap();
    let differs = conditions
        .differences(&Program::call(Counter::op("get"), 1))
        .unwrap();
    assert_eq!(conditions.weakest(&differs).unwrap().text, "get() >= 0");
}

#[test]
fn the_weakest_condition_is_safe_and_no_cheaper_safe_one_holds_more_often() {
    let counter = Counter::new("increment");
    let conditions = Conditions::new(counter.language(), &[]).unwrap();
    let mut found = 0;
    for seed in 0..200 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let differs = counter
            .returning()
            .into_iter()
            .filter(|_| rng.random_bool(0.3));
        let differs = ScenarioSet::from_iter(differs);
        let safe = Vec::from_iter(
            conditions
                .all
                .iter()
                .filter(|it| it.holds.shared(&differs) == 0),
        );
        let Some(weakest) = conditions.weakest(&differs) else {
            assert!(safe.is_empty(), "seed {seed}");
            continue;
        };
        found += 1;
        assert_eq!(weakest.holds.shared(&differs), 0, "seed {seed}");
        let mut cheaper = safe.iter().filter(|it| it.cost <= weakest.cost);
        assert!(
            cheaper.all(|it| it.holds.count() <= weakest.holds.count()),
            "seed {seed}"
        );
    }
    assert!(found > 50);
}
