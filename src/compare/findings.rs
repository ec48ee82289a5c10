//! Says what each link, absence and newcomer means.

use std::cell::OnceCell;

use foldhash::HashSet;

use super::Selector;
use super::expected::Expected;
use super::likeness::{Likeness, likeness};
use super::matching::{self, Link, Matching};
use crate::formats::ledger::{Entry, Ledger};
use crate::model::{
    Detail, Finding, FindingKind, Outcome, ReportKind, Run, Subject, Test, UNNAMED_TODO, WHOLE_RUN, root,
};

/// What the run showed of one entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    /// Its test did not run.
    Missing,
    /// It stays as it is: its test was not due, or is flaky and gone.
    Unseen,
    /// Its test is at this position, and still needs it.
    Needed(usize),
    /// It can go.
    Fixed,
}

/// What the run is compared with.
#[derive(Clone, Copy)]
pub(super) struct Against<'a> {
    pub ledger: &'a Ledger,
    pub base: Option<&'a Run>,
    /// Whether `base` is a report of the merge base, which says all that has to run.
    pub is_baseline: bool,
    pub only: Option<&'a Selector>,
}

impl<'a> Against<'a> {
    pub fn stored(ledger: &'a Ledger, roster: Option<&'a Run>) -> Self {
        Self { ledger, base: roster, is_baseline: false, only: None }
    }
}

pub(super) struct Comparison {
    pub findings: Vec<Finding>,
    /// One for each entry of the ledger.
    pub fates: Vec<Fate>,
    /// The positions in the base of the tests that are missing.
    pub missing: Vec<usize>,
    /// The positions in the base of the tests that were paired with one of another suite.
    pub moved: Vec<usize>,
    /// How many tests ran that the base lacks.
    pub newcomers: usize,
}

pub(super) fn compare(run: &Run, against: Against<'_>) -> Comparison {
    let no_base = Run::default();
    let base = against.base.unwrap_or(&no_base);
    let is_due = |one: &Expected<'_>| {
        (one.listed.is_some() || !against.is_baseline)
            && against.only.is_none_or(|only| only.matches(one.test.suite, one.test.name))
    };
    let matching = matching::match_up(run, base, against.ledger, &is_due);
    let fates = vec![Fate::Unseen; against.ledger.entries().len()];
    let newcomers = matching.newcomers.iter().filter(|&&now| run.slots[now].outcome != Outcome::Broken).count();
    let findings = Vec::with_capacity(matching.links.len() + matching.absent.len());
    let result = Comparison { findings, fates, missing: Vec::new(), moved: Vec::new(), newcomers };
    let mut judge = Judge {
        run,
        base,
        has_new_suite: OnceCell::new(),
        matching: &matching,
        is_baseline: against.is_baseline,
        ran: OnceCell::new(),
        result,
    };
    // A test that is linked twice is judged by the entry under its present name, which comes first.
    let mut judged = HashSet::default();
    for link in &matching.links {
        judge.link(link, judged.insert(link.now));
    }
    for &now in &matching.newcomers {
        judge.outcome(now, None);
    }
    matching.skipped.iter().for_each(|was| judge.missing(was, "skipped, or marked as expected to fail"));
    matching.absent.iter().for_each(|was| judge.absent(was));
    if against.base.is_some() {
        judge.unnamed_todos();
    }
    judge.result
}

struct Judge<'a> {
    run: &'a Run,
    base: &'a Run,
    matching: &'a Matching<'a>,
    is_baseline: bool,
    /// Every name under which something ran.
    ran: OnceCell<HashSet<&'a str>>,
    has_new_suite: OnceCell<bool>,
    result: Comparison,
}

fn joined<'a>(texts: impl Iterator<Item = &'a String>) -> String {
    texts.map(String::as_str).collect::<Vec<_>>().join("\n")
}

fn expectation(entry: &Entry) -> String {
    match (entry.any_cause || entry.cause.is_empty(), entry.reason.as_str()) {
        (true, reason) => format!("may fail ({reason})"),
        (false, reason) => format!("may fail ({reason}) with: {}", joined(entry.cause.iter())),
    }
}

impl<'a> Judge<'a> {
    fn link(&mut self, link: &Link<'_>, is_first: bool) {
        let (was, now) = (&link.was.test, self.run.test(link.now));
        if (was.suite, was.name) != (now.suite, now.name) {
            let was = Subject::test(was.suite, was.name);
            let renamed =
                Finding::about(FindingKind::Renamed, &now, format!("was {was}"), "the same outcome as before");
            self.result.findings.push(Finding { detail: Detail::Was(was), ..renamed });
        }
        self.result.moved.extend(link.was.listed.filter(|_| was.suite != now.suite));
        if is_first {
            self.outcome(link.now, Some(&link.was));
        } else if let Some((position, _)) = link.was.entry {
            self.result.fates[position] = Fate::Fixed;
        }
    }

    fn outcome(&mut self, index: usize, was: Option<&Expected<'_>>) {
        let now = self.run.test(index);
        let entry = was.and_then(|was| was.entry);
        if let Some((position, entry)) = entry {
            self.result.fates[position] = Fate::Needed(index);
            if now.outcome.passed() && !entry.flaky {
                self.fixed(position, entry, &now, "passes");
            }
        }
        if now.outcome == Outcome::Retried {
            let retried = Finding::about(FindingKind::Flaky, &now, "passed on a retry", "passes at the first attempt");
            self.result.findings.push(retried);
        } else if now.outcome.failed() {
            let mut finding = self.failure(&now, entry.map(|(_, entry)| entry), was);
            let on_base =
                |was: &Expected<'_>| was.listed.is_some() && likeness(&was.test, &now) != Likeness::OtherCause;
            if self.is_baseline && finding.is_blocking() && was.is_some_and(on_base) {
                finding.kind = FindingKind::Inherited;
            }
            self.result.findings.push(finding);
        }
    }

    fn failure(&self, now: &Test<'_>, entry: Option<&Entry>, was: Option<&Expected<'_>>) -> Finding {
        let (kind, expected) = match entry {
            Some(entry) if !entry.accepts(now.faults()) => (FindingKind::ChangedCause, expectation(entry)),
            Some(entry) if entry.flaky => (FindingKind::Flaky, expectation(entry)),
            Some(entry) => (FindingKind::Known, expectation(entry)),
            None if self.run.kind != ReportKind::Tests => (FindingKind::NewFailure, "no new violation".into()),
            None if now.outcome == Outcome::Broken => {
                (FindingKind::NewFailure, "the suite loads, and its hooks succeed".into())
            }
            None if was.is_some_and(|was| was.test.outcome.passed()) => {
                (FindingKind::NewFailure, "passes, as on the base".into())
            }
            None => (FindingKind::NewFailure, "passes".into()),
        };
        let observed = joined(now.faults().iter().map(|fault| &fault.observed));
        let cause = joined(now.faults().iter().map(|fault| &fault.cause));
        let detail = if cause.is_empty() { Detail::None } else { Detail::Cause(cause) };
        Finding { detail, ..Finding::about(kind, now, observed, expected) }
    }

    fn fixed(&mut self, position: usize, entry: &Entry, test: &Test<'_>, observed: &str) {
        self.result.fates[position] = Fate::Fixed;
        self.result.findings.push(Finding::about(FindingKind::Fixed, test, observed, expectation(entry)));
    }

    fn absent(&mut self, was: &Expected<'_>) {
        let mended = match self.run.kind {
            ReportKind::Tests => {
                (was.test.outcome == Outcome::Broken && self.suite_runs(was.test.suite)).then_some("the suite runs")
            }
            ReportKind::Lines | ReportKind::Sarif => Some("is gone"),
        };
        let has_namesake = || {
            self.run
                .tests_from(was.test.suite, was.test.name)
                .next()
                .is_some_and(|first| self.run.test(first).key() == was.test.key())
        };
        match (mended, was.entry) {
            (None, _) if has_namesake() => self.missing(was, "the report has fewer tests of this name"),
            (None, _) => self.missing(was, "not in the report"),
            (Some(observed), Some((position, entry))) if !entry.flaky => {
                self.fixed(position, entry, &was.test, observed)
            }
            (Some(_), _) => {}
        }
    }

    /// An error of a suite leaves no trace once it is mended, so the proof is that the suite's tests ran.
    fn suite_runs(&self, suite: &str) -> bool {
        let ran = self.ran.get_or_init(|| {
            let has_result =
                |index: usize| !matches!(self.run.slots[index].outcome, Outcome::Skipped | Outcome::Broken);
            let suites =
                self.run.suites.iter().filter(|suite| suite.tests.clone().any(has_result)).map(|suite| &*suite.name);
            // A Python module's tests may all be in its classes.
            let modules =
                suites.clone().filter(|name| !root::is_file(name)).filter_map(|name| Some(name.rsplit_once('.')?.0));
            suites.chain(modules).chain(self.run.groups.iter().map(String::as_str)).collect()
        });
        // Some reports name a file only when it does not load. A new suite is then the only sign that it does.
        let is_new = |test: Test<'_>| test.outcome != Outcome::Broken && self.base.tests_of(test.suite).is_empty();
        let has_new_suite = || self.matching.newcomers.iter().any(|&now| is_new(self.run.test(now)));
        let names_no_files = || !ran.iter().any(|name| root::is_file(name));
        suite == WHOLE_RUN
            || ran.contains(suite)
            || (root::is_file(suite) && *self.has_new_suite.get_or_init(has_new_suite) && names_no_files())
    }

    fn missing(&mut self, was: &Expected<'_>, observed: &str) {
        if let Some((position, _)) = was.entry {
            self.result.fates[position] = Fate::Missing;
        }
        self.result.missing.extend(was.listed);
        let expected = match was.listed {
            None => "runs, since the ledger has an entry for it",
            Some(_) if was.test.outcome.passed() => "runs, as on the base, where it passed",
            Some(_) => "runs, as on the base, where it failed",
        };
        let mut finding = Finding::about(FindingKind::Missing, &was.test, observed, expected);
        if root::is_file(was.test.suite) && finding.location.is_none() {
            finding = finding.at(was.test.suite, None);
        }
        self.result.findings.push(finding);
    }

    /// A todo that the report does not name must be a new test, or else an old one has stopped running.
    fn unnamed_todos(&mut self) {
        let base = self.base;
        let has_skips = |suite: &&crate::model::Suite| {
            self.run.slots[suite.tests.clone()].iter().any(|slot| slot.outcome == Outcome::Skipped)
        };
        for suite in self.run.suites.iter().filter(has_skips) {
            let todos = self.run.tests_from(&suite.name, UNNAMED_TODO).len();
            if todos == 0 || base.tests_of(&suite.name).is_empty() {
                continue;
            }
            let bound = |index: usize| self.matching.newcomers.partition_point(|&now| now < index);
            let explained =
                base.tests_from(&suite.name, UNNAMED_TODO).len() + bound(suite.tests.end) - bound(suite.tests.start);
            for _ in explained..todos {
                let observed = "a test of this suite is now a todo; the report does not say which";
                let finding = Finding::new(
                    FindingKind::Missing,
                    Subject::test(&suite.name, UNNAMED_TODO),
                    observed,
                    "runs, as on the base",
                );
                self.result.findings.push(finding);
            }
        }
    }
}
