//! The best input so far, and the steps that lead from it to a candidate.

use std::ops::Range;

use reprise_syntax::Edit;
use reprise_testbed::Member;

use super::source::Source;

pub(super) enum Step {
    /// These files of a folder go.
    Drop(Range<usize>),
    /// The file with this number changes.
    Change(usize, Vec<Edit>),
}

pub(crate) struct Draft {
    pub(super) files: Vec<Source>,
    pub(super) is_folder: bool,
}

impl Draft {
    pub fn of_file(path: &str, text: &[u8]) -> Self {
        Self {
            files: vec![Source::new(path, 0, text, text.len())],
            is_folder: false,
        }
    }

    pub fn of_folder(packed: &[u8]) -> Self {
        let mut end = 0;
        let file = |member: Member| {
            end += member.packed().len();
            Source::new(member.path, member.mode, member.text, end)
        };
        Self {
            files: Member::all_in(packed).map(file).collect(),
            is_folder: true,
        }
    }

    /// Every step makes it smaller.
    pub fn size(&self) -> usize {
        let sizes = self.files.iter().map(|file| file.text.len());
        sizes.map(|size| size + usize::from(self.is_folder)).sum()
    }

    pub fn text(&self) -> Vec<u8> {
        self.text_after(&Step::Drop(0..0))
    }

    /// Whether anything is left of these bytes of the unchanged input, other than white space that
    /// stood around something else. Of a folder's file, its name is enough.
    pub fn keeps(&self, original: &[u8], bytes: Range<usize>) -> bool {
        if self.is_folder {
            let end = |file: &Source| file.span.end as usize;
            return self.files.binary_search_by_key(&bytes.end, end).is_ok();
        }
        let Source { origins, text, .. } = &self.files[0];
        let [first, end] =
            [bytes.start, bytes.end].map(|at| origins.partition_point(|&it| (it as usize) < at));
        let is_blank = |text: &[u8]| text.trim_ascii().is_empty();
        first < end && (!is_blank(&text[first..end]) || is_blank(&original[bytes]))
    }

    pub(super) fn text_after(&self, step: &Step) -> Vec<u8> {
        let mut whole = Vec::new();
        for (number, file) in self.files.iter().enumerate() {
            let edits = match step {
                Step::Drop(files) if files.contains(&number) => continue,
                Step::Change(changed, edits) if *changed == number => &edits[..],
                _ => &[],
            };
            let text = Edit::apply(edits, &file.text);
            if !self.is_folder {
                return text;
            }
            let (path, mode, text) = (&*file.path, file.mode, &*text);
            whole.extend(Member { path, mode, text }.packed());
        }
        whole
    }

    pub(super) fn take(&mut self, step: Step) {
        match step {
            Step::Drop(files) => drop(self.files.drain(files)),
            Step::Change(file, edits) => self.files[file] = self.files[file].edited(&edits),
        }
    }
}
