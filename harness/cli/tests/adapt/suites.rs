//! No healthy test is set aside, and no code goes that a test set aside reaches.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::copies::{UNDO, WITHOUT_UNDO};
use crate::project::{Scratch, assert_has, removed};
use crate::scratch::exits_with;

const SHOP: &str = "src/main/java/shop/Shop.java";
const WITHOUT_UNDOES: [&str; 4] = ["--sacrifice", "undoes", "--remove", "all"];

#[test]
fn ids_may_hold_a_path_or_a_random_number() {
    let project = Scratch::copy_of("paths-in-test-ids");
    let random = "@pytest.mark.parametrize('n', [os.urandom(8).hex()])\ndef test_any(n):\n    assert price(0) == 0\n";
    project.write("test_shop.py", project.read("test_shop.py") + random);
    let result = project.adapt("shop.py", &WITHOUT_UNDO);
    assert_eq!(
        (removed(&result), &result["warnings"]),
        (UNDO.to_vec(), &json!([]))
    );
}

#[test]
fn failures_of_subtests_are_seen_whatever_the_options() {
    let project = Scratch::copy_of("subtests");
    project.write("pytest.ini", "[pytest]\naddopts = --sw --ff -x --pdb\n");
    let result = project.adapt("shop.py", &["--sacrifice", "test_price"]);
    assert_eq!(
        (removed(&result).len(), &result["still_passing"]),
        (4, &json!([]))
    );
}

#[test]
fn a_test_that_needs_another_file_to_run_first_is_retained() {
    let project = Scratch::copy_of("subtests");
    project.write(
        "test_a.py",
        "import os\ndef test_stage():\n    os.environ['STAGE'] = 'set'\n",
    );
    project.write(
        "test_b.py",
        "import os, shop\ndef test_after():\n    assert os.environ['STAGE'] and shop.undo([1]) is not None\n",
    );
    let result = project.adapt("shop.py", &WITHOUT_UNDO);
    assert_eq!(
        (removed(&result), &result["retained"]),
        (vec![UNDO[0]], &json!(3))
    );
}

#[test]
fn what_a_failing_test_reaches_stays_unless_the_user_lets_it_go() {
    let project = Scratch::copy_of("subtests");
    project.write(
        "test_shop.py",
        project.read("test_shop.py").replace("[1])", "[2])"),
    );
    let result = project.adapt("shop.py", &[]);
    assert_eq!(removed(&result).len(), 0);
    assert_has(
        &result["warnings"],
        "the 2 statements that the tests set aside reach will stay",
    );
    assert_eq!(
        removed(&project.adapt("shop.py", &["--ignore-set-aside"])),
        UNDO
    );
}

/// The wrapper leaves a mark, and the `java` on the PATH refuses to run tests.
#[test]
fn display_names_the_wrapper_and_the_jdk_of_the_build() {
    let (project, tools) = (Scratch::copy_of("display-name"), Scratch::empty());
    let real = exits_with(
        0,
        tools
            .tool("sh")
            .args(["-c", "readlink -f \"$(command -v java)\""]),
    )
    .stdout;
    let home = real.trim().strip_suffix("/bin/java").unwrap();
    project.write("mvnw", "#!/bin/sh\ntouch \"$MARK\"\nexec mvn \"$@\"\n");
    tools.write(
        "java",
        "#!/bin/sh\ncase $* in *TestWorker*) exit 1;; esac\nexec \"$JAVA_HOME/bin/java\" \"$@\"\n",
    );
    std::fs::set_permissions(tools.path("java"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!(
        "{}:{}",
        tools.root().display(),
        std::env::var("PATH").unwrap()
    );
    let mut command = project.command(SHOP, &WITHOUT_UNDOES);
    command
        .arg("--json")
        .env("PATH", path)
        .env("JAVA_HOME", home);
    let result =
        serde_json::from_str(&exits_with(0, command.env("MARK", tools.path("mark"))).stdout)
            .unwrap();
    assert_eq!(
        (removed(&result), &result["warnings"]),
        (vec!["undone++;"], &json!([]))
    );
    assert!(tools.path("mark").exists());
}

#[test]
fn each_execution_of_surefire_keeps_its_own_tests() {
    let result = Scratch::copy_of("two-executions").adapt(SHOP, &WITHOUT_UNDOES);
    assert_eq!(
        (removed(&result), &result["retained"]),
        (vec!["undone++;"], &json!(2))
    );
}

#[test]
fn current_syntax_is_parsed_and_the_rest_of_a_strange_file_too() {
    let project = Scratch::copy_of("new-syntax");
    project.write(
        "strange.py",
        "def f():\n    return 1\ndef g():\n    a = 1\n    b = 1 ?? 2\n",
    );
    for (file, statements) in [
        ("BeforeSuper.java", 2),
        ("ImportModule.java", 1),
        ("InstanceOf.java", 3),
        ("RecordPattern.java", 3),
        ("Unnamed.java", 3),
        ("type_default.py", 2),
        ("strange.py", 2),
    ] {
        project.write("same", project.read(file));
        let result = project.adapt(file, &["--test-command", "cmp {file} same"]);
        let is_doubted = result["warnings"]
            .to_string()
            .contains("parser cannot follow");
        assert_eq!(
            (&result["statements"], is_doubted),
            (&json!(statements), file == "strange.py"),
            "{file}"
        );
    }
}
