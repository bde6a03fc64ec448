//! `reprise events`: how a log is read.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::PathBuf;

use reprise_document::one_line;
use reprise_explain::Events;

use crate::{Exit, output};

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
    events.warnings().iter().for_each(output::warning);
    // The result can be larger than memory, so it is not built first.
    let mut out = BufWriter::new(io::stdout().lock());
    let printed = match (args.templates, args.json) {
        (true, json) => templates(&events, json, &mut out),
        (false, true) => events.write_json(&mut out),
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
        writeln!(out, "{event:>5} {count:>9}  {}", one_line(template))
    })
}

fn text(events: &mut Events, out: &mut impl Write) -> io::Result<()> {
    let templates: Vec<_> = events
        .templates()
        .map(|(template, _)| one_line(template))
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
            one_line(event.level),
            one_line(event.component),
            templates[event.event - 1]
        )
    })
}
