//! Follows commands through the base's scripts and Makefiles, to all that they depend on.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::commands::{self, Step};
use super::make::{self, Makefile};
use crate::Result;
use crate::model::Change;
use crate::protect::syntax::Language;
use crate::protect::trees::{Side, Trees};
use crate::protect::{path, wildcard};

/// The scripts of a package that run with its tests, whoever starts those.
const TEST_SCRIPTS: &str = "npm run test* install prepare";
/// A command may run the product too. That is no script.
const PRODUCT_FOLDERS: [&str; 6] = ["src", "lib", "examples", "example", "cmd", "dist"];

/// A folder or file with one of these words in its name is there to build or test the product.
const TOOLING_WORDS: &str = "script scripts ci github gitlab circleci tool tools hack build dev test tests testing \
    check checks lint verify run runtests env setup common util utils helper helpers";

/// Where a command stands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Caller {
    /// A job, a gate, a manifest or a Makefile.
    Definition,
    /// A script file, which may well load or run the code under test.
    Script,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Command {
    /// Where it runs.
    pub folder: String,
    pub text: String,
}

#[derive(Default)]
pub struct Reach {
    followed: BTreeSet<(Command, Caller)>,
    files: BTreeSet<String>,
    /// By the path of their manifest.
    scripts: BTreeMap<String, BTreeSet<String>>,
    /// By the folder of their Makefile.
    targets: BTreeMap<String, BTreeSet<String>>,
}

impl Reach {
    pub fn of(commands: Vec<Command>, trees: &dyn Trees) -> Result<Self> {
        Self::default().with(commands, trees)
    }

    /// A gate may run in any subproject, so its commands are followed from each folder above a change.
    pub fn of_gates(commands: &[String], changes: &[&Change], trees: &dyn Trees) -> Result<Self> {
        Self::of(commands.iter().flat_map(|text| in_changed_folders(text, changes)).collect(), trees)
    }

    /// Adds the commands of the jobs that test, and the test scripts of each package above a change.
    pub fn with_tests(self, of_jobs: &[Command], changes: &[&Change], trees: &dyn Trees) -> Result<Self> {
        self.with([of_jobs, &in_changed_folders(TEST_SCRIPTS, changes)].concat(), trees)
    }

    fn with(mut self, commands: Vec<Command>, trees: &dyn Trees) -> Result<Self> {
        let mut pending: Vec<_> = commands.into_iter().map(|command| (command, Caller::Definition)).collect();
        while let Some((command, caller)) = pending.pop() {
            if !self.followed.insert((command.clone(), caller)) {
                continue;
            }
            let mut folders = vec![command.folder];
            for step in commands::steps(&command.text) {
                if let Step::Enter(folder) = &step {
                    // A `cd` may end with its subshell, so the first folder stays in play.
                    folders = vec![folders[0].clone(), path::join(&folders[folders.len() - 1], folder)];
                }
                for folder in &folders {
                    let inner_caller = if let Step::File(_) = step { Caller::Script } else { Caller::Definition };
                    pending.extend(
                        self.take(&step, folder, caller, trees)?.into_iter().map(|inner| (inner, inner_caller)),
                    );
                }
            }
        }
        Ok(self)
    }

    /// Notes what a step depends on, and gives the commands within that.
    fn take(&mut self, step: &Step, folder: &str, caller: Caller, trees: &dyn Trees) -> Result<Vec<Command>> {
        let (folder, texts) = match step {
            Step::Enter(_) => return Ok(Vec::new()),
            Step::File(file) if caller == Caller::Script && !is_tooling(&path::join(folder, file)) => {
                return Ok(Vec::new());
            }
            Step::File(file) => (folder.to_owned(), self.take_file(&path::join(folder, file), trees)?),
            Step::Script(name) => (folder.to_owned(), self.take_script(name, folder, trees)?),
            Step::Make { folder: inner, target } => {
                let folder = path::join(folder, inner);
                let recipes = self.take_target(target, &folder, trees)?;
                (folder, recipes)
            }
        };
        Ok(texts.into_iter().map(|text| Command { folder: folder.clone(), text }).collect())
    }

    fn take_file(&mut self, file: &str, trees: &dyn Trees) -> Result<Vec<String>> {
        let is_code = Language::of(file).is_some();
        let is_product = is_code && path::folder(file).split('/').any(|folder| PRODUCT_FOLDERS.contains(&folder));
        if is_product || !self.files.insert(file.into()) || is_code {
            return Ok(Vec::new());
        }
        Ok(trees.text_at(Side::Base, file)?.into_iter().filter(|text| !text.contains('\0')).collect())
    }

    fn take_script(&mut self, pattern: &str, folder: &str, trees: &dyn Trees) -> Result<Vec<String>> {
        let mut texts = Vec::new();
        for manifest in ["package.json", "composer.json"].map(|name| path::join(folder, name)) {
            let Some(text) = trees.text_at(Side::Base, &manifest)? else { continue };
            let parsed: Value = serde_json::from_str(&text).unwrap_or_default();
            // npm runs a script with its `pre` and `post`, which may yet be added.
            let patterns = ["", "pre", "post"].map(|prefix| format!("{prefix}{pattern}"));
            let scripts = parsed["scripts"].as_object().into_iter().flatten();
            let called: Vec<&Value> =
                scripts.filter(|(name, _)| wildcard::any(&patterns, name)).map(|(_, text)| text).collect();
            if !called.is_empty() {
                self.scripts.entry(manifest).or_default().extend(patterns);
            }
            let lines = called
                .into_iter()
                .flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
            texts.extend(lines.filter_map(Value::as_str).map(String::from));
        }
        Ok(texts)
    }

    fn take_target(&mut self, target: &str, folder: &str, trees: &dyn Trees) -> Result<Vec<String>> {
        for name in make::FILE_NAMES {
            if let Some(text) = trees.text_at(Side::Base, &path::join(folder, name))? {
                self.targets.entry(folder.into()).or_default().insert(target.into());
                let makefile = Makefile::parse(&text);
                self.files.extend(makefile.includes().map(|file| path::join(folder, file)));
                return Ok(makefile.recipes(target));
            }
        }
        Ok(Vec::new())
    }

    /// Every command that was reached.
    pub fn commands(&self) -> Vec<&str> {
        self.followed.iter().map(|(command, _)| command.text.as_str()).collect()
    }

    pub fn runs(&self, file: &str) -> bool {
        self.files.contains(file)
    }

    /// The names and patterns of the scripts that are called in a manifest.
    pub fn scripts_of(&self, manifest: &str) -> Vec<&str> {
        self.scripts.get(manifest).into_iter().flatten().map(String::as_str).collect()
    }

    /// The targets that are called, if the file is a Makefile.
    pub fn targets_of(&self, file: &str) -> Vec<&str> {
        if !make::FILE_NAMES.contains(&path::name(file)) {
            return Vec::new();
        }
        self.targets.get(path::folder(file)).into_iter().flatten().map(String::as_str).collect()
    }
}

fn is_tooling(file: &str) -> bool {
    file.split(['/', '.', '-', '_'])
        .any(|word| TOOLING_WORDS.split_whitespace().any(|known| known.eq_ignore_ascii_case(word)))
}

fn in_changed_folders(text: &str, changes: &[&Change]) -> Vec<Command> {
    let folders: BTreeSet<&str> = changes.iter().flat_map(|change| path::ancestors(&change.path)).collect();
    folders.into_iter().map(|folder| Command { folder: folder.into(), text: text.into() }).collect()
}
