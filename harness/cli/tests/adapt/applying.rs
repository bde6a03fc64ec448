//! `--apply` and `--patch` lose nothing.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

use crate::project::{Scratch, assert_has};
use crate::scratch::exits_with;

const TEXT: &str = "void f() {\n    keep();\n    drop();\n}\n";
const APPLY: [&str; 4] = [
    "b.c",
    "--apply",
    "--test-command",
    "sh -c 'grep keep a.c && grep keep b.c'",
];

fn two_files() -> Scratch {
    let project = Scratch::empty();
    project.write("a.c", TEXT);
    project.write("b.c", TEXT);
    project
}

#[test]
fn only_an_original_that_git_lacks_is_left_beside_its_file() {
    let project = two_files();
    exits_with(0, project.tool("git").arg("init"));
    exits_with(0, project.tool("git").args(["add", "a.c"]));
    project.write("b.c.orig", "earlier");
    fs::set_permissions(project.path("a.c"), fs::Permissions::from_mode(0o750)).unwrap();
    // Only root can give a file away.
    _ = chown(project.path("a.c"), Some(1234), Some(1234));
    let owner_and_mode = || {
        project
            .path("a.c")
            .metadata()
            .map(|file| [file.uid(), file.gid(), file.mode()])
            .unwrap()
    };
    let before = owner_and_mode();
    assert_has(
        String::from_utf8_lossy(&project.run("a.c", &APPLY).stderr),
        "b.c.orig.2",
    );
    let reduced = TEXT.replace("    drop();\n", "");
    assert_eq!(
        ["a.c", "b.c", "b.c.orig", "b.c.orig.2"].map(|file| project.read(file)),
        [&reduced, &reduced, "earlier", TEXT]
    );
    assert_eq!(
        (
            owner_and_mode(),
            fs::read_dir(project.root()).unwrap().count()
        ),
        (before, 5)
    );
}

#[test]
fn one_read_only_file_keeps_all_from_changing() {
    let project = two_files();
    fs::set_permissions(project.path("b.c"), fs::Permissions::from_mode(0o444)).unwrap();
    let before = project.checksum();
    assert_has(
        project.refusal("a.c", &APPLY),
        "b.c: the file is read-only; no file was changed",
    );
    assert_eq!(project.checksum(), before);
}

#[test]
fn a_patch_replaces_an_earlier_patch_but_no_input() {
    let project = two_files();
    std::os::unix::fs::symlink("a.c", project.path("link.patch")).unwrap();
    let to = |path| [&APPLY[2..], &["--patch", path]].concat();
    for input in ["a.c", "./b.c", "link.patch"] {
        assert_has(
            project.refusal("a.c", &to(input)),
            "would overwrite an input",
        );
    }
    for _ in 0..2 {
        project.run("a.c", &to("result"));
    }
    assert_has(project.read("result"), "-    drop();");
    assert_eq!(project.read("a.c"), TEXT);
}
