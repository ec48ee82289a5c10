//! What the JavaScript runners share: the package manager, and the `test` script that says how they are started.

use serde_json::Value;

use super::package::{Package, Recipe};
use super::shell::{self, SimpleCommand};
use crate::text::shell_word;

pub const MARKERS: &[&str] = &["package.json"];

struct Manager {
    lock_files: &'static [&'static str],
    install: &'static str,
    /// What goes ahead of an installed program, and of a script's name.
    exec: &'static str,
    run: &'static str,
}

const NPM: Manager = Manager {
    lock_files: &["package-lock.json", "npm-shrinkwrap.json"],
    install: "npm ci --no-audit --no-fund",
    exec: "npx",
    run: "npm run",
};
const NPM_WITHOUT_LOCK: Manager = Manager { install: "npm install --no-audit --no-fund --no-package-lock", ..NPM };
const MANAGERS: [Manager; 4] = [
    Manager {
        lock_files: &["pnpm-lock.yaml"],
        install: "pnpm install --frozen-lockfile",
        exec: "pnpm exec",
        run: "pnpm run",
    },
    Manager {
        lock_files: &["yarn.lock"],
        install: "yarn install --frozen-lockfile",
        exec: "yarn run",
        run: "yarn run",
    },
    Manager {
        lock_files: &["bun.lock", "bun.lockb"],
        install: "bun install --frozen-lockfile",
        exec: "bunx",
        run: "bun run",
    },
    NPM,
];

/// These run the scripts that they are given by name.
const SCRIPT_RUNNERS: [&str; 8] = ["npm", "pnpm", "yarn", "bun", "run-s", "run-p", "npm-run-all", "concurrently"];
/// With one of these, a script runs other packages' scripts and not its own package's.
const DELEGATING: [&str; 9] =
    ["turbo", "lerna", "nx", "-r", "--recursive", "--workspaces", "-ws", "workspaces", "--filter"];
const MOST_NESTED_SCRIPTS: usize = 4;

/// A flag of the project's script that the gate must not have, or sets itself.
pub enum Dropped {
    Flag(&'static str),
    /// One whose value may be the next word.
    Valued(&'static str),
}

/// One command of a script, after the scripts that it calls are put in their place.
struct Step {
    script_name: String,
    command: SimpleCommand,
}

pub struct NodePackage<'a> {
    package: Package<'a>,
    manifest: Value,
}

impl<'a> NodePackage<'a> {
    pub fn new(package: &Package<'a>) -> Self {
        Self { package: *package, manifest: serde_json::from_str(&package.text("package.json")).unwrap_or_default() }
    }

    pub fn script(&self, name: &str) -> Option<&str> {
        self.manifest["scripts"][name].as_str()
    }

    pub fn has_key(&self, key: &str) -> bool {
        self.manifest.get(key).is_some()
    }

    pub fn depends_on(&self, name: &str) -> bool {
        ["devDependencies", "dependencies"].iter().any(|list| self.manifest[list].get(name).is_some())
    }

    fn is_workspace_root(&self) -> bool {
        self.has_key("workspaces") || self.package.has("pnpm-workspace.yaml")
    }

    /// The folder in which dependencies are installed, and the manager that does it.
    fn home(&self) -> (Package<'a>, &'static Manager) {
        for folder in self.package.and_ancestors() {
            let is_own = folder.folder == self.package.folder || Self::new(&folder).is_workspace_root();
            let locked = MANAGERS.iter().find(|manager| manager.lock_files.iter().any(|lock| folder.has(lock)));
            if let (true, Some(manager)) = (is_own, locked) {
                return (folder, manager);
            }
        }
        let workspace = self.package.ancestors().find(|folder| Self::new(folder).is_workspace_root());
        (workspace.unwrap_or(self.package), &NPM_WITHOUT_LOCK)
    }

    /// A recipe that installs the package's dependencies, and then runs `command`.
    pub fn recipe(&self, command: String) -> Recipe {
        let (home, manager) = self.home();
        let has_dependencies = ["dependencies", "devDependencies"].iter().any(|list| self.has_key(list));
        let needs_install = has_dependencies || Self::new(&home).is_workspace_root();
        let install = if needs_install { Some(self.package.command_in(&home, manager.install)) } else { None };
        Recipe { install, ..Recipe::running(command) }
    }

    pub fn exec(&self, command: &str) -> String {
        format!("{} {command}", self.home().1.exec)
    }

    pub fn run_script(&self, name: &str) -> String {
        format!("{} {}", self.home().1.run, shell_word(name))
    }

    fn steps(&self, name: &str, depth: usize) -> Vec<Step> {
        let mut steps = Vec::new();
        for name in [format!("pre{name}"), name.into()] {
            for command in shell::commands(self.script(&name).unwrap_or("")) {
                let called = if depth < MOST_NESTED_SCRIPTS { self.scripts_called_by(&command) } else { Vec::new() };
                if called.is_empty() {
                    steps.push(Step { script_name: name.clone(), command });
                }
                steps.extend(called.iter().flat_map(|inner| self.steps(inner, depth + 1)));
            }
        }
        steps
    }

    /// By name, or by a pattern such as `test:*` or pnpm's `/^test:.*/`.
    fn scripts_called_by(&self, command: &SimpleCommand) -> Vec<&str> {
        if !SCRIPT_RUNNERS.iter().any(|runner| command.starts(runner)) || delegates(command) {
            return Vec::new();
        }
        let names = || self.manifest["scripts"].as_object().into_iter().flatten().map(|(name, _)| name.as_str());
        let matching = |word: &str| -> Vec<&str> {
            let word = word.trim_start_matches("npm:").trim_matches(['/', '^']);
            match word.strip_suffix('*').map(|start| start.trim_end_matches(['.', '*'])) {
                Some(start) => names().filter(|name| name.starts_with(start)).collect(),
                None => names().filter(|name| *name == word).collect(),
            }
        };
        command.words.iter().flat_map(|word| matching(&word.text)).collect()
    }

    /// Whether its `test` script does work of its own.
    pub fn has_test_script(&self) -> bool {
        let is_real = self.script("test").is_some_and(|script| !script.contains("no test specified"));
        is_real && !self.steps("test", 0).iter().any(|step| delegates(&step.command))
    }

    pub fn tests_with(&self, is_runner: fn(&SimpleCommand) -> bool) -> bool {
        self.steps("test", 0).iter().any(|step| is_runner(&step.command))
    }

    /// Whether the `test` script starts the runner, or there is none and nothing else would run its tests.
    pub fn uses(&self, runner: &str, is_runner: fn(&SimpleCommand) -> bool) -> bool {
        let is_covered_above = self.package.ancestors().any(|above| Self::new(&above).has_test_script());
        let is_only_installed = self.script("test").is_none() && !self.is_workspace_root() && !is_covered_above;
        self.tests_with(is_runner) || (is_only_installed && self.depends_on(runner))
    }

    /// The recipe of a runner, with the variables, arguments and builds that the `test` script gives it.
    ///
    /// `program` is the word of the script after which `ours` go.
    pub fn runner_recipe(&self, program: &str, ours: &str, dropped: &[Dropped]) -> Recipe {
        let steps = self.steps("test", 0);
        let calls: Vec<&Step> = steps.iter().filter(|step| step.command.starts(program)).collect();
        // Several calls each run a part of the tests, and the runner's defaults run them all.
        let mut words: Vec<&str> = match calls[..] {
            [only] => only.command.words.iter().map(|word| word.text.as_str()).collect(),
            _ => vec![program],
        };
        let place = if let [only] = calls[..] { only.command.place_of(program).unwrap_or(0) } else { 0 };
        let arguments = without(&words.split_off(place + 1), dropped);
        let (variables, starter) = variables_and_starter(&words);
        let started = if starter.starts_with("node ") { starter } else { self.exec(&starter) };
        let parts = [variables, started, ours.into(), arguments];
        let command = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ");
        Recipe { setup: self.builds(&steps, program), ..self.recipe(command) }
    }

    /// The arguments that the project's scripts give a program. One that only looks is preferred to one that rewrites.
    pub fn arguments_for(&self, program: &str, dropped: &[Dropped]) -> Option<String> {
        let scripts = self.manifest["scripts"].as_object()?.values().filter_map(Value::as_str);
        let calls = scripts.flat_map(shell::commands).filter(|command| command.starts(program) && !delegates(command));
        let call = calls.min_by_key(|call| call.has("--write") || call.has("--fix"))?;
        let words: Vec<&str> =
            call.words.iter().skip(call.place_of(program)? + 1).map(|word| word.text.as_str()).collect();
        Some(without(&words, dropped))
    }

    /// The builds that the `test` script makes before it starts the runner.
    fn builds(&self, steps: &[Step], program: &str) -> Option<String> {
        let mut builds: Vec<String> = Vec::new();
        for step in steps.iter().take_while(|step| !step.command.starts(program)) {
            let is_named_so = ["build", "compile", "generate"].iter().any(|word| step.script_name.contains(word));
            let emits =
                step.command.starts("tsc") && !step.command.has("--noEmit") && !step.script_name.contains("type");
            if is_named_so || step.script_name == "pretest" && emits {
                builds.push(self.run_script(&step.script_name));
            } else if emits {
                builds.push(self.exec(&joined(step.command.words.iter().map(|word| word.text.as_str()))));
            }
        }
        builds.dedup();
        if builds.is_empty() { None } else { Some(builds.join(" && ")) }
    }
}

fn delegates(command: &SimpleCommand) -> bool {
    let is_manager = SCRIPT_RUNNERS.iter().chain(&DELEGATING[..3]).any(|program| command.starts(program));
    is_manager && DELEGATING.iter().any(|word| command.has(word))
}

/// A glob stays bare, as in the script, where the shell expands it.
fn joined<'w>(words: impl Iterator<Item = &'w str>) -> String {
    let is_bare =
        |word: &str| word.chars().all(|c| c.is_alphanumeric() || "-_=./:@*,".contains(c)) && !word.contains("**");
    words.map(|word| if is_bare(word) { word.into() } else { shell_word(word) }).collect::<Vec<_>>().join(" ")
}

/// Of the words up to the runner: the `NAME=value` ones, and what starts it. Coverage wrappers are left out.
fn variables_and_starter(words: &[&str]) -> (String, String) {
    let assignments = words.iter().filter(|word| !word.starts_with('-')).filter_map(|word| word.split_once('='));
    let variables: Vec<String> = assignments.map(|(name, value)| format!("{name}={}", shell_word(value))).collect();
    let start = words.iter().position(|word| ["node", "tsx"].contains(word)).unwrap_or(words.len() - 1);
    (variables.join(" "), joined(words[start..].iter().copied()))
}

fn without(arguments: &[&str], dropped: &[Dropped]) -> String {
    let mut kept = Vec::new();
    let mut arguments = arguments.iter().copied();
    while let Some(argument) = arguments.next() {
        let name = argument.split(['=', '.']).next().unwrap_or(argument);
        match dropped.iter().find(|(Dropped::Flag(flag) | Dropped::Valued(flag))| *flag == name) {
            None => kept.push(argument),
            Some(Dropped::Valued(_)) if !argument.contains('=') => _ = arguments.next(),
            Some(_) => {}
        }
    }
    joined(kept.into_iter())
}

/// For a command such as `npm test -- --json`: the last command of the script, which gets the arguments.
pub fn script_behind(command: &SimpleCommand, package: &Package<'_>) -> Option<SimpleCommand> {
    let node = NodePackage::new(package);
    let name = *node.scripts_called_by(command).first()?;
    shell::commands(node.script(name)?).pop()
}
