//! Headless Chromium, driven through its DevTools protocol on a pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use super::{Browser, until};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --remote-debugging-pipe";

pub struct Chromium {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<String>,
    _profile: tempfile::TempDir,
}

impl Chromium {
    /// Starts `$CHROMIUM`, or else the `chromium` on the PATH. Files are saved in `downloads`.
    pub fn start(downloads: &Path) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let is_root = Command::new("id").arg("-u").output().unwrap().stdout == b"0\n";
        let mut command = Command::new("sh");
        // Chromium reads descriptor 3 and writes 4, and ends when they close.
        command.args([
            "-c",
            r#"exec "${CHROMIUM:-chromium}" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#,
            "sh",
        ]);
        command
            .args(FLAGS.split(' '))
            .args(is_root.then_some("--no-sandbox"));
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self {
            process,
            replies,
            session: None,
            _profile: profile,
        };
        browser.call(
            "Browser.setDownloadBehavior",
            json!({"behavior": "allow", "downloadPath": downloads}),
        );
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let session = browser.call(
            "Target.attachToTarget",
            json!({"targetId": target["targetId"], "flatten": true}),
        );
        browser.session = session["sessionId"].as_str().map(str::to_owned);
        browser.call("Runtime.enable", json!({}));
        browser.resize(1400, 900);
        browser
    }

    /// Fails if the page throws meanwhile.
    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut request = json!({"id": 1, "method": method, "params": params});
        if let Some(session) = &self.session {
            request["sessionId"] = json!(session);
        }
        let _ = write!(self.process.stdin.as_ref().unwrap(), "{request}\0");
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert!(
                bytes.pop().is_some(),
                "Chromium has ended, or is missing; run `make setup`, or set CHROMIUM"
            );
            let mut reply: Value = serde_json::from_slice(&bytes).unwrap();
            assert!(
                reply["method"] != "Runtime.exceptionThrown" && reply["error"].is_null(),
                "{reply}"
            );
            if reply["id"] == 1 {
                return reply["result"].take();
            }
        }
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        self.call(
            "Emulation.setDeviceMetricsOverride",
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}),
        );
    }

    /// As the button Back does.
    pub fn back(&mut self) {
        let history = self.call("Page.getNavigationHistory", json!({}));
        let previous = &history["entries"][history["currentIndex"].as_u64().unwrap() as usize - 1];
        self.value("window.isOld = true");
        self.call(
            "Page.navigateToHistoryEntry",
            json!({"entryId": previous["id"]}),
        );
        until(|| self.value("!window.isOld && document.readyState") == "complete");
    }

    /// Waits until the page has been drawn anew.
    pub fn next_frame(&mut self) {
        let frame = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))";
        self.call(
            "Runtime.evaluate",
            json!({"expression": frame, "awaitPromise": true}),
        );
    }

    /// Presses keys, given by their names with spaces between.
    pub fn press(&mut self, keys: &str) {
        for key in keys.split(' ') {
            self.call("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": key, "text": if key.len() == 1 { key } else { "" }}));
            self.call(
                "Input.dispatchKeyEvent",
                json!({"type": "keyUp", "key": key}),
            );
        }
    }

    pub fn choose_file(&mut self, selector: &str, file: &Path) {
        let input = self.call(
            "Runtime.evaluate",
            json!({"expression": format!("document.querySelector({})", json!(selector))}),
        );
        self.call(
            "DOM.setFileInputFiles",
            json!({"objectId": input["result"]["objectId"], "files": [file]}),
        );
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let _ = self.process.wait();
    }
}

impl Browser for Chromium {
    fn open(&mut self, page: &Path) {
        self.value("window.isOld = true");
        self.call(
            "Page.navigate",
            json!({"url": format!("file://{}", page.display())}),
        );
        until(|| self.value("!window.isOld && document.readyState") == "complete");
    }

    fn value(&mut self, expression: &str) -> Value {
        let mut reply = self.call(
            "Runtime.evaluate",
            json!({"expression": expression, "returnByValue": true}),
        );
        assert!(reply["exceptionDetails"].is_null(), "{reply}");
        reply["result"]["value"].take()
    }

    fn click(&mut self, selector: &str) {
        let corner = self.value(&format!(
            "(e => (e.scrollIntoViewIfNeeded(), e.getClientRects()[0].toJSON()))(document.querySelector({}))",
            json!(selector)
        ));
        let [x, y] = ["x", "y"].map(|axis| corner[axis].as_f64().unwrap() + 5.0);
        for kind in ["mousePressed", "mouseReleased"] {
            self.call(
                "Input.dispatchMouseEvent",
                json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}),
            );
        }
    }

    fn enter(&mut self, selector: &str, text: &str) {
        self.value(&format!(
            "document.querySelector({}).focus()",
            json!(selector)
        ));
        self.call("Input.insertText", json!({"text": text}));
    }

    fn become_a_dark_phone(&mut self) {
        let screen = json!({"width": 375, "height": 700, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", screen);
        let dark = json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]});
        self.call("Emulation.setEmulatedMedia", dark);
    }
}
