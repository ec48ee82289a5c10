//! `init`: a starting config, from the manifests in a repository.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;
use std::io::Write as _;
use std::path::Path;

use crate::problem::IoContext;
use crate::system::files;
use crate::{Problem, Result, text};

const MAX_DEPTH: usize = 4;
const PASSED_OVER: [&str; 9] =
    ["node_modules", "vendor", "target", "test", "tests", "testdata", "fixtures", "examples", "docs"];

/// How one project's tests run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Recipe {
    id: &'static str,
    run: &'static str,
    setup: Option<&'static str>,
    report_files: Option<&'static str>,
    /// A line of TOML comment.
    note: Option<&'static str>,
}

/// `has` says whether the project's folder, or one above it, holds a file.
fn recipe(manifest: &str, content: &str, has: &dyn Fn(&str) -> bool) -> Option<Recipe> {
    let plain = |id, run| Recipe { id, run, setup: None, report_files: None, note: None };
    Some(match manifest {
        "package.json" => {
            let package: serde_json::Value = serde_json::from_str(content).ok()?;
            let script = package["scripts"]["test"].as_str().unwrap_or("");
            let uses = |name: &str| {
                script.contains(name)
                    || ["devDependencies", "dependencies"].iter().any(|list| package[list].get(name).is_some())
            };
            let installs = [
                ("pnpm-lock.yaml", "pnpm install --frozen-lockfile"),
                ("yarn.lock", "yarn install --frozen-lockfile"),
                ("package-lock.json", "npm ci"),
            ];
            let setup = Some(installs.iter().find(|(lock, _)| has(lock)).map_or("npm install", |(_, install)| install));
            let found = match () {
                () if uses("vitest") => plain("vitest", "npx vitest run --reporter=junit --outputFile={report}"),
                () if uses("jest") => plain("jest", "npx jest --ci --json --outputFile={report}"),
                () if uses("mocha-junit-reporter") => {
                    plain("mocha", "npx mocha --reporter mocha-junit-reporter --reporter-options mochaFile={report}")
                }
                () if script.contains("node --test") => {
                    plain("node", "node --test --test-reporter=junit --test-reporter-destination={report}")
                }
                () if script.is_empty()
                    || script.contains("no test specified")
                    || package.get("workspaces").is_some() =>
                {
                    return None;
                }
                () => Recipe {
                    note: Some("Only the exit code decides. Write a report to {report} to tolerate known failures."),
                    ..plain("npm", "npm test")
                },
            };
            Recipe { setup, ..found }
        }
        "pyproject.toml" | "pytest.ini" | "setup.cfg" | "setup.py" | "tox.ini" | "requirements.txt" => Recipe {
            note: Some("Add a `setup` that installs the project's dependencies, unless they are installed already."),
            ..plain("pytest", "python -m pytest --continue-on-collection-errors --junitxml={report}")
        },
        "pom.xml" => Recipe {
            report_files: Some("**/target/surefire-reports/TEST-*.xml"),
            ..plain("maven", "mvn --batch-mode test -Dmaven.test.failure.ignore=true -DtrimStackTrace=false")
        },
        "build.gradle" | "build.gradle.kts" => Recipe {
            report_files: Some("**/build/test-results/**/TEST-*.xml"),
            ..plain("gradle", if has("gradlew") { "./gradlew test --continue" } else { "gradle test --continue" })
        },
        "Cargo.toml" => Recipe {
            report_files: Some("target/nextest/*/junit.xml"),
            note: Some("Needs `[profile.default.junit]` with `path = \"junit.xml\"` in .config/nextest.toml."),
            ..plain("nextest", "cargo nextest run --workspace --no-fail-fast")
        },
        "go.mod" => plain("go", "gotestsum --junitfile {report} -- ./..."),
        _ => return None,
    })
}

/// The marker files of each recipe. A project's own modules and packages are its runner's business.
fn discover(repo: &Path) -> Result<BTreeMap<Recipe, BTreeSet<String>>> {
    let mut walk = ignore::WalkBuilder::new(repo);
    walk.max_depth(Some(MAX_DEPTH))
        .filter_entry(|entry| entry.depth() == 0 || !PASSED_OVER.iter().any(|name| entry.file_name() == *name));
    let mut files: Vec<_> = walk
        .build()
        .flatten()
        .filter(|entry| entry.path().is_file())
        .map(|entry| (entry.depth(), entry.into_path()))
        .collect();
    files.sort();
    let (mut found, mut taken) = (BTreeMap::<_, BTreeSet<_>>::new(), Vec::<(&Path, String)>::new());
    for (_, file) in &files {
        let (folder, name) = (file.parent().unwrap_or(repo), file.file_name().unwrap_or_default().to_string_lossy());
        let content =
            if name == "package.json" { text::decode(&files::read(file)?).into_owned() } else { String::new() };
        let has = |name: &str| {
            folder.ancestors().take_while(|above| above.starts_with(repo)).any(|above| above.join(name).exists())
        };
        let Some(recipe) = recipe(&name, &content, &has) else { continue };
        if !taken
            .iter()
            .any(|(above, id)| id == recipe.id && folder.starts_with(above) && (recipe.id != "go" || folder == *above))
        {
            taken.push((folder, recipe.id.into()));
            found
                .entry(recipe)
                .or_default()
                .insert(file.strip_prefix(repo).unwrap_or(file).to_string_lossy().replace('\\', "/"));
        }
    }
    Ok(found)
}

/// A glob also finds the subprojects that come later. It is used where it finds no stranger today.
fn widened(marker: &str, alike: &BTreeSet<String>, repo: &Path) -> String {
    let Some((folder, name)) = marker.rsplit_once('/') else { return globset::escape(marker) };
    let parent = &folder[..folder.rfind('/').map_or(0, |slash| slash + 1)];
    let mut siblings = std::fs::read_dir(repo.join(parent))
        .into_iter()
        .flatten()
        .flatten()
        .filter(|sibling| sibling.path().join(name).exists());
    match siblings.all(|sibling| alike.contains(&format!("{parent}{}/{name}", sibling.file_name().display()))) {
        true => format!("{}*/{name}", globset::escape(parent)),
        false => globset::escape(marker),
    }
}

fn render(found: &BTreeMap<Recipe, BTreeSet<String>>, repo: &Path) -> String {
    let list = |globs: BTreeSet<String>| toml::Value::from(globs.into_iter().collect::<Vec<_>>()).to_string();
    let globs = |markers: &BTreeSet<String>| {
        markers.iter().map(|marker| widened(marker, markers, repo)).collect::<BTreeSet<_>>()
    };
    let is_monorepo = found.values().flatten().any(|marker| marker.contains('/'));
    let mut text = String::from("# Read by `knownfail gate` and `check-paths`. Every key is in docs/gate.md.\n\n");
    if is_monorepo {
        _ = writeln!(
            text,
            "# Gates run in each of these subprojects that a change touches.\neach = {}\n",
            list(found.values().flat_map(globs).collect())
        );
    }
    text.push_str("# A change to these alone runs no gate.\nungated = [\"/docs/\", \"/*.md\", \"/ledgers/\"]\n");
    let mut ids: Vec<&str> = Vec::new();
    for (recipe, markers) in found {
        ids.push(recipe.id);
        let count = ids.iter().filter(|id| **id == recipe.id).count();
        let id = match (found.len(), count) {
            (1, _) => "test".to_owned(),
            (_, 1) => recipe.id.into(),
            _ => format!("{}-{count}", recipe.id),
        };
        _ = writeln!(text, "\n[gate.{id}]");
        recipe.note.iter().for_each(|note| _ = writeln!(text, "# {note}"));
        if is_monorepo && found.len() > 1 {
            _ = writeln!(text, "each = {}", list(globs(markers)));
        }
        let has_report = recipe.report_files.is_some() || recipe.run.contains("{report}");
        let ledger =
            if found.len() == 1 { "ledgers/{dir}.jsonl".to_owned() } else { format!("ledgers/{{dir}}-{id}.jsonl") };
        let keys = [
            ("setup", recipe.setup),
            ("run", Some(recipe.run)),
            ("report_files", recipe.report_files),
            ("ledger", has_report.then_some(&*ledger)),
        ];
        for (key, value) in keys {
            value.iter().for_each(|value| _ = writeln!(text, "{key} = {}", toml::Value::from(*value)));
        }
    }
    text
}

/// Writes a config for the projects under `repo` to the new file `target`, and returns its text.
///
/// # Errors
/// When no project is found, or `target` exists.
pub fn write_starter_config(repo: &Path, target: &Path) -> Result<String> {
    let found = discover(repo)?;
    if found.is_empty() {
        let remedy = "Name the project's folder with --repo, or write the config by hand: docs/gate.md has an example.";
        return Err(
            Problem::new("found no JavaScript, Python, JVM, Rust or Go project with tests", remedy).at(repo.display())
        );
    }
    if target.exists() {
        return Err(Problem::new(
            "it exists already, and `init` never overwrites",
            "Edit it, or name another file with --config.",
        )
        .at(target.display()));
    }
    let text = render(&found, repo);
    target.parent().map_or(Ok(()), files::create_folder)?;
    std::fs::File::create_new(target)
        .and_then(|mut file| file.write_all(text.as_bytes()))
        .or_cannot("write it", target)?;
    Ok(text)
}
