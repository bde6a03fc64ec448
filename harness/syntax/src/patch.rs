//! A variant as a unified diff for `git apply`, byte for byte.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices, group_diff_ops};

use crate::{Program, Statements};

const CONTEXT: usize = 3;

impl Program {
    /// The patch that removes these statements, in the files' own encodings and line ends.
    pub fn patch(&self, removed: &Statements) -> Vec<u8> {
        let mut patch = Vec::new();
        for (number, file) in self.files.iter().enumerate() {
            let variant = self.render(number, removed);
            if variant != file.text {
                let (old, new) = (name("a", &file.path), name("b", &file.path));
                patch.extend(format!("--- {old}\n+++ {new}\n").as_bytes());
                write_hunks(&mut patch, &lines(&file.text), &lines(&variant));
            }
        }
        patch
    }
}

/// Git ends a name that has a space with a tab, and quotes one that has stranger characters.
fn name(side: &str, path: &str) -> String {
    if path.contains(['"', '\\', '\t', '\n']) {
        let escaped = path.replace('\\', "\\\\").replace('"', "\\\"");
        format!(
            "\"{side}/{}\"",
            escaped.replace('\t', "\\t").replace('\n', "\\n")
        )
    } else {
        format!(
            "{side}/{path}{}",
            if path.contains(' ') { "\t" } else { "" }
        )
    }
}

/// Only a line feed ends a line for git, whereas the diff library also splits at a lone return.
fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

fn write_hunks(patch: &mut Vec<u8>, old: &[&[u8]], new: &[&[u8]]) {
    for hunk in group_diff_ops(capture_diff_slices(Algorithm::Myers, old, new), CONTEXT) {
        let (mut body, mut old_length, mut new_length) = (Vec::new(), 0, 0);
        for change in &hunk {
            let (tag, old_range, new_range) = change.as_tag_tuple();
            old_length += old_range.len();
            new_length += new_range.len();
            if tag == DiffTag::Equal {
                write_lines(&mut body, b' ', old, old_range);
            } else {
                write_lines(&mut body, b'-', old, old_range);
                write_lines(&mut body, b'+', new, new_range);
            }
        }
        let (old_start, new_start) = (hunk[0].old_range().start + 1, hunk[0].new_range().start + 1);
        patch.extend(
            format!("@@ -{old_start},{old_length} +{new_start},{new_length} @@\n").as_bytes(),
        );
        patch.extend(body);
    }
}

fn write_lines(hunk: &mut Vec<u8>, sign: u8, lines: &[&[u8]], range: Range<usize>) {
    for line in &lines[range] {
        hunk.push(sign);
        hunk.extend(*line);
        if !line.ends_with(b"\n") {
            hunk.extend(b"\n\\ No newline at end of file\n");
        }
    }
}
