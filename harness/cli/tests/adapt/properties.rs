//! Random Python programs, with their results checked by a script that shares no code with Reprise.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::project::Scratch;

fn block(random: &mut ChaCha8Rng, indent: &str, callable: usize) -> String {
    let mut text = String::new();
    for _ in 0..random.random_range(1..5) {
        let [a, b] = [(); 2].map(|()| ["x", "y", "z"][random.random_range(0..3)]);
        let n = random.random_range(1..4);
        let inner = format!("{indent}    ");
        text += &match random.random_range(0..if indent.len() < 12 { 9 } else { 6 }) {
            0 | 1 => format!("{indent}{a} = {b} + {n}\n"),
            2 => format!("{indent}STATE.append({a})\n"),
            3 => format!("{indent}{a} += len(STATE) % {n}\n"),
            4 if callable > 0 => format!(
                "{indent}{a} = f{}({b}) % 7\n",
                random.random_range(0..callable)
            ),
            4 | 5 => format!("{indent}if {a} == {n}:\n{inner}return {b}\n"),
            6 => format!("{indent}while {a} > {n}:\n{inner}{a} //= 2\n"),
            _ => format!(
                "{indent}if {a} % 3 == {}:\n{}",
                n - 1,
                block(random, &inner, callable)
            ),
        };
    }
    text
}

fn program(seed: u64) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let function = |n| {
        format!(
            "def f{n}(x):\n    y = 1\n    z = 2\n{}    return x + y * z\n",
            block(&mut random, "    ", n)
        )
    };
    format!(
        "STATE = []\n{}AT_IMPORT = f0(5)\n",
        (0..4).map(function).collect::<String>()
    )
}

#[test]
fn every_result_passes_the_retained_tests_and_a_minimal_one_is_one_minimal() {
    let ways: [&[&str]; 4] = [
        &["--remove", "all"],
        &["--remove", "all", "--heuristic", "adfl", "--cutoff", "100%"],
        &["--remove", "all", "--search", "greedy", "--heuristic", "h2"],
        &["--remove", "feature"],
    ];
    let mut removed = 0;
    for seed in 0..12 {
        let project = Scratch::copy_of("random-python");
        project.write("program.py", program(seed));
        let check = |step| {
            let output = project
                .tool("python3")
                .args(["check.py", step])
                .output()
                .unwrap();
            assert!(output.status.success(), "seed {seed}, {step}: {output:?}");
        };
        check("record");
        let way = seed as usize % ways.len();
        let result = project.adapt(
            "program.py",
            &[ways[way], &["--sacrifice", "test_sacrificed", "--apply"]].concat(),
        );
        assert_eq!(result["minimal"], way < 2, "seed {seed}");
        assert_eq!(result["warnings"], serde_json::json!([]), "seed {seed}");
        check(if way < 2 { "minimal" } else { "passes" });
        removed += result["removed"].as_array().unwrap().len();
    }
    assert!(
        removed > 50,
        "only {removed} statements went, so the test shows little"
    );
}
