//! Maven, with Surefire.

use super::launcher::{Addition, Launcher, Wanted, function_of};
use super::package::{Package, Recipe};
use super::shell::SimpleCommand;

pub const LAUNCHER: Launcher =
    Launcher { id: "maven", markers: &["pom.xml"], recipe, is_started_by, select_tests, select_files: None };

fn is_started_by(command: &SimpleCommand) -> bool {
    command.starts("mvn") || command.starts("mvnw")
}

/// Failing tests then exit 0, so that any other code is a broken build.
fn recipe(package: &Package<'_>) -> Option<Recipe> {
    if package.ancestors().any(|above| above.text("pom.xml").contains("<module>")) {
        return None;
    }
    let maven = if package.has("mvnw") { "./mvnw" } else { "mvn" };
    let run = format!("{maven} --batch-mode test -Dmaven.test.failure.ignore=true -DtrimStackTrace=false");
    Some(Recipe { report_files: Some("**/target/surefire-reports/TEST-*.xml"), ..Recipe::running(run) })
}

/// The modules that have none of the tests must not fail for it.
fn select_tests(wanted: &Wanted<'_>) -> Option<Addition> {
    let one = |&(class, name): &(&str, &str)| match function_of(name) {
        method if name.starts_with(&format!("{method} ")) || method.is_empty() => class.to_owned(),
        method => format!("{class}#{method}*"),
    };
    let tests = format!("-Dtest={}", wanted.tests.iter().map(one).collect::<Vec<_>>().join(","));
    Some(Addition::at_end([&tests, "-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"]))
}
