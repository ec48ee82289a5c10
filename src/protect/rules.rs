//! The built-in rules, which are data in `rules.toml`, with a config's additions and exemptions.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::Deserialize;

use super::keys::{KeyRule, Keys};
use super::manifest::Format;
use super::{Patterns, commands};
use crate::formats::config::Config;
use crate::{Problem, Result};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BuiltIn {
    harness: Vec<String>,
    not_added: Vec<String>,
    listed: Vec<String>,
    tests: Vec<String>,
    not_tests: Vec<String>,
    manifest: Vec<Manifest>,
    tools: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    files: Vec<String>,
    format: Format,
    keys: Vec<String>,
    #[serde(default)]
    versioned: Vec<String>,
    #[serde(default)]
    growing: Vec<String>,
}

/// What is protected, and how strictly.
#[derive(Debug)]
pub struct Rules {
    pub(super) harness: Patterns,
    /// Files that the test scripts of a `package.json` run.
    pub(super) run_by_scripts: HashSet<String>,
    pub(super) not_added: Patterns,
    pub(super) listed: Patterns,
    pub(super) tests: Patterns,
    pub(super) not_tests: Patterns,
    pub(super) exempt: Patterns,
    pub(super) manifests: Vec<(Patterns, KeyRule)>,
    pub(super) exempt_keys: Vec<(Patterns, Keys)>,
}

impl Rules {
    /// The built-in rules with those of `config`. `own_files` are further patterns for the harness.
    ///
    /// # Errors
    /// When one of the config's patterns is malformed, or names keys in a file of an unknown format.
    pub fn new(config: &Config, own_files: &[String]) -> Result<Self> {
        let built_in: BuiltIn = toml::from_str(include_str!("rules.toml")).expect("the built-in rules are tested");
        let protect = &config.protect;
        let files = config
            .commands()
            .flat_map(commands::files_in)
            .map(|file| file.trim_start_matches("../").trim_start_matches("./").to_owned());
        let settings = built_in
            .tools
            .into_iter()
            .filter(|(tool, _)| config.commands().any(|command| commands::uses(command, tool)));
        let named = files
            .filter(|file| !file.is_empty())
            .map(|file| format!("**/{}", literal(&file)))
            .chain(settings.flat_map(|(_, files)| files));
        let harness = [built_in.harness, named.collect(), own_files.to_vec(), protect.harness.clone()].concat();
        let scripts: Vec<String> =
            config.commands().flat_map(commands::package_scripts_in).map(|name| format!("scripts.{name}")).collect();
        let mut manifests = Vec::new();
        for Manifest { files, format, mut keys, versioned, growing } in built_in.manifest {
            keys.extend(scripts.iter().filter(|_| format == Format::Json).cloned());
            manifests.push((
                Patterns::new(&files)?,
                KeyRule { format, keys: Keys(keys), versioned: Keys(versioned), growing: Keys(growing) },
            ));
        }
        for (file, keys) in &protect.keys {
            let format = Format::of(file).ok_or_else(|| {
                Problem::new(
                    format!("[protect.keys] cannot read keys in {file}"),
                    "Name a JSON, TOML, INI or XML file, or list it under `harness`.",
                )
            })?;
            manifests.push((
                Patterns::new(&[file])?,
                KeyRule { format, keys: Keys(keys.clone()), versioned: Keys::default(), growing: Keys::default() },
            ));
        }
        let exempt_keys =
            protect.exempt_keys.iter().map(|(file, keys)| Ok((Patterns::new(&[file])?, Keys(keys.clone()))));
        Ok(Self {
            harness: Patterns::new(&harness)?,
            run_by_scripts: HashSet::default(),
            not_added: Patterns::new(&built_in.not_added)?,
            listed: Patterns::new(&built_in.listed)?,
            tests: Patterns::new(&[built_in.tests, protect.tests.clone()].concat())?,
            not_tests: Patterns::new(&built_in.not_tests)?,
            exempt: Patterns::new(&protect.exempt)?,
            exempt_keys: exempt_keys.collect::<Result<_>>()?,
            manifests,
        })
    }

    /// Whether the file is a test, or belongs to the tests.
    pub fn is_test(&self, path: &str) -> bool {
        self.tests.matches(path) && !self.not_tests.matches_entry(path, false)
    }

    /// Adds to the harness the files that the guarded scripts of the base's `package.json` in `folder` run.
    pub fn follow_scripts(&mut self, folder: &str, package: &[u8]) {
        let Ok(leaves) = Format::Json.leaves(&crate::text::decode(package)) else { return };
        for (_, rule) in self.manifests.iter().filter(|(files, _)| files.matches_entry("package.json", false)) {
            let scripts = rule.called_scripts(&leaves).into_iter().filter_map(|path| leaves[path].as_str());
            let files =
                scripts.flat_map(commands::files_in).map(|file| format!("{folder}{}", file.trim_start_matches("./")));
            // A script that is itself a test may grow, as any test may.
            self.run_by_scripts.extend(files.filter(|file| !self.tests.matches(file)));
        }
    }
}

/// A path as a pattern that matches only itself.
pub(crate) fn literal(path: &str) -> String {
    globset::escape(&path.replace('\\', "/"))
}
