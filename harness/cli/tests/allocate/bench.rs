//! A scratch folder with a small suite, in which to run `reprise`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub const TESTS: &str = "test,partition\na,open\nb,open\nc,print\nd,print\n";
pub const SPECTRA: &str = "test,entity,count\na,x,1\nb,x,5\nb,y,1\nc,x,1\nc,y,2\nd,z,1\n";
pub const FAULTS: &str = "fault,test\nf,a\nf,c\ng,d\n";

pub struct Bench(tempfile::TempDir);

impl Bench {
    /// With the suite `s` and the profile `usage.csv`.
    pub fn new() -> Self {
        let bench = Self(
            tempfile::Builder::new()
                .prefix("a bénch ")
                .tempdir()
                .unwrap(),
        );
        bench.write("s/tests.csv", TESTS);
        bench.write("s/spectra-branch.csv", SPECTRA);
        bench.write("s/faults.csv", FAULTS);
        bench.write(
            "usage.csv",
            "partition,probability\nopen,0.75\nprint,0.25\n",
        );
        bench
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Copies a sample project to `project`.
    pub fn copy(&self, sample: &str) {
        let from = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/allocate/projects")
            .join(sample);
        assert!(
            Command::new("cp")
                .arg("-r")
                .arg(from)
                .arg(self.path("project"))
                .status()
                .unwrap()
                .success()
        );
    }

    /// Runs `reprise`, which must exit with `status`, and returns its stdout and stderr.
    #[track_caller]
    pub fn expect(&self, status: i32, arguments: &str) -> (String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_reprise"));
        let output = command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.0.path())
            .output()
            .unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(
            output.status.code(),
            Some(status),
            "reprise {arguments}\n{stdout}{stderr}"
        );
        (stdout, stderr)
    }

    #[track_caller]
    pub fn json(&self, status: i32, arguments: &str) -> Value {
        serde_json::from_str(&self.expect(status, &format!("{arguments} --json")).0).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, message: &str) {
        let (_, error) = self.expect(2, arguments);
        assert!(error.contains(message), "`{message}` is not in:\n{error}");
    }
}

pub fn names(list: &Value) -> Vec<&str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|name| name.as_str().unwrap())
        .collect()
}
