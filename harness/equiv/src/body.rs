//! Bodies compiled by javac, as methods with the target's parameters.

use std::fs;
use std::rc::Rc;

use minijinja::context;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::java::bytecode::{self, Callee};
use crate::java::{Literal, Op, OpKind, Ty};
use crate::jvm::Use;
use crate::lab::Lab;
use crate::program::Program;

/// The line of the template on which a body starts.
const FIRST_LINE: usize = 5;

#[derive(Clone)]
pub(crate) struct Body {
    op: Rc<Op>,
    pub uses: Vec<Use>,
    pub literals: Vec<Literal>,
    pub calls: Vec<Callee>,
}

/// A method's header, for templates.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Header {
    pub inputs: Vec<Input>,
    pub result: String,
    pub returns: bool,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Input {
    pub name: String,
    pub ty: String,
}

impl Header {
    /// The target's own header. What compiles under it also compiles under [`Self::plain`].
    pub fn of(lab: &Lab) -> Self {
        Self::with(lab, Ty::clone)
    }

    /// With `List<Integer>` for `List<? extends Integer>`, as people read it when they write a body.
    pub fn plain(lab: &Lab) -> Self {
        let is_unbounded = |ty: &Ty| matches!(ty, Ty::Extends(bound) if bound.is_object());
        Self::with(lab, |ty| {
            if ty.arguments().iter().any(is_unbounded) {
                ty.clone()
            } else {
                ty.concrete()
            }
        })
    }

    fn with(lab: &Lab, read: impl Fn(&Ty) -> Ty) -> Self {
        let printer = lab.printer();
        let nameable = |ty: &Ty| {
            let ancestry = lab.universe.ancestry(ty);
            printer.ty(ancestry
                .iter()
                .find(|ty| lab.universe.is_nameable(ty))
                .unwrap_or(&Ty::object()))
        };
        let inputs = lab
            .target
            .inputs
            .iter()
            .map(|(name, ty)| Input {
                name: name.clone(),
                ty: nameable(&read(ty)),
            })
            .collect();
        Self {
            inputs,
            result: nameable(&lab.target.op.result),
            returns: lab.target.returns(),
        }
    }

    /// For code that takes nothing and returns nothing.
    pub fn bare() -> Self {
        Self {
            inputs: Vec::new(),
            result: "void".to_owned(),
            returns: false,
        }
    }
}

impl Body {
    /// Compiles each text, or gives javac's first complaint about it.
    pub fn compile_all(
        lab: &Lab,
        header: &Header,
        texts: &[impl AsRef<str>],
    ) -> Result<Vec<Result<Self, String>>> {
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        let folder = lab.session.folder()?;
        let mut sources = Vec::new();
        for (index, text) in texts.iter().enumerate() {
            let name = format!("ReprisedBody{index}");
            let values =
                context!(name, body => text.as_ref(), ..minijinja::Value::from_serialize(header));
            let path = folder.join(name + ".java");
            fs::write(
                &path,
                render(include_str!("../templates/Body.java.j2"), values),
            )
            .map_err(Error::file(&path))?;
            sources.push(path);
        }
        let body = |(index, compiled): (usize, crate::jvm::Compiled)| {
            if let Some((line, message)) = compiled
                .errors
                .first()
                .and_then(|error| error.split_once(':'))
            {
                let line = (line.parse::<usize>().unwrap_or(0) + 1).saturating_sub(FIRST_LINE);
                let line = line.clamp(1, texts[index].as_ref().lines().count().max(1));
                let message: Vec<_> = message
                    .lines()
                    .map(str::trim)
                    .filter(|part| !part.contains("ReprisedBody"))
                    .collect();
                return Err(format!("line {line}: {}", message.join("; ")));
            }
            let op = Op::builtin(
                OpKind::Compiled,
                &folder.to_string_lossy(),
                lab.input_types().to_vec(),
                lab.target.op.result.clone(),
            );
            let op = Rc::new(Op {
                name: format!("ReprisedBody{index}").into(),
                ..(*op).clone()
            });
            let class_file = folder.join(format!("{}.class", op.name));
            let methods = bytecode::read(&fs::read(class_file).unwrap_or_default());
            Ok(Self {
                op,
                calls: methods
                    .into_iter()
                    .flat_map(|method| method.calls)
                    .collect(),
                uses: compiled.uses,
                literals: compiled.literals,
            })
        };
        Ok(lab
            .session
            .compiler
            .compile(&sources, &folder)?
            .into_iter()
            .enumerate()
            .map(body)
            .collect())
    }

    pub fn program(&self, lab: &Lab) -> Program {
        Program::call(lab.id(&self.op), self.op.operands.len())
    }
}

pub(crate) fn render(template: &str, values: impl Serialize) -> String {
    minijinja::Environment::new()
        .render_str(template, values)
        .expect("the templates are ours, and tested")
}
