//! One virtual environment for these tests, with our module installed from its path.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::lab::Lab;
use crate::scratch::exits_with;

pub const MODULE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../python");
const PACKAGES: [&str; 4] = [
    "pandas==3.1.2",
    "polars==2.2.0",
    "pyarrow==27.0.0",
    "scipy==1.17.1",
];

static BINARIES: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("harness-venv");
    exits_with(0, Command::new("python3").args(["-m", "venv"]).arg(&folder));
    let mut pip = Command::new(folder.join("bin/python"));
    exits_with(
        0,
        pip.args(["-m", "pip", "install", "--quiet", "--no-compile", MODULE])
            .args(PACKAGES),
    );
    folder.join("bin")
});

impl Lab {
    /// Makes it the `python3` of all commands.
    pub fn use_python_packages(&mut self) {
        let path = format!("{}:{}", BINARIES.display(), std::env::var("PATH").unwrap());
        self.set_env("PATH", &path);
    }
}

#[test]
fn the_installed_module_loads_results_into_polars_and_pandas() {
    let keys = "params.run = ['sh', 'tool.sh', '{n}']\nsweep.n = [1, 2, 0]";
    let tool =
        r#"[ $1 = 0 ] && exit 1; echo "{\"size\": $1, \"hits\": [{\"size\": 5}, {\"size\": 6}]}""#;
    let mut lab = Lab::new(keys, tool);
    lab.use_python_packages();
    lab.expect(1, "run a.toml --out out/[a]*");
    let script = "import reprise\n\
        for library in ['polars', 'pandas']:\n \
            trials, hits = (reprise.load('out/[a]*', name, library=library) for name in [None, 'hits'])\n \
            print(type(trials).__module__.split('.')[0], *trials['status'], *hits['size'], *hits['n'], *map(int, hits['trial.size']))";
    let printed = exits_with(0, lab.tool("python3").args(["-c", script])).stdout;
    let values = "ok ok failed 5 6 5 6 1 1 2 2 1 1 2 2";
    assert_eq!(printed, format!("polars {values}\npandas {values}\n"));
}
