//! Test reports in JUnit's XML format.

use std::fs;
use std::path::Path;

use crate::Verdict;

/// A `testcase` element.
pub(crate) struct Case {
    pub class: String,
    pub name: String,
    pub verdict: Verdict,
    /// The type and the text of its failure, if it failed.
    pub details: [String; 2],
}

/// The cases in a report, or why it cannot be read.
pub(crate) fn read(path: &Path) -> Result<Vec<Case>, String> {
    let bytes = fs::read(path).map_err(|error| error.to_string())?;
    parse(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|error| error.to_string())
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
            || matches!(case.attribute("status"), Some("notrun" | "disabled"))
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
