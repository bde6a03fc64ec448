//! The text of a variant for a warm worker: real deletions, and a probe before each statement that
//! stays. Probes record coverage and count steps, and never change whether the text compiles.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use crate::program::Slot;
use crate::{Language, Program, StatementId, Statements};

const JAVA_TICK: &str = "reprise.tests.Probe.tick();";
const JAVA_STUB: &str = "{throw null;}";

/// A file with probes in it.
#[derive(Debug)]
pub struct Probed {
    /// Its text.
    pub text: Vec<u8>,
    /// The first and last line of each body, with the body's number.
    bodies: Vec<([usize; 2], usize)>,
}

impl Probed {
    /// The number of each body, and its first line.
    pub fn first_lines(&self) -> impl Iterator<Item = (usize, usize)> {
        self.bodies.iter().map(|([first, _], body)| (*body, *first))
    }

    /// The number of the body that has this line of the text to itself.
    pub fn body_at(&self, line: usize) -> Option<usize> {
        let mut around = self
            .bodies
            .iter()
            .filter(|([first, last], _)| (*first..=*last).contains(&line));
        around
            .next()
            .filter(|_| around.next().is_none())
            .map(|(_, body)| *body)
    }
}

/// Edits at one offset apply in the order of these variants.
enum Edit {
    Close(&'static str),
    BodyEnd,
    BodyStart(usize),
    Replace(usize, String),
}

impl Program {
    /// The text of a Java or Python file without the `removed` statements, and with probes.
    ///
    /// Methods for whose number `wanted` is false are cut to stubs, which is enough to learn
    /// quickly whether the others compile.
    pub fn probed(
        &self,
        file: usize,
        removed: &Statements,
        wanted: impl Fn(usize) -> bool,
    ) -> Probed {
        let source = &self.files[file];
        let is_python = source.language == Language::Python;
        let mut edits = Vec::new();
        for (number, body) in self
            .bodies
            .iter()
            .enumerate()
            .filter(|(_, body)| body.file == file)
        {
            edits.push((body.bytes.start, Edit::BodyStart(number)));
            edits.push((body.bytes.end, Edit::BodyEnd));
            if body.is_method && !wanted(number) {
                let stub = if is_python { "pass" } else { JAVA_STUB };
                edits.push((
                    body.bytes.start,
                    Edit::Replace(body.bytes.end, stub.to_owned()),
                ));
                continue;
            }
            for id in self.not_inside(number, removed) {
                if is_python {
                    edits.push(self.python_edit(id, removed.contains(id)));
                } else {
                    self.java_edits(id, removed.contains(id), &mut edits);
                }
            }
        }
        if !is_python {
            edits.extend(
                source
                    .entries
                    .iter()
                    .map(|&at| (at, Edit::Close(JAVA_TICK))),
            );
        }
        apply(&source.text, 0, edits)
    }

    /// As little of a Java file as the `methods` need to compile, with probes in these alone.
    /// Other methods are stubs, or are left out if nothing that stays has their name.
    /// There is none if one of the bodies is not a method's.
    pub fn probed_methods(
        &self,
        file: usize,
        removed: &Statements,
        methods: &BTreeSet<usize>,
    ) -> Option<Probed> {
        let (source, mut edits) = (&self.files[file], Vec::new());
        let mut names = HashSet::new();
        for &number in methods {
            let body = Some(&self.bodies[number]).filter(|body| body.is_method)?;
            names.extend(&body.calls);
            names.extend(body.optional.as_ref().map(|own| &own.name));
            edits.push((body.bytes.start, Edit::BodyStart(number)));
            edits.push((body.bytes.end, Edit::BodyEnd));
            for id in self.not_inside(number, removed) {
                self.java_edits(id, removed.contains(id), &mut edits);
            }
            let entries = source.entries.iter().filter(|at| body.bytes.contains(at));
            edits.extend(entries.map(|&at| (at, Edit::Close(JAVA_TICK))));
        }
        let is_named = |name: &String| names.contains(name) || source.calls.contains(name);
        for (number, body) in self.bodies.iter().enumerate() {
            if body.file == file && body.is_method && !methods.contains(&number) {
                let (start, rest) = match &body.optional {
                    Some(declaration) if !is_named(&declaration.name) => (declaration.start, ""),
                    _ => (body.bytes.start, JAVA_STUB),
                };
                edits.push((start, Edit::Replace(body.bytes.end, rest.to_owned())));
            }
        }
        Some(apply(&source.text, 0, edits))
    }

    /// As [`Self::probed`], for only the lines of one body of a Python file.
    pub fn probed_body(&self, body: usize, removed: &Statements) -> Probed {
        let (text, Range { start, end }) = (
            &self.files[self.bodies[body].file].text,
            self.bodies[body].bytes.clone(),
        );
        let line = text[..start]
            .iter()
            .rposition(|&byte| byte == b'\n')
            .map_or(0, |at| at + 1);
        let edits = self
            .not_inside(body, removed)
            .map(|id| self.python_edit(id, removed.contains(id)));
        apply(&text[..end], line, edits.collect())
    }

    /// The statements of a body that are not nested in a removed one.
    fn not_inside(&self, body: usize, removed: &Statements) -> impl Iterator<Item = StatementId> {
        self.body(body).filter(|&id| {
            !self[id]
                .parent
                .is_some_and(|parent| removed.contains(parent))
        })
    }

    fn java_edits(&self, id: StatementId, is_removed: bool, edits: &mut Vec<(usize, Edit)>) {
        let Range { start, end } = self[id].bytes;
        let in_block = matches!(self[id].slot, Slot::Block { .. });
        let probe = format!("reprise.tests.Probe.hit({});", id.index());
        edits.push(match (is_removed, in_block) {
            (true, true) => (start, Edit::Replace(end, String::new())),
            (true, false) => (start, Edit::Replace(end, format!("{{{JAVA_TICK}}}"))),
            (false, true) => (start, Edit::Replace(start, probe)),
            (false, false) => (start, Edit::Replace(start, format!("{{{probe}"))),
        });
        if !is_removed && !in_block {
            edits.push((end, Edit::Close("}")));
        }
    }

    /// Every variant has its statements on the same lines, by which the worker matches functions.
    fn python_edit(&self, id: StatementId, is_removed: bool) -> (usize, Edit) {
        let Range { start, end } = self[id].bytes;
        let text = &self.files[self[id].file].text;
        let indent = |id: StatementId| {
            let before = &text[..self[id].bytes.start];
            let line = before
                .rsplit(|&byte| byte == b'\n')
                .next()
                .unwrap_or_default();
            line.trim_ascii()
                .is_empty()
                .then(|| String::from_utf8_lossy(line))
        };
        if is_removed {
            let own_lines = self.subtree(id).filter_map(indent).count();
            let breaks = text[start..end]
                .iter()
                .filter(|&&byte| byte == b'\n')
                .count();
            return (
                start,
                Edit::Replace(
                    end,
                    format!("_reprise_tick({})", "\n".repeat(own_lines + breaks)),
                ),
            );
        }
        let separator = indent(id).map_or("; ".to_owned(), |indent| format!("\n{indent}"));
        (
            start,
            Edit::Replace(start, format!("_reprise_hit({}){separator}", id.index())),
        )
    }
}

fn apply(source: &[u8], start: usize, mut edits: Vec<(usize, Edit)>) -> Probed {
    edits.sort_by_key(|(at, edit)| match edit {
        Edit::Close(_) => (*at, 0),
        Edit::BodyEnd => (*at, 1),
        Edit::BodyStart(_) => (*at, 2),
        Edit::Replace(..) => (*at, 3),
    });
    let mut probed = Probed {
        text: Vec::new(),
        bodies: Vec::new(),
    };
    let (mut copied, mut line) = (start, 1);
    for (at, edit) in edits {
        if at < copied {
            continue;
        }
        let (end, inserted) = match &edit {
            Edit::Close(text) => (at, *text),
            Edit::Replace(end, text) => (*end, text.as_str()),
            Edit::BodyStart(_) | Edit::BodyEnd => (at, ""),
        };
        for piece in [&source[copied..at], inserted.as_bytes()] {
            line += piece.iter().filter(|&&byte| byte == b'\n').count();
            probed.text.extend(piece);
        }
        copied = end;
        match (edit, probed.bodies.last_mut()) {
            (Edit::BodyStart(body), _) => probed.bodies.push(([line, line], body)),
            (Edit::BodyEnd, Some((lines, _))) => lines[1] = line,
            _ => {}
        }
    }
    probed.text.extend(&source[copied..]);
    probed
}
