//! Adds the hook to an agent's settings. All else in the file keeps its text and its order.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::agents::Agent;
use crate::formats::ordered::in_order;
use crate::{Problem, Result};

/// The members of a JSON object, each with its value as it was written.
#[derive(Deserialize)]
struct Object(#[serde(deserialize_with = "in_order")] Vec<(String, Box<RawValue>)>);

struct Members(Vec<(String, String)>);

impl Members {
    fn parse(text: &str) -> serde_json::Result<Self> {
        let Object(members) = serde_json::from_str(text)?;
        Ok(Self(members.into_iter().map(|(key, value)| (key, value.get().to_owned())).collect()))
    }

    /// The text of a member's value, which starts as `empty` if there is none.
    fn value_mut(&mut self, key: &str, empty: &str) -> &mut String {
        let place = self.0.iter().position(|(own, _)| own == key).unwrap_or(self.0.len());
        if place == self.0.len() {
            self.0.push((key.into(), empty.into()));
        }
        &mut self.0[place].1
    }

    fn written(&self, depth: usize) -> String {
        let lines = self.0.iter().map(|(key, value)| format!("{}: {value}", serde_json::Value::from(key.as_str())));
        enclosed('{', lines.collect(), '}', depth)
    }
}

fn enclosed(open: char, items: Vec<String>, close: char, depth: usize) -> String {
    let indent = "  ".repeat(depth);
    format!("{open}\n{indent}  {}\n{indent}{close}", items.join(&format!(",\n{indent}  ")))
}

/// The text of the settings with the hook in them; `None` if it is there already.
pub fn with_hook(agent: &Agent, settings: &str) -> Result<Option<String>> {
    let settings = if settings.trim().is_empty() { "{}" } else { settings };
    added(agent, settings).map_err(|error| {
        let remedy = "The file is unchanged. Mend it, or add the hook by hand: docs/agents.md shows how.";
        Problem::new(format!("these settings are not plain JSON of the usual shape: {error}"), remedy)
    })
}

fn added(agent: &Agent, settings: &str) -> serde_json::Result<Option<String>> {
    let command = format!("knownfail hook {}", agent.name);
    let mut top = Members::parse(settings)?;
    if agent.is_versioned {
        top.value_mut("version", "1");
    }
    let hooks_text = top.value_mut("hooks", "{}");
    let mut hooks = Members::parse(hooks_text)?;
    let list_text = hooks.value_mut(agent.event, "[]");
    if list_text.contains(&command) {
        return Ok(None);
    }
    let list: Vec<&RawValue> = serde_json::from_str(list_text)?;
    let mut items: Vec<String> = list.iter().map(|item| item.get().to_owned()).collect();
    items.push(format!("{:#}", (agent.entry)(&command)).replace('\n', "\n      "));
    *list_text = enclosed('[', items, ']', 2);
    *hooks_text = hooks.written(1);
    Ok(Some(top.written(0) + "\n"))
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::hook::agents::AGENTS;

    #[test]
    fn other_settings_and_hooks_stay_and_a_second_install_adds_nothing() {
        for agent in &AGENTS {
            let before = format!(
                r#"{{"z": 1.10, "hooks": {{"{}": [{{"command": "mine"}}], "A": []}}, "a": [1,2]}}"#,
                agent.event
            );
            let after = with_hook(agent, &before).unwrap().unwrap();
            let list = serde_json::from_str::<Value>(&after).unwrap()["hooks"][agent.event].clone();
            assert!(list[0]["command"] == "mine" && list[1].to_string().contains("knownfail hook"), "{after}");
            assert!(after.starts_with("{\n  \"z\": 1.10,") && after.contains("\"A\": []") && after.contains("[1,2]"));
            assert_eq!(with_hook(agent, &after), Ok(None));
        }
    }

    #[test]
    fn settings_of_another_shape_are_refused() {
        for settings in ["[]", "{\"hooks\": 3}", "{\"hooks\": {\"Stop\": {}}}", "// mine\n{}"] {
            assert!(with_hook(&AGENTS[0], settings).is_err(), "{settings}");
        }
    }
}
