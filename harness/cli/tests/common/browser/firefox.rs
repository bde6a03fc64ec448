//! Headless Firefox, driven through its Marionette protocol on loopback.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, Stdio};

use reprise_process::Child;
use serde_json::{Value, json};

use super::{Browser, until};

/// It takes a free port, and can look up no host.
const PREFERENCES: &str = r#"user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
"#;

pub struct Firefox {
    connection: BufReader<TcpStream>,
    _process: Child,
    _profile: tempfile::TempDir,
}

impl Firefox {
    pub fn start() -> Self {
        let profile = tempfile::tempdir().unwrap();
        fs::write(profile.path().join("user.js"), PREFERENCES).unwrap();
        let mut command = Command::new("firefox-esr");
        command
            .args(["--headless", "--no-remote", "--marionette", "--profile"])
            .arg(profile.path());
        command
            .env("HOME", profile.path())
            .env("MOZ_REMOTE_ALLOW_SYSTEM_ACCESS", "1");
        let process = Child::spawn(command.stdout(Stdio::null()).stderr(Stdio::null()));
        let process = process.expect("Firefox is missing; run `make setup-tests`");
        let port = || {
            fs::read_to_string(profile.path().join("MarionetteActivePort"))
                .ok()?
                .trim()
                .parse::<u16>()
                .ok()
        };
        until(|| port().is_some());
        let mut browser = Self {
            connection: BufReader::new(TcpStream::connect(("127.0.0.1", port().unwrap())).unwrap()),
            _process: process,
            _profile: profile,
        };
        let _greeting = browser.receive();
        browser.call("WebDriver:NewSession", json!({}));
        browser
    }

    fn receive(&mut self) -> Value {
        let mut length = Vec::new();
        self.connection.read_until(b':', &mut length).unwrap();
        let length = String::from_utf8(length).unwrap();
        let mut message = vec![
            0;
            length
                .trim_end_matches(':')
                .parse()
                .expect("Firefox has ended")
        ];
        self.connection.read_exact(&mut message).unwrap();
        serde_json::from_slice(&message).unwrap()
    }

    fn call(&mut self, command: &str, params: Value) -> Value {
        let request = json!([0, 1, command, params]).to_string();
        self.connection
            .get_mut()
            .write_all(format!("{}:{request}", request.len()).as_bytes())
            .unwrap();
        let mut reply = self.receive();
        assert!(reply[2].is_null(), "{request}: {reply}");
        reply[3]["value"].take()
    }

    fn find(&mut self, selector: &str) -> Value {
        let element = self.call(
            "WebDriver:FindElement",
            json!({"using": "css selector", "value": selector}),
        );
        element
            .as_object()
            .unwrap()
            .values()
            .next()
            .unwrap()
            .clone()
    }
}

impl Browser for Firefox {
    fn open(&mut self, page: &Path) {
        self.call(
            "WebDriver:Navigate",
            json!({"url": format!("file://{}", page.display())}),
        );
    }

    fn value(&mut self, expression: &str) -> Value {
        self.call(
            "WebDriver:ExecuteScript",
            json!({"script": format!("return {expression}"), "args": []}),
        )
    }

    fn click(&mut self, selector: &str) {
        let id = self.find(selector);
        self.call("WebDriver:ElementClick", json!({"id": id}));
    }

    fn enter(&mut self, selector: &str, text: &str) {
        let id = self.find(selector);
        self.call("WebDriver:ElementSendKeys", json!({"id": id, "text": text}));
    }

    /// Its window cannot be so narrow, but the page's frame in it can.
    fn become_a_dark_phone(&mut self) {
        self.call("Marionette:SetContext", json!({"value": "chrome"}));
        self.value("void (gBrowser.selectedBrowser.style.maxWidth = '375px')");
        self.value(
            "Services.prefs.setIntPref('layout.css.prefers-color-scheme.content-override', 0)",
        );
        self.call("Marionette:SetContext", json!({"value": "content"}));
    }
}
