//! `doctor`, `init`, `schema`, `bundle` and the help.

use crate::lab::{Lab, assert_has, finish};

#[test]
fn the_first_config_runs_and_is_never_overwritten() {
    let lab = Lab::new("", "");
    lab.expect(0, "init");
    assert_has(&lab.expect(0, "run experiment.toml").stdout, "Wilcoxon");
    assert_has(&lab.expect(2, "init").stderr, "experiment.toml exists");
    for technique in ["equiv", "adapt", "allocate"] {
        lab.expect(0, &format!("init {technique}.toml --technique {technique}"));
        // With every default spelled out.
        let text = lab.read(&format!("{technique}.toml"));
        let is_param = |line: &str| {
            line.split(' ').nth(2) == Some("=") && !line.ends_with('…') && !line.contains("cases")
        };
        let lines = text.lines().map(|line| {
            if is_param(line) {
                line.trim_start_matches("# ")
            } else {
                line
            }
        });
        lab.write("full.toml", Vec::from_iter(lines).join("\n"));
        lab.expect(0, "run full.toml --dry-run");
    }
}

#[test]
fn doctor_says_what_is_missing_and_how_to_get_it() {
    let mut lab = Lab::new("", "");
    assert_has(&lab.expect(0, "doctor equiv").stdout, "equiv     ready");
    lab.set_env("PATH", "/nowhere");
    assert_has(
        &lab.expect(2, "doctor equiv").stdout,
        "JDK 17 or later; on Debian: apt-get install default-jdk-headless",
    );
    assert_has(&lab.expect(0, "doctor").stdout, "allocate  ready");
    lab.configure("params.run = ['/bin/true']");
    assert_has(
        &lab.expect(2, "run a.toml --executor slurm").stderr,
        "`scontrol` is not on the PATH",
    );
}

#[test]
fn each_commands_help_has_an_example() {
    let lab = Lab::new("", "");
    let help = lab.expect(0, "--help").stdout;
    let listed = help
        .split_once("Commands:\n")
        .unwrap()
        .1
        .split_once("\n\n")
        .unwrap()
        .0;
    let names: Vec<_> = listed
        .lines()
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .collect();
    assert!(names.len() > 10);
    for name in names.into_iter().filter(|name| *name != "help") {
        let help = lab.expect(0, &format!("{name} --help")).stdout;
        assert_has(
            help.split_once("Example").expect(name).1,
            &format!("reprise {name}"),
        );
    }
}

#[test]
fn a_bundle_reruns_with_no_home_and_no_originals_and_names_nobody() {
    let mut lab = Lab::new("", "");
    let (home, elsewhere) = (lab.path("home/ada"), lab.path("home/ada/elsewhere"));
    lab.set_env("HOME", home.to_str().unwrap());
    lab.set_env("USER", "ada");
    lab.write("home/ada/tools/tool.sh", r#"[ "$3" = 2 ] && { echo "$USER failed in $PWD" >&2; exit 1; }; echo "{\"size\": $(cat "$1/code" "$2" | wc -c)}""#);
    lab.write("home/ada/elsewhere/code", "12345");
    lab.write("home/ada/table", "678");
    lab.write(
        "home/ada/study/mine.toml",
        format!("name = 'mine'\norigin = {{ kind = 'local', path = {elsewhere:?} }}"),
    );
    let table = home.join("table");
    let config = format!(
        "name = 'a'\ntechnique = 'command'\nsubjects = ['mine.toml']\nsweep.n = [1, 2]\n\
         params = {{ run = ['sh', '../tools/tool.sh', '{{subject}}', {table:?}, '{{n}}'], depends_on = [{table:?}] }}"
    );
    lab.write("home/ada/study/a.toml", config);
    lab.expect(1, "run home/ada/study/a.toml");
    assert_has(
        &lab.expect(0, "bundle out/a --anonymous").stdout,
        "needs: the program sh",
    );
    std::fs::remove_dir_all(lab.path("home")).unwrap();
    assert_eq!(
        finish(lab.tool("tar").args(["xf", "a-bundle.tar.gz"])).status,
        0
    );

    let traces =
        finish(
            lab.tool("grep")
                .args(["-rlE", r"\bada\b|a läb", "a-bundle", "--exclude=reprise"]),
        );
    assert_eq!(traces.stdout, "");
    assert_has(
        lab.read("a-bundle/results/trials.csv"),
        "USER failed in /EXPERIMENT",
    );
    assert_eq!(
        finish(
            lab.tool("a-bundle/bin/reprise")
                .args(["report", "a-bundle/results"])
        )
        .status,
        0
    );
    let rerun = finish(&mut lab.tool("a-bundle/rerun.sh"));
    assert_has(
        &(rerun.stdout + &rerun.stderr),
        "2 trials in both, 0 only before, 0 only after; 0 newly fail",
    );
    assert_eq!(lab.rows("a-bundle/rerun/trials.csv")[0]["size"], "8");
}
