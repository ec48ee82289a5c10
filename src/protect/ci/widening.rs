//! Whether a matrix or a trigger still covers all that it did.

use serde_json::{Map, Value};

use super::yaml::items;

/// Events that no change starts.
const FREE_EVENTS: [&str; 2] = ["schedule", "workflow_dispatch"];

fn is_subset(few: &Value, many: &Value) -> bool {
    items(few).iter().all(|item| items(many).contains(item))
}

pub fn matrix_covers(old: &Value, new: &Value) -> bool {
    let (Some(old_axes), Some(new_axes)) = (old.as_object(), new.as_object()) else { return old == new };
    let is_axis = |key: &&String| *key != "include" && *key != "exclude";
    let axes: Vec<&String> = old_axes.keys().filter(is_axis).collect();
    // A row of `include` that fits an old combination changes it, and may mark it as allowed to fail.
    let is_new_combination = |row: &Value| {
        axes.is_empty() || axes.iter().any(|axis| row.get(axis).is_some_and(|value| !items(&old[axis]).contains(value)))
    };
    let mut added_rows = items(&new["include"]).iter().filter(|row| !items(&old["include"]).contains(row));
    new_axes.keys().filter(is_axis).count() == axes.len()
        && axes.iter().all(|axis| is_subset(&old[axis], &new[axis]))
        && is_subset(&old["include"], &new["include"])
        && added_rows.all(is_new_combination)
        && is_subset(&new["exclude"], &old["exclude"])
}

pub fn triggers_cover(old: &Map<String, Value>, new: &Map<String, Value>) -> bool {
    let mut events = old.iter().filter(|(event, _)| !FREE_EVENTS.contains(&event.as_str()));
    events.all(|(event, filters)| new.get(event).is_some_and(|now| filters_cover(filters, now)))
}

fn filters_cover(old: &Value, new: &Value) -> bool {
    let mut keys = [old, new].into_iter().filter_map(Value::as_object).flat_map(Map::keys);
    keys.all(|key| filter_covers(key, &old[key], &new[key]))
}

fn filter_covers(key: &str, old: &Value, new: &Value) -> bool {
    // With `!`, the order of the patterns counts.
    let negates =
        items(old).iter().chain(items(new)).any(|pattern| pattern.as_str().is_some_and(|text| text.starts_with('!')));
    match key {
        _ if old == new => true,
        _ if negates => false,
        "paths-ignore" => is_subset(new, old),
        "branches-ignore" | "tags-ignore" => !new.is_null() && is_subset(new, old),
        "paths" if new.is_null() => true,
        "branches" | "tags" | "paths" | "types" => !old.is_null() && is_subset(old, new),
        _ => false,
    }
}
