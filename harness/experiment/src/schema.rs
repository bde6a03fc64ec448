//! The JSON Schema of a config, from the types that read it.

use reprise_trial::{AnyTechnique, Row};
use schemars::JsonSchema;
use serde_json::{Value, json};

use crate::keys::Keys;

/// The keys that a table of a config may have.
pub fn keys_of<T: JsonSchema>() -> Vec<String> {
    let schema = schemars::schema_for!(T).to_value();
    schema["properties"]
        .as_object()
        .into_iter()
        .flat_map(Row::keys)
        .cloned()
        .collect()
}

/// The JSON Schema of a config. `report` is that of the keys which describe the report.
pub fn schema(techniques: &[Box<dyn AnyTechnique>], report: &Value) -> Value {
    let mut schema = schemars::schema_for!(Keys).to_value();
    schema["title"] = "A Reprise config".into();
    for part in ["properties", "$defs"] {
        for (name, value) in report[part].as_object().into_iter().flatten() {
            schema[part][name] = value.clone();
        }
    }
    let names = json!(Vec::from_iter(
        techniques.iter().map(|technique| technique.name())
    ));
    let mut by_technique = Vec::new();
    for technique in techniques {
        let name = technique.name();
        // Techniques may give one name to different types, so each keeps its own definitions.
        let text = technique.schema().to_string();
        let text = text.replace("\"#/$defs/", &format!("\"#/$defs/{name}/$defs/"));
        let mut params: Row = serde_json::from_str(&text).expect("it was JSON a moment ago");
        // A parameter may come from the sweep or a variant, and a rival may take others.
        params.retain(|key, _| {
            !["$schema", "required", "additionalProperties"].contains(&key.as_str())
        });
        let swept = params
            .get("properties")
            .and_then(Value::as_object)
            .into_iter()
            .flatten();
        let swept: Row = swept
            .map(|(key, value)| (key.clone(), json!({"items": value, "description": value["description"].as_str().unwrap_or_default()})))
            .collect();
        schema["$defs"][name] = params.into();
        by_technique.push(json!({
            "if": {"properties": {"technique": {"const": name}}, "required": ["technique"]},
            "then": {"properties": {"params": {"$ref": format!("#/$defs/{name}")}, "sweep": {"properties": swept}}},
        }));
    }
    schema["properties"]["technique"]["enum"] = names.clone();
    schema["$defs"]["Variant"]["properties"]["technique"]["enum"] = names;
    schema["$defs"]["Variant"]["allOf"] = by_technique.clone().into();
    schema["allOf"] = by_technique.into();
    schema
}
