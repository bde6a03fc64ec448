//! How two configs differ.

use indexmap::IndexSet;
use serde_json::Value;

/// The keys that decide trials and differ, as `key was …, and is now …`.
pub(super) fn config_changes(path: &str, before: &Value, after: &Value) -> Vec<String> {
    if !(before.is_object() || after.is_object()) {
        let shown = |value: &Value| {
            if value.is_null() {
                "not set".to_owned()
            } else {
                value.to_string()
            }
        };
        return Vec::from_iter(
            (before != after)
                .then(|| format!("{path} was {}, and is now {}", shown(before), shown(after))),
        );
    }
    let keys: IndexSet<_> = [before, after]
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(|table| table.keys())
        .collect();
    let keys = keys.into_iter().filter(|key| {
        !(path.is_empty() && (crate::layout::KEYS.contains(&key.as_str()) || *key == "scales"))
    });
    let inner = |key: &String| {
        config_changes(
            format!("{path}.{key}").trim_start_matches('.'),
            &before[key],
            &after[key],
        )
    };
    keys.flat_map(inner).collect()
}
