//! Compares the protected keys of two versions of a manifest, as parsed values.

use std::collections::BTreeSet;

use serde_json::Value;

use super::manifest::{Format, Leaves};

/// Dotted keys, in which `*` stands for any text. Each covers all that lies under it.
#[derive(Clone, Debug, Default)]
pub(super) struct Keys(pub Vec<String>);

impl Keys {
    pub fn cover(&self, key: &str) -> bool {
        let mut ends = key.match_indices('.').map(|(end, _)| end).chain([key.len()]);
        ends.any(|end| self.0.iter().any(|pattern| matches(pattern, &key[..end])))
    }
}

fn matches(pattern: &str, key: &str) -> bool {
    let Some((open, last)) = pattern.rsplit_once('*') else { return pattern == key };
    let mut pieces = open.split('*');
    let rest = key.strip_prefix(pieces.next().unwrap_or("")).and_then(|rest| rest.strip_suffix(last));
    rest.and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}

#[derive(Debug)]
pub(super) struct KeyRule {
    pub format: Format,
    pub keys: Keys,
    pub versioned: Keys,
    pub growing: Keys,
}

pub(super) struct KeyChange {
    pub key: String,
    pub old: Option<Value>,
    pub new: Option<Value>,
}

impl KeyRule {
    pub fn changes(&self, old: &Leaves, new: &Leaves) -> Vec<KeyChange> {
        let called = self.called_scripts(old);
        // A guarded value in a POM may only point at a property.
        let guarded: String = old
            .iter()
            .filter(|(path, _)| self.keys.cover(&path.join(".")))
            .map(|(_, value)| value.to_string())
            .collect();
        let is_pointed_at = |path: &[String]| matches!(path, [.., table, name] if table == "properties" && guarded.contains(&format!("${{{name}}}")));
        let mut changes = Vec::new();
        for path in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
            let (before, after, key) = (old.get(path), new.get(path), path.join("."));
            let is_version = key.to_lowercase().ends_with("version")
                && before.into_iter().chain(after).all(|value| value.as_str().is_some_and(is_version));
            let blocks = if before == after || is_version {
                false
            } else if self.keys.cover(&key)
                || is_pointed_at(path)
                || called.iter().any(|script| is_or_surrounds(path, script))
            {
                true
            } else if self.versioned.cover(&key) {
                before.map(unversioned) != after.map(unversioned)
            } else {
                self.growing.cover(&key) && !has_only_grown(before, after)
            };
            changes.extend(blocks.then(|| KeyChange { key, old: before.cloned(), new: after.cloned() }));
        }
        changes
    }

    /// A test script may hand its work to others (`npm run unit`), which npm runs with their `pre` and `post`.
    pub fn called_scripts<'a>(&self, leaves: &'a Leaves) -> Vec<&'a Vec<String>> {
        let scripts: Vec<_> = leaves.iter().filter(|(path, _)| path.len() == 2 && path[0] == "scripts").collect();
        let mut called: Vec<_> = scripts.iter().filter(|(path, _)| self.keys.cover(&path.join("."))).collect();
        let mut next = 0;
        while let Some((_, command)) = called.get(next) {
            let names = super::commands::package_scripts_in(command.as_str().unwrap_or(""));
            for script in scripts.iter().filter(|(path, _)| names.iter().any(|name| matches(name, &path[1]))) {
                if !called.iter().any(|known| known.0 == script.0) {
                    called.push(script);
                }
            }
            next += 1;
        }
        called.into_iter().map(|(path, _)| *path).collect()
    }
}

fn is_or_surrounds(path: &[String], script: &[String]) -> bool {
    let names = |prefix: &&str| path.get(1).and_then(|name| name.strip_prefix(prefix)) == Some(&script[1]);
    path.first() == script.first() && ["", "pre", "post"].iter().any(names)
}

fn is_version(text: &str) -> bool {
    without_versions(text).is_empty() || (text.starts_with("${") && text.ends_with("version}"))
}

fn unversioned(value: &Value) -> String {
    match value {
        Value::String(text) if matches!(text.as_str(), "*" | "latest") => String::new(),
        Value::String(text) => without_versions(text).replace([' ', '|'], ""),
        Value::Array(items) => items.iter().map(unversioned).collect::<Vec<_>>().join("\n"),
        other => other.to_string(),
    }
}

/// The text without its version numbers and their comparison signs. Digits inside a name or path stay.
pub(super) fn without_versions(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let end = start
            + rest[start..]
                .find(|c: char| !c.is_ascii_alphanumeric() && !".-+*".contains(c))
                .unwrap_or(rest.len() - start);
        let before =
            rest[..start].strip_suffix("go").or_else(|| rest[..start].strip_suffix('v')).unwrap_or(&rest[..start]);
        let is_in_name = before.ends_with(|c: char| c.is_alphanumeric() || "/_-#.".contains(c));
        kept.push_str(if is_in_name {
            &rest[..end]
        } else {
            before.trim_end_matches(['^', '~', '<', '>', '=', '!', ',', ' '])
        });
        rest = &rest[end..];
    }
    kept + rest
}

fn has_only_grown(old: Option<&Value>, new: Option<&Value>) -> bool {
    let items = |value: &Value| value.as_array().cloned().unwrap_or_else(|| vec![value.clone()]);
    let Some((old, new)) = old.map(items).zip(new.map(items)) else { return false };
    let excludes = |item: &Value| item.as_str().is_none_or(|item| item.starts_with('!'));
    old.iter().all(|item| new.contains(item)) && !new.iter().any(|item| excludes(item) && !old.contains(item))
}
