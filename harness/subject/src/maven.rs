//! Fetching jars through `mvn`, so that the user's mirrors and proxies apply.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use reprise_process::{End, Output};

use crate::files::files_below;
use crate::{Error, cached};

const GOAL: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath";
const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);

/// The jar of `GROUP:ARTIFACT:VERSION`, then those that it needs at run time, all in the cache.
/// Only the first call for an artifact needs Maven and a network.
pub fn maven_class_path(coordinates: &str) -> Result<Vec<PathBuf>, Error> {
    let parsed = Coordinates::parse(coordinates)?;
    let name = [parsed.group, parsed.artifact, parsed.version].join("@");
    let folder = cached("maven", &name, |draft| parsed.fetch(draft))?;
    let jars = files_below(&folder)?;
    Ok(jars.iter().map(|jar| folder.join(jar)).collect())
}

pub(crate) struct Coordinates<'a> {
    text: &'a str,
    group: &'a str,
    artifact: &'a str,
    version: &'a str,
}

impl<'a> Coordinates<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self, Error> {
        let allowed = |c: char| c.is_ascii_alphanumeric() || "._-+".contains(c);
        let valid = |part: &&str| !part.is_empty() && part.chars().all(allowed);
        match text.trim().split(':').collect::<Vec<_>>()[..] {
            [group, artifact, version] if [group, artifact, version].iter().all(valid) => {
                Ok(Self {
                    text,
                    group,
                    artifact,
                    version,
                })
            }
            _ => Err(Error::Coordinates(text.to_owned())),
        }
    }

    /// Copies the jars into `folder`, numbered in class path order.
    fn fetch(&self, folder: &Path) -> Result<(), Error> {
        for (i, jar) in self.resolve()?.iter().enumerate() {
            let name = jar.file_name().unwrap_or_default().display();
            fs::copy(jar, folder.join(format!("{i:04}-{name}"))).map_err(Error::at(jar))?;
        }
        Ok(())
    }

    fn resolve(&self) -> Result<Vec<PathBuf>, Error> {
        let scratch = tempfile::tempdir().map_err(Error::at(&std::env::temp_dir()))?;
        let project = scratch.path();
        fs::write(project.join("pom.xml"), include_str!("pom.xml")).map_err(Error::at(project))?;
        let mut command = Command::new("mvn");
        command
            .current_dir(project)
            .args(["--batch-mode", "--quiet", GOAL, "-DincludeScope=runtime"])
            .args(["-Dmdep.outputFile=class-path", "-DoutputEncoding=UTF-8"])
            .arg(format!("-Dsubject.group={}", self.group))
            .arg(format!("-Dsubject.artifact={}", self.artifact))
            .arg(format!("-Dsubject.version={}", self.version));
        let output = match reprise_process::run(&mut command, Some(TIME_LIMIT)) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Err(Error::NoMaven(self.text.to_owned()));
            }
            other => other.map_err(Error::at(Path::new("mvn")))?,
        };
        if !output.success() {
            return Err(Error::Fetch {
                coordinates: self.text.to_owned(),
                reason: reason(&output),
            });
        }
        let listing = project.join("class-path");
        let class_path = fs::read_to_string(&listing).map_err(Error::at(&listing))?;
        Ok(std::env::split_paths(class_path.trim()).collect())
    }
}

/// Maven's own account of a failure, without its advice on getting help.
fn reason(output: &Output) -> String {
    match output.end {
        End::TimedOut => "it took more than 30 minutes".to_owned(),
        End::Interrupted => "interrupted".to_owned(),
        End::Exited(_) => {
            let text = output.stdout_text() + output.stderr_text();
            let errors = text.lines().filter_map(|line| line.split_once("[ERROR]"));
            let lines = errors.map(|(_, line)| line.trim());
            let lines: Vec<_> = lines
                .take_while(|line| !line.starts_with("-> [Help") && !line.is_empty())
                .collect();
            if lines.is_empty() {
                text.trim().to_owned()
            } else {
                lines.join(" ").replace(" -> [Help 1]", "")
            }
        }
    }
}
