//! Says what each link, absence and newcomer means.

mod absences;
mod failures;

use foldhash::HashSet;

use super::comparison::{Against, Comparison, Fate};
use super::expected::{Expectation, Known};
use super::link::{Link, Tie};
use super::matching;
use crate::model::{Detail, Finding, FindingKind, Outcome, Run, Subject, Test};
use absences::{Absence, Absences};

pub(super) fn compare(run: &Run, against: Against<'_>) -> Comparison {
    let no_base = Run::default();
    let base = against.base.run().unwrap_or(&no_base);
    let matching = matching::match_up(run, base, against);
    let mut judge = Judge { run, against, result: Comparison::default() };
    judge.result.fates = vec![Fate::Unseen; against.ledger.entries().len()];
    judge.result.newcomers = matching.newcomers.iter().filter(|&&now| run.outcome(now) != Outcome::Broken).count();
    // A test that is linked twice is judged by the entry under its present name, which comes first.
    let mut judged = HashSet::default();
    for link in &matching.links {
        judge.rename(link);
        if judged.insert(link.now) {
            judge.outcome(link.now, Some(link));
        } else {
            judge.set_fate(link.was.known, Fate::Fixed);
        }
    }
    for &now in &matching.newcomers {
        judge.outcome(now, None);
    }
    for was in &matching.skipped {
        judge.missing(was, "skipped, or marked as expected to fail");
    }
    let absences = Absences::new(run, base, &matching.newcomers);
    for was in &matching.absent {
        judge.absent(was, absences.meaning(&was.test));
    }
    judge.result.findings.extend(absences.unnamed_todos(against.base));
    judge.result
}

struct Judge<'a> {
    run: &'a Run,
    against: Against<'a>,
    result: Comparison,
}

impl Judge<'_> {
    fn set_fate(&mut self, known: Option<Known<'_>>, fate: Fate) {
        if let Some(known) = known {
            self.result.fates[known.position] = fate;
        }
    }

    fn rename(&mut self, link: &Link<'_>) {
        let (was, now) = (&link.was.test, self.run.test(link.now));
        if link.tie != Tie::Rename {
            return;
        }
        if was.suite != now.suite {
            self.result.moved.extend(link.was.listed);
        }
        let was = Subject::test(was.suite, was.name);
        let renamed = Finding::about(FindingKind::Renamed, &now, format!("was {was}"), "the same outcome as before");
        self.result.findings.push(Finding { detail: Detail::Was(was), ..renamed });
    }

    fn outcome(&mut self, index: usize, link: Option<&Link<'_>>) {
        let now = self.run.test(index);
        let known = link.and_then(|link| link.was.known);
        self.set_fate(known, Fate::Needed(index));
        if now.outcome.passed() {
            self.fixed(known, &now, "passes");
        }
        if now.outcome == Outcome::Retried {
            let retried = Finding::about(FindingKind::Flaky, &now, "passed on a retry", "passes at the first attempt");
            self.result.findings.push(retried);
        } else if now.outcome.failed() {
            self.result.findings.push(failures::finding(&now, link, self.run.kind, self.against));
        }
    }

    /// A flaky entry may pass, and so is never fixed.
    fn fixed(&mut self, known: Option<Known<'_>>, test: &Test<'_>, observed: &str) {
        if let Some(Known { entry, .. }) = known
            && !entry.flaky
        {
            self.set_fate(known, Fate::Fixed);
            self.result.findings.push(Finding::about(FindingKind::Fixed, test, observed, failures::terms_of(entry)));
        }
    }

    fn absent(&mut self, was: &Expectation<'_>, absence: Absence) {
        match absence {
            Absence::Mended(observed) => self.fixed(was.known, &was.test, observed),
            Absence::Missing(observed) => self.missing(was, observed),
            Absence::Unknowable => {}
        }
    }

    fn missing(&mut self, was: &Expectation<'_>, observed: &str) {
        self.set_fate(was.known, Fate::Missing);
        self.result.missing.extend(was.listed);
        self.result.findings.push(absences::missing(was, observed, self.against.base));
    }
}
