//! Every field that a command prints with `--json`, with its type, from runs on small inputs.

use serde_json::Value;

use crate::record::{Offered, still_offers};
use crate::scratch::{Scratch, finish};

const FILES: [(&str, &str); 7] = [
    (
        "shop/shop.py",
        "def price(n):\n    print(n)\n    return n * 10\ndef undo(a):\n    a.pop()\n",
    ),
    (
        "shop/test_shop.py",
        "from shop import *\ndef test_price():\n    assert price(1) == 10\n\
         def test_undo():\n    a = [1]\n    undo(a)\n    assert not a\n\
         def test_bad():\n    b = 2\n    assert price(1) == 11\n",
    ),
    (
        "good.log",
        "Starting\nLoading the keys\nListening on port 80\nStopped\n",
    ),
    ("bad.log", "Starting\nListening on port 81\nStopped\n"),
    (
        "fails.toml",
        "name = 'fails'\ntechnique = 'command'\nparams.run = ['false']\n",
    ),
    ("tool.sh", "echo \"{\\\"size\\\": $1}\"\n"),
    (
        "sizes.toml",
        "name = 'sizes'\ntechnique = 'command'\nrepetitions = 2\n\
         params.run = ['sh', 'tool.sh', '{level}']\nparams.level = 1\n",
    ),
];

/// Each may read what an earlier one wrote.
const COMMANDS: [&str; 21] = [
    "run sizes.toml --out one --dry-run",
    "run sizes.toml --out one",
    "run sizes.toml --out two --set params.level=2",
    "run fails.toml --out failed",
    "status failed",
    "report one",
    "compare one two",
    "bundle one --out packed",
    "doctor",
    "subjects list",
    "subjects path ava-example",
    "equiv java.util.Stack --method 'pop()' --budget 2000 --save saved.json",
    "equiv java.util.Stack --method 'pop()' --check 'return self.remove(0);'",
    "equiv --recheck saved.json",
    "adapt shop --target shop.py --sacrifice test_undo --remove all",
    "reduce shop/test_shop.py --test test_bad",
    "measure shop --out suite --faults 1",
    "allocate suite",
    "allocate suite --run 'false {tests}'",
    "explain bad.log --passing good.log",
    "events good.log",
];

#[test]
fn every_field_still_exists() {
    still_offers("json", |reprise| {
        let (scratch, mut offered) = (Scratch::empty(), Offered::new());
        for (file, text) in FILES {
            scratch.write(file, text);
        }
        for command in COMMANDS {
            let words = shlex::split(command).unwrap();
            let ran = finish(scratch.tool(reprise).args(&words).arg("--json"));
            let document = serde_json::from_str(&ran.stdout);
            let document = document.unwrap_or_else(|_| panic!("{command}: {ran:?}"));
            fields(&document, &format!("{} ", words[0]), &mut offered);
        }
        offered
    });
}

fn fields(value: &Value, path: &str, offered: &mut Offered) {
    let kind = match value {
        Value::Array(items) => {
            for item in items {
                fields(item, &format!("{path}[]"), offered);
            }
            "list"
        }
        Value::Object(members) => {
            for (name, member) in members {
                offered.insert(format!("{path}.{name}"));
                fields(member, &format!("{path}.{name}"), offered);
            }
            return;
        }
        Value::Null => return,
        Value::Bool(_) => "flag",
        Value::Number(_) => "number",
        Value::String(_) => "text",
    };
    offered.insert(format!("{path}: {kind}"));
}
