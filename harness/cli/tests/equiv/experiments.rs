//! The `equiv` technique in the harness.

use std::collections::BTreeMap;
use std::fs;
use std::process::Stdio;
use std::time::Duration;

use crate::shell::Shell;

type Row = BTreeMap<String, String>;

/// The trials of a folder, apart from times and memory.
fn rows(shell: &Shell, folder: &str) -> Vec<Row> {
    let mut reader = csv::Reader::from_path(shell.path(folder).join("trials.csv")).unwrap();
    let stable = |row: Row| {
        row.into_iter()
            .filter(|(name, _)| !name.ends_with("seconds") && name != "peak_bytes")
            .collect()
    };
    reader
        .deserialize()
        .map(|row| stable(row.unwrap()))
        .collect()
}

fn cart(keys: &str) -> Shell {
    let shell = Shell::with(&["shop"]);
    let manifest = "name = 'cart'\ncases = ['count()']\ndata = ['known.tsv']\n[origin]\nkind = 'local'\npath = 'shop'\n\
        [technique.equiv]\nclass = 'shop.Cart'\nknown = 'known.tsv'";
    let known = "method\tbody\ncount()\tList<String> all = self.view(); return all.size();\n\
        count()\tself.size(); return self.copy().view().size();\n";
    fs::write(shell.path("cart.toml"), manifest).unwrap();
    fs::write(shell.path("known.tsv"), known).unwrap();
    fs::write(shell.path("a.toml"), format!("name = 'a'\ntechnique = 'equiv'\nsubjects = ['cart.toml']\n[params]\nbudget = 500\n{keys}")).unwrap();
    shell
}

#[test]
fn the_papers_search_compares_private_fields_and_seeks_its_own_counterexamples() {
    let shell = Shell::with(&[]);
    let config = "name = 'a'\ntechnique = 'equiv'\nsubjects = ['jdk-stack']\ncases = ['firstElement()', 'addElement(Object)']\n\
        params = { search = 'sbes', budget = 1500, judge = false }\nsweep.counterexamples = [true, false]\nrepetitions = 2\n\
        [[table]]\nname = 't'\nfrom = 'sequences'\nby = ['counterexamples', 'method', 'body']\ncolumns = [{ count = 'trial' }]";
    fs::write(shell.path("a.toml"), config).unwrap();
    shell.expect(0, &["run", "a.toml"]);
    let table = fs::read_to_string(shell.path("out/a/tables/t.csv")).unwrap();
    // They change the JDK's private array as the target does; a call that does not cannot match.
    for body in ["self.push(p0);", "self.add(p0);"] {
        assert!(
            table.contains(&format!("true,addElement(Object),{body},2")),
            "{table}"
        );
    }
    let discarded = |searched: &str| {
        let own = rows(&shell, "out/a")
            .into_iter()
            .filter(|row| row["counterexamples"] == searched);
        own.map(|row| row["discarded"].parse::<usize>().unwrap())
            .sum::<usize>()
    };
    assert!(discarded("true") > 0 && discarded("false") == 0, "{table}");
}

#[test]
fn jobs_and_a_kill_change_no_row() {
    let shell = Shell::with(&[]);
    let run = |more: &'static str| {
        let common = "run stack --set repetitions=1 --set params.budget=800 --set cases=['pop()','clear()','peek()']";
        common.split(' ').chain(more.split(' ')).collect::<Vec<_>>()
    };
    shell.expect(0, &run("--jobs 1 --out one"));
    let mut killed = shell
        .command(&run("--jobs 2 --out two"))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let journals = || {
        fs::read_dir(shell.path("two/journal"))
            .into_iter()
            .flatten()
            .flatten()
    };
    while !journals()
        .any(|file| fs::read_to_string(file.path()).is_ok_and(|text| text.contains("recall")))
    {
        assert!(killed.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(20));
    }
    killed.kill().unwrap();
    killed.wait().unwrap();
    shell.expect(0, &run("--jobs 2 --out two"));
    assert_eq!(rows(&shell, "one").len(), 6);
    assert_eq!(rows(&shell, "one"), rows(&shell, "two"));
}

#[test]
fn a_known_equivalence_is_found_by_the_methods_that_it_calls() {
    let shell = cart("");
    shell.expect(0, &["run", "a.toml", "--out", "out"]);
    let row = &rows(&shell, "out")[0];
    assert_eq!(
        [&row["known"], &row["found"], &row["spurious"]],
        ["2", "1", "0"]
    );
}

#[test]
fn the_scoring_check_catches_what_a_search_without_counterexamples_reports() {
    let shell = Shell::with(&[]);
    let keys = "run stack --out out --set repetitions=1 --set sweep.search=['enumerative'] --set params.counterexamples=false";
    shell.expect(
        0,
        &keys
            .split(' ')
            .chain([
                "--set",
                "params.judge=true",
                "--set",
                "params.budget=3000",
                "--set",
                "cases=['indexOf*','remove(Object)']",
            ])
            .collect::<Vec<_>>(),
    );
    let rows = rows(&shell, "out");
    assert!(rows.iter().any(|row| row["spurious"] != "0"), "{rows:?}");
}

#[test]
fn seeded_faults_are_caught_and_worked_round() {
    let shell = cart("faults = 5");
    let sound = fs::read_to_string(crate::shell::fixture("shop/Cart.java")).unwrap();
    fs::create_dir(shell.path("source")).unwrap();
    fs::write(
        shell.path("source/Cart.java"),
        sound.replace(
            "return items.size();",
            "return items.isEmpty() ? 0 : items.size();",
        ),
    )
    .unwrap();
    shell.javac(&shell.path("source"), "", "shop");
    shell.expect(0, &["run", "a.toml", "--out", "out"]);
    let row = &rows(&shell, "out")[0];
    // The condition is negated, and the 0 becomes 1. `view().size()` depends on neither.
    for metric in [
        "faults_seeded",
        "faults_visible",
        "faults_cross_checked",
        "faults_worked_round",
    ] {
        assert_eq!(row[metric], "2", "{metric}");
    }
}

#[test]
fn an_outside_tools_bodies_are_scored_as_ours_are() {
    let shell = cart(
        "[[variant]]\nname = 'rival'\ntechnique = 'command'\nparams = { score_as = 'equiv', run = ['cat', 'answer.json'] }",
    );
    let bodies = ["return self.view().size();", "return 0;", "not Java"]
        .map(|body| serde_json::json!({"body": body}));
    let answer = serde_json::json!({"methods": [{"method": "count()", "equivalences": bodies}]});
    fs::write(shell.path("answer.json"), format!("{answer:#}")).unwrap();
    shell.expect(0, &["run", "a.toml", "--out", "out"]);
    let row = &rows(&shell, "out")[0];
    let scores =
        ["reported", "correct", "found", "known", "evaluations"].map(|name| row[name].as_str());
    assert_eq!(scores, ["3", "1", "1", "2", ""]);
}
