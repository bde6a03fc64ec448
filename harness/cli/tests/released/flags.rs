//! Every command and flag, from the help.

use std::process::Command;

use crate::record::{Offered, still_offers};
use crate::scratch::exits_with;

#[test]
fn every_command_and_flag_still_exists() {
    still_offers("flags", |reprise| below(reprise, "reprise"));
}

fn below(reprise: &str, command: &str) -> Offered {
    let words = command.split(' ').skip(1);
    let help = exits_with(0, Command::new(reprise).args(words).arg("-h")).stdout;
    let (mut offered, mut heading) = (Offered::from([command.to_owned()]), "");
    for line in help.lines() {
        let indent = line.len() - line.trim_start().len();
        // Descriptions stand after two spaces, or further in on a line of their own.
        let name = line.trim_start().split("  ").next().unwrap();
        match indent {
            0 => heading = line,
            2 if heading == "Commands:" && name != "help" => {
                offered.extend(below(reprise, &format!("{command} {name}")));
            }
            2 | 6 if name.starts_with('-') => {
                let flags = name.split([' ', ',']).filter(|word| word.starts_with('-'));
                offered.extend(flags.map(|flag| format!("{command} {flag}")));
            }
            _ => {}
        }
    }
    offered
}
