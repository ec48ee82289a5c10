//! How a runner is detected, started and made to run chosen tests.

use std::collections::BTreeSet;

use super::package::{Package, Recipe};
use super::shell::SimpleCommand;
use crate::model::root;

pub struct Launcher {
    /// The id of its gate.
    pub id: &'static str,
    /// The files that mark a package for it. The first that a folder has is its marker. `*` stands for any stem.
    pub markers: &'static [&'static str],
    /// The gates that run a package's tests; none if they are not this runner's.
    pub recipes: fn(&Package<'_>) -> Vec<Recipe>,
    pub is_started_by: fn(&SimpleCommand) -> bool,
    /// What makes its command run these tests. It may run more, and `None` runs all.
    pub select_tests: fn(&Wanted<'_>) -> Option<Addition>,
    /// The same for whole files. Only a runner that keeps files apart has it.
    pub select_files: Option<fn(&[&str]) -> Addition>,
}

/// The tests that a rerun is for.
pub struct Wanted<'a> {
    /// Each as its suite and name.
    pub tests: &'a [(&'a str, &'a str)],
    pub command: &'a SimpleCommand,
    /// The package that the command runs in.
    pub package: Package<'a>,
}

impl<'a> Wanted<'a> {
    pub fn suites(&self) -> BTreeSet<&'a str> {
        self.tests.iter().map(|(suite, _)| *suite).collect()
    }

    pub fn names(&self) -> BTreeSet<&'a str> {
        self.tests.iter().map(|(_, name)| *name).collect()
    }

    /// The tests' files; none unless every suite is one.
    pub fn files(&self) -> Vec<&'a str> {
        let suites = self.suites();
        if suites.iter().all(|suite| root::is_file(suite)) { suites.into_iter().collect() } else { Vec::new() }
    }
}

/// Arguments to add to a command.
pub struct Addition {
    pub words: Vec<String>,
    pub place: Place,
}

/// Where they go. If the command lacks the word, they go at its end.
#[derive(Clone, Copy)]
pub enum Place {
    End,
    After(&'static str),
    InPlaceOf(&'static str),
}

impl Addition {
    pub fn at_end(words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { words: words.into_iter().map(Into::into).collect(), place: Place::End }
    }
}

/// A regular expression, for JavaScript, Go or Rust, that matches `name`. A masked part of it matches anything.
pub fn pattern(name: &str) -> String {
    let mut pattern = String::new();
    let mut rest = name;
    while let Some(c) = rest.chars().next() {
        if let Some(after) = after_mask(rest) {
            pattern += ".*";
            rest = after;
            continue;
        }
        match c {
            '\\' | '^' | '$' | '.' | '*' | '+' | '?' | '(' | ')' | '[' | ']' | '{' | '}' | '|' | '/' => {
                pattern.extend(['\\', c]);
            }
            // Reports drop or replace these, and no argument can hold a NUL.
            _ if c.is_control() || c == char::REPLACEMENT_CHARACTER => pattern += r"[\s\S]*",
            _ => pattern.push(c),
        }
        rest = &rest[c.len_utf8()..];
    }
    pattern
}

/// The text after a mask such as `<path>`, if it opens with one.
fn after_mask(text: &str) -> Option<&str> {
    let (word, after) = text.strip_prefix('<')?.split_once('>')?;
    if !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase()) { Some(after) } else { None }
}

/// A regular expression that matches any of `patterns`.
pub fn any_of(patterns: impl IntoIterator<Item = String>) -> String {
    format!("({})", patterns.into_iter().collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>().join("|"))
}

/// The function's name at the start of a test's name, without its parameters.
pub fn function_of(name: &str) -> &str {
    name.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or(name)
}
