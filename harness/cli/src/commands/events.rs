//! `reprise events`: how a log is read.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::PathBuf;

use reprise_explain::Events;

use super::explain::{printable, warn};
use crate::Exit;

#[derive(clap::Args)]
#[command(after_help = r"Examples:
  reprise events server.log --templates
  reprise events server.log.gz --json
  reprise events odd.log --format '^(?<time>\S+) <(?<component>\w+)> (?<message>.*)'")]
pub struct Args {
    /// The log; - is standard input
    log: PathBuf,
    /// A line's parts, as groups named time, level, thread, component and message [default: detected]
    #[arg(long, value_name = "REGEX")]
    format: Option<String>,
    /// Print each template once, with the number of its events
    #[arg(long)]
    templates: bool,
    /// Has no effect, since nothing here is random
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let mut events = Events::read(&args.log, args.format.as_deref())?;
    warn(events.warnings());
    // The result can be larger than memory, so it is not built first.
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let printed = match (args.templates, args.json) {
        (true, json) => templates(&events, json, &mut out),
        (false, true) => json(&mut events, &mut out),
        (false, false) => text(&mut events, &mut out),
    };
    match printed.and_then(|()| out.flush()) {
        Err(_) if reprise_process::interrupted() => Ok(Exit::Interrupted),
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            anyhow::bail!("cannot print the result: {error}")
        }
        _ => Ok(Exit::Done),
    }
}

fn templates(events: &Events, json: bool, out: &mut impl Write) -> io::Result<()> {
    let mut all = events.templates().zip(1..);
    if json {
        let rows: Vec<_> = all.map(|((template, count), event)| serde_json::json!({"event": event, "count": count, "template": template})).collect();
        return writeln!(
            out,
            "{:#}",
            serde_json::json!({"templates": rows, "warnings": events.warnings()})
        );
    }
    writeln!(out, "event     count  template")?;
    all.try_for_each(|((template, count), event)| {
        writeln!(out, "{event:>5} {count:>9}  {}", printable(template))
    })
}

fn text(events: &mut Events, out: &mut impl Write) -> io::Result<()> {
    let templates: Vec<_> = events
        .templates()
        .map(|(template, _)| printable(template))
        .collect();
    writeln!(out, "lines\tevent\tlevel\tcomponent\ttemplate")?;
    events.for_each(|event| {
        match event.lines {
            [first, last] if first == last => write!(out, "{first}"),
            [first, last] => write!(out, "{first}-{last}"),
        }?;
        writeln!(
            out,
            "\t{}\t{}\t{}\t{}",
            event.event,
            printable(event.level),
            printable(event.component),
            templates[event.event - 1]
        )
    })
}

/// One event a line. Each template is escaped only once.
fn json(events: &mut Events, out: &mut impl Write) -> io::Result<()> {
    let start = |((template, _), event): ((&str, _), usize)| {
        format!(
            r#","event":{event},"template":{},"parameters":["#,
            serde_json::Value::from(template)
        )
    };
    let starts: Vec<_> = events.templates().zip(1..).map(start).collect();
    out.write_all(b"{\"events\":[")?;
    let mut separator = "\n";
    events.for_each(|event| {
        out.write_all(std::mem::replace(&mut separator, ",\n").as_bytes())?;
        out.write_all(b"{\"lines\":")?;
        serde_json::to_writer(&mut *out, &event.lines)?;
        out.write_all(starts[event.event - 1].as_bytes())?;
        for (i, parameter) in event.parameters().enumerate() {
            out.write_all(&b","[..i.min(1)])?;
            string(parameter, out)?;
        }
        for (name, part) in [
            ("],\"time\":", event.time),
            (",\"level\":", event.level),
            (",\"thread\":", event.thread),
            (",\"component\":", event.component),
        ] {
            out.write_all(name.as_bytes())?;
            if part.is_empty() {
                out.write_all(b"null")?;
            } else {
                string(part, out)?;
            }
        }
        out.write_all(b"}")
    })?;
    writeln!(
        out,
        "\n],\"warnings\":{}}}",
        serde_json::Value::from(events.warnings())
    )
}

fn string(text: &str, out: &mut impl Write) -> io::Result<()> {
    // Few texts need escaping, and looking at all bytes at once is quicker.
    if text.bytes().fold(false, |any, byte| {
        any | (byte < b' ') | (byte == b'"') | (byte == b'\\')
    }) {
        return Ok(serde_json::to_writer(out, text)?);
    }
    out.write_all(b"\"")?;
    out.write_all(text.as_bytes())?;
    out.write_all(b"\"")
}
