//! A workspace with a package for each of Jest, Vitest and `node:test`.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::project::{Scratch, TOOLCHAINS, assert_has};

const JEST: &str = "packages/cart/cart.test.js";
const VITEST: &str = "packages/typed/cart.test.ts";
const BARE: &str = "packages/bare/checks/cart.js";

/// As `npm install` leaves it, with a link to the workspace's own package.
fn installed() -> Scratch {
    let project = Scratch::copy_of("node");
    fs::create_dir_all(project.path("node_modules/@shop")).unwrap();
    symlink(
        "../../packages/cart",
        project.path("node_modules/@shop/cart"),
    )
    .unwrap();
    for package in ["jest", "vitest", "@vitest", "typescript"] {
        let place = format!("node_modules/{package}");
        symlink(TOOLCHAINS.join(&place), project.path(&place)).unwrap();
    }
    project
}

#[test]
fn each_runner_reduces_a_test_by_the_name_that_it_prints() {
    let project = installed();
    let listing = || fs::read_dir(project.path("node_modules")).unwrap().count();
    let before = listing();
    for (file, test, failure) in [
        (JEST, "Cart › has a \"total\"", "Expected: 3\\nReceived: 9"),
        (
            VITEST,
            "Cart > sums 9",
            "AssertionError: expected 9 to be 3",
        ),
        (BARE, "has a total", "AssertionError: 9 == 3"),
    ] {
        let result = project.check(file, test, &[]);
        assert_has(&result["failure"], failure);
        // A warm process that fails otherwise than a fresh one would earn a warning.
        assert_eq!(result["warnings"], json!([]), "{file}");
    }
    assert_eq!(listing(), before);
}

#[test]
fn a_test_keeps_its_end_and_loses_its_plan() {
    let (project, file) = (installed(), "packages/bare/checks/later.js");
    let test = "import { test } from 'node:test';
import { Cart } from '../cart.js';
test('later', (t, done) => {
  t.plan(2);
  const cart = new Cart(); // stays
  setImmediate(() => { // stays
    t.assert.ok(cart.total < 0); // stays
    t.assert.ok(true);
    done(); // stays
  });
  cart.undo(-1); // stays
});
";
    project.write(file, test);
    project.check(file, "later", &[]);
}

#[test]
fn the_test_that_breaks_another() {
    let (project, file) = (installed(), "packages/bare/checks/rates.js");
    let tests = |first: &str| {
        format!(
            "import {{ describe, test }} from 'node:test';
let rate = 1;
describe('Old', () => test('{first}', () => {{ rate = 2; }}));
test('cents', () => {{}});
test('euros', () => {{ if (rate > 1) throw new Error('dear'); }});"
        )
    };
    let after = ["--test", "euros", "--after", "packages"];
    project.write(file, tests("dollars"));
    let expected = json!([format!("{file}::Old > dollars")]);
    assert_eq!(project.reduce(file, &after)["polluters"], expected);
    project.write(file, tests("cents"));
    assert_has(project.refusal(file, &after), "cannot be left out");
}

#[test]
fn only_the_failing_case_stays() {
    let result = installed().reduce(&format!("{VITEST} > sums $price"), &[]);
    assert_has(
        result["reduced"].as_str().unwrap(),
        "it.each<Row>([{ price: 9 }])",
    );
}

#[test]
fn a_test_that_cannot_be_reduced() {
    let project = installed();
    let refusal = |file, test| project.refusal(file, &["--test", test, "--test-timeout", "1s"]);
    assert_has(refusal(JEST, "Another cart > has a \"total\""), "passes");
    assert_has(refusal(BARE, "Cart"), "a suite is none");
    let odd = "packages/cart/odd.test.js";
    project.write(
        odd,
        "test('a', () => { f(); });\ntest('a', () => { g(); });\n",
    );
    assert_has(refusal(odd, "a:2"), "rename one");
    project.write(odd, "require('./none');\ntest('a', () => { f(); });\n");
    assert_has(refusal(odd, "a"), "Cannot find module './none'");
    fs::remove_file(project.path("node_modules/jest")).unwrap();
    assert_has(refusal(JEST, "undoes"), "npm ci");
}

/// Jest reaches its target through `node_modules`, and only `tsc` needs the `return` in TypeScript.
#[test]
fn each_runner_adapts_a_package() {
    let project = installed();
    for target in ["cart/cart.js", "typed/cart.ts", "bare/cart.js"] {
        let arguments = format!("--target packages/{target} --sacrifice undoes --remove all");
        assert_eq!(
            project.removed(&arguments),
            ["this.total -= price;"],
            "{target}"
        );
    }
}

#[test]
fn each_runner_counts_what_one_test_runs() {
    for (place, test) in [
        ("cart/cart.js:9", JEST),
        ("typed/cart.ts:10", VITEST),
        ("bare/cart.js:9", BARE),
    ] {
        let (project, source) = (installed(), place.split(':').next().unwrap());
        project.json(
            0,
            &format!("measure . --source packages/{source} --out suite"),
        );
        let expected = format!("{test}::Cart > undoes");
        assert_eq!(project.tests_of(&format!("packages/{place}")), [&*expected]);
        if test == BARE {
            let failures = project.failures_after("packages/bare/cart.js", ["-=", "+="], ".");
            assert_eq!(failures, [expected]);
        }
    }
}
