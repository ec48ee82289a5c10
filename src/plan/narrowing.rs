//! Turns the command that the user gave into one that runs only some tests.

use crate::model::TestName;
use crate::runners;
use crate::runners::launch::javascript;
use crate::runners::launch::launcher::{Addition, Launcher, Place, Wanted};
use crate::runners::launch::package::Package;
use crate::runners::launch::shell::{self, SimpleCommand};
use crate::text::shell_word;

/// Linux takes no longer argument, and the whole script is one.
const MAX_SCRIPT_BYTES: usize = if cfg!(windows) { 8000 } else { 120_000 };

/// The place in a script at which a known runner is started.
pub struct RunnerCall<'a> {
    script: &'a str,
    package: Package<'a>,
    command: SimpleCommand,
    launcher: &'static Launcher,
    /// npm passes on to a script only the arguments after `--`.
    needs_separator: bool,
}

impl<'a> RunnerCall<'a> {
    /// `None` unless the script starts exactly one known runner, itself or through a package script.
    pub fn find(script: &'a str, package: Package<'a>) -> Option<Self> {
        let launcher_of = |command: &SimpleCommand| runners::launchers().find(|one| (one.is_started_by)(command));
        let as_call = |command: SimpleCommand| {
            if command.has("install") || command.has("add") {
                return None;
            }
            let behind = javascript::script_behind(&command, &package);
            let launcher = launcher_of(behind.as_ref().unwrap_or(&command))?;
            let needs_separator = behind.is_some() && command.starts("npm") && !command.has("--");
            Some(Self { script, package, command, launcher, needs_separator })
        };
        let mut calls: Vec<Self> = shell::commands(script).into_iter().filter_map(as_call).collect();
        if calls.len() == 1 { calls.pop() } else { None }
    }

    /// Whether a test file cannot affect another.
    pub fn keeps_files_apart(&self) -> bool {
        self.launcher.select_files.is_some()
    }

    pub fn for_tests(&self, tests: &[TestName]) -> Option<String> {
        let tests: &Vec<(&str, &str)> = &tests.iter().map(|name| (&*name.suite, &*name.test)).collect();
        self.with((self.launcher.select_tests)(&Wanted { tests, command: &self.command, package: self.package })?)
    }

    pub fn for_files(&self, files: &[&str]) -> Option<String> {
        self.with((self.launcher.select_files?)(files))
    }

    fn with(&self, addition: Addition) -> Option<String> {
        let span_of = |word: &str| self.command.words.iter().find(|own| own.text == word).map(|own| own.span.clone());
        let replaced = match addition.place {
            Place::End => None,
            Place::After(word) => span_of(word).map(|span| span.end..span.end),
            Place::InPlaceOf(word) => span_of(word),
        };
        let replaced = replaced.unwrap_or(self.command.end()..self.command.end());
        let mut added = String::from(if self.needs_separator { " --" } else { "" });
        for word in &addition.words {
            added.extend([" ", &shell_word(word)]);
        }
        let script = [self.script[..replaced.start].trim_end(), &added, &self.script[replaced.end..]].concat();
        if script.len() <= MAX_SCRIPT_BYTES { Some(script) } else { None }
    }
}
