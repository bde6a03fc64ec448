//! Manifests, fetching and the cache.

use crate::lab::{Lab, assert_has, finish};

const JUNIT: &str = "name = 'junit'\n[origin]\nkind = 'maven'\ncoordinates = 'junit:junit:4.13.2'\n\
                     sha256 = '8e495b634469d64fb8acfa3495a065cbacc8a0fff55ce1e31007be4c16dc57d3'";

#[test]
fn a_maven_subject_is_fetched_with_its_dependencies_and_then_needs_no_maven() {
    let lab = Lab::new("", "");
    lab.write("junit.toml", JUNIT);
    let without_maven = |arguments| finish(lab.command(arguments).env("PATH", lab.path("empty")));
    assert_has(
        &without_maven("subjects fetch junit.toml").stderr,
        "`mvn` is not on the PATH",
    );
    let fetches = [(); 3].map(|()| lab.start("subjects fetch junit.toml"));
    assert_eq!(
        fetches.map(|mut fetch| fetch.wait().unwrap().code()),
        [Some(0); 3]
    );

    let found: serde_json::Value =
        serde_json::from_str(&without_maven("subjects path junit.toml --json").stdout).unwrap();
    let jars = found["class_path"].as_array().unwrap().iter();
    let names: Vec<_> = jars
        .map(|jar| jar.as_str().unwrap().rsplit('/').next().unwrap())
        .collect();
    assert_eq!(
        names,
        ["0000-junit-4.13.2.jar", "0001-hamcrest-core-1.3.jar"]
    );

    lab.write("junit.toml", JUNIT.replace("8e49", "0000"));
    assert_has(
        &lab.expect(2, "subjects path junit.toml").stderr,
        "has the SHA-256 8e49",
    );
}

#[test]
fn a_git_subject_has_the_files_of_its_commit_and_no_later_ones() {
    let lab = Lab::new("", "");
    let git = |arguments: &str| {
        let mut git = lab.tool("git");
        git.args([
            "-C",
            "my repo",
            "-c",
            "user.name=a",
            "-c",
            "user.email=a@example.invalid",
        ]);
        let ran = finish(git.args(arguments.split(' ')));
        assert_eq!(ran.status, 0, "{}", ran.stderr);
        ran.stdout.trim().to_owned()
    };
    for text in ["first", "second"] {
        lab.write("my repo/src/text", text);
        for arguments in ["init", "add .", "commit -m text"] {
            git(arguments);
        }
    }
    let manifest = |commit: &str| {
        let url = lab.path("my repo");
        lab.write(
            "s.toml",
            format!(
                "name = 's'\n[origin]\nkind = 'git'\nurl = '{}'\ncommit = '{commit}'",
                url.display()
            ),
        );
    };
    manifest(&git("rev-parse HEAD~"));
    let tree = lab.expect(0, "subjects path s.toml").stdout;
    assert_eq!(lab.read(&format!("{}/src/text", tree.trim())), "first");
    assert_eq!(std::fs::read_dir(tree.trim()).unwrap().count(), 1);
    assert_eq!(git("status --short"), "");

    manifest(&"1".repeat(40));
    assert_has(
        &lab.expect(2, "subjects path s.toml").stderr,
        "`git` failed",
    );
}

#[test]
fn a_wrong_pin_is_refused_at_its_line_before_any_download() {
    let (lab, sum) = (Lab::new("", ""), "0".repeat(64));
    for (origin, message) in [
        (
            "kind = 'pypi'\nsha256 = 'abc'\npackage = 'a'\nversion = '1'".to_owned(),
            "s.toml:4: `sha256` must be 64",
        ),
        (
            "kind = 'git'\ncommit = 'main'\nurl = 'a'".to_owned(),
            "s.toml:4: `commit` must be 40",
        ),
        (
            format!(
                "kind = 'maven-sources'\ntests_sha256 = ''\ncoordinates = 'a:b:1'\nsha256 = '{sum}'"
            ),
            "s.toml:4: `tests_sha256` must be 64",
        ),
        (
            format!(
                "kind = 'debian'\nlibraries = ['junit']\npackage = 'a'\nversion = '1'\nsuite = 'b'\nsha256 = '{sum}'"
            ),
            "s.toml:4: `junit` is not of the form",
        ),
    ] {
        lab.write("s.toml", format!("name = 's'\n[origin]\n{origin}"));
        assert_has(&lab.expect(2, "subjects path s.toml").stderr, message);
    }
}

#[test]
fn a_local_subject_runs_again_when_its_code_or_data_changes() {
    let script = r#"echo >> log; echo "{\"text\": \"$(cat "$1/$2")\"}""#;
    let lab = Lab::new(
        "subjects = ['s/mine.toml']\nparams.run = ['sh', 'tool.sh', '{subject}', '{case}']",
        script,
    );
    let manifest = |cases| {
        lab.write("s/mine.toml", format!("name = 'mine'\ncases = {cases}\ndata = ['truth']\norigin = {{ kind = 'local', path = 'code' }}"))
    };
    for (name, text) in [("s/code/x", "one"), ("s/code/y", "two"), ("s/truth", "old")] {
        lab.write(name, text);
    }
    let runs_in_all = || (lab.expect(0, "run a.toml"), lab.logged()).1;
    manifest("['x']");
    assert_eq!(runs_in_all(), 1);
    manifest("['x', 'y']");
    assert_eq!(runs_in_all(), 2);
    lab.write("s/truth", "new");
    assert_eq!(runs_in_all(), 4);
    lab.write("s/code/y", "three");
    assert_eq!(runs_in_all(), 6);
    assert_eq!(lab.column("text"), ["one", "three"]);
    lab.expect(0, "run a.toml --set cases=y*");
    assert_eq!(lab.column("case"), ["y"]);
    assert_has(
        &lab.expect(2, "run a.toml --set cases=z").stderr,
        "unknown case `z`",
    );
}

#[test]
fn a_wrong_manifest_is_refused_with_its_line() {
    let faults = [
        (
            "origin.kind = 'mavem'",
            "2: unknown kind `mavem`; did you mean `maven`?",
        ),
        (
            "[origin]\nkind = 'local'\npth = 'x'",
            "4: unknown key `pth`; did you mean `path`?",
        ),
        (
            "[origin]\nkind = 'local'\npath = 'x'",
            "4: `x` does not exist",
        ),
        (
            "[origin]\nkind = 'maven'\ncoordinates = 'a:b'\nsha256 = ''",
            "4: `a:b` is not of the form",
        ),
        (
            "origin.kind = 'jdk'\ncases = ['a',\n'a']",
            "4: the case `a` is listed twice",
        ),
    ];
    let lab = Lab::new("", "");
    for (keys, message) in faults {
        lab.write("s.toml", format!("name = 's'\n{keys}"));
        assert_has(
            &lab.expect(2, "subjects fetch s.toml").stderr,
            &format!("s.toml:{message}"),
        );
    }
}

#[test]
fn the_path_of_the_jdk_is_its_home() {
    let lab = Lab::new("", "");
    lab.write("s.toml", "name = 's'\norigin.kind = 'jdk'");
    let home = lab.expect(0, "subjects path s.toml").stdout;
    assert!(
        std::path::Path::new(home.trim_end())
            .join("bin/java")
            .exists()
    );
}

#[test]
fn every_bundled_manifest_loads_under_its_own_name() {
    let listed: serde_json::Value =
        serde_json::from_str(&Lab::new("", "").expect(0, "subjects list --json").stdout).unwrap();
    let names: Vec<_> = listed["subjects"]
        .as_array()
        .unwrap()
        .iter()
        .map(|subject| &subject["name"])
        .collect();
    assert_eq!(names, reprise_subject::Subject::bundled_names());
}
