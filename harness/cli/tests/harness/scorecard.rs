//! A paper's findings, and the published numbers beneath them.

use crate::findings::{RIVALS, TOOL};
use crate::lab::{Lab, assert_has};

fn lab(keys: &str) -> Lab {
    Lab::new(
        &format!("{RIVALS}derive.own = 'cost - noise'\nderive.never = 'cost / 0'\n{keys}"),
        TOOL,
    )
}

fn finding(name: &str, evidence: &[&str]) -> String {
    let evidence: String = evidence
        .iter()
        .map(|keys| format!("[[finding.evidence]]\n{keys}\n"))
        .collect();
    format!("[[finding]]\nname = '{name}'\ntext = 'It is *{name}*.'\n{evidence}")
}

fn lines<const N: usize>(lab: &Lab, file: &str, columns: [&str; N]) -> Vec<String> {
    let rows = lab.rows(file);
    Vec::from_iter(
        rows.iter()
            .map(|row| columns.map(|name| row[name].as_str()).join(": ")),
    )
}

const OURS: &str =
    "text = 'ours costs {}'\nmeasured = { mean = 'own', where.variant = 'ours' }\nbelow = 2";
const THEIRS: &str =
    "text = 'theirs costs {}'\nmeasured = { mean = 'own', where.variant = 'theirs' }\nbelow = 2";

#[test]
fn a_verdict_and_its_reason_follow_from_the_evidence() {
    let absent = "text = '{}'\nmeasured.mean = 'never'\nabove = 0\nneeds = 'the tapes'";
    let keys = [
        finding("cheap", &[OURS]),
        finding("mixed", &[THEIRS, OURS]),
        finding("dear", &[THEIRS]),
        finding(
            "each",
            &["text = 'they cost {}'\nby = 'variant'\nmeasured.mean = 'own'\nabove = 2"],
        ),
        finding("absent", &[absent]),
        finding("half", &[OURS, absent]),
        finding("first", &[]) + "untested = 'It takes people.'\nplace = 1\n",
    ];
    let lab = lab(&keys.concat());
    let printed = lab.expect(0, "reproduce a.toml").stdout;
    assert_eq!(
        lines(
            &lab,
            "out/scorecard/findings.csv",
            ["finding", "verdict", "why"]
        ),
        [
            "It is *first*.: untested: It takes people.",
            "It is *cheap*.: holds: Ours costs 1.",
            "It is *mixed*.: holds-in-part: Ours costs 1; but theirs costs 3 (not below 2).",
            "It is *dear*.: does-not-hold: Theirs costs 3 (not below 2).",
            "It is *each*.: holds-in-part: They cost 1 to 3 (above 2 in 2 of 3).",
            "It is *absent*.: untested: It needs the tapes, which this run was not given.",
            "It is *half*.: holds: Ours costs 1; the other evidence was not measured.",
        ]
    );
    assert_has(&printed, r"| It is \*dear\*. | **does not hold** |");
    assert_has(lab.read("out/a/report.html"), "holds in part");
}

#[test]
fn an_interval_decides_and_chance_needs_ten_repetitions() {
    let lab = lab("");
    lab.expect(0, "run a.toml");
    let noise = lab
        .column("noise")
        .into_iter()
        .map(|value| value.parse::<f64>().unwrap());
    let just_below = noise.sum::<f64>() / 30.0 - 0.5;
    let evidence = |varies| {
        format!("text = '{{}}'\nmeasured.mean = 'noise'\nabove = {just_below}\nvaries = '{varies}'")
    };
    let findings = ["by-chance", "never"].map(|varies| finding(varies, &[&evidence(varies)]));
    lab.write("a.toml", lab.read("a.toml") + &findings.concat());
    lab.expect(0, "run a.toml");
    assert_eq!(
        lines(&lab, "out/a/evidence.csv", ["bearing"]),
        ["unclear", "for"]
    );
    assert_eq!(
        lines(&lab, "out/a/findings.csv", ["verdict"]),
        ["does-not-hold", "holds"]
    );
    lab.expect(0, "run a.toml --set repetitions=9");
    assert_eq!(
        lines(&lab, "out/a/findings.csv", ["verdict", "why"])[0],
        "untested: It needs 10 repetitions, and this run has 9."
    );
}

#[test]
fn a_number_can_be_better_recomputed_or_context_and_stands_beneath_its_finding() {
    let claim = |name: &str, rest: &str| {
        format!(
            "[[claim]]\nname = '{name}'\nmeasured = {{ mean = 'own', where.variant = 'theirs' }}\n{rest}\n"
        )
    };
    let p = "{ wilcoxon = 'cost', between.variant = ['ours', 'theirs'] }";
    let keys = [
        finding("cheap", &[OURS]),
        claim(
            "beats",
            "published = 16\nrule.within = 1\nbasis = 'same'\nbetter = 'lower'\nfinding = 'cheap'",
        ),
        claim(
            "trails",
            "published = 1\nrule.within = 1\nbasis = 'same'\nbetter = 'lower'",
        ),
        claim(
            "sum",
            "published = 3\nrule.within = 0\nbasis = 'recomputed'",
        ),
        claim(
            "close",
            "published = 3.004\nrule.within = 0\nbasis = 'recomputed'\ndigits = 1",
        ),
        claim("size", "published = 2000000\nbasis = 'context'"),
        claim(
            "union",
            "published = 3\nrule.within = 0\nbasis = 'same'\nrepetitions = 30",
        ),
        format!(
            "[[claim]]\nname = 'p'\npublished = 0.01\nmeasured = {p}\nours = {p}\nrule.same_side_of = 0.05\nbasis = 'same'"
        ),
    ];
    let lab = lab(&keys.concat());
    lab.expect(0, "reproduce a.toml");
    assert_eq!(
        lines(&lab, "out/a/claims.csv", ["verdict"]),
        [
            "better",
            "differs",
            "recomputed",
            "differs",
            "context",
            "not-reproducible",
            "reproduced"
        ]
    );
    let page = lab.read("out/scorecard/README.md");
    let (beneath, others) = page.split_once("### More from a").unwrap();
    assert_has(beneath, "| beats |");
    assert_has(others, "| 3.004 | 3.000 | differs |");
    assert_has(others, "It needs 30 repetitions, and this run has 10.");
    assert_has(others, "| reproduced | 0.002 |");
}

#[test]
fn a_finding_that_could_not_be_judged_is_refused_before_the_run() {
    let cases = [
        (finding("f", &[]), "needs either `evidence` or the reason"),
        (
            finding("f", &["text = '{}'\nmeasured.mean = 'own'"]),
            "needs one bound",
        ),
        (
            finding("f", &["text = 'so'\nmeasured.mean = 'own'\nabove = 1"]),
            "needs `{}`",
        ),
        (
            finding("f", &["text = '{}'\nmeasured.formula = '1'\nabove = 0"]),
            "has no interval",
        ),
        (
            finding("cheap", &[OURS])
                + "[[claim]]\nfinding = 'chaep'\npublished = 1\nbasis = 'context'",
            "`cheap`",
        ),
    ];
    for (keys, message) in cases {
        let lab = lab(&keys);
        assert_has(lab.expect(2, "run a.toml").stderr, message);
        assert!(!lab.path("out").exists());
    }
}

#[test]
fn a_variant_can_run_only_the_first_repetitions() {
    let keys = "repetitions = 3\nparams.run = ['sh', 'tool.sh', '{n}', '{seed}']\n\
        variant = [{ name = 'often', params.n = 1 }, { name = 'once', params.n = 3, repetitions = 1 }]\n\
        [[table]]\nname = 't'\nbetween.variant = ['often', 'once']\ncolumns = [{ name = 'Won', untied_share = 'cost', better = 'lower' }]";
    let lab = Lab::new(keys, TOOL);
    assert_has(
        lab.expect(0, "run a.toml").stdout,
        "3 repetitions; 1 of once",
    );
    let seeds = lab.column("seed");
    assert_eq!((seeds.len(), &seeds[3]), (4, &seeds[0]));
    assert_eq!(lab.rows("out/a/tables/t.csv")[0]["Won"], "1");
}
