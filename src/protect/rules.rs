//! The built-in rules, which are data in `rules.toml`, with a config's additions and exemptions.

use serde::Deserialize;

use super::Patterns;
use super::keys::{KeyRule, Keys};
use super::manifest::Format;
use crate::config::Config;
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
        let scripts = config.commands().flat_map(scripts_in).map(|script| format!("**/{}", literal(&script)));
        let harness = [built_in.harness, scripts.collect(), own_files.to_vec(), protect.harness.clone()].concat();
        let mut manifests = Vec::new();
        for Manifest { files, format, keys, versioned, growing } in built_in.manifest {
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
            not_added: Patterns::new(&built_in.not_added)?,
            listed: Patterns::new(&built_in.listed)?,
            tests: Patterns::new(&[built_in.tests, protect.tests.clone()].concat())?,
            not_tests: Patterns::new(&built_in.not_tests)?,
            exempt: Patterns::new(&protect.exempt)?,
            exempt_keys: exempt_keys.collect::<Result<_>>()?,
            manifests,
        })
    }
}

/// A path as a pattern that matches only itself.
pub(crate) fn literal(path: &str) -> String {
    globset::escape(&path.replace('\\', "/"))
}

/// The files of the repository that a shell command runs as programs.
pub(super) fn scripts_in(command: &str) -> Vec<String> {
    const INTERPRETERS: [&str; 11] =
        ["sh", "bash", "zsh", "python", "python3", "node", "tsx", "ruby", "perl", "pwsh", "source"];
    const PREFIXES: [&str; 7] = ["exec", "env", "time", "npx", "uv", "poetry", "run"];
    let mut scripts = Vec::new();
    for simple in command.split([';', '&', '|', '\n', '(', ')']) {
        let words = shlex::split(simple).unwrap_or_else(|| simple.split_whitespace().map(String::from).collect());
        let mut words = words.iter().skip_while(|word| word.contains('=') || PREFIXES.contains(&word.as_str()));
        let Some(program) = words.next() else { continue };
        let script = match crate::text::last_segment(program) {
            "make" => Some("Makefile"),
            "just" => Some("justfile"),
            name if name == "." || INTERPRETERS.contains(&name) => {
                let mut arguments = words.take_while(|word| !["-m", "-c", "--test"].contains(&word.as_str()));
                arguments.find(|word| !word.starts_with('-') && word.contains(['.', '/'])).map(String::as_str)
            }
            _ => Some(program.as_str()).filter(|program| program.contains('/')),
        };
        let is_in_repository = |script: &&str| !script.starts_with(['/', '~']) && !script.contains(['{', '$', ' ']);
        scripts.extend(
            script
                .filter(is_in_repository)
                .map(|script| script.trim_start_matches("../").trim_start_matches("./").to_owned()),
        );
    }
    scripts.retain(|script| !script.is_empty());
    scripts
}
