//! Results to stdout, messages to stderr. A closed pipe is not an error.

use std::io::{self, ErrorKind, Write};

use reprise_document::one_line;
use serde::Serialize;

/// Prints `text` as a result, and ends the line if `text` does not.
pub fn print(text: &str) -> anyhow::Result<()> {
    let end = if text.is_empty() || text.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    bytes(format!("{text}{end}").as_bytes())
}

/// Prints a result exactly as it is.
pub fn bytes(result: &[u8]) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(result).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            anyhow::bail!("cannot print the result: {error}")
        }
        _ => Ok(()),
    }
}

/// Prints one JSON document.
pub fn json(value: &impl Serialize) -> anyhow::Result<()> {
    print(&serde_json::to_string_pretty(value)?)
}

/// Tells the user of a doubt, which may quote anybody's text.
pub fn warning(text: impl ToString) {
    message(&format!("warning: {}", one_line(&text.to_string())));
}

/// Tells the user something that is not a result.
pub fn message(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}
