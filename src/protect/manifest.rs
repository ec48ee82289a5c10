//! Reads a manifest, of any format, as a flat list of keys and values.

use std::collections::BTreeMap;

use quick_xml::events::Event;
use serde::Deserialize;
use serde_json::{Map, Value};

/// Each value that is not a table, under the keys that lead to it.
pub(super) type Leaves = BTreeMap<Vec<String>, Value>;

const MAX_XML_DEPTH: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Format {
    Json,
    Toml,
    Ini,
    Xml,
    GoMod,
    Script,
}

impl Format {
    pub fn of(file: &str) -> Option<Self> {
        Some(match file.rsplit('.').next()? {
            "json" => Self::Json,
            "toml" => Self::Toml,
            "ini" | "cfg" => Self::Ini,
            "xml" => Self::Xml,
            "mod" => Self::GoMod,
            _ => return None,
        })
    }

    pub fn leaves(self, text: &str) -> Result<Leaves, String> {
        let value = match self {
            Self::Json => serde_json::from_str(text).map_err(|error| error.to_string())?,
            Self::Toml => toml::from_str(text).map_err(|error| error.message().to_owned())?,
            Self::Ini => ini(text)?,
            Self::Xml => xml(text)?,
            Self::GoMod => go_mod(text),
            Self::Script => Value::Object(Map::from_iter([("script".into(), script(text).into())])),
        };
        let mut leaves = Leaves::new();
        flatten(value, &mut Vec::new(), &mut leaves);
        Ok(leaves)
    }
}

fn flatten(value: Value, path: &mut Vec<String>, leaves: &mut Leaves) {
    let members: Vec<(String, Value)> = match value {
        Value::Object(table) if !table.is_empty() => table.into_iter().collect(),
        // Tables in a list are known by name where they have distinct ones, so that their order is free.
        Value::Array(items) if has_distinct_names(&items) => {
            items.into_iter().map(|item| (item["name"].as_str().unwrap_or("").into(), item)).collect()
        }
        leaf => return drop(leaves.insert(path.clone(), leaf)),
    };
    for (key, member) in members {
        path.push(key);
        flatten(member, path, leaves);
        path.pop();
    }
}

fn has_distinct_names(items: &[Value]) -> bool {
    let mut names = foldhash::HashSet::default();
    !items.is_empty() && items.iter().all(|item| item["name"].as_str().is_some_and(|name| names.insert(name)))
}

/// A key that comes twice keeps both values.
fn insert(table: &mut Map<String, Value>, key: &str, value: Value) {
    match table.get_mut(key) {
        None => _ = table.insert(key.into(), value),
        Some(Value::Array(values)) => values.push(value),
        Some(first) => *first = Value::Array(vec![first.take(), value]),
    }
}

fn ini(text: &str) -> Result<Value, String> {
    let mut table = Map::new();
    let (mut section, mut key) = ("", None::<String>);
    for (number, line) in
        (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty() && !line.trim().starts_with(['#', ';']))
    {
        if let Some(key) = key.as_ref().filter(|_| line.starts_with([' ', '\t'])) {
            insert(&mut table, key, line.trim().into());
        } else if let Some((name, _)) = line.trim().strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            (section, key) = (name.trim(), None);
        } else {
            let (name, value) = line.split_once(['=', ':']).ok_or_else(|| format!("line {number} has no `=`"))?;
            insert(&mut table, key.insert(format!("{section}.{}", name.trim())), value.trim().into());
        }
    }
    Ok(table.into())
}

fn xml(text: &str) -> Result<Value, String> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut open = vec![(Map::new(), String::new())];
    loop {
        let event = reader.read_event().map_err(|error| error.to_string())?;
        let depth = open.len();
        let (table, content) = open.last_mut().ok_or("an end tag has no start")?;
        match event {
            Event::Start(_) if depth > MAX_XML_DEPTH => return Err("its elements nest too deeply".into()),
            Event::Start(element) => {
                let attributes = element.attributes_raw().trim();
                open.push((
                    Map::from_iter((depth > 1 && !attributes.is_empty()).then(|| ("@".into(), attributes.into()))),
                    String::new(),
                ));
            }
            Event::Text(text) => content.push_str(&text),
            Event::CData(text) => content.push_str(&text),
            Event::GeneralRef(name) => content.extend(["&", &name, ";"]),
            Event::DocType(_) => return Err("it has a DOCTYPE, whose entities could hide settings".into()),
            Event::End(element) => {
                let (mut table, content) = (std::mem::take(table), content.trim().to_owned());
                open.pop();
                // Maven's plug-ins, profiles and executions are known by name, not by place.
                let is_listed = ["plugin", "profile", "execution", "extension", "dependency"]
                    .contains(&element.local_name().as_ref());
                let name = table.get("artifactId").or(table.get("id")).and_then(Value::as_str).filter(|_| is_listed);
                let name = name.unwrap_or(element.local_name().as_ref()).to_owned();
                if !table.is_empty() && !content.is_empty() {
                    table.insert("text".into(), content.as_str().into());
                }
                let value = if table.is_empty() { content.into() } else { table.into() };
                insert(&mut open.last_mut().ok_or("an end tag has no start")?.0, &name, value);
            }
            Event::Eof if depth == 1 => return Ok(std::mem::take(table).into()),
            Event::Eof => return Err("it is cut off".into()),
            _ => {}
        }
    }
}

fn go_mod(text: &str) -> Value {
    let (mut table, mut block) = (Map::new(), None);
    for line in text.lines() {
        let line = line.split("//").next().unwrap_or(line).trim();
        let (directive, rest) = line.split_at(line.find([' ', '\t', '(']).unwrap_or(line.len()));
        let squeezed = |text: &str| Value::from(text.split_whitespace().collect::<Vec<_>>().join(" "));
        match block {
            _ if line.is_empty() => {}
            Some(_) if line == ")" => block = None,
            Some(directive) => insert(&mut table, directive, squeezed(line)),
            None if rest.trim() == "(" => block = Some(directive),
            None => insert(&mut table, directive, squeezed(rest)),
        }
    }
    table.into()
}

/// The lines of a build script that could change how tests run.
fn script(text: &str) -> String {
    const CONFIGURATIONS: [&str; 7] =
        ["developmentonly", "implementation", "api", "compileonly", "runtimeonly", "annotationprocessor", "kapt"];
    let declares_dependency = |line: &&str| {
        let word = line.split([' ', '(']).next().unwrap_or("").to_lowercase();
        CONFIGURATIONS.iter().any(|ending| word.ends_with(ending) && !word.contains('.'))
            && !line.contains([';', '='])
            && !line.ends_with('{')
            && !line.contains("files")
            && !line.contains("fileTree")
    };
    let without_version = |line: &str| {
        let names_version =
            ["version", "channel", "compatibility", "classpath"].iter().any(|word| line.to_lowercase().contains(word));
        let has_coordinates = line
            .split(['"', '\''])
            .skip(1)
            .step_by(2)
            .any(|quoted| quoted.matches(':').count() == 2 && !quoted.starts_with(':'));
        if line.starts_with("distributionUrl") {
            line.split('-').filter(|part| !super::keys::without_versions(part).is_empty()).collect()
        } else if names_version || has_coordinates || line.starts_with(|c: char| c.is_ascii_digit()) {
            super::keys::without_versions(line)
        } else {
            line.into()
        }
    };
    let lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with("//") && !line.starts_with('#'));
    lines.filter(|line| !declares_dependency(line)).map(without_version).collect::<Vec<_>>().join("\n")
}
