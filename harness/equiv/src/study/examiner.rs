//! What scoring needs of a language: the keys of bodies, and the independent judge's rulings.

use std::collections::BTreeSet;

use reprise_judge::{Claim, Method, PythonMethod, Ruling};

use crate::body::{Body, Header};
use crate::caution::Caution;
use crate::clock::Clock;
use crate::error::{Error, Result};
use crate::lab::Lab;
use crate::session::Session;
use crate::target::Target;

/// The members by which a body is known, or why it does not compile.
pub(super) type Key = Result<BTreeSet<String>, String>;

pub(super) enum Examiner<'a> {
    Java(&'a Session, Target),
    Python(PythonMethod),
}

impl Examiner<'_> {
    pub fn keys(&self, bodies: &[&str]) -> Result<Vec<Key>> {
        match self {
            Self::Java(session, target) => in_lab(session, target, |lab| {
                let compiled = Body::compile_all(lab, &Header::plain(lab), bodies)?.into_iter();
                Ok(compiled.map(|body| Ok(key(target, &body?))).collect())
            }),
            Self::Python(method) => Ok(method
                .keys(bodies)
                .map_err(failed)?
                .into_iter()
                .map(Ok)
                .collect()),
        }
    }

    /// None if the subject has nothing from which the judge could draw inputs.
    pub fn rule(&self, claims: &[Claim]) -> Result<Option<Vec<Ruling>>> {
        let rulings = match self {
            Self::Java(session, target) => {
                let header = in_lab(session, target, |lab| Ok(Header::plain(lab)))?;
                reprise_judge::judge(&method(session, target, &header), claims)
            }
            Self::Python(method) if method.strategies.is_none() => return Ok(None),
            Self::Python(method) => method.judge(claims),
        };
        rulings.map(Some).map_err(failed)
    }
}

fn failed(error: reprise_judge::Error) -> Error {
    Error::Jvm(format!("the judge failed: {error}"))
}

fn in_lab<T>(session: &Session, target: &Target, work: impl FnMut(&Lab) -> Result<T>) -> Result<T> {
    Lab::run(
        session,
        target,
        0,
        Clock::unlimited(),
        &mut Caution::default(),
        work,
    )
}

/// All that the judge is told of the target.
fn method(session: &Session, target: &Target, header: &Header) -> Method {
    let mut types = header.inputs.iter().map(|input| input.ty.clone());
    Method {
        class_path: session.library.class_path.clone(),
        class: target.class.name.to_string(),
        signature: target.op.signature(),
        name: target.op.name.to_string(),
        self_type: target.op.has_receiver.then(|| types.next()).flatten(),
        parameter_types: types.collect(),
        return_type: header.result.clone(),
        scenarios: session.library.scenarios.clone(),
    }
}

fn key(target: &Target, body: &Body) -> BTreeSet<String> {
    let is_own = |used: &&crate::jvm::Use| {
        if target.op.has_receiver {
            used.on_self
        } else {
            used.is_static && used.owner == target.class.canonical
        }
    };
    let own: BTreeSet<_> = body
        .uses
        .iter()
        .filter(is_own)
        .map(|used| used.signature.clone())
        .collect();
    if own.is_empty() {
        body.uses
            .iter()
            .map(|used| format!("{}.{}", used.owner, used.signature))
            .collect()
    } else {
        own
    }
}
