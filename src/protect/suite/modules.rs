//! A Rust file is built only while a `mod` line names it. This guards the lines that lead to files with tests.

use super::inline;
use super::moves::Moves;
use crate::Result;
use crate::protect::edit::{Edit, Text};
use crate::protect::objection::{Gravity, Objection};
use crate::protect::path;
use crate::protect::syntax::{Class, Document, Node, names};
use crate::protect::trees::{Depth, Side, Trees};

struct Declaration {
    name: String,
    /// A hash of its `cfg` and `path` attributes.
    conditions: u64,
    code: String,
}

pub fn objections(sources: &[Edit<'_>], moves: &Moves, trees: &dyn Trees) -> Result<Vec<Objection>> {
    let mut objections = Vec::new();
    for edit in sources {
        let Some((old, new)) = edit.old.as_ref().zip(edit.new.as_ref()) else { continue };
        if path::extension(old.path) != "rs" || outline(&old.text) == outline(&new.text) {
            continue;
        }
        let kept = declarations(new);
        for was in declarations(old) {
            let name = moves.names.get(&was.name).unwrap_or(&was.name);
            let now = kept.iter().find(|now| now.name == was.name || now.name == *name);
            let is_built =
                now.is_some_and(|now| now.conditions == was.conditions || now.conditions == conditions([].iter()));
            if !is_built && holds_tests(old.path, &was.name, trees)? {
                let objection = Objection::new(
                    Gravity::Weakening,
                    new.path,
                    &was.name,
                    "the tests of this module may no longer be built",
                );
                objections.push(objection.showing(&was.code, now.map_or("", |now| &now.code)));
            }
        }
    }
    Ok(objections)
}

/// The lines that could bear on a module. While they stay as they are, the file need not be parsed.
fn outline(text: &str) -> Vec<&str> {
    let has_modules = text.lines().any(|line| line.contains("mod ") && line.contains(';'));
    let is_outer = |line: &&str| !line.starts_with([' ', '\t']) && !line.starts_with("//") && !line.is_empty();
    let may_bear = |line: &&str| is_outer(line) || ["mod ", "#[", "/*", "*/"].iter().any(|sign| line.contains(sign));
    if has_modules { text.lines().filter(may_bear).collect() } else { Vec::new() }
}

fn declarations(file: &Text<'_>) -> Vec<Declaration> {
    let Ok(document) = Document::parse(file.path, file.text.clone()) else { return Vec::new() };
    let is_line = |item: &&Node| item.class == Class::Type && item.child(Class::Block).is_none();
    let declare = |item: &Node| {
        let name = item.field("name")?.text.to_string();
        Some(Declaration { name, conditions: conditions(item.marks()), code: document.code(item).into() })
    };
    // A line such as `mod tests;` is test code, and is judged as that.
    document
        .root
        .parts()
        .filter(is_line)
        .filter(|item| !inline::is_test_code(&document, item))
        .filter_map(declare)
        .collect()
}

fn conditions<'a>(marks: impl Iterator<Item = &'a Node>) -> u64 {
    let decides =
        |mark: &&Node| matches!(names::chain(mark)[..], ["cfg" | "path"]) || mark.words().any(|word| word == "path");
    Node::hash_of(marks.filter(decides).map(|mark| mark.hash).collect::<Vec<_>>())
}

/// Whether the candidate still has the module's files, with a test in them.
fn holds_tests(parent: &str, name: &str, trees: &dyn Trees) -> Result<bool> {
    let is_index = ["lib.rs", "main.rs", "mod.rs"].contains(&path::name(parent));
    let folder = if is_index { path::folder(parent) } else { parent.trim_end_matches(".rs") };
    let module = path::join(folder, name);
    let mut files = trees.files_in(Side::Candidate, &module, Depth::Subfolders)?;
    files.push(format!("{module}.rs"));
    for file in files {
        if trees.text_at(Side::Candidate, &file)?.is_some_and(|text| text.contains("test]") || text.contains("::test("))
        {
            return Ok(true);
        }
    }
    Ok(false)
}
