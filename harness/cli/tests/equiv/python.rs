//! Python's classes and modules, in a real interpreter.

use serde_json::{Value, json};

use crate::scratch::{REPRISE, Ran, Scratch, assert_has, exits_with};
use crate::shell::{assert_finds, bodies};

fn run(project: &Scratch, status: i32, arguments: &str) -> Ran {
    let mut reprise = project.tool(REPRISE);
    reprise.args("equiv --budget 1500 --jobs 1".split(' '));
    exits_with(status, reprise.args(shlex::split(arguments).unwrap()))
}

fn json(project: &Scratch, status: i32, arguments: &str) -> Value {
    let arguments = format!("--language python --json {arguments}");
    serde_json::from_str(&run(project, status, &arguments).stdout).unwrap()
}

fn pytest(project: &Scratch, status: i32, path: &str) -> String {
    let arguments = ["-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", path];
    exits_with(status, project.tool("python3").args(arguments)).stdout
}

#[test]
fn a_class_in_c_reads_as_python_and_has_conditions() {
    let method = |arguments: &str| {
        let arguments = format!("collections.deque --method {arguments}");
        json(&Scratch::empty(), 0, &arguments)["methods"][0].take()
    };
    let pop = &method("'pop()'");
    let append = &method("'appendleft(item)' --conditional");
    assert_finds(pop, "value = self[-1]; del self[-1]; return value");
    assert_eq!(pop["branches"], Value::Null);
    assert_eq!(append["method"], "appendleft(p0)");
    assert_eq!(bodies(append), ["self.extendleft([p0])"]);
    // A full deque refuses `insert`, and `appendleft` drops an item.
    let mut conditional = append["conditional"].as_array().unwrap().iter();
    let insert = conditional.find(|it| it["body"] == "self.insert(0, p0)");
    assert_has(&insert.expect("it is found")["condition"], "self.maxlen");
}

#[test]
fn a_claim_is_judged() {
    let project = Scratch::copy_of("shop-python");
    let check = |status, target: &str, body: &str| {
        json(&project, status, &format!("{target} --check \"{body}\""))
    };
    let refuted = check(1, "shop --method 'double(p0)'", "return p0 + p0");
    assert_has(&refuted["counterexample"], "p0 = 2024");
    let copy = check(1, "list --method 'copy()'", "return self");
    assert_has(&copy["counterexample"], "the body returns self itself");
    let lenient = check(
        0,
        "list --method 'index(p0)'",
        "return (self + [p0]).index(p0)",
    );
    assert_eq!(lenient["verdict"], "equivalent-when-defined");
    // Only the stub says that it takes texts alone.
    assert_eq!(
        check(0, "shop --method 'same(p0)'", "return p0 + ''")["verdict"],
        "equivalent"
    );
}

#[test]
fn bad_input_says_what_to_do() {
    let project = Scratch::copy_of("shop-python");
    for (arguments, advice) in [
        ("shop.Car", "cannot be imported"),
        ("shop.words", "is no class or module"),
        ("sys", "machinery"),
        ("shop.Cart --method 'cuont()'", "count()"),
        ("shop.Cart --method 'add()'", "write one of add(p0)"),
        (
            "shop.Cart --method 'count()' --check 'return ('",
            "does not compile: line 1",
        ),
        ("shop.Cart --python ./none", "did not start"),
        ("shop.Cart --emit-junit tests", "--emit-pytest"),
    ] {
        assert_has(
            run(&project, 2, &format!("--language python {arguments}")).stderr,
            advice,
        );
    }
}

#[test]
fn oracles_and_saved_results_notice_a_change() {
    let project = Scratch::copy_of("shop-python");
    let before = project.checksum();
    let elsewhere = Scratch::empty();
    let (saved, tests) = (elsewhere.path("saved.json"), elsewhere.path("tests"));
    let (saved, tests) = (saved.to_str().unwrap(), tests.to_str().unwrap());
    let arguments =
        format!("shop.Cart --method 'count()' --save '{saved}' --emit-pytest '{tests}'");
    assert_finds(
        &json(&project, 0, &arguments)["methods"][0],
        "return len(self)",
    );
    assert_eq!(project.checksum(), before);
    assert_has(pytest(&project, 0, tests), " passed");

    let faulty =
        project
            .read("shop.py")
            .replacen("len(self._items)", "min(2, len(self._items))", 1);
    project.write("shop.py", faulty);
    assert_has(pytest(&project, 1, tests), " failed");
    assert_has(
        run(&project, 1, &format!("--recheck '{saved}'")).stdout,
        "now is spurious",
    );
}

#[test]
fn the_users_scenarios_build_what_nothing_else_does() {
    let project = Scratch::copy_of("shop-python");
    assert_has(
        &json(&project, 0, "shop.Voucher")["methods"][0]["reason"],
        "--scenarios",
    );
    let report = json(&project, 0, "shop.Voucher --scenarios vouchers.py");
    assert_finds(&report["methods"][0], "return self.code.upper()");
}

#[test]
fn unruly_functions_are_left_out() {
    let project = Scratch::copy_of("shop-python");
    let causes = [
        ("hangs", "hangs"),
        ("exits", "ends the interpreter"),
        ("crashes", "crashes the interpreter"),
        ("hoards", "exhausts the memory"),
        ("spawns", "starts threads"),
        ("clocks", "varies between runs"),
        ("writes", "--allow-io"),
        ("looks", "--allow-io"),
    ];
    let methods = String::from_iter(causes.map(|(name, _)| format!(" --method {name}(p0)")));
    let report = json(
        &project,
        0,
        &format!("unruly --method increment(p0){methods}"),
    );
    let (sound, unruly) = report["methods"].as_array().unwrap().split_first().unwrap();
    assert_finds(sound, "import unruly; return unruly.add(p0, 1)");
    for ((name, cause), method) in causes.iter().zip(unruly) {
        assert_has(&method["reason"], cause);
        assert_has(&sound["left_out"], &format!("unruly.{name}(p0)"));
    }
    assert!(!project.path("count.txt").exists());
}

#[test]
fn a_suspects_test_fails_until_the_fault_is_mended() {
    let project = Scratch::copy_of("shop-python");
    let report = json(
        &project,
        0,
        "shop --method 'double(p0)' --method 'matches(p0,p1)' --suspects",
    );
    let suspects = report["suspects"].as_array().unwrap();
    // That a pattern is no literal is intended.
    assert!(
        suspects.iter().all(|it| it["method"] == "double(p0)"),
        "{suspects:#?}"
    );
    project.write(
        "test_double.py",
        suspects[0]["counterexample"].as_str().unwrap(),
    );
    assert_has(pytest(&project, 1, "test_double.py"), "2024");
    project.write(
        "shop.py",
        project.read("shop.py").replace("cents == 2024", "False"),
    );
    pytest(&project, 0, "test_double.py");

    let broken = &json(&project, 0, "shop.Till --suspects")["suspects"][0];
    assert_eq!(
        (&broken["body"], &broken["method"]),
        (&Value::Null, &json!("ring(p0)"))
    );
    assert_has(&broken["law"], "throws, and yet changes its object");
}

#[test]
fn an_experiment_is_scored_by_the_judge() {
    let project = Scratch::empty();
    let manifest = "name = 'lists'\ncases = ['builtins.list#append(p0)']\ndata = ['known.tsv', 'inputs.py']
origin.kind = 'python'\n[technique.equiv]\nlanguage = 'python'\nknown = 'known.tsv'\nstrategies = 'inputs.py'";
    project.write("lists.toml", manifest);
    project.write(
        "known.tsv",
        "method\tbody\nappend(p0)\tself.extend([p0])\nappend(p0)\tself.reverse()\n",
    );
    project.write(
        "inputs.py",
        include_str!("../../../../subjects/equivalences/python-open/builtins.list.py"),
    );
    let config =
        "name = 'lists'\ntechnique = 'equiv'\nsubjects = ['lists.toml']\nparams.budget = 1500";
    project.write("config.toml", config);
    exits_with(
        0,
        project
            .tool(REPRISE)
            .args(["run", "config.toml", "--out", "out"]),
    );
    let trials = project.read("out/trials.csv");
    let mut rows = trials.lines().map(|row| row.split(','));
    let trial = std::collections::HashMap::<_, _>::from_iter(
        rows.next().unwrap().zip(rows.next().unwrap()),
    );
    let measured = ["known", "found", "known_refuted", "spurious"].map(|name| trial[name]);
    assert_eq!(measured, ["2", "1", "1", "0"]);
}

#[test]
fn scenarios_reach_what_no_plain_constructor_does() {
    let project = Scratch::copy_of("shop-python");
    for (target, body) in [
        (
            "ipaddress.IPv4Network --method 'overlaps(p0)'",
            "return self == p0",
        ),
        (
            "datetime.datetime --method 'time()'",
            "return self.timetz()",
        ),
        ("math --method 'ceil(p0)'", "return int(-(p0 // -1))"),
        ("shop.Receipt --method 'total()'", "return 0"),
    ] {
        let judged = json(&project, 1, &format!("{target} --check '{body}'"));
        assert_eq!(judged["verdict"], "spurious", "{target}");
    }
    // What `less` gives is not always a receipt.
    let claim = "shop.Receipt --method 'total()' --check 'return self.total() if self else 0'";
    assert_eq!(json(&project, 0, claim)["verdict"], "equivalent");
}
