//! A virtual environment for a scratch project, in which Reprise finds pytest and its plug-ins.

use crate::scratch::{Scratch, exits_with};

impl Scratch {
    /// Makes `.venv` over the system's packages, and has pip install `arguments` there.
    pub fn pip_install(&self, arguments: &[&str]) {
        let venv = [
            "-m",
            "venv",
            "--without-pip",
            "--system-site-packages",
            ".venv",
        ];
        exits_with(0, self.tool("python3").args(venv));
        let mut pip = self.tool(self.path(".venv/bin/python").to_str().unwrap());
        exits_with(
            0,
            pip.args(["-m", "pip", "install", "--quiet"])
                .args(arguments),
        );
    }
}
