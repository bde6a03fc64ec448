//! Random draws that are the same on every machine.

use rand::{Rng, SeedableRng};

pub(crate) type Random = rand_chacha::ChaCha8Rng;

/// Each use of a seed has draws of its own, so that one does not disturb another.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Profile,
    Strategy,
    Sample,
    Mutants,
}

pub(crate) fn generator(seed: u64, purpose: Purpose) -> Random {
    let mut random = Random::seed_from_u64(seed);
    random.set_stream(purpose as u64);
    random
}

/// Draws numbers in proportion to weights that change, both in logarithmic time.
pub(crate) struct Lottery {
    /// A binary tree: node `i` is the sum of nodes `2i` and `2i + 1`, and the weights are the leaves.
    sums: Vec<f64>,
}

impl Lottery {
    pub fn new(weights: impl ExactSizeIterator<Item = f64>) -> Self {
        let mut lottery = Self {
            sums: vec![0.0; 2 * weights.len().next_power_of_two()],
        };
        weights
            .enumerate()
            .for_each(|(number, weight)| lottery.set(number, weight));
        lottery
    }

    pub fn set(&mut self, number: usize, weight: f64) {
        let mut node = self.sums.len() / 2 + number;
        self.sums[node] = weight;
        while node > 1 {
            node /= 2;
            self.sums[node] = self.sums[2 * node] + self.sums[2 * node + 1];
        }
    }

    pub fn total(&self) -> f64 {
        self.sums[1]
    }

    /// Nothing if all weights are zero.
    pub fn draw(&self, random: &mut Random) -> Option<usize> {
        let leaves = self.sums.len() / 2;
        let (mut node, mut ticket) = (1, random.random::<f64>() * self.total());
        while node < leaves {
            node *= 2;
            if ticket >= self.sums[node] && self.sums[node + 1] > 0.0 {
                ticket -= self.sums[node];
                node += 1;
            }
        }
        (self.total() > 0.0).then_some(node - leaves)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_follow_the_weights_of_the_moment() {
        let (mut lottery, mut random) = (
            Lottery::new([5.0, 1.0, 3.0].into_iter()),
            generator(1, Purpose::Strategy),
        );
        lottery.set(0, 0.0);
        let mut drawn = [0; 3];
        (0..4000).for_each(|_| drawn[lottery.draw(&mut random).unwrap()] += 1);
        assert!(
            drawn[0] == 0 && (900..1100).contains(&drawn[1]),
            "{drawn:?}"
        );
        assert_eq!(Lottery::new([0.0].into_iter()).draw(&mut random), None);
    }
}
