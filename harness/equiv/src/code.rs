//! Finds the bytecode of a library's methods.

use std::rc::Rc;

use crate::java::bytecode::{self, MethodCode};
use crate::java::{Op, OpKind, Ty};
use crate::session::Session;

/// A method's code, and the class that declares it.
type Declared = (String, Rc<MethodCode>);

impl Session {
    /// The code that a member has in the class through which it is reached.
    pub fn code_of(&self, op: &Op) -> Option<Declared> {
        let (name, descriptor) = match op.kind {
            OpKind::Method => (&*op.name, bytecode::parameters_descriptor(&op.erased)),
            OpKind::New => ("<init>", bytecode::parameters_descriptor(&op.erased)),
            OpKind::GetField => ("<clinit>", "()".to_owned()),
            _ => return None,
        };
        self.resolve(&op.owner, name, &descriptor)
    }

    /// The method that a class declares or inherits. The descriptor may lack its result.
    pub fn resolve(&self, class: &str, name: &str, descriptor: &str) -> Option<Declared> {
        self.universe
            .ancestry(&Ty::named(class))
            .iter()
            .find_map(|ty| {
                let code = self.method_code(ty.name(), name, descriptor)?;
                (!code.is_abstract).then(|| (ty.name().to_owned(), code))
            })
    }

    pub fn method_code(&self, class: &str, name: &str, descriptor: &str) -> Option<Rc<MethodCode>> {
        let mut classes = self.code.borrow_mut();
        let methods = classes.entry(class.to_owned()).or_insert_with(|| {
            let file = self.jvm.class_file(class).unwrap_or_default();
            bytecode::read(&file).into_iter().map(Rc::new).collect()
        });
        methods
            .iter()
            .find(|code| code.name == name && code.descriptor.starts_with(descriptor))
            .cloned()
    }
}
