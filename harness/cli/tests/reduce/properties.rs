//! Seeded random tests, and a long one.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::runs::{Scratch, assert_has, left};

fn statements(random: &mut ChaCha8Rng, indent: usize, count: usize) -> String {
    let mut statement = |_| {
        let [a, b] = [(); 2].map(|()| ["a", "b", "c"][random.random_range(0..3)]);
        let number = random.random_range(0..9);
        let text = match random.random_range(0..if indent < 3 { 9 } else { 6 }) {
            0 | 1 => format!("{a}.append({number})\n"),
            2 => format!("{a} = [len({b})]\n"),
            3 => format!("{a} = {b}; {b}.reverse()\n"),
            4 => format!("assert len({a}) >= 0\n"),
            5 => format!("{a}.extend({b}[:1])\n"),
            6 => format!("if len({a}) > 1:\n{}", statements(random, indent + 1, 2)),
            7 => format!("for _ in range(2):\n{}", statements(random, indent + 1, 2)),
            _ => format!(
                "try:\n{}{}finally: {a}.sort()\n",
                statements(random, indent + 1, 2),
                "    ".repeat(indent)
            ),
        };
        "    ".repeat(indent) + &text
    };
    (0..count).map(&mut statement).collect()
}

/// Python itself, with no pytest and no Reprise, must give the same message. No search may find
/// more to remove from the result of `guided`.
#[test]
fn a_reduced_test_fails_alike_and_is_minimal() {
    let project = Scratch::empty();
    let message = || {
        let mut python = project.tool("python3");
        let output = python
            .args(["-B", "-c", "import test_it; test_it.test_it()"])
            .output()
            .unwrap();
        String::from_utf8(output.stderr)
            .unwrap()
            .lines()
            .last()
            .unwrap()
            .to_owned()
    };
    for seed in 0..4 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let [before, after] = [10, 2].map(|count| statements(random, 1, count));
        let test = format!(
            "def test_it():\n    a = []\n    b = [1]\n    c = [2, 3]\n{before}    assert a == 'a', a\n{after}"
        );
        project.write("test_it.py", &test);
        let original = message();
        let guided = project.reduce("test_it.py", &["--test", "test_it", "--apply"]);
        assert_eq!(message(), original, "{test}");
        let again = project.reduce("test_it.py", &["--test", "test_it", "--search", "hdd"]);
        assert_eq!(again["statements"], left(&guided), "{test}");
        assert_eq!(left(&again), left(&guided), "{test}");
    }
}

#[test]
fn a_test_of_2000_statements_takes_few_runs() {
    let project = Scratch::empty();
    let steps: String = (0..666)
        .map(|n| format!("    v{n} = {n}\n    seen.add(v{n})\n    assert v{n} in seen\n"))
        .collect();
    project.write(
        "test_long.py",
        format!(
            "def test_long():\n    seen = set()\n{steps}    assert sum(seen & {{7, 500}}) == 1\n"
        ),
    );
    let result = project.reduce("test_long.py", &["--test", "test_long"]);
    assert_eq!((&result["statements"], left(&result)), (&2000.into(), 6));
    assert_has(&result["reduced"], "seen.add(v500)");
    assert!(
        result["evaluations"].as_u64().unwrap() < 60,
        "{}",
        result["evaluations"]
    );
}
