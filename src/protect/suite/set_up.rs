//! Python's `conftest.py` and `__init__.py` reach the tests below them without an import.

use foldhash::HashSet;

use super::outline::{Entry, Extent, Outline};
use super::pairing::FilePair;
use super::roles::{self, Role};
use super::wording;
use crate::Result;
use crate::protect::objection::{Gravity, Objection};
use crate::protect::path;
use crate::protect::syntax::{Class, Document};
use crate::protect::trees::{Depth, Side, Trees};

const AHEAD: &str = "added, and it runs ahead of the existing tests";

pub fn is_set_up(file: &str) -> bool {
    ["conftest.py", "__init__.py"].contains(&path::name(file))
}

pub fn objections<'a>(file: &'a FilePair<'a>, trees: &dyn Trees) -> Result<Vec<Objection>> {
    let Some(new) = file.new.as_ref().filter(|new| is_set_up(&new.document.path)) else { return Ok(Vec::new()) };
    let path = &new.document.path;
    let is_conftest = path::name(path) == "conftest.py";
    let old = file.old.as_ref().filter(|old| old.document.path == *path);
    let mut neighbours = trees.files_in(Side::Base, path::folder(path), Depth::Subfolders)?;
    neighbours.retain(|file| path::extension(file) == "py" && file != path);

    // A new `conftest.py` also changes where Python looks for modules, so it must be there for a fixture.
    let has_purpose = if is_conftest {
        new.entries().any(is_fixture)
    } else {
        new.entries().next().is_none() || neighbours.is_empty()
    };
    if old.is_none() && (!has_purpose || new.document.root.is_broken) {
        return Ok(vec![Objection::new(Gravity::Harness, path, "", AHEAD).showing("", &new.document.source)]);
    }
    if !is_conftest {
        return Ok(Vec::new());
    }
    let mut objections = Vec::new();
    if old.is_none() {
        let reaches_old_tests = |effect: &Entry<'_>| !(neighbours.is_empty() && is_fixture(*effect));
        objections.extend(new.root().effects().filter(reaches_old_tests).map(|effect| wording::added(effect, AHEAD)));
    }
    let old_names: HashSet<&str> =
        old.into_iter().flat_map(|old| old.root().entries()).flat_map(fixture_names).collect();
    let named = new.root().entries().flat_map(|entry| fixture_names(entry).into_iter().map(move |name| (name, entry)));
    let added: Vec<(&str, Entry<'_>)> = named.filter(|(name, _)| !old_names.contains(name)).collect();
    let taken = names_in_use(&added.iter().map(|(name, _)| *name).collect::<Vec<_>>(), &neighbours, trees)?;
    for (name, entry) in added {
        if name.is_empty() || taken.contains(name) {
            objections.push(wording::added(entry, "added, and it may replace a fixture that existing tests use"));
        }
    }
    Ok(objections)
}

fn is_fixture(entry: Entry<'_>) -> bool {
    roles::mark_names(entry.node()).contains(&"fixture")
}

/// The names under which an entry may be a fixture. An import of every name gives the empty one.
fn fixture_names<'a>(entry: Entry<'a>) -> Vec<&'a str> {
    match entry.role() {
        Role::Import(bindings) => {
            let members = bindings.iter().filter(|binding| !binding.name.is_empty() || binding.is_wildcard());
            members.map(|binding| binding.local.as_str()).collect()
        }
        _ => {
            let options = entry.node().marks().flat_map(|mark| mark.walk());
            let alias = options.filter(|node| node.field("name").is_some_and(|name| &*name.text == "name"));
            let aliases = alias.filter_map(|option| option.child(Class::Text)).map(|alias| &*alias.text);
            aliases.chain(roles::defined_names(entry.node())).collect()
        }
    }
}

/// Those of `names` that one of the base's `files` asks for without defining it.
fn names_in_use<'a>(names: &[&'a str], files: &[String], trees: &dyn Trees) -> Result<HashSet<&'a str>> {
    let mut used = HashSet::default();
    if names.is_empty() {
        return Ok(used);
    }
    for file in files {
        let text = trees.text_at(Side::Base, file)?.unwrap_or_default();
        let mentioned: Vec<&str> = names.iter().copied().filter(|name| text.contains(name)).collect();
        if mentioned.is_empty() || !(text.contains("def test") || text.contains("fixture")) {
            continue;
        }
        match Document::parse(file, text) {
            Ok(document) => {
                let outline = Outline::new(&document, Extent::Whole);
                used.extend(mentioned.into_iter().filter(|name| outline.entries().any(|entry| asks_for(entry, name))));
            }
            Err(_) => used.extend(mentioned),
        }
    }
    Ok(used)
}

fn asks_for(entry: Entry<'_>, name: &str) -> bool {
    let node = entry.node();
    let is_parameter = node.field("parameters").is_some_and(|parameters| parameters.words().any(|word| word == name));
    let asks_by_string = node.words().any(|word| word == "usefixtures" || word == "getfixturevalue");
    let is_named = asks_by_string && node.tokens().any(|token| token.class == Class::Text && &*token.text == name);
    let takes_fixtures = entry.is_test() || is_fixture(entry);
    // A fixture nearer to the test wins over the new one.
    let is_defined_nearer = entry.scope().home_of(name).is_some() && !roles::defined_names(node).contains(&name);
    ((takes_fixtures && is_parameter) || is_named) && !is_defined_nearer
}
