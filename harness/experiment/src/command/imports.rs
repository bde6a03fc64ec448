//! The modules that a Python tool imports from beside itself.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use regex::regex;

/// All that `script` imports from below `roots`, directly or not. Import statements are only read,
/// so one that never runs counts, and a name that is computed does not.
pub(super) fn of(script: &Path, roots: [&Path; 2]) -> Vec<PathBuf> {
    let statement = regex!(
        r"(?m)(?:^|[:;])[ \t]*(?:from[ \t]+(\.*)([.\w]*)[ \t]+)?import[ \t]*(\([^)]*\)|[ \t][^\n#;]*)"
    );
    let (mut found, mut next) = (IndexSet::from([script.to_owned()]), 0);
    while let Some(file) = found.get_index(next).cloned() {
        next += 1;
        let source = std::fs::read(&file).unwrap_or_default();
        let source = String::from_utf8_lossy(&source).replace("\\\n", " ");
        for parts in statement.captures_iter(source.trim_start_matches('\u{feff}')) {
            let [dots, from, names] =
                [1, 2, 3].map(|i| parts.get(i).map_or("", |part| part.as_str()));
            let roots = match dots.len() {
                0 => roots.to_vec(),
                up => Vec::from_iter(file.ancestors().nth(up)),
            };
            for name in regex!(r"([.\w*]+)(?:\s+as\s+\w+)?").captures_iter(names) {
                let dotted = format!("{from}.{}", &name[1]);
                found.extend(roots.iter().flat_map(|root| files(root, &dotted)));
            }
        }
    }
    found.into_iter().skip(1).collect()
}

/// Of `a.b`: those of the package or module `a`, and of `b` in it.
fn files(root: &Path, dotted: &str) -> Vec<PathBuf> {
    let (mut path, mut files) = (root.to_owned(), Vec::new());
    for part in dotted.split('.').filter(|part| !part.is_empty()) {
        path.push(part);
        files.extend([path.join("__init__.py"), path.with_extension("py")]);
    }
    files.retain(|file| file.is_file());
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_followed_through_packages_and_cycles_and_no_further() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        std::fs::create_dir_all(root.join("pkg/deep")).unwrap();
        let script = "import os, a as unused\n# import unused\nprint('import unused')\n\
            def f():\n    from pkg.deep import (\n b,\n name)\ntry: from star import *\n";
        for (name, source) in [
            ("tool.py", script),
            ("a.py", "import tool"),
            ("star.py", ""),
            ("unused.py", ""),
            ("pkg/__init__.py", ""),
            ("pkg/unused.py", ""),
            ("pkg/c.py", ""),
            ("pkg/deep/b.py", "from .. import c\r\nfrom .d import x"),
            ("pkg/deep/d.py", ""),
        ] {
            std::fs::write(root.join(name), source).unwrap();
        }
        let expected = "a.py pkg/__init__.py pkg/deep/b.py star.py pkg/c.py pkg/deep/d.py";
        assert_eq!(
            of(&root.join("tool.py"), [root; 2]),
            Vec::from_iter(expected.split(' ').map(|name| root.join(name)))
        );
    }
}
