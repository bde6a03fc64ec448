//! Which files the words of `run` make the tool of. Other words that name files may be outputs.

use std::path::{Path, PathBuf};

use super::program::{find, is_executable};

/// Programs that run the command among their arguments.
const WRAPPERS: &str = "env timeout time nice ionice nohup setsid stdbuf taskset numactl chrt prlimit exec \
    xvfb-run valgrind perf strace srun uv poetry pipenv pdm hatch pixi conda mamba micromamba npx";
/// The endings of scripts that a wrapper such as `uv run` starts by itself.
const SCRIPTS: [&str; 2] = ["py", "sh"];
const SHELLS: &str = "sh bash dash zsh ksh";
const PYTHONS: &str = "python pypy";
/// Programs whose first file argument is the tool: their names, the options that give code in its
/// place, and those whose value is more code to load.
const INTERPRETERS: [[&str; 3]; 8] = [
    [SHELLS, "", "--rcfile --init-file"],
    [PYTHONS, "-c", ""],
    [
        "node nodejs tsx",
        "-e --eval -p --print",
        "-r --require --import --loader",
    ],
    ["ruby", "-e", "-r"],
    ["perl lua Rscript", "-e -E", ""],
    ["php", "-r", ""],
    ["julia", "-e -E", "-L --load -J"],
    ["java", "", "-cp -classpath --class-path"],
];

fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|item| item == word)
}

/// Without its folder and its version.
fn name_of(program: &str) -> &str {
    let name = program.rsplit('/').next().unwrap_or(program);
    name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}

fn interpreter(program: &str) -> Option<[&'static str; 3]> {
    INTERPRETERS
        .into_iter()
        .find(|[names, ..]| is_among(name_of(program), names))
}

fn file(word: &str, folder: &Path) -> Option<PathBuf> {
    Some(folder.join(word)).filter(|path| path.is_file())
}

pub(super) fn is_python(path: &Path) -> bool {
    path.extension() == Some("py".as_ref())
}

/// Whether `path` is the program, or an interpreter's first word that is no option.
pub(super) fn is_obvious(path: &Path, words: &[String], folder: &Path) -> bool {
    let is_interpreted = words
        .first()
        .is_some_and(|word| interpreter(word).is_some());
    let mut words = words.iter().skip(is_interpreted.into());
    let first = words.find(|word| !word.starts_with('-'));
    first.is_some_and(|word| folder.join(word) == path)
}

/// The user's own files: the program if it has a path, or what an interpreter is given.
pub(super) fn own_files(words: &[String], folder: &Path) -> Vec<PathBuf> {
    let Some((program, arguments)) = words.split_first() else {
        return Vec::new();
    };
    if let Some(options) = interpreter(program) {
        return interpreted(options, arguments, folder);
    }
    let own = file(program, folder).filter(|_| program.contains('/'));
    if !is_among(name_of(program), WRAPPERS) {
        return Vec::from_iter(own);
    }
    let own = own.filter(|_| !program.starts_with('/'));
    own.into_iter().chain(wrapped(arguments, folder)).collect()
}

fn wrapped(arguments: &[String], folder: &Path) -> Vec<PathBuf> {
    for (i, word) in arguments.iter().enumerate() {
        let path = file(word, folder);
        let is_program = interpreter(word).is_some()
            || is_among(name_of(word), WRAPPERS)
            || (word.contains('/') && path.as_deref().is_some_and(is_executable))
            || (find(word, folder).is_some()
                && !word.contains('/')
                && !follows_option(arguments, i));
        if is_program {
            return own_files(&arguments[i..], folder);
        }
        let is_script = |path: &PathBuf| {
            SCRIPTS
                .iter()
                .any(|end| path.extension() == Some(end.as_ref()))
        };
        if let Some(script) = path.filter(is_script) {
            return vec![script];
        }
    }
    Vec::new()
}

fn follows_option(words: &[String], i: usize) -> bool {
    i > 0 && words[i - 1].starts_with(['-', '+'])
}

fn interpreted(
    [names, inline, loading]: [&str; 3],
    arguments: &[String],
    folder: &Path,
) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for (i, word) in arguments.iter().enumerate() {
        let next = arguments.get(i + 1).map_or("", String::as_str);
        let is_short = word.starts_with('-') && !word.starts_with("--");
        if names == SHELLS && is_short && word.contains('c') {
            files.extend(of_script(next, folder));
        } else if names == PYTHONS && word == "-m" {
            files.extend(of_module(next, &arguments[i + 1..], folder));
        } else if i > 0 && is_among(&arguments[i - 1], loading) {
            let class = format!("{}.class", next.replace('.', "/"));
            let code = |entry| file(entry, folder).or_else(|| file(&class, &folder.join(entry)));
            files.extend(word.split(':').filter_map(code));
            continue;
        } else if is_among(word, inline) {
        } else if let Some(script) = file(word, folder) {
            files.push(script);
        } else if word.starts_with(['-', '+'])
            || (follows_option(arguments, i) && !word.contains('/'))
        {
            continue;
        }
        break;
    }
    files
}

/// Of each command in a shell's script.
fn of_script(script: &str, folder: &Path) -> Vec<PathBuf> {
    let words = shlex::split(&script.replace([';', '\n'], " ; ")).unwrap_or_default();
    let commands = words.split(|word| is_among(word, "; && || | &"));
    commands
        .flat_map(|words| {
            let assignments = words.iter().take_while(|word| word.contains('=')).count();
            own_files(&words[assignments..], folder)
        })
        .collect()
}

/// A module beside the config, with the rest of its package; or what one such as `cProfile` runs.
fn of_module(name: &str, words: &[String], folder: &Path) -> Vec<PathBuf> {
    let is_source = |path: &PathBuf| is_python(path);
    let top = name.split('.').next().unwrap_or_default();
    let package = folder.join(top);
    if !top.is_empty() && package.is_dir() {
        let files = reprise_subject::files_below(&package).unwrap_or_default();
        return files
            .iter()
            .map(|file| package.join(file))
            .filter(is_source)
            .collect();
    }
    let run = || {
        words
            .iter()
            .filter_map(|word| file(word, folder))
            .find(is_source)
    };
    Vec::from_iter(file(&format!("{top}.py"), folder).or_else(run))
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn the_tool_is_found_behind_options_and_wrappers_and_an_output_is_not() {
        let folder = tempfile::tempdir().unwrap();
        for name in
            "t.py t.sh t.js pre.js a.jar b.jar out pkg/x.py pkg/x.log bin/t bin/M.class".split(' ')
        {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(&path, "").unwrap();
            let mode = if name == "bin/t" { 0o755 } else { 0o644 };
            std::fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
        }
        for (command, expected) in [
            ("python3 t.py out", "t.py"),
            ("python3 -W ignore t.py out", "t.py"),
            (".venv/bin/python3.12 -X utf8 -I -u t.py out", "t.py"),
            ("bash -o pipefail t.sh out", "t.sh"),
            ("bash -euo pipefail +x t.sh", "t.sh"),
            ("env A=1 -u B python3 t.py", "t.py"),
            ("/usr/bin/env python3 t.py", "t.py"),
            ("timeout -s KILL 10 nice -n 5 bin/t out", "bin/t"),
            ("/usr/bin/time -o out sh t.sh", "t.sh"),
            ("uv run t.py out", "t.py"),
            ("conda run -n test python t.py", "t.py"),
            ("node -r ./pre.js t.js out", "pre.js t.js"),
            ("java -Xmx1g -jar a.jar out", "a.jar"),
            ("java -cp a.jar:b.jar:bin M out", "a.jar b.jar bin/M.class"),
            ("python3 -m pkg.x out", "pkg/x.py"),
            ("python3 -m t", "t.py"),
            ("python3 -m cProfile -o out t.py", "t.py"),
            (
                "bash -ec 'A=1 python3 t.py > out; bin/t | cat out'",
                "t.py bin/t",
            ),
            ("python3 -c pass out", ""),
            ("python3 -u {subject}/t.py out", ""),
            ("timeout 5 cp out bin/t", ""),
            ("cp out bin/t", ""),
        ] {
            let files = own_files(&shlex::split(command).unwrap(), folder.path());
            let names = files.iter().map(|path| {
                let inside = path.strip_prefix(folder.path()).unwrap();
                inside.to_str().unwrap().trim_start_matches("./")
            });
            assert_eq!(Vec::from_iter(names).join(" "), expected, "{command}");
        }
    }
}
