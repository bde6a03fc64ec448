//! TypeScript's own check of a variant. Most runners only strip the types, and would pass code
//! that no longer compiles.

use std::path::{Path, PathBuf};
use std::time::Duration;

use regex::regex;

use super::launch::installed;
use crate::Error;
use crate::tool::{execute, log};
use crate::toolchain::Project;
use crate::workspace::Workspace;

pub(super) struct TypeCheck {
    /// The folder of the nearest `tsconfig.json`.
    folder: PathBuf,
}

impl TypeCheck {
    /// There is one if a target is in TypeScript, and the unchanged project passes it.
    pub fn open(
        project: &Project,
        copy: &Workspace,
        warnings: &mut Vec<String>,
    ) -> Result<Option<Self>, Error> {
        let mut files = project.files.iter();
        let Some(file) = files.find(|file| regex!(r"\.[cm]?tsx?$").is_match(&file.path)) else {
            return Ok(None);
        };
        let mut folders = Path::new(&file.path).ancestors().skip(1);
        let folder = folders.find(|it| copy.root().join(it).join("tsconfig.json").is_file());
        let check = folder.map(|it| Self {
            folder: it.to_owned(),
        });
        let cause = match &check {
            Some(check) => check.check(copy, project.setup.timeout)?.err(),
            None => Some("there is no tsconfig.json".to_owned()),
        };
        let first = cause.as_deref().and_then(|cause| cause.lines().next());
        warnings.extend(first.map(|cause| {
            format!("types are not checked, since tsc cannot pass the unchanged project: {cause}")
        }));
        Ok(check.filter(|_| cause.is_none()))
    }

    pub fn check(&self, copy: &Workspace, limit: Duration) -> Result<Result<(), String>, Error> {
        let Some(program) = installed(copy, &self.folder, "typescript/bin/tsc") else {
            return Ok(Err("the package typescript is not installed".to_owned()));
        };
        let mut tsc = copy.command("node");
        tsc.arg(program)
            .arg("--project")
            .arg(copy.root().join(&self.folder));
        // A name that has lost its last use does no harm, and no statement could take it along.
        tsc.args(["--noUnusedLocals", "false", "--noUnusedParameters", "false"]);
        tsc.args([
            "--noEmit",
            "--emitDeclarationOnly",
            "false",
            "--incremental",
            "--tsBuildInfoFile",
        ]);
        let output = execute(tsc.arg(copy.beside("types.json")), limit)?;
        Ok(output.success().then_some(()).ok_or_else(|| log(&output)))
    }
}
