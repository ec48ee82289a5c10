//! Reads XML as nested tables.

use quick_xml::events::Event;
use serde_json::{Map, Value};

const MAX_DEPTH: usize = 128;
/// Maven knows these by name, not by place.
const NAMED_ELEMENTS: [&str; 5] = ["plugin", "profile", "execution", "extension", "dependency"];

#[derive(Default)]
struct Element {
    members: Map<String, Value>,
    text: String,
}

impl Element {
    /// Its key in its parent, and its value.
    fn close(mut self, tag: &str) -> (String, Value) {
        let own_name = self.members.get("artifactId").or(self.members.get("id")).and_then(Value::as_str);
        let key = match own_name {
            Some(name) if NAMED_ELEMENTS.contains(&tag) => name.to_owned(),
            _ => tag.to_owned(),
        };
        let text = self.text.trim();
        if self.members.is_empty() {
            return (key, text.into());
        }
        if !text.is_empty() {
            self.members.insert("text".into(), text.into());
        }
        (key, self.members.into())
    }
}

/// A key that comes twice keeps both values.
pub fn insert(table: &mut Map<String, Value>, key: &str, value: Value) {
    match table.get_mut(key) {
        None => _ = table.insert(key.into(), value),
        Some(Value::Array(values)) => values.push(value),
        Some(first) => *first = Value::Array(vec![first.take(), value]),
    }
}

pub fn read(text: &str) -> Result<Value, String> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut current = Element::default();
    let mut parents: Vec<Element> = Vec::new();
    loop {
        match reader.read_event().map_err(|error| error.to_string())? {
            Event::Start(_) if parents.len() >= MAX_DEPTH => return Err("its elements nest too deeply".into()),
            Event::Start(tag) => {
                parents.push(std::mem::take(&mut current));
                let attributes = tag.attributes_raw().trim();
                // The root's attributes only name its schema.
                if parents.len() > 1 && !attributes.is_empty() {
                    current.members.insert("@".into(), attributes.into());
                }
            }
            Event::End(tag) => {
                let parent = parents.pop().ok_or("an end tag has no start")?;
                let (key, value) = std::mem::replace(&mut current, parent).close(tag.local_name().as_ref());
                insert(&mut current.members, &key, value);
            }
            Event::Text(text) => current.text.push_str(&text),
            Event::CData(text) => current.text.push_str(&text),
            Event::GeneralRef(name) => current.text.extend(["&", &name, ";"]),
            Event::DocType(_) => return Err("it has a DOCTYPE, whose entities could hide settings".into()),
            Event::Eof if parents.is_empty() => return Ok(current.members.into()),
            Event::Eof => return Err("it is cut off".into()),
            _ => {}
        }
    }
}
