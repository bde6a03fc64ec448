//! In a long Java file only the changed methods are compiled, and put into the loaded classes.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use reprise_syntax::{Language, Probed, Program, Statements};
use reprise_workers::{JavaProgram, Request};

use super::{CHECK, SPLICE, as_latin_1};

/// Below this many statements, javac's fixed cost is most of a compilation.
const LONG: usize = 300;
const ASM: &str = "org.ow2.asm:asm-commons:9.9";

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/java/splice");
static SPLICER: JavaProgram = JavaProgram {
    name: "splice",
    sources: &[&SOURCES],
};

/// None where ASM cannot be fetched. Whole files give the same results, more slowly.
static CLASS_PATH: LazyLock<Option<Vec<PathBuf>>> = LazyLock::new(|| {
    let mut entries = reprise_subject::maven_class_path(ASM).ok()?;
    entries.push(SPLICER.classes(&entries).ok()?);
    Some(entries)
});

/// Why a variant is compiled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    /// Only to learn whether it does compile.
    Check,
    /// To run tests on it.
    Load,
}

/// The request for only these bodies of a file, where that can be done and pays.
pub(super) fn request(
    program: &Program,
    file: usize,
    removed: &Statements,
    bodies: &BTreeSet<usize>,
    aim: Aim,
) -> Option<(Request, Probed)> {
    let source = &program.files()[file];
    let mut statements = program.ids().filter(|&id| program[id].file == file);
    if source.language != Language::Java || statements.nth(LONG).is_none() {
        return None;
    }
    let (command, class_path) = match aim {
        Aim::Check => (CHECK, &[][..]),
        Aim::Load => (SPLICE, CLASS_PATH.as_deref()?),
    };
    let probed = program.probed_methods(file, removed, bodies)?;
    let mut request = Request::default();
    request
        .integer(command)
        .text(&source.path)
        .text(&as_latin_1(&probed.text))
        .list(class_path, |request, entry| {
            request.text(&entry.to_string_lossy())
        });
    Some((request, probed))
}
