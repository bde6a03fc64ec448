//! Failing tests of any length, in Python and Java.

use std::path::Path;
use std::{fs, io};

/// Writes a test of about so many statements into each of the folders `LANGUAGE-STATEMENTS`.
pub fn write(folder: &Path, statements: usize) -> io::Result<()> {
    for language in ["Python", "Java"] {
        let (name, text) = long_test(language, statements / 3);
        let project = folder.join(format!("{language}-{statements}"));
        fs::create_dir(&project)?;
        fs::write(project.join(name), text)?;
    }
    Ok(())
}

/// Each step declares a number, adds it to a set and checks it. The failure needs two of the steps.
fn long_test(language: &str, steps: usize) -> (&'static str, String) {
    let (a, b) = (steps / 3, steps * 3 / 4);
    let each = |step: &dyn Fn(usize) -> String| (0..steps).map(step).collect::<String>();
    if language == "Python" {
        let steps =
            each(&|n| format!("    v{n} = {n}\n    seen.add(v{n})\n    assert v{n} in seen\n"));
        let last = format!("    assert sum(seen & {{{a}, {b}}}) == 1\n");
        return (
            "test_long.py",
            format!("def test_long():\n    seen = set()\n{steps}{last}"),
        );
    }
    let steps =
        each(&|n| format!("int v{n} = {n};\nseen.set(v{n});\nassertTrue(seen.get(v{n}));\n"));
    let head = "import static org.junit.Assert.*;\npublic class LongTest {\n@org.junit.Test public void test_long() {\n";
    let last = format!("assertEquals(\"\", seen.get({a}) + \",\" + seen.get({b}));\n}}\n}}\n");
    (
        "LongTest.java",
        format!("{head}var seen = new java.util.BitSet();\n{steps}{last}"),
    )
}
