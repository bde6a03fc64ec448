//! A wrong config is refused before any trial starts.

use crate::lab::{Lab, assert_has};

#[test]
fn each_fault_is_named_with_its_line() {
    // Line 3 is `params.run`, and each of these starts at line 4.
    let faults = [
        (
            "repetitons = 3",
            "4: unknown key `repetitons`; did you mean `repetitions`?",
        ),
        (
            "repetitions = 0",
            "4: `repetitions`: expected a whole number from 1",
        ),
        (
            "repetitions = '3'",
            "4: `repetitions`: expected a whole number from 1, found string",
        ),
        (
            "repetitions = 2000000000",
            "4: 2000000000 trials are over the limit",
        ),
        ("timeout = 60", "4: `timeout`: 60 is not a duration"),
        ("seed = ", "4: not valid TOML"),
        ("seed =\u{a0}1", "4: not valid TOML: a no-break space"),
        (
            "seed = 1\rrepetitions = 2",
            "4: not valid TOML: a line ends in a lone carriage return",
        ),
        ("subjects = ['nothing']", "4: unknown subject `nothing`"),
        (
            "[sweep]\nseconds = [1]",
            "5: the parameter `seconds` clashes with a fixed column",
        ),
        ("[sweep]\nn = 3", "5: `n`: expected a list in [brackets]"),
        ("[sweep]\nn = []", "5: the sweep of `n` has no values"),
        ("[sweep]\nn = [1, 1.0]", "5: the sweep of `n` has 1.0 twice"),
        (
            "params.n = 1\nsweep.n = [2]",
            "5: `n` is in both [params] and [sweep]",
        ),
        ("params.depends_on = ['gone']", "4: there is no `gone`"),
        (
            "[variant]\nname = 'v'",
            "4: write [[variant]], with two brackets",
        ),
        (
            "[[variant]]\nname = 'v'\n[[variant]]\nname = 'v'",
            "7: two variants are named `v`",
        ),
        (
            "[[variant]]\nname = 'v'\ntechnique = 'comand'",
            "6: unknown technique `comand`; did you mean `command`?",
        ),
        (
            "sweep.level = [1]\n[[variant]]\nname = 'v'\nparams.run = ['echo', '{levle}']",
            "7: unknown placeholder `levle`; did you mean `level`?",
        ),
        (
            "[[variant]]\nname = 'v'\nparams.run = ['sh tool.sh']",
            "6: there is no program `sh tool.sh`; no shell is involved",
        ),
        (
            "[[variant]]\nname = 'v'\nparams.run = ['./tool.sh']",
            "6: `./tool.sh` is not executable",
        ),
        (
            "[[variant]]\nname = 'v'\nparams.run = ['echo', '{subject}']",
            "2: these `command` trials need a subject",
        ),
        ("[[figure]]\nkind = 'bxo'", "5: unknown kind `bxo`"),
        (
            "[[figure]]\nkind = 'box'",
            "4: a box plot needs a column as `y`",
        ),
        (
            "[[table]]\ncolumns = [\n{ sum = 'a' },\n{ meen = 'a' }]",
            "7: unknown key `meen`; did you mean `mean`?",
        ),
        (
            "[[table]]\ncolumns = [{ sum = 'a', max = 'a' }]",
            "5: a column needs exactly one of",
        ),
        (
            "[[table]]\nname = 'a b'\n[[table]]\nname = 'A/b'",
            "7: two tables would be saved as `A-b`",
        ),
        (
            "format = 2",
            "4: this config has format 2; it needs a newer Reprise",
        ),
    ];
    let lab = Lab::new("", "echo >> log");
    for (keys, message) in faults {
        lab.configure(&format!("params.run = ['sh', 'tool.sh']\n{keys}"));
        assert_has(
            &lab.expect(2, "run a.toml").stderr,
            &format!("a.toml:{message}"),
        );
    }
    assert!(!lab.path("out").exists() && lab.logged() == 0);
}

#[test]
fn a_missing_config_is_named() {
    let lab = Lab::new("", "");
    assert_has(
        &lab.expect(2, "run overhed").stderr,
        "did you mean `overhead`?",
    );
    assert_has(&lab.expect(2, "run b.toml").stderr, "b.toml: No such file");
}

#[test]
fn a_config_saved_on_windows_gives_the_same_trials() {
    let lab = Lab::new("params.run = ['echo', 'é']\nsweep.n = [1, 2]\n", "");
    lab.expect(0, "run a.toml");
    let text = format!("\u{feff}{}", lab.read("a.toml").replace('\n', "\r\n"));
    lab.write("utf8.toml", &text);
    lab.write(
        "utf16.toml",
        Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)),
    );
    for name in ["utf8", "utf16"] {
        assert_has(
            &lab.expect(0, &format!("run {name}.toml --dry-run")).stdout,
            "2 trials, 0 to run",
        );
    }
    lab.write("latin1.toml", b"name = 'a'\n# caf\xe9");
    assert_has(
        &lab.expect(2, "run latin1.toml").stderr,
        "latin1.toml:2: this is not UTF-8 text",
    );
}
