//! The user's own class of scenarios.

use std::fs;
use std::path::Path;
use std::rc::Rc;

use reprise_document::read_text;

use crate::error::{Error, Result};
use crate::java::{Class, OpKind, Universe};
use crate::jvm::{Jvm, Launch};

/// Compiles the user's scenarios onto the class path, and returns the name of their class.
pub(crate) fn compile(source: &Path, launch: &mut Launch) -> Result<String> {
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
    let (copy, classes) = (
        launch.compiled.join(name),
        launch.compiled.join("scenarios"),
    );
    let text = read_text(source)?;
    fs::write(&copy, &text)
        .and_then(|()| fs::create_dir(&classes))
        .map_err(Error::file(&copy))?;
    let compiled = Jvm::new(launch.clone()).compile(&[copy], &classes)?;
    if let Some(error) = compiled[0].errors.first() {
        return Err(Error::Compile(format!(
            "{}:{}",
            source.display(),
            error.replacen(':', ": ", 1)
        )));
    }
    launch.class_path.push(classes);
    Ok(compiled[0]
        .package
        .iter()
        .map(String::as_str)
        .chain([&*stem])
        .collect::<Vec<_>>()
        .join("."))
}

pub(crate) fn load(universe: &Universe, name: &str) -> Result<Rc<Class>> {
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
