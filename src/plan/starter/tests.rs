use std::collections::{BTreeMap, BTreeSet};

use super::{Tolerance, starter_config};
use crate::formats::config::{Config, Gate};
use crate::model::TestName;
use crate::plan::RunnerCall;
use crate::runners::{Package, Project};

struct Files {
    paths: BTreeSet<String>,
    texts: BTreeMap<&'static str, &'static str>,
}

impl Files {
    fn new(files: &[(&'static str, &'static str)]) -> Self {
        Self { paths: files.iter().map(|(path, _)| path.to_string()).collect(), texts: files.iter().copied().collect() }
    }

    fn gate(&self, id: &str) -> Gate {
        let text = starter_config(self, Tolerance::Base).unwrap();
        let gates = Config::parse("starter", text.as_bytes()).unwrap().gates;
        gates.into_iter().find(|(own, _)| own == id).unwrap_or_else(|| panic!("no {id} in {text}")).1
    }
}

impl Project for Files {
    fn paths(&self) -> &BTreeSet<String> {
        &self.paths
    }

    fn text(&self, path: &str) -> String {
        self.texts.get(path).copied().unwrap_or_default().into()
    }

    fn has_program(&self, _: &str) -> bool {
        true
    }
}

const JEST: &str = r#"{"devDependencies": {"jest": "30"}}"#;

#[test]
fn each_project_is_installed_by_its_own_package_manager() {
    let python = [("pyproject.toml", "[project]\nname = 'shop'"), ("tests/test_tax.py", "")];
    let javascript = [("package.json", JEST)];
    for (project, lock, install) in [
        (&javascript[..], "package-lock.json", "npm ci"),
        (&javascript, "pnpm-lock.yaml", "pnpm install"),
        (&javascript, "yarn.lock", "yarn install"),
        (&javascript, "README", "npm install"),
        (&python, "uv.lock", "uv sync"),
        (&python, "poetry.lock", "poetry install"),
        (&python, "README", "python -m pip install"),
    ] {
        let found = Files::new(&[project, &[(lock, "")]].concat()).gate("test").install.unwrap();
        assert!(found.starts_with(install), "{lock}: {found}");
    }
}

#[test]
fn the_test_script_gives_the_runner_its_variables_arguments_and_build() {
    let manifest = r#"{"scripts": {"build": "tsc", "test": "npm run build && TZ=UTC jest --watch -c unit.js"}}"#;
    let gate = Files::new(&[("package.json", manifest)]).gate("test");
    assert_eq!(gate.run, "TZ=UTC npx jest --ci --json --outputFile={report} -c unit.js");
    assert_eq!(gate.setup.as_deref(), Some("npm run build"));
}

#[test]
fn a_linter_looks_at_the_files_that_the_projects_script_gives_it() {
    let manifest = r#"{"devDependencies": {"jest": "30", "eslint": "9", "prettier": "3"},
        "scripts": {"fix": "prettier -w --write .", "lint": "prettier -c 'docs/**/*.md'"}}"#;
    let project = Files::new(&[("package.json", manifest), (".prettierrc", ""), ("eslint.config.js", "")]);
    assert_eq!(project.gate("prettier").run, "npx prettier --list-different 'docs/**/*.md'");
    assert_eq!(project.gate("eslint").run, "npx eslint --quiet .");
}

#[test]
fn go_rust_and_dotnet_need_only_their_toolchains() {
    for (files, run) in [
        (&[("go.mod", ""), ("tax_test.go", "")][..], "go test -json"),
        (&[("Cargo.toml", "[workspace]"), ("tax/Cargo.toml", "")], "cargo test --workspace"),
        (&[("Shop.sln", ""), ("Tax/Tax.csproj", "Microsoft.NET.Test.Sdk")], "dotnet test Shop.sln --logger trx"),
        (&[("Tax/Tax.csproj", ""), ("Checks/Checks.csproj", "Microsoft.NET.Test.Sdk")], "dotnet test Checks.csproj"),
    ] {
        let found = Files::new(files).gate("test").run;
        assert!(found.starts_with(run), "{found}");
    }
}

#[test]
fn samples_and_dependencies_are_no_packages() {
    let project = Files::new(&[("examples/a/package.json", JEST), ("node_modules/b/package.json", JEST)]);
    assert_eq!(starter_config(&project, Tolerance::Base), None);
}

#[test]
fn a_rerun_narrows_the_users_own_command() {
    let project = Files::new(&[("package.json", r#"{"scripts": {"test": "mocha"}}"#), ("tests/test_a.py", "")]);
    let narrowed = |script: &str, suite: &str, test: &str| {
        let call = RunnerCall::find(script, Package { project: &project, folder: "" })?;
        call.for_tests(&[TestName { suite: suite.into(), test: test.into() }])
    };
    for (script, suite, test, expected) in [
        ("pytest -q | tee log", "tests.test_a.Cart", "test_b[1]", "pytest -q -k test_b tests/test_a.py | tee log"),
        ("npm test", "cart", "adds", r#"npm test -- "--grep=(adds)\\s*"'$'"#),
        ("gradle test -i", "shop.Cart", "adds()", "gradle test --tests shop.Cart.adds -i"),
    ] {
        let words = |script: &str| shlex::split(script);
        assert_eq!(words(&narrowed(script, suite, test).unwrap()), words(expected));
    }
    assert_eq!(narrowed("make check", "cart", "adds"), None);
    assert_eq!(narrowed("jest && pytest", "cart", "adds"), None);
}
