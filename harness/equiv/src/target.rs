//! From the names that a user types to a class, and to one of its methods as the target.

use std::rc::Rc;

use crate::error::{Error, Result};
use crate::java::{Class, Op, OpKind, Ty, names};
use crate::session::Session;

/// A method whose equivalents are sought.
pub(crate) struct Target {
    pub class: Rc<Class>,
    /// The type of `self`.
    pub ty: Ty,
    pub op: Rc<Op>,
    /// `self`, unless the method is static, then `p0`, `p1`, …
    pub inputs: Vec<(String, Ty)>,
}

impl Target {
    pub fn returns(&self) -> bool {
        !self.op.result.is_void()
    }

    pub fn names(&self) -> Vec<String> {
        self.inputs.iter().map(|(name, _)| name.clone()).collect()
    }
}

impl Session {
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
