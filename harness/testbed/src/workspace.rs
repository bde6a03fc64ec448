//! A scratch copy of a project, in which variants are written and tests run.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use reprise_syntax::{Program, Statements};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::{Error, node_modules};

/// The copy is deleted when this is dropped.
#[derive(Debug)]
pub(crate) struct Workspace {
    scratch: TempDir,
    root: PathBuf,
}

impl Workspace {
    pub fn copy(project: &Path) -> Result<Self, Error> {
        let temporary = std::env::temp_dir();
        let temporary = fs::canonicalize(&temporary).map_err(Error::at(&temporary))?;
        let scratch =
            TempDir::with_prefix_in("reprise-", &temporary).map_err(Error::at(&temporary))?;
        // Some builds go by the name of their folder.
        let root = scratch
            .path()
            .join("copy")
            .join(project.file_name().unwrap_or("project".as_ref()));
        let workspace = Self { scratch, root };
        let mut entries = WalkDir::new(project).into_iter();
        while let Some(entry) = entries.next() {
            let entry = entry.map_err(|error| Error::at(project)(error.into()))?;
            let (from, is_folder) = (entry.path(), entry.file_type().is_dir());
            let to = workspace
                .root
                .join(from.strip_prefix(project).unwrap_or(from));
            let is_inner_folder = is_folder && entry.depth() > 0;
            let copied = if is_inner_folder && from.join("pyvenv.cfg").exists() {
                entries.skip_current_dir();
                symlink(from, to)
            } else if is_inner_folder && from.ends_with("node_modules") {
                entries.skip_current_dir();
                node_modules::link(from, &to, [project, &workspace.root])
            } else if is_inner_folder && (is_derived(from) || from == workspace.scratch.path()) {
                entries.skip_current_dir();
                Ok(())
            } else if is_folder {
                fs::create_dir_all(to)
            } else if entry.path_is_symlink() {
                workspace.copy_link(project, from, &to)
            } else if entry.file_type().is_file() {
                copy_file(from, &to)
            } else {
                Ok(())
            };
            copied.map_err(Error::at(from))?;
        }
        workspace.empty_folder("tmp")?;
        Ok(workspace)
    }

    /// A link into the project must lead into the copy, and one out of it to the same place.
    fn copy_link(&self, project: &Path, from: &Path, to: &Path) -> io::Result<()> {
        let end = fs::canonicalize(from).or_else(|_| fs::read_link(from))?;
        symlink(
            end.strip_prefix(project)
                .map_or(end.clone(), |inside| self.root.join(inside)),
            to,
        )
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// `text` with the paths in the copy made relative, and its temporary folder as `$TMPDIR`.
    pub fn without_place(&self, text: &str) -> String {
        let root = self.root.display().to_string();
        text.replace(&format!("{root}/"), "")
            .replace(&root, ".")
            .replace(&self.beside("tmp").display().to_string(), "$TMPDIR")
    }

    /// A path beside the copy, for our own files.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// Where a watched test tells what its statements do.
    pub fn watch_file(&self) -> PathBuf {
        self.beside("watch.txt")
    }

    /// A folder beside the copy, with nothing in it.
    pub fn empty_folder(&self, name: &str) -> Result<PathBuf, Error> {
        emptied(self.beside(name))
    }

    /// A folder of the copy, or the copy itself, with nothing in it.
    pub fn clear(&self, folder: &Path) -> Result<PathBuf, Error> {
        match folder == Path::new(".") {
            true => emptied(self.root.clone()),
            false => emptied(self.own(folder)?),
        }
    }

    /// A command that runs in the copy, and whose temporary files go with it.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        self.inside(Command::new(program))
    }

    /// As [`Self::command`], for a JVM, which needs a locale to open a path with accents.
    pub fn jvm_command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        self.inside(reprise_process::command_with_locale(program))
    }

    fn inside(&self, mut command: Command) -> Command {
        command
            .current_dir(&self.root)
            .env("PWD", &self.root)
            .env("REPRISE_WATCH", self.watch_file())
            .env("TMPDIR", self.beside("tmp"));
        command
    }

    /// Writes the files of a variant, leaving those alone that already have its text.
    pub fn show(&self, program: &Program, removed: &Statements) -> Result<(), Error> {
        for (number, file) in program.files().iter().enumerate() {
            let text = program.render(number, removed);
            if fs::read(self.root.join(&file.path)).ok().as_ref() != Some(&text) {
                self.write(Path::new(&file.path), &text)?;
            }
        }
        Ok(())
    }

    pub fn remove(&self, path: &Path) -> Result<(), Error> {
        let path = self.own(path)?;
        match fs::remove_file(&path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(Error::at(&path)(error)),
            _ => Ok(()),
        }
    }

    /// The place of a file, unless a linked folder would lead out of the copy to the user's own.
    fn own(&self, path: &Path) -> Result<PathBuf, Error> {
        let place = self.root.join(path);
        let folder = place
            .ancestors()
            .skip(1)
            .find_map(|folder| fs::canonicalize(folder).ok());
        match folder.is_some_and(|folder| folder.starts_with(&self.root)) {
            true => Ok(place),
            false => Err(Error::Setup(format!(
                "{} lies in a virtual environment, in node_modules or behind a link, of which no copy is made",
                path.display()
            ))),
        }
    }

    pub fn write(&self, path: &Path, content: &[u8]) -> Result<(), Error> {
        let path = self.own(path)?;
        let folder = path.parent().unwrap_or(&self.root);
        // Python takes bytecode for current if the source has the same size and second.
        let stem = format!("{}.", path.file_stem().unwrap_or_default().display());
        let cached = fs::read_dir(folder.join("__pycache__"))
            .into_iter()
            .flatten()
            .flatten();
        for entry in cached.filter(|entry| entry.file_name().to_string_lossy().starts_with(&stem)) {
            fs::remove_file(entry.path()).map_err(Error::at(&entry.path()))?;
        }
        // A link may lead out of the copy, to one of the user's own files.
        if path.is_symlink() {
            fs::remove_file(&path).map_err(Error::at(&path))?;
        }
        fs::create_dir_all(folder)
            .and_then(|()| fs::write(&path, content))
            .map_err(Error::at(&path))
    }
}

fn emptied(folder: PathBuf) -> Result<PathBuf, Error> {
    if folder.exists() {
        fs::remove_dir_all(&folder).map_err(Error::at(&folder))?;
    }
    fs::create_dir_all(&folder).map_err(Error::at(&folder))?;
    Ok(folder)
}

/// Version control, and build output that is large or names the folder that it was made in.
pub(crate) fn is_derived(folder: &Path) -> bool {
    let name = folder
        .file_name()
        .and_then(|name| name.to_str())
        .unwrap_or_default();
    matches!(
        name,
        ".git" | ".hg" | ".svn" | ".tox" | ".nox" | ".gradle" | "__pycache__"
    ) || (name == "target" && folder.with_file_name("pom.xml").exists())
        || (name == "build" && folder.join("tmp/compileJava").exists())
        || (name == "obj" && folder.join("project.assets.json").exists())
        || ["CACHEDIR.TAG", "CMakeCache.txt"]
            .iter()
            .any(|mark| folder.join(mark).exists())
}

/// Keeps the time of the last change, by which `make` decides what to build.
fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    let metadata = fs::metadata(from)?;
    fs::copy(from, to)?;
    fs::set_permissions(
        to,
        fs::Permissions::from_mode(metadata.permissions().mode() | 0o600),
    )?;
    File::open(to)?.set_modified(metadata.modified()?)
}

/// The files below `folder` that have this extension, sorted.
pub(crate) fn files_with_extension(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let paths = entries.map(walkdir::DirEntry::into_path);
    paths
        .filter(|path| path.extension().is_some_and(|found| found == extension) && path.is_file())
        .collect()
}
