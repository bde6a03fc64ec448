//! `report.html`, in Chromium and in Firefox.

use std::sync::Mutex;

use crate::browser::{Browser, Chromium, Firefox, until};
use crate::lab::{Lab, assert_has};

/// All 120 trials of `broken` fail. What they print, once escaped, fills the part of the page that is not packed.
const TOOL: &str = r#"if [ $1 = 9 ]; then
        printf '<%.0s' $(seq 4000); printf '<%.0s' $(seq 4000) >&2; echo >&2
        echo "</script><b id=raw>$(printf 'w%.0s' $(seq 180))" >&2; exit 1
    fi
    echo "{\"cost\": $((122620 + $1 * 1000 + $2 % 2 * ($2 % 500))), \"hits\": [{\"at\": 0.123456789, \"text\": \"found $1\"}, {\"at\": $1}]}""#;
const KEYS: &str = "repetitions = 120\nparams.run = ['sh', 'tool.sh', '{n}', '{seed}']\n\
    variant = [{ name = 'broken', params.n = 9 }, { name = 'ours', params.n = 0 }, { name = 'theirs', params.n = 20 }]";
const STYLE: &str = "table = [{ from = 'hits', by = 'variant', columns = [{ sum = 'at' }] }]\nfigure = [{ y = 'cost' }]\n\
    claim = [{ published = 1, measured.min = 'cost', rule.within = 1, basis = 'same' }]";

/// Only one browser runs at a time, since each is heavy.
static TURN: Mutex<()> = Mutex::new(());

fn rows(browser: &mut dyn Browser, place: &str) -> String {
    browser.texts(&format!("{place} output")).concat()
}

fn open_dialog(browser: &mut dyn Browser, link: &str, part: &str) -> String {
    browser.click(link);
    until(|| browser.texts("dialog[open]").concat().contains(part));
    browser.texts("dialog").concat()
}

fn close_dialog(browser: &mut dyn Browser) {
    browser.click("dialog form button");
    until(|| browser.value("location.hash") == "#closed");
}

fn opens_on_the_winner_and_each_value_leads_to_its_own_trials(browser: &mut dyn Browser) {
    let verdict = browser.texts(".verdicts > :first-child").concat();
    assert_has(&verdict, "cost: ours is lower than theirs");
    assert_has(
        &verdict,
        "14.0% less; lower on 120 of 120 seeds; corrected p ",
    );

    // The third row is ours against theirs, and its third column the median of ours.
    let median = "h3 + .wide tr:nth-child(3) td:nth-child(3) a";
    let dialog = open_dialog(browser, median, "Median A of ours, theirs");
    assert_has(
        &dialog,
        "Trials behind this value: 120. Failed and left out: 0.",
    );
    assert_eq!(browser.texts("dialog th"), ["Trial", "cost"]);
    assert!(
        browser
            .texts("dialog tbody a")
            .iter()
            .all(|label| label.starts_with("ours, repetition"))
    );
    browser.click("dialog th.number button");
    assert_eq!(browser.texts("dialog td.number")[0], "122620");

    let trial = open_dialog(browser, "dialog tbody a", "Observations: hits");
    for part in [
        "cost122620",
        r#"run["sh","tool.sh","{n}","{seed}"]"#,
        "0.123456789found 0",
    ] {
        assert_has(&trial, part);
    }
    open_dialog(browser, "dialog .quiet a", "Median A");
    close_dialog(browser);
}

fn names_every_failure(browser: &mut dyn Browser) {
    open_dialog(browser, "#failures + table a", "Failed: 120.");
    for _ in 0..2 {
        browser.click("dialog .controls button:last-of-type");
    }
    assert_eq!(rows(browser, "dialog"), "101–120 of 120");
    assert_eq!(
        browser.value("!!document.querySelector('[data-form=gzip]')"),
        true
    );
    let trial = open_dialog(
        browser,
        "dialog tbody tr:last-child a",
        "The end of the error output",
    );
    assert_has(&trial, "broken, repetition 120");
    assert_has(&trial, "</script><b id=raw>");
    assert_eq!(
        browser.value("document.getElementById('raw')"),
        serde_json::Value::Null
    );
    close_dialog(browser);
}

fn searches_filters_and_sorts_all_trials(browser: &mut dyn Browser) {
    assert_eq!(rows(browser, "#all"), "1–50 of 360");
    browser.enter("#all [type=search]", "THEIRS ok");
    assert_eq!(rows(browser, "#all"), "1–50 of 120");
    browser.enter("#all [aria-label='Filter repetition']", ">= 112");
    assert_eq!(rows(browser, "#all"), "1–9 of 9");
    for first in ["112", "120"] {
        browser.click("#all th:nth-child(3) button");
        assert_eq!(browser.texts("#all tbody td:nth-child(3)")[0], first);
    }
    browser.value("(e => (e.value = '0', e.dispatchEvent(new Event('input'))))(document.querySelector('#all [aria-label=\"Filter status\"]'))");
    assert_eq!(rows(browser, "#all"), "No trial matches");
}

fn fits_a_dark_phone(browser: &mut dyn Browser) {
    let background = "getComputedStyle(document.body).backgroundColor";
    assert_eq!(browser.value(background), "rgb(255, 255, 255)");
    browser.become_a_dark_phone();
    until(|| browser.value("innerWidth") == 375 && browser.value(background) == "rgb(23, 25, 28)");
    let overflow = |selector: &str| {
        format!("(e => e.scrollWidth - e.clientWidth)(document.querySelector('{selector}'))")
    };
    assert_eq!(browser.value(&overflow("html")), 0);
    open_dialog(browser, "#failures + table a", "Failed: 120.");
    open_dialog(browser, "dialog tbody a", "The end of the error output");
    assert_eq!(browser.value(&overflow("dialog")), 0);
    assert!(
        browser
            .value("document.querySelector('dialog pre').clientWidth")
            .as_f64()
            > Some(280.0)
    );
    close_dialog(browser);
}

fn explore(start: fn(&Lab) -> Box<dyn Browser>) {
    let _turn = TURN.lock();
    let lab = Lab::new(KEYS, TOOL);
    lab.expect(1, "run a.toml");
    let browser = &mut *start(&lab);
    browser.open(&lab.path("out/a/report.html"));
    opens_on_the_winner_and_each_value_leads_to_its_own_trials(browser);
    names_every_failure(browser);
    searches_filters_and_sorts_all_trials(browser);
    fits_a_dark_phone(browser);

    lab.write("style.toml", STYLE);
    lab.expect(0, "report out/a --config style.toml");
    std::fs::rename(lab.path("out/a"), lab.path("moved")).unwrap();
    browser.open(&lab.path("moved/report.html"));
    open_dialog(browser, "h3 + .wide tr:last-child a", "sum at of theirs");
    assert_eq!(browser.texts("dialog td.number")[0], "20.123456789");
    let links = browser.value(
        "[...document.links].map(a => a.getAttribute('href')).filter(path => path[0] != '#')",
    );
    let links: Vec<String> = serde_json::from_value(links).unwrap();
    assert!(
        links
            .iter()
            .all(|path| lab.path("moved").join(path).is_file()),
        "{links:?}"
    );
    for file in [
        "claims.csv",
        "tables/table-1.tex",
        "figures/figure-1.pdf",
        "trials.csv",
    ] {
        assert_has(links.join(" "), file);
    }
}

#[test]
fn in_chromium() {
    explore(|lab| Box::new(Chromium::start(lab.root())));
}

#[test]
fn in_firefox() {
    explore(|_| Box::new(Firefox::start()));
}
