//! Every key of a config and parameter of a technique, with its named values, from the schema.

use std::process::Command;

use serde_json::Value;

use crate::record::{Offered, still_offers};
use crate::scratch::exits_with;

#[test]
fn every_key_and_parameter_still_exists() {
    still_offers("config", |reprise| {
        let text = exits_with(0, Command::new(reprise).arg("schema")).stdout;
        let schema: Value = serde_json::from_str(&text).unwrap();
        let mut offered = Offered::new();
        walk(&schema, &schema, "", &[], &mut offered);
        for rule in schema["allOf"].as_array().unwrap() {
            let technique = rule["if"]["properties"]["technique"]["const"].as_str();
            let params = &rule["then"]["properties"]["params"];
            let key = format!("{}: params", technique.unwrap());
            walk(&schema, params, &key, &[], &mut offered);
        }
        offered
    });
}

/// `open` holds the definitions that are being walked, since one may hold itself.
fn walk(schema: &Value, node: &Value, key: &str, open: &[&str], offered: &mut Offered) {
    let list = |name: &str| node[name].as_array().into_iter().flatten();
    if let Some(name) = node["$ref"].as_str().filter(|name| !open.contains(name)) {
        let definition = schema.pointer(&name[1..]).unwrap();
        walk(schema, definition, key, &[open, &[name]].concat(), offered);
    }
    for value in list("enum").chain(node.get("const")) {
        offered.insert(format!("{key} = {value}"));
    }
    let inner = ["items", "additionalProperties"].map(|name| node.get(name));
    for part in list("anyOf")
        .chain(list("oneOf"))
        .chain(inner.into_iter().flatten())
    {
        walk(schema, part, key, open, offered);
    }
    for (name, property) in node["properties"].as_object().into_iter().flatten() {
        let key = format!("{key}.{name}").trim_start_matches('.').to_owned();
        walk(schema, property, &key, open, offered);
        offered.insert(key);
    }
}
