//! The pages of the `ledger` commands, and of `init`.

use jiff::civil::Date;
use serde::Serialize;

use super::findings::{blocks, grouped};
use crate::compare::upkeep::Edit;
use crate::formats::ledger::{Entry, Expectations};
use crate::model::{Exit, Finding, FindingKind, LedgerSource, Verdict};
use crate::render::page::{Block, Item, Page, Tone};
use crate::text::counted;

/// What a command that writes has changed, or would.
#[derive(Debug, Serialize)]
pub struct EditSummary<'a> {
    /// The ledger's file.
    pub file: String,
    /// Whether nothing was written.
    pub dry_run: bool,
    /// Entries that are new, or replace one.
    pub added: &'a [Entry],
    /// How many of those replace one.
    pub replaced: usize,
    /// Entries that are gone.
    pub removed: &'a [Entry],
    /// What `prune` saw.
    pub findings: &'a [Finding],
    /// Whether `prune` forgot the missing tests.
    pub dropped_missing: bool,
    /// How many entries the ledger has now.
    pub entries: usize,
    /// How many tests the roster has now, if it was written.
    pub roster: Option<usize>,
    /// How many of those are new to it.
    pub newly_guarded: usize,
    /// Files that were passed over.
    pub warnings: Vec<String>,
}

impl<'a> EditSummary<'a> {
    /// Describes an edit of `file`.
    pub fn new(edit: &'a Edit, file: String, dry_run: bool) -> Self {
        Self {
            file,
            dry_run,
            added: &edit.added,
            replaced: edit.replaced,
            removed: &edit.removed,
            findings: &edit.findings,
            dropped_missing: false,
            entries: edit.ledger.entries().len(),
            roster: edit.roster.as_ref().map(|run| run.counts()).map(|counts| counts.passed + counts.failed),
            newly_guarded: edit.newly_guarded,
            warnings: Vec::new(),
        }
    }
}

/// Entries in groups of one cause, the largest first.
fn by_cause(entries: &[Entry], label: &str, tone: Tone, describe: impl Fn(&Entry) -> String) -> Vec<Block> {
    let mut groups =
        grouped(entries.iter(), |entry| (entry.any_cause, if entry.any_cause { &[][..] } else { &entry.cause[..] }));
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let item = |group: &Vec<&Entry>| {
        let (cause, count) = (group[0].cause.join("\n"), counted(group.len(), "entry"));
        let (subject, details) = match (group[0].any_cause, cause.is_empty()) {
            (true, _) => (format!("{count} with any cause"), Vec::new()),
            (_, true) => (count, Vec::new()),
            _ => (format!("{count} with this cause:"), cause.lines().map(String::from).collect()),
        };
        let member = |entry: &&Entry| {
            let marks = [(entry.whole_suite, " [hides a whole suite]"), (entry.flaky, " [flaky]")];
            let marks: String = marks.iter().filter(|(applies, _)| *applies).map(|(_, mark)| *mark).collect();
            format!(
                "{}{}{marks}{}",
                entry.name(),
                entry.nth.map(|nth| format!(" (no. {nth} of that name)")).unwrap_or_default(),
                describe(entry)
            )
        };
        // The entries that hide the most stay in view when a long list is cut.
        let (suites, tests): (Vec<&Entry>, Vec<&Entry>) = group.iter().partition(|entry| entry.whole_suite);
        Block::Item(Item {
            details,
            members: suites.iter().chain(&tests).map(member).collect(),
            ..Item::new(label, tone, subject)
        })
    };
    groups.iter().map(item).collect()
}

/// What `init`, `add`, `import`, `remove` or `prune` changed.
pub fn edit(summary: &EditSummary<'_>) -> Page {
    let of_kind = |kinds: &[FindingKind]| {
        summary.findings.iter().filter(|finding| kinds.contains(&finding.kind)).cloned().collect::<Vec<_>>()
    };
    let (renamed, missing) = (of_kind(&[FindingKind::Renamed]), of_kind(&[FindingKind::Missing]));
    let changes = [
        (summary.added.len().saturating_sub(summary.replaced), "added"),
        (summary.replaced, "replaced"),
        (summary.removed.len(), "removed"),
        (renamed.len(), "renamed"),
        (if summary.dropped_missing { missing.len() } else { 0 }, "no longer expected to run"),
    ];
    let mut parts: Vec<String> =
        changes.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")).collect();
    parts.push(format!("{} in all", counted(summary.entries, "entry")));
    parts.extend(
        summary.roster.map(|tests| format!("{} in the roster ({} new)", counted(tests, "test"), summary.newly_guarded)),
    );
    let verb = if summary.dry_run { "DRY RUN, nothing written to" } else { "WROTE" };
    let mut page = Page::new(Exit::Passed, format!("{verb} {}: {}", summary.file, parts.join(", ")));
    page.body.extend(by_cause(summary.added, "recorded", Tone::Notice, |_| String::new()));
    page.body.extend(by_cause(summary.removed, "removed", Tone::Good, |_| String::new()));
    page.body.extend(blocks(&renamed, false));
    if !missing.is_empty() {
        let (label, subject) = match summary.dropped_missing {
            true => ("dropped", "did not run, and no longer must"),
            false => ("kept", "did not run, and still must (--drop-missing forgets them)"),
        };
        let item = Item::new(label, Tone::Notice, format!("{} {subject}", counted(missing.len(), "test")));
        page.body.push(Block::Item(Item {
            members: missing.iter().map(|finding| finding.subject.to_string()).collect(),
            ..item
        }));
    }
    let failing = of_kind(&[FindingKind::NewFailure, FindingKind::ChangedCause]).len();
    page.summary.extend(
        (failing > 0)
            .then(|| Block::Sentence(format!("Pruning adopts no failure: {failing} in this run will still block."))),
    );
    page.warn(&summary.warnings);
    page
}

/// The debt that a ledger holds.
pub fn list(expectations: &Expectations, source: &LedgerSource, today: Date) -> Page {
    let entries = expectations.ledger.entries();
    let describe = |entry: &Entry| {
        let age = entry.added.until(today).map_or(0, |span| span.get_days().max(0)) as usize;
        let expiry = entry.expires.map(|last| {
            if entry.is_expired(today) { format!("EXPIRED after {last}") } else { format!("until {last}") }
        });
        let facts = [
            Some(entry.reason.clone()),
            entry.owner.as_ref().map(|owner| format!("owner {owner}")),
            Some(format!("{} old", counted(age, "day"))),
            expiry,
        ];
        format!("  ({})", facts.into_iter().flatten().collect::<Vec<_>>().join("; "))
    };
    let count = |applies: &dyn Fn(&Entry) -> bool| entries.iter().filter(|entry| applies(entry)).count();
    let headline = format!(
        "{}: {} for a whole suite, {} flaky, {} with any cause, {} expired ({})",
        counted(entries.len(), "entry"),
        count(&|entry| entry.whole_suite),
        count(&|entry| entry.flaky),
        count(&|entry| entry.any_cause),
        count(&|entry| entry.is_expired(today)),
        source.source,
    );
    Page { body: by_cause(entries, "known", Tone::Notice, describe), ..Page::new(Exit::Passed, headline) }
}

/// The answer of `ledger verify`: the expired entries, and the digest to pin.
pub fn verify(verdict: &Verdict, entries: usize) -> Page {
    let (source, digest) = verdict.ledger.as_ref().map_or(("", ""), |ledger| (&ledger.source, &ledger.sha256));
    let headline = match verdict.findings.len() {
        0 => format!("PASSED: {source} is intact, with {}", counted(entries, "entry")),
        expired => format!("FAILED: {source} is intact, but {expired} of {} expired", counted(entries, "entry")),
    };
    let mut page = Page { body: blocks(&verdict.findings, false), ..Page::new(verdict.exit(), headline) };
    page.summary.push(Block::Listing("Pin this ledger and roster with".into(), format!("--ledger-sha256 {digest}")));
    page
}

/// The config that `init` wrote.
pub fn starter(file: &str, text: &str, next_command: &str) -> Page {
    let mut page = Page::new(Exit::Passed, format!("WROTE {file}"));
    page.body.push(Block::Listing("The config:".into(), text.into()));
    let next = "Check its commands. If it lies in the repository under test, commit it to the base branch. Then judge a branch with";
    page.summary.push(Block::Listing(next.into(), next_command.into()));
    page
}
