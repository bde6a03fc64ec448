//! Straight-line programs: the one form of scenarios and of candidates.

use serde::{Deserialize, Serialize, Serializer};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
pub(crate) struct OpId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LiteralId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(into = "i32")]
pub(crate) enum Operand {
    /// The inputs have the first slots, and then each step has one.
    Slot(u32),
    Literal(LiteralId),
}

impl Operand {
    /// Every language lists its null first.
    pub const NULL: Self = Self::Literal(LiteralId(0));

    pub fn at(slot: usize) -> Self {
        Self::Slot(slot as u32)
    }

    pub fn slot(self) -> Option<usize> {
        if let Self::Slot(slot) = self {
            Some(slot as usize)
        } else {
            None
        }
    }
}

/// For workers, a slot counts up from zero and a literal down from minus one.
impl From<Operand> for i32 {
    fn from(operand: Operand) -> Self {
        match operand {
            Operand::Slot(slot) => slot as i32,
            Operand::Literal(LiteralId(index)) => -1 - index as i32,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    pub op: OpId,
    pub operands: SmallVec<[Operand; 3]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Program {
    pub inputs: usize,
    pub steps: Vec<Step>,
    /// `null` if the program returns nothing.
    pub result: Operand,
}

/// What becomes of a step when a program is edited.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fate {
    Kept,
    Dropped,
    /// It goes, and its uses take this earlier value.
    Replaced(Operand),
}

impl Fate {
    pub fn dropped_if(is_gone: bool) -> Self {
        if is_gone { Self::Dropped } else { Self::Kept }
    }
}

impl Program {
    pub fn new(inputs: usize) -> Self {
        Self {
            inputs,
            steps: Vec::new(),
            result: Operand::NULL,
        }
    }

    /// Passes all the inputs to one op, and returns its value.
    pub fn call(op: OpId, inputs: usize) -> Self {
        let mut program = Self::new(inputs);
        program.result = program.push(op, (0..inputs).map(Operand::at));
        program
    }

    pub fn push(&mut self, op: OpId, operands: impl IntoIterator<Item = Operand>) -> Operand {
        self.steps.push(Step {
            op,
            operands: operands.into_iter().collect(),
        });
        Operand::at(self.slots() - 1)
    }

    pub fn slots(&self) -> usize {
        self.inputs + self.steps.len()
    }

    /// The operands of all steps, and then the result.
    pub fn operands(&self) -> impl Iterator<Item = Operand> {
        self.steps
            .iter()
            .flat_map(|step| step.operands.iter().copied())
            .chain([self.result])
    }

    pub fn uses(&self, slot: usize) -> bool {
        self.operands().any(|it| it == Operand::at(slot))
    }

    /// As [`Self::edited`], dropping the steps whose index is `gone`.
    pub fn without(&self, gone: impl Fn(usize) -> bool) -> (Self, Vec<Option<Operand>>) {
        self.edited(|step| Fate::dropped_if(gone(step)))
    }

    /// The program after each step has met its `fate`, and where each slot has gone. Steps that
    /// need a value which has gone go too; if the result has gone, it becomes `null`.
    pub fn edited(&self, fate: impl Fn(usize) -> Fate) -> (Self, Vec<Option<Operand>>) {
        let mut moved: Vec<_> = (0..self.inputs)
            .map(|slot| Some(Operand::at(slot)))
            .collect();
        let mut program = Self::new(self.inputs);
        for (index, step) in self.steps.iter().enumerate() {
            let value = match fate(index) {
                Fate::Dropped => None,
                Fate::Replaced(stand_in) => follow(stand_in, &moved),
                Fate::Kept => {
                    let operands: Option<Vec<_>> =
                        step.operands.iter().map(|o| follow(*o, &moved)).collect();
                    operands.map(|operands| program.push(step.op, operands))
                }
            };
            moved.push(value);
        }
        program.result = follow(self.result, &moved).unwrap_or(Operand::NULL);
        (program, moved)
    }
}

/// A worker runs a program as it gets it: each step is its op, a count and so many operands.
impl Serialize for Program {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Assembled<'a> {
            steps: usize,
            code: &'a [i32],
            result: Operand,
        }
        let mut code = SmallVec::<[i32; 64]>::new();
        for step in &self.steps {
            code.extend([step.op.0 as i32, step.operands.len() as i32]);
            code.extend(step.operands.iter().copied().map(i32::from));
        }
        Assembled {
            steps: self.steps.len(),
            code: &code,
            result: self.result,
        }
        .serialize(to)
    }
}

/// Where an operand has gone, by the list that [`Program::without`] gives.
pub(crate) fn follow(operand: Operand, moved: &[Option<Operand>]) -> Option<Operand> {
    operand.slot().map_or(Some(operand), |slot| moved[slot])
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// Each step's op is its first index, so a step can be recognised after it has moved.
    #[test]
    fn dropping_steps_takes_their_users_and_keeps_the_others_operands() {
        for seed in 0..300 {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            let mut program = Program::new(2);
            for index in 0..8 {
                let operands: Vec<_> = (0..2)
                    .map(|_| Operand::at(rng.random_range(0..program.slots())))
                    .collect();
                program.push(OpId(index), operands);
            }
            let dropped = rng.random_range(0..8);
            let (shorter, _) = program.without(|step| step == dropped);
            let mut gone = vec![false; 2];
            for (index, step) in program.steps.iter().enumerate() {
                gone.push(
                    index == dropped
                        || step
                            .operands
                            .iter()
                            .any(|operand| gone[operand.slot().unwrap()]),
                );
            }
            let old_slot = |operand: &Operand| match operand.slot().unwrap() {
                input @ 0..2 => Operand::at(input),
                slot => Operand::at(2 + shorter.steps[slot - 2].op.0 as usize),
            };
            let restored = shorter.steps.iter().map(|step| Step {
                op: step.op,
                operands: step.operands.iter().map(old_slot).collect(),
            });
            let kept = program
                .steps
                .iter()
                .filter(|step| !gone[2 + step.op.0 as usize])
                .cloned();
            assert!(restored.eq(kept), "seed {seed}");
        }
    }
}
