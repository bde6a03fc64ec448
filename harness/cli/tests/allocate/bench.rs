//! A scratch folder with a small suite, in which to run `reprise`.

use std::ops::Deref;

use serde_json::Value;

use crate::scratch::{REPRISE, Scratch, assert_has, exits_with};

pub const TESTS: &str = "test,partition\na,open\nb,open\nc,print\nd,print\n";
pub const SPECTRA: &str = "test,entity,count\na,x,1\nb,x,5\nb,y,1\nc,x,1\nc,y,2\nd,z,1\n";
pub const FAULTS: &str = "fault,test\nf,a\nf,c\ng,d\n";

pub struct Bench(Scratch);

impl Deref for Bench {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

impl From<Scratch> for Bench {
    fn from(scratch: Scratch) -> Self {
        Self(scratch)
    }
}

impl Bench {
    /// With the suite `s` and the profile `usage.csv`.
    pub fn new() -> Self {
        let bench = Self(Scratch::empty());
        bench.write("s/tests.csv", TESTS);
        bench.write("s/spectra-branch.csv", SPECTRA);
        bench.write("s/faults.csv", FAULTS);
        bench.write(
            "usage.csv",
            "partition,probability\nopen,0.75\nprint,0.25\n",
        );
        bench
    }

    /// Runs `reprise`, which must exit with `status`, and returns its stdout and stderr.
    #[track_caller]
    pub fn expect(&self, status: i32, arguments: &str) -> (String, String) {
        let ran = exits_with(
            status,
            self.tool(REPRISE).args(shlex::split(arguments).unwrap()),
        );
        (ran.stdout, ran.stderr)
    }

    #[track_caller]
    pub fn json(&self, status: i32, arguments: &str) -> Value {
        serde_json::from_str(&self.expect(status, &format!("{arguments} --json")).0).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, message: &str) {
        assert_has(self.expect(2, arguments).1, message);
    }
}

pub fn names(list: &Value) -> Vec<&str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|name| name.as_str().unwrap())
        .collect()
}
