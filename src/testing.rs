//! Runs and ledgers for unit tests, described in a few words.

use proptest::test_runner::{Config, RngSeed};

use crate::compare::upkeep::{self, Edit};
use crate::compare::{self, Evidence};
use crate::formats::ledger::{Expectations, Roster, Terms};
use crate::model::{Draft, ReportKind, Rooting, Run, Verdict};

/// Property tests are seeded, so that a failure is the same everywhere.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() }
}

pub fn try_read(reports: &[&str], kind: Option<ReportKind>, rooting: &Rooting<'_>) -> crate::Result<Run> {
    let mut draft = Draft::new(kind);
    for report in reports {
        crate::report::read("report", report.as_bytes(), &mut draft)?;
    }
    draft.finish(rooting)
}

pub fn read(report: &str) -> Run {
    try_read(&[report], None, &Rooting::default()).unwrap()
}

/// JUnit XML for tests that are each written `suite/name=result`, with commas between them.
///
/// The result is `ok`, `skip`, `retry`, or the messages of the errors joined by `+`. A test
/// without a name is an error of its suite.
pub fn xml(tests: &str) -> String {
    let case = |test: &str| {
        let (place, result) = test.trim().rsplit_once('=').unwrap();
        let (suite, name) = place.split_once('/').unwrap();
        let inside: String = match result {
            "ok" => String::new(),
            "skip" => "<skipped/>".into(),
            "retry" => "<flakyFailure/>".into(),
            errors => errors.split('+').map(|message| format!("<failure message='{message}'/>")).collect(),
        };
        format!("<testcase classname='{}' name='{name}'>{inside}</testcase>", suite.replace('|', "/"))
    };
    format!("<testsuite>{}</testsuite>", tests.split(',').filter(|test| !test.is_empty()).map(case).collect::<String>())
}

pub fn run(tests: &str) -> Run {
    read(&xml(tests))
}

pub fn terms() -> Terms {
    Terms { reason: "why".into(), ..Terms::default() }
}

/// What an edit leaves on disk, read back. `before` keeps its roster if the edit writes none.
pub fn stored(edit: &Edit, before: Option<&Expectations>) -> Expectations {
    let roster = edit.roster.as_ref().or(before.and_then(|before| before.roster.as_ref()).map(Roster::run));
    let roster = roster.map(|run| ("roster", Roster::text_of(run).into_bytes()));
    Expectations::parse(("ledger", edit.ledger.to_text().as_bytes()), roster).unwrap()
}

pub fn init(tests: &str) -> Expectations {
    stored(&upkeep::init(run(tests), &terms(), None, true).unwrap(), None)
}

pub fn evidence<'a>(stored: &'a Expectations, run: &'a Run) -> Evidence<'a> {
    Evidence { roster: stored.roster.as_ref().map(Roster::run), ..Evidence::new(run, &stored.ledger) }
}

pub fn check(stored: &Expectations, tests: &str) -> Verdict {
    compare::judge(&evidence(stored, &run(tests)))
}

/// The findings as `kind suite/name`, with commas between them.
pub fn told(verdict: &Verdict) -> String {
    let name = |finding: &crate::model::Finding| {
        format!("{} {}/{}", finding.kind.code(), finding.subject.parts().0, finding.subject.parts().1)
    };
    verdict.findings.iter().map(name).collect::<Vec<_>>().join(", ")
}
