//! What tables and figures say of their trials is true.

use crate::lab::{Lab, assert_has, wait_until};

/// `a` fails in one of its four trials, `c` in all of them.
const TOOL: &str = r#"echo >> log; n=$(wc -l < log); [ $n = 1 ] || [ $1 = c ] && exit 1
    echo "{\"cost\": $n, \"share\": $((n > 2)), \"never\": null}""#;

fn reported(entries: &str) -> (Lab, String) {
    let keys = "repetitions = 4\nparams.run = ['sh', 'tool.sh', '{x}']\n\
        variant = [{ name = 'a', params.x = 'a' }, { name = 'b', params.x = 'b' }, { name = 'c', params.x = 'c' }]\n";
    let lab = Lab::new(&format!("{keys}{entries}"), TOOL);
    let warnings = lab.expect(1, "run a.toml --jobs 1").stderr;
    (lab, warnings)
}

#[test]
fn a_note_counts_the_failed_and_the_unpaired_trials_of_its_own_table() {
    let pair = "between.variant = ['a', 'b']";
    let of_pair = "6 trials behind each cell. 1 trial failed or timed out, and is left out. \
        1 trial is left out of a comparison in which it has no partner.";
    let cases = [
        (
            "by = 'status', columns = [{ count = 'trial' }]".to_owned(),
            "5 trials failed or timed out, and are included.",
        ),
        (
            "where.status = 'ok'".to_owned(),
            "5 trials failed or timed out, and are left out.",
        ),
        (
            "where.cost.at_least = 3".to_owned(),
            "5 trials failed or timed out, and are left out.",
        ),
        (
            "where.variant = 'b'".to_owned(),
            "4 trials behind each cell. None failed.",
        ),
        (
            "columns = [{ mean = 'cost', where.variant = 'b' }]".to_owned(),
            "None failed.",
        ),
        (
            format!("{pair}, columns = [{{ wilcoxon = 'cost' }}]"),
            of_pair,
        ),
        (
            format!("{pair}, significance = 'cost', show = 'p'"),
            of_pair,
        ),
        (
            format!("{pair}, columns = [{{ a12 = 'cost' }}]"),
            "7 trials behind each cell. 1 trial failed or timed out, and is left out.",
        ),
    ];
    let tables = Vec::from_iter(cases.iter().map(|(keys, _)| format!("{{ {keys} }}")));
    let (lab, _) = reported(&format!("table = [{}]", tables.join(",\n")));
    for (number, (keys, note)) in (1..).zip(cases) {
        let markdown = lab.read(&format!("out/a/tables/table-{number}.md"));
        assert!(markdown.trim_end().ends_with(note), "{keys}: {markdown}");
    }
}

#[test]
fn what_is_empty_says_why() {
    let (lab, warnings) = reported(
        "table = [{ where.variant = 'z' }, { where.variant = 'c', columns = [{ mean = 'cost' }] }, { significance = 'never' }]\n\
         figure = [{ y = 'cost', where.variant = 'z' }, { kind = 'box', y = 'cost', where.variant = 'c' }, { kind = 'ecdf', x = 'never' }]",
    );
    let reasons = ["no trial meets its", "all its trials failed", "no "];
    for (number, reason) in (1..).zip(reasons) {
        assert_has(
            lab.read(&format!("out/a/tables/table-{number}.tex")),
            &format!("This table is empty: {reason}"),
        );
        let mut text = lab.tool("pdftotext");
        let text =
            crate::lab::finish(text.args([&format!("out/a/figures/figure-{number}.pdf"), "-"]))
                .stdout;
        assert_has(text, &format!("This figure is empty: {reason}"));
        for kind in ["table", "figure"] {
            assert_has(
                &warnings,
                &format!("in the {kind} `{kind}-{number}`, {reason}"),
            );
        }
    }
}

#[test]
fn the_axis_of_a_share_ends_at_one() {
    let (lab, _) = reported(
        "sweep.n = [1, 2]\nfigure = [{ name = 'f', kind = 'line', x = 'n', y = 'share', where.variant = 'a' }]",
    );
    let high: f64 = lab.rows("out/a/figures/f.csv")[0]["high"].parse().unwrap();
    assert!(high > 1.1);
    assert_has(
        lab.read("out/a/figures/f.svg"),
        "; 0; 0.2; 0.4; 0.6; 0.8; 1.0<",
    );
}

#[test]
fn an_interrupted_run_says_so_wherever_it_is_shown() {
    let lab = Lab::new(
        "repetitions = 20\nparams.run = ['sh', 'tool.sh']",
        "echo >> log; [ $(wc -l < log) -le 3 ] || sleep 100",
    );
    let mut run = lab.start("run a.toml --jobs 1");
    wait_until(|| lab.logged() == 4);
    run.kill().unwrap();
    run.wait().unwrap();
    lab.expect(0, "report out/a");
    let note = "Incomplete: 17 of 20 trials are pending.";
    for file in ["tables/summary.md", "tables/summary.tex"] {
        assert_has(
            lab.read(&format!("out/a/{file}")),
            &format!("{note} Planned: 20 repetitions"),
        );
    }
    assert_has(lab.read("out/a/macros.tex"), note);
    let page = lab.read("out/a/report.html");
    assert_has(page.split_once("<nav").unwrap().0, note);
}
