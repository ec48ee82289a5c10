//! The linters that `init` adds a gate for, where a package has configured them. A linter is one row.

use super::launch::javascript::Dropped::{Flag, Valued};
use super::launch::javascript::{Dropped, NodePackage};
use super::launch::package::{Package, Recipe};
use super::launch::python::PythonPackage;
use super::launch::shell::SimpleCommand;
use crate::model::ReportKind;

/// How the linter is installed and started.
enum Toolchain {
    /// As this dependency of the `package.json`.
    Node(&'static str),
    /// As a module of its own name.
    Python,
    /// As this program, beside this manifest.
    Program { name: &'static str, manifest: &'static str },
}

pub struct Linter {
    pub id: &'static str,
    toolchain: Toolchain,
    /// The starts of the names of its own config files.
    config_files: &'static [&'static str],
    /// Manifests, each with the text that configures it there.
    sections: &'static [(&'static str, &'static str)],
    /// `{files}` stands for what the project's own script gives it, or else for the whole package.
    command: &'static str,
    /// With none, its exit code and output decide.
    report: Option<ReportKind>,
}

/// Flags of a project's script that would rewrite files, keep state or change the output.
const DROPPED_FLAGS: [Dropped; 10] = [
    Flag("--fix"),
    Flag("--write"),
    Flag("-w"),
    Flag("--check"),
    Flag("--list-different"),
    Flag("-l"),
    Flag("--quiet"),
    Flag("--cache"),
    Valued("--format"),
    Valued("--max-warnings"),
];

pub const LINTERS: [Linter; 9] = [
    Linter {
        id: "eslint",
        toolchain: Toolchain::Node("eslint"),
        config_files: &["eslint.config.", ".eslintrc"],
        sections: &[("package.json", "\"eslintConfig\"")],
        command: "eslint --quiet {files}",
        report: None,
    },
    Linter {
        id: "biome",
        toolchain: Toolchain::Node("@biomejs/biome"),
        config_files: &["biome.json"],
        sections: &[],
        command: "biome lint --reporter=github --diagnostic-level=error --max-diagnostics=none .",
        report: None,
    },
    Linter {
        id: "prettier",
        toolchain: Toolchain::Node("prettier"),
        config_files: &[".prettierrc", "prettier.config."],
        sections: &[("package.json", "\"prettier\": {")],
        command: "prettier --list-different {files}",
        report: Some(ReportKind::Lines),
    },
    Linter {
        id: "tsc",
        toolchain: Toolchain::Node("typescript"),
        config_files: &["tsconfig.json"],
        sections: &[],
        command: "tsc --noEmit --pretty false",
        report: Some(ReportKind::Lines),
    },
    Linter {
        id: "ruff",
        toolchain: Toolchain::Python,
        config_files: &["ruff.toml", ".ruff.toml"],
        sections: &[("pyproject.toml", "[tool.ruff")],
        command: "check --no-fix --no-cache --output-format sarif --output-file {report}",
        report: Some(ReportKind::Sarif),
    },
    Linter {
        id: "flake8",
        toolchain: Toolchain::Python,
        config_files: &[".flake8"],
        sections: &[("setup.cfg", "[flake8]"), ("tox.ini", "[flake8]")],
        command: "--extend-exclude .venv .",
        report: Some(ReportKind::Lines),
    },
    // Without `files`, only the project's own command knows what mypy is to check.
    Linter {
        id: "mypy",
        toolchain: Toolchain::Python,
        config_files: &[],
        sections: &[("pyproject.toml", "[tool.mypy]\nfiles"), ("mypy.ini", "\nfiles")],
        command: "--no-pretty --no-error-summary",
        report: None,
    },
    Linter {
        id: "clippy",
        toolchain: Toolchain::Program { name: "cargo-clippy", manifest: "Cargo.toml" },
        config_files: &["clippy.toml", ".clippy.toml"],
        sections: &[("Cargo.toml", "lints.clippy]")],
        command: "cargo clippy --quiet --target-dir {cache}/target --workspace --message-format short",
        report: None,
    },
    Linter {
        id: "golangci-lint",
        toolchain: Toolchain::Program { name: "golangci-lint", manifest: "go.mod" },
        config_files: &[".golangci."],
        sections: &[],
        command: "golangci-lint run --max-issues-per-linter 0 --max-same-issues 0",
        report: None,
    },
];

impl Linter {
    /// Whether its gate checks what a step of a script does. tsc is often run once for each of several projects.
    pub(super) fn stands_in_for(&self, step: &SimpleCommand, package: &Package<'_>) -> bool {
        let names_project = ["-p", "--project", "-b", "--build"].iter().any(|flag| step.has(flag));
        step.starts(self.id) && !names_project && self.recipe(package).is_some()
    }

    pub fn recipe(&self, package: &Package<'_>) -> Option<Recipe> {
        let has_section = self.sections.iter().any(|(file, section)| package.text(file).contains(section));
        if !has_section && !package.has_named(self.config_files) {
            return None;
        }
        let node = NodePackage::new(package);
        let recipe = match self.toolchain {
            Toolchain::Node(name) if node.depends_on(name) => {
                let files = node.arguments_for(name, &DROPPED_FLAGS).unwrap_or(".".into());
                // To Prettier, and not to ESLint, `-c` is `--check`.
                let files = if name == "prettier" { files.trim_start_matches("-c ") } else { &files };
                node.recipe(node.exec(self.command).replace("{files}", files).trim_end().into())
            }
            Toolchain::Python => PythonPackage::new(package).recipe(self.id, self.command),
            Toolchain::Program { name, manifest } if package.has(manifest) && package.project.has_program(name) => {
                Recipe::running(self.command)
            }
            Toolchain::Node(_) | Toolchain::Program { .. } => return None,
        };
        Some(Recipe { report: self.report, ..recipe })
    }
}
