//! Statistics, claims, headline numbers and comparisons of runs.

use crate::lab::{Lab, assert_has};

/// `cost` is the rival's number plus noise that all rivals share.
pub const TOOL: &str = r#"noise=$(($2 % 100)); echo "{\"cost\": $(($1 + noise + ${SHIFT:-0})), \"noise\": $noise, \"hits\": [{\"at\": $1}]}""#;
pub const RIVALS: &str = "repetitions = 10\nparams.run = ['sh', 'tool.sh', '{n}', '{seed}']\n\
    variant = [{ name = 'ours', params.n = 1 }, { name = 'theirs', params.n = 3 }, { name = 'twin', params.n = 3 }]\n";

fn reported(keys: &str) -> Lab {
    let lab = Lab::new(&format!("{RIVALS}{keys}"), TOOL);
    lab.expect(0, "run a.toml");
    lab
}

#[test]
fn a_table_of_significance_pairs_by_seed_and_corrects_for_its_tests() {
    let lab = reported("[[table]]\nname = 't'\nsignificance = 'cost'");
    let rows = lab.rows("out/a/tables/t.csv");
    let line = |i: usize| {
        ["A", "B", "Test", "n", "p", "p (Holm)", "Finding"]
            .map(|name| rows[i][name].as_str())
            .join(" ")
    };
    // Ten differences of one sign have a chance of 2 in 1,024.
    assert_eq!(
        line(0),
        "ours theirs Wilcoxon 10 0.001953125 0.005859375 B is larger"
    );
    assert_eq!(line(2), "theirs twin Wilcoxon 10 1 1 identical");
    assert!(rows[0]["Friedman p"].parse::<f64>().unwrap() < 0.001);
}

#[test]
fn repetitions_that_change_nothing_are_no_evidence() {
    let lab = reported("derive.own = 'cost - noise'\n[[table]]\nsignificance = ['own', 'cost']");
    let warnings = lab.expect(0, "report out/a").stderr;
    assert_has(&warnings, "every repetition gave the same `own`");
    assert!(!warnings.contains("`cost`"));
}

#[test]
fn compare_keeps_to_the_cases_that_both_runs_have() {
    let keys = "subjects = ['s.toml']\nparams.run = ['echo', '{{\"size\": {case}}}']";
    let lab = Lab::new(keys, "");
    lab.write(
        "s.toml",
        "name = 's'\ncases = ['1', '20', '300']\norigin.kind = 'jdk'",
    );
    lab.expect(0, "run a.toml");
    lab.expect(0, "run a.toml --set cases=['1'] --out few");
    let changes: serde_json::Value =
        serde_json::from_str(&lab.expect(0, "compare out/a few --json").stdout).unwrap();
    assert_eq!(
        (&changes["only_before"], &changes["metrics"][0]["verdict"]),
        (&2.into(), &"identical".into())
    );
}

#[test]
fn columns_are_derived_from_rows_and_from_other_columns() {
    let keys = "[derive]\nown = 'cost - noise'\nhits.twice = 'at * 2'\n[[table]]\nname = 't'\npivot = 'variant'\ncounts = true\ncolumns = [\n\
        { name = 'Own', mean = 'own', bold = 'min' }, { name = 'Ratio', formula = '{Own (theirs)} / {Own (ours)}', pivot = false },\n\
        { name = 'Twice', formula = 'a + 1', terms.a = { max = 'twice', from = 'hits' }, pivot = false },\n\
        { name = 'V', wilcoxon_v = ['cost', 'noise'], pivot = false }, { name = 'Noise', mean = 'noise', interval = true, pivot = false }]";
    let lab = reported(keys);
    assert_has(
        lab.read("out/a/tables/t.md"),
        "| **1** (n = 10) | 3 (n = 10) | 3 (n = 10) | 3 | 7 (n = 30) | 55 (n = 30) |",
    );
    assert_has(
        lab.read("out/a/tables/t.md"),
        "10 repetitions; no budget. 10 to 30 trials behind a cell. None failed.",
    );
    let row = &lab.rows("out/a/tables/t.csv")[0];
    let ends = ["Noise low", "Noise", "Noise high"].map(|name| row[name].parse::<f64>().unwrap());
    assert!(ends[0] < ends[1] && ends[1] < ends[2], "{ends:?}");
}

#[test]
fn verdicts_follow_from_the_rules() {
    let claim = |name: &str, rest: &str| format!("[[claim]]\nname = '{name}'\n{rest}\n");
    let measured = "measured = { mean = 'own', where.variant = 'theirs' }";
    let keys = [
        "[derive]\nown = 'cost - noise'\nnever = 'cost / 0'\n[[number]]\nname = 'top-1'\nvalue = { min = 'own', percent = true }\n".to_owned(),
        claim("same", &format!("published = 3.1\n{measured}\nours = {{ mean = 'own', where.variant = 'ours' }}\nrule.within = 0.1\nbasis = 'same'")),
        claim("far", &format!("published = 4\n{measured}\nrule.within_percent = 10\nbasis = 'same'")),
        claim("each", "by = 'variant'\npublished = { ours = 9, twin = 9 }\nmeasured.mean = 'own'\nrule.at_least = 2\nbasis = 'substitute'"),
        claim("absent", "published = 1\nmeasured.mean = 'never'\nrule.within = 9\nbasis = 'same'\nneeds = 'the tapes'"),
        claim("time", &format!("published = '3 h'\n{measured}\nnot_reproducible = 'Another machine.'")),
    ];
    let lab = reported(&keys.concat());
    let rows = lab.rows("out/a/claims.csv");
    let lines = rows.iter().map(|row| {
        ["claim", "published", "measured", "verdict", "gain"]
            .map(|name| row[name].as_str())
            .join(",")
    });
    let expected = [
        "same,3.1,3.0,reproduced,-2.0",
        "far,4,3.0,differs,",
        "each/ours,9,1.0,differs,",
        "each/twin,9,3.0,replicated,",
        "absent,1,,not-reproducible,",
        "time,3 h,3.0,not-reproducible,",
    ];
    assert_eq!(Vec::from_iter(lines), expected);
    assert_has(&rows[4]["reason"], "It needs the tapes");
    assert_has(
        lab.read("out/a/macros.tex"),
        "\\newcommand{\\TopOne}{100\\%}\n\\newcommand{\\ASame}{3.00}",
    );

    assert_has(
        &lab.expect(0, "reproduce a.toml").stdout,
        "| a | 6 | 1 | 1 | 2 | 2 |",
    );
    assert_eq!(
        lab.read("out/scorecard/claims.csv"),
        lab.read("out/a/claims.csv")
    );
    assert_has(
        lab.read("out/scorecard/README.md"),
        "| same |  | 3.10 | 3.00 | reproduced | 1.00 (−2.00) | 1 |",
    );
    assert!(lab.path("out/scorecard/a/figures/cost.svg").exists());
}

#[test]
fn compare_tells_a_change_from_noise() {
    let mut lab = reported("");
    lab.expect(0, "run a.toml --out reseeded --seed 2");
    lab.set_env("SHIFT", "1");
    lab.expect(0, "run a.toml --out shifted --set repetitions=12");
    let verdicts = |other: &str| {
        let changes: serde_json::Value = serde_json::from_str(
            &lab.expect(0, &format!("compare out/a {other} --json"))
                .stdout,
        )
        .unwrap();
        let of = |name: &str| {
            let change = changes["metrics"]
                .as_array()
                .unwrap()
                .iter()
                .find(|change| change["metric"] == name)
                .unwrap();
            format!("{} {}", change["test"], change["verdict"]).replace('"', "")
        };
        [of("cost"), of("noise")]
    };
    assert_eq!(
        verdicts("shifted"),
        ["Wilcoxon higher", "Wilcoxon identical"]
    );
    assert_eq!(
        verdicts("reseeded"),
        ["Mann-Whitney noise", "Mann-Whitney noise"]
    );
    assert_has(
        &lab.expect(0, "compare out/a shifted").stdout,
        "repetitions was 10, and is now 12\n30 trials in both, 0 only before, 6 only after",
    );
}

#[test]
fn an_outside_tool_is_scored_as_our_technique_is() {
    let keys = format!(
        "repetitions = 3\nparams = {{ suite = 'suite', score_as = 'allocate' }}\n\
         [[variant]]\nname = 'inside'\ntechnique = 'allocate'\nparams.strategy = 'operational'\n\
         [[variant]]\nname = 'outside'\nparams.run = ['{}', 'allocate', '{{suite}}', '--profile={{profile}}', '--seed={{seed}}', '--strategy=operational', '--json']\n\
         [[variant]]\nname = 'wrong'\nparams.run = ['sh', 'tool.sh', '{{suite}}']",
        env!("CARGO_BIN_EXE_reprise")
    );
    let lab = Lab::new(&keys, r#"ls "$1" > log; echo '{"order": ["t1", "t1"]}'"#);
    let tests: String = (0..40).map(|i| format!("t{i},p{}\n", i % 3)).collect();
    lab.write("suite/tests.csv", format!("test,partition\n{tests}"));
    lab.write("suite/faults.csv", "fault,test\nf,t7\ng,t21\n");
    assert_has(
        &lab.expect(1, "run a.toml").stderr,
        "`order` has `t1` twice",
    );
    let needed = lab.column("tests_to_max_reliability");
    assert!(
        needed[..3] == needed[3..6] && !needed[0].is_empty(),
        "{needed:?}"
    );
    assert_eq!(lab.read("log"), "tests.csv\n");
}
