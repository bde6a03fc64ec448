//! Headless Chromium.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

/// The page after its script has run.
pub fn dom(page: &Path, fragment: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    // Under a plain name, which needs no escaping in an address.
    let copy = folder.path().join("page.html");
    std::fs::copy(page, &copy).unwrap();
    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]);
    chromium.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--dump-dom",
    ]);
    // It does not start as root with its sandbox.
    chromium.args((copy.metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    chromium.arg(format!(
        "--user-data-dir={}",
        folder.path().join("profile").display()
    ));
    let output = reprise_process::run(
        chromium.arg(format!("file://{}{fragment}", copy.display())),
        Some(Duration::from_secs(120)),
    )
    .unwrap();
    assert!(output.success(), "{}", output.stderr_text());
    output.stdout_text().into_owned()
}
