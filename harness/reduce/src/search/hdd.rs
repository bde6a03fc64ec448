//! The searches of Christi, Groce and Gopinath, "Resource Adaptation via Test-Based Software
//! Minimization", SASO 2017: Misherghi and Su's HDD* turned upside down, and a greedy pass.
//! With the levels in the other order, the first is HDD* itself.

use reprise_syntax::{StatementId, Tree};

use super::{Halt, Oracle, Search};

/// Statements by level, the deepest level first, and later statements before earlier ones.
pub(crate) fn levels(
    tree: &impl Tree,
    statements: impl IntoIterator<Item = StatementId>,
) -> Vec<Vec<StatementId>> {
    let mut statements: Vec<_> = statements.into_iter().collect();
    statements.sort_by_key(|&id| std::cmp::Reverse((tree.depth(id), id)));
    statements
        .chunk_by(|&a, &b| tree.depth(a) == tree.depth(b))
        .map(<[_]>::to_vec)
        .collect()
}

impl<O: Oracle, T: Tree> Search<'_, O, T> {
    /// Delta debugging on each level, then passes until one changes nothing. So no single one of
    /// the statements can be removed from the result.
    pub fn hdd_star(&mut self, levels: &[Vec<StatementId>]) -> Result<(), Halt> {
        let mut changed = false;
        for level in levels {
            changed |= self.ddmin(level)?;
        }
        // By now so little can go that larger chunks would only be rejected.
        while changed {
            changed = self.greedy(levels)?;
        }
        Ok(())
    }

    /// One pass, one statement at a time. Says whether any went.
    pub fn greedy(&mut self, levels: &[Vec<StatementId>]) -> Result<bool, Halt> {
        self.sweep(&levels.concat(), 1)
    }

    /// Tries to remove halves, then quarters, and so on down to single statements.
    pub fn ddmin(&mut self, level: &[StatementId]) -> Result<bool, Halt> {
        let mut size = self.left(level).len();
        let mut changed = false;
        while size > 0 {
            size = size.min(self.left(level).len()).div_ceil(2).max(1);
            changed |= self.sweep(level, size)?;
            if size == 1 {
                break;
            }
        }
        Ok(changed)
    }
}

#[cfg(test)]
mod tests {
    use std::hash::{DefaultHasher, Hash, Hasher};

    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;
    use reprise_syntax::{Program, Statements};

    use super::*;

    /// Accepts a pseudo-random share of all variants, with no regard to each other: the worst case.
    struct Arbitrary<'a> {
        program: &'a Program,
        seed: u64,
        asked: usize,
    }

    impl Arbitrary<'_> {
        fn accepts(&self, variant: &Statements) -> bool {
            let mut hasher = DefaultHasher::new();
            (self.seed, variant).hash(&mut hasher);
            variant.is_empty() || hasher.finish() % 100 < self.seed % 40
        }
    }

    impl Oracle for Arbitrary<'_> {
        fn first_accepted(
            &mut self,
            base: &Statements,
            candidates: &[&[StatementId]],
        ) -> Result<Option<usize>, Halt> {
            let first = candidates
                .iter()
                .position(|more| self.accepts(&self.program.removing(base, more)));
            self.asked += first.map_or(candidates.len(), |first| first + 1);
            Ok(first)
        }
    }

    fn block(random: &mut ChaCha8Rng, depth: usize) -> String {
        let statement = |_| match depth > 0 && random.random_bool(0.4) {
            true => format!(
                "if (p) {{ {} }}",
                block(&mut ChaCha8Rng::seed_from_u64(random.random()), depth - 1)
            ),
            false => "a();".to_owned(),
        };
        (0..4).map(statement).collect()
    }

    fn program(body: &str) -> Program {
        let mut program = Program::default();
        program
            .add("a.c", format!("void f() {{ {body} }}").into_bytes())
            .unwrap();
        program
    }

    #[test]
    fn hdd_star_is_one_minimal_and_both_searches_are_accepted() {
        for seed in 0..300 {
            let program = program(&block(&mut ChaCha8Rng::seed_from_u64(seed), 3));
            let levels = levels(&program, program.ids());
            let mut oracle = Arbitrary {
                program: &program,
                seed,
                asked: 0,
            };
            let mut search = Search::new(&program, &mut oracle);
            search.greedy(&levels).unwrap();
            assert!(search.oracle.accepts(&search.removed), "seed {seed}");

            let mut search = Search::new(&program, &mut oracle);
            search.hdd_star(&levels).unwrap();
            assert!(search.oracle.accepts(&search.removed), "seed {seed}");
            for id in search.left(&levels.concat()) {
                assert!(
                    !search
                        .oracle
                        .accepts(&program.removing(&search.removed, &[id])),
                    "seed {seed}"
                );
            }
        }
    }

    #[test]
    fn the_deepest_and_latest_statement_comes_first() {
        let program = program("a(); if (p) { b(); c(); } d();");
        let order: Vec<_> = levels(&program, program.ids())
            .concat()
            .iter()
            .map(|id| id.index())
            .collect();
        assert_eq!(order, [3, 2, 4, 1, 0]);
    }

    #[test]
    fn a_minimal_program_costs_about_two_candidates_a_statement() {
        let program = program(&"a();".repeat(1024));
        let mut oracle = Arbitrary {
            program: &program,
            seed: 0,
            asked: 0,
        };
        Search::new(&program, &mut oracle)
            .hdd_star(&levels(&program, program.ids()))
            .unwrap();
        assert_eq!(oracle.asked, 2046);
    }
}
