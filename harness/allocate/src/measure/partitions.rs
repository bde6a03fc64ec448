//! Which functionality a test belongs to.

use reprise_testbed::Test;
use wildmatch::WildMatch;

use crate::Error;

struct Pattern {
    partition: String,
    glob: WildMatch,
    is_used: bool,
}

pub(super) struct Partitions(Vec<Pattern>);

impl Partitions {
    pub fn new(patterns: &[String]) -> Result<Self, Error> {
        let pattern = |text: &String| match text
            .split_once('=')
            .map(|(name, glob)| (name.trim(), glob.trim()))
        {
            Some((name, glob)) if !name.is_empty() => Ok(Pattern {
                partition: name.to_owned(),
                glob: WildMatch::new(glob),
                is_used: false,
            }),
            _ => Err(Error(format!(
                "write the partition `{text}` as NAME=GLOB, such as 'undo=*test_undo*'"
            ))),
        };
        patterns
            .iter()
            .map(pattern)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// By the first pattern that matches, or else the test's file or class.
    pub fn of<'a>(&'a mut self, test: &'a Test) -> &'a str {
        if let Some(pattern) = self
            .0
            .iter_mut()
            .find(|pattern| pattern.glob.matches(&test.name))
        {
            pattern.is_used = true;
            &pattern.partition
        } else if test.group() != test.name {
            test.group()
        } else {
            let end = test
                .name
                .rfind('/')
                .or(test.name.rfind('.'))
                .filter(|&end| end > 0);
            end.map_or("other", |end| &test.name[..end])
        }
    }

    pub fn unused(&self) -> impl Iterator<Item = String> {
        let unused = self.0.iter().filter(|pattern| !pattern.is_used);
        unused.map(
            |Pattern {
                 partition, glob, ..
             }| {
                format!("`{partition}={glob}` got no test; a glob must match a test's whole name")
            },
        )
    }
}
