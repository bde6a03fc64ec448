//! The short expressions of which conditions are made: the inputs, and what can be asked of them.

use crate::language::{Tier, Traits, Vocabulary, Word};
use crate::program::{Operand, Program};

const MOST_TERMS: usize = 160;
const MOST_ARITY: usize = 3;

pub(super) struct Term {
    pub program: Program,
    pub traits: Traits,
    pub cost: usize,
}

/// The cheapest first, and so the inputs before all.
pub(super) fn terms(vocabulary: &dyn Vocabulary) -> Vec<Term> {
    let inputs = &vocabulary.signature().inputs;
    let blank = Program::new(inputs.len());
    let term = |program: Program, cost| Term {
        traits: vocabulary.traits(vocabulary.type_of(program.result, &program)),
        program,
        cost,
    };
    let input = |slot| Program {
        result: Operand::at(slot),
        ..blank.clone()
    };
    let mut terms = Vec::from_iter((0..inputs.len()).map(|slot| term(input(slot), 0)));
    let asks = |word: &Word| !word.may_change && !word.is_void && word.tier != Tier::Operator;
    let mut words = vocabulary.free().to_vec();
    words.retain(|word| word.tier == Tier::Own && !word.makes_object);
    let mut types = inputs.clone();
    types.dedup();
    words.extend(types.iter().flat_map(|ty| vocabulary.on(*ty).to_vec()));
    words.extend(vocabulary.tests_of_type().to_vec());
    for word in words
        .iter()
        .filter(|it| asks(it) && (1..=MOST_ARITY).contains(&it.arity))
    {
        for operands in operands(vocabulary, word) {
            let mut program = blank.clone();
            let constants = operands.iter().filter(|it| it.slot().is_none()).count();
            program.result = program.push(word.id, operands);
            let is_answer = vocabulary.traits(word.result).is_scalar;
            terms.push(term(
                program,
                word.arity + constants + 1 + usize::from(!is_answer),
            ));
        }
    }
    let mut further = Vec::new();
    for inner in terms[inputs.len()..]
        .iter()
        .filter(|it| !it.traits.is_scalar)
    {
        let ty = vocabulary.type_of(inner.program.result, &inner.program);
        let on = vocabulary.on(ty);
        for word in on
            .iter()
            .filter(|it| asks(it) && it.arity <= 2 && !inputs.contains(&ty))
        {
            let others = (0..inputs.len())
                .filter(|slot| word.arity == 2 && vocabulary.accepts(word, 1, inputs[*slot]));
            let others = others.map(|slot| Some(Operand::at(slot)));
            for other in others.chain((word.arity == 1).then_some(None)) {
                let mut program = inner.program.clone();
                program.result = program.push(word.id, [program.result].into_iter().chain(other));
                further.extend(
                    vocabulary
                        .traits(word.result)
                        .is_scalar
                        .then(|| term(program, inner.cost + word.arity + 1)),
                );
            }
        }
    }
    terms.extend(further);
    terms.retain(|it| !vocabulary.calls_target(&it.program));
    terms.sort_by_key(|it| it.cost);
    terms.truncate(MOST_TERMS);
    terms
}

/// Distinct inputs, or for a position in a container also its first.
fn operands(vocabulary: &dyn Vocabulary, word: &Word) -> Vec<Vec<Operand>> {
    let blank = Program::new(vocabulary.signature().inputs.len());
    let type_of = |operand| vocabulary.type_of(operand, &blank);
    let mut constants = vocabulary.constants().iter().map(|(constant, _)| *constant);
    let first = constants.find(|it| vocabulary.traits(type_of(*it)).is_index);
    let mut lists = vec![Vec::new()];
    for position in 0..word.arity {
        let first = first.filter(|_| {
            position == 1 && word.arity == 2 && vocabulary.traits(word.result).is_scalar
        });
        let choices = (0..blank.inputs).map(Operand::at).chain(first);
        let choices = choices.filter(|it| vocabulary.accepts(word, position, type_of(*it)));
        let longer = choices.flat_map(|choice| {
            let free = lists
                .iter()
                .filter(move |list: &&Vec<_>| !list.contains(&choice));
            free.map(move |list| [&list[..], &[choice]].concat())
        });
        lists = longer.collect();
    }
    lists
}
