//! Fetching jars through `mvn`, so that the user's mirrors and proxies apply.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use reprise_process::{End, Output, command_with_locale};

use crate::client::TIME_LIMIT;
use crate::files::files_below;
use crate::{Error, cached};

const PLUGIN: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1";

/// The jar of `GROUP:ARTIFACT:VERSION`, then those that it needs at run time, all in the cache.
/// Only the first call for an artifact needs Maven and a network.
pub fn maven_class_path(coordinates: &str) -> Result<Vec<PathBuf>, Error> {
    let parsed = Coordinates::parse(coordinates)?;
    let name = [parsed.group, parsed.artifact, parsed.version].join("@");
    let folder = cached("maven", &name, |draft| parsed.fetch(draft))?;
    let jars = files_below(&folder)?;
    Ok(jars.iter().map(|jar| folder.join(jar)).collect())
}

/// Copies one `artifact` into the folder `to`. `scratch` has no project in it.
pub(crate) fn copy(artifact: &str, scratch: &Path, to: &Path) -> Result<(), Error> {
    let properties = [
        format!("artifact={artifact}"),
        format!("outputDirectory={}", to.display()),
    ];
    mvn("copy", &properties, scratch, artifact)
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
        let properties = [
            "includeScope=runtime".to_owned(),
            "mdep.outputFile=class-path".to_owned(),
            "outputEncoding=UTF-8".to_owned(),
            format!("subject.group={}", self.group),
            format!("subject.artifact={}", self.artifact),
            format!("subject.version={}", self.version),
        ];
        mvn("build-classpath", &properties, project, self.text)?;
        let listing = project.join("class-path");
        let class_path = fs::read_to_string(&listing).map_err(Error::at(&listing))?;
        Ok(std::env::split_paths(class_path.trim()).collect())
    }
}

/// Runs a goal of the dependency plugin in `folder`, to fetch `coordinates`.
fn mvn(goal: &str, properties: &[String], folder: &Path, coordinates: &str) -> Result<(), Error> {
    let mut command = command_with_locale("mvn");
    command
        .current_dir(folder)
        .args(["--batch-mode", "--quiet", &format!("{PLUGIN}:{goal}")])
        .args(properties.iter().map(|property| format!("-D{property}")));
    let coordinates = coordinates.to_owned();
    match reprise_process::run(&mut command, Some(TIME_LIMIT)) {
        Ok(output) if output.success() => Ok(()),
        Ok(output) => Err(Error::Fetch {
            coordinates,
            reason: reason(&output),
        }),
        Err(error) if error.kind() == ErrorKind::NotFound => Err(Error::NoMaven(coordinates)),
        Err(error) => Err(Error::at(Path::new("mvn"))(error)),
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
