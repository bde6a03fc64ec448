//! The unit of a test is the seed, and a baseline stands at every value of a parameter that it lacks.

use crate::lab::{Lab, assert_has};
use crate::scratch::exits_with;

/// With the files of `projects/cases` and `projects/statistics`.
pub fn cases() -> Lab {
    let lab = Lab::new("", "");
    lab.copy("cases", ".");
    lab.copy("statistics", ".");
    lab
}

/// Some columns of a CSV file, a line for each row.
pub fn lines(lab: &Lab, file: &str, columns: &[&str]) -> Vec<String> {
    let line = |row: &crate::lab::Row| {
        Vec::from_iter(columns.iter().map(|name| row[*name].as_str())).join("|")
    };
    lab.rows(file).iter().map(line).collect()
}

fn restyle(lab: &Lab, style: &str) -> String {
    lab.write("style.toml", style);
    lab.expect(0, "report out --config style.toml").stderr
}

/// Has SciPy compute a report again, and returns its account of what it checked.
fn checked_by_scipy(lab: &Lab, metric: &str, second: &str) -> String {
    restyle(
        lab,
        &lab.read("report.toml")
            .replace("METRIC", metric)
            .replace("SECOND", second),
    );
    exits_with(
        0,
        lab.tool("python3")
            .args(["check.py", "out", metric, second]),
    )
    .stdout
}

#[test]
fn every_statistic_is_scipys_on_unbalanced_tied_and_partly_failed_data() {
    let mut lab = cases();
    lab.use_python_packages();
    for repetitions in [12, 150] {
        lab.expect(
            1,
            &format!("run unbalanced.toml --out out --set repetitions={repetitions}"),
        );
        assert!(lines(&lab, "out/trials.csv", &["status", "cost"]).contains(&"ok|".to_owned()));
        for second in ["rival", "pinned"] {
            assert_has(
                checked_by_scipy(&lab, "cost", second),
                "9 tests; Wilcoxon Mann-Whitney",
            );
        }
    }
}

#[test]
fn a_baseline_that_lacks_the_parameter_stands_at_every_value() {
    const METRIC: &str = "tests_to_max_reliability";
    let mut lab = cases();
    lab.use_python_packages();
    lab.expect(0, "run swept-against-fixed.toml --out out");
    assert_eq!(
        lines(
            &lab,
            "out/tables/significance.csv",
            &["A", "B", "Test", "n"]
        ),
        [1, 2, 3].map(|alpha| format!("mine (alpha={alpha})|operational|Wilcoxon|10"))
    );
    assert_has(
        checked_by_scipy(&lab, METRIC, "operational"),
        "3 tests; Wilcoxon on 10 blocks",
    );
    let each = lines(&lab, "out/tables/tests.csv", &["p"]);

    restyle(
        &lab,
        &format!(
            "table = [{{ name = 'where', significance = '{METRIC}', where.alpha = 2 }}, {{ name = 'by', significance = '{METRIC}', by = 'alpha' }},\n\
         {{ name = 'column', by = 'alpha', between = 'variant', columns = [{{ name = 'p', wilcoxon = '{METRIC}' }}] }},\n\
         {{ name = 'pivot', by = 'alpha', pivot = 'variant', columns = [{{ name = 'n', count = 'trial' }}] }},\n\
         {{ name = 'mixed', by = 'alpha', columns = [{{ name = 'n', count = 'trial' }}] }},\n\
         {{ name = 'values', significance = '{METRIC}', between = 'alpha', against = 'operational' }}]\n\
         figure = [{{ name = 'plain', kind = 'line', x = 'alpha', y = '{METRIC}' }},\n\
         {{ name = 'facets', kind = 'critical-difference', x = 'variant', y = '{METRIC}', facet = 'alpha' }}]"
        ),
    );
    let table =
        |name: &str, columns: &[&str]| lines(&lab, &format!("out/tables/{name}.csv"), columns);
    assert_eq!(table("where", &["A", "p"]), [format!("mine|{}", each[1])]);
    for name in ["by", "column", "values"] {
        assert_eq!(table(name, &["p"]), each, "{name}");
    }
    assert_eq!(
        table("pivot", &["alpha", "n (mine)", "n (operational)"]),
        ["1|10|10", "2|10|10", "3|10|10"]
    );
    // It does not join the mean of another variant.
    assert_eq!(
        table("mixed", &["alpha", "n"]),
        ["1|10", "2|10", "3|10", "|10"]
    );
    assert_eq!(
        lines(&lab, "out/figures/plain.csv", &["series", "x"])[5],
        "operational|3.0"
    );
    assert_eq!(
        lines(&lab, "out/figures/facets.csv", &["facet", "x", "blocks"])[5],
        "3|operational|10"
    );
}

#[test]
fn the_values_of_a_sweep_are_not_pooled() {
    let lab = cases();
    lab.expect(0, "run pooled-sweep.toml --out out");
    // Twenty differences of one sign have a chance of 2 in 2²⁰.
    let p = 2.0 / f64::from(1 << 20);
    let rows = lab.rows("out/tables/significance.csv");
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| (
            row["B"].clone(),
            row["n"].clone(),
            row["p"].parse().unwrap()
        ))),
        [1, 2, 3].map(|alpha| (format!("baseline (alpha={alpha})"), "20".to_owned(), p))
    );
    restyle(
        &lab,
        "derive.more = 'cost + 1'\n[[table]]\nname = 't'\n\
        columns = [{ name = 'rivals', wilcoxon = 'cost', between = 'variant' }, { name = 'columns', wilcoxon = ['cost', 'more'] }]",
    );
    assert!(
        lab.rows("out/tables/t.csv")[0]
            .values()
            .all(|ours| ours.parse() == Ok(p))
    );
}

#[test]
fn compare_pairs_a_sweep_with_a_run_that_lacks_it() {
    let run = "repetitions = 8\nparams.run = ['sh', 'tool.sh', '{n}', '{seed}']";
    let lab = Lab::new(&format!("{run}\nparams.n = 0"), crate::findings::TOOL);
    lab.expect(0, "run a.toml --out before");
    lab.configure(&format!("{run}\nsweep.n = [1, 2]"));
    lab.expect(0, "run a.toml --out after");
    let changes: serde_json::Value =
        serde_json::from_str(&lab.expect(0, "compare before after --json").stdout).unwrap();
    let costs = changes["metrics"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|change| change["metric"] == "cost");
    assert_eq!(
        Vec::from_iter(
            costs.map(|cost| format!("{} {} {}", cost["configuration"], cost["n"], cost["p"]))
        ),
        [r#""n=1" 8 0.0078125"#, r#""n=2" 8 0.0078125"#]
    );
}

#[test]
fn a_table_of_significance_has_the_columns_the_names_and_the_rival_that_are_asked_for() {
    let lab = Lab::new(crate::findings::RIVALS, crate::findings::TOOL);
    lab.expect(0, "run a.toml --out out");
    let table = "[[table]]\nname = 't'\nsignificance = 'cost'\nbetter = 'lower'\n";
    let warnings = restyle(
        &lab,
        &format!(
            "{table}against = 'twin'\nshow = ['Metric', 'B', 'Difference', 'A12', 'p (Holm)', 'Finding']\n\
         rename = {{ cost = 'Cost ($)', B = 'Baseline', ours = 'Ours', 'p (Holm)' = 'p', A12 = 'Effect', oops = 'x' }}"
        ),
    );
    assert_has(warnings, "`rename` has `oops`");
    let markdown = lab.read("out/tables/t.md");
    assert_has(
        &markdown,
        "| Metric | Baseline | Difference | Effect | p | Finding |",
    );
    assert_has(&markdown, "| Cost (\\$) | Ours | 2 |");
    assert_eq!(
        lines(&lab, "out/tables/t.csv", &["Baseline", "p", "Finding"]),
        ["Ours|0.00390625|Baseline is better", "theirs|1|identical"]
    );
    for (key, error) in [
        (
            "against = 'twim'",
            "style.toml:5: unknown rival `twim`; did you mean `twin`?",
        ),
        ("show = 'Medain A'", "did you mean `Median A`?"),
    ] {
        lab.write("style.toml", format!("{table}{key}"));
        assert_has(
            lab.expect(2, "report out --config style.toml").stderr,
            error,
        );
    }
}

#[test]
fn repetitions_that_are_copies_win_nothing_by_default() {
    let keys = crate::findings::RIVALS;
    let lab = Lab::new(
        keys,
        r#"echo "{\"fixed\": $1, \"cost\": $(($1 + $2 % 100))}""#,
    );
    let printed = lab.expect(0, "run a.toml").stdout;
    assert_has(&printed, "fixed: too few trials to tell ours from theirs");
    assert_has(&printed, "cost: ours is lower than theirs");
    assert_has(&printed, "lower on 10 of 10 seeds; corrected p 0.006.");
}

#[test]
fn an_outside_baseline_can_be_without_the_parameter() {
    let keys = |without: &str| {
        format!(
            "repetitions = 6\nsweep.n = [1, 2]\n\
            table = [{{ name = 't', significance = 'cost', where.n = 2 }}]\n\
            figure = [{{ name = 'f', kind = 'line', x = 'n', y = 'cost' }}]\n\
            [[variant]]\nname = 'mine'\nparams.run = ['sh', 'tool.sh', '{{n}}', '{{seed}}']\n\
            [[variant]]\nname = 'base'\nparams.run = ['sh', 'tool.sh', '0', '{{seed}}']\n{without}"
        )
    };
    let lab = Lab::new(&keys("params.n = 0"), crate::findings::TOOL);
    let said = lab.expect(0, "run a.toml --dry-run").stderr;
    assert_has(said, "`base` has no {n}: with without = [\"n\"]");
    for (without, error) in [
        ("without = ['m']", "unknown shared parameter `m`"),
        ("without = ['n']\nparams.n = 0", "keep one"),
    ] {
        lab.configure(&keys(without));
        assert_has(lab.expect(2, "run a.toml").stderr, error);
    }
    lab.configure(&keys("without = ['n']"));
    let said = lab.expect(0, "run a.toml").stderr;
    assert!(
        said.contains("18 of 18") && !said.contains("has no"),
        "{said}"
    );
    assert_eq!(
        lines(&lab, "out/a/tables/t.csv", &["A", "B", "n", "p"]),
        ["mine|base|6|0.03125"]
    );
    assert_eq!(
        lines(&lab, "out/a/figures/f.csv", &["series", "x"])[2..],
        ["base|1.0", "base|2.0"]
    );
}

#[test]
fn a_verdict_names_both_ends_until_it_is_told_which_is_better() {
    let keys = "repetitions = 10\nparams.run = ['sh', 'tool.sh', '{n}', '{seed}']\n\
        variant = [{ name = 'low', params.n = 1 }, { name = 'mid', params.n = 2 }, { name = 'top', params.n = 3 }]";
    let tool = format!(
        "echo >> log; [ $(wc -l < log) = 30 ] && exit 1\n{}",
        crate::findings::TOOL
    );
    let lab = Lab::new(keys, &tool);
    let printed = lab.expect(1, "run a.toml --out out --jobs 1").stdout;
    assert_has(&printed, "cost: low is lower than mid");
    assert_has(&printed, "cost: top is higher than mid");
    assert_has(
        &printed,
        "Of top, 1 trial failed or timed out, and is left out.",
    );

    lab.write("style.toml", "better.cost = 'higher'");
    let printed = lab.expect(0, "report out --config style.toml").stdout;
    assert!(
        printed.contains("cost: top beats mid") && !printed.contains("cost: low"),
        "{printed}"
    );
    lab.write("style.toml", "better.cots = 'higher'");
    let refused = lab.expect(2, "report out --config style.toml").stderr;
    assert_has(refused, "did you mean `cost`?");
}
