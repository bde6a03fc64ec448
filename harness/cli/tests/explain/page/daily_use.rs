//! Long logs, tags and navigation in the editor. The checks share a browser, which is slow to start.

use serde_json::{Value, json};

use super::{TAGS, TYPES, two_anomalies};
use crate::browser::{Browser, Chromium, until};
use crate::desk::{Desk, STEPS, fixture, log, repository};
use crate::scratch::assert_has;

#[test]
fn the_editor_holds_up_in_daily_use() {
    let mut editor = Editor::with_pages();
    let checks = [
        cut_lines_and_a_cut_log_are_marked,
        the_logs_can_be_searched,
        a_selection_outlasts_scrolling,
        the_alignment_opens_at_its_difference,
        events_can_be_read_at_1280_pixels,
        filters_apply_after_back,
        the_tag_filter_follows_the_tags,
        rows_with_the_same_type_and_lines_have_their_own_tags,
        logs_with_the_same_start_have_their_own_tags,
        a_tag_that_matches_no_row_is_not_counted,
        full_storage_is_reported,
        loading_asks_before_it_replaces_a_tag,
        exported_tags_of_the_first_release_load,
        stored_tags_of_the_first_release_load,
    ];
    for check in checks {
        check(&mut editor);
        editor.page.value("localStorage.clear()");
    }
}

struct Editor {
    page: Chromium,
    desk: Desk,
}

impl Editor {
    /// `long` and `twin` have 24,001 lines, and differ only in the last.
    fn with_pages() -> Self {
        let desk = Desk::new();
        let explain = |name: &str, messages: &[&str], passing: &str| {
            desk.write(&format!("{name}.log"), log(messages));
            desk.text(&format!(
                "explain {name}.log --passing {passing} --html {name}.html"
            ));
        };
        explain("bad", &two_anomalies(), "good");

        let steps = STEPS.repeat(2000);
        desk.write("long-good.log", log(&steps));
        let long_line = format!("Using a stand-in{}", " é".repeat(500));
        let mut long = [&steps[..2], &[&long_line], &steps[2..]].concat();
        explain("long", &long, "long-good.log");
        long[24_000] = "Farewell";
        explain("twin", &long, "long-good.log");

        let tomcat = repository("subjects/logs/tomcat");
        desk.text(&format!(
            "explain '{tomcat}/failing/class-loading-hang.log' --passing '{tomcat}/passing' --per-component --ranking ava --html tomcat.html"
        ));
        let mut page = Chromium::start(&desk.path(""));
        page.resize(1280, 720);
        Self { page, desk }
    }

    fn open(&mut self, name: &str) -> &mut Chromium {
        self.page.open(&self.desk.path(&format!("{name}.html")));
        &mut self.page
    }

    /// Returns what the page says about it.
    fn load(&mut self, tags: &Value) -> String {
        self.desk.write("tags.json", tags.to_string());
        self.page
            .value("document.querySelector('#status').textContent = ''");
        self.page.choose_file("#file", &self.desk.path("tags.json"));
        until(|| !self.status().is_empty());
        self.status()
    }

    fn export(&mut self, log: &str) -> Value {
        let file = format!("{log}.log.tags.json");
        self.page.click("#export");
        let read = || serde_json::from_slice(&std::fs::read(self.desk.path(&file)).ok()?).ok();
        until(|| read().is_some());
        let tags = read().unwrap();
        std::fs::remove_file(self.desk.path(&file)).unwrap();
        tags
    }

    fn status(&mut self) -> String {
        self.page.texts("#status").remove(0)
    }

    /// The tags that the user gave, from the top of the table down.
    fn given(&mut self) -> Vec<String> {
        self.page.texts("#rows .tagged")
    }
}

/// A file of tags in the format of Reprise 0.1.
fn released(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(fixture(name)).unwrap()).unwrap()
}

/// Whether the first line of an element can be seen, and is not scrolled away or covered.
fn is_in_view(page: &mut Chromium, selector: &str) -> bool {
    page.next_frame();
    page.value(&format!(
        "(e => (box => e.contains(document.elementFromPoint(box.x + 4, box.y + 12)))(e.getBoundingClientRect()))(document.querySelector({}))",
        json!(selector)
    )) == true
}

fn cut_lines_and_a_cut_log_are_marked(editor: &mut Editor) {
    let page = editor.open("long");
    assert!(page.texts("#failing .marked")[0].ends_with("⋯ rest of the line left out"));
    assert_eq!(
        page.texts("#failing .left-out"),
        [" ⋯ rest of the line left out", "⋯ 23,001 lines left out"]
    );
    assert_eq!(
        page.texts("#passing .left-out"),
        ["⋯ 23,000 lines left out"]
    );
    assert!(editor.open("bad").texts(".left-out").is_empty());
}

fn the_logs_can_be_searched(editor: &mut Editor) {
    let page = editor.open("long");
    let found = "document.querySelector('#failing mark').parentElement.dataset.line";
    page.press("f / j o u r n a l");
    assert_eq!(page.texts("#failing output"), ["1 of 83 in what is shown"]);
    assert_eq!(page.texts("#failing mark"), ["Journal"]);
    page.press("Enter Enter");
    assert_eq!(page.value(found), "35");
    page.value("document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter', shiftKey: true}))");
    assert_eq!(page.value(found), "23");
    assert!(is_in_view(page, "#failing mark"));
    page.value("document.activeElement.value = '10:16:30,123 INFO [main'");
    page.press("]");
    assert_eq!(page.value(found), "991");
    assert!(is_in_view(page, "#failing mark"));

    let page = editor.open("bad");
    page.press("p / b y e Enter");
    assert_eq!(page.texts("#passing output"), ["1 of 1"]);
    page.press("(");
    assert_eq!(page.texts("#passing output"), ["none"]);
    assert!(page.texts("mark").is_empty());
}

fn a_selection_outlasts_scrolling(editor: &mut Editor) {
    let page = editor.open("long");
    let line = |number: u32| format!("document.querySelector('#failing [data-line=\"{number}\"]')");
    page.value(&format!("getSelection().selectAllChildren({})", line(1)));
    page.value("document.querySelector('#failing .scroll').scrollTop = 9000");
    assert!(is_in_view(page, "#failing [data-line='503']"));
    assert_has(page.value("String(getSelection())"), "Reading the settings");
    page.value(&format!("getSelection().extend({}, 1)", line(503)));
    let selection = page.value("String(getSelection())");
    assert_eq!(selection.as_str().unwrap().lines().count(), 503);
}

fn the_alignment_opens_at_its_difference(editor: &mut Editor) {
    editor.page.resize(1000, 500);
    let page = editor.open("tomcat");
    for _ in 0..3 {
        assert!(is_in_view(page, "#alignment .differs"));
        page.value("document.querySelector('#detail .scroll').scrollTop = 0");
        page.press("j");
    }
    page.resize(1280, 720);
}

fn events_can_be_read_at_1280_pixels(editor: &mut Editor) {
    let page = editor.open("tomcat");
    assert!(
        page.texts("#rows .events")
            .iter()
            .any(|text| text.len() > 35)
    );
    let overflowing = "[...document.querySelectorAll('#ranking, #rows .events')].filter(e => e.scrollWidth > e.clientWidth || (e.matches('.events') && e.textContent.length <= 60 && e.scrollHeight > e.clientHeight)).length";
    assert_eq!(page.value(overflowing), 0);
}

fn filters_apply_after_back(editor: &mut Editor) {
    let page = editor.open("bad");
    page.value("document.querySelector('#type').focus()");
    page.press("d");
    page.enter("#search", "journal");
    // A page that listens for this is loaded again by Back, rather than kept alive.
    page.value("addEventListener('unload', () => {})");
    let page = editor.open("tomcat");
    page.back();
    until(|| page.value("document.querySelector('#search').value") == "journal");
    page.next_frame();
    assert_eq!(
        page.value("document.querySelector('#type').value"),
        "deletion"
    );
    assert_eq!(page.texts(TYPES), ["deletion"]);
}

fn the_tag_filter_follows_the_tags(editor: &mut Editor) {
    let page = editor.open("bad");
    page.value("document.querySelector('#tag').focus()");
    page.press("n Escape j 4");
    assert_eq!(page.texts(TYPES), ["replacement", "insertion", "deletion"]);
    assert_eq!(page.texts("#rows :focus td:nth-child(3)"), ["insertion"]);
    page.value("localStorage.clear(); dispatchEvent(new StorageEvent('storage'))");
    assert_eq!(page.texts(TYPES).len(), 4);
}

fn rows_with_the_same_type_and_lines_have_their_own_tags(editor: &mut Editor) {
    let page = editor.open("tomcat");
    page.press("4 End 3");
    let tags = page.texts(TAGS);
    assert_eq!(editor.given(), ["wrong", "maybe related"]);
    assert_eq!(editor.open("tomcat").texts(TAGS), tags);

    let mut exported = editor.export("class-loading-hang");
    editor.page.press("0 Home 0");
    assert_eq!(editor.load(&exported), "Tags loaded: 2.");
    assert_eq!(editor.page.texts(TAGS), tags);

    // Reprise 0.1 did not say which of the rows it meant.
    editor.page.press("0 End 0");
    let first = &exported["tags"][0];
    exported["tags"] = json!([{"type": first["type"], "lines": first["lines"], "tag": "wrong"}]);
    assert_has(editor.load(&exported), "fit several rows");
    assert_eq!(editor.given(), ["wrong"]);
}

fn logs_with_the_same_start_have_their_own_tags(editor: &mut Editor) {
    editor.open("long").press("1");
    let exported = editor.export("long");
    editor.open("twin");
    assert_has(editor.load(&exported), "another log");
    assert!(editor.given().is_empty());
    editor.page.press("4");
    editor.open("long");
    assert_eq!(editor.given(), ["failure cause"]);
}

fn a_tag_that_matches_no_row_is_not_counted(editor: &mut Editor) {
    let mut tags = released("tags-1.json");
    tags["tags"][1]["lines"] = json!([7, 7]);
    editor.open("bad");
    assert_eq!(
        editor.load(&tags),
        "Tags loaded: 1. Matching no row, and kept for other rankings: 1."
    );
    assert_eq!(editor.export("bad")["tags"], tags["tags"]);
}

fn full_storage_is_reported(editor: &mut Editor) {
    editor.open("bad").value(
        "for (let size = 1 << 23; size; size >>= 1) try { localStorage.setItem(size, 'x'.repeat(size)) } catch {}",
    );
    assert_has(
        editor.load(&released("tags-1.json")),
        "does not keep the tags",
    );
    editor.page.press("/ e");
    editor
        .page
        .value("dispatchEvent(new StorageEvent('storage'))");
    assert_has(editor.status(), "does not keep the tags");
    assert_eq!(editor.given(), ["failure cause", "maybe related"]);
}

fn loading_asks_before_it_replaces_a_tag(editor: &mut Editor) {
    editor.open("bad").press("4");
    assert_eq!(
        editor.load(&released("tags-1.json")),
        "Tags loaded: 1. Not loaded, as yours differ: 1."
    );
    assert_eq!(editor.given(), ["wrong", "maybe related"]);
    editor.page.click("#offer");
    assert_eq!(editor.given(), ["failure cause", "maybe related"]);
}

fn exported_tags_of_the_first_release_load(editor: &mut Editor) {
    let tags = released("tags-1-long.json");
    editor.open("long");
    assert_eq!(editor.load(&tags), "Tags loaded: 1.");
    assert_eq!(editor.given(), ["failure cause"]);
    editor.open("twin");
    assert_has(editor.load(&tags), "made for long.log");
}

fn stored_tags_of_the_first_release_load(editor: &mut Editor) {
    editor.open("bad");
    for tags in ["tags-1.json", "tags-1-long.json"].map(released) {
        editor.page.value(&format!(
            "localStorage.setItem('reprise-explain-' + {}, JSON.stringify({tags}))",
            tags["id"]
        ));
    }
    editor.open("bad");
    assert_eq!(editor.given(), ["failure cause", "maybe related"]);
    editor.open("long");
    assert_eq!(editor.given(), ["failure cause"]);
    editor.page.press("0");
    editor.open("long");
    assert!(editor.given().is_empty());

    // They may be of this log under another name, so the user decides.
    editor.open("twin");
    assert!(editor.given().is_empty());
    assert_has(editor.status(), "older tags for long.log");
    editor.page.click("#offer");
    assert_eq!(editor.given(), ["failure cause"]);
}
