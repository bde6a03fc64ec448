//! The editor, in a real browser.

mod daily_use;

use crate::browser::{Browser, Chromium, until};
use crate::desk::{Desk, STEPS, fixture, log};

const TYPES: &str = "#rows td:nth-child(3)";
const TAGS: &str = "#rows td:nth-child(6)";

fn open(desk: &Desk, failing: &[&str]) -> Chromium {
    desk.write("bad.log", log(failing));
    desk.text("explain bad.log --passing good --html page.html");
    let mut browser = Chromium::start(&desk.path(""));
    browser.open(&desk.path("page.html"));
    browser
}

/// A replacement at line 2, which can also be read in two other ways, and a deletion at line 10.
fn two_anomalies() -> Vec<&'static str> {
    [
        &STEPS[..1],
        &["Using a stand-in"],
        &STEPS[2..9],
        &STEPS[10..],
    ]
    .concat()
}

#[test]
fn the_table_sorts_filters_and_leads_to_both_logs() {
    let desk = Desk::new();
    let mut page = open(&desk, &two_anomalies());
    assert_eq!(
        page.texts(TYPES),
        ["replacement", "deletion", "insertion", "deletion"]
    );
    assert_eq!(
        page.texts("#alignment .differs td"),
        ["2", "Opening the database", "Using a stand-in"]
    );
    assert!(page.texts("#failing .marked")[0].ends_with("Using a stand-in"));
    page.press("ArrowDown");
    assert_eq!(page.texts("#sentence"), ["“Journal flushed” was skipped."]);
    assert!(page.texts("#failing .marked")[0].ends_with("Locks released"));
    assert!(page.texts("#passing .marked")[0].ends_with("Journal flushed"));
    page.press("p");
    assert_eq!(
        page.value("document.activeElement.parentElement.id"),
        "passing"
    );

    page.click("#columns th:nth-child(3) button");
    assert_eq!(
        page.texts(TYPES),
        ["deletion", "deletion", "insertion", "replacement"]
    );
    page.press("/ j o u r");
    assert_eq!(page.texts("#rows td:nth-child(2)"), ["10"]);
    page.open(&desk.path("page.html"));
    page.value("document.querySelector('#type').focus()");
    page.press("i");
    assert_eq!(page.texts(TYPES), ["insertion"]);
}

#[test]
fn tags_settle_an_anomaly_and_survive_a_reload_and_an_export() {
    let desk = Desk::new();
    let mut page = open(&desk, &two_anomalies());
    page.press("4");
    assert_eq!(page.texts(TAGS), ["wrong", "", "", ""]);
    page.press("1 j");
    page.click("#tags button:nth-child(3)");
    let tagged = [
        "failure cause",
        "maybe related",
        "already interpreted",
        "already interpreted",
    ];
    page.open(&desk.path("page.html"));
    assert_eq!(page.texts(TAGS), tagged);

    page.click("#export");
    until(|| desk.path("bad.log.tags.json").exists());
    let (exported, kept) = (
        desk.read("bad.log.tags.json"),
        std::fs::read_to_string(fixture("tags-1.json")).unwrap(),
    );
    let files = [
        (exported.clone(), "Tags loaded: 2"),
        (
            exported.replace("\"format\": 1", "\"format\": 2"),
            "use a newer Reprise",
        ),
        (exported.replace("\"id\": \"", "\"id\": \"x"), "another log"),
        ("[".to_owned(), "not a file of tags"),
        (kept, "Tags loaded: 2"),
    ];
    for (text, message) in files {
        page.press("Home 0 j 0");
        assert_eq!(page.texts(TAGS), [""; 4]);
        desk.write("tags.json", text);
        page.choose_file("#file", &desk.path("tags.json"));
        until(|| page.texts("#status")[0].contains(message));
        assert_eq!(
            page.texts(TAGS),
            if message.starts_with("Tags") {
                tagged
            } else {
                [""; 4]
            }
        );
    }
}

#[test]
fn tags_that_another_tab_clears_leave_no_anomaly_settled() {
    let desk = Desk::new();
    let mut page = open(&desk, &two_anomalies());
    page.press("1");
    assert_eq!(page.texts(TAGS)[2], "already interpreted");
    page.value("localStorage.clear(); dispatchEvent(new StorageEvent('storage'))");
    assert_eq!(page.texts(TAGS), [""; 4]);
}

#[test]
fn log_text_stays_text_and_a_large_log_stays_small() {
    let desk = Desk::new();
    let markup = "Showing </script><!--<script> <b id=bold>bold</b> &amp; {{ name }}";
    let steps = STEPS.repeat(10_000);
    (1..=4).for_each(|i| desk.write(&format!("good/{i}.log"), log(&STEPS.repeat(400 + i))));
    let mut page = open(
        &desk,
        &[&steps[..90_000], &[markup], &steps[90_000..]].concat(),
    );
    assert!(page.texts("#failing .marked")[0].ends_with(markup));
    assert_eq!(page.texts("#rows td:nth-child(8)"), [markup]);
    assert!(page.texts("#bold").is_empty());
    page.next_frame();
    let laid_out = "[...document.querySelectorAll('*')].filter(e => e.checkVisibility({contentVisibilityAuto: true})).length";
    assert!(page.value(laid_out).as_u64().unwrap() < 1000);
    assert!(desk.read("page.html").len() < 1_000_000);
}
