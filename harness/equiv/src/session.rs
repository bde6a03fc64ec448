//! A library loaded in a warm JVM, and the methods of its classes as targets.

use std::cell::{Cell, RefCell};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tempfile::TempDir;

use crate::error::{Error, Result};
use crate::java::{Class, Name, Op, OpKind, Ty, Universe, names};
use crate::jvm::{Jvm, Launch};
use crate::options::Library;

/// A library in a warm JVM. It remembers only what reflection has said of classes.
pub(crate) struct Session {
    pub library: Library,
    pub jvm: Rc<Jvm>,
    /// Another JVM for javac, whose type inference goes wrong when all identity hashes are equal.
    pub compiler: Jvm,
    pub universe: Universe,
    /// The class of the user's own scenarios.
    pub provider: Option<Rc<Class>>,
    scratch: TempDir,
    folders: Cell<usize>,
    answers: RefCell<FxHashMap<String, Rc<[String]>>>,
    harmless: RefCell<FxHashMap<Name, bool>>,
}

/// A method whose equivalents are sought.
pub(crate) struct Target {
    pub class: Rc<Class>,
    /// The type of `self`.
    pub ty: Ty,
    pub op: Rc<Op>,
    /// `self`, unless the method is static, then `p0`, `p1`, …
    pub inputs: Vec<(String, Ty)>,
}

impl Session {
    pub fn open(library: &Library) -> Result<Self> {
        if let Some(missing) = library.class_path.iter().find(|entry| !entry.exists()) {
            return Err(Error::File(format!(
                "{}: no such jar or folder on the class path",
                missing.display()
            )));
        }
        if !library.allow_io && !library.class_path.is_empty() && !Launch::is_guarded()? {
            return Err(Error::Jvm(
                "JDK 24 and later cannot keep made-up calls from reaching files, processes and the network; \
                 use a JDK from 17 to 23, or accept that with --allow-io"
                    .to_owned(),
            ));
        }
        let scratch =
            TempDir::with_prefix("reprise-").map_err(Error::file(&std::env::temp_dir()))?;
        let mut class_path = library.class_path.clone();
        let provider = library
            .scenarios
            .as_deref()
            .map(|source| compile_scenarios(source, &mut class_path, scratch.path()));
        let compiler = compiler(&class_path);
        let jvm = Rc::new(Jvm::new(Launch {
            class_path,
            allow_io: library.allow_io,
            plain: false,
        }));
        jvm.begin("java.lang.Object", Rc::default())?;
        let universe = Universe::new(jvm.clone());
        let provider = provider
            .transpose()?
            .map(|name| load_provider(&universe, &name))
            .transpose()?;
        Ok(Self {
            library: library.clone(),
            jvm,
            compiler,
            universe,
            provider,
            scratch,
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
    pub fn look_up(&self, question: &str, classes: &[&str]) -> Rc<[String]> {
        let key = format!("{question} {}", classes.join(" "));
        let ask = || {
            self.jvm
                .look_up(question, classes)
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

    /// A class by its binary or its source name.
    pub fn class(&self, name: &str) -> Result<Rc<Class>> {
        let mut binary = name.trim().to_owned();
        let first = self.universe.load(&binary);
        let mut found = first.clone();
        while let (Err(_), Some(dot)) = (&found, binary.rfind('.')) {
            binary.replace_range(dot..=dot, "$");
            found = self.universe.load(&binary);
        }
        let class = found.or(first).map_err(|cause| {
            Error::Class(if cause.contains("ClassNotFoundException") {
                format!("there is no class `{name}`; give its full name, and its library with --classpath or --maven")
            } else {
                format!("`{name}` cannot be loaded ({cause}); check that the class path is complete and suits this JDK")
            })
        })?;
        if !class.accessible {
            return Err(Error::Class(format!(
                "`{name}` is not public, so no other code can call it; name a public class or interface"
            )));
        }
        if names::is_machinery(&class.name) {
            return Err(Error::Class(format!(
                "`{name}` is part of the JVM's machinery, which made-up calls would break"
            )));
        }
        if names::reaches_outside(&class.name) && !self.library.allow_io {
            return Err(Error::Class(format!(
                "`{name}` reaches files, processes or the network, and synthesis calls methods with made-up \
                 arguments; pass --allow-io to run it all the same"
            )));
        }
        Ok(class)
    }

    /// The public methods of a class, without those that `Object` declares and it leaves alone.
    pub fn methods(&self, class: &Class) -> Vec<Rc<Op>> {
        let mut methods = self
            .universe
            .members(&self.universe.instantiate(class))
            .to_vec();
        let statics = self.universe.statics(class, None);
        methods.extend(statics);
        methods.retain(|op| op.kind == OpKind::Method && (&*op.owner != "java.lang.Object"));
        methods.sort_by_cached_key(|op| op.signature());
        methods
    }

    pub fn target(&self, class: &str, signature: &str) -> Result<Target> {
        let class = self.class(class)?;
        let methods = self.methods(&class);
        let wanted = normalise(signature);
        let Some(op) = methods.iter().find(|op| op.signature() == wanted).cloned() else {
            let name = wanted.split('(').next().unwrap_or_default();
            let overloads: Vec<_> = methods
                .iter()
                .filter(|op| &*op.name == name)
                .map(|op| op.signature())
                .collect();
            return Err(Error::Method(if overloads.is_empty() {
                let known = methods.iter().map(|op| op.signature());
                format!(
                    "{}: {}",
                    class.canonical,
                    reprise_document::unknown("method", &wanted, known)
                )
            } else {
                format!(
                    "{} has no public method `{wanted}`; write one of {}",
                    class.canonical,
                    overloads.join(", ")
                )
            }));
        };
        let parameters = (0..).map(|index| format!("p{index}"));
        let names = op
            .has_receiver
            .then(|| "self".to_owned())
            .into_iter()
            .chain(parameters);
        let inputs = names.zip(op.operands.iter().cloned()).collect();
        Ok(Target {
            ty: self.universe.instantiate(&class),
            class,
            op,
            inputs,
        })
    }
}

impl Target {
    pub fn returns(&self) -> bool {
        !self.op.result.is_void()
    }

    pub fn names(&self) -> Vec<String> {
        self.inputs.iter().map(|(name, _)| name.clone()).collect()
    }
}

/// A signature as we spell it: no spaces, packages or type arguments, and `[]` for `...`.
pub(crate) fn normalise(signature: &str) -> String {
    let mut depth = 0;
    let mut bare = signature.replace("...", "[]");
    bare.retain(|c| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        depth == 0 && c != '>' && !c.is_whitespace()
    });
    let Some((name, parameters)) = bare.split_once('(') else {
        return bare;
    };
    format!(
        "{name}({}",
        parameters
            .split(',')
            .map(names::simple)
            .collect::<Vec<_>>()
            .join(",")
    )
}

fn compiler(class_path: &[PathBuf]) -> Jvm {
    Jvm::new(Launch {
        class_path: class_path.to_vec(),
        allow_io: false,
        plain: true,
    })
}

/// Compiles the user's scenarios onto the class path, and returns the name of their class.
fn compile_scenarios(
    source: &Path,
    class_path: &mut Vec<PathBuf>,
    scratch: &Path,
) -> Result<String> {
    let name = source.file_name().unwrap_or_default();
    let stem = source.file_stem().unwrap_or_default().to_string_lossy();
    if source
        .extension()
        .is_none_or(|extension| extension != "java")
    {
        return Err(Error::File(format!(
            "{}: scenarios are a .java file",
            source.display()
        )));
    }
    let (copy, classes) = (scratch.join(name), scratch.join("scenarios"));
    let text = read_text(source)?;
    fs::write(&copy, &text)
        .and_then(|()| fs::create_dir(&classes))
        .map_err(Error::file(&copy))?;
    let compiled = compiler(class_path).compile(&[copy], &classes)?;
    if let Some(error) = compiled[0].errors.first() {
        return Err(Error::Compile(format!(
            "{}:{}",
            source.display(),
            error.replacen(':', ": ", 1)
        )));
    }
    class_path.push(classes);
    Ok(compiled[0]
        .package
        .iter()
        .map(String::as_str)
        .chain([&*stem])
        .collect::<Vec<_>>()
        .join("."))
}

fn load_provider(universe: &Universe, name: &str) -> Result<Rc<Class>> {
    let makes_objects = |class: &Rc<Class>| {
        class.accessible
            && universe
                .statics(class, None)
                .iter()
                .any(|op| op.kind == OpKind::Method && !op.result.is_void())
    };
    universe.load(name).ok().filter(makes_objects).ok_or_else(|| {
        Error::Class(format!("the scenarios need a public class `{name}` with public static methods that return objects"))
    })
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    let bytes = fs::read(path).map_err(Error::file(path))?;
    reprise_document::decode(&path.display().to_string(), &bytes)
        .map_err(|error| Error::File(error.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signatures_are_read_as_people_type_them() {
        assert_eq!(
            normalise(" add( int, java.lang.Object )"),
            "add(int,Object)"
        );
        assert_eq!(
            normalise("putAll(Map<? extends K, List<V>>, Map.Entry...)"),
            "putAll(Map,Entry[])"
        );
    }
}
