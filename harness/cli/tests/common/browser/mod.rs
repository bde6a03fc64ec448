//! Real browsers, headless.
#![allow(
    dead_code,
    unused_imports,
    reason = "each test program uses a part of it"
)]

mod chromium;
mod firefox;

use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

pub use self::chromium::Chromium;
pub use self::firefox::Firefox;

pub trait Browser {
    fn open(&mut self, page: &Path);

    fn value(&mut self, expression: &str) -> Value;

    fn click(&mut self, selector: &str);

    /// Types into a field.
    fn enter(&mut self, selector: &str, text: &str);

    /// 375 pixels wide, with a dark theme.
    fn become_a_dark_phone(&mut self);

    /// The text of each element that a selector finds.
    fn texts(&mut self, selector: &str) -> Vec<String> {
        let texts = self.value(&format!(
            "[...document.querySelectorAll({})].map(e => e.textContent)",
            json!(selector)
        ));
        serde_json::from_value(texts).unwrap()
    }
}

#[track_caller]
pub fn until(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(
            start.elapsed() < Duration::from_secs(60),
            "the page never got there"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}
