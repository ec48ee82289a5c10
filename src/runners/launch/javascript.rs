//! What the JavaScript runners share: a package with its manifest, and its package manager.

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

/// A flag of the project's script that the gate must not have, or sets itself.
pub enum Dropped {
    Flag(&'static str),
    /// One whose value may be the next word.
    Valued(&'static str),
}

pub struct NodePackage<'a> {
    pub(super) package: Package<'a>,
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

    /// Whether a dependency seems to bring this program, as `dotenv-cli` brings `dotenv`.
    pub(super) fn has_tool(&self, program: &str) -> bool {
        let lists = ["devDependencies", "dependencies"].iter().filter_map(|list| self.manifest[list].as_object());
        lists.flatten().any(|(name, _)| name.contains(program))
    }

    /// Whether the workspace above it names its folder.
    pub fn is_workspace_member(&self) -> bool {
        self.package.ancestors().any(|above| {
            let inside = self.package.folder[above.folder.len()..].trim_start_matches('/');
            let declared = Self::new(&above).manifest["workspaces"].to_string() + &above.text("pnpm-workspace.yaml");
            let patterns = declared.split(|c: char| c.is_whitespace() || "\"',[]".contains(c));
            let mut globs = patterns.filter_map(|pattern| {
                globset::GlobBuilder::new(pattern.trim_start_matches("./")).literal_separator(true).build().ok()
            });
            globs.any(|glob| !glob.glob().contains("**") && glob.compile_matcher().is_match(inside))
        })
    }

    pub(super) fn is_workspace_root(&self) -> bool {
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

    /// A shell command that finds the installed programs, as a script does. It never fetches one.
    pub(super) fn exec_in_shell(&self, command: &str) -> String {
        format!("npm exec -c {}", shell_word(command))
    }

    /// By name, or by a pattern such as `test:*` or pnpm's `/^test:.*/`.
    pub(super) fn scripts_called_by(&self, command: &SimpleCommand) -> Vec<&str> {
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

    /// The arguments that the project's scripts give a program. One that only looks is preferred to one that rewrites.
    pub fn arguments_for(&self, program: &str, dropped: &[Dropped]) -> Option<String> {
        let scripts = self.manifest["scripts"].as_object()?.values().filter_map(Value::as_str);
        let mut calls = Vec::new();
        for script in scripts {
            for command in shell::commands(script).iter().filter(|command| !delegates(command)) {
                if let Some(place) = command.place_of(program) {
                    calls.push(
                        command.words[place + 1..].iter().map(|word| &script[word.span.clone()]).collect::<Vec<_>>(),
                    );
                }
            }
        }
        let call = calls.into_iter().min_by_key(|words| words.contains(&"--write") || words.contains(&"--fix"))?;
        Some(without(&call, dropped))
    }
}

pub(super) fn delegates(command: &SimpleCommand) -> bool {
    let is_manager = SCRIPT_RUNNERS.iter().chain(&DELEGATING[..3]).any(|program| command.starts(program));
    is_manager && DELEGATING.iter().any(|word| command.has(word))
}

pub(super) fn without(arguments: &[&str], dropped: &[Dropped]) -> String {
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
    kept.join(" ")
}

/// For a command such as `npm test -- --json`: the last command of the script, which gets the arguments.
pub fn script_behind(command: &SimpleCommand, package: &Package<'_>) -> Option<SimpleCommand> {
    let node = NodePackage::new(package);
    let name = *node.scripts_called_by(command).first()?;
    shell::commands(node.script(name)?).pop()
}
