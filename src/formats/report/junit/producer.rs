//! Every rule that is particular to one producer of JUnit XML, each with its reason.

use std::borrow::Cow;

use super::element::{Case, Error, Suite};
use crate::Result;
use crate::model::{Draft, Outcome, Repeats, UNNAMED_TODO, WHOLE_RUN, root};

/// Failing cases with these names stand for a hook or a load error, and vanish once it is mended.
const HOOK_NAMES: [&str; 14] = [
    "(unnamed)",           // bun
    "(unhandled error)",   // bun
    "TestMain",            // gotestsum
    "[build failed]",      // go-junit-report
    "[setup failed]",      // go-junit-report
    "initializationError", // JUnit
    "executionError",      // Gradle
    "classMethod",         // Gradle
    "setUpBeforeClass",    // PHPUnit
    "tearDownAfterClass",  // PHPUnit
    "setUpClass",          // unittest
    "tearDownClass",       // unittest
    "setUpModule",         // unittest
    "tearDownModule",      // unittest
];
/// Suites that Vitest and GoogleTest make up for errors outside any test.
const RUN_SUITES: [&str; 2] = ["vitest unhandled errors", "NonTestSuiteFailure"];
const JEST_HOOK_FAILURE: &str = "Test execution failure: could be caused by test hooks";
const JEST_LOAD_FAILURE: &str = "Test suite failed to run";
const JEST_JUNIT_HINT: &str = "jest-junit leaves out a test file that cannot load. To see such errors, run Jest with \
    JEST_JUNIT_REPORT_TEST_SUITE_ERRORS=true, or let `knownfail check REPORT -- COMMAND` run it.";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Producer {
    Pytest,
    Gotestsum,
    JestJunit,
    Vitest,
    Bun,
    Playwright,
    Other,
}

pub(super) struct Identity<'a> {
    pub suite: &'a str,
    pub title_at: usize,
    /// If it failed, this is an error of the suite and not a test.
    pub is_suites_own: bool,
}

pub(super) fn enclosing(suites: &[Suite]) -> Option<&str> {
    suites.iter().rfind(|suite| !suite.is_list && !suite.name.is_empty()).map(|suite| suite.name.as_str())
}

pub(super) fn file_of<'a>(case: &'a Case, suites: &'a [Suite]) -> Option<&'a str> {
    let files = std::iter::once(&case.file).chain(suites.iter().rev().map(|suite| &suite.file));
    files.map(String::as_str).find(|file| !file.is_empty())
}

impl Producer {
    pub fn see_suite(&mut self, suite: &Suite, is_root: bool) {
        *self = match suite.name.as_str() {
            "pytest" | "pytest tests" => Self::Pytest,
            "jest tests" if is_root => Self::JestJunit,
            "vitest tests" if is_root => Self::Vitest,
            "bun test" if is_root => Self::Bun,
            "" if is_root && suite.is_list && suite.has_id => Self::Playwright,
            _ => *self,
        }
    }

    /// go-junit-report names the Go version too, but adds a host name, and never reruns.
    pub fn see_property(&mut self, key: &str, value: &str, suites: &[Suite]) {
        if (key, value) == ("name", "go.version") && suites.last().is_some_and(|suite| suite.host.is_none()) {
            *self = Self::Gotestsum;
        }
    }

    /// pytest and Go give every test its own name, so a repeated one is another attempt.
    pub fn repeats(self) -> Repeats {
        match self {
            Self::Pytest => Repeats::UnmarkedAttempts,
            Self::Gotestsum => Repeats::Reruns,
            _ => Repeats::Distinct,
        }
    }

    /// pytest leaves a nameless case for the test that was running when it was stopped.
    pub fn marks_interruption(self, case: &Case) -> bool {
        self == Self::Pytest && case.name.is_empty() && case.class.is_empty() && !case.failed()
    }

    /// Writes the test's full name into `name`, and says where it belongs.
    pub fn identify<'a>(self, case: &'a Case, suites: &'a [Suite], name: &mut String) -> Identity<'a> {
        name.clear();
        let (own, class, group) = (case.name.trim(), case.class.trim(), enclosing(suites));
        let file = file_of(case, suites);
        let whole = |suite| Identity { suite, title_at: 0, is_suites_own: true };
        if case.failed() && group.is_some_and(|group| RUN_SUITES.contains(&group)) {
            return whole(WHOLE_RUN);
        }
        // These name the file or module that did not load, in place of a test.
        let is_module = self == Self::Pytest && class.is_empty() && (case.failed() || case.skipped);
        if is_module || class == JEST_LOAD_FAILURE || class == "unittest.loader._FailedTest" {
            return whole(own);
        }
        if self == Self::Bun || (class == "test" && self == Self::Other) {
            return identify_by_nesting(case, suites, name);
        }
        // Mocha's class is the bare title; jest-junit's and CTest's repeat the name.
        let class_is_title = own.strip_suffix(class).is_some_and(|groups| groups.is_empty() || groups.ends_with(' '));
        let real_class = Some(class).filter(|class| !class.is_empty() && !class_is_title);
        // pytest names the file only with `junit_family=xunit1`, which must not rename every test.
        let file = file.filter(|_| self != Self::Pytest);
        let suite = file.or(real_class).or(group).unwrap_or(WHOLE_RUN);
        // Surefire and Vitest name a case after its class or file when that fails as a whole.
        if case.failed() && (own.is_empty() || (own == class && Some(own) == group)) {
            return whole(suite);
        }
        // Playwright runs each test once for every project, which it gives as the host name.
        if let Some(project) = suites.last().and_then(|suite| suite.host.as_deref())
            && self == Self::Playwright
            && !project.is_empty()
            && !own.starts_with('[')
        {
            name.extend(["[", project, "] › "]);
        }
        if let Some(class) =
            real_class.filter(|class| file.is_some_and(|file| file != *class) && !own.starts_with(class))
        {
            name.extend([class, " > "]);
        }
        let hook = if case.failed() { hook_name(own, class, group) } else { None };
        let title_at = match hook {
            Some(_) => 0,
            None if class_is_title && !class.is_empty() && own != class => own.len() - class.len(),
            None if class_is_title && !class.is_empty() => own
                .strip_prefix(group.unwrap_or(""))
                .and_then(|rest| rest.strip_prefix(' '))
                .map_or(0, |title| own.len() - title.len()),
            None => self.title_start(own),
        };
        let title_at = name.len() + title_at;
        name.push_str(hook.unwrap_or(own));
        Identity { suite, title_at, is_suites_own: hook.is_some() }
    }

    /// Where the last title starts in a name that holds its groups. Parameters may hold anything.
    fn title_start(self, name: &str) -> usize {
        if memchr::memchr3(b'>', b':', "›".as_bytes()[0], name.as_bytes()).is_none() && self != Self::Gotestsum {
            return 0;
        }
        let groups = if name.ends_with(']') { name.split('[').next().unwrap_or(name) } else { name };
        let separators: &[&str] = if self == Self::Gotestsum { &["/"] } else { &[" > ", " › ", "::"] };
        let start = separators.iter().find_map(|mark| Some(groups.rfind(mark)? + mark.len())).unwrap_or(0);
        // A row number is no title: any table has one.
        if name[start..].starts_with('#') || name[start..].starts_with("case_") { 0 } else { start }
    }

    /// A Go package that does not compile has no suite. Only the root's count of errors shows it.
    pub fn unlisted_errors(self, suite: &Suite) -> Option<Vec<Error>> {
        let error =
            |_| Error { summary: "a package did not build, or `go test` reported an error".into(), ..Error::default() };
        (self == Self::Gotestsum && suite.is_list && suite.claimed_errors > 0)
            .then(|| (0..suite.claimed_errors.min(100)).map(error).collect())
    }

    /// Mends outcomes that the producer is known to write wrongly, once a suite is complete.
    pub fn correct(self, suite: &Suite, draft: &mut Draft) -> Result<()> {
        let (tests, Some(block)) = (suite.first_test..draft.len(), suite.block) else { return Ok(()) };
        match self {
            // A todo is written as a pass, and shows only in being left out of the count.
            Self::JestJunit => {
                draft.absence_hint = Some(JEST_JUNIT_HINT);
                let listed = tests.filter(|&test| draft.outcome(test) != Outcome::Broken).count();
                let name = draft.last_suite().to_owned();
                for _ in suite.claimed_tests.unwrap_or(listed)..listed {
                    draft.push(block, &name, (UNNAMED_TODO, 0), Outcome::Skipped, None)?;
                }
            }
            Self::Vitest => {
                // `--bail` writes the tests that never ran as passes that took no time at all.
                for test in tests.clone().rev().take(if suite.has_precise_times { suite.instant_passes } else { 0 }) {
                    draft.correct(test, Outcome::Skipped);
                }
                // A hook's failure is a case that is named after its `describe` block.
                if suite.evidence > 0 {
                    let groups_of =
                        |test| draft.name(test).match_indices(" > ").take(32).map(move |(end, _)| (test, end));
                    let groups: foldhash::HashSet<&str> =
                        tests.clone().flat_map(groups_of).map(|(test, end)| &draft.name(test)[..end]).collect();
                    let is_hook = |&test: &usize| draft.outcome(test).failed() && groups.contains(draft.name(test));
                    for test in tests.filter(is_hook).collect::<Vec<_>>() {
                        draft.correct(test, Outcome::Broken);
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// node:test and bun give a case its bare title, and nest a suite for each `describe`.
fn identify_by_nesting<'a>(case: &'a Case, suites: &'a [Suite], name: &mut String) -> Identity<'a> {
    let file = file_of(case, suites);
    let groups =
        || suites.iter().filter(|suite| !suite.is_list && Some(&*suite.name) != file).map(|suite| &*suite.name);
    // node:test lists a file as a test when it fails outside its tests, or has none.
    let names_script = root::is_file(&case.name) && ["js", "ts"].iter().any(|end| case.name.ends_with(end));
    let is_own_file = file.map_or(root::is_absolute(&case.name), |file| file.ends_with(&case.name));
    if groups().next().is_none() && names_script && is_own_file {
        return Identity { suite: file.unwrap_or(&case.name), title_at: 0, is_suites_own: true };
    }
    for group in groups().skip(usize::from(file.is_none())) {
        name.extend([group, " > "]);
    }
    let title_at = name.len();
    name.push_str(&case.name);
    let suite = file.or(groups().next()).unwrap_or("(top level)");
    Identity { suite, title_at, is_suites_own: HOOK_NAMES.contains(&case.name.as_str()) }
}

/// The lasting name of a failing case that stands for a hook.
fn hook_name<'a>(name: &'a str, class: &str, group: Option<&'a str>) -> Option<&'a str> {
    // Mocha adds the test that the hook ran for, which changes as tests are added.
    if let Some(at) = ["all\" hook", "each\" hook"].iter().find_map(|mark| Some(name.find(mark)? + mark.len())) {
        return Some(&name[..at]);
    }
    // PHPUnit, for a data provider that throws.
    if class.is_empty() && matches!(name, "Error" | "Warning") {
        return group;
    }
    (name.starts_with(JEST_HOOK_FAILURE) || HOOK_NAMES.contains(&name.split(" (").next().unwrap_or(name)))
        .then_some(name)
}

/// CTest counts these as failed, and writes them as skipped.
pub(super) fn is_failure_written_as_skip(skip: &Error) -> bool {
    ["Unable to find executable", "Required Files Missing", "Fixture dependency failed"]
        .contains(&skip.summary.as_str())
}

/// node:test gives its totals only in comments: `<!-- fail 2 -->`.
pub(super) fn failures_in_comment(comment: &str) -> Option<usize> {
    comment.trim().strip_prefix("fail ")?.parse().ok()
}

/// node:test gives an error that comes after its test has ended only as a comment.
pub(super) fn error_in_comment(comment: &str) -> Option<Error> {
    let (_, account) = comment.split_once("generated asynchronous activity after the test ended")?;
    let error = account
        .split_once("the error \"")
        .and_then(|(_, rest)| rest.rsplit_once('"'))
        .map_or(account, |(error, _)| error);
    Some(Error { summary: format!("after a test had ended: {error}"), ..Error::default() })
}

/// jest-junit writes a hook's error as JSON.
pub(super) fn unwrapped(body: &str) -> Cow<'_, str> {
    let error = body.starts_with("{\"").then(|| serde_json::from_str::<serde_json::Value>(body).ok()).flatten();
    let text = |key: &str| Some(error.as_ref()?[key].as_str().filter(|text| !text.is_empty())?.to_owned());
    text("stack").or_else(|| text("message")).map_or(body.into(), Cow::Owned)
}
