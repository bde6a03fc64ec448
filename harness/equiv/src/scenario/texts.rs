//! Random characters and texts, of the kinds on which code about text goes wrong.

use rand::Rng;
use rand::seq::IndexedRandom;

/// Java's several ideas of white space disagree on these.
const SPACES: &str = " \t\n\r\u{b}\u{c}\0\u{1c}\u{1f}\u{7f}\u{85}\u{a0}\u{1680}\u{2003}\u{2007}\u{200b}\u{2028}\u{2029}\u{3000}\u{feff}";

/// Letters whose cases are not one to one, or have another length, and letters with no case.
const ODD_CASES: &str = "ıİßẞſ\u{212a}µÿǄǅǆΣσςŉﬁéÉ\u{301}\u{345}Ⅷⓐª中\u{10400}\u{10428}";

/// Digits and numerals outside ASCII, and the edges of the planes.
const ODD_OTHERS: &str = "٣５²½\u{80}\u{100}\u{fffd}\u{ffff}\u{1d7d8}\u{1f600}\u{10ffff}";
const LONE_SURROGATES: [u16; 3] = [0xd800, 0xd83d, 0xde00];
const PUNCTUATION: &str = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
const SEPARATORS: &str = " ,./\\:;-_=&|\n";
const BRACKETS: [(&str, &str); 7] = [
    ("(", ")"),
    ("[", "]"),
    ("{", "}"),
    ("<", ">"),
    ("\"", "\""),
    ("'", "'"),
    ("${", "}"),
];

/// One character, which may take two units or be half of a pair.
pub(crate) fn character(rng: &mut impl Rng) -> Vec<u16> {
    let among = match rng.random_range(0..20) {
        0..4 => "aabbAB",
        4..6 => "0123456789",
        6..9 => SPACES,
        9..12 => PUNCTUATION,
        12..14 => SEPARATORS,
        14..16 => ODD_CASES,
        16 => ODD_OTHERS,
        17 if rng.random() => {
            return vec![LONE_SURROGATES[rng.random_range(0..LONE_SURROGATES.len())]];
        }
        17 => return vec![rng.random::<u16>() >> rng.random_range(0..9)],
        _ => return vec![rng.random_range(0..128)],
    };
    one_of(rng, among).to_string().encode_utf16().collect()
}

/// A text with some structure: words, a number, a list, nested brackets, an address or a date.
pub(crate) fn shaped(rng: &mut impl Rng) -> Vec<u16> {
    let text = match rng.random_range(0..10) {
        0 | 1 => number(rng),
        2 | 3 => {
            let separator = one_of(rng, SEPARATORS).to_string();
            several(rng, 4, atom).join(&separator)
        }
        4 | 5 => nested(rng, 2),
        6 | 7 => address(rng),
        8 => date(rng),
        _ => atom(rng),
    };
    text.encode_utf16().collect()
}

pub(crate) fn brackets(rng: &mut impl Rng) -> (Vec<u16>, Vec<u16>) {
    let (open, close) = BRACKETS[rng.random_range(0..BRACKETS.len())];
    (
        open.encode_utf16().collect(),
        close.encode_utf16().collect(),
    )
}

/// In any notation, and often at the edge of a type.
pub(crate) fn number(rng: &mut impl Rng) -> String {
    let edge = (1_i128 << pick(rng, &[7, 8, 15, 16, 31, 31, 32, 53, 63, 63, 64]))
        + rng.random_range(-1..=1);
    let small = rng.random_range(0..70) >> rng.random_range(0..6);
    let body = match rng.random_range(0..12) {
        0..3 => small.to_string(),
        3..5 => edge.to_string(),
        5 => format!("0{small}"),
        6 | 7 => format!(
            "{small}.{}",
            pick(rng, &["0", "5", "50", "001", "", "99999999999999999999"])
        ),
        8 => format!(
            "{small}{}{}",
            pick(rng, &["e", "E", ".0e", "e-", "E+"]),
            pick(rng, &[0, 1, 2, 10, 19, 39, 309, 400])
        ),
        9 => format!(
            "{}{:x}",
            pick(rng, &["0x", "0X", "#"]),
            rng.random::<u64>() >> rng.random_range(0..64)
        ),
        10 => format!("{small}{}", one_of(rng, "LlfFdD%")),
        _ => pick(rng, &["NaN", "Infinity", ".5"]).to_owned(),
    };
    pick(rng, &["", "", "", "", "-", "-", "+"]).to_owned() + &body
}

fn word(rng: &mut impl Rng) -> String {
    several(rng, 3, |rng| one_of(rng, "aaabbcAB"))
        .into_iter()
        .collect()
}

fn atom(rng: &mut impl Rng) -> String {
    match rng.random_range(0..12) {
        0..6 => word(rng),
        6..9 => number(rng),
        9 => pick(rng, &["true", "false", "null", "", ".", ".."]).to_owned(),
        _ => {
            let code = rng.random_range(0..256);
            let escapes = [
                format!("%{code:02X}"),
                format!("\\u{code:04x}"),
                format!("&#{code};"),
                format!("\\{}", one_of(rng, "nt\\\"")),
            ];
            escapes[rng.random_range(0..escapes.len())].clone()
        }
    }
}

fn nested<R: Rng>(rng: &mut R, depth: usize) -> String {
    let inner = |rng: &mut R| match rng.random_range(0..4) {
        0 if depth > 0 => nested(rng, depth - 1),
        0 | 1 => format!("\"{}\"", atom(rng)),
        _ => atom(rng),
    };
    if rng.random() {
        format!("[{}]", several(rng, 3, inner).join(","))
    } else {
        format!(
            "{{{}}}",
            several(rng, 3, |rng| format!("\"{}\":{}", word(rng), inner(rng))).join(",")
        )
    }
}

/// The parts of RFC 3986, each there or not.
fn address(rng: &mut impl Rng) -> String {
    let host = match rng.random_range(0..5) {
        0 => [(); 4].map(|()| rng.random::<u8>().to_string()).join("."),
        1 => "[::1]".to_owned(),
        _ => word(rng) + pick(rng, &["", ".example", ".com"]),
    };
    let parts = [
        (
            0.7,
            pick(rng, &["http", "https", "file", "a"]).to_owned() + ":",
        ),
        (0.7, "//".to_owned()),
        (0.15, word(rng) + pick(rng, &["@", ":b@"])),
        (0.8, host),
        (0.25, format!(":{}", pick(rng, &[0, 80, 443, 65535]))),
        (
            0.6,
            several(rng, 3, |rng| format!("/{}", atom(rng))).concat(),
        ),
        (
            0.4,
            format!(
                "?{}",
                several(rng, 3, |rng| format!("{}={}", word(rng), atom(rng))).join("&")
            ),
        ),
        (0.25, format!("#{}", atom(rng))),
    ];
    parts
        .into_iter()
        .filter(|(chance, _)| rng.random_bool(*chance))
        .map(|(_, part)| part)
        .collect()
}

/// The forms of ISO 8601.
fn date(rng: &mut impl Rng) -> String {
    let day = format!(
        "{:04}-{:02}-{:02}",
        pick(rng, &[0, 1582, 1900, 1970, 2000, 2024, 9999]),
        rng.random_range(1..=12),
        pick(rng, &[1, 15, 28, 29, 30, 31])
    );
    let time = format!(
        "{:02}:{:02}:{}",
        pick(rng, &[0, 2, 12, 23]),
        pick(rng, &[0, 30, 59]),
        pick(rng, &["00", "59", "59.999"])
    );
    match rng.random_range(0..5) {
        0 | 1 => day,
        2 => time,
        3 => format!("{day}T{time}{}", pick(rng, &["", "Z", "+05:30", "-12:00"])),
        _ => format!(
            "P{}{}{}",
            pick(rng, &["", "T"]),
            rng.random_range(-9..70),
            one_of(rng, "YMWDHS")
        ),
    }
}

fn several<R: Rng, T>(rng: &mut R, most: usize, mut make: impl FnMut(&mut R) -> T) -> Vec<T> {
    (0..rng.random_range(1..=most)).map(|_| make(rng)).collect()
}

fn one_of(rng: &mut impl Rng, characters: &str) -> char {
    characters
        .chars()
        .nth(rng.random_range(0..characters.chars().count()))
        .unwrap_or(' ')
}

pub(crate) fn pick<T: Copy>(rng: &mut impl Rng, choices: &[T]) -> T {
    *choices.choose(rng).expect("there is a choice")
}
