//! Gradle.

use super::launcher::{Addition, Launcher, Place, Wanted, function_of};
use super::package::{Package, Recipe};
use super::shell::SimpleCommand;

pub const LAUNCHER: Launcher = Launcher {
    id: "gradle",
    markers: &["settings.gradle.kts", "settings.gradle", "build.gradle.kts", "build.gradle"],
    recipe,
    is_started_by,
    select_tests,
    select_files: None,
};

fn is_started_by(command: &SimpleCommand) -> bool {
    (command.starts("gradle") || command.starts("gradlew")) && command.has("test")
}

/// A cached result of the `test` task would stand in for a run.
fn recipe(package: &Package<'_>) -> Option<Recipe> {
    if package.ancestors().any(|above| above.has_named(&["settings.gradle"])) {
        return None;
    }
    let gradle = if package.has("gradlew") { "./gradlew" } else { "gradle" };
    let run = format!("{gradle} test --continue --no-build-cache");
    Some(Recipe { report_files: Some("**/build/test-results/**/TEST-*.xml"), ..Recipe::running(run) })
}

/// The report has display names. Only one that ends in `()` is surely a method's.
fn select_tests(wanted: &Wanted<'_>) -> Option<Addition> {
    let filter = |&(class, name): &(&str, &str)| match name.strip_suffix("()") {
        Some(method) if method == function_of(name) => ["--tests".to_owned(), format!("{class}.{method}")],
        _ => ["--tests".to_owned(), class.to_owned()],
    };
    Some(Addition { words: wanted.tests.iter().flat_map(filter).collect(), place: Place::After("test") })
}
