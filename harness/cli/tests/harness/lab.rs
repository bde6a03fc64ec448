//! A scratch folder in which to run `reprise`.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Deref;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::scratch::{REPRISE, Scratch, exits_with};
pub use crate::scratch::{Ran, assert_has, finish};

pub type Row = BTreeMap<String, String>;

pub struct Lab {
    folder: Scratch,
    variables: Vec<(String, String)>,
}

impl Deref for Lab {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.folder
    }
}

impl Lab {
    /// With `a.toml`, a `command` experiment named `a` that has `keys`, and the script `tool.sh`.
    pub fn new(keys: &str, script: &str) -> Self {
        let folder = Scratch::empty();
        let lab = Self {
            folder,
            variables: Vec::new(),
        };
        lab.configure(keys);
        lab.write("tool.sh", script);
        lab
    }

    pub fn configure(&self, keys: &str) {
        self.write(
            "a.toml",
            format!("name = 'a'\ntechnique = 'command'\n{keys}"),
        );
    }

    pub fn make_executable(&self, name: &str) {
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Empty if the file is not there yet.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn set_env(&mut self, name: &str, value: &str) {
        self.variables.push((name.to_owned(), value.to_owned()));
    }

    pub fn tool(&self, program: &str) -> Command {
        let mut command = Command::new(if program.contains('/') {
            self.path(program)
        } else {
            program.into()
        });
        command
            .current_dir(self.root())
            .env("REPRISE_CACHE", self.path("cache"))
            .env("GIT_ALLOW_PROTOCOL", "file")
            .envs(self.variables.clone());
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.tool(REPRISE);
        command.args(arguments.split(' '));
        command
    }

    pub fn start(&self, arguments: &str) -> Child {
        self.command(arguments)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    }

    /// Runs `reprise`, which must exit with `status`.
    #[track_caller]
    pub fn expect(&self, status: i32, arguments: &str) -> Ran {
        exits_with(status, &mut self.command(arguments))
    }

    pub fn rows(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(name))
            .unwrap()
            .deserialize()
            .map(Result::unwrap)
            .collect()
    }

    pub fn column(&self, name: &str) -> Vec<String> {
        self.rows("out/a/trials.csv")
            .iter()
            .map(|row| row[name].clone())
            .collect()
    }

    /// The trials in `folder`, apart from times and memory.
    pub fn stable_rows(&self, folder: &str) -> Vec<Row> {
        let mut rows = self.rows(&format!("{folder}/trials.csv"));
        for row in &mut rows {
            row.retain(|name, _| !name.ends_with("seconds") && name != "peak_bytes");
        }
        rows
    }

    /// How many lines the tool has appended to the file `log`.
    pub fn logged(&self) -> usize {
        self.read("log").lines().count()
    }

    /// Waits until none of the processes whose ids are in `log` is running.
    pub fn assert_logged_processes_end(&self) {
        assert!(self.logged() > 0);
        let is_alive = |pid: &str| {
            fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z"))
        };
        wait_until(|| !self.read("log").split_whitespace().any(is_alive));
    }
}

#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    for _ in 0..6000 {
        if condition() {
            return;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    panic!("the condition never held");
}
