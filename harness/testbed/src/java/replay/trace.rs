//! A failure from the text of `Throwable.printStackTrace`.

use std::collections::HashMap;

use regex::regex;

use crate::{Failure, Frame};

/// Where these throw says nothing about the project.
const NOT_THE_PROJECT: [&str; 16] = [
    "java.",
    "javax.",
    "jdk.",
    "sun.",
    "com.sun.",
    "junit.",
    "org.junit.",
    "org.hamcrest.",
    "org.opentest4j.",
    "org.assertj.",
    "org.mockito.",
    "com.google.common.truth.",
    "org.apache.maven.",
    "org.gradle.",
    "worker.org.gradle.",
    "reprise.tests.",
];

/// `sources` gives the path of each of the project's files, by its package and name.
pub(super) fn parse(trace: &str, sources: &HashMap<String, String>) -> Failure {
    let (mut heads, mut stacks) = (String::new(), vec![Vec::new()]);
    let mut is_in_stack = false;
    for line in trace.trim_start().lines() {
        if is_in_stack && line.starts_with("Caused by: ") {
            stacks.insert(0, Vec::new());
            is_in_stack = false;
        }
        is_in_stack |= line.starts_with("\tat ") || line.starts_with("\t... ");
        if !is_in_stack {
            heads.extend([line, "\n"]);
        } else if let Some(found) =
            regex!(r"^\tat (?:\S*/)?(\S+)\.[^.(]+\(([^:]+)\.java:(\d+)\)").captures(line)
            && !NOT_THE_PROJECT
                .iter()
                .any(|prefix| found[1].starts_with(prefix) && !sources.contains_key(&found[1]))
        {
            let package = &found[1][..found[1].rfind('.').map_or(0, |at| at + 1)];
            stacks[0].push((
                format!("{package}{}", &found[2]),
                found[3].parse().unwrap_or(0),
            ));
        }
    }
    let frames = stacks.concat();
    let own = |(class, line): &(String, usize)| {
        let (file, line) = (sources.get(class)?.clone(), *line);
        Some(Frame { file, line })
    };
    let mut kept: Vec<_> = frames.iter().filter_map(own).collect();
    // With no frame in the project's sources but the test's, the project is on the class path.
    if let Some((class, line)) = frames.first().filter(|frame| own(frame).is_none())
        && kept.iter().all(|frame| frame.file == kept[0].file)
    {
        let (file, line) = (class.replace('.', "/") + ".java", *line);
        kept.insert(0, Frame { file, line });
    }
    let (kind, message) = heads.split_once([':', '\n']).unwrap_or((&heads, ""));
    Failure {
        kind: kind.to_owned(),
        message: message.to_owned(),
        frames: kept,
        ..Failure::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_deepest_cause_comes_first() {
        let trace = "java.lang.IllegalStateException: two\nlines\n\tat org.junit.Assert.fail(Assert.java:89)\n\
            \tat app//shop.CartTest$Inner.total(CartTest.java:12)\n\tSuppressed: X\n\t\tat shop.Cart.close(Cart.java:1)\n\
            Caused by: java.io.IOException\n\tat java.base/java.io.File.read(File.java:3)\n\
            \tat shop.Cart.lambda$add$0(Cart.java:7)\n\t... 2 more\n";
        let sources =
            ["Cart", "CartTest"].map(|name| (format!("shop.{name}"), format!("src/{name}.java")));
        let failure = parse(trace, &sources.into());
        assert_eq!(failure.kind, "java.lang.IllegalStateException");
        assert_eq!(
            failure.message.trim(),
            "two\nlines\nCaused by: java.io.IOException"
        );
        let frames: Vec<_> = failure
            .frames
            .iter()
            .map(|frame| (&*frame.file, frame.line))
            .collect();
        assert_eq!(frames, [("src/Cart.java", 7), ("src/CartTest.java", 12)]);
    }
}
