//! The part of a Makefile that some targets depend on. The rest of it may change.

use std::collections::{BTreeMap, BTreeSet};

use crate::Result;
use crate::model::Change;
use crate::protect::objection::{Gravity, Objection};
use crate::protect::trees::Trees;

/// In the order in which make looks for them.
pub const FILE_NAMES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
/// Variables that act without being named.
const IMPLICIT: [&str; 5] = ["SHELL", ".SHELLFLAGS", "MAKEFLAGS", ".DEFAULT_GOAL", "PATH"];

pub fn objection(change: &Change, targets: &[&str], trees: &dyn Trees) -> Result<Option<Objection>> {
    if targets.is_empty() {
        return Ok(None);
    }
    let Some((old, new)) = trees.texts(change)? else {
        return Ok(Some(Objection::to_file(Gravity::Harness, change, trees, "part of the harness")));
    };
    let [old, new] = [old, new].map(|text| Makefile::parse(&text).needed_by(targets).join("\n"));
    let what = "changed: a target that a gate or a test job calls";
    if old != new {
        Ok(Some(Objection::new(Gravity::Harness, &change.path, "", what).showing(&old, &new)))
    } else {
        Ok(None)
    }
}

#[derive(Default)]
pub struct Makefile {
    items: Vec<Item>,
    /// The items that define each target or variable.
    by_name: BTreeMap<String, Vec<usize>>,
    phony: BTreeSet<String>,
    default_target: String,
}

/// A rule with its recipe, an assignment, or a directive.
struct Item {
    lines: Vec<String>,
    /// Whether it can act on any target: `include`, `export`, a condition, or a special or pattern rule.
    is_general: bool,
}

impl Makefile {
    pub fn parse(text: &str) -> Self {
        let mut makefile = Self::default();
        let mut open_rule: Option<usize> = None;
        let joined = text.replace("\r\n", "\n").replace("\\\n", " ");
        for line in joined.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#')) {
            let squeezed = line.split_whitespace().collect::<Vec<_>>().join(" ");
            match open_rule {
                Some(rule) if line.starts_with('\t') => makefile.items[rule].lines.push(squeezed),
                _ => open_rule = makefile.add(squeezed).or(open_rule),
            }
        }
        makefile
    }

    /// Adds a line that is no recipe. Gives its index if it opens a rule.
    fn add(&mut self, line: String) -> Option<usize> {
        let index = self.items.len();
        let head_end = line.find([':', '=']).unwrap_or(line.len());
        let is_assignment = line[head_end..].trim_start_matches(':').starts_with('=');
        let is_rule = !is_assignment && head_end < line.len() && !line.starts_with("if");
        let names: Vec<&str> = line[..head_end].trim_end_matches(['+', '?', '!']).split_whitespace().collect();
        if names == [".PHONY"] && is_rule {
            self.phony.extend(line[head_end + 1..].split_whitespace().map(String::from));
            return None;
        }
        let is_special = |name: &&str| name.starts_with('.') || name.contains(['%', '$']) || IMPLICIT.contains(name);
        let is_general = names.iter().any(is_special) || !(is_rule || (is_assignment && names.len() == 1));
        if is_rule && !is_general && self.default_target.is_empty() {
            self.default_target = names.first().copied().unwrap_or("").into();
        }
        for name in names {
            self.by_name.entry(name.into()).or_default().push(index);
        }
        self.items.push(Item { lines: vec![line], is_general });
        if is_rule { Some(index) } else { None }
    }

    /// The general items, those of the targets, and whatever any of them names.
    fn items_for(&self, targets: &[&str]) -> BTreeSet<usize> {
        let named = |name: &str| self.by_name.get(name).into_iter().flatten().copied();
        let goals =
            targets.iter().flat_map(|target| named(if target.is_empty() { &self.default_target } else { target }));
        let mut pending: Vec<usize> =
            (0..self.items.len()).filter(|&index| self.items[index].is_general).chain(goals).collect();
        let mut needed = BTreeSet::new();
        while let Some(index) = pending.pop() {
            if needed.insert(index) {
                let lines = self.items[index].lines.iter().enumerate();
                pending.extend(lines.flat_map(|(at, line)| mentioned_names(line, at == 0)).flat_map(named));
            }
        }
        needed
    }

    fn needed_by(&self, targets: &[&str]) -> Vec<String> {
        let needed = self.items_for(targets);
        let is_needed =
            |name: &&String| self.by_name.get(*name).is_some_and(|all| all.iter().any(|index| needed.contains(index)));
        let phony = self.phony.iter().filter(is_needed).map(|name| format!(".PHONY: {name}"));
        needed.iter().flat_map(|&index| self.items[index].lines.clone()).chain(phony).collect()
    }

    /// The commands that a target runs, and the values of its variables.
    pub fn recipes(&self, target: &str) -> Vec<String> {
        let command = |line: &String| line.trim_start_matches(['@', '-', '+']).to_owned();
        let of_item = |item: &Item| match item.lines[0].split_once('=') {
            Some((_, value)) if item.lines.len() == 1 => vec![value.to_owned()],
            _ => item.lines[1..].iter().map(command).collect(),
        };
        self.items_for(&[target]).into_iter().flat_map(|index| of_item(&self.items[index])).collect()
    }

    pub fn includes(&self) -> impl Iterator<Item = &str> {
        let lines = self.items.iter().filter_map(|item| item.lines[0].trim_start_matches('-').strip_prefix("include "));
        lines.flat_map(str::split_whitespace)
    }
}

/// A recipe names variables, and targets only when it calls make. Any word of another line may be either.
fn mentioned_names(line: &str, is_head: bool) -> Vec<&str> {
    let is_break = |c: char| c.is_whitespace() || "$(){}:=,;|&\"'".contains(c);
    if is_head || line.contains("MAKE") || line.contains("make ") {
        return line.split(is_break).collect();
    }
    line.split('$').skip(1).filter_map(|rest| rest.trim_start_matches(['(', '{']).split(is_break).next()).collect()
}
