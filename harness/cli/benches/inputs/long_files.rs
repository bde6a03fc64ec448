//! Projects of one long file, in Python and Java.

use std::path::Path;
use std::{fs, io};

const LINES_OF_A_FUNCTION: usize = 8;
const FUNCTIONS_OF_A_TEST: usize = 10;

/// Writes the subjects `LANGUAGE-LINES.toml`. One statement of each function's five can go.
pub fn write(folder: &Path, lines: usize) -> io::Result<()> {
    let functions = lines / LINES_OF_A_FUNCTION;
    let each = |text: &dyn Fn(usize) -> String| (0..functions).map(text).collect::<String>();
    let tests = |head: &dyn Fn(usize) -> String, check: &dyn Fn(usize) -> String, end: &str| {
        each(&|n| match n % FUNCTIONS_OF_A_TEST {
            0 => head(n) + &check(n),
            last if last + 1 == FUNCTIONS_OF_A_TEST => check(n) + end,
            _ => check(n),
        })
    };
    let python = [
        each(&|n| {
            format!(
                "def f{n}(x):\n    y = x + {n}\n    z = y * 2\n    if y > 0:\n        y += 1\n    return y\n\n\n"
            )
        }),
        "import big\n".to_owned()
            + &tests(
                &|n| format!("def test_{n}():\n"),
                &|n| format!("    assert big.f{n}(1) == {n} + 2\n"),
                "",
            ),
    ];
    let java = [
        format!(
            "class Big {{\n{}}}\n",
            each(&|n| format!(
                "static int f{n}(int x) {{\nint y = x + {n};\nint z = y * 2;\nif (y > 0) {{\ny += 1;\n}}\nreturn y;\n}}\n"
            ))
        ),
        format!(
            "public class BigTest {{\n{}}}\n",
            tests(
                &|n| format!("@org.junit.Test public void test{n}() {{\n"),
                &|n| format!("org.junit.Assert.assertEquals({n} + 2, Big.f{n}(1));\n"),
                "}\n"
            )
        ),
    ];
    for (language, files, texts) in [
        ("Python", ["big.py", "test_big.py"], python),
        ("Java", ["Big.java", "BigTest.java"], java),
    ] {
        let name = format!("{language}-{lines}");
        fs::create_dir(folder.join(&name))?;
        for (file, text) in files.iter().zip(texts) {
            fs::write(folder.join(&name).join(file), text)?;
        }
        let manifest = format!(
            "name = '{name}'\norigin = {{ kind = 'local', path = '{name}' }}\ntechnique.adapt.cases.big.targets = ['{}']\n",
            files[0]
        );
        fs::write(folder.join(name + ".toml"), manifest)?;
    }
    Ok(())
}
