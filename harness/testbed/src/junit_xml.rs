//! Test reports in JUnit's XML format.

use std::borrow::Cow;
use std::path::Path;
use std::{fmt, fs};

use regex::regex;

use crate::Verdict;
use crate::workspace::files_with_extension;

/// A `testcase` element.
pub(crate) struct Case {
    pub class: String,
    pub name: String,
    pub verdict: Verdict,
    /// The type and the text of its failure, if it failed.
    pub details: [String; 2],
}

/// Why there are no cases.
#[derive(Debug)]
pub(crate) enum Unread {
    Missing,
    Damaged(String),
}

impl Unread {
    pub fn of_command(&self) -> String {
        match self {
            Self::Missing => "the command wrote no JUnit XML to {report}".to_owned(),
            Self::Damaged(_) => {
                format!("the JUnit XML that the command wrote to {{report}} {self}")
            }
        }
    }
}

impl fmt::Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => f.write_str("is missing"),
            Self::Damaged(cause) => write!(f, "cannot be read: {cause}"),
        }
    }
}

/// The cases in a report. Some runners make it a folder, with a file for each class.
pub(crate) fn read(path: &Path) -> Result<Vec<Case>, Unread> {
    if path.is_dir() {
        let files = files_with_extension(path, "xml");
        let cases = files.iter().map(|file| read(file));
        let cases = cases.collect::<Result<Vec<_>, _>>()?;
        return match cases.is_empty() {
            true => Err(Unread::Missing),
            false => Ok(cases.into_iter().flatten().collect()),
        };
    }
    // A runner that does not get as far as its tests may leave the file empty.
    let bytes = fs::read(path).ok().filter(|bytes| !bytes.is_empty());
    let bytes = bytes.ok_or(Unread::Missing)?;
    let declared = regex::bytes::regex!(r#"^\s*<\?xml[^>]*encoding=["']([\w-]+)"#).captures(&bytes);
    let encoding = declared.and_then(|found| encoding_rs::Encoding::for_label(&found[1]));
    // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    let encoding = encoding.map_or(encoding_rs::UTF_8, |encoding| encoding.output_encoding());
    parse(&well_formed(&encoding.decode(&bytes).0))
        .map_err(|error| Unread::Damaged(error.to_string()))
}

/// Runners copy what tests say, though XML 1.0 allows no control character, not even by its number.
fn well_formed(text: &str) -> Cow<'_, str> {
    let suspect = regex!(r"[\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}]|&#(x?)([0-9a-fA-F]+);");
    suspect.replace_all(text, |found: &regex::Captures| {
        let radix = |mark: &str| if mark.is_empty() { 10 } else { 16 };
        let number = found
            .get(2)
            .map(|digits| u32::from_str_radix(digits.as_str(), radix(&found[1])));
        match number {
            Some(Ok(9 | 10 | 13 | 0x20..=0xD7FF | 0xE000..=0xFFFD | 0x1_0000..=0x10_FFFF)) => {
                found[0].to_owned()
            }
            _ => char::REPLACEMENT_CHARACTER.to_string(),
        }
    })
}

fn parse(text: &str) -> Result<Vec<Case>, roxmltree::Error> {
    let options = roxmltree::ParsingOptions {
        allow_dtd: true,
        ..Default::default()
    };
    let document = roxmltree::Document::parse_with_options(text.trim_start(), options)?;
    let cases = document
        .descendants()
        .filter(|node| node.has_tag_name("testcase"));
    let cases = cases.map(|case| {
        let child = |names: &[&str]| {
            case.children()
                .find(|child| names.contains(&child.tag_name().name()))
        };
        let failure = child(&["failure", "error"]);
        let verdict = if let Some(failure) = failure {
            let message = failure
                .attribute("message")
                .or(failure.attribute("type"))
                .or(failure.text());
            Verdict::Failed(message.unwrap_or_default().to_owned())
        } else if child(&["skipped"]).is_some()
            || matches!(
                case.attribute("status"),
                Some("notrun" | "disabled" | "skipped")
            )
            || matches!(case.attribute("result"), Some("skipped" | "suppressed"))
        {
            Verdict::Skipped
        } else {
            Verdict::Passed
        };

        let details = failure.map(|failure| [failure.attribute("type"), failure.text()]);
        let details = details
            .unwrap_or_default()
            .map(|text| text.unwrap_or_default().to_owned());
        let attribute = |name| case.attribute(name).unwrap_or_default().to_owned();
        Case {
            class: attribute("classname"),
            name: attribute("name"),
            verdict,
            details,
        }
    });
    Ok(cases.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_control_characters_and_a_declared_encoding_from_a_folder() {
        let folder = tempfile::tempdir().unwrap();
        assert!(matches!(read(folder.path()), Err(Unread::Missing)));
        let report = b"<?xml version='1.0' encoding='ISO-8859-1'?>\
            <testcase name='\xE9'><failure message='\x1b&#27;&#x0;&#10;&#233;'/></testcase>";
        fs::write(folder.path().join("a.xml"), report).unwrap();
        let cases = read(folder.path()).unwrap();
        assert_eq!(cases[0].name, "é");
        assert_eq!(
            cases[0].verdict,
            Verdict::Failed("\u{fffd}\u{fffd}\u{fffd}\né".into())
        );
        fs::write(folder.path().join("b.xml"), "<testsuite><testcase").unwrap();
        assert!(matches!(read(folder.path()), Err(Unread::Damaged(_))));
    }

    #[test]
    fn reads_each_verdict_as_powershell_saves_it() {
        let report = "\u{feff}<testsuites><testsuite>\r\n<testcase name='a'/>
            <testcase name='b'><error message='no'/></testcase>
            <testcase name='c'><skipped/></testcase><testcase name='d' status='notrun'/>
            </testsuite></testsuites>";
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(
            &file,
            Vec::from_iter(report.encode_utf16().flat_map(u16::to_le_bytes)),
        )
        .unwrap();
        let verdicts: Vec<_> = read(file.path())
            .unwrap()
            .into_iter()
            .map(|case| case.verdict)
            .collect();
        assert_eq!(
            verdicts,
            [
                Verdict::Passed,
                Verdict::Failed("no".into()),
                Verdict::Skipped,
                Verdict::Skipped
            ]
        );
    }
}
