//! Changes a constant so that a comparison which a run has made comes out the other way, as in
//! Aschermann, Schumilo, Blazytko, Gawlik and Holz, "REDQUEEN: Fuzzing with Input-to-State
//! Correspondence", NDSS 2019.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::literals::LONGEST_TEXT;
use crate::java::Literal;
use crate::jvm::Compared;
use crate::scenario::texts::pick;

/// The index of one of `literals`, and what to put in its place.
pub(super) fn steer(
    rng: &mut impl Rng,
    compared: &Compared,
    literals: &[Literal],
) -> Option<(usize, Literal)> {
    let nudge = pick(rng, &[0, 0, 1, -1]);
    let mut ways = Vec::new();
    for (index, literal) in literals.iter().enumerate() {
        let found = match compared {
            Compared::Integers(a, b) => [(*a, *b), (*b, *a)]
                .map(|(seen, wanted)| integer(rng, literal, seen, wanted.wrapping_add(nudge))),
            Compared::Reals(a, b) => [(*a, *b), (*b, *a)].map(|(seen, wanted)| {
                let wanted = [wanted.next_down(), wanted, wanted.next_up()][(nudge + 1) as usize];
                (literal.real() == Some(seen)).then(|| literal.with_real(wanted))
            }),
            Compared::Texts(a, b) => {
                [(a, b), (b, a)].map(|(seen, wanted)| text(rng, literal, seen, wanted))
            }
        };
        ways.extend(found.into_iter().flatten().map(|changed| (index, changed)));
    }
    // No constant is compared as it stands, but the operand may follow one.
    if let (Compared::Integers(a, b), true) = (compared, ways.is_empty() || rng.random_bool(0.2)) {
        let gap = a
            .wrapping_sub(*b)
            .wrapping_mul(pick(rng, &[1, -1]))
            .wrapping_add(nudge);
        let shifted = |(index, literal): (usize, &Literal)| {
            Some((
                index,
                literal.with_integer(literal.integer()?.wrapping_add(gap)),
            ))
        };
        ways.extend(literals.iter().enumerate().filter_map(shifted));
    }
    ways.choose(rng).cloned()
}

/// `seen` may be the constant, one of its characters, its digits, or its length.
fn integer(rng: &mut impl Rng, literal: &Literal, seen: i64, wanted: i64) -> Option<Literal> {
    if literal.integer() == Some(seen) {
        return Some(literal.with_integer(wanted));
    }
    let units = literal.units()?;
    let character = |code: i64| match u16::try_from(code) {
        Ok(unit) => Some(vec![unit]),
        Err(_) => Some(
            char::from_u32(code.try_into().ok()?)?
                .to_string()
                .encode_utf16()
                .collect(),
        ),
    };
    let digits = |value: i64| value.to_string().encode_utf16().collect::<Vec<_>>();
    let resized = || {
        let length = usize::try_from(wanted)
            .ok()
            .filter(|length| *length <= LONGEST_TEXT && seen == units.len() as i64)?;
        Some(
            units
                .iter()
                .copied()
                .cycle()
                .chain(std::iter::repeat(u16::from(b'a')))
                .take(length)
                .collect(),
        )
    };
    let as_character = character(seen)
        .zip(character(wanted))
        .and_then(|(seen, wanted)| replaced(rng, units, &seen, &wanted));
    let changed = as_character
        .or_else(resized)
        .or_else(|| replaced(rng, units, &digits(seen), &digits(wanted)))?;
    Some(Literal::Text(changed.into()))
}

fn text(rng: &mut impl Rng, literal: &Literal, seen: &str, wanted: &str) -> Option<Literal> {
    let [seen, wanted] = [seen, wanted].map(|text| text.encode_utf16().collect::<Vec<_>>());
    // The test may be for equality, or for a beginning or an end.
    let wanted = match rng.random_range(0..4) {
        0 => [&wanted[..], &seen].concat(),
        1 => [&seen[..], &wanted].concat(),
        _ => wanted,
    };
    Some(Literal::Text(
        replaced(rng, literal.units()?, &seen, &wanted)?.into(),
    ))
}

/// With one occurrence of `old` replaced. Some code looks only at the first, and some at the last.
fn replaced(rng: &mut impl Rng, text: &[u16], old: &[u16], new: &[u16]) -> Option<Vec<u16>> {
    let places: Vec<_> = (0..=text.len())
        .filter(|at| text[*at..].starts_with(old))
        .collect();
    let at = *places.choose(rng)?;
    let after = if rng.random_bool(0.2) {
        at
    } else {
        at + old.len()
    };
    Some([&text[..at], new, &text[after..]].concat())
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn can_give(compared: Compared, from: Literal, to: Literal) -> bool {
        let literals = [Literal::Boolean(true), from];
        (0..100).any(|seed| {
            steer(&mut ChaCha8Rng::seed_from_u64(seed), &compared, &literals)
                == Some((1, to.clone()))
        })
    }

    #[test]
    fn an_operand_is_found_as_a_number_a_character_digits_a_length_or_a_part() {
        let text = Literal::text;
        assert!(can_give(
            Compared::Integers(424_242, 7),
            Literal::Int(7),
            Literal::Int(424_242)
        ));
        assert!(can_give(
            Compared::Integers(12, 1012),
            Literal::Long(5),
            Literal::Long(1005)
        ));
        assert!(can_give(
            Compared::Integers(98, 0x1f600),
            text("abc"),
            text("a\u{1f600}c")
        ));
        assert!(can_give(
            Compared::Integers(12, 1999),
            text("x12"),
            text("x1999")
        ));
        assert!(can_give(
            Compared::Integers(2, 5),
            text("ab"),
            text("ababa")
        ));
        assert!(can_give(
            Compared::Texts("b".into(), "key".into()),
            text("a=b"),
            text("a=key")
        ));
    }
}
