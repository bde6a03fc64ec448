//! A library loaded in a warm JVM.

use std::cell::{Cell, RefCell};
use std::fs;
use std::path::PathBuf;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tempfile::TempDir;

use crate::error::{Error, Result};
use crate::java::bytecode::MethodCode;
use crate::java::{Class, Name, Universe, names};
use crate::jvm::{Jvm, Launch, Relation, Role};
use crate::options::Library;
use crate::provider;

/// A library in a warm JVM. It remembers only what reflection has said of classes.
pub(crate) struct Session {
    pub library: Library,
    pub jvm: Rc<Jvm>,
    /// Another JVM for javac, whose type inference goes wrong when all identity hashes are equal.
    pub compiler: Jvm,
    pub universe: Universe,
    /// The class of the user's own scenarios.
    pub provider: Option<Rc<Class>>,
    /// The methods of the classes whose bytecode has been read.
    pub code: RefCell<FxHashMap<String, Vec<Rc<MethodCode>>>>,
    scratch: TempDir,
    folders: Cell<usize>,
    answers: RefCell<FxHashMap<String, Rc<[String]>>>,
    harmless: RefCell<FxHashMap<Name, bool>>,
}

impl Session {
    pub fn open(library: &Library) -> Result<Self> {
        if let Some(missing) = library.class_path.iter().find(|entry| !entry.exists()) {
            return Err(Error::File(format!(
                "{}: no such jar or folder on the class path",
                missing.display()
            )));
        }
        let scratch =
            TempDir::with_prefix("reprise-").map_err(Error::file(&std::env::temp_dir()))?;
        let mut launch = Launch {
            role: Role::Compiler,
            class_path: library.class_path.clone(),
            compiled: scratch.path().to_owned(),
            allow_io: library.allow_io,
        };
        let provider = library
            .scenarios
            .as_deref()
            .map(|source| provider::compile(source, &mut launch));
        let jvm = Rc::new(Jvm::new(launch.with_role(Role::Probed)));
        let compiler = Jvm::new(launch);
        jvm.begin("java.lang.Object", Rc::default())?;
        let universe = Universe::new(jvm.clone());
        let provider = provider
            .transpose()?
            .map(|name| provider::load(&universe, &name))
            .transpose()?;
        Ok(Self {
            library: library.clone(),
            jvm,
            compiler,
            universe,
            provider,
            scratch,
            code: RefCell::default(),
            folders: Cell::new(0),
            answers: RefCell::default(),
            harmless: RefCell::default(),
        })
    }

    /// A new, empty folder that lasts as long as the session.
    pub fn folder(&self) -> Result<PathBuf> {
        let folder = self
            .scratch
            .path()
            .join(self.folders.replace(self.folders.get() + 1).to_string());
        fs::create_dir(&folder).map_err(Error::file(&folder))?;
        Ok(folder)
    }

    /// A remembered [`Jvm::look_up`]. A question that cannot be answered has no answers.
    pub fn look_up(&self, relation: Relation, class: &str, studied: &str) -> Rc<[String]> {
        let key = format!("{relation:?} {class} {studied}");
        let ask = || {
            // Only names come from running code. Other answers load many classes, which is slow with probes.
            let jvm = if relation == Relation::Names {
                &*self.jvm
            } else {
                &self.compiler
            };
            jvm.look_up(relation, class, studied)
                .unwrap_or_default()
                .into()
        };
        self.answers
            .borrow_mut()
            .entry(key)
            .or_insert_with(ask)
            .clone()
    }

    /// The classes among some names that do not themselves use files, processes or the network.
    pub fn harmless<'a>(
        &'a self,
        names: impl IntoIterator<Item = &'a String>,
    ) -> impl Iterator<Item = Rc<Class>> {
        let is_harmless = |class: Rc<Class>| {
            let read = || {
                class.in_jdk
                    || self
                        .jvm
                        .class_file(&class.name)
                        .is_ok_and(|file| !names::mentions_outside(&file))
            };
            *self
                .harmless
                .borrow_mut()
                .entry(class.name.clone())
                .or_insert_with(read)
        };
        let classes = names
            .into_iter()
            .filter_map(|name| self.universe.load(name).ok());
        classes.filter(move |class| {
            self.universe
                .ancestry(&class.generic())
                .iter()
                .filter_map(|ty| self.universe.class(ty))
                .filter(|class| !class.is_interface)
                .all(is_harmless)
        })
    }
}
