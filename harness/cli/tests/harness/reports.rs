//! Tables and figures, checked against sums done by hand.

use crate::lab::{Lab, assert_has};

/// The first repetition of `fast` finds a and b, its second b; `slow` finds nothing, then c.
const TOOL: &str = r#"echo >> log
    case $(wc -l < log) in
    1) echo '{"found": 2, "known": 4, "hits": [{"body": "a", "at": 1, "good": true}, {"body": "b", "at": 3, "good": false}]}';;
    2) echo '{"found": 1, "known": 4, "hits": [{"body": "b", "at": 8, "good": true}]}';;
    3) echo '{"found": 0, "known": 4, "hits": []}';;
    4) echo '{"found": 1, "known": 4, "hits": [{"body": "c", "at": 20, "good": true}]}';;
    esac"#;

fn searched() -> Lab {
    let lab = Lab::new(
        "repetitions = 2\nparams.run = ['sh', 'tool.sh']\nsweep.search = ['fast', 'slow']",
        TOOL,
    );
    lab.expect(0, "run a.toml --jobs 1");
    lab
}

fn table(lab: &Lab, keys: &str) -> String {
    lab.write("style.toml", format!("[[table]]\nname = 't'\n{keys}"));
    lab.expect(0, "report out/a --config style.toml");
    lab.read("out/a/tables/t.csv")
        .split_once('\n')
        .unwrap()
        .1
        .replace('\n', " ")
}

#[test]
fn aggregates_groups_filters_and_totals() {
    let lab = searched();
    let cases = [
        (
            "by = 'search'\ntotal = 'All'\ncolumns = [{ sum = 'found' }, { ratio = ['found', 'known'] }]",
            "fast,3,0.375 slow,1,0.125 All,4,0.25 ",
        ),
        (
            "from = 'hits'\ncolumns = [{ mean = 'at' }, { median = 'at' }, { min = 'at' }, { max = 'at' }, { count = 'body' }, { count_distinct = 'body' }]",
            "8,5.5,1,20,4,3 ",
        ),
        (
            "from = 'hits'\nby = 'body'\nwhere = { good = true, at = { at_most = 8 } }\ncolumns = [{ count = 'trial' }]",
            "a,1 b,1 ",
        ),
        (
            "where.search.not = 'fast'\nby = ['search', 'repetition']\ncolumns = [{ sum = 'found' }]",
            "slow,1,0 slow,2,1 ",
        ),
        // A repetition that observed nothing counts as zero.
        (
            "from = 'hits'\nby = 'search'\ncolumns = [{ count = 'body', per = 'repetition' }, { count = 'body', per = 'repetition', then = 'max' }]",
            "fast,1.5,2 slow,0.5,1 ",
        ),
        (
            "from = 'hits'\nby = 'body'\ncolumns = [{ count = 'body', per = 'trial' }]",
            "a,0.25 b,0.5 c,0.25 ",
        ),
        // `known` counts once for each trial.
        (
            "from = 'hits'\nby = 'search'\ncolumns = [{ ratio = ['good', 'known'] }]",
            "fast,0.25 slow,0.125 ",
        ),
        (
            "by = 'search'\ncolumns = [{ sum = 'known' }, { from = 'hits', where.good = false, count = 'body' }]",
            "fast,8,1 slow,8,0 ",
        ),
    ];
    for (keys, expected) in cases {
        assert_eq!(table(&lab, keys), expected, "{keys}");
    }
    assert_eq!(lab.logged(), 4);
}

#[test]
fn a_pivot_stands_beside_published_values() {
    let lab = searched();
    let keys = "title = 'Found'\nnote = 'Lists differ.'\nby = 'repetition'\nrename.repetition = 'Run'\npivot = 'search'\ntotal = 'All'\n\
        columns = [{ name = 'Known', max = 'known', pivot = false }, { name = 'Recall', ratio = ['found', 'known'], percent = true, digits = 0 },\n\
        { name = 'Paper', published = { 1 = 0.7, All = 0.75 } }]";
    table(&lab, keys);
    let markdown = "**Found**\n\n| Run | Known | Recall (fast) | Recall (slow) | Paper |\n|---:|---:|---:|---:|---:|\n\
                    | 1 | 4 | 50% | 0% | 0.70 |\n| 2 | 4 | 25% | 25% | – |\n| All | 4 | 38% | 12% | 0.75 |\n\nLists differ.\n\
                    \n2 repetitions; no budget. 1 to 2 trials behind a cell. None failed.\n";
    assert_eq!(lab.read("out/a/tables/t.md"), markdown);
    assert_has(
        lab.read("out/a/tables/t.tex"),
        "\\multicolumn{2}{c}{Recall} &  \\\\\n    \\cmidrule(lr){3-4}\n",
    );
}

#[test]
fn each_kind_of_figure_comes_in_three_formats_and_replaces_the_old_ones() {
    let lab = searched();
    lab.write("out/a/figures/mine.svg", "mine");
    assert!(lab.path("out/a/figures/found.svg").exists());
    let figures = "figure = [{ name = 'bar', x = 'search', y = 'found' }, { name = 'box', kind = 'box', x = 'search', y = 'found' },\n\
        { name = 'curve', kind = 'cumulative', from = 'hits', x = 'at', log_x = true, y = 'good', divide_by = 'known', series = 'search', y_label = 'recall' }]";
    lab.write("style.toml", figures);
    lab.expect(0, "report out/a --config style.toml");
    for name in ["bar", "box", "curve"] {
        let bytes = |extension| {
            std::fs::read(lab.path(&format!("out/a/figures/{name}.{extension}"))).unwrap()
        };
        assert!(bytes("png").starts_with(b"\x89PNG") && bytes("pdf").starts_with(b"%PDF"));
        assert!(
            !lab.read(&format!("out/a/figures/{name}.svg"))
                .contains("<text")
        );
    }
    let words = "search:; fast; slow; recall; at; 1; 2; 5; 10; 20; 50; 100; 0; 0.05; 0.10; 0.15; 0.20; 0.25";
    assert_has(lab.read("out/a/figures/curve.svg"), words);
    assert_eq!(
        lab.read("out/a/report.html")
            .matches("src=\"data:image/svg+xml;base64,")
            .count(),
        3
    );
    assert!(!lab.path("out/a/figures/found.svg").exists());
    assert_eq!(lab.read("out/a/figures/mine.svg"), "mine");
}

#[test]
fn a_wrong_column_is_named_and_the_rest_is_written() {
    let lab = searched();
    lab.write("style.toml", "[[table]]\nby = 'serch'\n[[table]]\ncolumns = [{ mean = 'search' }]\n[[table]]\nname = 'fine'");
    let errors = lab.expect(2, "report out/a --config style.toml").stderr;
    assert_has(
        &errors,
        "style.toml:2: unknown column `serch`; did you mean `search`?",
    );
    assert_has(
        &errors,
        "style.toml:4: the column `search` holds text, such as `fast`",
    );
    assert!(lab.path("out/a/tables/fine.md").exists());
    lab.write("style.toml", "[[tables]]");
    assert_has(
        &lab.expect(2, "report out/a --config style.toml").stderr,
        "did you mean `table`?",
    );
}

#[test]
fn a_users_text_stays_text() {
    let keys =
        "params.run = ['sh', 'tool.sh', '{text}']\nsweep.text = ['<script>&', '=1+1', '5%_a|b']";
    let lab = Lab::new(
        keys,
        r#"[ "$1" = "=1+1" ] && { echo '<img src=x>' >&2; exit 1; }; echo '{"../up": [{"a": 1}]}'"#,
    );
    lab.expect(1, "run a.toml");
    for file in ["report.html", "figures/seconds.svg", "tables/summary.md"] {
        let text = lab.read(&format!("out/a/{file}"));
        assert!(
            text.contains("&lt;script")
                && !text.contains("<script>&")
                && !text.contains("<img src=x"),
            "{file}"
        );
    }
    assert_eq!(lab.column("text")[1], "'=1+1");
    assert_has(lab.read("out/a/tables/summary.csv"), "\n'=1+1,");
    assert_has(lab.read("out/a/tables/summary.md"), r"| 5%\_a\|b |");
    assert_has(lab.read("out/a/tables/summary.tex"), r"5\%\_a\textbar{}b &");
    assert!(lab.path("out/a/observations/up.parquet").exists());
}

#[test]
fn rivals_are_compared_on_paired_trials() {
    let lab = searched();
    let rivals = "between = { search = ['fast', 'slow'] }\ncolumns = ";
    let paired = "[{ wins = 'found', better = 'higher' }, { ties = 'found' }, { losses = 'found', better = 'lower' }, { wilcoxon = 'found' }]";
    assert_eq!(table(&lab, &format!("{rivals}{paired}")), "1,1,1,1 ");
    let pooled = "[{ ties = 'found', pair_by = 'subject' }, { geomean = 'known' }]";
    assert_eq!(table(&lab, &format!("{rivals}{pooled}")), "0,4 ");
    lab.write(
        "style.toml",
        format!("[[table]]\nname = 't'\n{rivals}[{{ wins = 'found' }}]"),
    );
    assert_has(
        &lab.expect(2, "report out/a --config style.toml").stderr,
        "needs better",
    );
}

#[test]
fn a_line_has_a_band_for_each_series() {
    let lab = searched();
    lab.write(
        "style.toml",
        "[[figure]]\nname = 'f'\nkind = 'line'\nx = 'repetition'\ny = 'found'\nseries = 'search'",
    );
    lab.expect(0, "report out/a --config style.toml");
    assert_eq!(
        lab.read("out/a/figures/f.svg")
            .matches("opacity=\"0.25\"")
            .count(),
        2
    );
}
