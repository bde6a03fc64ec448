//! The user's own files that an experiment reads, and their places in a bundle.

use std::fs;
use std::io::Write;
use std::path::{Component, Path, PathBuf};

use indexmap::IndexSet;
use reprise_document::Document;
use serde_json::Value;
use walkdir::WalkDir;

use super::scrub::{Scrubber, map_text};
use crate::{Error, write_atomically};

/// What a relative path reaches keeps its place beside the config. What an absolute path names
/// moves, and the path is rewritten.
pub(super) struct Files<'a> {
    folder: &'a Path,
    /// As the config or a manifest leads to them, perhaps through `..`.
    paths: IndexSet<PathBuf>,
    manifests: Vec<PathBuf>,
    /// The files and folders that move as a whole.
    moved: IndexSet<PathBuf>,
}

/// How many folders above its start a relative path reaches.
fn climb(path: &Path) -> usize {
    let depths = path.components().scan(0_isize, |depth, part| {
        *depth += match part {
            Component::ParentDir => -1,
            Component::Normal(_) => 1,
            _ => 0,
        };
        Some(*depth)
    });
    depths.min().unwrap_or(0).min(0).unsigned_abs()
}

impl<'a> Files<'a> {
    pub(super) fn new(folder: &'a Path) -> Self {
        Self {
            folder,
            paths: IndexSet::new(),
            manifests: Vec::new(),
            moved: IndexSet::new(),
        }
    }

    pub(super) fn add(&mut self, path: &Path) {
        if !path.starts_with(self.folder) && !self.moved.iter().any(|moved| path.starts_with(moved))
        {
            self.moved.insert(path.to_owned());
        }
        self.paths.insert(path.to_owned());
    }

    pub(super) fn add_manifest<'b>(
        &mut self,
        manifest: &Path,
        paths: impl Iterator<Item = &'b String>,
    ) {
        let home = manifest.parent().unwrap_or(manifest);
        if !manifest.starts_with(self.folder) {
            self.moved.insert(home.to_owned());
        }
        self.add(manifest);
        paths.for_each(|path| self.add(&home.join(path)));
        self.manifests.push(manifest.to_owned());
    }

    /// Copies the files and writes the config below `to`. Returns the config's path.
    pub(super) fn write(
        &self,
        to: &Path,
        mut config: Value,
        scrubber: Option<&Scrubber>,
    ) -> Result<PathBuf, Error> {
        let above = self
            .paths
            .iter()
            .filter_map(|path| self.place(path))
            .map(|place| climb(&place))
            .max()
            .unwrap_or(0);
        // The real names, since a path may climb out of a folder and come back through it.
        let real = fs::canonicalize(self.folder).unwrap_or(self.folder.to_owned());
        let names: Vec<_> = real.iter().skip(1).collect();
        let kept = &names[names.len().saturating_sub(above)..];
        let home = to.join(PathBuf::from_iter(
            std::iter::repeat_n("up".as_ref(), above - kept.len()).chain(kept.iter().copied()),
        ));
        for (path, place) in self
            .paths
            .iter()
            .filter_map(|path| Some((path, self.place(path)?)))
        {
            copy(path, &home.join(place))?;
        }
        for (path, place) in self
            .manifests
            .iter()
            .filter_map(|path| Some((path, self.place(path)?)))
        {
            let mut manifest = Document::read(path)?.root().clone();
            if self.relocate(&mut manifest, place.parent().unwrap_or(&place)) {
                write_toml(&home.join(place), &manifest)?;
            }
        }
        self.relocate(&mut config, Path::new(""));
        // The scale has been applied, and must not win over what `--set` changed after it.
        if let Some(scale) = config["scale"].as_str().map(str::to_owned) {
            config["scales"][scale] = serde_json::json!({});
        }
        scrubber
            .iter()
            .for_each(|scrubber| map_text(&mut config, &|text| scrubber.paths(text)));
        let names = ["config.toml".to_owned()]
            .into_iter()
            .chain((2..).map(|n| format!("config-{n}.toml")));
        let path = names
            .map(|name| home.join(name))
            .find(|path| !path.exists())
            .unwrap_or_default();
        write_toml(&path, &config).map(|()| path)
    }

    /// Where a path leads from the config's folder, in the bundle.
    fn place(&self, path: &Path) -> Option<PathBuf> {
        let moved = self.moved.iter().enumerate().find_map(|(i, moved)| {
            let rest = path.strip_prefix(moved).ok()?;
            Some(
                Path::new("outside")
                    .join(i.to_string())
                    .join(moved.file_name()?)
                    .components()
                    .chain(rest.components())
                    .collect(),
            )
        });
        path.strip_prefix(self.folder)
            .ok()
            .map(Path::to_owned)
            .or(moved)
    }

    /// Rewrites the absolute paths in a document that lies in `folder`, and says if it had any.
    fn relocate(&self, document: &mut Value, folder: &Path) -> bool {
        let before = document.clone();
        let back = PathBuf::from_iter(
            folder
                .components()
                .filter(|part| matches!(part, Component::Normal(_)))
                .map(|_| ".."),
        );
        map_text(document, &|text| match self
            .place(text.as_ref())
            .filter(|_| self.paths.contains(Path::new(text)))
        {
            Some(place) => Path::new(".")
                .join(&back)
                .join(place)
                .to_string_lossy()
                .into_owned(),
            None => text.to_owned(),
        });
        *document != before
    }
}

fn write_toml(path: &Path, content: &Value) -> Result<(), Error> {
    let text = reprise_document::to_toml(content).map_err(Error::Bundle)?;
    write_atomically(path, |file| file.write_all(text.as_bytes()))
}

/// Copies a file or a folder, without version control. Links are followed, so that none dangles.
pub(super) fn copy(from: &Path, to: &Path) -> Result<(), Error> {
    let is_kept = |entry: &walkdir::DirEntry| {
        let is_tools = reprise_subject::is_kept_by_tools(entry.file_name());
        entry.depth() == 0 || !(is_tools || to.starts_with(entry.path()))
    };
    for entry in WalkDir::new(from)
        .follow_links(true)
        .into_iter()
        .filter_entry(is_kept)
    {
        let entry = match entry {
            // A link that leads nowhere, or in a circle.
            Err(error) if error.depth() > 0 && error.path().is_some_and(Path::is_symlink) => {
                continue;
            }
            entry => entry.map_err(|error| Error::at(from)(error.into()))?,
        };
        let target: PathBuf = to
            .components()
            .chain(
                entry
                    .path()
                    .strip_prefix(from)
                    .unwrap_or(entry.path())
                    .components(),
            )
            .collect();
        let folder = if entry.file_type().is_dir() {
            Some(target.as_path())
        } else {
            target.parent()
        };
        folder
            .map(fs::create_dir_all)
            .transpose()
            .map_err(Error::at(&target))?;
        if entry.file_type().is_file() && !target.exists() {
            fs::copy(entry.path(), &target).map_err(Error::at(entry.path()))?;
        }
    }
    Ok(())
}
