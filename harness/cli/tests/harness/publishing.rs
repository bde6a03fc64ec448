//! What goes into a paper, tried with a real LaTeX.

use crate::findings::{RIVALS, TOOL};
use crate::lab::{Lab, assert_has, finish};

const EVERYTHING: &str = r##"
style = { width = "single", font_size = 8, names = { theirs = "Their tool" }, order = ["twin"] }
number = [{ name = "least-cost", value = { mean = "cost", interval = true } }]
table = [
  { name = "tests", title = "5% of $x_1 & γ ≤ \\input{y} \"#^~<`", significance = ["cost", "noise", "seconds"] },
  { name = "costs", by = "variant", total = "All", columns = [{ name = "Â", mean = "cost", bold = "min", interval = true }, { formula = "-{Â}" }] },
]
figure = [
  { name = "bar", x = "variant", y = ["cost", "noise"] },
  { name = "box", kind = "box", y = ["cost", "noise"], series = "variant", legend = "bottom" },
  { name = "line", kind = "line", x = "repetition", y = "cost", facet = "variant", width = "double" },
  { name = "scatter", kind = "scatter", x = "noise", y = "cost", series = "variant", log_y = true, x_limits = [0, 50] },
  { name = "heatmap", kind = "heatmap", x = "variant", y = "repetition", value = "cost" },
  { name = "ecdf", kind = "ecdf", x = "cost", series = "variant" },
  { name = "cactus", kind = "cactus", y = "cost", series = "variant" },
  { name = "ranks", kind = "critical-difference", x = "variant", y = "cost", better = "lower" },
]
"##;

#[test]
fn tables_figures_and_macros_compile_into_a_paper_of_two_columns() {
    let lab = Lab::new(&format!("{RIVALS}{EVERYTHING}"), TOOL);
    lab.expect(0, "run a.toml");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/sample-paper.sh");
    let built = finish(lab.tool(script).args(["paper.pdf", "out/a"]));
    assert_eq!(built.status, 0, "{}{}", built.stdout, built.stderr);
    let text = finish(lab.tool("pdftotext").args(["paper.pdf", "-"])).stdout;
    for part in [
        "5% of $x",
        "\\input{y}",
        "Their tool",
        "critical difference",
        "Wilcoxon",
        "LeastCostLow",
    ] {
        assert_has(&text, part);
    }
    let fonts = finish(lab.tool("pdffonts").arg("out/a/figures/bar.pdf")).stdout;
    assert!(
        fonts.contains("DejaVuSans") && fonts.contains("yes yes"),
        "{fonts}"
    );
    assert_has(
        &finish(lab.tool("pdfinfo").arg("out/a/figures/bar.pdf")).stdout,
        "237.",
    );
    let ranks = lab.rows("out/a/figures/ranks.csv");
    assert_eq!(
        Vec::from_iter(ranks.iter().map(|row| &row["mean_rank"])),
        ["1.0", "2.5", "2.5"]
    );
}

#[test]
fn a_style_alone_restyles_the_figures_and_a_series_keeps_its_colour() {
    let figures = "figure = [{ name = 'all', y = 'cost', series = 'variant' }, { name = 'last', y = 'cost', series = 'variant', where.variant = 'twin' }]";
    let lab = Lab::new(&format!("{RIVALS}{figures}"), TOOL);
    lab.expect(0, "run a.toml");
    let (first, third) = ("#0072b2", "#009e73");
    let last = lab.read("out/a/figures/last.svg");
    assert!(last.contains(third) && !last.contains(first));

    lab.write("style.toml", "[style]\norder = ['twin']\nnames.ours = 'Ours'\nlegend_title = 'Tool'\ncolours.twin = '#123456'");
    lab.expect(0, "report out/a --config style.toml");
    assert_has(
        lab.read("out/a/figures/all.svg"),
        "Tool:; twin; Ours; theirs",
    );
    assert_has(lab.read("out/a/figures/last.svg"), "#123456");
}
