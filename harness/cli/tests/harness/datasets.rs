//! Other people's data: fetched by git, checked and converted. The files here are tiny ones of our own.

use crate::lab::{Lab, assert_has, finish};

const SUITE: [(&str, &str); 4] = [
    (
        "input/tool_v1/tool-bbox.txt",
        "-P[a] -o x\n-P[b-o]\n-P[c] -o y\n-P[d]\n",
    ),
    ("input/tool_v1/tool-function.txt", "1 2 \n1 \n1 2 3 \n4 \n"),
    (
        "input/tool_v1/tool-line.txt",
        "10 \n10 11 12 \n10 \n13 14 \n",
    ),
    // Python's {2: [7], 3: [7, 9]}, pickled with protocol 0.
    (
        "input/tool_v1/fault_matrix_key_tc.pickle",
        "(dp0\nI2\n(lp1\nI7\nasI3\n(lp2\nI7\naI9\nas.",
    ),
];

/// A repository with `files` and one more, and the manifest `s.toml` of those files.
fn published(files: &[(&str, &str)], rest: &str) -> Lab {
    let lab = Lab::new("", "");
    let mut listed = String::new();
    for (path, content) in files {
        lab.write(&format!("repository/{path}"), content);
        listed += &format!("'{path}' = '{}'\n", reprise_subject::checksum(content));
    }
    lab.write("repository/unwanted", "large");
    let script = "cd repository && git init -q && git config uploadpack.allowFilter true && git add . && \
        git -c user.name=t -c user.email=t@example.org commit -qm files && git rev-parse HEAD";
    let commit = finish(lab.tool("sh").args(["-c", script])).stdout;
    let url = format!("file://{}", lab.path("repository").display());
    lab.write(
        "s.toml",
        format!("name = 's'\nreplaced_by = 'data'\n{rest}\n[origin]\nkind = 'git'\nurl = '{url}'\ncommit = '{}'\n[origin.files]\n{listed}", commit.trim()),
    );
    lab
}

fn with_suite() -> Lab {
    let rest = "cases = ['tool-v1']\ndata = ['rules.csv']\ntechnique.allocate.fast = { folder = 'input', partitions = 'rules.csv' }";
    let lab = published(&SUITE, rest);
    lab.write(
        "rules.csv",
        "program,partition,pattern\nother_v1,all,\ntool_v1,output,(?<!\\w)-o\ntool_v1,plain,\n",
    );
    lab.write(
        "a.toml",
        "name = 'a'\ntechnique = 'allocate'\nsubjects = ['s.toml']\nrepetitions = 3\n\
         sweep = { strategy = ['greedy-total', 'operational'], criterion = ['function', 'statement'] }",
    );
    lab
}

#[test]
fn a_fetched_suite_gives_the_results_of_the_same_suite_as_tables() {
    let lab = with_suite();
    lab.expect(0, "run a.toml");
    let metrics = || ["tests_to_max_reliability", "area", "apfd"].map(|name| lab.column(name));
    let fetched = metrics();
    assert_eq!(fetched[0][..6], ["1", "1", "1", "4", "4", "4"]);
    let tree = lab.expect(0, "subjects path s.toml").stdout;
    assert!(!std::path::Path::new(tree.trim()).join("unwanted").exists());

    let spectra = |rows: &str| format!("test,entity,count\n{}", rows.replace(' ', ",1\n") + ",1\n");
    lab.write(
        "copy/tool-v1/tests.csv",
        "test,partition\nt1,output\nt2,plain\nt3,output\nt4,plain\n",
    );
    lab.write(
        "copy/tool-v1/faults.csv",
        "fault,test\nf7,t2\nf7,t3\nf9,t3\n",
    );
    lab.write(
        "copy/tool-v1/spectra-function.csv",
        spectra("t1,1 t1,2 t2,1 t3,1 t3,2 t3,3 t4,4"),
    );
    lab.write(
        "copy/tool-v1/spectra-statement.csv",
        spectra("t1,10 t2,10 t2,11 t2,12 t3,10 t4,13 t4,14"),
    );
    for gone in ["repository", "cache"] {
        std::fs::remove_dir_all(lab.path(gone)).unwrap();
    }
    let ran = lab.expect(0, "run a.toml --set params.data=copy");
    assert!(!ran.stderr.contains("fetch"), "{}", ran.stderr);
    assert_eq!(metrics(), fetched);
}

#[test]
fn a_run_does_without_data_that_it_cannot_fetch_and_catches_up_later() {
    let lab = with_suite();
    std::fs::rename(lab.path("repository"), lab.path("away")).unwrap();
    let warnings = lab.expect(0, "run a.toml").stderr;
    assert_has(&warnings, "the trials of `s` measure nothing");
    assert_has(&warnings, "--set params.data=FOLDER");
    assert_eq!(lab.column("suite_tests"), [""; 12]);
    std::fs::rename(lab.path("away"), lab.path("repository")).unwrap();
    assert_has(lab.expect(0, "run a.toml").stderr, "running 12 of 12");
    assert_eq!(lab.column("suite_tests"), ["4"; 12]);
    assert_has(lab.expect(0, "run a.toml").stderr, "running 0 of 12");
}

#[test]
fn a_file_with_another_checksum_is_refused() {
    let lab = with_suite();
    let right = reprise_subject::checksum(SUITE[1].1);
    lab.write(
        "s.toml",
        lab.read("s.toml").replace(&right, &"0".repeat(64)),
    );
    assert_has(
        lab.expect(2, "run a.toml").stderr,
        &format!("tool-function.txt has the SHA-256 {right}"),
    );
}

#[test]
fn a_fetched_log_is_scored_by_its_event_types() {
    let files = [
        ("Tiny/Tiny_2k.log", "Got 1\r\nGot 2\r\nLost 1\r\nKept 2\r\n"),
        (
            "Tiny/Tiny_2k.log_structured.csv",
            "LineId,Content,EventId\n1,\"Got, 1\",E1\n2,Got 2,E1\n3,Lost 1,E2\n4,Kept 2,E2\n",
        ),
    ];
    let lab = published(
        &files,
        "cases = ['Tiny']\ntechnique.explain = { templates = true, loghub = true }",
    );
    lab.write(
        "a.toml",
        "name = 'a'\ntechnique = 'explain'\nsubjects = ['s.toml']",
    );
    lab.expect(0, "run a.toml");
    assert_eq!(lab.column("grouping_accuracy"), ["0.5"]);
}

#[test]
fn reproduce_leaves_out_an_experiment_whose_data_is_not_given() {
    let lab = Lab::new(
        "outside_data.table = 't.csv'\nparams = { table = 't.csv', run = ['cat', '{table}'] }",
        "",
    );
    assert_has(
        lab.expect(0, "reproduce a.toml").stderr,
        "a.toml is left out, since --data has no t.csv",
    );
    lab.write("data/t.csv", "{\"rows\": 3}");
    lab.expect(0, "reproduce a.toml --data data");
    assert_eq!(lab.column("rows"), ["3"]);
}
