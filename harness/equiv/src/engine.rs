//! A library in the warm worker of its language.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::findings::{Check, Findings};
use crate::options::{Language, Library, Options};
use crate::session::Session;
use crate::{check, python, synthesis};

pub(crate) enum Engine {
    Java(Box<Session>),
    Python(Box<python::Session>),
}

impl Engine {
    pub fn open(library: &Library) -> Result<Self> {
        Ok(match library.language {
            Language::Java => Self::Java(Session::open(library)?.into()),
            Language::Python => Self::Python(python::Session::open(library)?.into()),
        })
    }

    pub fn library(&self) -> &Library {
        match self {
            Self::Java(java) => &java.library,
            Self::Python(python) => &python.library,
        }
    }

    pub fn methods(&self, class: &str) -> Result<Vec<String>> {
        match self {
            Self::Java(java) => {
                let methods = java.methods(&*java.class(class)?);
                let signatures = BTreeSet::from_iter(methods.iter().map(|op| op.signature()));
                Ok(signatures.into_iter().collect())
            }
            Self::Python(python) => python.methods(class),
        }
    }

    pub fn signature(&self, class: &str, method: &str) -> Result<String> {
        Ok(match self {
            Self::Java(java) => java.target(class, method)?.op.signature(),
            Self::Python(python) => python.target(class, method)?.signature(),
        })
    }

    pub fn synthesize(&self, class: &str, method: &str, options: &Options) -> Result<Findings> {
        let mut findings = match self {
            Self::Java(java) => synthesis::synthesize(java, &java.target(class, method)?, options),
            Self::Python(python) => python.synthesize(&python.target(class, method)?, options),
        }?;
        findings.conditional = findings.conditional.or(options.conditional.then(Vec::new));
        Ok(findings)
    }

    /// A judgement for each body, or the reason why it does not compile.
    pub fn check(
        &self,
        class: &str,
        method: &str,
        bodies: &[&str],
        seed: u64,
    ) -> Result<Vec<Result<Check>>> {
        match self {
            Self::Java(java) => check::check(java, &java.target(class, method)?, bodies, seed),
            Self::Python(python) => python.check(&python.target(class, method)?, bodies, seed),
        }
    }
}
