//! The steps of a package's script, with the scripts that it calls put in their place, and what each is for.

use super::javascript::{NodePackage, delegates};
use super::shell::{self, SimpleCommand};

const MOST_NESTED_SCRIPTS: usize = 4;
/// A script with one of these in its name makes what the tests need.
const PREPARING_NAMES: &str = "build compile gen clean prepare setup bundle";
const CHECKING_NAMES: &str = "lint check type format style spell test: test-";
const CHECKING_PROGRAMS: &str = "jest vitest mocha playwright --test ava tap tape uvu jasmine karma cypress eslint \
    prettier biome oxlint xo standard semistandard stylelint tsd tstyche dtslint flow knip publint attw cspell";
/// These only print, or work on what an earlier step left for people.
const IDLE_PROGRAMS: &str = "echo date true exit codecov coveralls check-coverage";
const SHELL_WORDS: [&str; 6] = ["if", "for", "while", "case", ".", "source"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It may make something that a later step needs.
    Preparation,
    Check,
    /// It runs the tests of other packages.
    Delegation,
    Nothing,
}

#[derive(Clone)]
pub struct Step {
    script_name: String,
    /// The `cd` and `export` commands ahead of it, each with its `&&`.
    pub context: String,
    /// The command, with whatever it is piped into.
    pub text: String,
    pub command: SimpleCommand,
}

fn is_named(name: &str, parts: &str) -> bool {
    parts.split(' ').any(|part| name.contains(part))
}

impl Step {
    fn new(script_name: &str, context: &str, text: String) -> Option<Self> {
        let command = shell::commands(&text).into_iter().next()?;
        Some(Self { script_name: script_name.into(), context: context.into(), text, command })
    }

    /// Each word as the script spells it, with its quotes and variables.
    pub fn written_words(&self) -> Vec<&str> {
        self.command.words.iter().map(|word| &self.text[word.span.clone()]).collect()
    }

    pub fn starts_any(&self, programs: &str) -> bool {
        programs.split_whitespace().any(|program| self.command.starts(program))
    }

    pub fn purpose(&self) -> Purpose {
        let command = &self.command;
        let mentions = |parts: &str| command.words.iter().any(|word| is_named(&word.text, parts));
        let reports_coverage = self.starts_any("c8 nyc") && command.has("report");
        let only_checks_types = command.starts("tsc") && command.has("--noEmit");
        if delegates(command) && mentions("test") {
            Purpose::Delegation
        } else if self.starts_any(IDLE_PROGRAMS) || reports_coverage {
            Purpose::Nothing
        } else if self.starts_any(CHECKING_PROGRAMS) || only_checks_types {
            Purpose::Check
        } else if mentions(PREPARING_NAMES) {
            Purpose::Preparation
        } else if is_named(&self.script_name, CHECKING_NAMES) || (delegates(command) && mentions(CHECKING_NAMES)) {
            Purpose::Check
        } else {
            Purpose::Preparation
        }
    }
}

/// The steps of `test`. `None` if they cannot run apart, as with a server in the background.
pub fn of_test_script(node: &NodePackage<'_>) -> Option<Vec<Step>> {
    expanded(node, "test", "", 0)
}

/// `arguments` go to the script's last command.
fn expanded(node: &NodePackage<'_>, name: &str, arguments: &str, depth: usize) -> Option<Vec<Step>> {
    let mut steps = Vec::new();
    for (name, arguments) in [(format!("pre{name}"), ""), (name.into(), arguments), (format!("post{name}"), "")] {
        let Some(script) = node.script(&name) else { continue };
        let mut context = String::new();
        for text in statements(format!("{script} {arguments}").trim_end())? {
            let step = Step::new(&name, &context, text)?;
            match step.command.words[0].text.as_str() {
                "cd" | "export" => context += &format!("{} && ", step.text),
                word if SHELL_WORDS.contains(&word) => return None,
                _ if depth < MOST_NESTED_SCRIPTS && !context.contains("cd ") => {
                    steps.extend(in_place_of(step, node, depth)?)
                }
                _ => steps.push(step),
            }
        }
    }
    Some(steps)
}

/// The steps of the scripts that `call` runs, or else itself. A build stays one step.
fn in_place_of(call: Step, node: &NodePackage<'_>, depth: usize) -> Option<Vec<Step>> {
    let called = node.scripts_called_by(&call.command);
    if called.is_empty() {
        return Some(vec![call]);
    }
    let words = call.written_words();
    let variables: String = words
        .iter()
        .take_while(|word| **word != "--")
        .filter(|word| is_assignment(word))
        .map(|word| format!("{word} "))
        .collect();
    let arguments: Vec<&str> = words.iter().copied().skip_while(|word| *word != "--").skip(1).collect();
    let mut steps = Vec::new();
    for name in called {
        let inner = if is_named(name, PREPARING_NAMES) && !name.contains("test") {
            vec![Step::new(name, "", node.run_script(name))?]
        } else {
            expanded(node, name, &arguments.join(" "), depth + 1)?
        };
        for step in inner {
            steps.push(Step::new(
                &step.script_name,
                &format!("{}{}", call.context, step.context),
                format!("{variables}{}", step.text),
            )?);
        }
    }
    Some(steps)
}

pub fn is_assignment(word: &str) -> bool {
    !word.starts_with('-') && word.contains('=')
}

/// The script's commands, with those that `|` or `||` joins as one.
fn statements(script: &str) -> Option<Vec<String>> {
    let mut statements: Vec<String> = Vec::new();
    let mut end = 0;
    for command in shell::commands(script) {
        let start = command.words[0].span.start;
        match (script[end..start].trim(), statements.last_mut()) {
            ("|" | "||", Some(last)) => *last += &script[end..command.end()],
            ("" | "&&" | ";", _) => statements.push(script[start..command.end()].into()),
            _ => return None,
        }
        end = command.end();
    }
    Some(statements)
}
