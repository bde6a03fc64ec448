//! Makes a new scenario from one of the corpus.

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::comparisons::steer;
use super::dictionary::Dictionary;
use super::literals::Tweaker;
use crate::java::{Literal, OpKind, Ty};
use crate::jvm::Compared;
use crate::lab::Lab;
use crate::program::{Fate, Operand};
use crate::scenario::texts::pick;
use crate::scenario::{Generator, Reshaping, Scenario};

/// Beyond this many steps a set-up only shrinks, unless a comparison asks for more.
const USUAL_STEPS: usize = 30;
const MOST_REPEATS: u64 = 130;

#[derive(Clone, Copy)]
enum Change {
    Tweak,
    Steer,
    /// Another kind of value, or `null`.
    Retype,
    /// An object of the scenario in the place of another.
    Share,
    Delete,
    Repeat,
    Reshape(Reshaping),
}

const CHANGES: [(Change, u32); 17] = [
    (Change::Tweak, 40),
    (Change::Steer, 14),
    (Change::Retype, 7),
    (Change::Share, 2),
    (Change::Delete, 6),
    (Change::Repeat, 3),
    (Change::Reshape(Reshaping::Call), 10),
    (Change::Reshape(Reshaping::AnyCall), 10),
    (Change::Reshape(Reshaping::About), 8),
    (Change::Reshape(Reshaping::Callback), 3),
    (Change::Reshape(Reshaping::Part), 4),
    (Change::Reshape(Reshaping::Wrap), 5),
    (Change::Reshape(Reshaping::Root), 5),
    (Change::Reshape(Reshaping::Argument), 5),
    (Change::Reshape(Reshaping::Twin), 3),
    (Change::Reshape(Reshaping::Element), 4),
    (Change::Reshape(Reshaping::Afterwards), 2),
];

/// Where an operand stands, and what may stand there.
struct Place {
    /// None for a root.
    step: Option<usize>,
    position: usize,
    ty: Ty,
    operand: Operand,
}

pub(super) struct Mutator<'a, 'lab> {
    pub lab: &'a Lab<'lab>,
    pub generator: &'a mut Generator<'lab>,
    pub dictionary: &'a Dictionary,
    pub rng: &'a mut ChaCha8Rng,
}

impl Mutator<'_, '_> {
    /// `compared` is what the parent's run compared, the likeliest to matter first.
    pub fn mutate(&mut self, parent: &Scenario, compared: &[Compared]) -> Scenario {
        let mut child = parent.clone();
        let mut wanted = pick(self.rng, &[1, 1, 1, 2, 2, 3, 4, 6]);
        // A change may not apply, and then another has its turn.
        for _ in 0..4 * wanted {
            let (change, _) = CHANGES
                .choose_weighted(self.rng, |(_, weight)| *weight)
                .expect("the weights are positive");
            let clue =
                compared.get((self.rng.random::<f64>().powi(2) * compared.len() as f64) as usize);
            wanted -= usize::from(self.apply(*change, &mut child, clue).is_some());
            if wanted == 0 {
                break;
            }
        }
        child
    }

    fn apply(
        &mut self,
        change: Change,
        scenario: &mut Scenario,
        clue: Option<&Compared>,
    ) -> Option<()> {
        let steps = scenario.setup.steps.len();
        match change {
            Change::Tweak | Change::Steer => {
                let (places, literals) = self.literals(scenario);
                let (index, changed) = if let Change::Steer = change {
                    steer(self.rng, clue?, &literals)?
                } else {
                    // The target's own arguments come last.
                    let index = literals.len().checked_sub(1)?
                        - (self.rng.random::<f64>().powf(1.5) * literals.len() as f64) as usize;
                    (index, self.tweaker(&literals).tweak(&literals[index]))
                };
                let changed = self.lab.tables.constant(changed);
                // Equal values often have to stay equal.
                let everywhere = self.rng.random_bool(0.25);
                for (other, place) in places.iter().enumerate() {
                    if other == index || everywhere && place.operand == places[index].operand {
                        place.set(scenario, changed);
                    }
                }
            }
            Change::Retype => self.retype(scenario)?,
            Change::Share => {
                let places = self.places(scenario);
                let place = places.choose(self.rng)?;
                let slot =
                    Operand::at(self.rng.random_range(0..place.step.unwrap_or(steps).max(1)));
                let fits = place.step.unwrap_or(steps) > 0
                    && self.lab.universe.is_subtype(
                        &self.lab.tables.type_of(slot, &scenario.setup, &[]),
                        &place.ty,
                    );
                fits.then(|| place.set(scenario, slot))?;
            }
            Change::Delete => {
                let gone = self.rng.random_range(0..steps.max(1));
                let last = gone + pick(self.rng, &[0, 0, 0, 1, 4]);
                *scenario = scenario
                    .edited(|step| Fate::dropped_if((gone..=last).contains(&step)))
                    .filter(|_| steps > 0)?;
            }
            Change::Repeat if steps < USUAL_STEPS => self.repeat(scenario, clue)?,
            Change::Reshape(how) if steps < USUAL_STEPS => {
                *scenario = self.generator.reshape(scenario, how)?
            }
            _ => return None,
        }
        Some(())
    }

    fn retype(&mut self, scenario: &mut Scenario) -> Option<()> {
        let (places, (_, others)) = (self.places(scenario), self.literals(scenario));
        let place = places.choose(self.rng)?;
        let kinds = [
            Literal::Int(0),
            Literal::text(""),
            Literal::Long(0),
            Literal::double(0.0),
            Literal::float(0.0),
            Literal::Boolean(false),
            Literal::Char(0),
            Literal::Short(0),
            Literal::Byte(0),
        ];
        let fits = |kind: &&Literal| self.lab.universe.fits_unwidened(&kind.ty(), &place.ty);
        let kinds: Vec<_> = kinds.iter().filter(fits).collect();
        let literal = match kinds.choose(self.rng) {
            Some(kind) if place.ty.is_primitive() || self.rng.random_bool(0.7) => {
                self.tweaker(&others).tweak(kind)
            }
            _ => Literal::Null,
        };
        place.set(scenario, self.lab.tables.constant(literal));
        Some(())
    }

    /// Makes a call on an object again and again, with other values, since a size may be what is compared.
    fn repeat(&mut self, scenario: &mut Scenario, clue: Option<&Compared>) -> Option<()> {
        let mut step = scenario
            .setup
            .steps
            .choose(self.rng)
            .filter(|step| self.lab.tables.op(step.op).has_receiver)?
            .clone();
        let times = match clue {
            Some(Compared::Integers(a, b))
                if a.abs_diff(*b) < MOST_REPEATS && self.rng.random() =>
            {
                a.abs_diff(*b) + self.rng.random_range(0..2)
            }
            _ => pick(self.rng, &[1, 1, 1, 2, 3, 12]),
        };
        let counts_up = self.rng.random_bool(0.7);
        for _ in 0..times {
            if let (Some(Operand::Literal(id)), true) = (step.operands.get(1), counts_up) {
                let literal = self.lab.tables.literal(*id);
                let next = match (
                    literal.integer(),
                    literal.units().and_then(|text| text.split_last()),
                ) {
                    (Some(value), _) => literal.with_integer(value.wrapping_add(1)),
                    (_, Some((last, rest))) => {
                        Literal::Text([rest, &[last.wrapping_add(1)]].concat().into())
                    }
                    _ => literal,
                };
                step.operands[1] = self.lab.tables.constant(next);
            }
            scenario.setup.steps.push(step.clone());
        }
        Some(())
    }

    fn tweaker<'a>(&'a mut self, others: &'a [Literal]) -> Tweaker<'a> {
        Tweaker {
            rng: self.rng,
            dictionary: self.dictionary,
            others,
        }
    }

    /// The places of the constants that can be varied, and those constants.
    fn literals(&self, scenario: &Scenario) -> (Vec<Place>, Vec<Literal>) {
        let with_literal = |place: Place| match place.operand {
            Operand::Literal(id) => Some((place, self.lab.tables.literal(id))),
            Operand::Slot(_) => None,
        };
        let all = self.all_places(scenario).filter_map(with_literal);
        all.filter(|(_, literal)| !matches!(literal, Literal::Null | Literal::Class(_)))
            .unzip()
    }

    /// The places of arguments. A receiver keeps its type, and so does what the later calls work on.
    fn places(&self, scenario: &Scenario) -> Vec<Place> {
        let is_argument = |place: &Place| match place.step {
            Some(step) => {
                let op = self.lab.tables.op(scenario.setup.steps[step].op);
                op.kind == OpKind::Array
                    || op.is_call() && place.position >= usize::from(op.has_receiver)
            }
            None => {
                place.position >= usize::from(self.lab.target.op.has_receiver)
                    && scenario
                        .afterwards
                        .operands()
                        .all(|used| used != Operand::at(place.position))
            }
        };
        self.all_places(scenario).filter(is_argument).collect()
    }

    fn all_places<'s>(&'s self, scenario: &'s Scenario) -> impl Iterator<Item = Place> + 's {
        let steps = scenario
            .setup
            .steps
            .iter()
            .enumerate()
            .map(|(index, step)| (Some(index), self.lab.tables.op(step.op), &step.operands[..]));
        steps
            .chain([(None, self.lab.target.op.clone(), &scenario.roots[..])])
            .flat_map(|(step, op, operands)| {
                operands
                    .iter()
                    .enumerate()
                    .map(move |(position, operand)| Place {
                        step,
                        position,
                        ty: op.operands[position].clone(),
                        operand: *operand,
                    })
            })
    }
}

impl Place {
    fn set(&self, scenario: &mut Scenario, operand: Operand) {
        match self.step {
            Some(step) => scenario.setup.steps[step].operands[self.position] = operand,
            None => scenario.roots[self.position] = operand,
        }
    }
}
